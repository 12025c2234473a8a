//! What a click on a row does.

use crate::state::{Screen, ViewState};
use crate::view::browser::closest;
use gloo_timers::callback::Timeout;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::present::place::{Scale, Tab};
use sublane_core::present::scroll::ScrollGoal;
use web_sys::Element;

/// How long the inspector waits for the second half of a double click.
const DOUBLE_CLICK_MILLISECONDS: u32 = 300;
const LONGEST_DOUBLE_CLICK_MILLISECONDS: f64 = 1000.0;

/// Returns the handler of all clicks in a list. A click folds its row, or selects and inspects it.
pub(super) fn use_row_clicks(screen: Screen, tab: Tab) -> impl Fn(MouseEvent) {
    let view = screen.view;
    let viewport = screen.viewport(tab);
    let delayed_inspector = StoredValue::new_local(None);
    let last_click_at = StoredValue::new(f64::NEG_INFINITY);
    move |event| {
        // A double click whose first half opened the run from elsewhere selects nothing.
        let since_last_click = event.time_stamp() - last_click_at.get_value();
        if event.detail() > 1 && since_last_click > LONGEST_DOUBLE_CLICK_MILLISECONDS {
            return;
        }
        last_click_at.set_value(event.time_stamp());
        if event.default_prevented() {
            return;
        }
        let Some(row) = closest(&event, "[data-key]") else { return };
        let Some(key) = key_of_row(&row) else { return };
        if closest(&event, ".sl-twisty, .sl-step-twisty").is_some() {
            viewport.toggle_fold(view, key);
            return;
        }
        view.note_jump();
        view.update_place(|place| place.selected = Some(key));
        // The session's other lists go to the row, and this one stays as it is.
        view.scroll_to(ScrollGoal::Row(key));
        viewport.scroll_to(ScrollGoal::Still(key));
        if should_delay_inspector(view, &event) {
            let timer = Timeout::new(DOUBLE_CLICK_MILLISECONDS, move || view.inspect());
            delayed_inspector.set_value(Some(timer));
        } else {
            delayed_inspector.set_value(None);
            view.inspect();
        }
    }
}

/// A double click on a lane zooms the clock. A panel that opened at once could come under its second click.
fn should_delay_inspector(view: ViewState, event: &MouseEvent) -> bool {
    let is_first_click = event.detail() == 1;
    is_first_click
        && view.panel.get().is_none()
        && view.scale.get() == Scale::Clock
        && closest(event, ".sl-lane").is_some()
}

pub(crate) fn key_of_row(row: &Element) -> Option<Key> {
    let text = row.get_attribute("data-key")?;
    Key::from_text(&text)
}
