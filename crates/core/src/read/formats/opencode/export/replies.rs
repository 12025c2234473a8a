//! An export's assistant messages. Each is one step, or in early versions all the steps of a turn.

use super::{OpenCodeExport, created_at};
use crate::json::{JsonKind, Text, Value};
use crate::read::fields::milliseconds;
use crate::read::formats::opencode::fields::{error_text, usage};
use crate::read::formats::opencode::steps::StepModel;
use crate::snapshot::{Bound, NoteKind, Snapshot, Span};

impl OpenCodeExport {
    pub(super) fn read_reply(&mut self, info: Value, parts: Value, snapshot: &mut Snapshot) {
        let has_tokens = usage(info.get("tokens"), self.output_counting).is_some();
        let is_version_2 = info.get("content").exists();
        // A command that a person ran has a call and no sign of a request.
        let asks_model =
            count_parts(parts, "tool") == 0 || count_parts(parts, "step-start") > 0 || has_tokens || is_version_2;
        let model = asks_model.then(|| read_model(info));
        self.steps.begin_step(created_at(info), model.clone(), snapshot);
        self.steps.identify_request(info.get("id"), snapshot);
        if is_version_2 {
            self.steps.time_request(info, snapshot);
        }
        let last_stamp_before_parts = self.steps.transcript.last_stamp;
        self.read_reply_parts(parts, model, snapshot);
        if count_parts(parts, "step-finish") == 0 {
            self.steps.read_usage(info, self.output_counting, snapshot);
        }
        let end = info.get("time").get("completed");
        self.time_compaction_by_summary(info, end, snapshot);
        let error = info.get("error");
        let finish_reason = info.get("finish");
        let was_repaired = is_version_2 && end.exists() && !has_tokens && !finish_reason.exists();
        if error.exists() {
            self.steps.fail_step(error, milliseconds(end), snapshot);
            self.has_ended_early = true;
        } else if was_repaired {
            self.steps.undo_repair(last_stamp_before_parts, snapshot);
        } else if end.exists() {
            self.steps.finish_step(finish_reason, milliseconds(end), snapshot);
        }
    }

    fn read_reply_parts(&mut self, parts: Value, model: Option<StepModel>, snapshot: &mut Snapshot) {
        let mut finish_reason = None;
        for part in parts.items() {
            let kind = part.get("type").string();
            match &*kind {
                // Early versions put all of a turn's steps in one message, and stamp none of them.
                "step-start" => {
                    if let Some(reason) = finish_reason.take() {
                        let last_stamp = self.steps.transcript.last_stamp;
                        self.steps.finish_step(reason, last_stamp, snapshot);
                        self.steps.begin_step(last_stamp, model.clone(), snapshot);
                    }
                }
                "step-finish" => {
                    self.steps.read_usage(part, self.output_counting, snapshot);
                    finish_reason = Some(part.get("reason"));
                }
                "text" | "reasoning" | "tool" => self.steps.read_part(&kind, part, snapshot),
                "snapshot" | "patch" => {}
                "retry" => {
                    let error = error_text(part.get("error"));
                    self.steps.add_note(NoteKind::Retry, Text::default(), vec![error], created_at(part), snapshot);
                }
                other => {
                    self.steps.add_note(NoteKind::Context, other.into(), vec![part.json()], None, snapshot);
                }
            }
        }
    }

    /// In OpenCode 1 a compaction has the times of the next reply, if that reply is its summary.
    fn time_compaction_by_summary(&mut self, reply: Value, end: Value, snapshot: &mut Snapshot) {
        let Some(compaction) = self.compaction_awaiting_summary.take() else { return };
        let is_summary = reply.get("summary").raw() == b"true";
        if is_summary {
            snapshot.set_span(compaction, Span::between(created_at(reply), milliseconds(end)));
            snapshot.edit(compaction).bound = Bound::AtMost;
        }
    }
}

fn count_parts(parts: Value, kind: &str) -> usize {
    parts.items().filter(|part| part.get("type").is(kind)).count()
}

fn read_model(info: Value) -> StepModel {
    let model = info.get("model").only(JsonKind::Object);
    StepModel {
        id: info.get("modelID").or(model.get("id")).text(),
        provider: info.get("providerID").or(model.get("providerID")).text(),
    }
}
