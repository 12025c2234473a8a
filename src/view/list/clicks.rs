//! What a click on a row does.

use crate::state::ViewState;
use crate::view::browser::closest;
use gloo_timers::callback::Timeout;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::present::place::Scale;

const DOUBLE_CLICK_MILLISECONDS: u32 = 300;
const LONGEST_DOUBLE_CLICK_MILLISECONDS: f64 = 1000.0;

/// Returns the handler of all clicks in a list. A click folds its row, or selects and inspects it.
pub(super) fn use_row_clicks(view: ViewState) -> impl Fn(MouseEvent) {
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
        let Some(key) = clicked_row(&event) else { return };
        if closest(&event, ".sl-twisty, .sl-step-twisty").is_some() {
            view.toggle_fold(key);
            return;
        }
        view.note_jump();
        view.update_place(|place| place.selected = Some(key));
        // A panel that opened at once could come under the second click of a double click.
        let may_be_doubled = event.detail() == 1
            && view.panel.get().is_none()
            && view.scale.get() == Scale::Clock
            && closest(&event, ".sl-lane").is_some();
        if may_be_doubled {
            delayed_inspector.set_value(Some(Timeout::new(DOUBLE_CLICK_MILLISECONDS, move || view.inspect())));
        } else {
            delayed_inspector.set_value(None);
            view.inspect();
        }
    }
}

fn clicked_row(event: &MouseEvent) -> Option<Key> {
    let row = closest(event, "[data-key]")?;
    Key::from_text(&row.get_attribute("data-key")?)
}
