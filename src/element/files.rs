//! Files on disk, which the command hands over to be read a piece at a time.

use crate::Error;
use crate::error::error;
use crate::pace::at_once;
use crate::read::limits::PIECE_BYTES;
use crate::read::source::{File, Pieces, Source};
use crate::read::{grouping, sessions};
use futures::future::{LocalBoxFuture, ready};
use futures::{FutureExt, stream};
use send_wrapper::SendWrapper;
use std::ops::Range;
use wasm_bindgen::prelude::*;

const FIRST_PIECE_BYTES: usize = 4 << 10;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type DiskFile;
    #[wasm_bindgen(method, getter)]
    fn path(this: &DiskFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &DiskFile) -> f64;
    /// Fills as much of `piece` as it can, and says how much that was.
    #[wasm_bindgen(method, catch)]
    fn read(this: &DiskFile, piece: &mut [u8], offset: f64) -> Result<usize, js_sys::Error>;
}

struct Disk {
    file: SendWrapper<DiskFile>,
    relatives: Vec<File>,
    first_piece: usize,
}

impl Source for Disk {
    fn open(&self, _: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        let (file, mut offset, mut has_ended) = (DiskFile::clone(&self.file), 0, false);
        let (first_piece, size) = (self.first_piece, self.file.bytes() as u64);
        let pieces = std::iter::from_fn(move || {
            // One byte more than is left shows the end, with no read of its own.
            let wanted = (offset * 3)
                .clamp(first_piece as u64, PIECE_BYTES as u64)
                .min(size.checked_sub(offset).map_or(u64::MAX, |left| left + 1));
            let mut piece = (!has_ended).then(|| vec![0; wanted as usize])?;
            match file.read(&mut piece, offset as f64) {
                Ok(length) => {
                    offset += length as u64;
                    has_ended = length == 0 || (length < piece.len() && offset >= size);
                    piece.truncate(length);
                    (length > 0).then_some(Ok(piece))
                }
                Err(cause) => {
                    let cause = String::from(cause.message());
                    Some(Err(error!(Unavailable, "{cause}", "{cause}")))
                }
            }
        });
        ready(Ok(Pieces::new(stream::iter(pieces), Some(self.file.bytes() as u64)))).boxed_local()
    }

    fn relatives(&self) -> LocalBoxFuture<'_, Result<Vec<File>, Error>> {
        ready(Ok(self.relatives.clone())).boxed_local()
    }
}

fn on_disk(file: DiskFile, relatives: Vec<File>, first_piece: usize) -> File {
    File::new(file.path().replace('\\', "/"), Disk { file: SendWrapper::new(file), relatives, first_piece })
}

/// A log that will be read through.
pub(super) fn with_relatives(file: DiskFile, relatives: Vec<DiskFile>) -> File {
    on_disk(
        file,
        relatives.into_iter().map(|relative| on_disk(relative, Vec::new(), PIECE_BYTES)).collect(),
        PIECE_BYTES,
    )
}

/// A log of which the start may be all that is wanted.
pub(super) fn alone(file: DiskFile) -> File {
    on_disk(file, Vec::new(), FIRST_PIECE_BYTES)
}

/// Where the files of a log's subagents may lie, as JSON.
#[wasm_bindgen(js_name = vicinitiesOf)]
pub fn vicinities_of(log: DiskFile) -> Result<String, JsError> {
    Ok(serde_json::to_string(&at_once(async |pace| sessions::vicinities(&alone(log), pace).await))?)
}

/// Of some files, those of a log's subagents.
#[wasm_bindgen(js_name = relativesAmong)]
pub fn relatives_among(log: DiskFile, others: Vec<DiskFile>) -> Result<Vec<DiskFile>, JsError> {
    let files: Vec<File> = others.iter().cloned().map(alone).collect();
    let by_path: rustc_hash::FxHashMap<_, _> = files.iter().map(|file| file.path.clone()).zip(others).collect();
    let found = at_once(async |pace| sessions::relatives_among(alone(log), files, pace).await)?;
    Ok(found.iter().filter_map(|file| by_path.get(&file.path).cloned()).collect())
}

/// The paths that are not an older version of another.
#[wasm_bindgen(js_name = currentLogs)]
pub fn current_logs(mut paths: Vec<String>) -> Vec<String> {
    grouping::keep_current(&mut paths, String::clone);
    paths
}
