//! What the screen told the person. Only such a notice shows that a request failed or was cancelled.

use super::content::opens_with_any;
use super::state::Gemini;
use crate::json::Text;
use crate::snapshot::{Body, Instant, NoteKind, Snapshot, Span};

impl Gemini {
    pub(super) fn read_notice(&mut self, kind: &str, texts: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let first_text = texts.first().cloned().unwrap_or_default();
        if kind == "error" && opens_with_any(&first_text, &["[API Error"]) && self.is_mid_turn(snapshot) {
            let request = self.add_request(time, time, snapshot);
            snapshot.fail_request(request, first_text);
            self.end_turn_early("error", Vec::new(), time, snapshot);
        } else if opens_with_any(&first_text, &["Request cancelled"]) && self.is_mid_turn(snapshot) {
            self.end_turn_early("aborted", texts, time, snapshot);
        } else {
            let parent = self.parent_for_note(snapshot);
            snapshot.add(Some(parent), Span::ended(None), Body::note(NoteKind::Context, kind.into(), texts));
        }
    }

    fn end_turn_early(&mut self, label: &str, texts: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let turn = self.transcript.tracker.open_turn();
        snapshot.add(turn, Span::ended(time), Body::note(NoteKind::Ending, label.into(), texts));
        self.extend_turn_to(time);
        self.transcript.end_turn(snapshot);
        self.transcript.last_stamp = None;
    }
}
