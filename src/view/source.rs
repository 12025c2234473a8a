//! Where bytes come from. Each source is read a piece at a time, so no file is ever whole on the JavaScript side.

use super::browser::{call, property};
use crate::Error;
use crate::json::Block;
use crate::phrase::phrase;
use crate::read::{PIECE_BYTES, Stored, limits};
use js_sys::{Promise, Uint8Array};
use leptos::prelude::window;
use std::ops::Range;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, Blob, ReadableStream, ReadableStreamDefaultReader, RequestCache, RequestInit, Response,
};

const STREAM_BUFFER_BYTES: u32 = 512 << 10;

#[derive(Clone)]
pub(crate) enum Source {
    Blob(Blob),
    Address(String),
    /// Something in a dropped folder that the browser would not hand over.
    Unreadable,
    /// Bytes that are already here: a whole file, or an entry of an archive.
    Memory {
        bytes: Block,
        range: Range<usize>,
        stored: Option<Stored>,
    },
}

impl Source {
    pub fn bytes(bytes: Vec<u8>) -> Self {
        Self::Memory { range: 0..bytes.len(), bytes: Block::new(bytes), stored: None }
    }

    pub fn stored(&self) -> Option<Stored> {
        if let Self::Memory { stored, .. } = self { *stored } else { None }
    }

    pub async fn open(&self, abort: Option<AbortController>) -> Result<Pieces, Error> {
        Ok(match self {
            Self::Blob(blob) => Pieces::of_stream(Some(blob.stream()), Some(blob.size() as u64)),
            Self::Unreadable => return Err(phrase!("The browser could not read it.", "浏览器无法读取它。").into()),
            Self::Address(address) => Pieces::of_response(&succeeded(fetch(address, None, abort).await?)?),
            Self::Memory { bytes, range, .. } => {
                let mut pieces = Pieces::of_stream(None, Some(range.len() as u64));
                pieces.memory = Some((bytes.clone(), range.clone()));
                pieces
            }
        })
    }
}

/// Asks for an address, from byte `from` if that is given.
pub(crate) async fn fetch(address: &str, from: Option<u64>, abort: Option<AbortController>) -> Result<Response, Error> {
    let options = RequestInit::new();
    options.set_signal(abort.map(|abort| abort.signal()).as_ref());
    options.set_cache(RequestCache::NoStore);
    if let Some((from, headers)) = from.zip(web_sys::Headers::new().ok()) {
        let _ = headers.set("Range", &format!("bytes={from}-"));
        options.set_headers(&headers);
    }
    let response = JsFuture::from(window().fetch_with_str_and_init(address, &options)).await;
    response.map(JsCast::unchecked_into).map_err(|error| {
        let cause = message(&error);
        Error(phrase!(
            "It could not be fetched ({cause}). The server may be down, or may not allow this page to read from it (CORS).",
            "无法获取（{cause}）。服务器可能不可用，或不允许本页面读取（CORS）。"
        ))
    })
}

pub(crate) fn succeeded(response: Response) -> Result<Response, Error> {
    let status = format!("{} {}", response.status(), response.status_text());
    let status = status.trim_end();
    if response.ok() {
        Ok(response)
    } else {
        Err(phrase!("The server answered {status}.", "服务器返回 {status}。").into())
    }
}

fn message(error: &JsValue) -> String {
    property(error, "message").as_string().unwrap_or_default()
}

pub(crate) struct Pieces {
    stream: Option<ReadableStreamDefaultReader>,
    /// The buffer that the stream fills again and again, where it can. Otherwise each chunk is garbage to collect.
    buffer: Option<JsValue>,
    /// What is left of the stream's last chunk.
    chunk: Uint8Array,
    memory: Option<(Block, Range<usize>)>,
    /// A piece that was looked at and put back.
    unread: Option<Vec<u8>>,
    pub size: Option<u64>,
}

impl Pieces {
    fn of_stream(stream: Option<ReadableStream>, size: Option<u64>) -> Self {
        let mut buffer = None;
        let stream = stream.map(|stream| {
            let own_buffer =
                js_sys::JSON::parse(r#"{"mode":"byob"}"#).and_then(|mode| call(&stream, "getReader", &mode));
            buffer = own_buffer.is_ok().then(|| js_sys::ArrayBuffer::new(STREAM_BUFFER_BYTES).into());
            own_buffer.unwrap_or_else(|_| stream.get_reader().into()).unchecked_into()
        });
        Self { stream, buffer, chunk: Uint8Array::new_with_length(0), memory: None, unread: None, size }
    }

    pub fn of_response(response: &Response) -> Self {
        let size = response.headers().get("Content-Length").ok().flatten().and_then(|length| length.parse().ok());
        Self::of_stream(response.body(), size)
    }

    /// Looks at the start, which is still there to be read afterwards.
    pub async fn is_archive(&mut self) -> Result<bool, Error> {
        let mut start = self.next().await?.unwrap_or_default();
        while (1..4).contains(&start.len())
            && let Some(more) = self.next().await?
        {
            start.extend(more);
        }
        let is_archive = crate::read::is_archive(&start);
        self.unread = Some(start).filter(|start| !start.is_empty());
        Ok(is_archive)
    }

    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, Error> {
        if self.unread.is_some() {
            return Ok(self.unread.take());
        }
        // Many pieces are fetched before the reader sees any, and a copy that finds no room cannot report it.
        limits::check_headroom(4 * PIECE_BYTES)?;
        if let Some((bytes, range)) = &mut self.memory {
            let piece = &bytes[range.start..range.end.min(range.start + PIECE_BYTES)];
            range.start += piece.len();
            return Ok((!piece.is_empty()).then(|| piece.to_vec()));
        }
        while self.chunk.length() == 0 {
            let Some(stream) = &self.stream else { return Ok(None) };
            let target = self.buffer.as_ref().map_or(JsValue::UNDEFINED, |buffer| Uint8Array::new(buffer).into());
            let read =
                call(stream, "read", &target).map_or_else(|error| Promise::reject(&error), Promise::unchecked_from_js);
            let result = JsFuture::<JsValue>::from(read).await.map_err(|error| {
                let cause = message(&error);
                phrase!("Reading failed: {cause}", "读取失败：{cause}")
            })?;
            if property(&result, "done").is_truthy() {
                self.stream = None;
            } else {
                self.chunk = property(&result, "value").unchecked_into();
                self.buffer = self.buffer.as_ref().map(|_| self.chunk.buffer().into());
            }
        }
        let piece = self.chunk.subarray(0, PIECE_BYTES as u32).to_vec();
        self.chunk = self.chunk.subarray(piece.len() as u32, self.chunk.length());
        Ok(Some(piece))
    }
}

impl Drop for Pieces {
    /// Stops a download that is no longer wanted.
    fn drop(&mut self) {
        if let Some(cancelled) = self.stream.take().map(|stream| JsFuture::from(stream.cancel())) {
            wasm_bindgen_futures::spawn_local(async { drop(cancelled.await) });
        }
    }
}
