//! A local file as a source of bytes.

use super::stream_reader::{BUFFER_BYTES, StreamOptions, read_stream};
use futures::FutureExt;
use futures::future::{LocalBoxFuture, ready};
use send_wrapper::SendWrapper;
use std::ops::Range;
use sublane_core::Error;
use sublane_core::error::error;
use sublane_core::read::source::{Pieces, Source};
use web_sys::Blob;

pub struct BlobSource {
    blob: SendWrapper<Blob>,
}

impl From<Blob> for BlobSource {
    fn from(blob: Blob) -> Self {
        Self { blob: SendWrapper::new(blob) }
    }
}

impl Source for BlobSource {
    fn open(&self, _: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        let size = self.blob.size() as u64;
        let options = StreamOptions { buffer_bytes: BUFFER_BYTES, download: None, timeout_seconds: None };
        let stream = read_stream(Some(self.blob.stream()), options);
        ready(Ok(Pieces::new(stream, Some(size)))).boxed_local()
    }
}

/// Something in a dropped folder that the browser would not hand over.
pub struct UnreadableSource;

impl Source for UnreadableSource {
    fn open(&self, _: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        ready(Err(error!(Unavailable, "The browser could not read it.", "浏览器无法读取它。"))).boxed_local()
    }
}
