//! The events and items in which a tool says how its own run went, apart from the result that the model is sent.

use super::result_header::{TIMEOUT_NOTICE_BYTES, is_shell_timeout};
use super::state::Codex;
use crate::json::{JsonKind, Value};
use crate::read::fields::leading_number;
use crate::read::true_length;
use crate::snapshot::{BackgroundEnding, Call, Instant, Length, NodeId, Snapshot, Stop};

/// Stamps that lie this much further apart than an item's own length have a wait between them.
const SHORTEST_WAIT: Length = Length::from_milliseconds(50);
/// How many bytes at the start of an error are searched for the notice of a timeout.
const ERROR_BYTES: usize = 1000;
const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;

impl Codex {
    /// For one of the model's own calls, as opposed to a program's.
    pub(super) fn read_outcome(
        &mut self,
        node: NodeId,
        outcome: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        snapshot.edit_call(node, |call| write_outcome(call, outcome));
        self.read_subagent_outcome(node, outcome, time, snapshot);
        if outcome.get("exit_code").exists() {
            let ending = BackgroundEnding { time, outcome: "exited".into(), failed: false };
            let was_in_background = snapshot.end_background(node, ending);
            if !was_in_background && self.calls.open.contains_key(&node) {
                self.calls.exited.insert(node);
            }
        }
    }
}

pub(super) fn write_outcome(call: &mut Call, outcome: Value) {
    let exit_code = leading_number(outcome.get("exit_code").raw());
    call.set_exit_code(exit_code);
    call.is_error |= is_error(outcome, exit_code);
    if has_timed_out(outcome, exit_code) {
        mark_stopped(call, Some(Stop::Timeout));
    }
    let changes = outcome.get("changes");
    if changes.exists() {
        call.details_mut().changes = changes.json();
    }
    if let Some(duration) = parse_duration(outcome.get("duration").only(JsonKind::Object)) {
        call.details_mut().reported = Some(duration);
    }
}

fn error_in(outcome: Value) -> Value {
    let result = outcome.get("result").only(JsonKind::Object);
    outcome.get("error").or(result.get("Err"))
}

fn is_error(outcome: Value, exit_code: Option<i32>) -> bool {
    let status = outcome.get("status");
    let has_failed = status.is("failed") || error_in(outcome).exists() || outcome.get("success").raw() == b"false";
    let result = outcome.get("result").only(JsonKind::Object);
    let tool_result = result.get("Ok").only(JsonKind::Object).or(result);
    // A command that exited non-zero is "failed" too, but is shown by its exit code and not as an error.
    status.is("declined") || (has_failed && exit_code.is_none()) || tool_result.get("isError").raw() == b"true"
}

fn has_timed_out(outcome: Value, exit_code: Option<i32>) -> bool {
    let printed = outcome.get("formatted_output").payload().start(TIMEOUT_NOTICE_BYTES);
    let error = error_in(outcome).payload().start(ERROR_BYTES);
    is_shell_timeout(exit_code, &printed) || error.contains("timed out awaiting")
}

fn parse_duration(duration: Value) -> Option<Length> {
    let seconds = duration.get("secs").whole()?;
    let nanoseconds = duration.get("nanos").whole().unwrap_or(0);
    let total = seconds.saturating_mul(NANOSECONDS_PER_SECOND).saturating_add(nanoseconds);
    Some(Length::from_nanoseconds(total))
}

pub(super) fn mark_stopped(call: &mut Call, stop: Option<Stop>) {
    if stop.is_some() {
        call.details_mut().stopped = stop;
        call.is_error |= stop == Some(Stop::Timeout);
    }
}

/// An item's start is stamped before any wait for approval, and its own `duration` begins after that wait.
pub(super) fn leave_out_approval(call: NodeId, snapshot: &mut Snapshot) {
    let Some(reported) = snapshot[call].details().and_then(|details| details.reported) else { return };
    if Some(reported + SHORTEST_WAIT) < snapshot[call].span.length() {
        true_length::apply(call, reported, snapshot);
    }
}
