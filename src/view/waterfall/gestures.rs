//! Zooming and panning the clock scale by wheel and pointer.

use crate::state::Screen;
use crate::view::browser::closest;
use leptos::ev::{Event, PointerEvent, WheelEvent};
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::present::place::Scale;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// A press that moves less than this is a click.
const DRAG_THRESHOLD: f64 = 4.0;

#[derive(Clone, Copy)]
struct Drag {
    on_overview: bool,
    /// The lanes' left edge on the screen.
    edge: f64,
    from: f64,
    last: f64,
    has_moved: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Gestures {
    screen: Screen,
    drag: StoredValue<Option<Drag>>,
}

impl Gestures {
    pub fn new(screen: Screen) -> Self {
        Self { screen, drag: StoredValue::default() }
    }

    /// The drawing under the pointer, if the clock scale is on.
    fn drawing_at(self, event: &Event) -> Option<Element> {
        closest(event, ".sl-lane, .sl-ruler, .sl-overview").filter(|_| self.screen.view.scale.get() == Scale::Clock)
    }

    pub fn press(self, event: &PointerEvent) {
        self.drag.set_value(self.drawing_at(event).filter(|_| event.button() == 0).map(|drawing| {
            let edge = drawing.get_bounding_client_rect().left();
            let from = f64::from(event.client_x()) - edge;
            Drag { on_overview: drawing.matches(".sl-overview") == Ok(true), edge, from, last: from, has_moved: false }
        }));
    }

    pub fn drag(self, event: &PointerEvent) {
        let Some(drag) = self.drag.get_value().filter(|_| event.buttons() == 1) else { return };
        let at = f64::from(event.client_x()) - drag.edge;
        if drag.has_moved || (at - drag.from).abs() >= DRAG_THRESHOLD {
            // Capturing also sends the closing click to the view, so that a drag selects no row.
            if let Some(surface) = event.current_target() {
                let _ = surface.unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
            }
            self.drag.set_value(Some(Drag { last: at, has_moved: true, ..drag }));
            self.screen.zoom.change(|view| {
                if drag.on_overview { view.whole().between(drag.from, at) } else { view.panned(drag.last - at) }
            });
        }
    }

    pub fn release(self) {
        let drag = self.drag.write_value().take();
        if let Some(drag) = drag.filter(|drag| drag.on_overview) {
            if !drag.has_moved {
                self.screen.view.note_jump();
                self.screen.zoom.change(|view| view.centred(drag.from / view.width()));
            }
            self.screen.zoom.show_rows();
        }
    }

    pub fn double_click(self, event: &Event) {
        let row = self.drawing_at(event).and_then(|drawing| drawing.closest("[data-key]").ok()?);
        // The first click may have opened the inspector, and moved the lanes from under the pointer.
        let key = row.and_then(|row| Key::from_text(&row.get_attribute("data-key")?));
        self.screen.zoom.fit(key.or(self.screen.view.selected.get().filter(|_| closest(event, ".sl-row").is_some())));
    }

    /// Over the lanes the plain wheel scrolls rows, as it does everywhere else.
    pub fn wheel(self, event: &WheelEvent) {
        let Some(drawing) = self.drawing_at(event) else { return };
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        let across = event.delta_x() * unit;
        let down = event.delta_y() * unit;
        let pointer = f64::from(event.client_x()) - drawing.get_bounding_client_rect().left();
        if event.shift_key() || across.abs() > down.abs() {
            self.screen.zoom.change(|view| view.panned(across + down));
        } else if event.ctrl_key() || event.meta_key() || drawing.matches(".sl-lane") != Ok(true) {
            self.screen.zoom.change(|view| view.zoomed((-down.clamp(-300.0, 300.0) / 150.0).exp2(), pointer));
        } else {
            return;
        }
        event.prevent_default();
    }
}
