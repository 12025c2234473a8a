//! The calls that are open, and the notices that background work has ended.

use crate::json::Text;
use crate::read::fields::leading_number;
use crate::snapshot::{Instant, NodeId, Snapshot, Stop};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Calls {
    pub open: FxHashMap<u64, NodeId>,
    /// Results that stood before their call, by its id.
    pub early: FxHashMap<u64, NodeId>,
    /// Calls that began other work, by their own id and by each id that the work goes by.
    pub launches: FxHashMap<u64, NodeId>,
}

impl Calls {
    pub fn launched(&self, id: u64) -> Option<NodeId> {
        self.launches.get(&id).copied()
    }

    /// Reads text that may tell of the end of background work.
    pub fn read_notice(&mut self, text: &Text, time: Option<Instant>, snapshot: &mut Snapshot) {
        if !text.start(40).trim_start().starts_with("<task-notification>") {
            return;
        }
        let text = text.start(4000);
        let field = |name: &str| tagged(&text, name).unwrap_or_default();
        let code = field("summary").rsplit_once("exit code ").and_then(|(_, code)| leading_number(code.as_bytes()));
        let call =
            ["tool-use-id", "task-id"].into_iter().find_map(|name| self.launched(Text::from(field(name)).hash()));
        end_work(call, field("status"), code, time, snapshot);
    }
}

/// What stands between `<name>` and `</name>`.
pub(super) fn tagged<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{name}>"))?.1.split_once(&format!("</{name}>"))?.0)
}

pub(super) fn end_work(
    call: Option<NodeId>,
    status: &str,
    code: Option<i32>,
    time: Option<Instant>,
    snapshot: &mut Snapshot,
) {
    let call = call.filter(|_| matches!(status, "completed" | "failed" | "killed" | "stopped"));
    if let Some(call) = call
        && snapshot.end_background(call, time, status.into(), status == "failed" && code.is_none())
    {
        snapshot.edit_call(call, |call| {
            call.set_exit_code(code);
            call.details_mut().stopped = matches!(status, "killed" | "stopped").then_some(Stop::Signal);
        });
    }
}
