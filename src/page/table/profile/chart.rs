//! The listed sessions' spend or working time by day, as stacked bars.

use super::choices::ProfileChoices;
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::browser::percent;
use sublane::view::controls::Button;
use sublane_core::derive::calendar::DayRange;
use sublane_core::derive::profile::set::{SetProfile, WorkKey};
use sublane_core::present::profile::day_chart::{DayBar, DayChart, Series};
use sublane_core::present::profile::work_table::key_label;

const STACKING_KEYS: [WorkKey; 3] = [WorkKey::Project, WorkKey::Model, WorkKey::Agent];

#[component]
pub(super) fn DayBars(set: ReadSignal<Option<Arc<SetProfile>>>, choices: RwSignal<ProfileChoices>) -> impl IntoView {
    let screen = Screen::current();
    let asked = Memo::new(move |_| (choices.get().stacked_by, choices.get().measure));
    let chart = Memo::new(move |_| {
        let (key, measure) = asked.get();
        set.get().map(|set| DayChart::of(&set, key, measure, screen.language.get())).unwrap_or_default()
    });
    let key_button = move |key: WorkKey| {
        view! { <Button words=key_label(key) pressed=move || choices.get().stacked_by == key on_press=move || choices.write().stacked_by = key /> }
    };
    let legend = move || {
        chart.get().series.into_iter().enumerate().map(|(index, series)| legend_entry(index, series)).collect_view()
    };
    let bars = move || chart.get().bars.into_iter().map(|bar| bar_view(bar, choices)).collect_view();
    let ends = move || {
        let chart = chart.read();
        let ends = [chart.bars.first()?.first_day, chart.bars.last()?.last_day];
        Some(ends.map(|day| view! { <span>{day.to_string()}</span> }))
    };
    view! {
        <div class="sl-days" hidden=move || chart.read().series.is_empty()>
            <div class="sl-days-head">
                <div class="sl-bands">{legend}</div>
                <div class="sl-segments" role="group" aria-label=screen.words("Stacked by", "堆叠依据")>{STACKING_KEYS.map(key_button)}</div>
            </div>
            <span class="sl-doubt">{move || chart.read().top.clone()}</span>
            <div class="sl-day-bars" role="list" aria-label=screen.words("Work by day", "每日工作")>{bars}</div>
            <div class="sl-day-ends sl-doubt">{ends}</div>
        </div>
    }
    .into_any()
}

fn legend_entry(index: usize, Series { name, total }: Series) -> impl IntoView {
    view! { <span data-series=index>{name} " " <b>{total}</b></span> }
}

/// A press on a bar narrows the profile to its days. The fields for dates do that for the keyboard.
fn bar_view(bar: DayBar, choices: RwSignal<ProfileChoices>) -> impl IntoView {
    let DayBar { first_day, last_day, heights, title } = bar;
    let title = (!title.is_empty()).then_some(title);
    let has_work = title.is_some();
    let parts = heights.into_iter().enumerate().filter(|(_, height)| *height > 0.0);
    let narrow = move |_| {
        if has_work {
            choices.write().days = DayRange { since: Some(first_day), until: Some(last_day) };
        }
    };
    view! {
        <div role=has_work.then_some("listitem") aria-label=title.clone() title=title on:click=narrow>
            {parts.map(|(index, height)| view! { <i data-series=index style:height=percent(height)></i> }).collect_view()}
        </div>
    }
}
