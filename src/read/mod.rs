//! Bytes to documents. One fold serves files, replay and live events: reading a file is appending its events.

mod archive;
mod document;
pub(crate) mod edits;
mod family;
mod fields;
mod format;
pub(crate) mod formats;
pub(crate) mod grouping;
mod kinship;
mod ledger;
pub(crate) mod limits;
pub(crate) mod loader;
mod marks;
mod pour;
mod reader;
mod records;
pub(crate) mod sessions;
pub(crate) mod sift;
pub(crate) mod source;
mod transcript;
mod unpack;
pub(crate) mod vocabulary;

pub(crate) use document::Side;
pub use document::Status;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) use {archive::entries, reader::Reader, records::Records, unpack::Unpacker};
