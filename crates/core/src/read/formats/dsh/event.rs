//! One line of the log, and the fields that events of many types have.

use crate::json::{JsonKind, Value};
use crate::snapshot::Instant;

#[derive(Clone, Copy)]
pub(super) struct DshEvent<'a> {
    pub record: Value<'a>,
    pub data: Value<'a>,
    pub time: Option<Instant>,
    pub sequence: Option<u64>,
    pub line: u32,
}

impl<'a> DshEvent<'a> {
    pub fn turn(self) -> Option<u32> {
        self.data.get("turn").whole_u32()
    }

    pub fn step(self) -> Option<u32> {
        self.data.get("step").whole_u32()
    }

    /// The event's message, whose fields may also stand directly in `data`.
    pub fn message(self) -> Value<'a> {
        self.data.get("message").or(self.data)
    }

    /// Whether the event replaces earlier ones in the model's view.
    pub fn replaces(self) -> bool {
        let operation = self.record.get("surfaceOp");
        operation.exists() && !operation.is("append") && !operation.only(JsonKind::Object).get("op").is("append")
    }
}
