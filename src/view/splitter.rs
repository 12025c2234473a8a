//! The edge by which a column is made wider or narrower.

use super::browser::is_main_button;
use crate::state::Screen;
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use sublane_core::phrase::Words;

/// How far an arrow key moves the edge, in pixels.
const KEY_STEP: f64 = 32.0;

/// Which edge of its column a splitter is.
#[derive(Clone, Copy)]
pub(super) enum ColumnEdge {
    Left,
    Right,
}

impl ColumnEdge {
    /// The column's width once this edge has moved some pixels to the right.
    fn width_after_move(self, width: f64, distance: f64) -> f64 {
        match self {
            Self::Left => width - distance,
            Self::Right => width + distance,
        }
    }
}

#[derive(Clone, Copy)]
struct DragStart {
    pointer_x: f64,
    width: f64,
}

/// A double click gives the column its default width again.
#[component]
pub(super) fn Splitter(
    words: Words,
    /// The column's width on screen.
    #[prop(into)]
    width: Signal<f64>,
    /// The width that the user has set, if any.
    chosen_width: RwSignal<Option<f64>>,
    edge: ColumnEdge,
) -> impl IntoView {
    let screen = Screen::current();
    let handle = NodeRef::<Div>::new();
    let drag_start = StoredValue::new(None);
    let start_drag = move |event: PointerEvent| {
        if let Some(handle) = handle.get_untracked()
            && is_main_button(&event)
        {
            event.prevent_default();
            let _ = handle.set_pointer_capture(event.pointer_id());
            let start = DragStart { pointer_x: event.client_x().into(), width: width.get_untracked() };
            drag_start.set_value(Some(start));
        }
    };
    let drag = move |event: PointerEvent| {
        if let Some(start) = drag_start.get_value() {
            let distance = f64::from(event.client_x()) - start.pointer_x;
            chosen_width.set(Some(edge.width_after_move(start.width, distance)));
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let distance = match event.key().as_str() {
            "ArrowLeft" => -KEY_STEP,
            "ArrowRight" => KEY_STEP,
            _ => return,
        };
        event.prevent_default();
        chosen_width.set(Some(edge.width_after_move(width.get_untracked(), distance)));
    };
    view! {
        <div
            class="sl-splitter"
            node_ref=handle
            role="separator"
            tabindex="0"
            aria-orientation="vertical"
            aria-label=screen.label(words)
            aria-valuenow=move || width.get().round()
            aria-valuemin="0"
            aria-valuemax="10000"
            on:pointerdown=start_drag
            on:pointermove=drag
            on:lostpointercapture=move |_| drag_start.set_value(None)
            on:dblclick=move |_| chosen_width.set(None)
            on:keydown=on_key
        />
    }
    .into_any()
}
