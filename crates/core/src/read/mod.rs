//! Bytes to documents. One fold serves files, replay and live events: reading a file is appending its events.

pub mod archive;
pub mod document;
pub mod edits;
mod family;
mod fields;
pub mod format;
pub mod formats;
mod kinship;
mod ledger;
pub mod limits;
mod marks;
pub mod paths;
pub(crate) mod pour;
mod reader;
mod record_chain;
mod records;
mod run_id;
pub(crate) mod sift;
pub mod source;
mod transcript;
mod true_length;
mod unpack;
pub(crate) mod vocabulary;

pub use document::Side;
pub use document::Status;
pub use reader::Reader;
pub use run_id::RunId;
pub use unpack::Stored;
#[cfg(test)]
pub use {archive::entries, records::Records, unpack::Unpacker};
