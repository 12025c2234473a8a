//! Keeps a scroll bar in step with a virtual list. The two views, the table of sessions and the comparison all use it.

use super::browser::pixels;
use leptos::ev::{self, Custom, WheelEvent};
use leptos::html::Div;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use leptos_use_resize_observer::use_resize_observer;
use sublane_core::present::list_geometry::ListGeometry;

/// One virtual list. Its owner holds the geometry, and updates that in `on_resize` and `on_scroll`.
#[derive(Clone, Copy)]
pub struct VirtualScroll {
    /// The element that scrolls.
    pub scroller: NodeRef<Div>,
    /// The element inside the scroller that holds the rows.
    pub canvas: NodeRef<Div>,
    pub geometry: Signal<ListGeometry>,
    pub on_resize: Callback<ViewportSize>,
    pub on_scroll: Callback<UserScroll>,
}

/// In pixels. Both are 0 while the list is hidden.
#[derive(Clone, Copy, Default)]
pub struct ViewportSize {
    pub width: f64,
    pub height: f64,
}

/// Where the user has scrolled to.
#[derive(Clone, Copy)]
pub struct UserScroll {
    pub offset: f64,
    /// The scroll bar is at its end.
    pub is_at_end: bool,
}

pub fn use_virtual_scroll(list: VirtualScroll) {
    // The scroll bar's last known position, by which the user's scrolling is told apart from this code's own.
    let known_top = StoredValue::new(0.0);
    report_size(list, known_top);
    move_scroll_bar(list, known_top);
    report_scrolling(list, known_top);
    handle_wheel_when_compressed(list);
}

/// The `transform` of the element that holds the drawn rows.
pub fn drawn_rows_transform(geometry: ListGeometry) -> String {
    format!("translateY({}px)", geometry.first_drawn_top())
}

fn report_size(list: VirtualScroll, known_top: StoredValue<f64>) {
    let was_hidden = StoredValue::new(false);
    let measure = move || {
        let Some(scroller) = list.scroller.try_get_untracked().flatten() else { return };
        let Some(known_top) = known_top.try_get_value() else { return };
        // A box cannot be scrolled while it is hidden, and forgets its position when it is moved in the DOM.
        if was_hidden.get_value() || scroller.scroll_top() == 0 {
            scroller.set_scroll_top(known_top as i32);
        }
        was_hidden.set_value(scroller.client_height() == 0);
        let width = scroller.client_width().into();
        let height = scroller.client_height().into();
        list.on_resize.run(ViewportSize { width, height });
    };
    list.scroller.on_load(move |_| measure());
    use_resize_observer(list.scroller, move |_, _| measure());
    let moved_in_dom = Custom::<web_sys::Event>::new("sl-moved");
    let _ = use_event_listener(list.scroller, moved_in_dom, move |_| measure());
}

/// Moves the scroll bar whenever the list's geometry says that it belongs elsewhere.
fn move_scroll_bar(list: VirtualScroll, known_top: StoredValue<f64>) {
    let canvas_height = Memo::new(move |_| list.geometry.get().canvas_height());
    let scroll_top = Memo::new(move |_| list.geometry.get().scroll_top());
    Effect::new(move || {
        let height = canvas_height.get();
        let top = scroll_top.get();
        let Some(scroller) = list.scroller.get() else { return };
        let Some(canvas) = list.canvas.get() else { return };
        // The height comes first, or the bar could not reach its new position.
        canvas.style(("height", pixels(height)));
        if (known_top.get_value() - top).abs() > 1.0 {
            scroller.set_scroll_top(top as i32);
            known_top.set_value(top);
        }
    });
}

fn report_scrolling(list: VirtualScroll, known_top: StoredValue<f64>) {
    let _ = use_event_listener(list.scroller, ev::scroll, move |_| {
        let Some(scroller) = list.scroller.get_untracked() else { return };
        let top = f64::from(scroller.scroll_top());
        let is_hidden = scroller.client_height() == 0;
        if is_hidden || (known_top.get_value() - top).abs() < 1.0 {
            return;
        }
        known_top.set_value(top);
        let offset = list.geometry.get_untracked().offset_at(top);
        let pixels_left = scroller.scroll_height() - scroller.client_height() - scroller.scroll_top();
        list.on_scroll.run(UserScroll { offset, is_at_end: pixels_left <= 1 });
    });
}

/// In a compressed list, whose canvas is shorter than its rows, the browser's own scrolling would skip rows.
fn handle_wheel_when_compressed(list: VirtualScroll) {
    let _ = use_event_listener(list.scroller, ev::wheel, move |event| {
        let geometry = list.geometry.get_untracked();
        if !geometry.is_compressed() || event.default_prevented() || event.ctrl_key() || event.shift_key() {
            return;
        }
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { geometry.row_height };
        let offset = geometry.offset + event.delta_y() * unit;
        let offset = offset.min(geometry.furthest_offset()).max(0.0);
        list.on_scroll.run(UserScroll { offset, is_at_end: false });
    });
}
