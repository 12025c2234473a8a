//! What heads each view: whose run it is, and its counts.

use crate::state::Screen;
use crate::state::timing::local_zone;
use crate::view::commands::perform;
use leptos::prelude::*;
use sublane_core::phrase::{counted, say};
use sublane_core::present::commands::{Command, Way};
use sublane_core::present::totals::{count, why_not_whole};
use sublane_core::present::{date, duration, money};

#[component]
pub(crate) fn Counts() -> impl IntoView {
    let screen = Screen::current();
    let counts = Memo::new(move |_| screen.view.run.with(|run| run.outline().counts));
    let count = move |name: &'static str, count: usize, english, chinese| {
        view! { <span data-count=name data-value=count>{counted(screen.language.get(), count, english, chinese)}</span> }
    };
    view! {
        <div class="sl-counts">
            <Facts />
            {move || count("turns", counts.get().turns, "turn", "轮")}
            {move || count("steps", counts.get().steps, "step", "个步骤")}
            {move || count("calls", counts.get().calls, "call", "个调用")}
            {move || count("sub-calls", counts.get().sub_calls, "sub-call", "个子调用")}
        </div>
    }
    .into_any()
}

#[component]
fn Facts() -> impl IntoView {
    let screen = Screen::current();

    move || {
        let headline = screen.studies.headline.get()?;
        let language = screen.language.get();
        let given = |text: String| Some(text).filter(|text| !text.is_empty());
        let model = given(headline.model());
        let totals = headline.totals;
        let failures = count(Some(totals.failures()));
        Some(view! {
            {given(headline.agent).map(|agent| view! { <span class="sl-fact sl-agent">{agent}</span> })}
            {model.map(|model| view! { <span class="sl-fact sl-model" title=headline.models.join(", ")>{model}</span> })}
            {headline.date.map(|at| view! { <time class="sl-fact" datetime=at.to_rfc_3339() title=at.to_rfc_3339()>{date::minute(at, local_zone)}</time> })}
            {totals.time().map(|time| {
                let name = language.pick("Working time", "工作时间");
                let hint = why_not_whole(&totals, language).map_or(name.into(), |why| format!("{name}\n{why}"));
                view! { <span class="sl-fact sl-length" title=hint>{duration::of(Some(time))}</span> }
            })}
            {totals.cost().map(|cost| view! {
                <span class="sl-fact sl-cost" title=money::explanation(&totals, &screen.view.prices.read(), language)>{money::estimate(Some(cost))}</span>
            })}
            {(totals.failures().value > 0).then(|| view! {
                <button type="button" class="sl-link sl-failures" on:click=move |_| _ = perform(screen, Command::Failure(Way::On))>
                    {say!(language, "{failures} failed", "{failures} 个失败")}
                </button>
            })}
        })
    }
}
