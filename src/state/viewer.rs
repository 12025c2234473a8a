//! What the whole viewer has beyond its two views. A view that stands alone has none of it.

use super::figures::ViewerFigures;
use super::panel_memory::PanelMemory;
use super::screen::Screen;
use super::sessions::OpenSessions;
use leptos::prelude::*;
use sublane_core::loader::SubagentLineage;
use sublane_core::present::overview::{title, title_or_prompt};
use sublane_core::present::place::{Link, Panel, Place};
use sublane_core::present::scroll::ScrollGoal;
use sublane_core::snapshot::{About, Snapshot, SubagentId};

#[derive(Clone, Copy)]
pub struct Viewer {
    pub sessions: OpenSessions,
    pub figures: ViewerFigures,
    pub panel_memory: PanelMemory,
    /// The panel's width as the user has set it.
    pub panel_width: RwSignal<Option<f64>>,
    /// The subagent that is shown alone.
    pub subagent: Memo<Option<SubagentLineage>>,
}

impl Viewer {
    pub fn new(screen: Screen) -> Self {
        let view = screen.view;
        Self {
            sessions: OpenSessions::new(view),
            figures: ViewerFigures::new(screen),
            panel_memory: PanelMemory::new(view.run),
            panel_width: RwSignal::default(),
            subagent: view.run.published_memo(|published| published.subagent),
        }
    }

    /// A viewer that opens its list of sessions whenever several are opened together.
    pub fn with_session_list(screen: Screen) -> Self {
        let viewer = Self::new(screen);
        let view = screen.view;
        viewer.sessions.on_several_opened(move || {
            view.update_place(|place| place.panel = place.panel.or(Some(Panel::Sessions)));
        });
        viewer
    }

    /// The viewer that the calling component stands in.
    pub fn current() -> Self {
        expect_context()
    }

    /// Where the user is.
    pub fn link(self, screen: Screen) -> Link {
        let view = screen.view;
        let tab = view.tab.get();
        let has_selection = view.selected.get().is_some();
        Link {
            session: self.sessions.current_key(),
            subagent: self.subagent.get().map(|subagent| subagent.id),
            tab,
            top: screen.viewport(tab).window.read().top_for_link(has_selection, view.run.is_live.get()),
            place: view.with_place(Place::clone),
        }
    }

    /// The subagent that the selected row is, or started, or is a part of.
    pub fn selected_subagent(self, screen: Screen) -> Option<SubagentId> {
        let view = screen.view;
        view.run.with_node(view.selected.get(), |run, id| run.snapshot.subagent_at(id))?
    }

    /// Shows the selected subagent alone or, failing that, goes back to whoever started the one on show.
    pub fn show_subagent_or_parent(self, screen: Screen) {
        match self.selected_subagent(screen) {
            Some(subagent) => show_subagent(screen, Some(subagent)),
            None => self.show_parent(screen),
        }
    }

    pub fn show_parent(self, screen: Screen) {
        match self.subagent.get() {
            Some(subagent) => return_from(screen, subagent),
            None => self.sessions.show_parent(),
        }
    }

    /// The title of whoever started the subagent on show.
    pub fn parent_title(self, screen: Screen) -> Option<String> {
        match self.subagent.get() {
            Some(subagent) => Some(screen.view.run.with_whole_run(|whole| title_of(whole, subagent.parent))),
            None => self.sessions.title(self.sessions.parent(self.sessions.current_index.get())?),
        }
    }
}

/// `None` shows the whole run. The list that is left returns to where it is now.
fn show_subagent(screen: Screen, subagent: Option<SubagentId>) {
    let view = screen.view;
    if let Some(goal) = screen.goal_to_return() {
        view.scroll_to(goal);
    }
    view.run.choose_subagent(subagent);
    if view.is_untouched() {
        view.scroll_to(ScrollGoal::TailIfUnfinished);
    }
}

/// A parent in which nothing is selected, as after a reload, shows the subagent that was left.
fn return_from(screen: Screen, left: SubagentLineage) {
    let view = screen.view;
    show_subagent(screen, left.parent);
    let row = view.run.with(|run| run.snapshot.find_subagent(left.id).map(|id| run.outline()[id].key));
    if let Some(row) = row
        && view.selected.get().is_none()
    {
        view.go_to(row);
    }
}

fn title_of(whole: &Snapshot, subagent: Option<SubagentId>) -> String {
    match subagent.and_then(|subagent| whole.find_subagent(subagent)) {
        Some(node) => title(&About { title: whole.subagent_label(node), ..About::default() }),
        None => title_or_prompt(whole),
    }
}
