//! A run, written out for other tools and other people.

mod chrome;
mod chrome_tracks;
pub mod comparison;
mod findings;
pub mod groups;
mod html;
mod json;
mod kinds;
mod output;
pub mod profile;
pub mod report;
pub mod report_builder;
pub mod row;
mod sparse_object;
mod stored;
pub(crate) mod summary;
mod svg;
pub mod work;

pub use html::{PLACE_ELEMENT, PageFiles, RUN_ELEMENT};
pub use kinds::{Export, ExportKind};
