//! A run, written out for other tools and other people.

mod chrome;
pub mod comparison;
mod html;
mod json;
mod output;
pub mod report;
pub mod reporting;
mod stored;
pub(crate) mod summary;
mod svg;
mod kinds;

pub use html::{PLACE_ELEMENT, RUN_ELEMENT, Viewer};
pub use kinds::Export;
pub use kinds::ExportKind;
