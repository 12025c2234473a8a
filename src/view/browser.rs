//! Small services of the browser, each of which lets go of what it took when its owner is disposed.

use crate::json::hundredths;
use js_sys::{Array, Function, Promise, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AddEventListenerOptions, CssStyleSheet, Element, Event, EventTarget, MessageChannel, Node, ResizeObserver,
    ShadowRoot,
};

/// How long a slice of work may hold the main thread, in milliseconds.
const SLICE: f64 = 12.0;

pub(crate) struct Slice(f64);

impl Slice {
    pub fn begin() -> Self {
        Self(js_sys::Date::now())
    }

    pub fn elapsed(&self) -> f64 {
        (js_sys::Date::now() - self.0).abs()
    }

    pub fn is_over(&self) -> bool {
        self.elapsed() >= SLICE
    }
}

/// Lets the browser paint and handle input. A timer would be throttled to 4 ms, and to a second in a hidden tab.
pub(crate) async fn yield_to_browser() {
    let Ok(channel) = MessageChannel::new() else { return };
    let message = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        let _ = JsFuture::from(message).await;
    }
    channel.port1().close();
}

/// Waits until the browser has drawn a frame. A hidden tab draws none, so it does not wait long.
pub(crate) async fn painted() {
    let frame = Promise::new(&mut |resolve, _| {
        let _ = window().request_animation_frame(&resolve);
        let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, 30);
    });
    let _ = JsFuture::from(frame).await;
    yield_to_browser().await;
}

/// Runs something when the current owner is disposed. Unlike `on_cleanup`, it may hold JavaScript values.
pub(crate) fn on_dispose(action: impl FnOnce() + 'static) {
    struct Guard(Option<Box<dyn FnOnce()>>);
    impl Drop for Guard {
        fn drop(&mut self) {
            if let Some(action) = self.0.take() {
                action();
            }
        }
    }
    StoredValue::new_local(Guard(Some(Box::new(action))));
}

/// Adds a listener that may cancel its event.
pub(crate) fn listen<E: JsCast + 'static>(target: &EventTarget, name: &'static str, handler: impl Fn(E) + 'static) {
    listen_to_any(target.clone(), name, Box::new(move |event| handler(event.unchecked_into())));
}

fn listen_to_any(target: EventTarget, name: &'static str, handler: Box<dyn Fn(Event)>) {
    let (closure, options) = (Closure::wrap(handler), AddEventListenerOptions::new());
    options.set_passive(false);
    let _ = target.add_event_listener_with_callback_and_add_event_listener_options(
        name,
        closure.as_ref().unchecked_ref(),
        &options,
    );
    on_dispose(move || drop(target.remove_event_listener_with_callback(name, closure.as_ref().unchecked_ref())));
}

pub(crate) fn observe_size(element: &Element, changed: impl Fn() + 'static) {
    let closure = Closure::<dyn Fn()>::new(changed);
    let Ok(observer) = ResizeObserver::new(closure.as_ref().unchecked_ref()) else { return };
    observer.observe(element);
    on_dispose(move || {
        observer.disconnect();
        drop(closure);
    });
}

pub(crate) fn style_sheet(css: &str) -> Option<CssStyleSheet> {
    let sheet = CssStyleSheet::new().ok()?;
    sheet.replace_sync(css).ok().map(|()| sheet)
}

/// Styles the document or shadow root that a node is in. A strict content policy allows this, and not `<style>`.
pub(crate) fn adopt(node: &Node, sheet: CssStyleSheet) {
    let root = node.get_root_node().dyn_into::<ShadowRoot>().map_or_else(|_| JsValue::from(document()), JsValue::from);
    let sheets = move || property(&root, "adoptedStyleSheets").unchecked_into::<Array>();
    sheets().push(&sheet);
    on_dispose(move || {
        if let Ok(place) = u32::try_from(sheets().index_of(&sheet, 0)) {
            let splice = property(&sheets(), "splice").unchecked_into::<Function>();
            let _ = splice.call2(&sheets(), &place.into(), &1.into());
        }
    });
}

pub(crate) fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// Calls a method by name, for what `web-sys` cannot try and fall back from.
pub(crate) fn call(object: &JsValue, method: &str, argument: &JsValue) -> Result<JsValue, JsValue> {
    property(object, method).unchecked_into::<Function>().call1(object, argument)
}

/// The nearest element at or above an event's target that matches a selector.
pub(crate) fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// A number of pixels, for CSS and SVG alike.
pub(crate) fn pixels(value: f64) -> String {
    format!("{}px", hundredths(value))
}

/// Puts text on the clipboard, and says whether that worked.
pub(crate) fn copy_text(text: &str) -> impl Future<Output = bool> + use<> {
    // A page that is not served securely has no clipboard.
    let clipboard = property(&window().navigator(), "clipboard").dyn_into::<web_sys::Clipboard>().ok();
    let written = clipboard.map(|clipboard| JsFuture::from(clipboard.write_text(text)));
    async move {
        match written {
            Some(written) => written.await.is_ok(),
            None => false,
        }
    }
}

/// An effect, through one compiled copy of Leptos's.
pub(crate) fn effect(run: impl FnMut() + 'static) {
    fn erased(mut run: Box<dyn FnMut()>) {
        Effect::new(move |_: Option<()>| run());
    }
    erased(Box::new(run));
}
