//! Checks the events that a host adds to a run, before any of them is folded.

use super::formats;
use super::records::Records;
use crate::json::Value;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::Warnings;
use crate::{Error, ErrorKind};

/// The end of a run at which events are added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventSide {
    Older,
    Newer,
}

/// Refuses text that holds no event. Newer events may stop in the middle of their first, since the rest can follow.
pub(crate) fn check_events(text: &[u8], side: EventSide, knows_format: bool) -> Result<(), Error> {
    let mut records = Records::default();
    records.push(text.to_vec())?;
    let begins_as_json = matches!(text.trim_ascii_start().first(), Some(b'{' | b'['));
    if side == EventSide::Older || !begins_as_json {
        records.end();
    }
    records.pause();

    let mut warnings = Warnings::default();
    let mut has_records = false;
    let check_record = |record: Value| {
        has_records = true;
        if knows_format { Some(Ok(())) } else { check_format(record) }
    };
    if let Some(result) = records.find(check_record, &mut warnings) {
        return result;
    }
    if let Some(warning) = warnings.kept.first() {
        return Err(refusal(&warning.message));
    }
    if has_records {
        let cause = phrase!("No record is an event of a known format.", "没有任何记录是已知格式的事件。");
        return Err(refusal(&cause));
    }
    Ok(())
}

/// Accepts a record of a known format, and refuses a look-alike. `None` for any other record.
fn check_format(record: Value) -> Option<Result<(), Error>> {
    if let Some(cause) = formats::look_alike(record) {
        return Some(Err(refusal(&cause)));
    }
    formats::recognise(record).map(|_| Ok(()))
}

fn refusal(cause: &Phrase) -> Error {
    ErrorKind::Unrecognised.with_message(cause.about("events"))
}
