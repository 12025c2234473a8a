//! The Trajectory: a numbered ledger in log order.

use super::list::{Counts, List};
use leptos::prelude::*;
use sublane_core::present::place::Tab;

#[component]
pub(super) fn TrajectoryView() -> impl IntoView {
    view! {
        <div class="sl-view sl-trajectory">
            <div class="sl-view-header"><Counts /></div>
            <List tab=Tab::Trajectory />
        </div>
    }
    .into_any()
}
