//! Waits for the promises that a request or a stream gives.

use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use js_sys::Promise;
use sublane_core::Error;
use sublane_core::error::error;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// `on_rejection` turns what the promise is rejected with into an error.
pub(super) async fn await_promise(
    promise: Promise,
    timeout_seconds: Option<u32>,
    on_rejection: fn(JsValue) -> Error,
) -> Result<JsValue, Error> {
    let settling = JsFuture::from(promise);
    let Some(seconds) = timeout_seconds else {
        return settling.await.map_err(on_rejection);
    };
    match select(settling, TimeoutFuture::new(seconds * 1000)).await {
        Either::Left((settled, _)) => settled.map_err(on_rejection),
        Either::Right(_) => {
            Err(error!(Unavailable, "The server was silent for {seconds} s.", "服务器 {seconds} 秒没有响应。"))
        }
    }
}

pub(super) fn error_message(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().as_string().unwrap_or_default()
}
