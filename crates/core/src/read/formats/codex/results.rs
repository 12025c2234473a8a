//! The results of the model's calls, and the commands and programs that go on after a result.

use super::outcomes::{leave_out_approval, mark_stopped};
use super::result_header::ResultHeader;
use super::state::{Codex, are_written_together};
use crate::json::{JsonKind, Value};
use crate::read::fields::parts;
use crate::snapshot::{
    BackgroundEnding, Body, Bound, Call, Instant, Interval, Length, NoLengthReason, NodeId, Purpose, Retiming,
    Snapshot, Span,
};

/// A result gives its wall time to a tenth of a second.
const WALL_TIME_ROUNDING: Length = Length::from_milliseconds(100);

impl Codex {
    pub(super) fn read_call_result(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let node = self.open_call_or_new(item.get("call_id"), snapshot);
        let call_written_at = self.calls.open.remove(&node).flatten();
        let content = item.get("output").or(item.get("tools"));
        let fields = content.only(JsonKind::Object);
        snapshot.edit_call(node, |call| {
            call.set_results(parts(fields.get("content").or(content)));
            call.is_error |= fields.get("success").raw() == b"false";
        });
        let header = snapshot[node].call().map(|call| ResultHeader::parse(&call.result)).unwrap_or_default();

        self.set_call_span(node, call_written_at, time, &header, snapshot);
        if let Some(item_span) = self.calls.item_spans.remove(&node) {
            narrow_to_item_span(node, item_span, snapshot);
        }
        self.apply_result_header(node, header, time, snapshot);
        self.read_subagent_result(node, time, snapshot);
    }

    /// A result that answers no open call gets a node of its own.
    fn open_call_or_new(&mut self, id: Value, snapshot: &mut Snapshot) -> NodeId {
        if let Some(node) = self.calls.find(id)
            && self.calls.open.contains_key(&node)
        {
            return node;
        }
        let call = Call { id: id.text(), ..Call::default() };
        self.add_node(Span::ended(None), Body::Call(call), snapshot)
    }

    fn set_call_span(
        &mut self,
        node: NodeId,
        call_written_at: Option<Instant>,
        result_written_at: Option<Instant>,
        header: &ResultHeader,
        snapshot: &mut Snapshot,
    ) {
        let span = snapshot[node].span;
        if span.reason() == Some(NoLengthReason::NeverSettled)
            && self.turn.aborted.is_none()
            && header.stopped.is_some()
        {
            // A later run wrote this result for a call that was killed with Codex.
            snapshot.set_span(node, span.cut_short(NoLengthReason::Repaired));
            return;
        }

        let gap = Span::between(call_written_at, result_written_at).length();
        let ran_longer_than_gap =
            gap.zip(header.wall_time).is_some_and(|(gap, wall_time)| gap + WALL_TIME_ROUNDING < wall_time);
        let was_written_with_result = span.start().is_none()
            && self.may_write_calls_late()
            && are_written_together(call_written_at, result_written_at);
        if ran_longer_than_gap || was_written_with_result {
            snapshot.set_span(node, Span::between(None, result_written_at));
            if let Some(wall_time) = header.wall_time {
                snapshot.edit_call(node, |call| call.details_mut().reported = Some(wall_time));
            }
            self.forget_reply_end(snapshot);
        } else {
            snapshot.set_span(node, Span::between(call_written_at, result_written_at));
            self.close_reply();
        }
        if let Some(reply) = &mut self.reply {
            reply.has_result = true;
        }
        self.transcript.last_stamp = result_written_at;
    }

    /// For a reply whose items were written after a call had run, and so do not show when the reply ended.
    fn forget_reply_end(&self, snapshot: &mut Snapshot) {
        if let Some(reply) = self.reply
            && !reply.has_ended
            && !reply.has_result
        {
            snapshot.set_span(reply.request, snapshot[reply.request].span.cut_short(NoLengthReason::EndNotLogged));
        }
    }

    fn apply_result_header(
        &mut self,
        node: NodeId,
        header: ResultHeader,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        let polled_job = self.calls.polled_jobs.remove(&node);
        let has_exited = self.calls.exited.remove(&node);
        let may_report_on_program =
            snapshot[node].call().is_some_and(|call| matches!(call.purpose, Purpose::Program | Purpose::Wait));
        let program_status = if may_report_on_program { header.program_status } else { None };
        let failed = program_status == Some("failed");

        // How a job ended is put on the call that began it, and so counts once.
        let job_owner = polled_job.as_ref().and_then(|job| self.calls.by_job.get(job)).copied();
        snapshot.edit_call(job_owner.unwrap_or(node), |call| call.set_exit_code(header.exit_code));
        snapshot.edit_call(node, |call| {
            call.is_error |= failed && job_owner.is_none();
            mark_stopped(call, header.stopped);
        });

        if let Some(job_owner) = job_owner {
            if program_status.is_some() || header.exit_code.is_some() {
                let outcome = program_status.unwrap_or("exited");
                let ending = BackgroundEnding { time, outcome: outcome.into(), failed };
                snapshot.end_background(job_owner, ending);
            }
        } else if polled_job.is_none()
            && let Some(job) = header.running_job
        {
            self.calls.by_job.insert(job, node);
            if !has_exited {
                snapshot.start_background(node);
            }
        }
    }
}

fn narrow_to_item_span(call: NodeId, item_span: Span, snapshot: &mut Snapshot) {
    let Some(by_lines) = snapshot[call].span.measured() else { return };
    let Some(by_item) = item_span.measured() else { return };
    // An item may begin a moment before its call's line is written.
    let start = by_item.start().max(by_lines.start());
    let end = by_item.end().min(by_lines.end());
    if let Some(overlap) = Interval::new(start, end) {
        snapshot.retime(call, overlap, Bound::Exact, Retiming::Stamps);
        leave_out_approval(call, snapshot);
    }
}
