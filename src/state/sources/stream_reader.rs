//! Reads a browser's `ReadableStream` as a stream of pieces.

use super::promise::{await_promise, error_message};
use futures::{Stream, stream};
use js_sys::{ArrayBuffer, Uint8Array};
use sublane_core::Error;
use sublane_core::error::error;
use sublane_core::read::limits::PIECE_BYTES;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    AbortController, ReadableStream, ReadableStreamByobReader, ReadableStreamGetReaderOptions,
    ReadableStreamReadResult, ReadableStreamReaderMode,
};

pub(super) const BUFFER_BYTES: usize = 2 * PIECE_BYTES;

/// Aborts a download when it is dropped, since nothing wants the bytes any more.
pub(super) struct DownloadGuard {
    controller: Option<AbortController>,
}

impl DownloadGuard {
    pub fn new(controller: AbortController) -> Self {
        Self { controller: Some(controller) }
    }

    fn let_finish(&mut self) {
        self.controller = None;
    }
}

impl Drop for DownloadGuard {
    fn drop(&mut self) {
        if let Some(controller) = &self.controller {
            controller.abort();
        }
    }
}

pub(super) struct StreamOptions {
    pub buffer_bytes: usize,
    /// The download that feeds the stream, if one does.
    pub download: Option<DownloadGuard>,
    /// How long the stream may be silent. `None` is for ever.
    pub timeout_seconds: Option<u32>,
}

/// No stream is read as an empty one.
pub(super) fn read_stream(
    stream: Option<ReadableStream>,
    options: StreamOptions,
) -> impl Stream<Item = Result<Vec<u8>, Error>> {
    let reader = stream.map(|stream| StreamReader::new(&stream, options));
    stream::try_unfold(reader, |reader| async move {
        let Some(mut reader) = reader else { return Ok(None) };
        let Some(piece) = reader.next_piece().await? else { return Ok(None) };
        Ok(Some((piece, Some(reader))))
    })
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = ReadableStream)]
    type ByteStream;

    /// Throws where the browser's streams cannot fill a buffer that they are given.
    #[wasm_bindgen(method, catch, js_name = getReader)]
    fn filling_reader(
        this: &ByteStream,
        options: &ReadableStreamGetReaderOptions,
    ) -> Result<ReadableStreamByobReader, JsValue>;
}

struct StreamReader {
    /// May really be a default reader, which has `read` and `cancel` too, and ignores the buffer that it is given.
    reader: ReadableStreamByobReader,
    /// Filled again and again, so that each piece is not garbage to collect.
    buffer: ArrayBuffer,
    /// What is left of the last chunk.
    chunk: Uint8Array,
    download: Option<DownloadGuard>,
    timeout_seconds: Option<u32>,
}

impl StreamReader {
    fn new(stream: &ReadableStream, options: StreamOptions) -> Self {
        let reader_options = ReadableStreamGetReaderOptions::new();
        reader_options.set_mode(ReadableStreamReaderMode::Byob);
        let reader = match stream.unchecked_ref::<ByteStream>().filling_reader(&reader_options) {
            Ok(reader) => reader,
            Err(_) => stream.get_reader().unchecked_into(),
        };
        Self {
            reader,
            buffer: ArrayBuffer::new(options.buffer_bytes as u32),
            chunk: Uint8Array::new_with_length(0),
            download: options.download,
            timeout_seconds: options.timeout_seconds,
        }
    }

    /// `None` at the end of the stream.
    async fn next_piece(&mut self) -> Result<Option<Vec<u8>>, Error> {
        while self.chunk.length() == 0 {
            let reading = self.reader.read_with_array_buffer_view(&Uint8Array::new(&self.buffer));
            let result = await_promise(reading, self.timeout_seconds, reading_error).await?;
            let result: ReadableStreamReadResult = result.unchecked_into();
            if result.get_done() == Some(true) {
                // A copy of the response may still be on its way to whoever keeps it.
                if let Some(download) = &mut self.download {
                    download.let_finish();
                }
                return Ok(None);
            }
            self.chunk = result.get_value().unchecked_into();
            self.buffer = self.chunk.buffer();
        }
        let piece = self.chunk.subarray(0, PIECE_BYTES as u32).to_vec();
        self.chunk = self.chunk.subarray(piece.len() as u32, self.chunk.length());
        Ok(Some(piece))
    }
}

impl Drop for StreamReader {
    fn drop(&mut self) {
        let cancelling = JsFuture::from(self.reader.cancel());
        spawn_local(async move {
            let _ = cancelling.await;
        });
    }
}

fn reading_error(cause: JsValue) -> Error {
    let cause = error_message(cause);
    error!(Unavailable, "Reading failed: {cause}.", "读取失败：{cause}。")
}
