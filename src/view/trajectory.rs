//! The Trajectory: a numbered ledger in log order.

use super::list::{RunCounts, VirtualList};
use leptos::prelude::*;
use sublane_core::present::place::Tab;

#[component]
pub(super) fn TrajectoryView(#[prop(optional, into)] facts: ViewFn) -> impl IntoView {
    view! {
        <div class="sl-view sl-trajectory">
            <div class="sl-view-header"><RunCounts facts /></div>
            <VirtualList tab=Tab::Trajectory />
        </div>
    }
    .into_any()
}
