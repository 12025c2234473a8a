//! The table of sessions, which takes the whole page.

mod bar;
mod cells;
mod focus;
mod foot;
mod memory;
mod rows;
mod served;
mod source;
mod ticks;

use super::page_state::PageState;
use leptos::prelude::*;
use source::TableSource;
use sublane::state::Screen;
use sublane::state::timing::BrowserClock;
use sublane_core::pace::Clock;
use sublane_core::present::table::Choices;
use sublane_core::snapshot::Instant;
use ticks::{TickedSessions, Ticks};

/// It is hidden and not removed while a run is on show, and so keeps its place.
#[component]
pub(super) fn SessionTable(arrive: Callback<()>, is_shown: Memo<bool>) -> impl IntoView {
    let screen = Screen::current();
    let choices = RwSignal::new(memory::recall::<Choices>(memory::CHOICES).unwrap_or_default());
    Effect::new(move || memory::remember(memory::CHOICES, &*choices.read()));
    let source = TableSource::new(screen, arrive, is_shown, Memo::new(move |_| choices.read().search.clone()));
    let has_table = PageState::current().has_table;
    let ticks = Ticks::new(source);
    let listed = Memo::new(move |_| {
        let now = Instant::from_milliseconds(BrowserClock.milliseconds()).unwrap_or(Instant::ZERO);
        choices.read().listed(&source.entries.read(), &source.projects.read(), &source.hits.read(), now)
    });
    // What was chosen among other files would hide these.
    Effect::watch(move || source.dropped.track(), move |_, _, _| choices.set(Choices::default()), false);
    view! {
        <section class="sl-root sl-listing" hidden=move || !is_shown.get() aria-label=screen.words("Sessions", "会话列表")>
            <Show when=move || has_table.get()>
                <bar::Bar source choices><TickedSessions source ticks /></bar::Bar>
                <rows::Rows source choices listed ticks is_shown />
                <foot::Foot source listed />
            </Show>
        </section>
    }
    .into_any()
}
