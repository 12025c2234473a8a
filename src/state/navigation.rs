//! The ways to take the user to a row: a given one, the next match or failure, or the longest call.

use super::timing::yield_to_browser;
use super::view_state::ViewState;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane_core::derive::account::Part;
use sublane_core::derive::search::{Filters, Search};
use sublane_core::derive::{Key, Run, Shape, chain};
use sublane_core::present::axis::AxisView;
use sublane_core::present::commands::MoveDirection;
use sublane_core::present::place::{Panel, Scale, Tab};
use sublane_core::present::scroll::ScrollGoal;
use sublane_core::snapshot::{Interval, NodeId};

impl ViewState {
    /// Selects a row, and scrolls to it.
    pub fn select(self, key: Key) {
        self.update_place(|place| place.selected = Some(key));
        self.scroll_to(ScrollGoal::Row(key));
        self.bring_bar_into_view(key);
    }

    /// If the clock is pinned to a time away from a row's bar, moves it there.
    fn bring_bar_into_view(self, key: Key) {
        let time = self.time_of_row(Some(key));
        let pinned = self.with_place(|place| place.zoom);
        if let Some(time) = time
            && let Some(pinned) = pinned
        {
            let axis = self.run.axis.get();
            let axis_view = axis.view(Some(pinned), 1.0);
            if axis_view.direction_to(time).is_some() {
                self.update_place(|place| place.zoom = axis_view.moved_to(time).or(place.zoom));
            }
        }
    }

    /// The time that a row's bar covers on the clock.
    pub(super) fn time_of_row(self, key: Option<Key>) -> Option<Interval> {
        self.run.with_node(key, |run, id| AxisView::time_of(run, id, self.run.now.get())).flatten()
    }

    /// Goes to a row that the user asked for, and drops the filters if they hide it.
    pub fn go_to(self, key: Key) {
        if self.is_hidden_by_filters(key) {
            self.update_filters(|filters| *filters = Filters::default());
        }
        self.note_jump();
        self.reveal(key);
    }

    /// Selects a row in a view that has it, and unfolds what hides it.
    pub(super) fn reveal(self, key: Key) {
        self.leave_profile();
        self.switch_to_view_with(key);
        self.unfold_to(key);
        self.select(key);
    }

    /// Leaves only the rows of a figure, on the clock if the view on show would not do for them.
    pub fn show_only(self, filters: Filters) {
        self.leave_profile();
        let is_on_dispatch_scale = self.shape(self.tab.get()) == Shape::DISPATCH;
        let lacks_rows = is_on_dispatch_scale && self.run.with(|run| has_match_off_dispatch_scale(run, &filters));
        if lacks_rows || asks_for_requests_or_waits(&filters) {
            self.set_tab(Tab::Waterfall);
            self.update_place(|place| place.scale = Some(Scale::Clock));
        }
        self.update_filters(|current| *current = filters);
    }

    /// The Profile has no rows to show.
    fn leave_profile(self) {
        if self.tab.get() == Tab::Profile {
            self.set_tab(Tab::Trajectory);
        }
    }

    /// Goes to a row, and shows it in the inspector.
    pub fn go_to_and_inspect(self, key: Option<Key>) {
        if let Some(key) = key {
            self.go_to(key);
            self.inspect();
        }
    }

    /// Makes the present move one that Back undoes.
    pub fn note_jump(self) {
        self.jumps.update(|jumps| *jumps += 1);
    }

    fn is_hidden_by_filters(self, key: Key) -> bool {
        if !self.is_filtering.get() {
            return false;
        }
        let has_match =
            self.run.with_node(Some(key), |run, id| subtree_has_match(run, id, &self.filter_matches.read()));
        has_match == Some(false)
    }

    /// The Waterfall may lack a row: the dispatch scale has only sub-calls, and the clock only what takes time.
    fn switch_to_view_with(self, key: Key) {
        let Some(row_shape) = self.run.with_node(Some(key), |run, id| run.outline()[id].shape) else { return };
        if self.tab.get() != Tab::Waterfall || row_shape.has(self.shape(Tab::Waterfall)) {
            return;
        }
        if row_shape.has(Shape::CLOCK) {
            self.update_place(|place| place.scale = Some(Scale::Clock));
        } else {
            self.set_tab(Tab::Trajectory);
        }
    }

    /// Of the rows at some sorted positions, the one after the selection or the one before it. Wraps round.
    fn next_among(self, run: Run, positions: &[u32], way: MoveDirection) -> Option<Key> {
        let outline = run.outline();
        let selected = self.selected.get().and_then(|key| outline.find(key));
        let selected_position = selected.map(|id| outline[id].position);
        let next = match way {
            MoveDirection::Forward => {
                let first_after = positions.partition_point(|position| Some(*position) <= selected_position);
                positions.get(first_after).or(positions.first())?
            }
            MoveDirection::Back => {
                let count_before = positions.partition_point(|position| Some(*position) < selected_position);
                positions[..count_before].last().or(positions.last())?
            }
        };
        Some(outline[outline.at(*next)].key)
    }

    /// What the search box counts: the text's hits or, with no text, the rows that the filters keep.
    pub fn matches(self) -> Memo<Search> {
        if self.hits.read().is_active() { self.hits } else { self.filter_matches }
    }

    /// If the search is still going through a large log, this waits for it.
    pub fn go_to_match(self, way: MoveDirection) {
        let matches = self.matches();
        let has_work_left = move || matches.try_with_untracked(Search::has_work_left) == Some(true);
        spawn_local(async move {
            while has_work_left() && !self.run.is_live.get_untracked() {
                yield_to_browser().await;
            }
            let is_disposed = matches.try_read_untracked().is_none();
            if !is_disposed {
                untrack(|| self.go_to_match_now(matches, way));
            }
        });
    }

    fn go_to_match_now(self, matches: Memo<Search>, way: MoveDirection) {
        let next = self.run.with(|run| self.next_among(run, matches.read().positions(run), way));
        if let Some(key) = next {
            self.go_to(key);
            self.update_place(|place| place.panel = Some(Panel::Inspector));
        }
    }

    /// False if nothing failed.
    pub fn go_to_failure(self, way: MoveDirection) -> bool {
        let failure = self.run.with(|run| self.next_among(run, run.outline().failures(), way));
        self.go_to_and_inspect(failure);
        failure.is_some()
    }

    /// Goes to the call that the selected one waited behind.
    pub fn go_to_holder(self) {
        if let Some(holder) = self.run.with_node(self.selected.get(), holder_key).flatten() {
            self.go_to(holder);
        }
    }

    /// Looks within the Time panel's scope or, if that panel is closed, within the selected turn or call.
    pub fn go_to_longest(self) {
        let scope = if self.panel.get() == Some(Panel::Time) {
            self.with_place(|place| place.scope)
        } else {
            self.selected_scope()
        };
        let longest = self.run.with(|run| longest_on_critical_chain(run, scope));
        self.go_to_and_inspect(longest);
    }
}

fn asks_for_requests_or_waits(filters: &Filters) -> bool {
    let is_request_or_wait = |part| !matches!(part, Part::Tools | Part::Program | Part::Other);
    filters.tokens.is_some() || filters.model.is_some() || filters.part.is_some_and(is_request_or_wait)
}

fn has_match_off_dispatch_scale(run: Run, filters: &Filters) -> bool {
    let mut search = Search::new("", filters.clone());
    search.advance(run, || false);
    let outline = run.outline();
    search.positions(run).iter().any(|position| !outline[outline.at(*position)].shape.has(Shape::DISPATCH))
}

/// Whether a row, or any row beneath it, is a match.
fn subtree_has_match(run: Run, id: NodeId, search: &Search) -> bool {
    let row = &run.outline()[id];
    let matches = search.positions(run);
    let first_from_row = matches.partition_point(|position| *position < row.position);
    matches.get(first_from_row).is_some_and(|position| *position < row.end)
}

fn holder_key(run: Run, id: NodeId) -> Option<Key> {
    let holder = run.holder(id)?;
    Some(run.outline()[holder].key)
}

fn longest_on_critical_chain(run: Run, scope: Option<Key>) -> Option<Key> {
    let scope = scope.and_then(|key| run.outline().find(key));
    let chain = chain::critical_chain(run, scope);
    let links = chain::longest_links(run, chain.into_iter());
    let (_, longest) = links.first()?;
    Some(run.outline()[*longest].key)
}
