//! The sessions that are ticked, to be compared.

use super::source::TableSource;
use crate::page::page_state::{PagePart, PageState};
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::controls::Button;
use sublane_core::phrase::{Words, say};
use sublane_core::present::place::Place;
use sublane_core::present::table::Entry;

#[derive(Clone, Copy)]
pub(super) struct Ticks {
    ids: RwSignal<Vec<String>>,
    /// At most two. One that is gone from the table is no longer ticked.
    entries: Memo<Vec<Arc<Entry>>>,
}

impl Ticks {
    pub fn new(source: TableSource) -> Self {
        let ids = RwSignal::new(Vec::<String>::new());
        let entry_of = move |id: &String| source.entries.read().iter().find(|entry| entry.id == *id).cloned();
        Effect::watch(move || source.dropped.track(), move |_, _, _| ids.write().clear(), false);
        // Two runs that were dropped together are ready to compare.
        Effect::new(move || {
            let entries = source.entries.read();
            let is_filled = source.dropped.read().is_some() && source.progress.read().unread == 0;
            let readable = entries.iter().filter(|entry| entry.error.is_none());
            if is_filled && readable.clone().count() == 2 {
                let pair: Vec<String> = readable.map(|entry| entry.id.clone()).collect();
                ids.set(pair);
            }
        });
        Self { ids, entries: Memo::new(move |_| ids.read().iter().filter_map(entry_of).collect()) }
    }

    pub fn has(self, id: &str) -> bool {
        self.ids.read().iter().any(|ticked| ticked == id)
    }

    /// A third tick takes the place of the first.
    pub fn toggle(self, id: &str) {
        let mut ids: Vec<String> = self.entries.read_untracked().iter().map(|entry| entry.id.clone()).collect();
        if let Some(place) = ids.iter().position(|ticked| ticked == id) {
            ids.remove(place);
        } else {
            ids.drain(..ids.len().saturating_sub(1));
            ids.push(id.into());
        }
        self.ids.set(ids);
    }
}

/// Names each ticked session, since its row may be out of sight.
#[component]
pub(super) fn TickedSessions(source: TableSource, ticks: Ticks) -> impl IntoView {
    let screen = Screen::current();
    let page = PageState::current();
    // The older one is the base.
    let compare = move || {
        let mut pair = ticks.entries.get();
        pair.sort_by_key(|entry| entry.overview.date);
        if let [base, other] = &pair[..] {
            source.open(other, Place { base: Some(base.id.clone()), ..Place::default() });
        }
    };
    let ticked = move |entry: Arc<Entry>| {
        let title = entry.title().to_string();
        let name = say!(screen.language.get(), "Untick {title}", "取消勾选 {title}");
        let untick = move |_| {
            ticks.toggle(&entry.id);
            page.focus_on(PagePart::Table);
        };
        view! {
            <button type="button" class="sl-button sl-ticked" aria-label=name.clone() title=name on:click=untick>
                <span dir="auto">{title}</span>
                "✕"
            </button>
        }
    };
    let hint = move || match ticks.entries.read().len() {
        0 => screen.say(Words("Tick two to compare them", "勾选两个即可比较")),
        _ => screen.say(Words("Tick one more", "再勾选一个")),
    };
    view! {
        <span class="sl-ticks">
            {move || ticks.entries.get().into_iter().map(ticked).collect_view()}
            <Show when=move || ticks.entries.read().len() == 2 fallback=move || view! { <span class="sl-doubt">{hint}</span> }>
                <Button words=Words("Compare", "比较") look="sl-button sl-primary" on_press=compare />
            </Show>
        </span>
    }
    .into_any()
}
