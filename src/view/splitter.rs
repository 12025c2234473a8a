//! The edge by which a column is made wider or narrower.

use crate::state::Screen;
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use sublane_core::phrase::Words;

const KEY_STEP: f64 = 32.0;

/// A double click gives the column its own width again.
#[component]
pub(super) fn Splitter(
    words: Words,
    #[prop(into)] width: Signal<f64>,
    chosen: RwSignal<Option<f64>>,
    /// 1 if moving right widens the column, and -1 if it narrows it.
    sign: f64,
) -> impl IntoView {
    let screen = Screen::current();
    let edge = NodeRef::<Div>::new();
    let grip = StoredValue::new(None);
    let press = move |event: PointerEvent| {
        if let Some(edge) = edge.get_untracked().filter(|_| event.button() == 0) {
            event.prevent_default();
            let _ = edge.set_pointer_capture(event.pointer_id());
            grip.set_value(Some((f64::from(event.client_x()), width.get_untracked())));
        }
    };
    let drag = move |event: PointerEvent| {
        if let Some((from, before)) = grip.get_value() {
            chosen.set(Some(before + sign * (f64::from(event.client_x()) - from)));
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowLeft" => -KEY_STEP,
            "ArrowRight" => KEY_STEP,
            _ => return,
        };
        event.prevent_default();
        chosen.set(Some(width.get_untracked() + sign * step));
    };
    view! {
        <div
            class="sl-splitter"
            node_ref=edge
            role="separator"
            tabindex="0"
            aria-orientation="vertical"
            aria-label=screen.label(words)
            aria-valuenow=move || width.get().round()
            aria-valuemin="0"
            aria-valuemax="10000"
            on:pointerdown=press
            on:pointermove=drag
            on:lostpointercapture=move |_| grip.set_value(None)
            on:dblclick=move |_| chosen.set(None)
            on:keydown=on_key
        />
    }
    .into_any()
}
