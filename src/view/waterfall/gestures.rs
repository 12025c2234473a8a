//! Zooming and panning the clock scale by wheel and pointer.

use crate::state::Screen;
use crate::view::browser::{closest, is_main_button};
use crate::view::list::key_of_row;
use leptos::ev::{Event, PointerEvent, WheelEvent};
use leptos::prelude::*;
use sublane_core::derive::Key;
use sublane_core::present::place::Scale;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// A press that moves less than this many pixels is a click.
const DRAG_THRESHOLD: f64 = 4.0;
/// A pointer event's `buttons` while the main button alone is held.
const MAIN_BUTTON_HELD: u16 = 1;
/// For a wheel that reports lines or pages.
const PIXELS_PER_WHEEL_STEP: f64 = 30.0;
const WHEEL_PIXELS_TO_DOUBLE_ZOOM: f64 = 150.0;
/// One wheel event zooms by no more than this many pixels' worth.
const MOST_WHEEL_PIXELS: f64 = 300.0;

#[derive(Clone, Copy)]
struct Drag {
    is_on_overview: bool,
    /// The lanes' left edge on the screen. `start_x` and `last_x` are measured from it.
    left_edge: f64,
    start_x: f64,
    last_x: f64,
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
        let drawing = closest(event, ".sl-lane, .sl-ruler, .sl-overview")?;
        let is_clock = self.screen.view.scale.get() == Scale::Clock;
        is_clock.then_some(drawing)
    }

    pub fn press(self, event: &PointerEvent) {
        self.drag.set_value(self.drag_started_by(event));
    }

    fn drag_started_by(self, event: &PointerEvent) -> Option<Drag> {
        let drawing = self.drawing_at(event)?;
        if !is_main_button(event) {
            return None;
        }
        let is_on_overview = drawing.matches(".sl-overview") == Ok(true);
        let left_edge = drawing.get_bounding_client_rect().left();
        let start_x = f64::from(event.client_x()) - left_edge;
        Some(Drag { is_on_overview, left_edge, start_x, last_x: start_x, has_moved: false })
    }

    /// A drag on the overview chooses a range, and any other pans.
    pub fn drag(self, event: &PointerEvent) {
        let Some(drag) = self.drag.get_value() else { return };
        if event.buttons() != MAIN_BUTTON_HELD {
            return;
        }
        let x = f64::from(event.client_x()) - drag.left_edge;
        let has_moved = drag.has_moved || (x - drag.start_x).abs() >= DRAG_THRESHOLD;
        if !has_moved {
            return;
        }
        // Capturing also sends the closing click to the view, so that a drag selects no row.
        if let Some(waterfall) = event.current_target() {
            let _ = waterfall.unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
        }
        self.drag.set_value(Some(Drag { last_x: x, has_moved, ..drag }));
        if drag.is_on_overview {
            self.screen.zoom.change(|axis| axis.whole().between(drag.start_x, x));
        } else {
            self.screen.zoom.change(|axis| axis.panned(drag.last_x - x));
        }
    }

    /// A click on the overview centres the clock there. After a click or a drag on it, the rows follow the clock.
    pub fn release(self) {
        let drag = self.drag.write_value().take();
        let Some(drag) = drag else { return };
        if !drag.is_on_overview {
            return;
        }
        if !drag.has_moved {
            self.screen.view.note_jump();
            self.screen.zoom.change(|axis| axis.centred(drag.start_x / axis.width()));
        }
        self.screen.zoom.scroll_to_rows();
    }

    pub fn double_click(self, event: &Event) {
        let mut key = self.key_of_lane_at(event);
        // The first click may have opened the inspector, and moved the lanes from under the pointer.
        if key.is_none() && closest(event, ".sl-row").is_some() {
            key = self.screen.view.selected.get();
        }
        self.screen.zoom.fit(key);
    }

    fn key_of_lane_at(self, event: &Event) -> Option<Key> {
        let drawing = self.drawing_at(event)?;
        let row = drawing.closest("[data-key]").ok().flatten()?;
        key_of_row(&row)
    }

    /// Over the lanes the plain wheel scrolls rows, as it does everywhere else.
    pub fn wheel(self, event: &WheelEvent) {
        let Some(drawing) = self.drawing_at(event) else { return };
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { PIXELS_PER_WHEEL_STEP };
        let across = event.delta_x() * unit;
        let down = event.delta_y() * unit;
        let pointer_x = f64::from(event.client_x()) - drawing.get_bounding_client_rect().left();
        let is_over_lane = drawing.matches(".sl-lane") == Ok(true);
        if event.shift_key() || across.abs() > down.abs() {
            self.screen.zoom.change(|axis| axis.panned(across + down));
        } else if event.ctrl_key() || event.meta_key() || !is_over_lane {
            let doublings = -down.clamp(-MOST_WHEEL_PIXELS, MOST_WHEEL_PIXELS) / WHEEL_PIXELS_TO_DOUBLE_ZOOM;
            self.screen.zoom.change(|axis| axis.zoomed(doublings.exp2(), pointer_x));
        } else {
            return;
        }
        event.prevent_default();
    }
}
