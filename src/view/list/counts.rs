//! The counts that head each view.

use crate::state::Screen;
use leptos::prelude::*;
use sublane_core::phrase::count_with_noun;

/// `facts` stand before the counts.
#[component]
pub(crate) fn RunCounts(facts: ViewFn) -> impl IntoView {
    let screen = Screen::current();
    let counts = Memo::new(move |_| screen.view.run.with(|run| run.outline().counts));
    let count_span = move |name: &'static str, value: usize, english, chinese| {
        let text = count_with_noun(screen.language.get(), value, english, chinese);
        view! { <span data-count=name data-value=value>{text}</span> }
    };
    view! {
        <div class="sl-counts">
            {facts.run()}
            {move || count_span("turns", counts.get().turns, "turn", "轮")}
            {move || count_span("steps", counts.get().steps, "step", "个步骤")}
            {move || count_span("calls", counts.get().calls, "call", "个调用")}
            {move || count_span("sub-calls", counts.get().sub_calls, "sub-call", "个子调用")}
        </div>
    }
    .into_any()
}
