//! Calls, their results, and the background work that they leave running.

use super::background::end_background_work;
use super::state::{Claude, ConversationLine};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::{leading_number, parts};
use crate::read::transcript::{self, add_upper_bounded};
use crate::snapshot::{
    Body, Bound, Call, Instant, Interval, Launch, Length, NoLengthReason, NodeId, Purpose, Retiming, Snapshot, Span,
    Stop,
};

/// How a result begins when the call's work goes on in the background.
const BACKGROUND_OPENINGS: [&str; 2] = ["Async agent launched", "Command running in background with ID: "];
/// The fields of a result's `toolUseResult` (`facts` below) that hold an id of the work that the call began.
const WORK_ID_FIELDS: [&str; 4] = ["agentId", "taskId", "runId", "backgroundTaskId"];
/// How many bytes at the start of a result are searched for the notice of a timeout.
const TIMEOUT_NOTICE_BYTES: usize = 120;

impl Claude {
    pub(super) fn start_call(&mut self, block: Value, parent: NodeId, line: ConversationLine, snapshot: &mut Snapshot) {
        let name = block.get("name").string();
        let input = block.get("input");
        let id = block.get("id").hash();
        let purpose = purpose_of_tool(&name);
        let mut call = transcript::tool_call(snapshot, &name, block.get("id").text(), input.json());
        call.purpose = purpose;
        if line.subagent.is_some_and(|index| self.subagents[index].is_parent_inferred) {
            call.details_mut().parent_inferred = true;
        }

        let node = if let Some(node) = self.calls.early_results.remove(&id) {
            self.join_early_result(node, call, parent, line, snapshot);
            node
        } else {
            let node = add_upper_bounded(snapshot, parent, line.time, Body::Call(call));
            // A subagent's own file is read after the call that started it has ended.
            if snapshot[parent].call().is_some() && snapshot.is_over(parent) {
                snapshot.abandon(node);
            }
            self.calls.open.insert(id, node);
            node
        };

        if purpose == Purpose::Subagent {
            let prompt = input.only(JsonKind::Object).get("prompt").only(JsonKind::String).text();
            let launch = Launch { call: node, label: Text::default(), prompt, starts_many: name == "Workflow" };
            snapshot.child_sessions.launches.push(launch);
            self.calls.launches.insert(id, node);
        }
    }

    /// Fills in the node of a result that stood on an earlier line than its call.
    fn join_early_result(
        &mut self,
        node: NodeId,
        call: Call,
        parent: NodeId,
        line: ConversationLine,
        snapshot: &mut Snapshot,
    ) {
        let end = snapshot[node].span.end();
        let is_parent_inferred = call.details.as_ref().is_some_and(|details| details.parent_inferred);
        snapshot.edit_call(node, |existing| {
            if is_parent_inferred {
                existing.details_mut().parent_inferred = true;
            }
            existing.name = call.name;
            existing.arguments = call.arguments;
            existing.purpose = call.purpose;
        });
        snapshot.edit(node).bound = Bound::AtMost;
        snapshot.set_span(node, Span::between(line.time, end));
        let would_make_cycle = node == parent || snapshot.ancestors(parent).any(|ancestor| ancestor == node);
        if !would_make_cycle {
            snapshot.move_under(node, parent);
        }
        self.set_last_time(line, end.max(line.time));
    }

    pub(super) fn read_call_result(&mut self, block: Value, line: ConversationLine, snapshot: &mut Snapshot) {
        let id = block.get("tool_use_id");
        let record = line.record;
        let facts = record.get("toolUseResult").or(record.get("tool_use_result")).only(JsonKind::Object);
        let open_call = self.calls.open.remove(&id.hash());
        let node = open_call.unwrap_or_else(|| self.add_early_result(id, line, snapshot));
        snapshot.edit_call(node, |call| write_result(call, block, facts));

        let is_repair = record.get("toolCallEnded").is("end_unknown");
        if is_repair {
            self.note_resume(line, snapshot);
            snapshot.abandon_beneath(node);
            snapshot.set_span(node, snapshot[node].span.cut_short(NoLengthReason::Repaired));
            return;
        }

        self.follow_background_work(node, facts, line.time, snapshot);
        snapshot.abandon_beneath(node);
        snapshot.settle(node, line.time);
        if let Some(start) = self.call_start_times.remove(&id.hash()) {
            move_start_later(node, start, snapshot);
        }
        if open_call.is_some() {
            self.set_last_time(line, line.time);
        }
    }

    /// Adds a node for a result whose call has not been seen.
    fn add_early_result(&mut self, id: Value, line: ConversationLine, snapshot: &mut Snapshot) -> NodeId {
        let parent = self.current_parent(line, snapshot);
        let call = Call { id: id.text(), ..Call::default() };
        let node = snapshot.add(Some(parent), Span::ended(None), Body::Call(call));
        self.calls.early_results.insert(id.hash(), node);
        node
    }

    /// `call-started` is written for some calls, after their wait for permission and for their turn.
    pub(super) fn read_call_started(&mut self, record: Value, time: Option<Instant>) {
        if let Some(time) = time {
            self.call_start_times.insert(record.get("toolUseId").hash(), time);
        }
    }

    /// Notes the work that a result says was begun, or has ended.
    fn follow_background_work(&mut self, node: NodeId, facts: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call() else { return };
        let has_killed = matches!(call.name.as_deref(), Some("TaskStop" | "KillShell" | "KillBash")) && !call.is_error;
        if call.purpose != Purpose::Wait && !has_killed {
            self.note_launched_work(node, facts, snapshot);
            return;
        }
        let task = facts.get("task").only(JsonKind::Object).or(facts);
        let task_id = task.get("task_id").or(task.get("shellId")).or(task.get("shell_id")).only(JsonKind::String);
        let status = if has_killed { "killed".into() } else { task.get("status").only(JsonKind::String).string() };
        let launching_call = self.calls.launching_call(task_id.hash());
        let exit_code = leading_number(task.get("exitCode").raw());
        end_background_work(launching_call, &status, exit_code, time, snapshot);
    }

    fn note_launched_work(&mut self, node: NodeId, facts: Value, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call() else { return };
        let call_id = call.id.hash();
        let starts_subagent = call.purpose == Purpose::Subagent;
        // A subagent's own file leaves out the facts of its results, so there only their text shows this.
        let is_in_background = BACKGROUND_OPENINGS.iter().any(|opening| call.result.starts_with(opening))
            || facts.get("status").is("async_launched")
            || facts.get("backgroundTaskId").exists();
        if is_in_background {
            snapshot.start_background(node);
        }
        if is_in_background || starts_subagent {
            for field in WORK_ID_FIELDS {
                let id = facts.get(field);
                if id.kind() == JsonKind::String {
                    self.calls.launches.insert(id.hash(), node);
                }
            }
            self.calls.launches.insert(call_id, node);
        }
    }
}

fn purpose_of_tool(name: &str) -> Purpose {
    match name {
        "AskUserQuestion" | "ExitPlanMode" => Purpose::Question,
        "Task" | "Agent" | "Workflow" => Purpose::Subagent,
        "TaskOutput" | "BashOutput" | "AgentOutputTool" => Purpose::Wait,
        _ => Purpose::Tool,
    }
}

fn move_start_later(call: NodeId, start: Instant, snapshot: &mut Snapshot) {
    // The wait for a person's answer is all that a question does.
    let is_question = snapshot[call].call().is_some_and(|call| call.purpose == Purpose::Question);
    if !is_question
        && let Some(logged) = snapshot[call].span.measured()
        && logged.contains(start)
        && let Some(interval) = Interval::new(start, logged.end())
    {
        // The length is still an upper bound, since hooks run before the call's result is written.
        snapshot.retime(call, interval, Bound::AtMost, Retiming::Stamps);
    }
}

fn write_result(call: &mut Call, block: Value, facts: Value) {
    call.set_results(parts(block.get("content")));
    call.is_error = block.get("is_error").flag();
    let exit_code = call.result.raw().strip_prefix(b"Exit code ").and_then(leading_number);
    call.set_exit_code(exit_code);
    if call.is_error && reports_timeout(&call.result) {
        call.details_mut().stopped = Some(Stop::Timeout);
    }
    if let Some(length) = reported_length(facts) {
        call.details_mut().reported = Some(length);
    }
    let patch = facts.get("structuredPatch").only(JsonKind::List);
    if patch.items().next().is_some() {
        call.details_mut().changes = patch.json();
    }
}

fn reports_timeout(result: &Text) -> bool {
    let start = result.start(TIMEOUT_NOTICE_BYTES);
    start.lines().take(2).any(|line| line.starts_with("Command timed out after "))
}

fn reported_length(facts: Value) -> Option<Length> {
    let number = |key: &str| facts.get(key).only(JsonKind::Number).number();
    let from_seconds = number("durationSeconds").map(|seconds| seconds * 1e3);
    let milliseconds = number("durationMs").or(number("totalDurationMs")).or(from_seconds)?;
    Length::from_fractional_milliseconds(milliseconds)
}
