//! The model's calls, their results, and the commands and programs that go on after them.

use super::result_header::{self, Job, Output};
use super::state::{Calls, Codex, is_burst};
use crate::json::{Kind, Skim, Text, Value};
use crate::read::fields::{leading_number, parts};
use crate::read::transcript::{self, add_bound};
use crate::read::true_length;
use crate::snapshot::{
    Body, Bound, Call, Instant, Interval, Length, NodeId, Purpose, Reason, Retiming, Snapshot, Span, Stop,
};

/// A result gives its wall time to a tenth of a second.
const WALL_TIME_ROUNDING: Length = Length::from_milliseconds(100);
/// Stamps that lie this much further apart than an item's own length have a wait between them.
const SHORTEST_WAIT: Length = Length::from_milliseconds(50);

impl Calls {
    pub fn find(&self, id: Value) -> Option<NodeId> {
        self.by_id.get(&id.hash()).copied()
    }
}

/// A call's purpose, and the job that it asks after.
pub(super) fn purpose(name: &str, arguments: &Text) -> (Purpose, Option<Job>) {
    let skim = matches!(name, "wait" | "write_stdin").then(|| Skim::of(arguments)).flatten();
    let argument = |name: &str| {
        skim.as_ref().map(|skim| skim.root().get(name).payload().start(80)).filter(|text| !text.is_empty())
    };
    match name {
        "exec" => (Purpose::Program, None),
        "request_user_input" => (Purpose::Question, None),
        "spawn_agent" => (Purpose::Subagent, None),
        "wait" | "wait_agent" => (Purpose::Wait, argument("cell_id").map(Job::Cell)),
        "write_stdin" => {
            (argument("chars").map_or(Purpose::Wait, |_| Purpose::Tool), argument("session_id").map(Job::Process))
        }
        _ => (Purpose::Tool, None),
    }
}

impl Codex {
    /// `sort` names a call that has no name of its own, such as `web_search`.
    pub(super) fn start_call(&mut self, sort: &str, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let request = self.request_of_item(time, snapshot);
        let (Some(step), id) = (snapshot[request].links.parent, item.get("call_id")) else { return };
        let name = if item.get("name").exists() { item.get("name").name() } else { sort.into() };
        let arguments = item.get("arguments").or(item.get("input")).or(item.get("action")).payload();
        // An MCP server's tool can have the name of one of Codex's own.
        let is_own = !item.get("namespace").name().starts_with("mcp__");
        let (purpose, job) = if is_own { purpose(&name, &arguments) } else { (Purpose::Tool, None) };
        let call = Call { purpose, ..transcript::tool(snapshot, &name, id.or(item.get("id")).text(), arguments) };
        let node = if !id.exists() {
            // The provider ran it, and it is logged once, when it is over.
            snapshot.add(Some(step), Span::ended(time), Body::Call(call))
        } else if self.writes_late() || self.turn.aborted.is_some() {
            let node = add_bound(snapshot, step, None, Body::Call(call));
            snapshot.edit(node).span = Span::unknown(Reason::StartNotLogged);
            node
        } else {
            add_bound(snapshot, step, time, Body::Call(call))
        };
        if id.or(item.get("id")).exists() {
            self.calls.by_id.insert(id.or(item.get("id")).hash(), node);
            self.calls.open.insert(node, time);
        }
        self.calls.polls.extend(job.map(|job| (node, job)));
        self.programs.extend((purpose == Purpose::Program).then_some(node));
    }

    pub(super) fn settle_call(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let id = item.get("call_id");
        let content = item.get("output").or(item.get("tools"));
        let open = self.calls.find(id).and_then(|node| self.calls.open.remove_entry(&node));
        let (node, written) = open.unwrap_or_else(|| {
            let place = self.transcript.ledger.here(snapshot);
            let call = Call { id: id.text(), ..Call::default() };
            (snapshot.add(Some(place), Span::ended(None), Body::Call(call)), None)
        });
        let fields = content.only(Kind::Object);
        let mut output = Output::default();
        snapshot.edit_call(node, |call| {
            call.set_results(parts(fields.get("content").or(content)));
            call.is_error |= fields.get("success").raw() == b"false";
            output = Output::of(&call.result);
        });
        self.time_call(node, written, time, &output, snapshot);
        if let Some(stamped) = self.calls.stamped.remove(&node) {
            use_item_stamps(node, stamped, snapshot);
        }
        self.read_output(node, output, time, snapshot);
        self.read_subagent_result(node, time, snapshot);
    }

    fn time_call(
        &mut self,
        node: NodeId,
        written: Option<Instant>,
        time: Option<Instant>,
        output: &Output,
        snapshot: &mut Snapshot,
    ) {
        let span = snapshot[node].span;
        if span.reason() == Some(Reason::NeverSettled) && self.turn.aborted.is_none() && output.stopped.is_some() {
            // A later run wrote this for a call that was killed with Codex.
            return snapshot.set_span(node, span.cut_short(Reason::Repaired));
        }
        let gap = Span::between(written, time).length();
        let ran_longer = gap.zip(output.wall_time).is_some_and(|(gap, ran)| gap + WALL_TIME_ROUNDING < ran);
        let is_late = ran_longer
            || (span.start().is_none()
                && (self.writes_late() || self.turn.aborted.is_some())
                && is_burst(written, time));
        snapshot.set_span(node, Span::between(written.filter(|_| !is_late), time));
        if is_late && let Some(ran) = output.wall_time {
            snapshot.edit_call(node, |call| call.details_mut().reported = Some(ran));
        }
        if let Some(reply) = &mut self.reply {
            if is_late && !reply.has_ended && !reply.has_result {
                // Its items were written after the call had run, so they do not show when it ended.
                snapshot.set_span(reply.request, snapshot[reply.request].span.cut_short(Reason::EndNotLogged));
            }
            (reply.is_open, reply.has_result) = (reply.is_open && is_late, true);
        }
        self.transcript.last = time;
    }

    fn read_output(&mut self, node: NodeId, output: Output, time: Option<Instant>, snapshot: &mut Snapshot) {
        let polled = self.calls.polls.remove(&node);
        let has_exited = self.calls.exited.remove(&node);
        let is_program =
            snapshot[node].call().is_some_and(|call| matches!(call.purpose, Purpose::Program | Purpose::Wait));
        let script = output.script.filter(|_| is_program);
        let failed = script == Some("failed");
        // How a job ended is told of the call that began it, and so counts once.
        let owner = polled.as_ref().and_then(|job| self.calls.jobs.get(job)).copied();
        snapshot.edit_call(owner.unwrap_or(node), |call| call.set_exit_code(output.exit_code));
        snapshot.edit_call(node, |call| {
            call.is_error |= failed && owner.is_none();
            stop(call, output.stopped);
        });
        if let Some(owner) = owner {
            if let Some(outcome) = script.or(output.exit_code.map(|_| "exited")) {
                snapshot.end_background(owner, time, outcome.into(), failed);
            }
        } else if let Some(job) = output.goes_on_as.filter(|_| polled.is_none()) {
            self.calls.jobs.insert(job, node);
            if !has_exited {
                snapshot.start_background(node);
            }
        }
    }

    /// Reads the event or item that says how one of the model's own calls went.
    pub(super) fn read_outcome(
        &mut self,
        node: NodeId,
        outcome: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        snapshot.edit_call(node, |call| note_outcome(call, outcome));
        self.read_subagent_outcome(node, outcome, time, snapshot);
        if outcome.get("exit_code").exists() && !snapshot.end_background(node, time, "exited".into(), false) {
            self.calls.exited.extend(self.calls.open.contains_key(&node).then_some(node));
        }
    }
}

fn use_item_stamps(call: NodeId, stamped: Span, snapshot: &mut Snapshot) {
    let Some((logged, stamped)) = snapshot[call].span.measured().zip(stamped.measured()) else { return };
    // An item may begin a moment before its call's line is written.
    let inside = Interval::new(stamped.start().max(logged.start()), stamped.end().min(logged.end()));
    if let Some(inside) = inside {
        snapshot.retime(call, inside, Bound::Exact, Retiming::Stamps);
        leave_out_approval(call, snapshot);
    }
}

/// An item's start is stamped before any wait for approval, and its own `duration` begins after that.
pub(super) fn leave_out_approval(call: NodeId, snapshot: &mut Snapshot) {
    let reported = snapshot[call].details().and_then(|details| details.reported);
    if let Some(reported) = reported.filter(|reported| Some(*reported + SHORTEST_WAIT) < snapshot[call].span.length()) {
        true_length::apply(call, reported, snapshot);
    }
}

fn stop(call: &mut Call, stop: Option<Stop>) {
    if stop.is_some() {
        call.details_mut().stopped = stop;
        call.is_error |= stop == Some(Stop::Timeout);
    }
}

/// What a tool says of its own run.
pub(super) fn note_outcome(call: &mut Call, outcome: Value) {
    let duration = outcome.get("duration").only(Kind::Object);
    let code = leading_number(outcome.get("exit_code").raw());
    let status = outcome.get("status");
    let result = outcome.get("result").only(Kind::Object);
    let error = outcome.get("error").or(result.get("Err"));
    call.set_exit_code(code);
    // A command that exited non-zero is "failed" too, and has its own quieter mark.
    call.is_error |= status.is("declined")
        || (code.is_none() && (status.is("failed") || error.exists() || outcome.get("success").raw() == b"false"))
        || result.get("Ok").only(Kind::Object).or(result).get("isError").raw() == b"true";
    let has_timed_out = error.payload().start(1000).contains("timed out awaiting");
    let printed = outcome.get("formatted_output").payload().start(40);
    stop(call, result_header::timeout(code, &printed).or(has_timed_out.then_some(Stop::Timeout)));
    if outcome.get("changes").exists() {
        call.details_mut().changes = outcome.get("changes").json();
    }
    if let Some(seconds) = duration.get("secs").whole() {
        let nanoseconds =
            seconds.saturating_mul(1_000_000_000).saturating_add(duration.get("nanos").whole().unwrap_or(0));
        call.details_mut().reported = Some(Length::from_nanoseconds(nanoseconds));
    }
}
