//! One list's size and scroll position. Each component has its own, so two can show different rows of one session.

use super::view_state::ViewState;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::present::commands::{Motion, MoveDirection};
use sublane_core::present::place::Tab;
use sublane_core::present::row_lookup::RowLookup;
use sublane_core::present::scroll::{ScrollConditions, ScrollGoal, ScrollRequest, ScrollWindow};
use sublane_core::read::RunId;
use sublane_core::snapshot::NodeId;

#[derive(Clone, Copy, Default)]
struct PixelSize {
    width: f64,
    height: f64,
}

/// A request to scroll one list alone. Another run ignores it.
#[derive(Clone)]
struct OwnScrollRequest {
    run_id: RunId,
    request: ScrollRequest,
}

/// What a motion key does to a row.
enum RowAction {
    Select(Key),
    ToggleFold(Key),
}

#[derive(Clone, Copy)]
pub struct Viewport {
    run_id: Memo<RunId>,
    pub tab: Tab,
    size: RwSignal<PixelSize>,
    own_request: RwSignal<Option<OwnScrollRequest>>,
    /// In pixels.
    pub width: Memo<f64>,
    pub window: Memo<ScrollWindow>,
}

impl Viewport {
    pub(super) fn new(view: ViewState, tab: Tab) -> Self {
        let size = RwSignal::new(PixelSize::default());
        let own_request = RwSignal::new(None::<OwnScrollRequest>);
        let window = Memo::new(move |last: Option<&ScrollWindow>| {
            let run_id = view.run.id.get();
            let own_request = own_request.get().filter(|own| own.run_id == run_id).map(|own| own.request);
            let height = size.get().height;
            let requests = [own_request, view.scroll_request()];
            let conditions = ScrollConditions {
                run: run_id,
                height,
                request: requests.into_iter().flatten().max_by_key(|request| request.serial),
                is_live: view.run.is_live.get(),
                is_loading: view.run.is_loading.get(),
                is_replaying: view.run.is_replaying.get(),
                selected: view.selected.get(),
            };
            view.with_list(tab, |list| last.unwrap_or(&ScrollWindow::default()).next(list, conditions))
        });
        let width = Memo::new(move |_| size.get().width);
        Self { run_id: view.run.id, tab, size, own_request, width, window }
    }

    pub fn resize(self, width: f64, height: f64) {
        self.size.try_set(PixelSize { width, height });
    }

    pub fn scroll_to(self, goal: ScrollGoal) {
        let run_id = self.run_id.get_untracked();
        self.own_request.set(Some(OwnScrollRequest { run_id, request: goal.into() }));
    }

    /// Folds or unfolds a row, which stays where it is.
    pub fn toggle_fold(self, view: ViewState, key: Key) {
        let row = view.with_list(self.tab, |list| list.key_at(list.row_of(key)?));
        self.scroll_to(ScrollGoal::Still(row.unwrap_or(key)));
        view.toggle_fold(key);
    }

    /// Moves the selection, or folds or unfolds its row.
    pub fn apply_motion(self, view: ViewState, motion: Motion) {
        let window = self.window.get();
        let action = view.with_list(self.tab, |list| self.action_for(motion, view, list, &window));
        match action {
            Some(RowAction::Select(key)) => self.select(view, key),
            Some(RowAction::ToggleFold(key)) => self.toggle_fold(view, key),
            None => {}
        }
    }

    /// To move on to the last row of a live run is to follow its tail.
    fn select(self, view: ViewState, key: Key) {
        view.select(key);
        let is_last = view.with_list(self.tab, |list| list.row_of(key).is_some_and(|row| row + 1 == list.len()));
        if is_last && view.run.is_live.get() {
            self.scroll_to(ScrollGoal::Tail);
        }
    }

    fn action_for(self, motion: Motion, view: ViewState, list: RowLookup, window: &ScrollWindow) -> Option<RowAction> {
        let selected = view.selected.get();
        let selected_row = selected.and_then(|key| list.nearest_row(key));
        // A step that has no header is selected on its first row.
        let is_headerless = |id: &NodeId| self.tab == Tab::Trajectory && list.run.stand_in_row(*id).is_some();
        let headerless = selected.and_then(|key| list.run.outline().find(key)).filter(is_headerless);
        let current = headerless.or_else(|| list.node_at(selected_row?));
        let foldable = current.filter(|id| list.has_children(*id)).map(|id| list.run.outline()[id].key);
        let is_unfolded = foldable.is_some_and(|key| !view.is_folded(key));
        let key_at_distance = |rows: isize| {
            let last_row = list.len().checked_sub(1)?;
            let row = selected_row.map_or(window.top_row(), |row| row.saturating_add_signed(rows));
            list.key_at(row.min(last_row))
        };

        let target = match motion {
            Motion::Row(way) => key_at_distance(way.sign()),
            Motion::Screen(way) => key_at_distance(way.sign() * window.rows_per_page()),
            Motion::End(MoveDirection::Forward) => list.key_at(list.len().saturating_sub(1)),
            Motion::End(MoveDirection::Back) => list.key_at(0),
            Motion::Inward if is_unfolded => key_at_distance(if headerless.is_some() { 0 } else { 1 }),
            Motion::Outward if !is_unfolded => current.and_then(|id| nearest_listed_ancestor(list, id)),
            Motion::Inward | Motion::Outward | Motion::ToggleFold => return foldable.map(RowAction::ToggleFold),
        };
        target.map(RowAction::Select)
    }
}

fn nearest_listed_ancestor(list: RowLookup, id: NodeId) -> Option<Key> {
    let mut ancestors = list.run.snapshot.ancestors(id).map(|ancestor| list.run.outline()[ancestor].key);
    ancestors.find(|key| list.row_of(*key).is_some())
}
