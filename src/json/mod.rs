//! A JSON skimmer: one validating pass that notes where each value lies and copies nothing.
//!
//! `serde_json` cannot serve here. It rejects a lone surrogate and loses a whole line to one mistyped field, and logs
//! hold both.

mod parse;
mod scan;
mod text;
mod value;

pub(crate) use parse::{Fault, Kind, NESTING_LIMIT, Skim};
pub(crate) use text::{Block, Encoding, Text, unescape};
pub(crate) use value::{Value, take_fields};
