//! Does what a key or a button asks. Keys are heard on the component's own frame, never on the document.

use super::browser::{closest, copy};
use crate::state::{Focus, Screen};
use leptos::prelude::*;
use sublane_core::derive::search::Filters;
use sublane_core::phrase::Words;
use sublane_core::present::commands::{Command, Motion, PageCommand, Way};
use sublane_core::present::digest::excerpt;
use sublane_core::present::place::{Panel, Scale, Tab};
use sublane_core::present::section::{Section, SectionKind};
use web_sys::KeyboardEvent;

/// What the stand-alone page adds to the viewer. It gives this as context.
#[derive(Clone, Copy)]
pub struct PageCommands {
    /// Returns false if the command does not apply just now.
    pub perform: Callback<PageCommand, bool>,
    /// The page lists the sessions in a table of its own, so the viewer offers no panel for them.
    pub has_table: Signal<bool>,
}

pub(super) fn page_has_table() -> bool {
    use_context::<PageCommands>().is_some_and(|page| page.has_table.get())
}

fn perform_in_page(command: PageCommand) -> bool {
    use_context::<PageCommands>().is_some_and(|page| page.perform.run(command))
}

/// Safari ends a composition before it reports the key that ended it, and marks that key only by this code.
pub(super) fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == 229
}

/// Whether a key press is a shortcut, and not typing or a command of the browser's.
fn is_shortcut(event: &KeyboardEvent) -> bool {
    // AltGr, which some layouts need for brackets, shows as Ctrl and Alt together.
    let is_command =
        (event.ctrl_key() != event.alt_key() && !event.key().starts_with(['[', ']', '{', '}'])) || event.meta_key();
    !is_command
        && !is_composing(event)
        && !event.default_prevented()
        && closest(event, "input:not([type=range], [type=checkbox]), select").is_none()
}

/// The command that a key press asks for.
pub fn command_of(event: &KeyboardEvent) -> Option<Command> {
    Command::of_key(&event.key()).filter(|_| is_shortcut(event))
}

pub fn on_key(screen: Screen, event: &KeyboardEvent) {
    let Some(command) = command_of(event) else { return };
    // A control keeps Enter and Space, and whatever scrolls or slides keeps its arrows.
    let is_kept = match (command, event.key().as_str()) {
        (_, "Enter" | " ") => closest(event, "button, summary, a, input, .sl-panel").is_some(),
        (Command::Move(_), key) => {
            key.len() > 1 && closest(event, "input, .sl-panel, .sl-warnings, [role=separator]").is_some()
        }
        _ => false,
    };
    let is_handled = match command {
        _ if is_kept => false,
        Command::SwapFocus if closest(event, ".sl-panel").is_some() => {
            screen.focus_rows();
            true
        }
        command => untrack(|| perform(screen, command)),
    };
    if is_handled {
        event.prevent_default();
        event.stop_propagation();
    }
}

/// False if the command does not apply just now.
pub fn perform(screen: Screen, command: Command) -> bool {
    let view = screen.view;
    let zoom = screen.zoom;
    let is_waterfall = screen.tab() == Tab::Waterfall;
    let is_clock = is_waterfall && view.scale.get() == Scale::Clock;
    match command {
        Command::Move(motion) => {
            if matches!(motion, Motion::End(_)) {
                view.note_jump();
            }
            screen.viewport(screen.tab()).go(view, motion);
            screen.focus_rows();
        }
        Command::Failure(way) => {
            if !view.go_to_failure(way) {
                screen.announce(Words("Nothing failed.", "没有失败。"));
            }
        }
        Command::Holder => view.go_to_holder(),
        Command::Longest => view.go_to_longest(),
        Command::CopyInput => copy_section(
            screen,
            &[SectionKind::Arguments, SectionKind::Text, SectionKind::Failure, SectionKind::Reasoning],
        ),
        Command::CopyResult => copy_section(screen, &[SectionKind::Result]),
        Command::CopyMarkdown => copy_if_any(
            screen,
            view.run.with_node(view.selected.get(), |run, id| excerpt::of_row(run, id, screen.language.get())),
        ),
        Command::Fold(level) => view.fold_all(level),
        Command::UnfoldAll => view.unfold_all(),
        Command::SwapScale if is_waterfall => {
            view.update_place(|place| place.scale = Some(if is_clock { Scale::Dispatch } else { Scale::Clock }));
        }
        Command::Zoom(way) if is_clock => zoom.magnify(if way == Way::On { 2.0 } else { 0.5 }),
        Command::Pan(way) if is_clock => zoom.change(|view| view.panned(view.width() * 0.2 * way.sign() as f64)),
        Command::ZoomToSelection if is_clock => zoom.fit(view.selected.get()),
        Command::ShowAll if is_clock => {
            view.note_jump();
            zoom.change(|_| None);
        }
        Command::FitRows if is_clock => zoom.toggle_pin(),
        Command::Page(command) => return perform_in_page(command),
        _ => return screen.alone.is_none() && change_frame(screen, command),
    }
    true
}

/// The commands that need the tabs, the toolbar or a panel.
fn change_frame(screen: Screen, command: Command) -> bool {
    let view = screen.view;
    match command {
        Command::Show(tab) => {
            view.show_tab(tab);
            screen.focus_rows();
        }
        Command::Toggle(Panel::Sessions) if page_has_table() => return perform_in_page(PageCommand::ToggleTable),
        Command::Toggle(Panel::Sessions) if screen.sessions.count() == 0 => return false,
        Command::Toggle(panel) if view.panel.get() != Some(panel) => view.open_panel(Some(panel)),
        Command::Toggle(_) | Command::Dismiss if view.panel.get().is_some() => {
            view.open_panel(None);
            screen.focus_rows();
        }
        Command::Dismiss if !view.query.read().is_empty() => view.update_place(|place| place.query.clear()),
        Command::Dismiss if view.is_filtering.get() => view.update_filters(|filters| *filters = Filters::default()),
        Command::SwapFocus => {
            view.update_place(|place| place.panel = place.panel.or(Some(Panel::Inspector)));
            screen.focus_on(Focus::Panel);
        }
        Command::Cause => match screen.studies.findings.get().and_then(|findings| findings.into_iter().next()) {
            Some(first) => {
                screen.go_through(&first.rows);
                view.inspect();
            }
            None => view.open_panel(Some(Panel::Time)),
        },
        Command::Search => screen.focus_on(Focus::Search),
        Command::Match(way) => view.go_to_match(way),
        Command::Filters if screen.shows_filters.get() && !view.is_filtering.get() => {
            screen.shows_filters.set(false);
            screen.focus_rows();
        }
        // The bar stays open while a filter is on, so that rows are never missing without a sign.
        Command::Filters => {
            screen.shows_filters.set(true);
            screen.focus_on(Focus::Filters);
        }
        Command::Relative => screen.sessions.show_relative(),
        _ => return false,
    }
    true
}

fn copy_section(screen: Screen, kinds: &[SectionKind]) {
    let sections = screen.view.run.with_node(screen.view.selected.get(), Section::all_of).unwrap_or_default();
    copy_if_any(screen, sections.iter().find(|section| kinds.contains(&section.kind)).map(Section::as_logged));
}

fn copy_if_any(screen: Screen, text: Option<String>) {
    match text {
        Some(text) => copy(screen, &text),
        None => screen.announce(Words("There is nothing to copy.", "没有可复制的内容。")),
    }
}
