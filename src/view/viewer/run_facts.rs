//! What the viewer adds to a view's header: whose run it is, its length, its cost and its failures.

use crate::state::timing::local_zone;
use crate::state::{Screen, Viewer};
use crate::view::commands::perform;
use leptos::prelude::*;
use sublane_core::derive::totals::Totals;
use sublane_core::phrase::{Language, say};
use sublane_core::present::commands::{Command, MoveDirection};
use sublane_core::present::headline::Headline;
use sublane_core::present::totals::{count, why_not_whole};
use sublane_core::present::{date, duration, money};
use sublane_core::snapshot::Instant;

#[component]
pub(super) fn RunFacts() -> impl IntoView {
    let screen = Screen::current();
    let headline = Viewer::current().figures.headline;
    move || {
        let headline = headline.get()?;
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
