//! Steps, from the parts of a reply. A step's stamps take in its calls, so its request ends where the last of them begins.

use super::calls;
use super::fields::{error_text, made_at, usage};
use super::subagents::Subagents;
use crate::json::{Kind, Text, Value};
use crate::read::fields::{milliseconds, work_id};
use crate::read::transcript::{Transcript, add_bound, request};
use crate::snapshot::{Billing, Body, Bound, Instant, Interval, NodeId, NoteKind, Reason, Snapshot, Span, Stamps};

pub(super) const NAME: &str = "OpenCode";
/// How many calls a late one is moved ahead of, at most.
const REACH: usize = 256;

pub(super) fn describe(snapshot: &mut Snapshot) {
    (snapshot.about.format, snapshot.about.stamps) = (NAME.into(), Stamps::TrueSpans);
}

struct Reply {
    step: NodeId,
    /// There is none for a command that a person ran.
    request: Option<NodeId>,
    /// The last stamp of what the model wrote.
    spoke_until: Option<Instant>,
    /// Its request is taken to end where its last call begins. In OpenCode 2 the model may write on after that.
    ends_at_calls: bool,
    has_text: bool,
    has_calls: bool,
    was_refused: bool,
}

#[derive(Default)]
pub(super) struct Replies {
    pub transcript: Transcript,
    pub subagents: Subagents,
    reply: Option<Reply>,
    /// The last step left the model nothing to answer.
    pub is_answered: bool,
}

impl Replies {
    pub fn is_open(&self) -> bool {
        self.reply.is_some()
    }

    /// That of the open step.
    pub fn request(&self) -> Option<NodeId> {
        self.reply.as_ref()?.request
    }

    pub fn saw(&mut self, time: Option<Instant>) {
        self.transcript.last = self.transcript.last.max(time);
    }

    /// Ends the turn at its last stamp. With a step unfinished, OpenCode was killed some time after that.
    pub fn end_turn(&mut self, snapshot: &mut Snapshot) {
        if let Some(reply) = self.reply.take() {
            for id in [reply.step].into_iter().chain(self.transcript.ledger.open_turn()) {
                snapshot.edit(id).bound = Bound::AtLeast;
            }
            snapshot.abandon_backgrounds();
        }
        self.transcript.end_turn(snapshot);
    }

    /// `model` and its provider are `None` if no model was asked.
    pub fn begin(&mut self, start: Option<Instant>, model: Option<(Text, Text)>, snapshot: &mut Snapshot) {
        if self.is_open() {
            self.end_turn(snapshot);
        }
        if self.transcript.ledger.open_turn().is_none() {
            // A stream has no prompt, so its turn begins with its first step.
            self.transcript.ledger.start_turn(snapshot, None, Span::started(start));
        }
        let step = self.transcript.ledger.start_step(snapshot, None, None, Span::started(start));
        let request = model.map(|(model, provider)| {
            let id = add_bound(snapshot, step, start, request(model));
            snapshot.edit_request(id, |request| request.provider = provider);
            id
        });
        (self.transcript.ledger.step_is_fresh, self.transcript.last, self.is_answered) = (false, start, false);
        self.reply = Some(Reply {
            step,
            request,
            spoke_until: None,
            ends_at_calls: true,
            has_text: false,
            has_calls: false,
            was_refused: false,
        });
    }

    /// Gives the open step's request its message's id. The id holds its own stamp, and is the same in both outputs.
    pub fn identify(&self, message_id: Value, snapshot: &mut Snapshot) {
        let Some(request) = self.request() else { return };
        let made = made_at(message_id, snapshot[request].span.start());
        snapshot.set_work_id(request, work_id(message_id, made.or(snapshot[request].span.start())));
    }

    /// For OpenCode 2's export, which stamps the open step's request itself.
    pub fn time_request(&mut self, message: Value, snapshot: &mut Snapshot) {
        let time = message.get("time");
        let Some(reply) = &mut self.reply else { return };
        reply.ends_at_calls = false;
        let Some(request) = reply.request else { return };
        snapshot.edit_request(request, |request| request.first_token = milliseconds(time.get("firstToken")));
        // A request that was refused or stopped has no end of its stream.
        let failed_at = if message.get("error").exists() { time.get("completed") } else { time.missing() };
        if let Some(end) = milliseconds(time.get("streamed").or(failed_at)) {
            snapshot.settle(request, Some(end));
            snapshot.edit(request).bound = Bound::Exact;
            self.saw(Some(end));
        }
    }

    /// Reads text, reasoning or a call.
    pub fn read_part(&mut self, kind: &str, part: Value, snapshot: &mut Snapshot) {
        let Some(reply) = &mut self.reply else { return };
        let time = part.get("time");
        let mut said = milliseconds(time.get("end").or(time.get("start")));
        match (kind, part.get("text").text()) {
            ("tool", _) => {
                let node = add_call(part, reply.step, &mut self.subagents, snapshot);
                reply.ends_at_calls &= !calls::is_of_version_2_stream(part);
                (reply.has_calls, said) = (true, snapshot[node].span.start());
                reply.was_refused |= snapshot[node].call().is_some_and(calls::was_refused);
                self.transcript.last = self.transcript.last.max(snapshot[node].span.end());
            }
            (_, text) if text.is_empty() => {}
            ("reasoning", text) => {
                if let Some(id) = reply.request {
                    snapshot.edit_request(id, |request| add_paragraph(&mut request.reasoning, text));
                }
            }
            (_, text) => {
                let request = reply.request.filter(|_| !std::mem::replace(&mut reply.has_text, true));
                snapshot.add(Some(reply.step), Span::ended(said), Body::reply(vec![text], request));
            }
        }
        reply.spoke_until = reply.spoke_until.max(said);
        if let Some(request) = reply.request.filter(|_| reply.ends_at_calls && reply.has_calls && said.is_some()) {
            snapshot.settle(request, reply.spoke_until);
        }
        self.saw(said);
    }

    /// Takes back the ends that a later start of OpenCode 2 wrote for the open step's calls.
    pub fn undo_repair(&mut self, killed_after: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(reply) = &self.reply else { return };
        let calls: Vec<NodeId> =
            snapshot.children(Some(reply.step)).filter(|id| snapshot[*id].call().is_some()).collect();
        self.transcript.last = killed_after;
        for id in calls {
            if snapshot[id].call().is_some_and(|call| call.result.starts_with("Tool execution interrupted")) {
                snapshot.set_span(id, snapshot[id].span.cut_short(Reason::Repaired));
            }
            self.saw(snapshot[id].stamps().map(Interval::end));
        }
    }

    /// Adds a call to the step that has just ended.
    pub fn add_late_call(&mut self, part: Value, snapshot: &mut Snapshot) {
        let step = self.transcript.ledger.last_step().unwrap_or_else(|| self.transcript.ledger.here(snapshot));
        add_call(part, step, &mut self.subagents, snapshot);
    }

    /// `counts` has the `tokens` and the `cost` of the open step's request.
    pub fn count(&self, counts: Value, is_early: bool, snapshot: &mut Snapshot) {
        if let Some(id) = self.request().filter(|id| snapshot[*id].usage().is_none()) {
            snapshot.edit_request(id, |request| {
                request.usage = usage(counts.get("tokens"), is_early);
                request.billing = Billing::logged(counts.get("cost").number());
            });
        }
    }

    pub fn finish(&mut self, reason: Value, end: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(reply) = self.reply.take() else { return };
        if let Some(request) = reply.request.filter(|id| snapshot[*id].span.end().is_none()) {
            snapshot.settle(request, end);
        }
        if let Some(request) = reply.request.filter(|_| reason.is("length")) {
            snapshot.edit_request(request, |request| request.reached_limit = true);
        }
        if reason.is("length") || reason.is("content-filter") {
            self.add_note(NoteKind::Ending, reason.text(), Vec::new(), end, snapshot);
        }
        if reply.was_refused && reason.exists() {
            self.add_note(NoteKind::Ending, "aborted".into(), Vec::new(), end, snapshot);
        }
        // Some providers say `stop` after calls too, and OpenCode goes on.
        let goes_on = reason.is("tool-calls") || (reply.has_calls && reply.request.is_some());
        self.is_answered = reply.was_refused || !goes_on;
        self.transcript.ledger.end_step(snapshot, |span| span.settled(end));
        self.saw(end);
    }

    /// Ends the step, if there is one, in an error or an abort. It is one failure: the request's, or else the note's.
    pub fn fail(&mut self, error: Value, end: Option<Instant>, snapshot: &mut Snapshot) {
        let request = self.request();
        let text = error_text(error);
        let fields = error.only(Kind::Object);
        let is_abort = fields.get("name").is("MessageAbortedError") || fields.get("type").is("aborted");
        if let Some(id) = request {
            snapshot.edit_request(id, |request| match is_abort {
                true => request.interrupted = true,
                false => (request.failed, request.failure) = (true, text.clone()),
            });
        }
        let label = if is_abort { "aborted" } else { "error" };
        let note = self.add_note(NoteKind::Ending, label.into(), vec![text], end, snapshot);
        snapshot.edit_note(note, |note| note.failed = !is_abort && request.is_none());
        self.finish(error.missing(), end, snapshot);
        self.is_answered = true;
    }

    pub fn add_note(
        &mut self,
        kind: NoteKind,
        label: Text,
        parts: Vec<Text>,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        let place = self.transcript.ledger.here(snapshot);
        snapshot.add(Some(place), Span::ended(time), Body::note(kind, label, parts))
    }
}

fn add_call(part: Value, step: NodeId, subagents: &mut Subagents, snapshot: &mut Snapshot) -> NodeId {
    let span = calls::span(part);
    let call = calls::call(part, snapshot);
    let node = snapshot.insert(Some(step), first_begun_after(span.start(), step, snapshot), span, Body::Call(call));
    // It begins before any wait for permission.
    snapshot.edit(node).bound = Bound::AtMost;
    calls::add_sub_calls(part, node, snapshot);
    subagents.note_call(part, node, snapshot);
    node
}

/// The stream tells of a call when it ends, so it goes before those that began after it.
fn first_begun_after(start: Option<Instant>, step: NodeId, snapshot: &Snapshot) -> Option<NodeId> {
    let earlier = std::iter::successors(snapshot[step].links.last_child, |id| snapshot[*id].links.previous);
    let is_later =
        |id: &NodeId| start.is_some() && snapshot[*id].call().is_some() && snapshot[*id].span.start() > start;
    earlier.take(REACH).take_while(is_later).last()
}

fn add_paragraph(whole: &mut Text, paragraph: Text) {
    if whole.is_empty() {
        *whole = paragraph;
    } else {
        whole.extend(&"\n\n".into());
        whole.extend(&paragraph);
    }
}
