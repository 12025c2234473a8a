//! Bytes to documents. One fold serves files, replay and live events: reading a file is appending its events.

pub(crate) mod archive;
pub(crate) mod document;
pub(crate) mod edits;
mod family;
mod fields;
pub(crate) mod format;
pub(crate) mod formats;
mod kinship;
mod ledger;
pub(crate) mod limits;
mod marks;
pub(crate) mod paths;
pub(crate) mod pour;
mod reader;
mod record_chain;
mod records;
mod run_id;
pub(crate) mod sift;
pub(crate) mod source;
mod transcript;
mod true_length;
mod unpack;
pub(crate) mod vocabulary;

pub(crate) use document::Side;
pub use document::Status;
pub(crate) use reader::Reader;
pub(crate) use run_id::RunId;
pub(crate) use unpack::Stored;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) use {archive::entries, records::Records, unpack::Unpacker};
