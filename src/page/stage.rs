//! What fills the page beneath its header: the run, the table of sessions, or a comparison.

use super::opener::{Opened, Opener};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use sublane::state::{Focus, Screen};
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
    /// The focus goes with it.
    pub fn follow(screen: Screen, opener: Opener) -> Memo<Self> {
        let stage = Memo::new(move |_| match screen.view.panel.get() {
            _ if opener.opened() == Some(Opened::Nothing) => Self::Sessions,
            Some(Panel::Table) if screen.has_table() => Self::Sessions,
            _ if screen.view.with_place(|place| place.base.is_some()) => Self::Comparison,
            _ => Self::Run,
        });
        let move_focus = move |stage: &Self, _: Option<&Self>, _| match stage {
            Self::Run => screen.focus_rows(),
            Self::Sessions => screen.focus_on(Focus::Sessions),
            Self::Comparison => screen.focus_on(Focus::Comparison),
        };
        Effect::watch(move || stage.get(), move_focus, false);
        stage
    }

    /// The run's own keys work only while it is on show.
    pub fn on_key(self, screen: Screen, event: &KeyboardEvent) {
        match (self, command_of(event)) {
            (Self::Run, _) => return on_key(screen, event),
            (Self::Sessions, Some(Command::Search)) => screen.focus_on(Focus::SessionSearch),
            (Self::Comparison, Some(Command::Dismiss)) => screen.view.update_place(|place| place.base = None),
            (_, Some(command @ (Command::Page(_) | Command::Toggle(Panel::Sessions) | Command::Dismiss))) => {
                _ = perform(screen, command)
            }
            _ => return,
        }
        event.prevent_default();
    }
}
