//! Passes a click anywhere on a row, but for its tick, to the row's link.
//!
//! A link laid over the whole row would hide each cell's own hint.

use leptos::ev::MouseEvent;
use leptos::prelude::window;
use sublane::view::browser::closest;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, MouseEventInit};

const MIDDLE_BUTTON: i16 = 1;

pub(super) fn follow_link_of_row(event: MouseEvent) {
    let is_on_control = closest(&event, "a, .sl-tick").is_some();
    let is_selecting_text = has_selected_text() && !event.shift_key();
    if is_on_control || is_selecting_text || event.button() > MIDDLE_BUTTON {
        return;
    }
    if let Some(link) = link_of_row(&event)
        && let Some(click) = click_like(&event)
    {
        let _ = link.focus();
        let _ = link.dispatch_event(&click);
    }
}

fn has_selected_text() -> bool {
    let selection = window().get_selection().ok().flatten();
    selection.is_some_and(|selection| !selection.is_collapsed())
}

fn link_of_row(event: &MouseEvent) -> Option<HtmlElement> {
    let row = closest(event, "[role=row]")?;
    let link = row.query_selector("a").ok()??;
    link.dyn_into().ok()
}

/// A click that opens another tab or window if the event would.
fn click_like(event: &MouseEvent) -> Option<MouseEvent> {
    let wants_other_tab = event.ctrl_key() || event.meta_key() || event.button() == MIDDLE_BUTTON;
    let options = MouseEventInit::new();
    options.set_cancelable(true);
    options.set_ctrl_key(wants_other_tab);
    options.set_meta_key(wants_other_tab);
    options.set_shift_key(event.shift_key());
    MouseEvent::new_with_mouse_event_init_dict("click", &options).ok()
}
