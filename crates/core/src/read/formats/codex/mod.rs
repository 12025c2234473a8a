//! Codex's rollouts: lines of `{timestamp, type, payload}`, or in the oldest, bare items with no stamps.

mod calls;
mod copied;
mod look_alikes;
mod ordinals;
mod programs;
mod prompts;
mod replies;
mod result_header;
mod state;
mod subagents;
mod tokens;
mod turns;
mod vocabulary;

use crate::Error;
use crate::json::{Kind, Value};
use crate::read::fields::{date, work_id};
use crate::read::format::{Format, Home, Registration};
use crate::read::transcript;
use crate::snapshot::{Instant, ServiceTier, SetupKind, Snapshot, WorkId};
use state::Codex;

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
    ..Registration::new("Codex", recognise)
};

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let is_known =
        matches!(&*record.get("type").name(), "session_meta" | "response_item" | "event_msg" | "turn_context");
    ((is_known && record.get("payload").exists()) || is_bare_header(record))
        .then(|| Box::<Codex>::default() as Box<dyn Format>)
}

fn is_bare_header(record: Value) -> bool {
    let is_string = |field: &str| record.get(field).kind() == Kind::String;
    is_string("id")
        && is_string("timestamp")
        && record.get("type").is_missing()
        && !record.get("instructions").is_missing()
}

impl Format for Codex {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::describe(snapshot, "Codex");
        self.ordinals.follow(record, line, snapshot);
        let payload = record.get("payload");
        let written = self.stamp(record);
        let before = snapshot.revision();
        self.follow_copy(record, written, snapshot);
        let time = written.filter(|_| !snapshot.inheriting);
        match &*record.get("type").name() {
            "session_meta" => self.read_header(payload, written, snapshot),
            "turn_context" => self.read_context(payload, time, snapshot),
            "response_item" => self.read_item(payload, time, snapshot),
            "event_msg" => self.read_event(payload, time, snapshot),
            "token_usage_record" => self.read_usage_record(payload, time, snapshot),
            "compacted" => self.read_compaction(payload, time, snapshot),
            "inter_agent_communication" => self.read_agent_message(payload, time, snapshot),
            "world_state" | "inter_agent_communication_metadata" | "session_state" => {}
            "" if is_bare_header(record) => self.read_header(record, written, snapshot),
            "" if record.get("record_type").exists() => {}
            kind if payload.exists() => snapshot.warnings.pass_over(kind),
            _ => self.read_item(record, time, snapshot),
        }
        copied::forget_stamps(before, snapshot);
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

    /// Not every version logs a response's id, so the first item that it wrote stands for that.
    fn work_id(&self, record: Value) -> Option<WorkId> {
        let item = record.get("payload").only(Kind::Object);
        let text = item.get("content").only(Kind::List).first().only(Kind::Object).get("text");
        let names = [item.get("id"), item.get("call_id"), item.get("encrypted_content"), text];
        work_id(names.into_iter().find(|name| name.kind() == Kind::String)?, self.stamp(record))
    }
}

impl Codex {
    fn read_header(&mut self, header: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let about = &mut snapshot.about;
        if about.id.is_empty() {
            (about.id, about.created, about.folder) = (header.get("id").text(), time, header.get("cwd").text());
            subagents::read_descent(header, about);
            let instructions =
                header.get("base_instructions").only(Kind::Object).get("text").or(header.get("instructions"));
            about.add_setup(SetupKind::System, 1, instructions.only(Kind::String).text());
            self.history.begin(header, snapshot);
        } else if header.get("id").hash() != about.id.hash() {
            // The copied history begins with the parent's own header.
            snapshot.inheriting |= snapshot.is_empty();
            return;
        }
        self.provider = header.get("model_provider").text();
        let version = header.get("cli_version").name();
        let minor = version.strip_prefix("0.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
        self.is_old_version = minor.is_some_and(|minor| (1..66).contains(&minor));
    }

    /// Text is also logged as an `event_msg`, and is taken from here.
    fn read_item(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        match &*item.get("type").name() {
            "message" if item.get("role").is("assistant") => self.read_answer(item, time, snapshot),
            "message" => self.read_prompt(item, time, snapshot),
            "agent_message" => self.read_agent_message(item, time, snapshot),
            "reasoning" => self.read_reasoning(item, time, snapshot),
            "additional_tools" | "ghost_snapshot" | "compaction" | "compaction_summary" | "context_compaction"
            | "other" => {}
            kind if kind.ends_with("_output") => self.settle_call(item, time, snapshot),
            kind => match kind.strip_suffix("_call") {
                Some(sort) => self.start_call(sort, item, time, snapshot),
                None => snapshot.warnings.pass_over(kind),
            },
        }
    }

    fn read_event(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        match &*event.get("type").name() {
            "task_started" | "turn_started" => self.start_task(event, time, snapshot),
            "task_complete" | "turn_complete" => self.end_task(event, time, snapshot),
            "turn_aborted" => self.abort_task(event, time, snapshot),
            "error" => self.fail_turn(event.get("message"), time, snapshot),
            "user_message" => self.confirm_prompt(event.get("message"), time, snapshot),
            "token_count" => self.read_count(event.get("info"), time, snapshot),
            "thread_settings_applied" => {
                let tier = event.get("thread_settings").get("service_tier").only(Kind::String);
                self.billing.tier = ServiceTier::named(&tier.name());
            }
            "thread_name_updated" => snapshot.about.title = event.get("thread_name").text(),
            "sub_agent_activity" => self.read_activity(event.get("event_id"), event, time, snapshot),
            "item_completed" => {
                let item = event.get("item");
                match &*item.get("type").name() {
                    "UserMessage" => self.confirm_prompt(item.get("content"), time, snapshot),
                    "SubAgentActivity" => self.read_activity(item.get("id"), item, time, snapshot),
                    "AgentMessage" | "Reasoning" => self.note_first_token(event),
                    "ExitedReviewMode" => self.turn.awaits_review = true,
                    _ => self.read_completed(event, time, snapshot),
                }
            }
            kind if kind.ends_with("_end") => {
                if let Some(call) = self.calls.find(event.get("call_id")) {
                    self.read_outcome(call, event, time, snapshot);
                }
            }
            kind if kind.ends_with("_begin") || UNUSED_EVENTS.contains(&kind) => {}
            kind => snapshot.warnings.pass_over(kind),
        }
    }
}
