//! Sublane shows what an AI agent did and where the time went.
//!
//! It never shows a time that was not observed: a span is measured, running or unknown, and unknown is never 0.

#![deny(missing_docs)]
#![recursion_limit = "256"]

// These two are public only for Sublane's own page and custom elements. They change from release to release.
#[cfg(feature = "view")]
#[doc(hidden)]
pub mod state;
#[cfg(feature = "view")]
#[doc(hidden)]
pub mod view;

pub use sublane_core::analyze::analyze;
pub use sublane_core::export::report::{self, Report};
pub use sublane_core::snapshot::host::{self, HostSnapshot};
pub use sublane_core::{Error, ErrorKind};
#[cfg(feature = "view")]
pub use {
    state::Session,
    sublane_core::export::ExportKind,
    sublane_core::present::place::{Scale, Tab},
    sublane_core::present::selection::Selection,
    sublane_core::read::Status,
    view::{Inspector, Lang, Profile, Sublane, Theme, Trajectory, Waterfall},
};

#[cfg(all(doctest, feature = "view"))]
#[doc = include_str!("../docs/embedding.md")]
struct Embedding;
