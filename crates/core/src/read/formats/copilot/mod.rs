//! Copilot CLI's events. A subagent's are in the same file, and its calls are sub-calls of the call that started it.

mod approvals;
mod calls;
mod compaction;
mod replies;
mod state;
mod timing;
mod tokens;
mod turns;
mod vocabulary;
mod work;

use crate::Error;
use crate::json::{JsonKind, Value};
use crate::phrase::phrase;
use crate::read::fields::{date, work_id};
use crate::read::format::{Format, Home, NearbyFolder, Registration};
use crate::read::source::file_name;
use crate::read::transcript::{self, TurnProgress};
use crate::snapshot::{Instant, SetupKind, Snapshot, WorkId};
use state::{Copilot, CopilotEvent, MAIN_AGENT};

/// Types of event that say nothing of what was done, or that repeat it.
const IGNORED_TYPES: &str = "assistant.intent assistant.message_delta assistant.reasoning_delta assistant.usage \
    external_tool.completed external_tool.requested session.auto_mode_resolved session.binary_asset \
    session.context_changed session.idle session.info session.mode_changed session.permissions_changed \
    session.plan_changed session.remote_steerable_changed session.usage_checkpoint \
    session.workspace_file_changed subagent.configured subagent.deselected subagent.selected tool_search.activated";

const TYPE_PREFIXES: [&str; 8] =
    ["session.", "user.", "assistant.", "tool.", "subagent.", "permission.", "system.", "hook."];

pub(super) const FORMAT: Registration = Registration {
    vocabulary: vocabulary::VOCABULARY,
    homes: &[Home::new("COPILOT_HOME", ".copilot", "session-state")],
    relatives,
    ..Registration::new("Copilot CLI", recognise)
};

/// Each session has a folder of its own, beside those of the sessions that it may have copied from.
fn relatives(path: &str) -> Vec<NearbyFolder> {
    if file_name(path) == "events.jsonl" { vec![NearbyFolder::new("..", 1)] } else { Vec::new() }
}

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let kind = record.get("type").string();
    let is_event = TYPE_PREFIXES.iter().any(|prefix| kind.starts_with(prefix))
        && record.get("data").kind() == JsonKind::Object
        && record.get("timestamp").exists()
        && (kind == "session.start" || !record.get("parentId").is_missing());
    if is_event { Some(Box::<Copilot>::default()) } else { None }
}

impl Format for Copilot {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::set_format(snapshot, "Copilot CLI");
        let kind = record.get("type").string();
        let data = record.get("data");
        let time = self.stamp(record);
        // `model.` events trace a compaction's request, in a chain of their own of which only parts are saved.
        if kind.starts_with("model.") {
            return Ok(());
        }
        let id = record.get("id");
        if id.exists() && self.chain.has(id) {
            let message = || phrase!("An event whose id is repeated; skipped.", "该事件的 id 重复，已跳过。");
            snapshot.warnings.skip_without_loss(Some(line), message);
            return Ok(());
        }
        let is_parent_known = self.chain.follow(record.get("parentId"), line, snapshot);
        if !is_parent_known {
            let is_turn_finished = self.is_finished && !self.is_in_step;
            self.transcript.end_turn_at_gap(TurnProgress::finished_if(is_turn_finished), snapshot);
        }
        self.chain.add(id);
        let agent = self.find_or_add_agent(&kind, record, snapshot);
        self.read_event(&kind, record, CopilotEvent { data, time, agent }, snapshot);
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.chain.warn(snapshot);
        self.transcript.flush_as(TurnProgress::finished_if(self.is_finished), snapshot);
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        date(record.get("timestamp"))
    }

    fn work_id(&self, record: Value) -> Option<WorkId> {
        work_id(record.get("id"), self.stamp(record))
    }

    fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        if record.get("type").is("session.start") {
            let session_id = record.get("data").get("sessionId");
            return Some(session_id.hash() == snapshot.about.id.hash());
        }
        self.chain.has(record.get("parentId")).then_some(true)
    }
}

impl Copilot {
    fn read_event(&mut self, kind: &str, record: Value, event: CopilotEvent, snapshot: &mut Snapshot) {
        let data = event.data;
        match kind {
            "session.start" => self.start_session(event, snapshot),
            "session.resume" => self.resume(snapshot),
            "session.shutdown" => self.shut_down(event, snapshot),
            "session.task_complete" => self.is_finished |= event.is_from_main_agent(),
            "session.title_changed" => snapshot.about.title = data.get("title").text(),
            "session.model_change" => {
                self.agents[event.agent].model = data.get("newModel").text();
                self.agents[event.agent].effort = data.get("reasoningEffort").text();
            }
            "session.error" => self.read_error(event, snapshot),
            "session.compaction_start" => self.start_compaction(event, snapshot),
            "session.compaction_complete" => self.end_compaction(event, snapshot),
            "session.snapshot_rewind" => self.rewind(snapshot),
            "session.usage_record" => self.read_usage(event, snapshot),
            "session.warning" | "session.truncation" | "session.context_cleared" | "skill.invoked" => {
                let text = data.get("message").or(data.get("name")).or(data).payload();
                self.add_context_note(record.get("type").text(), text, event, snapshot);
            }
            "system.message" => self.read_system_prompt(event, snapshot),
            "system.notification" => self.read_notice(event, snapshot),
            "user.message" => self.read_prompt(event, snapshot),
            "abort" => self.abort(event, snapshot),
            "assistant.turn_start" => self.start_step(event, snapshot),
            "assistant.turn_end" => self.end_step(event),
            "assistant.message" => self.read_reply(event, snapshot),
            "assistant.reasoning" => self.read_reasoning(event, snapshot),
            "tool.user_requested" => self.read_user_command(event, snapshot),
            "tool.execution_start" => self.start_call(event, snapshot),
            "tool.execution_complete" => self.settle_call(event, snapshot),
            "hook.start" => self.start_hook(event, snapshot),
            "hook.end" => self.end_hook(event),
            "permission.requested" => self.ask_approval(event, snapshot),
            "permission.completed" => self.decide_approval(event, snapshot),
            "subagent.started" => self.start_subagent(event),
            "subagent.completed" | "subagent.failed" => {
                let failed = kind == "subagent.failed";
                self.end_subagent(failed, event, snapshot);
            }
            _ if IGNORED_TYPES.split(' ').any(|ignored| ignored == kind) => {}
            _ => snapshot.warnings.count_unknown_type(kind),
        }
    }

    fn start_session(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let about = &mut snapshot.about;
        about.id = event.data.get("sessionId").text();
        about.created = event.time;
        about.folder = event.data.get("context").get("cwd").text();
        self.agents[MAIN_AGENT].model = event.data.get("selectedModel").text();
        self.agents[MAIN_AGENT].effort = event.data.get("reasoningEffort").text();
    }

    fn read_system_prompt(&self, event: CopilotEvent, snapshot: &mut Snapshot) {
        if event.is_from_main_agent() {
            let turn = self.transcript.tracker.turn_number();
            snapshot.about.add_setup(SetupKind::System, turn, event.data.get("content").text());
        }
    }
}
