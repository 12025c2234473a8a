//! What a format must do, and the list of formats.

use crate::Error;
use crate::json::{Kind, Skim, Value};
use crate::phrase::phrase;
use crate::snapshot::{Instant, Snapshot, Warnings};

pub(crate) trait Format: Send + Sync {
    /// Folds one record into the snapshot. An error refuses the whole input.
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error>;

    /// Called when the records run out, for a format whose records come in no useful order. More may follow.
    fn flush(&mut self, _snapshot: &mut Snapshot) {}

    /// Whether the records are events in order, which can be replayed.
    fn is_event_log(&self) -> bool {
        false
    }

    /// When an event was written.
    fn stamp(&self, _record: Value) -> Option<Instant> {
        None
    }
}

type Recogniser = fn(Value) -> Option<Box<dyn Format>>;

const FORMATS: &[Recogniser] = &[
    super::stored::recognise,
    super::host::recognise,
    super::dsh::recognise,
    super::otel::recognise,
    super::codex::recognise,
    super::claude::recognise,
];

/// The format that a record belongs to, told by its content.
pub(super) fn recognise(record: Value) -> Option<Box<dyn Format>> {
    FORMATS.iter().find_map(|recognise| recognise(record))
}

/// Turns each value that a reader found to be of the wrong type into a warning that names the field.
pub(super) fn report_mistyped(skim: &Skim, line: Option<u32>, warnings: &mut Warnings) {
    for (value, wanted) in skim.take_mistyped() {
        warnings.add(line, true, || {
            let (english, chinese) = match wanted {
                Kind::Number => ("a number in range", "有效范围内的数字"),
                Kind::String => ("a valid string", "有效的字符串"),
                Kind::Boolean => ("true or false", "布尔值"),
                Kind::List => ("a list", "列表"),
                Kind::Object | Kind::Absent => ("an object", "对象"),
            };
            let (path, found) = (value.path(), value.json().compact_start(40));
            phrase!("`{path}` should be {english}, but is {found}", "`{path}` 应为{chinese}，实际为 {found}")
        });
    }
}
