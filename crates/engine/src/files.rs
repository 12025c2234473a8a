//! Files on disk, which the command hands over to be read a piece at a time.

use futures::future::{LocalBoxFuture, ready};
use futures::{FutureExt, stream};
use send_wrapper::SendWrapper;
use std::ops::Range;
use std::sync::Arc;
use sublane_core::Error;
use sublane_core::error::error;
use sublane_core::read::limits::PIECE_BYTES;
use sublane_core::read::source::{File, Pieces, Source};
use sublane_core::snapshot::Instant;
use wasm_bindgen::prelude::*;

/// Enough for the first lines of most logs.
const START_BYTES: usize = 4 << 10;
/// A piece is this many times as large as all that was read before it, up to the usual size.
const PIECE_GROWTH: u64 = 3;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type DiskFile;
    /// With slashes between its folders.
    #[wasm_bindgen(method, getter)]
    fn path(this: &DiskFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &DiskFile) -> f64;
    /// In milliseconds since 1970.
    #[wasm_bindgen(method, getter)]
    fn modified(this: &DiskFile) -> f64;
    #[wasm_bindgen(method, getter, js_name = isPlainFile)]
    fn is_plain_file(this: &DiskFile) -> bool;
    /// Fills as much of `piece` as it can, and says how much that was.
    #[wasm_bindgen(method, catch)]
    fn read(this: &DiskFile, piece: &mut [u8], offset: f64) -> Result<usize, js_sys::Error>;
}

impl From<DiskFile> for File {
    fn from(file: DiskFile) -> Self {
        let path = file.path();
        let size = file.bytes() as u64;
        let modified = Instant::from_milliseconds(file.modified());
        let source = DiskSource { file: SendWrapper::new(file), range: 0..size, may_grow: true };
        Self::on_disk(path, source, size, modified)
    }
}

pub(crate) fn files_of(files: Vec<DiskFile>) -> Vec<File> {
    files.into_iter().map(File::from).collect()
}

/// A file, or an entry of an archive.
#[derive(Clone)]
struct DiskSource {
    file: SendWrapper<DiskFile>,
    range: Range<u64>,
    /// The file is read to its end, even if that now lies past the range.
    may_grow: bool,
}

impl DiskSource {
    fn pieces(&self, start: u64, first_piece_bytes: usize) -> Pieces<'static> {
        let offset = self.range.start + start;
        let reader = DiskReader { source: self.clone(), first_piece_bytes, offset, has_ended: false };
        let size = self.range.end - self.range.start;
        let mut pieces = Pieces::new(stream::iter(reader), Some(size));
        pieces.start = start;
        pieces
    }

    fn most_bytes_after(&self, offset: u64) -> u64 {
        match self.range.end.checked_sub(offset) {
            // One byte more than is left shows the end, with no read of its own.
            Some(left) => left + u64::from(self.may_grow),
            None => u64::MAX,
        }
    }
}

impl Source for DiskSource {
    fn open(&self, range: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        ready(Ok(self.pieces(range.start, PIECE_BYTES))).boxed_local()
    }

    fn open_start(&self) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        ready(Ok(self.pieces(0, START_BYTES))).boxed_local()
    }

    fn is_plain_file(&self) -> bool {
        self.may_grow && self.file.is_plain_file()
    }

    fn part(&self, range: Range<u64>) -> Option<Arc<dyn Source>> {
        Some(Arc::new(Self { file: self.file.clone(), range, may_grow: false }))
    }
}

/// Reads a source a piece at a time. Each piece is larger than the last, up to the usual size.
struct DiskReader {
    source: DiskSource,
    first_piece_bytes: usize,
    offset: u64,
    has_ended: bool,
}

impl DiskReader {
    fn next_piece_bytes(&self) -> usize {
        let bytes_read = self.offset - self.source.range.start;
        let wanted = (bytes_read * PIECE_GROWTH).clamp(self.first_piece_bytes as u64, PIECE_BYTES as u64);
        wanted.min(self.source.most_bytes_after(self.offset)) as usize
    }
}

impl Iterator for DiskReader {
    type Item = Result<Vec<u8>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let mut piece = vec![0; self.next_piece_bytes()];
        let length = match self.source.file.read(&mut piece, self.offset as f64) {
            Ok(length) => length,
            Err(cause) => {
                let cause = String::from(cause.message());
                return Some(Err(error!(Unavailable, "{cause}", "{cause}")));
            }
        };
        self.offset += length as u64;
        self.has_ended = length < piece.len() && self.offset >= self.source.range.end;
        if length == 0 {
            return None;
        }
        piece.truncate(length);
        Some(Ok(piece))
    }
}

/// An OTLP request of traces, from protobuf to a line of JSON.
#[wasm_bindgen(js_name = otlpJsonLine)]
pub fn otlp_json_line(protobuf: &[u8]) -> Result<Vec<u8>, JsError> {
    Ok(sublane_core::read::otlp_json_line(protobuf)?)
}
