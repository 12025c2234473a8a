//! The browser's files and addresses, as sources of bytes.

use futures::future::{Either, LocalBoxFuture, ready, select};
use futures::{FutureExt, Stream, stream};
use gloo_timers::future::TimeoutFuture;
use js_sys::{ArrayBuffer, Promise, Uint8Array};
use leptos::prelude::window;
use send_wrapper::SendWrapper;
use serde::de::DeserializeOwned;
use std::ops::Range;
use std::sync::OnceLock;
use sublane_core::Error;
use sublane_core::error::error;
use sublane_core::read::limits::PIECE_BYTES;
use sublane_core::read::source::{File, OutsideFacts, Pieces, Source, WHOLE};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, Blob, Headers, ReadableStream, ReadableStreamByobReader, ReadableStreamGetReaderOptions,
    ReadableStreamReadResult, ReadableStreamReaderMode, RequestCache, RequestInit, Response,
};

const PARTIAL_CONTENT: u16 = 206;
const RANGE_NOT_SATISFIABLE: u16 = 416;
/// How long a followed address may be silent before it is asked again.
const PATIENCE_SECONDS: u32 = 5;
const BUFFER_BYTES: usize = 2 * PIECE_BYTES;
/// A poll brings little.
const POLL_BUFFER_BYTES: usize = PIECE_BYTES / 4;

pub struct BlobSource(SendWrapper<Blob>);

impl From<Blob> for BlobSource {
    fn from(blob: Blob) -> Self {
        Self(SendWrapper::new(blob))
    }
}

impl Source for BlobSource {
    fn open(&self, _: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        let size = Some(self.0.size() as u64);
        ready(Ok(Pieces::new(read_stream(Some(self.0.stream()), BUFFER_BYTES, Download(None), false), size)))
            .boxed_local()
    }
}

/// Something in a dropped folder that the browser would not hand over.
pub struct Unreadable;

impl Source for Unreadable {
    fn open(&self, _: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        ready(Err(error!(Unavailable, "The browser could not read it.", "浏览器无法读取它。"))).boxed_local()
    }
}

#[derive(Default)]
pub struct Address {
    pub url: String,
    /// A silence is given up on, since the address will be asked again.
    pub is_polled: bool,
    /// Is given each response, to keep a copy of it.
    pub on_response: Option<SendWrapper<js_sys::Function>>,
    /// The address of a log that it is compared with, and so inherits nothing from.
    pub compared_with: Option<String>,
    /// Where the server lists the files of its subagents, if it has said that it does.
    pub relatives: OnceLock<String>,
    /// Where the server tells what the files around it show, if it has said that it does.
    pub facts: OnceLock<String>,
}

/// Stops a download that is no longer wanted.
struct Download(Option<AbortController>);

impl Drop for Download {
    fn drop(&mut self) {
        if let Some(controller) = &self.0 {
            controller.abort();
        }
    }
}

impl Address {
    pub fn of(url: impl Into<String>) -> Self {
        Self { url: url.into(), ..Self::default() }
    }

    fn request(&self, range: &Range<u64>) -> Result<(Promise, Download), JsValue> {
        let options = RequestInit::new();
        let controller = AbortController::new()?;
        options.set_signal(Some(&controller.signal()));
        options.set_cache(RequestCache::NoStore);
        if *range != WHOLE {
            let headers = Headers::new()?;
            let last = if range.end == WHOLE.end { String::new() } else { (range.end - 1).to_string() };
            headers.set("Range", &format!("bytes={}-{last}", range.start))?;
            options.set_headers(&headers);
        }
        Ok((window().fetch_with_str_and_init(&self.url, &options), Download(Some(controller))))
    }

    async fn fetch(&self, range: Range<u64>) -> Result<Pieces<'static>, Error> {
        let failure = |cause: JsValue| {
            let cause = message(cause);
            error!(
                Unavailable,
                "It could not be fetched ({cause}). The server may be down, or may not allow this page to read from it (CORS).",
                "无法获取（{cause}）。服务器可能不可用，或不允许本页面读取（CORS）。"
            )
        };
        let (answer, download) = self.request(&range).map_err(failure)?;
        let response: Response = await_promise(answer, self.is_polled).await?.map_err(failure)?.unchecked_into();
        if response.status() == RANGE_NOT_SATISFIABLE {
            return Ok(Pieces::new(stream::empty(), Some(0)));
        }
        if !response.ok() {
            let status = format!("{} {}", response.status(), response.status_text());
            let status = status.trim_end();
            return Err(error!(Unavailable, "The server answered {status}.", "服务器返回 {status}。"));
        }
        if let Some(keep) = &self.on_response {
            let _ = keep.call1(&JsValue::NULL, &response);
        }
        let header = |name: &str| response.headers().get(name).ok().flatten();
        for (name, address) in [("Sublane-Relatives", &self.relatives), ("Sublane-Facts", &self.facts)] {
            if let Some(url) = header(name).and_then(|url| resolved(&url, &response.url())) {
                address.get_or_init(|| url);
            }
        }
        let size = header("Content-Length").and_then(|length| length.parse().ok());
        let (start, buffer_bytes) =
            if response.status() == PARTIAL_CONTENT { (range.start, POLL_BUFFER_BYTES) } else { (0, BUFFER_BYTES) };
        let mut pieces = Pieces::new(read_stream(response.body(), buffer_bytes, download, self.is_polled), size);
        (pieces.start, pieces.version) = (start, header("ETag").or_else(|| header("Last-Modified")));
        pieces.stored = header("Sublane-Packing").and_then(|packing| serde_json::from_str(&packing).ok());
        Ok(pieces)
    }

    /// One of the command's answers.
    pub async fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        parse_answer(&self.fetch(WHOLE).await?.into_bytes().await?)
    }
}

pub fn parse_answer<T: DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(json).map_err(|cause| {
        error!(Unavailable, "The server's answer is damaged: {cause}.", "服务器的响应已损坏：{cause}。")
    })
}

impl Source for Address {
    fn open(&self, range: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        self.fetch(range).boxed_local()
    }

    fn relatives(&self) -> LocalBoxFuture<'_, Result<Vec<File>, Error>> {
        #[derive(serde::Deserialize)]
        struct Listed {
            path: String,
            url: String,
            bytes: u64,
        }
        let at = |url: &str| Self { is_polled: self.is_polled, ..Self::of(url) };
        let list = async move {
            let Some(list) = self.relatives.get() else { return Ok(Vec::new()) };
            let listed: Vec<Listed> = at(list).json().await?;
            let file = |Listed { path, url, bytes }| {
                Some(File { size: Some(bytes), ..File::new(path, at(&resolved(&url, list)?)) })
            };
            Ok(listed.into_iter().filter_map(file).collect())
        };
        list.boxed_local()
    }

    fn outside_facts(&self) -> LocalBoxFuture<'_, Result<OutsideFacts, Error>> {
        let ask = async move {
            let Some(url) = self.facts.get() else { return Ok(OutsideFacts::default()) };
            let compared = self.compared_with.iter().map(|other| ("compared", other));
            let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(compared).finish();
            Self::of(format!("{url}?{query}")).json().await
        };
        ask.boxed_local()
    }
}

/// A server may only point to its own files.
fn resolved(relative: &str, base: &str) -> Option<String> {
    let url = web_sys::Url::new_with_base(relative, base).ok()?;
    let base = web_sys::Url::new(base).ok()?;
    (url.origin() == base.origin()).then(|| url.href())
}

fn message(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().as_string().unwrap_or_default()
}

async fn await_promise(promise: Promise, is_polled: bool) -> Result<Result<JsValue, JsValue>, Error> {
    if !is_polled {
        return Ok(JsFuture::from(promise).await);
    }
    match select(JsFuture::from(promise), TimeoutFuture::new(PATIENCE_SECONDS * 1000)).await {
        Either::Left((settled, _)) => Ok(settled),
        Either::Right(_) => Err(error!(
            Unavailable,
            "The server was silent for {PATIENCE_SECONDS} s.", "服务器 {PATIENCE_SECONDS} 秒没有响应。"
        )),
    }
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

struct StreamReading {
    /// Either sort of reader has `read` and `cancel`. One that fills no buffer ignores it.
    reader: ReadableStreamByobReader,
    /// Filled again and again, so that each piece is not garbage to collect.
    buffer: ArrayBuffer,
    /// What is left of the last chunk.
    chunk: Uint8Array,
    download: Download,
}

impl Drop for StreamReading {
    fn drop(&mut self) {
        let cancelled = JsFuture::from(self.reader.cancel());
        wasm_bindgen_futures::spawn_local(cancelled.map(drop));
    }
}

fn read_stream(
    stream: Option<ReadableStream>,
    buffer_bytes: usize,
    download: Download,
    is_polled: bool,
) -> impl Stream<Item = Result<Vec<u8>, Error>> {
    let reading = stream.map(|stream| {
        let options = ReadableStreamGetReaderOptions::new();
        options.set_mode(ReadableStreamReaderMode::Byob);
        let reader = stream
            .unchecked_ref::<ByteStream>()
            .filling_reader(&options)
            .unwrap_or_else(|_| stream.get_reader().unchecked_into());
        StreamReading {
            reader,
            buffer: ArrayBuffer::new(buffer_bytes as u32),
            chunk: Uint8Array::new_with_length(0),
            download,
        }
    });
    stream::try_unfold(reading, move |reading| async move {
        let Some(mut reading) = reading else { return Ok(None) };
        while reading.chunk.length() == 0 {
            let read = reading.reader.read_with_array_buffer_view(&Uint8Array::new(&reading.buffer));
            let result: ReadableStreamReadResult = await_promise(read, is_polled)
                .await?
                .map_err(|cause| {
                    let cause = message(cause);
                    error!(Unavailable, "Reading failed: {cause}.", "读取失败：{cause}。")
                })?
                .unchecked_into();
            if result.get_done() == Some(true) {
                // A copy of the response may still be on its way to whoever keeps it.
                reading.download.0 = None;
                return Ok(None);
            }
            reading.chunk = result.get_value().unchecked_into();
            reading.buffer = reading.chunk.buffer();
        }
        let piece = reading.chunk.subarray(0, PIECE_BYTES as u32).to_vec();
        reading.chunk = reading.chunk.subarray(piece.len() as u32, reading.chunk.length());
        Ok(Some((piece, Some(reading))))
    })
}
