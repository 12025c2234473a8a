//! Bytes to documents. One fold serves files, replay and live events: reading a file is appending its events.

pub(crate) mod agents;
pub mod archive;
mod checksums;
mod child_links;
pub mod document;
pub mod edits;
mod events;
mod family;
mod fields;
mod fold;
pub mod format;
pub mod formats;
pub(crate) mod growth;
pub mod limits;
pub mod paths;
pub(crate) mod prefilter;
pub(crate) mod read_loop;
mod reader;
mod reader_input;
mod record_chain;
mod recorded;
mod records;
mod run_id;
pub mod source;
mod transcript;
mod true_length;
mod turn_tracker;
mod unpack;
mod unrecognised;
pub(crate) mod vocabulary;

pub use document::Status;
pub use events::EventSide;
pub use reader::Reader;
pub use run_id::RunId;
pub use unpack::{ZipPacking, otlp_json_line};
#[cfg(test)]
pub use {archive::entries, records::Records, unpack::Unpacker};
