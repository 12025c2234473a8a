//! Folds one record through a format into a snapshot.

use super::format::{Format, identify_new_work, report_mistyped};
use super::{formats, limits, unrecognised};
use crate::json::{Skim, Value};
use crate::phrase::phrase;
use crate::snapshot::Snapshot;
use crate::{Error, ErrorKind};

#[derive(Clone, Copy)]
pub(super) struct RecordToFold<'a> {
    pub value: Value<'a>,
    /// The skim that `value` is in, on which mistyped fields are noted.
    pub skim: &'a Skim,
    pub line: u32,
}

/// The first record that is of a known format settles `format`. The first of no known format sets `unknown_keys`.
pub(super) fn fold_record(
    format: &mut Option<Box<dyn Format>>,
    unknown_keys: &mut Option<String>,
    record: RecordToFold,
    snapshot: &mut Snapshot,
) -> Result<(), Error> {
    let RecordToFold { value, skim, line } = record;
    if format.is_none() {
        if let Some(refusal) = formats::look_alike(value) {
            unknown_keys.get_or_insert_with(|| unrecognised::list_keys(value));
            return Err(ErrorKind::Unrecognised.with_message(refusal));
        }
        *format = formats::recognise(value);
        // What the other formats' recognisers asked for is no fault of the record.
        skim.forget_mistyped();
    }
    let Some(format) = format else {
        unknown_keys.get_or_insert_with(|| unrecognised::list_keys(value));
        let message = || phrase!("A JSON record of no known format; skipped.", "格式未知的 JSON 记录，已跳过。");
        snapshot.warnings.skip_lazily(Some(line), message);
        return Ok(());
    };

    let known_nodes = snapshot.len();
    format.read(value, line, snapshot)?;
    identify_new_work(format.as_ref(), value, known_nodes, snapshot);
    if skim.has_mistyped() {
        report_mistyped(skim, Some(line), &mut snapshot.warnings);
    }
    limits::check_node_count(snapshot.len())
}
