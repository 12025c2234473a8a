//! Where the user was in a run, kept while the element is out of the page and its session is freed.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use sublane::state::{FoldedRows, SavedPlace, Screen, Session};
use sublane_core::present::place::{Link, Place, Tab};
use sublane_core::present::scroll::ScrollGoal;
use sublane_core::present::selection::Selection;

#[derive(Serialize, Deserialize)]
pub(crate) struct Bookmark {
    link: String,
    folded: FoldedRows,
    shows_filters: bool,
    /// In the order of `Tab::LISTS`.
    goals: [Option<ScrollGoal>; 2],
    waiting_selection: Option<Selection>,
}

impl Bookmark {
    pub fn of(session: Session, screen: Screen) -> Self {
        let view = screen.view;
        let subagent = view.run.try_published(|published| published.subagent).flatten();
        let link = Link {
            subagent: subagent.map(|subagent| subagent.id),
            tab: view.tab.get(),
            place: view.with_place(Place::clone),
            ..Link::default()
        };
        let goals = Tab::LISTS.map(|tab| screen.viewport(tab).window.read().goal_to_return());
        Self {
            link: link.to_text(),
            folded: view.folded_rows(),
            shows_filters: view.shows_filters.get(),
            goals,
            waiting_selection: session.waiting_selection(),
        }
    }

    pub fn restore(self, session: Session, screen: Screen) {
        let view = screen.view;
        let Link { subagent, tab, place, .. } = Link::from_text(&self.link);
        view.set_tab(tab);
        view.set_place(view.run.choose_subagent(subagent), SavedPlace { place, folded: self.folded, goal: None });
        view.shows_filters.set(self.shows_filters);
        for (tab, goal) in Tab::LISTS.into_iter().zip(self.goals) {
            if let Some(goal) = goal {
                screen.viewport(tab).scroll_to(goal);
            }
        }
        session.mark_selection_known();
        if let Some(selection) = self.waiting_selection {
            session.select(selection);
        }
    }
}
