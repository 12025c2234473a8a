//! Results, and the background work that OpenClaw's tools leave running.

use super::messages::{billing, details_of, exit_code, settle_with_result, usage, write_result};
use super::nested;
use super::state::{Pi, PiTurnState};
use crate::json::{JsonKind, Value};
use crate::read::fields::parts;
use crate::snapshot::{BackgroundEnding, Body, Call, Instant, NoLengthReason, NodeId, Snapshot};

/// How the result begins that OpenClaw writes for a call whose own was lost.
const REPAIRED_RESULT: &[u8] = b"[openclaw] missing tool result";

impl Pi {
    pub(super) fn settle_call(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let node = self.take_or_add_call(message, snapshot);
        if snapshot[node].span.reason() == Some(NoLengthReason::NeverRan) {
            snapshot.edit_call(node, |call| call.set_results(parts(message.get("content"))));
            return;
        }
        snapshot.edit_call(node, |call| write_result(call, message));
        let is_repaired = snapshot[node].call().is_some_and(|call| call.result.raw().starts_with(REPAIRED_RESULT));
        if is_repaired {
            self.end_turn(time, snapshot);
            snapshot.set_span(node, snapshot[node].span.cut_short(NoLengthReason::Repaired));
            return;
        }
        let details = details_of(message);
        nested::add_sub_calls(node, message.get("nestedCalls"), snapshot);
        let subagents_have_tokens = nested::add_subagents(node, details, snapshot);
        // A subagent's requests have their own tokens, which the result would repeat.
        if !subagents_have_tokens {
            write_usage(node, message.get("usage"), snapshot);
        }
        self.follow_background_work(node, details, time, snapshot);
        settle_with_result(node, message, time, snapshot);
        if self.turn_state == PiTurnState::Working {
            self.transcript.last_stamp = time;
        }
    }

    /// The call that a result answers. The call is added if no reply asked for it.
    fn take_or_add_call(&mut self, result: Value, snapshot: &mut Snapshot) -> NodeId {
        let id = result.get("toolCallId");
        if let Some(node) = self.open_calls.remove(&id.hash()) {
            return node;
        }
        let name = snapshot.intern_tool_name(&result.get("toolName").string());
        let call = Call { name, id: id.text(), ..Call::default() };
        self.append(Body::Call(call), None, snapshot)
    }

    fn follow_background_work(&mut self, node: NodeId, details: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(tool) = snapshot[node].call().and_then(|call| call.name.as_deref()) else { return };
        let status = details.get("status").only(JsonKind::String);
        let process_id = details.get("sessionId").only(JsonKind::String);
        match tool {
            "exec" if status.is("running") => {
                snapshot.start_background(node);
                self.background_commands.insert(process_id.hash(), node);
            }
            "sessions_spawn" if status.is("accepted") => snapshot.start_background(node),
            "process" if matches!(&*status.string(), "completed" | "failed" | "killed") => {
                let Some(command) = self.background_commands.remove(&process_id.hash()) else { return };
                let code = exit_code(details);
                let failed = status.is("failed") && code.is_none();
                let ending = BackgroundEnding { time, outcome: status.text(), failed };
                snapshot.end_background(command, ending);
                snapshot.edit_call(command, |call| call.set_exit_code(code));
            }
            _ => {}
        }
    }
}

fn write_usage(call: NodeId, counts: Value, snapshot: &mut Snapshot) {
    let Some(usage) = usage(counts) else { return };
    snapshot.edit_call(call, |call| {
        let details = call.details_mut();
        details.usage = Some(usage);
        details.billing = billing(counts);
    });
}
