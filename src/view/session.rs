//! The reactive core: a signal holds the snapshot, and memos derive the rows and the lanes from it.

use super::browser::{Slice, yield_to_browser};
use super::controls::Words;
use super::library::Library;
use super::listed::Listed;
use super::load::Progress;
use super::place::{Place, Scale, Tab};
use super::reactive::{Derived, State};
use super::scroll::Anchor;
use crate::Error;
use crate::derive::coverage::Coverage;
use crate::derive::row_list::{RowList, Shown};
use crate::derive::search::Search;
use crate::derive::{Index, Key, Run, Shape};
use crate::phrase::Language;
use crate::read::Reader;
use crate::snapshot::{Instant, Length, NodeId, Revision, Snapshot};
use leptos::prelude::*;
use rustc_hash::FxHashSet;

/// A session whose last stamp is older than this is not really live, and the clock must not stretch its picture.
const STALE: Length = Length::from_milliseconds(3_600_000);
/// A file of fewer nodes than this is drawn as each piece of it arrives.
const FOLLOWED_NODES: usize = 1000;
const TICK_MILLISECONDS: u32 = 100;

/// A handle to one run and the user's place in it. Give it to [`Sublane`](crate::Sublane), or to
/// [`Trajectory`](crate::Trajectory) and [`Waterfall`](crate::Waterfall), which then share one selection.
///
/// Like a signal it is `Copy`, and lives as long as the reactive owner that made it. After that its methods do nothing.
#[derive(Clone, Copy)]
pub struct Session {
    /// The whole snapshot, `codeDispatches` included. The views read nothing else of the run.
    pub(crate) snapshot: State<Snapshot>,
    pub(crate) index: Derived<Index>,
    /// The revision that the views were last told of.
    told: Derived<Revision>,
    /// The trajectory's rows and the waterfall's lanes, by [`Tab`], and what folds and filters leave of each.
    lists: [(Derived<RowList>, Derived<Shown>); 2],
    pub(crate) coverage: Derived<Coverage>,
    pub(crate) reader: StoredValue<Reader, LocalStorage>,
    /// Counts the inputs given. Work for an older one stops.
    pub(crate) input: StoredValue<u32>,
    pub(crate) abort: StoredValue<Option<web_sys::AbortController>, LocalStorage>,
    pub(crate) library: State<Library>,
    pub(crate) progress: State<Option<Progress>>,
    /// Events appended while a file is loading, which follow it.
    pub(crate) queued: StoredValue<Vec<u8>>,
    pub(crate) refusal: State<Option<Error>>,
    pub(crate) live: State<bool>,
    /// The whole snapshot, while replay shows a part of it.
    pub(crate) set_aside: State<Option<Snapshot>>,
    pub(crate) playhead: State<Option<Instant>>,
    clock: State<Option<Instant>>,
    pub(crate) place: State<Place>,
    pub(crate) selected: Derived<Option<Key>>,
    pub(crate) scale: Derived<Scale>,
    /// Folds, and apart from them those made while a filter is on, so that an old fold cannot hide a match.
    pub(crate) folds: State<[FxHashSet<Key>; 2]>,
    pub(crate) search: State<Search>,
    /// The row that the views should scroll to, with a serial number.
    pub(crate) reveal: State<(u32, Option<Key>)>,
    pub(crate) anchors: StoredValue<[Anchor; 2]>,
    /// The user has scrolled a list to its top.
    pub(crate) reached_top: Trigger,
    pub(crate) language: State<Language>,
    pub(crate) shows_filters: State<bool>,
    /// A passing message, such as that something was copied.
    pub(crate) announcement: State<Option<Words>>,
    /// The frame that the user is in, for moving the focus.
    pub(crate) frame: StoredValue<Option<web_sys::HtmlElement>, LocalStorage>,
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    /// An empty session.
    pub fn new() -> Self {
        // Effects need this, and a session may be made before anything is mounted.
        let _ = any_spawner::Executor::init_wasm_bindgen();
        let (snapshot, place) = (State::new(Snapshot::default()), State::new(Place::default()));
        let (folds, search) = (State::new(<[FxHashSet<Key>; 2]>::default()), State::new(Search::default()));
        let progress = State::new(None::<Progress>);
        let index = Derived::kept(move |index: &mut Index| index.update(&snapshot.read()));
        let told = Derived::new(move |last: Option<&Revision>| {
            let (revision, is_loading) = (index.read().mark().revision, progress.read().is_some());
            // Each change costs a frame, so while a large file loads the views catch up only when it has doubled.
            let can_wait = |last: &Revision| {
                last.generation == revision.generation
                    && last.nodes >= FOLLOWED_NODES
                    && revision.nodes < last.nodes * 2
            };
            last.copied().filter(|last| is_loading && can_wait(last)).unwrap_or(revision)
        });
        let scale = Derived::new(move |_| {
            place.read().scale.unwrap_or_else(|| {
                if index.read().needs_clock() && progress.read().is_none() { Scale::Clock } else { Scale::Dispatch }
            })
        });
        let lists = Tab::ALL.map(|tab| {
            let rows = Derived::kept(move |rows: &mut RowList| {
                *rows = std::mem::take(rows).updated(&index.read(), shape(tab, scale));
                true
            });
            let shown = move |shown: &mut Shown| {
                let (rows, index, snapshot, search) =
                    (rows.read(), index.read(), snapshot.read_untracked(), search.read());
                let run = Run { snapshot: &snapshot, index: &index };
                let matches = search.is_filtering().then(|| search.positions(run));
                *shown = Shown::new(&rows, run, &folds.read()[usize::from(matches.is_some())], matches);
                true
            };
            (rows, Derived::kept(shown))
        });
        let browser_language = window().navigator().language().and_then(|tag| Language::from_tag(&tag));
        let session = Self {
            snapshot,
            index,
            told,
            lists,
            coverage: Derived::kept(move |coverage: &mut Coverage| {
                let index = index.read();
                *coverage =
                    std::mem::take(coverage).updated(Run { snapshot: &snapshot.read_untracked(), index: &index });
                true
            }),
            reader: StoredValue::new_local(Reader::default()),
            input: StoredValue::default(),
            library: State::new(Library::default()),
            abort: StoredValue::new_local(None),
            progress,
            queued: StoredValue::default(),
            refusal: State::default(),
            live: State::default(),
            set_aside: State::default(),
            playhead: State::default(),
            clock: State::default(),
            place,
            selected: Derived::new(move |_| place.read().selected),
            scale,
            folds,
            search,
            reveal: State::default(),
            anchors: StoredValue::default(),
            reached_top: Trigger::new(),
            shows_filters: State::default(),
            announcement: State::default(),
            frame: StoredValue::new_local(None),
            language: State::new(browser_language.unwrap_or_default()),
        };
        session.keep_ticking();
        session.keep_searching();
        session.keep_showing_member();
        session
    }

    pub(crate) fn with_run<T>(self, read: impl FnOnce(Run) -> T) -> T {
        self.told.track();
        let index = self.index.read_untracked();
        read(Run { snapshot: &self.snapshot.read_untracked(), index: &index })
    }

    /// Reads the node that a key names, if it is in the snapshot.
    pub(crate) fn with_node<T>(self, key: Option<Key>, read: impl FnOnce(Run, NodeId) -> T) -> Option<T> {
        self.with_run(|run| Some(read(run, run.outline().find(key?)?)))
    }

    pub(crate) fn with_list<T>(self, tab: Tab, read: impl FnOnce(Listed) -> T) -> T {
        let (rows, shown) = self.lists[tab as usize];
        // The lists follow the index, so what else they follow is tracked here.
        self.folds.track();
        self.search.track();
        self.shape(tab);
        let shown = shown.read_untracked();
        self.with_run(|run| read(Listed { run, rows: &rows.read_untracked(), shown: &shown }))
    }

    pub(crate) fn shape(self, tab: Tab) -> Shape {
        shape(tab, self.scale)
    }

    pub(crate) fn language(self) -> Language {
        self.language.get()
    }

    pub(crate) fn pick(self, english: &'static str, chinese: &'static str) -> &'static str {
        self.language().pick(english, chinese)
    }

    /// How far a running lane reaches: the playhead in replay, the clock while live, and nothing for a file.
    pub(crate) fn now(self) -> Option<Instant> {
        self.playhead.get().or(self.clock.get())
    }

    /// Moves to the start of another run. The tab is a preference, and stays.
    pub(crate) fn forget_place(self) {
        self.place.update(|place| *place = Place { tab: place.tab, ..Place::default() });
        self.forget_rows();
    }

    /// Keys repeat from one log to the next, so folds and scrolling must not carry over.
    pub(super) fn forget_rows(self) {
        let selected = self.place.read_untracked().selected;
        self.folds.set(Default::default());
        self.reveal.update(|(serial, target)| (*serial, *target) = (*serial + 1, selected));
        self.anchors.set_value(Default::default());
    }

    fn keep_ticking(self) {
        let is_running = Derived::new(move |_| {
            self.live.get()
                && self.with_run(|run| run.index.turns().last().is_some_and(|turn| run.index.has_running(*turn)))
        });
        Effect::new(move |_: Option<Option<gloo_timers::callback::Interval>>| {
            self.clock.set(None);
            is_running.get().then(|| {
                gloo_timers::callback::Interval::new(TICK_MILLISECONDS, move || {
                    let latest = self.index.try_with_untracked(Index::latest).flatten();
                    let is_fresh =
                        |now: &Instant| latest.and_then(|latest| now.since(latest)).is_some_and(|age| age < STALE);
                    let now = Instant::from_milliseconds(js_sys::Date::now()).filter(is_fresh);
                    let now = now.filter(|_| self.playhead.try_get_untracked() == Some(None));
                    self.clock.try_maybe_update(|clock| (std::mem::replace(clock, now) != now, ()));
                })
            })
        });
    }

    fn keep_searching(self) {
        let wanted = Derived::new(move |_| self.place.with(|place| (place.query.clone(), place.filters.clone())));
        let is_busy = StoredValue::new(false);
        let advance = move || {
            let slice = Slice::begin();
            let is_done = |run: Run| {
                self.search.update(|search| search.advance(run, || slice.is_over()));
                self.search.read().is_done(run)
            };
            untrack(|| self.with_run(is_done))
        };
        Effect::new(move |last: Option<(String, _)>| {
            let wanted = wanted.get();
            if last.as_ref() != Some(&wanted) {
                self.search.set(Search::new(&wanted.0, wanted.1.clone()));
                self.folds.write()[1].clear();
            }
            self.index.with(|_| ());
            if self.search.read_untracked().is_active() && !is_busy.get_value() && !advance() {
                is_busy.set_value(true);
                wasm_bindgen_futures::spawn_local(async move {
                    loop {
                        yield_to_browser().await;
                        if self.search.try_with_untracked(Search::is_active) != Some(true) || advance() {
                            is_busy.try_set_value(false);
                            return;
                        }
                    }
                });
            }
            wanted
        });
    }
}

fn shape(tab: Tab, scale: Derived<Scale>) -> Shape {
    match tab {
        Tab::Trajectory => Shape::TRAJECTORY,
        Tab::Waterfall if scale.get() == Scale::Clock => Shape::CLOCK,
        Tab::Waterfall => Shape::DISPATCH,
    }
}
