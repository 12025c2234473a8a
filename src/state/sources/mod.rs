//! The browser's files and URLs, as sources of bytes.

mod blob;
mod promise;
mod stream_reader;
mod url;

pub use blob::{BlobSource, UnreadableSource};
pub use url::{UrlSource, parse_answer};
