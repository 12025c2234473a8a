//! The browser's clock, tasks that can be cancelled, and ways to wait for the browser.

use futures::FutureExt;
use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use gloo_timers::future::TimeoutFuture;
use js_sys::Promise;
use leptos::prelude::window;
use leptos::task::spawn_local;
use sublane_core::pace::Clock;
use sublane_core::snapshot::Instant;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

/// A hidden tab draws no frames, so the wait for one ends after this long.
const FRAME_TIMEOUT_MILLISECONDS: i32 = 30;
const NANOSECONDS_PER_MILLISECOND: i64 = 1_000_000;
const SECONDS_PER_MINUTE: f64 = 60.0;

/// On a server this clock stands still, so that no work there is ever broken off.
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

/// Work that stops when this is dropped. An effect that returns a task stops it by running again.
pub struct Task(AbortHandle);

impl Task {
    pub fn spawn(work: impl Future<Output = ()> + 'static) -> Self {
        let (work, handle) = abortable(work);
        spawn_local(async move {
            let _ = work.await;
        });
        Self(handle)
    }

    /// Runs an action once the browser has drawn a frame.
    pub fn after_paint(action: impl FnOnce() + 'static) -> Self {
        Self::spawn(async move {
            next_paint().await;
            action();
        })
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

/// Waits until the browser has drawn a frame.
pub async fn next_paint() {
    if cfg!(target_arch = "wasm32") {
        let frame = Promise::new(&mut |resolve, _| {
            let _ = window().request_animation_frame(&resolve);
            let _ =
                window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, FRAME_TIMEOUT_MILLISECONDS);
        });
        let _ = JsFuture::from(frame).await;
        yield_to_browser().await;
    }
}

/// How many seconds the browser's clock is ahead of UTC at an instant.
pub fn local_zone(instant: Instant) -> i32 {
    let milliseconds = instant.nanoseconds() / NANOSECONDS_PER_MILLISECOND;
    let date = js_sys::Date::new(&JsValue::from(milliseconds as f64));
    let minutes_behind_utc = date.get_timezone_offset();
    (-minutes_behind_utc * SECONDS_PER_MINUTE) as i32
}
