//! What fills the page beneath its header: the run, the table of sessions, or a comparison.

use super::opener::{InputKind, Opener};
use super::page_state::{PagePart, PageState};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use sublane::state::Screen;
use sublane::view::commands::{command_of_key_press, handle_shortcut, perform};
use sublane_core::present::commands::Command;
use sublane_core::present::place::Panel;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PageContent {
    Run,
    Sessions,
    Comparison,
}

/// What is on show. Whenever that changes, the focus moves to the new content.
pub(super) fn use_page_content(screen: Screen, opener: Opener) -> Memo<PageContent> {
    let page = PageState::current();
    let content = Memo::new(move |_| {
        let wants_table = place_shows_table(screen) && page.has_table.get();
        if wants_table || opener.input_kind() == Some(InputKind::Nothing) {
            PageContent::Sessions
        } else if screen.view.with_place(|place| place.base.is_some()) {
            PageContent::Comparison
        } else {
            PageContent::Run
        }
    });
    let move_focus = move |content: &PageContent, _: Option<&PageContent>, _| {
        // A part that is no longer on show must not take the focus later.
        screen.focus.set(None);
        page.focus.set(None);
        match content {
            PageContent::Run => screen.focus_rows(),
            PageContent::Sessions => page.focus_on(PagePart::Table),
            PageContent::Comparison => page.focus_on(PagePart::Comparison),
        }
    };
    Effect::watch(move || content.get(), move_focus, false);
    content
}

impl PageContent {
    /// The run's own keys work only while the run is on show.
    pub fn handle_key(self, screen: Screen, event: &KeyboardEvent) {
        if self == Self::Run {
            handle_shortcut(screen, event);
            return;
        }
        let Some(command) = command_of_key_press(event) else { return };
        match command {
            Command::Search if self == Self::Sessions => PageState::current().focus_on(PagePart::TableSearch),
            Command::Dismiss if self == Self::Sessions && place_shows_table(screen) => toggle_table(screen),
            Command::Dismiss if self == Self::Comparison => close_comparison(screen),
            Command::Page(_) | Command::Toggle(Panel::Sessions) => {
                perform(screen, command);
            }
            _ => return,
        }
        event.prevent_default();
    }
}

fn place_shows_table(screen: Screen) -> bool {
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

pub(super) fn close_comparison(screen: Screen) {
    screen.view.update_place(|place| place.base = None);
}
