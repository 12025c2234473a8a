//! What the user can do to a session's view, whether by key or by button.

use super::timing::yield_to_browser;
use super::view_state::{Layout, ViewState};
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane_core::Error;
use sublane_core::derive::cost::Prices;
use sublane_core::derive::search::{Filters, Search};
use sublane_core::derive::{Key, Run, Shape, chain};
use sublane_core::export::{Export, ExportKind};
use sublane_core::phrase::Language;
use sublane_core::present::axis::View;
use sublane_core::present::commands::{Level, Way};
use sublane_core::present::details::has_account;
use sublane_core::present::place::{Panel, Scale, Tab};
use sublane_core::present::row::RowKind;
use sublane_core::present::scroll::Goal;
use sublane_core::read::source::{File, WHOLE};
use sublane_core::snapshot::{Body, NodeId};

impl ViewState {
    pub fn toggle_fold(self, key: Key) {
        self.update_folds(|folds| {
            if !folds.remove(&key) {
                folds.insert(key);
            }
        });
    }

    pub fn fold_all(self, level: Level) {
        let keys = |run: Run| {
            let is_of_level = |id: &&NodeId| match level {
                Level::Calls => run.node(**id).dispatches(),
                Level::Steps => matches!(run.node(**id).body, Body::Step { .. }),
                Level::Turns => RowKind::of(run, **id) == RowKind::Turn,
            };
            let parents = run.outline().order().iter().filter(|id| run.node(**id).links.first_child.is_some());
            parents.filter(is_of_level).map(|id| run.outline()[*id].key).collect::<Vec<_>>()
        };
        let keys = self.run.with(keys);
        self.update_folds(|folds| folds.extend(keys));
    }

    pub fn unfold_all(self) {
        self.update_layout(|layout| *layout = Layout::default());
    }

    pub fn update_filters(self, change: impl FnOnce(&mut Filters)) {
        self.update_place(|place| change(&mut place.filters));
        self.update_layout(|layout| layout.folds_under_filter.clear());
    }

    /// Goes to a row that the user asked for, and drops the filters if they hide it.
    pub fn go_to(self, key: Key) {
        let is_filtered_out = |run: Run, id| {
            let passes = self.passes.read();
            let row = &run.outline()[id];
            let kept = passes.positions(run);
            kept.get(kept.partition_point(|position| *position < row.position)).is_none_or(|next| *next >= row.end)
        };
        if self.is_filtering.get() && self.run.with_node(Some(key), is_filtered_out) == Some(true) {
            self.update_filters(|filters| *filters = Filters::default());
        }
        self.show_view_with(key);
        self.unfold_to(key);
        self.note_jump();
        self.select(key);
    }

    pub fn note_jump(self) {
        self.jumps.update(|jumps| *jumps += 1);
    }

    /// The dispatch scale has only sub-calls, and the clock only what takes time.
    fn show_view_with(self, key: Key) {
        let shape = self.run.with_node(Some(key), |run, id| run.outline()[id].shape);
        match shape.filter(|shape| self.tab.get() == Tab::Waterfall && !shape.has(self.shape(Tab::Waterfall))) {
            Some(shape) if shape.has(Shape::CLOCK) => self.update_place(|place| place.scale = Some(Scale::Clock)),
            Some(_) => self.set_tab(Tab::Trajectory),
            None => {}
        }
    }

    /// A clock that is pinned elsewhere moves to a row.
    fn bring_bar_into_view(self, key: Key) {
        let time = self.run.with_node(Some(key), |run, id| View::time_of(run, id, self.run.now.get())).flatten();
        if let Some((time, zoom)) = time.zip(self.with_place(|place| place.zoom)) {
            let axis = self.run.axis.get();
            let view = axis.view(Some(zoom), 1.0);
            if view.way_to(time).is_some() {
                self.update_place(|place| place.zoom = view.moved_to(time).or(place.zoom));
            }
        }
    }

    pub fn unfold_to(self, key: Key) {
        let above = |run: Run, id| run.snapshot.ancestors(id).map(|id| run.outline()[id].key).collect::<Vec<_>>();
        let above = self.run.with_node(Some(key), above).unwrap_or_default();
        self.update_folds(|folds| {
            for key in above {
                folds.remove(&key);
            }
        });
    }

    /// Selects a row, and scrolls to it.
    pub fn select(self, key: Key) {
        self.update_place(|place| place.selected = Some(key));
        self.scroll_to(Goal::Row(key));
        self.bring_bar_into_view(key);
    }

    /// Goes to a row, and shows it in the inspector.
    pub fn look_at(self, key: Option<Key>) {
        if let Some(key) = key {
            self.go_to(key);
            self.inspect();
        }
    }

    /// The next of some positions after the selection, or the one before it. It wraps round.
    fn along(self, run: Run, positions: &[u32], way: Way) -> Option<Key> {
        let here = self.selected.get().and_then(|key| run.outline().find(key)).map(|id| run.outline()[id].position);
        let next = match way {
            Way::On => {
                positions.get(positions.partition_point(|position| Some(*position) <= here)).or(positions.first())
            }
            Way::Back => {
                positions[..positions.partition_point(|position| Some(*position) < here)].last().or(positions.last())
            }
        };
        next.map(|position| run.outline()[run.outline().at(*position)].key)
    }

    /// What the count in the search box is of: the text's hits or, with no text, the rows that the filters keep.
    pub fn matches(self) -> Memo<Search> {
        if self.hits.read().is_active() { self.hits } else { self.passes }
    }

    /// If the search is still going through a large log, this waits for it.
    pub fn go_to_match(self, way: Way) {
        let matches = self.matches();
        spawn_local(async move {
            while matches.try_with_untracked(Search::has_work_left) == Some(true) && !self.run.is_live.get_untracked() {
                yield_to_browser().await;
            }
            if matches.try_read_untracked().is_some() {
                untrack(|| {
                    if let Some(key) = self.run.with(|run| self.along(run, matches.read().positions(run), way)) {
                        self.go_to(key);
                        self.update_place(|place| place.panel = Some(Panel::Inspector));
                    }
                });
            }
        });
    }

    /// False if nothing failed.
    pub fn go_to_failure(self, way: Way) -> bool {
        let failure = self.run.with(|run| self.along(run, run.outline().failures(), way));
        self.look_at(failure);
        failure.is_some()
    }

    pub fn go_to_holder(self) {
        let holder = |run: Run, id| run.holder(id).map(|holder| run.outline()[holder].key);
        if let Some(holder) = self.run.with_node(self.selected.get(), holder).flatten() {
            self.go_to(holder);
        }
    }

    /// Within what the Time panel is of or, if that is closed, within the selected turn or call.
    pub fn go_to_longest(self) {
        let scope = if self.panel.get() == Some(Panel::Time) {
            self.with_place(|place| place.scope)
        } else {
            self.selected_scope()
        };
        self.look_at(self.run.with(|run| {
            let chain = chain::critical_chain(run, scope.and_then(|key| run.outline().find(key)));
            chain::longest_links(run, chain.into_iter()).first().map(|(_, id)| run.outline()[*id].key)
        }));
    }

    /// The selected row, if it can have a time account.
    fn selected_scope(self) -> Option<Key> {
        self.selected.get().filter(|key| self.run.with_node(Some(*key), has_account) == Some(true))
    }

    /// Opens the inspector, unless a panel is open that follows the selection too.
    pub fn inspect(self) {
        self.update_place(|place| {
            place.panel =
                place.panel.filter(|panel| matches!(panel, Panel::Time | Panel::Tokens)).or(Some(Panel::Inspector))
        });
    }

    pub fn open_panel(self, panel: Option<Panel>) {
        let scope = self.selected_scope().filter(|_| panel == Some(Panel::Time));
        self.update_place(|place| (place.panel, place.scope) = (panel, scope));
    }

    pub fn set_prices(self, json: Option<&str>) -> Result<(), Error> {
        self.prices.try_set(Prices::given(json.map(str::as_bytes))?);
        Ok(())
    }

    /// A table that is refused leaves the prices as they were, under a message.
    pub fn read_prices(self, file: File) {
        spawn_local(async move {
            let read = async { Prices::parse(&file.source.open(WHOLE).await?.into_bytes().await?) };
            match read.await {
                Ok(prices) => drop(self.prices.try_set(prices)),
                Err(refusal) => self.run.loader().set_refusal(Some(refusal.about(&file.path))),
            }
        });
    }

    /// A picture is on the scale on show.
    pub fn export_of(self, kind: ExportKind, language: Language) -> Export {
        let is_disposed = self.tab.try_get_untracked().is_none();
        let scale = if is_disposed { None } else { untrack(|| self.chosen_scale()) };
        Export::of_kind(kind, None, scale, language)
    }

    pub fn show_tab(self, tab: Tab) {
        if let Some(selected) = self.selected.get().filter(|_| self.tab.get() != tab) {
            self.scroll_to(Goal::Row(selected));
        }
        self.set_tab(tab);
    }
}
