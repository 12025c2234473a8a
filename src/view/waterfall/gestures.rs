//! Zooming and panning the clock scale by wheel, drag and key.

use super::Clock;
use crate::derive::lane::within;
use crate::view::browser::{closest, listen};
use crate::view::place::Scale;
use leptos::prelude::*;
use std::cell::Cell;
use std::rc::Rc;
use web_sys::{Element, Event, MouseEvent, PointerEvent, WheelEvent};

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

/// The drawing under the pointer, if the clock scale is on.
fn drawing_at(event: &Event, clock: Clock) -> Option<Element> {
    closest(event, ".sl-lane, .sl-ruler, .sl-overview").filter(|_| clock.session.scale.get_untracked() == Scale::Clock)
}

pub(super) fn listen_on(root: &Element, clock: Clock) {
    listen(root, "wheel", move |event: WheelEvent| wheel(&event, clock));
    let drag = Rc::new(Cell::new(None::<Drag>));
    let (pressed, moved, released, surface) = (drag.clone(), drag.clone(), drag, root.clone());
    listen(root, "pointerdown", move |event: PointerEvent| {
        pressed.set(drawing_at(&event, clock).filter(|_| event.button() == 0).map(|drawing| {
            let edge = drawing.get_bounding_client_rect().left();
            let from = f64::from(event.client_x()) - edge;
            Drag { on_overview: drawing.matches(".sl-overview") == Ok(true), edge, from, last: from, has_moved: false }
        }));
    });
    listen(root, "pointermove", move |event: PointerEvent| {
        let Some(drag) = moved.get().filter(|_| event.buttons() == 1) else { return };
        let at = f64::from(event.client_x()) - drag.edge;
        if drag.has_moved || (at - drag.from).abs() >= DRAG_THRESHOLD {
            // Capturing also sends the closing click to the view, so that a drag selects no row.
            let _ = surface.set_pointer_capture(event.pointer_id());
            moved.set(Some(Drag { last: at, has_moved: true, ..drag }));
            clock.change(|view| {
                if drag.on_overview { view.whole().between(drag.from, at) } else { view.panned(drag.last - at) }
            });
        }
    });
    listen(root, "pointerup", move |_: PointerEvent| {
        if let Some(drag) = released.take().filter(|drag| drag.on_overview && !drag.has_moved) {
            clock.change(|view| view.centred(drag.from / view.width()));
        }
    });
    listen(root, "dblclick", move |event: MouseEvent| {
        if drawing_at(&event, clock).is_some_and(|drawing| drawing.matches(".sl-lane") == Ok(true)) {
            clock.zoom_to_selection();
        }
    });
}

/// Over the lanes the plain wheel scrolls rows, as it does everywhere else.
fn wheel(event: &WheelEvent, clock: Clock) {
    let Some(drawing) = drawing_at(event, clock) else { return };
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
    let (across, down) = (event.delta_x() * unit, event.delta_y() * unit);
    let pointer = f64::from(event.client_x()) - drawing.get_bounding_client_rect().left();
    if event.shift_key() || across.abs() > down.abs() {
        clock.change(|view| view.panned(across + down));
    } else if event.ctrl_key() || event.meta_key() || drawing.matches(".sl-lane") != Ok(true) {
        clock.change(|view| view.zoomed(js_sys::Math::pow(2.0, -within(down, -300.0, 300.0) / 150.0), pointer));
    } else {
        return;
    }
    event.prevent_default();
}
