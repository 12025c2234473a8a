//! Reads a file and gives its report, with no browser.

use crate::Error;
use crate::derive::cost::Prices;
use crate::derive::{Index, Run};
use crate::export::report::Report;
use crate::export::{Export, report_builder};
use crate::history::read_bytes;
use crate::pace::run_without_pauses;
use crate::snapshot::Snapshot;

pub fn read_snapshot(input: &[u8]) -> Result<Snapshot, Error> {
    let document = run_without_pauses(async |pace| read_bytes(input, pace).await)?;
    Ok(document.into_snapshot())
}

/// Reads a log, an archive or a snapshot, and returns the report of its rows, lanes, summary and warnings as JSON.
/// No browser is needed.
///
/// ```
/// # mod sublane { pub use sublane_core::{Error, analyze::analyze}; }
/// let log = br#"{"type":"turn/start","seq":0,"time":1000,"data":{"turn":1}}"#;
/// assert!(sublane::analyze(log)?.contains(r#""turns":1"#));
/// # Ok::<(), sublane::Error>(())
/// ```
///
/// # Errors
///
/// If nothing in the input can be read, or it is over a limit.
pub fn analyze(input: &[u8]) -> Result<String, Error> {
    analyze_with_prices(input, Prices::default())
}

pub fn analyze_with_prices(input: &[u8], prices: Prices) -> Result<String, Error> {
    let snapshot = read_snapshot(input)?;
    let index = Index::of(&snapshot);
    let run = Run { snapshot: &snapshot, index: &index };
    Export::Report(prices).write(run)
}

impl Report {
    /// What [`analyze`] gives, as a value.
    ///
    /// # Errors
    ///
    /// If nothing in the input can be read, or it is over a limit.
    pub fn of(input: &[u8]) -> Result<Self, Error> {
        let snapshot = read_snapshot(input)?;
        let index = Index::of(&snapshot);
        let run = Run { snapshot: &snapshot, index: &index };
        Ok(report_builder::report(run, &Prices::default()))
    }
}
