//! The sessions that are ticked, to be compared: one with another, or a group with a base group.

use super::source::TableSource;
use crate::page::page_state::{PagePart, PageState};
use leptos::prelude::*;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use sublane::state::Screen;
use sublane::view::controls::Button;
use sublane_core::phrase::{Words, count_with_noun, say};
use sublane_core::present::place::Place;
use sublane_core::present::table::SessionEntry;

/// With more ticks than this, they are named together.
const MOST_NAMED: usize = 2;
/// How many titles the hint of a set lists.
const TITLES_IN_HINT: usize = 20;

/// Some of the table's sessions.
#[derive(Clone, Copy)]
pub(super) struct SessionSet {
    ids: RwSignal<FxHashSet<String>>,
    /// The oldest first. A session that is gone from the table is left out.
    pub entries: Memo<Vec<Arc<SessionEntry>>>,
}

impl SessionSet {
    fn new(source: TableSource) -> Self {
        let ids = RwSignal::new(FxHashSet::<String>::default());
        Effect::watch(move || source.local_history.track(), move |_, _, _| ids.write().clear(), false);
        let entries = Memo::new(move |_| {
            let ids = ids.read();
            let mut entries: Vec<_> =
                source.entries.read().iter().filter(|entry| ids.contains(&entry.id)).cloned().collect();
            entries.sort_by_key(|entry| entry.overview.date);
            entries
        });
        Self { ids, entries }
    }

    pub fn contains(self, id: &str) -> bool {
        self.ids.read().contains(id)
    }

    pub fn len(self) -> usize {
        self.entries.read().len()
    }

    fn clear(self) {
        self.ids.write().clear();
    }
}

#[derive(Clone, Copy)]
pub(super) struct SessionTicks {
    pub ticked: SessionSet,
    /// The sessions that were set aside as the base. None of them is ticked.
    pub base: SessionSet,
}

impl SessionTicks {
    pub fn new(source: TableSource) -> Self {
        let ticked = SessionSet::new(source);
        // Two runs that were dropped together are ready to compare.
        Effect::new(move || {
            let entries = source.entries.read();
            let has_read_local_files = source.is_local() && source.has_read_all();
            let readable = entries.iter().filter(|entry| entry.error.is_none());
            if has_read_local_files && readable.clone().count() == 2 {
                ticked.ids.set(readable.map(|entry| entry.id.clone()).collect());
            }
        });
        Self { ticked, base: SessionSet::new(source) }
    }

    /// A session of the base moves to the other group.
    pub fn toggle(self, id: &str) {
        self.base.ids.write().remove(id);
        let mut ids = self.ticked.ids.write();
        if !ids.remove(id) {
            ids.insert(id.into());
        }
    }

    fn tick_all(self, listed: &[Arc<SessionEntry>]) {
        let outside_base = listed.iter().filter(|entry| !self.base.contains(&entry.id));
        self.ticked.ids.write().extend(outside_base.map(|entry| entry.id.clone()));
    }

    fn set_as_base(self) {
        self.base.ids.set(self.ticked.ids.get());
        self.ticked.clear();
    }

    /// The base and the other run, if just two are chosen. Of two ticked sessions, the older is the base.
    fn pair(self) -> Option<[Arc<SessionEntry>; 2]> {
        let chosen = [self.base.entries.get(), self.ticked.entries.get()].concat();
        if self.ticked.len() == 0 { None } else { chosen.try_into().ok() }
    }

    pub fn has_groups(self) -> bool {
        self.base.len() > 0 && self.ticked.len() > 0 && self.pair().is_none()
    }
}

/// Names the ticked sessions, since their rows may be out of sight.
#[component]
pub(super) fn TickedSessions(
    source: TableSource,
    ticks: SessionTicks,
    listed: Memo<Vec<Arc<SessionEntry>>>,
) -> impl IntoView {
    let screen = Screen::current();
    let page = PageState::current();
    let SessionTicks { ticked, base } = ticks;
    let base_chip = move || {
        let sessions = count_with_noun(screen.language.get(), base.len(), "session", "个会话");
        (base.len() > 0)
            .then(|| set_chip(screen, base, say!(screen.language.get(), "Base: {sessions}", "基准：{sessions}")))
    };
    let ticked_chips = move || {
        let count = ticked.len();
        if count > MOST_NAMED {
            return vec![set_chip(screen, ticked, say!(screen.language.get(), "{count} ticked", "已勾选 {count} 个"))];
        }
        ticked.entries.get().into_iter().map(|entry| session_chip(screen, ticks, entry)).collect()
    };
    let compare = move || {
        if let Some([base, other]) = ticks.pair() {
            source.open(&other, Place { base: Some(base.id.clone()), ..Place::default() });
        }
    };
    let set_as_base = move || {
        ticks.set_as_base();
        page.focus_on(PagePart::Table);
    };
    let hint = move || match (base.len(), ticked.len()) {
        (0, 0) => Some(screen.say(Words("Tick sessions to compare them", "勾选会话即可比较"))),
        (_, 0) => Some(screen.say(Words("Tick the runs to compare with it", "勾选要与之比较的运行"))),
        (0, 1) => Some(screen.say(Words("Tick one more", "再勾选一个"))),
        _ => None,
    };
    view! {
        <span class="sl-ticks">
            {base_chip}
            {ticked_chips}
            <span class="sl-doubt">{hint}</span>
            <Show when=move || { base.len() + ticked.len() > 0 }>
                <Button words=Words("Tick all listed", "勾选所列全部") on_press=move || ticks.tick_all(&listed.read()) />
            </Show>
            <Show when=move || { base.len() == 0 && ticked.len() > 0 }>
                <Button words=Words("Set as base", "设为基准") on_press=set_as_base />
            </Show>
            <Show when=move || ticks.pair().is_some()>
                <Button words=Words("Compare", "比较") class="sl-button sl-primary" on_press=compare />
            </Show>
        </span>
    }
    .into_any()
}

fn session_chip(screen: Screen, ticks: SessionTicks, entry: Arc<SessionEntry>) -> AnyView {
    let title = entry.title().to_string();
    let name = say!(screen.language.get(), "Untick {title}", "取消勾选 {title}");
    chip(title, name.clone(), name, move || ticks.toggle(&entry.id))
}

fn set_chip(screen: Screen, set: SessionSet, text: String) -> AnyView {
    let entries = set.entries.read();
    let titles: Vec<&str> = entries.iter().take(TITLES_IN_HINT).map(|entry| entry.title()).collect();
    let name = say!(screen.language.get(), "Clear {text}", "清除 {text}");
    chip(text, name, titles.join("\n"), move || set.clear())
}

fn chip(text: String, name: String, hint: String, remove: impl Fn() + 'static) -> AnyView {
    let page = PageState::current();
    let press = move |_| {
        remove();
        page.focus_on(PagePart::Table);
    };
    view! {
        <button type="button" class="sl-button sl-ticked" aria-label=name title=hint on:click=press>
            <span dir="auto">{text}</span>
            "✕"
        </button>
    }
    .into_any()
}
