//! A JSON skimmer: one validating pass that notes where each value lies and copies nothing.
//!
//! `serde_json` cannot serve here. It rejects a lone surrogate and loses a whole line to one mistyped field, and logs
//! hold both.

mod parse;
mod scan;
mod text;
mod value;

pub(crate) use parse::NESTING_LIMIT;
pub use parse::{Fault, Kind, Skim};
pub(crate) use text::unescape;
pub use text::{Block, Encoding, Text};
pub use value::Value;
pub(crate) use value::take_fields;
