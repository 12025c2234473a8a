//! The table of sessions, which takes the whole page.

mod bar;
mod rows;
mod totals;

use super::listing::Listing;
use crate::pace::Clock;
use crate::present::table::{Choices, Entry};
use crate::snapshot::Instant;
use crate::state::Screen;
use crate::state::timing::BrowserClock;
use leptos::prelude::*;
use std::sync::Arc;

const CHOICES: &str = "sublane.table";

/// A reload of a server's list keeps what was chosen. Dropped files are gone after one.
fn remembered_choices(screen: Screen) -> RwSignal<Choices> {
    let storage = move || window().session_storage().ok()?.filter(|_| screen.is_listed.get_untracked());
    let recalled = || serde_json::from_str(&storage()?.get_item(CHOICES).ok()??).ok();
    let choices = RwSignal::new(recalled().unwrap_or_default());
    Effect::new(move || {
        let json = serde_json::to_string(&*choices.read()).unwrap_or_default();
        let _ = storage().map(|storage| storage.set_item(CHOICES, &json));
    });
    choices
}

/// It is hidden and not removed while a run is on show, and so keeps its place.
#[component]
pub(super) fn SessionTable(arrive: Callback<()>, is_shown: Memo<bool>) -> impl IntoView {
    let screen = Screen::current();
    let (choices, picked) = (remembered_choices(screen), RwSignal::new(Vec::<Arc<Entry>>::new()));
    let listing = Listing::new(screen, arrive, is_shown, Memo::new(move |_| choices.read().search.clone()));
    let listed = Memo::new(move |_| {
        let now = Instant::from_milliseconds(BrowserClock.milliseconds()).unwrap_or(Instant::ZERO);
        choices.read().listed(&listing.entries.read(), &listing.hits.read(), now)
    });
    // What was chosen among other files would hide these.
    Effect::watch(
        move || screen.catalogue.library.track(),
        move |_, _, _| {
            choices.set(Choices::default());
            picked.set(Vec::new());
        },
        false,
    );
    // Two runs that were dropped together are ready to compare.
    Effect::new(move || {
        if screen.catalogue.len() > 0 && listing.progress.read().unread == 0 && listing.entries.read().len() == 2 {
            picked.set(listing.entries.get());
        }
    });
    view! {
        <section class="sl-root sl-listing" hidden=move || !is_shown.get() aria-label=screen.words("Sessions", "会话列表")>
            <Show when=move || screen.has_table()>
                <bar::Bar listing choices picked />
                <rows::Rows listing choices listed picked is_shown />
                <totals::Foot listing listed />
            </Show>
        </section>
    }
    .into_any()
}
