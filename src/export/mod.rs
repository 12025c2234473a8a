//! A run, written out for other tools and other people.

mod chrome;
pub(crate) mod comparison;
mod html;
mod json;
mod output;
pub mod report;
pub(crate) mod reporting;
mod stored;
pub(crate) mod summing;
mod svg;
mod write;

pub(crate) use html::{PLACE_ELEMENT, RUN_ELEMENT, Viewer};
pub(crate) use write::Export;
pub use write::ExportKind;
