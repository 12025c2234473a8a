//! One list's size and scroll position. Each component has its own, so two can show different rows of one session.

use super::view_state::ViewState;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::present::commands::{Motion, Way};
use sublane_core::present::listed::Listed;
use sublane_core::present::place::Tab;
use sublane_core::present::scroll::{Conditions, Goal, Request, Window};
use sublane_core::read::RunId;
use sublane_core::snapshot::NodeId;

#[derive(Clone, Copy)]
pub struct Viewport {
    run: Memo<RunId>,
    pub tab: Tab,
    size: RwSignal<(f64, f64)>,
    request: RwSignal<Option<(RunId, Request)>>,
    /// In pixels.
    pub width: Memo<f64>,
    pub window: Memo<Window>,
}

impl Viewport {
    pub(super) fn new(view: ViewState, tab: Tab) -> Self {
        let size = RwSignal::new((0.0, 0.0));
        let request = RwSignal::new(None::<(RunId, Request)>);
        let window = Memo::new(move |last: Option<&Window>| {
            let run = view.run.id.get();
            let own = request.get().filter(|(of, _)| *of == run).map(|(_, request)| request);
            let now = Conditions {
                run,
                height: size.get().1,
                request: own.into_iter().chain(view.request()).max_by_key(|request| request.serial),
                is_live: view.run.is_live.get(),
                selected: view.selected.get(),
            };
            view.with_list(tab, |list| last.unwrap_or(&Window::default()).next(list, now))
        });
        Self { run: view.run.id, tab, size, request, width: Memo::new(move |_| size.get().0), window }
    }

    pub fn resize(self, width: f64, height: f64) {
        self.size.try_set((width, height));
    }

    pub fn scroll_to(self, goal: Goal) {
        self.request.set(Some((self.run.get_untracked(), goal.into())));
    }

    /// Moves the selection, or folds its row.
    pub fn go(self, view: ViewState, motion: Motion) {
        let window = self.window.get();
        let (target, fold) = view.with_list(self.tab, |list| {
            let here = view.selected.get().and_then(|key| list.nearest(key));
            // A step that has no header is selected on its first row.
            let is_led = |id: &NodeId| self.tab == Tab::Trajectory && list.run.lead(*id).is_some();
            let led = view.selected.get().and_then(|key| list.run.outline().find(key)).filter(is_led);
            let current = led.or_else(|| list.node_at(here?));
            let parent = current.filter(|id| list.has_children(*id));
            let fold = parent.map(|id| list.run.outline()[id].key).map(|key| (key, view.is_folded(key)));
            let step = |rows: isize| {
                list.key_at(
                    here.map_or(window.top_row(), |row| row.saturating_add_signed(rows))
                        .min(list.len().checked_sub(1)?),
                )
            };
            match (motion, fold) {
                (Motion::Row(way), _) => (step(way.sign()), None),
                (Motion::Screen(way), _) => (step(way.sign() * window.page()), None),
                (Motion::End(way), _) => {
                    (list.key_at(if way == Way::On { list.len().saturating_sub(1) } else { 0 }), None)
                }
                (Motion::Inward, Some((_, false))) => (step(led.is_none().into()), None),
                (Motion::Outward, None | Some((_, true))) => (current.and_then(|id| listed_parent(list, id)), None),
                (_, fold) => (None, fold),
            }
        });
        match (target, fold) {
            (Some(target), _) => view.select(target),
            (_, Some((key, _))) => view.toggle_fold(key),
            _ => {}
        }
    }
}

fn listed_parent(list: Listed, id: NodeId) -> Option<Key> {
    let mut above = list.run.snapshot.ancestors(id).map(|id| list.run.outline()[id].key);
    above.find(|key| list.row_of(*key).is_some())
}
