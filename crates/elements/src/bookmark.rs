//! Where the user was in a run, kept while the element is out of the page and its session is freed.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use sublane::state::{FoldedRows, Screen};
use sublane_core::present::place::{Link, Place, Tab};
use sublane_core::present::scroll::{ScrollAnchor, ScrollGoal};

#[derive(Serialize, Deserialize)]
pub(crate) struct Bookmark {
    link: String,
    layout: FoldedRows,
    shows_filters: bool,
    /// In the order of `Tab::ALL`.
    anchors: [ScrollAnchor; 2],
}

impl Bookmark {
    pub fn of(screen: Screen) -> Self {
        let view = screen.view;
        let link = Link { session: None, top: None, tab: view.tab.get(), place: view.with_place(Place::clone) };
        Self {
            link: link.to_text(),
            layout: view.folded_rows(),
            shows_filters: screen.shows_filters.get(),
            anchors: Tab::ALL.map(|tab| screen.viewport(tab).window.get().anchor),
        }
    }

    pub fn restore(self, screen: Screen) {
        let view = screen.view;
        let Link { tab, place, .. } = Link::from_text(&self.link);
        view.set_tab(tab);
        view.set_place(view.run.id.get(), place, None);
        view.update_folded_rows(|layout| *layout = self.layout);
        screen.shows_filters.set(self.shows_filters);
        for (tab, anchor) in Tab::ALL.into_iter().zip(self.anchors) {
            screen.viewport(tab).scroll_to(ScrollGoal::Anchor(anchor));
        }
    }
}
