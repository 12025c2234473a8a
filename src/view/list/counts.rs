//! The counts that head each view.

use crate::phrase::counted;
use crate::state::Screen;
use leptos::prelude::*;

#[component]
pub(crate) fn Counts() -> impl IntoView {
    let screen = Screen::current();
    let totals = Memo::new(move |_| screen.view.run.with(|run| run.outline().totals));
    let count = move |name: &'static str, count: usize, english, chinese| {
        view! { <span data-count=name data-value=count>{counted(screen.language.get(), count, english, chinese)}</span> }
    };
    view! {
        <div class="sl-counts">
            {move || count("turns", totals.get().turns, "turn", "轮")}
            {move || count("steps", totals.get().steps, "step", "个步骤")}
            {move || count("calls", totals.get().calls, "call", "个调用")}
            {move || count("sub-calls", totals.get().sub_calls, "sub-call", "个子调用")}
        </div>
    }
}
