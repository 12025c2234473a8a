//! The commands that need the tabs, the toolbar or a panel.

use crate::state::{FocusTarget, Screen, Viewer};
use crate::view::commands::OuterCommands;
use crate::view::markdown_copy::copy_selected_row;
use crate::view::page_commands::{page_has_table, perform_in_page};
use leptos::prelude::*;
use sublane_core::derive::search::Filters;
use sublane_core::present::commands::{Command, PageCommand};
use sublane_core::present::place::Panel;

pub fn viewer_commands(screen: Screen, viewer: Viewer) -> OuterCommands {
    OuterCommands(Callback::new(move |command| perform_in_viewer(screen, viewer, command)))
}

fn perform_in_viewer(screen: Screen, viewer: Viewer, command: Command) -> bool {
    let view = screen.view;
    match command {
        Command::Show(tab) => {
            screen.show_tab(tab);
            screen.focus_rows();
        }
        Command::Toggle(Panel::Sessions) if page_has_table() => return perform_in_page(PageCommand::ToggleTable),
        Command::Toggle(Panel::Sessions) if viewer.sessions.count() == 0 => return false,
        Command::Toggle(panel) if view.panel.get() == Some(panel) => close_panel(screen),
        Command::Toggle(panel) => view.open_panel(Some(panel)),
        Command::Dismiss if view.panel.get().is_some() => close_panel(screen),
        Command::Dismiss if !view.query.read().is_empty() => view.update_place(|place| place.query.clear()),
        Command::Dismiss if view.is_filtering.get() => view.update_filters(|filters| *filters = Filters::default()),
        Command::SwapFocus => {
            view.update_place(|place| place.panel = place.panel.or(Some(Panel::Inspector)));
            screen.focus_on(FocusTarget::Panel);
        }
        Command::CopyMarkdown => copy_selected_row(screen),
        Command::FirstFinding => go_to_first_finding(screen, viewer),
        Command::Search => screen.focus_on(FocusTarget::Search),
        Command::Match(way) => view.go_to_match(way),
        Command::Filters => toggle_filter_bar(screen),
        Command::ShowRelative => viewer.show_subagent_or_parent(screen),
        Command::Page(command) => return perform_in_page(command),
        _ => return false,
    }
    true
}

fn go_to_first_finding(screen: Screen, viewer: Viewer) {
    let findings = viewer.figures.findings.get().unwrap_or_default();
    match findings.first() {
        Some(first) => {
            screen.go_to_next_in_group(&first.rows);
            screen.view.inspect();
        }
        None => screen.view.open_panel(Some(Panel::Time)),
    }
}

fn close_panel(screen: Screen) {
    screen.view.open_panel(None);
    screen.focus_rows();
}

/// The bar stays open while a filter is on, so that rows are never missing without a sign.
fn toggle_filter_bar(screen: Screen) {
    if screen.view.shows_filters.get() && !screen.view.is_filtering.get() {
        screen.view.shows_filters.set(false);
        screen.focus_rows();
    } else {
        screen.view.shows_filters.set(true);
        screen.focus_on(FocusTarget::Filters);
    }
}
