use crate::json::{Kind, Value};
use crate::snapshot::Instant;

/// One line of the log.
#[derive(Clone, Copy)]
pub(super) struct Event<'a> {
    pub record: Value<'a>,
    pub data: Value<'a>,
    pub time: Option<Instant>,
    pub sequence: Option<u64>,
    pub line: u32,
}

impl Event<'_> {
    pub fn turn(self) -> Option<u32> {
        self.data.get("turn").small()
    }

    pub fn step(self) -> Option<u32> {
        self.data.get("step").small()
    }

    /// Whether the event takes the place of earlier ones in the model's view.
    pub fn replaces(self) -> bool {
        let operation = self.record.get("surfaceOp");
        operation.exists() && !operation.is("append") && !operation.only(Kind::Object).get("op").is("append")
    }
}
