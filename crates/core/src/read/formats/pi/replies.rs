//! The model's replies. A reply's own stamp is when it was asked for, and its entry's is when it was whole.

use super::messages::{blocks, call_of, duration, request_of, texts_of};
use super::state::{AT_ONCE, Pi, Progress};
use crate::json::{Kind, Text, Value};
use crate::read::fields::{milliseconds, parts};
use crate::read::transcript::{add_bound, add_reply};
use crate::snapshot::{Body, Bound, Instant, Length, NodeId, NoteKind, Reason, Snapshot, Span};

/// A longer silence before a request is no wait to retry, nor any other part of a turn.
const LONGEST_WAIT: Length = Length::from_milliseconds(300_000);
/// No request is sent and stopped as quickly as this.
const NO_REQUEST: Length = Length::from_milliseconds(5);
/// In nanoseconds. An entry may be written this long after the next request has begun.
const WRITING: i64 = 50_000_000;

/// When a person stops a call, pi writes an empty reply for the request that would have followed.
fn was_never_sent(message: Value) -> bool {
    let is_empty = message.get("content").only(Kind::List).items().next().is_none();
    message.get("stopReason").is("aborted") && is_empty && duration(message).is_some_and(|length| length <= NO_REQUEST)
}

impl Pi {
    pub(super) fn read_reply(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        if let Some(turn) = self.transcript.ledger.open_turn().filter(|_| was_never_sent(message)) {
            let ending = Body::note(NoteKind::Ending, "aborted".into(), parts(message.get("errorMessage")).collect());
            snapshot.add(Some(turn), Span::ended(time), ending);
            self.transcript.last = time;
            self.progress = Progress::Finished;
            return;
        }
        let asked = milliseconds(message.get("timestamp"));
        let step = self.step_for(asked, snapshot);
        let last = self.transcript.last;
        let facts = request_of(message);
        let never_runs = facts.failed || facts.interrupted;
        self.model = facts.model.clone();
        self.provider = facts.provider.clone();
        let request = snapshot.add(Some(step), Span::between(asked.or(last), time), Body::Request(Box::new(facts)));
        // If the entry before it was written late, this one may have been too.
        if asked.is_none_or(|asked| Some(asked.shifted(WRITING)) < last) {
            snapshot.edit(request).bound = Bound::AtMost;
        }
        let texts = texts_of(message);
        if !texts.is_empty() {
            add_reply(snapshot, request, texts, time);
        }
        (self.transcript.last, self.progress) = (time, Progress::Finished);
        for block in blocks(message, "toolCall") {
            let call = Body::Call(call_of(block, snapshot));
            if never_runs {
                // OpenClaw writes a result for it all the same.
                let node = snapshot.add(Some(step), Span::unknown(Reason::NeverRan), call);
                self.open_calls.insert(block.get("id").hash(), node);
            } else {
                self.open_calls.insert(block.get("id").hash(), add_bound(snapshot, step, time, call));
                self.progress = Progress::Working;
            }
        }
        let reason = message.get("stopReason");
        if never_runs || (reason.is("length") && self.progress == Progress::Finished) {
            let note = Body::note(NoteKind::Ending, reason.text(), parts(message.get("errorMessage")).collect());
            let ending = snapshot.add(snapshot[step].links.parent, Span::ended(time), note);
            self.progress = if reason.is("error") { Progress::Failed(ending) } else { Progress::Finished };
        }
    }

    /// A try that follows a failure is of the same step. A reply long after the last word was woken, and begins a turn.
    fn step_for(&mut self, asked: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        let last = self.transcript.last;
        let step = self.transcript.ledger.open_step();
        match (self.progress, step) {
            (Progress::Failed(ending), Some(step)) if !self.transcript.is_silent_for(LONGEST_WAIT, asked) => {
                snapshot.edit_note(ending, |note| (note.kind, note.label) = (NoteKind::Retry, Text::default()));
                snapshot.edit(ending).bound = Bound::AtMost;
                snapshot.set_span(ending, Span::between(last, asked));
                snapshot.move_under(ending, step);
                return step;
            }
            (Progress::Working, _) if !self.transcript.is_silent_for(LONGEST_WAIT, asked) => {}
            (_, Some(_)) if !self.transcript.is_silent_for(AT_ONCE, asked) => {}
            _ => self.begin_turn(asked, snapshot),
        }
        self.transcript.begin_step(snapshot, asked.or(self.transcript.last))
    }
}
