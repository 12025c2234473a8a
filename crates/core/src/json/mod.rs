//! A JSON skimmer: one validating pass that notes where each value lies and copies nothing.
//!
//! `serde_json` cannot serve here. It rejects a lone surrogate and loses a whole line to one mistyped field, and logs
//! hold both.

mod escape;
mod number;
mod parse;
mod scan;
mod text;
mod tokenize;
mod value;

pub(crate) use escape::{UNICODE_ESCAPE_BYTES, unescape};
pub use parse::{JsonKind, Skim};
pub use text::{Encoding, InputBlock, Text};
pub(crate) use tokenize::NESTING_LIMIT;
pub use tokenize::SkimError;
pub use value::Value;
pub(crate) use value::take_fields;
