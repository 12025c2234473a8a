//! Codex's rollouts: lines of `{timestamp, type, payload}`, or in the oldest, bare items with no stamps.

mod calls;
mod copied;
mod header;
mod look_alikes;
mod ordinals;
mod outcomes;
mod programs;
mod prompts;
mod replies;
mod result_header;
mod results;
mod state;
mod subagents;
mod tokens;
mod turns;
mod vocabulary;

use crate::Error;
use crate::json::{JsonKind, Value};
use crate::read::fields::{date, work_id};
use crate::read::format::{Format, Home, Registration};
use crate::read::transcript;
use crate::snapshot::{Instant, ServiceTier, Snapshot, WorkId};
use header::is_bare_header;
use state::Codex;

const NAME: &str = "Codex";

/// Events that repeat an item, or say nothing of the work.
const UNUSED_EVENTS: &[&str] = &[
    "agent_message",
    "agent_reasoning",
    "agent_reasoning_raw_content",
    "context_compacted",
    "dynamic_tool_call_request",
    "dynamic_tool_call_response",
    "entered_review_mode",
    "exited_review_mode",
    "guardian_assessment",
    "item_started",
    "thread_goal_updated",
    "thread_rolled_back",
    "undo_completed",
    "view_image_tool_call",
];

pub(super) const FORMAT: Registration = Registration {
    vocabulary: vocabulary::VOCABULARY,
    homes: &[Home::new("CODEX_HOME", ".codex", "sessions"), Home::new("CODEX_HOME", ".codex", "archived_sessions")],
    relatives: subagents::relatives,
    has_child_sessions: true,
    look_alikes: look_alikes::LOOK_ALIKES,
    ..Registration::new(NAME, recognise)
};

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let has_known_type =
        matches!(&*record.get("type").string(), "session_meta" | "response_item" | "event_msg" | "turn_context");
    let is_codex = (has_known_type && record.get("payload").exists()) || is_bare_header(record);
    if is_codex { Some(Box::<Codex>::default()) } else { None }
}

impl Format for Codex {
    fn read(&mut self, record: Value, line_number: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::set_format(snapshot, NAME);
        self.ordinals.warn_of_gap(record, line_number, snapshot);
        let payload = record.get("payload");
        let written_at = self.stamp(record);
        let revision_before = snapshot.revision();
        self.follow_copied_history(record, written_at, snapshot);
        let time = if snapshot.inheriting { None } else { written_at };
        match &*record.get("type").string() {
            "session_meta" => self.read_header(payload, written_at, snapshot),
            "turn_context" => self.read_turn_context(payload, time, snapshot),
            "response_item" => self.read_item(payload, time, snapshot),
            "event_msg" => self.read_event(payload, time, snapshot),
            "token_usage_record" => self.read_usage_record(payload, time, snapshot),
            "compacted" => self.read_compaction(payload, time, snapshot),
            "inter_agent_communication" => self.read_agent_message(payload, time, snapshot),
            "world_state" | "inter_agent_communication_metadata" | "session_state" => {}
            "" if is_bare_header(record) => self.read_header(record, written_at, snapshot),
            "" if record.get("record_type").exists() => {}
            kind if payload.exists() => snapshot.warnings.count_unknown_type(kind),
            _ => self.read_item(record, time, snapshot),
        }
        copied::clear_copied_spans(revision_before, snapshot);
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        if !self.has_task_events && !snapshot.inheriting {
            self.transcript.flush(snapshot);
        }
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        date(record.get("timestamp"))
    }

    /// Not every version logs a response's id, so the response's first item stands for that id.
    fn work_id(&self, record: Value) -> Option<WorkId> {
        let item = record.get("payload").only(JsonKind::Object);
        let first_part = item.get("content").only(JsonKind::List).first();
        let text = first_part.only(JsonKind::Object).get("text");
        let candidates = [item.get("id"), item.get("call_id"), item.get("encrypted_content"), text];
        let id = candidates.into_iter().find(|candidate| candidate.kind() == JsonKind::String)?;
        work_id(id, self.stamp(record))
    }
}

impl Codex {
    /// Text is logged both as an item and as an `event_msg`, and is taken from the item.
    fn read_item(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        match &*item.get("type").string() {
            "message" if item.get("role").is("assistant") => self.read_assistant_message(item, time, snapshot),
            "message" => self.read_prompt(item, time, snapshot),
            "agent_message" => self.read_agent_message(item, time, snapshot),
            "reasoning" => self.read_reasoning(item, time, snapshot),
            "additional_tools" | "ghost_snapshot" | "compaction" | "compaction_summary" | "context_compaction"
            | "other" => {}
            kind if kind.ends_with("_output") => self.read_call_result(item, time, snapshot),
            kind => match kind.strip_suffix("_call") {
                Some(call_kind) => self.start_call(call_kind, item, time, snapshot),
                None => snapshot.warnings.count_unknown_type(kind),
            },
        }
    }

    fn read_event(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        match &*event.get("type").string() {
            "task_started" | "turn_started" => self.start_task(event, time, snapshot),
            "task_complete" | "turn_complete" => self.end_task(event, time, snapshot),
            "turn_aborted" => self.abort_task(event, time, snapshot),
            "error" => self.fail_turn(event.get("message"), time, snapshot),
            "user_message" => self.confirm_prompt(event.get("message"), time, snapshot),
            "token_count" => self.read_token_count(event.get("info"), time, snapshot),
            "thread_settings_applied" => {
                let tier = event.get("thread_settings").get("service_tier").only(JsonKind::String);
                self.billing.tier = ServiceTier::named(&tier.string());
            }
            "thread_name_updated" => snapshot.about.title = event.get("thread_name").text(),
            "sub_agent_activity" => self.read_subagent_activity(event.get("event_id"), event, time, snapshot),
            "item_completed" => self.read_completed_item(event, time, snapshot),
            kind if kind.ends_with("_end") => {
                if let Some(call) = self.calls.find(event.get("call_id")) {
                    self.read_outcome(call, event, time, snapshot);
                }
            }
            kind if kind.ends_with("_begin") || UNUSED_EVENTS.contains(&kind) => {}
            kind => snapshot.warnings.count_unknown_type(kind),
        }
    }

    fn read_completed_item(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let item = event.get("item");
        match &*item.get("type").string() {
            "UserMessage" => self.confirm_prompt(item.get("content"), time, snapshot),
            "SubAgentActivity" => self.read_subagent_activity(item.get("id"), item, time, snapshot),
            "AgentMessage" | "Reasoning" => self.note_first_token(event),
            "ExitedReviewMode" => self.turn.awaits_review_result = true,
            "Plan" | "ContextCompaction" | "HookPrompt" | "ImageGeneration" | "EnteredReviewMode" | "Extension"
            | "Sleep" => {}
            kind => self.read_completed_call(kind, event, time, snapshot),
        }
    }
}
