//! Calls, their results, and the background work that they leave running.

use super::background::end_work;
use super::state::{Claude, Line};
use crate::json::{Kind, Text, Value};
use crate::read::fields::{leading_number, parts};
use crate::read::transcript::{self, add_bound};
use crate::snapshot::{
    Body, Bound, Call, Instant, Interval, Launch, Length, NodeId, Purpose, Reason, Retiming, Snapshot, Span, Stop,
};

impl Claude {
    pub(super) fn start_call(&mut self, block: Value, parent: NodeId, line: Line, snapshot: &mut Snapshot) {
        let name = block.get("name").name();
        let input = block.get("input");
        let id = block.get("id").hash();
        let mut call = transcript::tool(snapshot, &name, block.get("id").text(), input.json());
        call.purpose = match &*name {
            "AskUserQuestion" | "ExitPlanMode" => Purpose::Question,
            "Task" | "Agent" | "Workflow" => Purpose::Subagent,
            "TaskOutput" | "BashOutput" | "AgentOutputTool" => Purpose::Wait,
            _ => Purpose::Tool,
        };
        if line.agent.is_some_and(|agent| self.agents[agent].is_inferred) {
            call.details_mut().parent_inferred = true;
        }
        let is_launch = call.purpose == Purpose::Subagent;
        let node = match self.calls.early.remove(&id) {
            Some(node) => self.claim_result(node, call, parent, line, snapshot),
            None => {
                let node = add_bound(snapshot, parent, line.time, Body::Call(call));
                // A subagent's own file is read after the call that started it has ended.
                if snapshot[parent].call().is_some() && snapshot.is_over(parent) {
                    snapshot.abandon(node);
                }
                self.calls.open.insert(id, node);
                node
            }
        };
        if is_launch {
            let label = Text::default();
            let prompt = input.only(Kind::Object).get("prompt").only(Kind::String).text();
            snapshot.offspring.launches.push(Launch { call: node, label, prompt, starts_many: name == "Workflow" });
            self.calls.launches.insert(id, node);
        }
    }

    /// Makes a result that stood on an earlier line the call's own.
    fn claim_result(
        &mut self,
        node: NodeId,
        call: Call,
        parent: NodeId,
        line: Line,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        let end = snapshot[node].span.end();
        snapshot.edit_call(node, |known| {
            (known.name, known.arguments, known.purpose) = (call.name, call.arguments, call.purpose)
        });
        snapshot.edit(node).bound = Bound::AtMost;
        snapshot.set_span(node, Span::between(line.time, end));
        if node != parent && snapshot.ancestors(parent).all(|ancestor| ancestor != node) {
            snapshot.move_under(node, parent);
        }
        *self.last(line) = end.max(line.time);
        node
    }

    pub(super) fn settle_call(&mut self, block: Value, line: Line, snapshot: &mut Snapshot) {
        let id = block.get("tool_use_id");
        let record = line.record;
        let facts = record.get("toolUseResult").or(record.get("tool_use_result")).only(Kind::Object);
        let is_repair = record.get("toolCallEnded").is("end_unknown");
        let open = self.calls.open.remove(&id.hash());
        let node = open.unwrap_or_else(|| {
            let place = self.place(line, snapshot);
            let node =
                snapshot.add(Some(place), Span::ended(None), Body::Call(Call { id: id.text(), ..Call::default() }));
            self.calls.early.insert(id.hash(), node);
            node
        });
        snapshot.edit_call(node, |call| write_result(call, block, facts));
        if is_repair {
            self.note_restart(line, snapshot);
            snapshot.abandon_beneath(node);
            return snapshot.set_span(node, snapshot[node].span.cut_short(Reason::Repaired));
        }
        self.follow_work(node, facts, line.time, snapshot);
        snapshot.abandon_beneath(node);
        snapshot.settle(node, line.time);
        if let Some(started) = self.started.remove(&id.hash()) {
            start_later(node, started, snapshot);
        }
        if open.is_some() {
            *self.last(line) = line.time;
        }
    }

    /// `call-started` is written for some calls, after their wait for permission and for their turn.
    pub(super) fn note_start(&mut self, record: Value, time: Option<Instant>) {
        self.started.extend(time.map(|time| (record.get("toolUseId").hash(), time)));
    }

    /// Notes the work that a result says was begun, or has ended.
    fn follow_work(&mut self, node: NodeId, facts: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call() else { return };
        let is_stop = matches!(call.name.as_deref(), Some("TaskStop" | "KillShell" | "KillBash")) && !call.is_error;
        if call.purpose == Purpose::Wait || is_stop {
            let task = facts.get("task").only(Kind::Object).or(facts);
            let id = task.get("task_id").or(task.get("shellId")).or(task.get("shell_id")).only(Kind::String);
            let status = if is_stop { "killed".into() } else { task.get("status").only(Kind::String).name() };
            return end_work(
                self.calls.launched(id.hash()),
                &status,
                leading_number(task.get("exitCode").raw()),
                time,
                snapshot,
            );
        }
        let own_id = call.id.hash();
        let is_launch = call.purpose == Purpose::Subagent;
        // An agent's own file leaves out the facts of its results, so their words must tell.
        let said = ["Async agent launched", "Command running in background with ID: "]
            .iter()
            .any(|words| call.result.starts_with(words));
        let goes_on = said || facts.get("status").is("async_launched") || facts.get("backgroundTaskId").exists();
        if goes_on {
            snapshot.start_background(node);
        }
        if goes_on || is_launch {
            let ids = ["agentId", "taskId", "runId", "backgroundTaskId"].map(|name| facts.get(name).only(Kind::String));
            let ids = ids.into_iter().filter(|id| id.exists()).map(Value::hash).chain([own_id]);
            self.calls.launches.extend(ids.map(|id| (id, node)));
        }
    }
}

fn start_later(call: NodeId, started: Instant, snapshot: &mut Snapshot) {
    // The wait for a person's answer is all that a question does.
    let is_question = snapshot[call].call().is_some_and(|call| call.purpose == Purpose::Question);
    let logged = snapshot[call].span.measured().filter(|logged| logged.contains(started) && !is_question);
    if let Some(span) = logged.and_then(|logged| Interval::new(started, logged.end())) {
        // Hooks run before its result is written.
        snapshot.retime(call, span, Bound::AtMost, Retiming::Stamps);
    }
}

fn write_result(call: &mut Call, block: Value, facts: Value) {
    call.set_results(parts(block.get("content")));
    call.is_error = block.get("is_error").flag();
    call.set_exit_code(call.result.raw().strip_prefix(b"Exit code ").and_then(leading_number));
    if call.is_error && call.result.start(120).lines().take(2).any(|line| line.starts_with("Command timed out after "))
    {
        call.details_mut().stopped = Some(Stop::Timeout);
    }
    let number = |key: &str| facts.get(key).only(Kind::Number).number();
    let reported =
        number("durationMs").or(number("totalDurationMs")).or(number("durationSeconds").map(|seconds| seconds * 1e3));
    if let Some(reported) = reported.and_then(Length::from_fractional_milliseconds) {
        call.details_mut().reported = Some(reported);
    }
    let patch = facts.get("structuredPatch").only(Kind::List);
    if patch.items().next().is_some() {
        call.details_mut().changes = patch.json();
    }
}
