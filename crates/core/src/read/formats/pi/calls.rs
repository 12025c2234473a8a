//! Results, and the background work that OpenClaw's tools leave running.

use super::messages::{billing, duration, exit_code, usage, write_result};
use super::nested;
use super::state::{Pi, Progress};
use crate::json::{Kind, Value};
use crate::read::fields::parts;
use crate::read::true_length;
use crate::snapshot::{Body, Call, Instant, NodeId, Reason, Snapshot, Span};

impl Pi {
    pub(super) fn settle_call(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let id = message.get("toolCallId");
        let node = self.open_calls.remove(&id.hash()).unwrap_or_else(|| {
            let call = Call { name: snapshot.name(&message.get("toolName").name()), id: id.text(), ..Call::default() };
            let place = self.transcript.ledger.here(snapshot);
            snapshot.add(Some(place), Span::ended(None), Body::Call(call))
        });
        if snapshot[node].span.reason() == Some(Reason::NeverRan) {
            return snapshot.edit_call(node, |call| call.set_results(parts(message.get("content"))));
        }
        snapshot.edit_call(node, |call| write_result(call, message));
        if snapshot[node].call().is_some_and(|call| call.result.raw().starts_with(b"[openclaw] missing tool result")) {
            self.end_turn(time, snapshot);
            return snapshot.set_span(node, snapshot[node].span.cut_short(Reason::Repaired));
        }
        let facts = message.get("details").only(Kind::Object);
        nested::add_sub_calls(node, message.get("nestedCalls"), snapshot);
        // A subagent's requests have their own tokens, which the result would repeat.
        if !nested::add_subagents(node, facts, snapshot)
            && let Some(usage) = usage(message.get("usage"))
        {
            snapshot.edit_call(node, |call| {
                call.details_mut().usage = Some(usage);
                call.details_mut().billing = billing(message.get("usage"));
            });
        }
        self.follow_work(node, facts, time, snapshot);
        snapshot.settle(node, time);
        if let Some(length) = duration(message) {
            true_length::apply(node, length, snapshot);
        }
        if self.progress == Progress::Working {
            self.transcript.last = time;
        }
    }

    fn follow_work(&mut self, node: NodeId, facts: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let status = facts.get("status").only(Kind::String);
        let process = facts.get("sessionId").only(Kind::String);
        match (snapshot[node].call().and_then(|call| call.name.as_deref()), &*status.name()) {
            (Some("exec"), "running") => {
                snapshot.start_background(node);
                self.processes.insert(process.hash(), node);
            }
            (Some("sessions_spawn"), "accepted") => snapshot.start_background(node),
            (Some("process"), "completed" | "failed" | "killed") => {
                let code = exit_code(facts);
                if let Some(launch) = self.processes.remove(&process.hash()) {
                    snapshot.end_background(launch, time, status.text(), status.is("failed") && code.is_none());
                    snapshot.edit_call(launch, |call| call.set_exit_code(code));
                }
            }
            _ => {}
        }
    }
}
