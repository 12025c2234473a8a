//! The sessions that are ticked, to be compared.

use super::source::TableSource;
use crate::page::page_state::{PagePart, PageState};
use leptos::prelude::*;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::controls::Button;
use sublane_core::phrase::{Words, say};
use sublane_core::present::place::Place;
use sublane_core::present::table::SessionEntry;

/// How many sessions a comparison takes.
const MAX_TICKS: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct SessionTicks {
    ids: RwSignal<Vec<String>>,
    /// A session that is gone from the table is no longer ticked.
    entries: Memo<Vec<Arc<SessionEntry>>>,
}

impl SessionTicks {
    pub fn new(source: TableSource) -> Self {
        let ids = RwSignal::new(Vec::<String>::new());
        Effect::watch(move || source.local_history.track(), move |_, _, _| ids.write().clear(), false);
        // Two runs that were dropped together are ready to compare.
        Effect::new(move || {
            let entries = source.entries.read();
            let has_read_local_files = source.is_local() && source.has_read_all();
            let readable = entries.iter().filter(|entry| entry.error.is_none());
            if has_read_local_files && readable.clone().count() == MAX_TICKS {
                ids.set(readable.map(|entry| entry.id.clone()).collect());
            }
        });
        let entry_of = move |id: &String| source.entries.read().iter().find(|entry| entry.id == *id).cloned();
        let entries = Memo::new(move |_| ids.read().iter().filter_map(entry_of).collect());
        Self { ids, entries }
    }

    pub fn is_ticked(self, id: &str) -> bool {
        self.ids.read().iter().any(|ticked| ticked == id)
    }

    /// A third tick replaces the first.
    pub fn toggle(self, id: &str) {
        let mut ids: Vec<String> = self.entries.read_untracked().iter().map(|entry| entry.id.clone()).collect();
        if let Some(index) = ids.iter().position(|ticked| ticked == id) {
            ids.remove(index);
        } else {
            if ids.len() == MAX_TICKS {
                ids.remove(0);
            }
            ids.push(id.into());
        }
        self.ids.set(ids);
    }
}

/// Names each ticked session, since its row may be out of sight.
#[component]
pub(super) fn TickedSessions(source: TableSource, ticks: SessionTicks) -> impl IntoView {
    let screen = Screen::current();
    let page = PageState::current();
    let untick_buttons = move || {
        let entries = ticks.entries.get();
        entries.into_iter().map(|entry| untick_button(screen, page, ticks, entry)).collect_view()
    };
    let can_compare = move || ticks.entries.read().len() == MAX_TICKS;
    let compare = move || {
        let mut entries = ticks.entries.get();
        // The older session is the base.
        entries.sort_by_key(|entry| entry.overview.date);
        if let [base, other] = &entries[..] {
            source.open(other, Place { base: Some(base.id.clone()), ..Place::default() });
        }
    };
    let hint = move || {
        if ticks.entries.read().is_empty() {
            screen.say(Words("Tick two to compare them", "勾选两个即可比较"))
        } else {
            screen.say(Words("Tick one more", "再勾选一个"))
        }
    };
    view! {
        <span class="sl-ticks">
            {untick_buttons}
            <Show when=can_compare fallback=move || view! { <span class="sl-doubt">{hint}</span> }>
                <Button words=Words("Compare", "比较") class="sl-button sl-primary" on_press=compare />
            </Show>
        </span>
    }
    .into_any()
}

fn untick_button(screen: Screen, page: PageState, ticks: SessionTicks, entry: Arc<SessionEntry>) -> impl IntoView {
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
}
