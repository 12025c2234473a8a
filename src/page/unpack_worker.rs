//! A worker that unpacks zstd frames with the page's own module, while the page reads those before them.

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use js_sys::{Array, Promise, Uint8Array};
use sublane_core::read::unpack_ahead::FrameUnpacker;
use sublane_core::read::unpack_whole_frames;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{MessageChannel, MessageEvent, Worker, WorkerOptions, WorkerType};

/// From src/page/unpack.ts.
const SCRIPT: &str = "unpack.js";

/// The worker's side.
#[wasm_bindgen(js_name = unpackFrames)]
pub fn unpack_frames(frames: Vec<u8>) -> Option<Vec<u8>> {
    unpack_whole_frames(frames)
}

struct UnpackWorker {
    worker: Worker,
    /// Settles if the worker cannot start, as under a policy that forbids it.
    failure: Promise,
}

pub fn start_unpack_worker() -> Option<Box<dyn FrameUnpacker>> {
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    let worker = Worker::new_with_options(SCRIPT, &options).ok()?;
    let failure = Promise::new(&mut |resolve, _| worker.set_onerror(Some(&resolve)));
    Some(Box::new(UnpackWorker { worker, failure }))
}

impl UnpackWorker {
    /// Gives the event of the answer, or that of the failure.
    fn ask(&self, frames: &[u8]) -> Result<Promise, JsValue> {
        let channel = MessageChannel::new()?;
        let answer = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
        let message = Array::of2(&wasm_bindgen::module(), &Uint8Array::from(frames));
        self.worker.post_message_with_transfer(&message, &Array::of1(&channel.port2()))?;
        Ok(Promise::race(&Array::of2(&answer, &self.failure)))
    }
}

impl FrameUnpacker for UnpackWorker {
    fn unpack(&self, frames: &[u8]) -> LocalBoxFuture<'static, Option<Vec<u8>>> {
        let asked = self.ask(frames);
        let text = async {
            let event = JsFuture::from(asked.ok()?).await.ok()?;
            let text: Uint8Array = event.dyn_into::<MessageEvent>().ok()?.data().dyn_into().ok()?;
            Some(text.to_vec())
        };
        text.boxed_local()
    }
}

impl Drop for UnpackWorker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
