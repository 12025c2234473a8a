//! Does what a key or a button asks. The key listener is on the component's own frame, never on the document.

use super::browser::{closest, copy_to_clipboard};
use crate::state::Screen;
use leptos::prelude::*;
use sublane_core::phrase::Words;
use sublane_core::present::commands::{Command, Motion, MoveDirection};
use sublane_core::present::place::{Scale, Tab};
use sublane_core::present::section::{Section, SectionKind};
use web_sys::KeyboardEvent;

pub(super) const NOTHING_TO_COPY: Words = Words("There is nothing to copy.", "没有可复制的内容。");
/// The key code of a press that an input method has taken.
const COMPOSITION_KEY_CODE: u32 = 229;
/// How much one step of zoom magnifies the clock.
const ZOOM_FACTOR: f64 = 2.0;
/// How far one step pans the clock, as a share of its width.
const PAN_SHARE: f64 = 0.2;
/// The sections that count as a row's input.
const INPUT_SECTIONS: &[SectionKind] =
    &[SectionKind::Arguments, SectionKind::Text, SectionKind::Failure, SectionKind::Reasoning];

/// Context: performs the commands that a view leaves to what surrounds it. Returns false if one does not apply.
#[derive(Clone, Copy)]
pub struct OuterCommands(pub Callback<Command, bool>);

/// Safari ends a composition before it reports the key that ended it, and marks that key only by its key code.
pub(super) fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == COMPOSITION_KEY_CODE
}

/// Whether a key press is a shortcut, and not typing or a command of the browser's.
fn is_shortcut(event: &KeyboardEvent) -> bool {
    // AltGr, which some layouts need for brackets, shows as Ctrl and Alt together.
    let has_ctrl_or_alt_alone = event.ctrl_key() != event.alt_key();
    let is_bracket = event.key().starts_with(['[', ']', '{', '}']);
    let is_browser_command = event.meta_key() || (has_ctrl_or_alt_alone && !is_bracket);
    if is_browser_command || is_composing(event) || event.default_prevented() {
        return false;
    }
    let field = closest(event, "input:not([type=range], [type=checkbox]), select");
    field.is_none()
}

/// The command that a key press asks for.
pub fn command_of_key_press(event: &KeyboardEvent) -> Option<Command> {
    let command = Command::of_key(&event.key())?;
    is_shortcut(event).then_some(command)
}

/// Performs the command that a key press asks for. The event goes no further if the command applied.
pub fn handle_shortcut(screen: Screen, event: &KeyboardEvent) {
    let Some(command) = command_of_key_press(event) else { return };
    if is_key_for_target(event, command) {
        return;
    }
    let leaves_panel = matches!(command, Command::SwapFocus) && closest(event, ".sl-panel").is_some();
    let is_handled = if leaves_panel {
        screen.focus_rows();
        true
    } else {
        untrack(|| perform(screen, command))
    };
    if is_handled {
        event.prevent_default();
        event.stop_propagation();
    }
}

/// A control keeps Enter and Space for itself, and whatever scrolls or slides keeps its arrows.
fn is_key_for_target(event: &KeyboardEvent, command: Command) -> bool {
    let key = event.key();
    if key == "Enter" || key == " " {
        return closest(event, "button, summary, a, input, .sl-panel").is_some();
    }
    // A letter can move the selection too, but never scrolls or slides anything.
    let is_navigation_key = matches!(command, Command::Move(_)) && key.len() > 1;
    is_navigation_key && closest(event, "input, .sl-panel, .sl-warnings, [role=separator]").is_some()
}

/// Returns false if the command does not apply just now.
pub fn perform(screen: Screen, command: Command) -> bool {
    let view = screen.view;
    let zoom = screen.zoom;
    let is_waterfall = screen.tab.get() == Tab::Waterfall;
    let is_clock = is_waterfall && view.scale.get() == Scale::Clock;
    match command {
        Command::Move(_) if screen.tab.get() == Tab::Profile => return false,
        Command::Move(motion) => move_selection(screen, motion),
        Command::Failure(way) => go_to_failure(screen, way),
        Command::Holder => view.go_to_holder(),
        Command::Longest => view.go_to_longest(),
        Command::CopyInput => copy_section(screen, INPUT_SECTIONS),
        Command::CopyResult => copy_section(screen, &[SectionKind::Result]),
        Command::Fold(level) => view.fold_all(level),
        Command::UnfoldAll => view.unfold_all(),
        Command::SwapScale if is_waterfall => {
            let other_scale = if is_clock { Scale::Dispatch } else { Scale::Clock };
            view.update_place(|place| place.scale = Some(other_scale));
        }
        Command::Zoom(MoveDirection::Forward) if is_clock => zoom.magnify(ZOOM_FACTOR),
        Command::Zoom(MoveDirection::Back) if is_clock => zoom.magnify(1.0 / ZOOM_FACTOR),
        Command::Pan(way) if is_clock => zoom.change(|axis| axis.panned(axis.width() * PAN_SHARE * way.sign() as f64)),
        Command::ZoomToSelection if is_clock => zoom.fit(view.selected.get()),
        Command::ShowAll if is_clock => {
            view.note_jump();
            zoom.change(|_| None);
        }
        Command::FitRows if is_clock => zoom.toggle_pin(),
        _ => return use_context::<OuterCommands>().is_some_and(|outer| outer.0.run(command)),
    }
    true
}

fn move_selection(screen: Screen, motion: Motion) {
    if matches!(motion, Motion::End(_)) {
        screen.view.note_jump();
    }
    screen.viewport(screen.tab.get()).apply_motion(screen.view, motion);
    screen.focus_rows();
}

fn go_to_failure(screen: Screen, way: MoveDirection) {
    let is_found = screen.view.go_to_failure(way);
    if !is_found {
        screen.announce(Words("Nothing failed.", "没有失败。"));
    }
}

/// Copies the selected row's first section that is of one of these kinds.
fn copy_section(screen: Screen, kinds: &[SectionKind]) {
    let selected = screen.view.selected.get();
    let sections = screen.view.run.with_node(selected, Section::all_of).unwrap_or_default();
    let section = sections.iter().find(|section| kinds.contains(&section.kind));
    match section {
        Some(section) => copy_to_clipboard(screen, &section.as_logged()),
        None => screen.announce(NOTHING_TO_COPY),
    }
}
