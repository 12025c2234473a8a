//! One row, whole, as JSON.

use super::json::compact_number;
use super::report::Row;
use super::report_builder::row_in_any_session;
use crate::derive::Run;
use crate::names::name_of;
use crate::present::digest::row::RowDigest;
use crate::present::row::{cell_number, request_or_self};
use crate::present::section::SectionKind;
use crate::snapshot::{Instant, NodeId};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TimedRow {
    /// As `--row` takes it: `4`, or `4.2` in a subagent's session.
    number: String,
    #[serde(flatten)]
    row: Option<Row>,
    #[serde(serialize_with = "compact_number")]
    start_ms: Option<f64>,
    #[serde(serialize_with = "compact_number")]
    end_ms: Option<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WholeRow<'a> {
    #[serde(flatten)]
    row: TimedRow,
    #[serde(flatten)]
    payloads: BTreeMap<&'static str, &'a str>,
    children: Vec<TimedRow>,
    /// How many characters of each payload, and how many children, were left out.
    left_out: BTreeMap<&'static str, usize>,
}

fn timed_row(run: Run, id: NodeId) -> TimedRow {
    let span = run.node(request_or_self(run, id)).span;
    // A float holds microseconds since 1970 exactly, but not nanoseconds.
    let milliseconds = |instant: Instant| (instant.nanoseconds() / 1000) as f64 / 1000.0;
    TimedRow {
        number: cell_number(run, id),
        row: row_in_any_session(run, id),
        start_ms: span.start().map(milliseconds),
        end_ms: span.end().map(milliseconds),
    }
}

/// A row has a `text` already, which is only its start.
fn field_name(kind: SectionKind) -> &'static str {
    if kind == SectionKind::Text { "content" } else { name_of(kind) }
}

pub fn json(run: Run, id: NodeId, digest: &RowDigest) -> serde_json::Result<String> {
    let mut payloads = BTreeMap::new();
    let mut left_out = BTreeMap::from([("children", digest.unlisted_rows)]);
    for payload in &digest.payloads {
        payloads.insert(field_name(payload.kind), payload.text.as_str());
        left_out.insert(field_name(payload.kind), payload.left_out);
    }
    left_out.retain(|_, count| *count > 0);
    let children = digest.rows_beneath.iter().map(|id| timed_row(run, *id)).collect();
    serde_json::to_string(&WholeRow { row: timed_row(run, id), payloads, children, left_out })
}
