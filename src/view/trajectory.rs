//! The Trajectory: a numbered ledger in log order.

use super::list::{RunCounts, VirtualList};
use crate::state::Screen;
use leptos::prelude::*;
use sublane_core::present::place::Tab;

#[component]
pub(super) fn TrajectoryView(#[prop(optional, into)] facts: ViewFn) -> impl IntoView {
    let screen = Screen::current();
    view! {
        <div class="sl-view sl-trajectory">
            <div class="sl-view-header">
                <RunCounts facts />
                <div class="sl-signs" aria-hidden="true">
                    <span data-explains="unknown">{screen.words("? duration unknown", "? 时长未知")}</span>
                    <span data-explains="bound">{screen.words("≤ at most", "≤ 至多")}</span>
                    <span data-explains="reasoning">{screen.words("reasoned first", "先有推理")}</span>
                </div>
            </div>
            <VirtualList tab=Tab::Trajectory />
        </div>
    }
    .into_any()
}
