//! What fills the page beneath its header: the run, the table of sessions, or a comparison.

use super::opener::{Opened, Opener};
use super::page_state::{PagePart, PageState};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use sublane::state::Screen;
use sublane::view::commands::{command_of, on_key, perform};
use sublane_core::present::commands::Command;
use sublane_core::present::place::Panel;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Run,
    Sessions,
    Comparison,
}

impl Stage {
    /// The focus goes with the stage.
    pub fn follow(screen: Screen, opener: Opener) -> Memo<Self> {
        let page = PageState::current();
        let stage = Memo::new(move |_| {
            let is_table_asked_for = shows_table(screen) && page.has_table.get();
            if is_table_asked_for || opener.opened() == Some(Opened::Nothing) {
                Self::Sessions
            } else if screen.view.with_place(|place| place.base.is_some()) {
                Self::Comparison
            } else {
                Self::Run
            }
        });
        let move_focus = move |stage: &Self, _: Option<&Self>, _| {
            // A part that is no longer on show must not take the focus later.
            screen.focus.set(None);
            page.focus.set(None);
            match stage {
                Self::Run => screen.focus_rows(),
                Self::Sessions => page.focus_on(PagePart::Table),
                Self::Comparison => page.focus_on(PagePart::Comparison),
            }
        };
        Effect::watch(move || stage.get(), move_focus, false);
        stage
    }

    /// The run's own keys work only while it is on show.
    pub fn on_key(self, screen: Screen, event: &KeyboardEvent) {
        match (self, command_of(event)) {
            (Self::Run, _) => return on_key(screen, event),
            (Self::Sessions, Some(Command::Search)) => PageState::current().focus_on(PagePart::TableSearch),
            (Self::Sessions, Some(Command::Dismiss)) if shows_table(screen) => toggle_table(screen),
            (Self::Comparison, Some(Command::Dismiss)) => screen.view.update_place(|place| place.base = None),
            (_, Some(command @ (Command::Page(_) | Command::Toggle(Panel::Sessions)))) => {
                perform(screen, command);
            }
            _ => return,
        }
        event.prevent_default();
    }
}

fn shows_table(screen: Screen) -> bool {
    screen.view.with_place(|place| place.shows_table)
}

/// A link holds the table or a panel, never both.
pub(super) fn toggle_table(screen: Screen) {
    screen.view.update_place(|place| {
        place.shows_table = !place.shows_table;
        place.panel = None;
        place.scope = None;
    });
}
