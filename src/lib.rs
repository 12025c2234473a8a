//! Sublane shows what an AI agent did and where the time went.
//!
//! It never shows a time that was not observed: a span is measured, running or unknown, and unknown is never 0.

#![deny(missing_docs)]
// Each feature uses its own share of the core. With all of them on, nothing may be unused.
#![cfg_attr(not(all(feature = "page", feature = "element")), allow(dead_code, unused_imports))]

mod derive;
#[cfg(feature = "element")]
mod element;
mod error;
mod export;
mod hash;
mod json;
#[cfg(feature = "page")]
mod page;
mod phrase;
mod read;
mod snapshot;
mod sort;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
#[cfg(feature = "view")]
mod view;

pub use error::Error;
#[cfg(feature = "view")]
pub use view::{Session, Sublane, Trajectory, Waterfall};
// For this package's own binary only.
#[cfg(feature = "page")]
#[doc(hidden)]
pub use page::run as __run_page;

#[cfg(all(doctest, feature = "view"))]
#[doc = include_str!("../docs/embedding.md")]
struct Embedding;

/// Reads a log, an archive or a snapshot, and returns the report of its rows, lanes, summary and warnings as JSON.
/// It needs no browser.
///
/// ```
/// let log = br#"{"type":"turn/start","seq":0,"time":1000,"data":{"turn":1}}"#;
/// assert!(sublane::analyze(log)?.contains(r#""turns":1"#));
/// # Ok::<(), sublane::Error>(())
/// ```
///
/// # Errors
///
/// If nothing in the input can be read, or it is over a limit.
pub fn analyze(input: &[u8]) -> Result<String, Error> {
    let snapshot = read::collection::read_root(input)?;
    Ok(derive::report::report(derive::Run { snapshot: &snapshot, index: &derive::Index::of(&snapshot) }))
}
