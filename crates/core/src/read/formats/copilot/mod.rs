//! Copilot CLI's events. A subagent's are in the same file, and its calls are sub-calls of the call that started it.

mod calls;
mod replies;
mod state;
mod timing;
mod tokens;
mod turns;
mod vocabulary;
mod work;

use crate::Error;
use crate::json::{Kind, Value};
use crate::phrase::phrase;
use crate::read::fields::{date, work_id};
use crate::read::format::{Format, Home, Registration, Vicinity};
use crate::read::source::file_name;
use crate::read::transcript;
use crate::snapshot::{Instant, SetupKind, Snapshot, WorkId};
use state::{Copilot, Event, MAIN};

/// Types of event that say nothing of what was done, or that repeat it.
const UNUSED: &str = "assistant.intent assistant.message_delta assistant.reasoning_delta assistant.usage \
    external_tool.completed external_tool.requested session.auto_mode_resolved session.binary_asset \
    session.context_changed session.idle session.info session.mode_changed session.permissions_changed \
    session.plan_changed session.remote_steerable_changed session.usage_checkpoint \
    session.workspace_file_changed subagent.configured subagent.deselected subagent.selected tool_search.activated";

pub(super) const FORMAT: Registration = Registration {
    vocabulary: vocabulary::VOCABULARY,
    homes: &[Home::new("COPILOT_HOME", ".copilot", "session-state")],
    relatives,
    ..Registration::new("Copilot CLI", recognise)
};

/// Each session has a folder of its own, beside those of the sessions that it may have copied from.
fn relatives(path: &str) -> Vec<Vicinity> {
    if file_name(path) == "events.jsonl" { vec![Vicinity::new("..", 1)] } else { Vec::new() }
}

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let kind = record.get("type").name();
    let topics = ["session.", "user.", "assistant.", "tool.", "subagent.", "permission.", "system.", "hook."];
    let is_event = topics.iter().any(|topic| kind.starts_with(topic))
        && record.get("data").kind() == Kind::Object
        && record.get("timestamp").exists()
        && (kind == "session.start" || !record.get("parentId").is_missing());
    is_event.then(|| Box::<Copilot>::default() as Box<dyn Format>)
}

impl Format for Copilot {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::describe(snapshot, "Copilot CLI");
        let kind = record.get("type").name();
        let data = record.get("data");
        let time = self.stamp(record);
        // These trace a compaction's request, in a chain of their own of which only parts are saved.
        if kind.starts_with("model.") {
            return Ok(());
        }
        if record.get("id").exists() && self.chain.has(record.get("id")) {
            let message = || phrase!("An event whose id is repeated; skipped.", "该事件的 id 重复，已跳过。");
            snapshot.warnings.skip_without_loss(Some(line), message);
            return Ok(());
        }
        if !self.chain.follow(record.get("parentId"), line, snapshot) {
            self.transcript.end_turn_at_gap(self.is_finished && !self.is_in_step, snapshot);
        }
        self.chain.add(record.get("id"));
        let event = Event { data, time, agent: self.agent_of(&kind, record, snapshot) };
        match &*kind {
            "session.start" => {
                let about = &mut snapshot.about;
                (about.id, about.created) = (data.get("sessionId").text(), time);
                about.folder = data.get("context").get("cwd").text();
                self.agents[MAIN].model = data.get("selectedModel").text();
            }
            "session.resume" => self.resume(snapshot),
            "session.shutdown" => self.shut_down(event, snapshot),
            "session.task_complete" => self.is_finished |= event.agent == MAIN,
            "session.title_changed" => snapshot.about.title = data.get("title").text(),
            "session.model_change" => self.agents[event.agent].model = data.get("newModel").text(),
            "session.error" => self.read_error(event, snapshot),
            "session.compaction_start" => self.start_compaction(event, snapshot),
            "session.compaction_complete" => self.end_compaction(event, snapshot),
            "session.snapshot_rewind" => self.rewind(snapshot),
            "session.usage_record" => self.read_usage(event, snapshot),
            "session.warning" | "session.truncation" | "session.context_cleared" | "skill.invoked" => {
                let text = data.get("message").or(data.get("name")).or(data).payload();
                self.add_remark(record.get("type").text(), text, event, snapshot);
            }
            "system.message" if event.agent == MAIN => {
                let turn = self.transcript.ledger.turn_number();
                snapshot.about.add_setup(SetupKind::System, turn, data.get("content").text());
            }
            "system.message" => {}
            "system.notification" => self.read_notice(event, snapshot),
            "user.message" => self.read_prompt(event, snapshot),
            "abort" => self.abort(event, snapshot),
            "assistant.turn_start" => self.start_step(event, snapshot),
            "assistant.turn_end" => self.end_step(event),
            "assistant.message" => self.read_reply(event, snapshot),
            "assistant.reasoning" => self.read_reasoning(event, snapshot),
            "tool.user_requested" => self.request_by_person(event, snapshot),
            "tool.execution_start" => self.start_call(event, snapshot),
            "tool.execution_complete" => self.settle_call(event, snapshot),
            "hook.start" => self.start_hook(event, snapshot),
            "hook.end" => self.end_hook(event),
            "permission.requested" => self.ask_approval(event, snapshot),
            "permission.completed" => self.decide_approval(event, snapshot),
            "subagent.started" => self.start_subagent(event),
            "subagent.completed" | "subagent.failed" => self.end_subagent(kind == "subagent.failed", event, snapshot),
            kind if UNUSED.split(' ').any(|unused| unused == kind) => {}
            kind => snapshot.warnings.pass_over(kind),
        }
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.chain.warn(snapshot);
        self.transcript.flush_as(self.is_finished, snapshot);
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
            return Some(record.get("data").get("sessionId").hash() == snapshot.about.id.hash());
        }
        self.chain.has(record.get("parentId")).then_some(true)
    }
}
