//! A URL as a source of bytes, with what the command's server adds about the file there.

use super::promise::{await_promise, error_message};
use super::stream_reader::{BUFFER_BYTES, DownloadGuard, StreamOptions, read_stream};
use futures::future::LocalBoxFuture;
use futures::{FutureExt, stream};
use js_sys::Promise;
use leptos::prelude::window;
use send_wrapper::SendWrapper;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use sublane_core::Error;
use sublane_core::error::error;
use sublane_core::read::limits::PIECE_BYTES;
use sublane_core::read::source::{File, OutsideFacts, Pieces, Source, WHOLE};
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, Headers, RequestCache, RequestInit, Response, Url};

const PARTIAL_CONTENT: u16 = 206;
const RANGE_NOT_SATISFIABLE: u16 = 416;
/// How long a polled URL may be silent before it is asked again.
const POLL_TIMEOUT_SECONDS: u32 = 5;
/// A poll brings few bytes.
const POLL_BUFFER_BYTES: usize = PIECE_BYTES / 4;

#[derive(Default)]
pub struct UrlSource {
    pub url: String,
    /// A request to a polled URL times out, since the URL will be asked again.
    pub is_polled: AtomicBool,
    /// A response has said that the log will grow no more.
    pub has_finished: AtomicBool,
    /// Is given each response, to keep a copy of it.
    pub on_response: Option<SendWrapper<js_sys::Function>>,
    /// The URL of a log that this one is compared with, and so inherits nothing from.
    pub compared_with: Option<String>,
    /// Where the server lists the files of the log's subagents, once a response has said so.
    pub relatives_url: OnceLock<String>,
    /// Where the server gives the log's [`OutsideFacts`], once a response has said so.
    pub facts_url: OnceLock<String>,
}

/// One of the files that the server lists as a log's relatives.
#[derive(Deserialize)]
struct ServedRelative {
    path: String,
    url: String,
    bytes: u64,
}

impl UrlSource {
    pub fn of(url: impl Into<String>) -> Self {
        Self { url: url.into(), ..Self::default() }
    }

    /// Fetches one of the command's answers.
    pub async fn json<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let pieces = self.fetch(WHOLE).await?;
        let json = pieces.into_bytes().await?;
        parse_answer(&json)
    }

    fn is_polled(&self) -> bool {
        self.is_polled.load(Ordering::Relaxed)
    }

    fn timeout_seconds(&self) -> Option<u32> {
        self.is_polled().then_some(POLL_TIMEOUT_SECONDS)
    }

    fn send_request(&self, range: &Range<u64>, controller: &AbortController) -> Result<Promise, JsValue> {
        let options = RequestInit::new();
        options.set_signal(Some(&controller.signal()));
        options.set_cache(RequestCache::NoStore);
        if *range != WHOLE {
            let headers = Headers::new()?;
            headers.set("Range", &range_header(range))?;
            options.set_headers(&headers);
        }
        Ok(window().fetch_with_str_and_init(&self.url, &options))
    }

    async fn fetch(&self, range: Range<u64>) -> Result<Pieces<'static>, Error> {
        let controller = AbortController::new().map_err(fetch_error)?;
        let request = self.send_request(&range, &controller).map_err(fetch_error)?;
        let download = DownloadGuard::new(controller);
        let response: Response = await_promise(request, self.timeout_seconds(), fetch_error).await?.unchecked_into();
        if header(&response, "Sublane-Finished").is_some() {
            self.has_finished.store(true, Ordering::Relaxed);
        }
        if response.status() == RANGE_NOT_SATISFIABLE {
            return Ok(Pieces::new(stream::empty(), Some(0)));
        }
        if !response.ok() {
            return Err(status_error(&response));
        }
        if let Some(on_response) = &self.on_response {
            let _ = on_response.call1(&JsValue::NULL, &response);
        }
        store_linked_url(&response, "Sublane-Relatives", &self.relatives_url);
        store_linked_url(&response, "Sublane-Facts", &self.facts_url);
        Ok(self.read_body(&response, range, download))
    }

    fn read_body(&self, response: &Response, range: Range<u64>, download: DownloadGuard) -> Pieces<'static> {
        let is_partial = response.status() == PARTIAL_CONTENT;
        let size = header(response, "Content-Length").and_then(|length| length.parse().ok());
        let options = StreamOptions {
            buffer_bytes: if is_partial { POLL_BUFFER_BYTES } else { BUFFER_BYTES },
            download: Some(download),
            timeout_seconds: self.timeout_seconds(),
        };
        let mut pieces = Pieces::new(read_stream(response.body(), options), size);
        pieces.start = if is_partial { range.start } else { 0 };
        pieces.version = header(response, "ETag").or_else(|| header(response, "Last-Modified"));
        pieces.packing = header(response, "Sublane-Packing").and_then(|packing| serde_json::from_str(&packing).ok());
        pieces
    }

    /// The source at another URL, which is polled if this one is.
    fn related_source(&self, url: &str) -> Self {
        Self { is_polled: self.is_polled().into(), ..Self::of(url) }
    }

    async fn fetch_relatives(&self) -> Result<Vec<File>, Error> {
        let Some(list_url) = self.relatives_url.get() else { return Ok(Vec::new()) };
        let relatives: Vec<ServedRelative> = self.related_source(list_url).json().await?;
        let mut files = Vec::new();
        for relative in relatives {
            if let Some(url) = resolve_same_origin(&relative.url, list_url) {
                let file = File::new(relative.path, self.related_source(&url));
                files.push(File { size: Some(relative.bytes), ..file });
            }
        }
        Ok(files)
    }

    async fn fetch_outside_facts(&self) -> Result<OutsideFacts, Error> {
        let Some(url) = self.facts_url.get() else { return Ok(OutsideFacts::default()) };
        let query = match &self.compared_with {
            Some(other) => form_urlencoded::Serializer::new(String::new()).append_pair("compared", other).finish(),
            None => String::new(),
        };
        self.related_source(&format!("{url}?{query}")).json().await
    }
}

impl Source for UrlSource {
    fn open(&self, range: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        self.fetch(range).boxed_local()
    }

    fn expect_polls(&self) {
        self.is_polled.store(true, Ordering::Relaxed);
    }

    fn has_finished(&self) -> bool {
        self.has_finished.load(Ordering::Relaxed)
    }

    fn relatives(&self) -> LocalBoxFuture<'_, Result<Vec<File>, Error>> {
        self.fetch_relatives().boxed_local()
    }

    fn outside_facts(&self) -> LocalBoxFuture<'_, Result<OutsideFacts, Error>> {
        self.fetch_outside_facts().boxed_local()
    }
}

pub fn parse_answer<T: DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(json).map_err(|cause| {
        error!(Unavailable, "The server's answer is damaged: {cause}.", "服务器的响应已损坏：{cause}。")
    })
}

fn range_header(range: &Range<u64>) -> String {
    if range.end == WHOLE.end {
        format!("bytes={}-", range.start)
    } else {
        format!("bytes={}-{}", range.start, range.end - 1)
    }
}

fn header(response: &Response, name: &str) -> Option<String> {
    response.headers().get(name).ok().flatten()
}

/// Keeps the URL that a header names, unless an earlier response has named one.
fn store_linked_url(response: &Response, header_name: &str, stored: &OnceLock<String>) {
    if let Some(relative) = header(response, header_name)
        && let Some(url) = resolve_same_origin(&relative, &response.url())
    {
        stored.get_or_init(|| url);
    }
}

/// A server may only point to its own files.
fn resolve_same_origin(relative: &str, base: &str) -> Option<String> {
    let url = Url::new_with_base(relative, base).ok()?;
    let base = Url::new(base).ok()?;
    (url.origin() == base.origin()).then(|| url.href())
}

fn fetch_error(cause: JsValue) -> Error {
    let cause = error_message(cause);
    error!(
        Unavailable,
        "It could not be fetched ({cause}). The server may be down, or may not allow this page to read from it (CORS).",
        "无法获取（{cause}）。服务器可能不可用，或不允许本页面读取（CORS）。"
    )
}

fn status_error(response: &Response) -> Error {
    let status = format!("{} {}", response.status(), response.status_text());
    let status = status.trim_end();
    error!(Unavailable, "The server answered {status}.", "服务器返回 {status}。")
}
