//! A run, written out for other tools and other people.

mod chrome;
mod html;
mod json;
pub mod report;
pub(crate) mod reporting;
mod stored;
mod svg;
mod write;

pub(crate) use html::{RUN_ELEMENT, Viewer};
pub(crate) use write::Export;
pub use write::ExportKind;
