//! What heads each view: whose run it is, and its counts.

use crate::state::Screen;
use crate::state::timing::local_zone;
use crate::view::commands::perform;
use leptos::prelude::*;
use sublane_core::derive::totals::Totals;
use sublane_core::phrase::{Language, count_with_noun, say};
use sublane_core::present::commands::{Command, MoveDirection};
use sublane_core::present::headline::Headline;
use sublane_core::present::totals::{count, why_not_whole};
use sublane_core::present::{date, duration, money};
use sublane_core::snapshot::Instant;

#[component]
pub(crate) fn RunCounts() -> impl IntoView {
    let screen = Screen::current();
    let counts = Memo::new(move |_| screen.view.run.with(|run| run.outline().counts));
    let count_span = move |name: &'static str, value: usize, english, chinese| {
        let text = count_with_noun(screen.language.get(), value, english, chinese);
        view! { <span data-count=name data-value=value>{text}</span> }
    };
    view! {
        <div class="sl-counts">
            <RunFacts />
            {move || count_span("turns", counts.get().turns, "turn", "轮")}
            {move || count_span("steps", counts.get().steps, "step", "个步骤")}
            {move || count_span("calls", counts.get().calls, "call", "个调用")}
            {move || count_span("sub-calls", counts.get().sub_calls, "sub-call", "个子调用")}
        </div>
    }
    .into_any()
}

#[component]
fn RunFacts() -> impl IntoView {
    let screen = Screen::current();
    move || {
        let headline = screen.figures.headline.get()?;
        let language = screen.language.get();
        Some(view! {
            {agent_fact(&headline)}
            {model_fact(&headline)}
            {headline.date.map(date_fact)}
            {working_time_fact(&headline.totals, language)}
            {cost_fact(screen, &headline.totals, language)}
            {failures_link(screen, &headline.totals, language)}
        })
    }
}

fn agent_fact(headline: &Headline) -> Option<impl IntoView + use<>> {
    if headline.agent.is_empty() {
        return None;
    }
    Some(view! { <span class="sl-fact sl-agent">{headline.agent.clone()}</span> })
}

fn model_fact(headline: &Headline) -> Option<impl IntoView + use<>> {
    let model = headline.model();
    if model.is_empty() {
        return None;
    }
    Some(view! { <span class="sl-fact sl-model" title=headline.models.join(", ")>{model}</span> })
}

fn date_fact(instant: Instant) -> impl IntoView {
    view! {
        <time class="sl-fact" datetime=instant.to_rfc_3339() title=instant.to_rfc_3339()>
            {date::minute(instant, local_zone)}
        </time>
    }
}

fn working_time_fact(totals: &Totals, language: Language) -> Option<impl IntoView + use<>> {
    let time = totals.time()?;
    let name = language.pick("Working time", "工作时间");
    let title = match why_not_whole(totals, language) {
        Some(reason) => format!("{name}\n{reason}"),
        None => name.to_string(),
    };
    Some(view! { <span class="sl-fact sl-length" title=title>{duration::of(Some(time))}</span> })
}

fn cost_fact(screen: Screen, totals: &Totals, language: Language) -> Option<impl IntoView + use<>> {
    let cost = totals.cost()?;
    let title = money::explanation(totals, &screen.view.prices.read(), language);
    Some(view! { <span class="sl-fact sl-cost" title=title>{money::estimate(Some(cost))}</span> })
}

fn failures_link(screen: Screen, totals: &Totals, language: Language) -> Option<impl IntoView + use<>> {
    if totals.failures().value == 0 {
        return None;
    }
    let failures = count(Some(totals.failures()));
    let text = say!(language, "{failures} failed", "{failures} 个失败");
    let go_to_failure = move |_| {
        perform(screen, Command::Failure(MoveDirection::Forward));
    };
    Some(view! { <button type="button" class="sl-link sl-failures" on:click=go_to_failure>{text}</button> })
}
