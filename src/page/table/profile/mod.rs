//! The profile of the sessions that are listed: their work by day, its causes, and what recurs.

mod chart;
mod choices;
mod loading;

pub(super) use choices::ProfileChoices;

use super::source::TableSource;
use chart::DayBars;
use leptos::ev::Event;
use leptos::prelude::*;
use loading::SessionProfiles;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::controls::Button;
use sublane::view::panel::Heading;
use sublane::view::profile::{MeasureSwitch, ProfileExplorer, ProfileRemarks, ShownTree};
use sublane_core::derive::calendar::{Day, DayRange};
use sublane_core::derive::profile::set::SetProfile;
use sublane_core::phrase::{Language, Words, count_with_noun, group_digits, say};
use sublane_core::present::profile::recurring::{nothing_recurs, recurring_sentences};
use sublane_core::present::table::SessionEntry;

#[component]
pub(super) fn ListedProfile(
    source: TableSource,
    listed: Memo<Vec<Arc<SessionEntry>>>,
    choices: RwSignal<ProfileChoices>,
) -> impl IntoView {
    let screen = Screen::current();
    let days = Memo::new(move |_| choices.get().days);
    let profiles = SessionProfiles::new(source, screen.view.prices);
    let set = profiles.sum_of(source, listed, days);
    let shown = Memo::new(move |_| {
        let set = set.get()?;
        Some(ShownTree::new(set.tree.clone(), set.totals, choices.get().measure, choices.get().frame))
    });
    let status = move || status_text(set.get().as_deref(), profiles.read_count.get(), screen.language.get());
    let recurring = move || Some(recurring_list(&*set.get()?, screen.language.get()));
    view! {
        <section class="sl-listed-profile" aria-label=screen.words("Profile", "剖析") aria-busy=move || set.read().is_none().to_string()>
            <div class="sl-view-header">
                <span class="sl-counts sl-length" role="status">{status}</span>
                <DayInput words=Words("From", "从") choices end=|days| &mut days.since />
                <DayInput words=Words("To", "到") choices end=|days| &mut days.until />
                <Show when=move || !days.get().is_unlimited()>
                    <Button words=Words("All days", "全部日期") on_press=move || choices.write().days = DayRange::default() />
                </Show>
                <MeasureSwitch measure=move || choices.get().measure on_choose=move |measure| choices.write().measure = measure />
            </div>
            <div class="sl-profile-body" tabindex="0">
                <DayBars set choices />
                <ProfileExplorer shown on_zoom=move |frame| choices.write().frame = frame>
                    <Heading words=Words("What recurs", "反复出现的") />
                    {recurring}
                    <ProfileRemarks shown />
                </ProfileExplorer>
            </div>
        </section>
    }
    .into_any()
}

fn status_text(set: Option<&SetProfile>, read_count: usize, language: Language) -> String {
    let Some(set) = set else {
        let count = group_digits(read_count as u64);
        return say!(language, "Reading the profiles: {count} so far", "正在读取剖析，已读 {count} 个");
    };
    let sessions = count_with_noun(language, set.session_count(), "session", "个会话");
    say!(language, "The work of {sessions}", "{sessions}的工作")
}

fn recurring_list(set: &SetProfile, language: Language) -> AnyView {
    let sentences = recurring_sentences(set, language);
    if sentences.is_empty() {
        return view! { <p class="sl-remark">{nothing_recurs(language)}</p> }.into_any();
    }
    let items = sentences.into_iter().map(|sentence| view! { <li>{sentence}</li> });
    view! { <ul class="sl-recurring">{items.collect_view()}</ul> }.into_any()
}

/// `end` picks one end of the range.
#[component]
fn DayInput(
    words: Words,
    choices: RwSignal<ProfileChoices>,
    end: fn(&mut DayRange) -> &mut Option<Day>,
) -> impl IntoView {
    let day = Memo::new(move |_| *end(&mut choices.get().days));
    let text = move || day.get().map(|day| day.to_string()).unwrap_or_default();
    let choose = move |event: Event| {
        let text = event_target_value(&event);
        // While a year is typed it is 2, then 20, and writing such a date back would end the typing.
        if !text.starts_with('0') {
            *end(&mut choices.write().days) = Day::parse(&text);
        }
    };
    view! {
        <label class="sl-day">
            {Screen::current().label(words)}
            <input type="date" max="9999-12-31" prop:value=text on:change=choose />
        </label>
    }
    .into_any()
}
