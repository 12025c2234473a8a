//! Sublane shows what an AI agent did and where the time went.
//!
//! It never shows a time that was not observed: a span is measured, running or unknown, and unknown is never 0.

#![deny(missing_docs)]
#![recursion_limit = "256"]
// Each feature uses its own share of the core. With all of them on, nothing may be unused.
#![cfg_attr(not(all(feature = "page", feature = "element")), allow(dead_code, unused_imports))]

mod analyze;
mod derive;
#[cfg(feature = "element")]
mod element;
mod error;
mod export;
mod hash;
mod history;
mod json;
mod loader;
mod names;
mod pace;
#[cfg(feature = "page")]
mod page;
mod phrase;
mod present;
mod read;
mod snapshot;
#[cfg(feature = "view")]
mod state;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
#[cfg(feature = "view")]
mod view;

pub use analyze::analyze;
pub use error::{Error, ErrorKind};
pub use export::report::{self, Report};
pub use snapshot::host::{self, HostSnapshot};
#[cfg(feature = "view")]
pub use {
    export::ExportKind,
    present::place::{Scale, Tab},
    read::Status,
    state::Session,
    view::{Lang, Sublane, Theme, Trajectory, Waterfall},
};
// For this package's own binary only.
#[cfg(feature = "page")]
#[doc(hidden)]
pub use page::run as __run_page;

#[cfg(all(doctest, feature = "view"))]
#[doc = include_str!("../docs/embedding.md")]
struct Embedding;
