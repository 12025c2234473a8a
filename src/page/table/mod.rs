//! The table of sessions, which takes the whole page.

mod cells;
mod filter_bar;
mod focus;
mod footer;
mod groups;
mod profile;
mod row_click;
mod rows;
mod scrolling;
mod served;
mod source;
mod storage;
mod ticks;

use super::page_state::PageState;
use filter_bar::TableFilterBar;
use footer::TableFooter;
use groups::ComparedGroups;
use leptos::prelude::*;
use profile::{ListedProfile, ProfileChoices};
use rows::SessionRows;
use source::TableSource;
use sublane::state::Screen;
use sublane::state::timing::BrowserClock;
use sublane_core::pace::Clock;
use sublane_core::present::table::TableChoices;
use sublane_core::snapshot::Instant;
use ticks::{SessionTicks, TickedSessions};

/// While a run is on show the table is hidden, not removed, so that it keeps its scroll position.
#[component]
pub(super) fn SessionTable(go_to_address: Callback<()>, is_shown: Memo<bool>) -> impl IntoView {
    let screen = Screen::current();
    let choices = RwSignal::new(storage::load::<TableChoices>(storage::CHOICES_KEY).unwrap_or_default());
    Effect::new(move || storage::save(storage::CHOICES_KEY, &*choices.read()));
    let search_text = Memo::new(move |_| choices.read().search.clone());
    let source = TableSource::new(screen, go_to_address, is_shown, search_text);
    let profile_choices = ProfileChoices::stored();
    let has_table = PageState::current().has_table;
    let ticks = SessionTicks::new(source);
    let listed = Memo::new(move |_| {
        let now = Instant::from_milliseconds(BrowserClock.milliseconds()).unwrap_or(Instant::ZERO);
        choices.read().filter_and_sort(&source.entries.read(), &source.projects.read(), &source.hits.read(), now)
    });
    // The filters that were chosen for other files would hide the new ones.
    Effect::watch(move || source.local_history.track(), move |_, _, _| choices.set(TableChoices::default()), false);
    view! {
        <section
            class="sl-root sl-listing"
            hidden=move || !is_shown.get()
            aria-label=screen.words("Sessions", "会话列表")
        >
            <Show when=move || has_table.get()>
                <TableFilterBar source choices>
                    <TickedSessions source ticks listed />
                </TableFilterBar>
                <SessionRows source choices listed ticks is_shown />
                <Show when=move || ticks.has_groups()>
                    <ComparedGroups source ticks />
                </Show>
                <Show when=move || profile_choices.get().is_shown && is_shown.get()>
                    <ListedProfile source listed choices=profile_choices />
                </Show>
                <TableFooter source listed profile_choices />
            </Show>
        </section>
    }
    .into_any()
}
