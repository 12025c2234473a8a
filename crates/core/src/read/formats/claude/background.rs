//! Finds calls by id, and reads the notifications that their background work has ended.

use crate::json::Text;
use crate::read::fields::leading_number;
use crate::snapshot::{BackgroundEnding, Instant, NodeId, Snapshot, Stop};
use rustc_hash::FxHashMap;

pub(super) const TASK_NOTIFICATION: &str = "<task-notification>";
/// How many bytes at the start of a text are searched for its opening tag.
const OPENING_TAG_BYTES: usize = 40;
/// How many bytes at the start of a notification are searched for its fields.
const NOTIFICATION_BYTES: usize = 4000;

#[derive(Default)]
pub(super) struct ClaudeCalls {
    /// Calls that have no result yet, by id.
    pub open: FxHashMap<u64, NodeId>,
    /// Results that stood before their call, by the call's id.
    pub early_results: FxHashMap<u64, NodeId>,
    /// Calls that began other work, by their own id and by each id that the work goes by.
    pub launches: FxHashMap<u64, NodeId>,
}

impl ClaudeCalls {
    pub fn launching_call(&self, id: u64) -> Option<NodeId> {
        self.launches.get(&id).copied()
    }

    /// Does nothing if the text is not a notification.
    pub fn read_task_notification(&self, text: &Text, time: Option<Instant>, snapshot: &mut Snapshot) {
        if !opens_with_tag(text, TASK_NOTIFICATION) {
            return;
        }
        let text = text.start(NOTIFICATION_BYTES);
        let field = |name: &str| between_tags(&text, name).unwrap_or_default();
        let call_named_by = |name: &str| self.launching_call(Text::from(field(name)).hash());
        let call = call_named_by("tool-use-id").or_else(|| call_named_by("task-id"));
        end_background_work(call, field("status"), exit_code_in(field("summary")), time, snapshot);
    }
}

fn exit_code_in(summary: &str) -> Option<i32> {
    let (_, code) = summary.rsplit_once("exit code ")?;
    leading_number(code.as_bytes())
}

pub(super) fn opens_with_tag(text: &Text, tag: &str) -> bool {
    text.start(OPENING_TAG_BYTES).trim_start().starts_with(tag)
}

/// What stands between `<name>` and `</name>`.
pub(super) fn between_tags<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    let (inside, _) = rest.split_once(&format!("</{name}>"))?;
    Some(inside)
}

/// Does nothing if the call is not known, or the status is not a final one.
pub(super) fn end_background_work(
    call: Option<NodeId>,
    status: &str,
    exit_code: Option<i32>,
    time: Option<Instant>,
    snapshot: &mut Snapshot,
) {
    let Some(call) = call else { return };
    if !matches!(status, "completed" | "failed" | "killed" | "stopped") {
        return;
    }
    let failed = status == "failed" && exit_code.is_none();
    let ending = BackgroundEnding { time, outcome: status.into(), failed };
    let was_open = snapshot.end_background(call, ending);
    if was_open {
        snapshot.edit_call(call, |call| {
            call.set_exit_code(exit_code);
            call.details_mut().stopped = matches!(status, "killed" | "stopped").then_some(Stop::Signal);
        });
    }
}
