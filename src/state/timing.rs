//! The browser's clock, and its turns.

use futures::FutureExt;
use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use gloo_timers::future::TimeoutFuture;
use js_sys::Promise;
use leptos::prelude::window;
use sublane_core::pace::Clock;
use sublane_core::snapshot::Instant;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

/// On a server it stands still, so that no work there is ever broken off.
pub struct BrowserClock;

impl Clock for BrowserClock {
    fn milliseconds(&self) -> f64 {
        if cfg!(target_arch = "wasm32") { js_sys::Date::now() } else { 0.0 }
    }

    fn pause(&self) -> LocalBoxFuture<'_, ()> {
        yield_to_browser().boxed_local()
    }

    fn sleep(&self, milliseconds: u32) -> LocalBoxFuture<'_, ()> {
        TimeoutFuture::new(milliseconds).boxed_local()
    }
}

/// Work that stops when this is dropped, as an effect's value is when the effect runs again.
pub struct Task(AbortHandle);

impl Task {
    pub fn spawn(work: impl Future<Output = ()> + 'static) -> Self {
        let (work, handle) = abortable(work);
        leptos::task::spawn_local(work.map(drop));
        Self(handle)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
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
pub async fn painted() {
    if cfg!(target_arch = "wasm32") {
        let frame = Promise::new(&mut |resolve, _| {
            let _ = window().request_animation_frame(&resolve);
            let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, 30);
        });
        let _ = JsFuture::from(frame).await;
        yield_to_browser().await;
    }
}

/// How many seconds the browser's clock is ahead of UTC at an instant.
pub fn local_zone(instant: Instant) -> i32 {
    let date = js_sys::Date::new(&((instant.nanoseconds() / 1_000_000) as f64).into());
    (date.get_timezone_offset() * -60.0) as i32
}
