//! Work that goes on apart from its call: subagents, and shells in the background.

use super::state::{Copilot, CopilotEvent};
use crate::json::{JsonKind, Skim, Text, Value};
use crate::read::fields::{leading_number, length};
use crate::snapshot::{BackgroundEnding, Body, Instant, NodeId, NoteKind, Snapshot, Span, Stop};

/// What a shell's result says of itself, in angle brackets on its last line.
struct ShellStatusLine {
    text: String,
}

impl ShellStatusLine {
    fn of(result: &Text) -> Self {
        let result = result.to_string();
        let last_line = result.trim_end().lines().next_back().unwrap_or_default();
        let bracketed = last_line.strip_prefix('<').and_then(|line| line.strip_suffix('>'));
        Self { text: bracketed.unwrap_or_default().into() }
    }

    /// The hash of the shell's id. Older versions call a shell a session.
    fn shell_id(&self) -> Option<u64> {
        let (_, rest) = self.text.split_once("shellId: ").or(self.text.split_once("sessionId: "))?;
        let id = rest.split(' ').next()?;
        Some(Text::from(id).hash())
    }

    fn exit_code(&self) -> Option<i32> {
        let (_, rest) = self.text.rsplit_once("exit code ")?;
        leading_number(rest.as_bytes())
    }

    fn is_running(&self) -> bool {
        self.text.contains("background") || self.text.contains("still running")
    }
}

/// How a shell in the background ended.
struct ShellEnding {
    exit_code: Option<i32>,
    stop: Option<Stop>,
}

impl Copilot {
    /// Notes the work that a call's result says goes on, or has ended.
    pub(super) fn track_background_work(&mut self, node: NodeId, event: CopilotEvent, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call() else { return };
        match call.name.as_deref().unwrap_or_default() {
            "task" => self.track_subagent(node, event, snapshot),
            "bash" | "powershell" => {
                let status = ShellStatusLine::of(&call.result);
                self.track_shell(node, &status, event, snapshot);
            }
            "read_bash" | "read_powershell" | "write_bash" | "write_powershell" => {
                let status = ShellStatusLine::of(&call.result);
                let Some(shell_id) = status.shell_id() else { return };
                let Some(exit_code) = status.exit_code() else { return };
                let ending = ShellEnding { exit_code: Some(exit_code), stop: None };
                self.end_shell(shell_id, ending, event.time, snapshot);
            }
            "stop_bash" | "stop_powershell" if !call.is_error => {
                let Some(shell_id) = shell_id_in_arguments(&call.arguments) else { return };
                let ending = ShellEnding { exit_code: None, stop: Some(Stop::Signal) };
                self.end_shell(shell_id, ending, event.time, snapshot);
            }
            _ => {}
        }
    }

    fn track_shell(&mut self, node: NodeId, status: &ShellStatusLine, event: CopilotEvent, snapshot: &mut Snapshot) {
        let logged_exit_code = event.data.get("shellExecution").get("exitCode");
        let exit_code = leading_number(logged_exit_code.raw()).or(status.exit_code());
        snapshot.edit_call(node, |call| call.set_exit_code(exit_code));
        if exit_code.is_none() && status.is_running() {
            snapshot.start_background(node);
            if let Some(shell_id) = status.shell_id() {
                self.background_shells.insert(shell_id, node);
            }
        }
    }

    fn track_subagent(&mut self, node: NodeId, event: CopilotEvent, snapshot: &mut Snapshot) {
        let data = event.data;
        let telemetry = data.get("toolTelemetry");
        let subagent = self.subagent_indexes.get(&data.get("toolCallId").hash());
        let is_background_mode = telemetry.get("properties").get("execution_mode").is("background");
        let is_running = match subagent {
            Some(index) => self.agents[*index].is_running,
            None => is_background_mode,
        };
        if data.get("success").flag() && is_running {
            snapshot.start_background(node);
            let name = telemetry.get("restrictedProperties").get("agent_id");
            if name.exists() {
                self.launches.insert(name.hash(), node);
            }
        }
    }

    fn end_shell(&mut self, shell_id: u64, ending: ShellEnding, time: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(launch) = self.background_shells.remove(&shell_id) else { return };
        let outcome = if ending.stop.is_some() { "killed" } else { "completed" };
        snapshot.end_background(launch, BackgroundEnding { time, outcome: outcome.into(), failed: false });
        snapshot.edit_call(launch, |call| {
            call.set_exit_code(ending.exit_code);
            call.details_mut().stopped = ending.stop;
        });
    }

    pub(super) fn start_subagent(&mut self, event: CopilotEvent) {
        if event.is_from_main_agent() {
            return;
        }
        let agent = &mut self.agents[event.agent];
        agent.is_running = true;
        agent.model = event.data.get("model").text();
        self.mark_active(event);
    }

    pub(super) fn end_subagent(&mut self, failed: bool, event: CopilotEvent, snapshot: &mut Snapshot) {
        let agent = &mut self.agents[event.agent];
        let Some(launch) = agent.parent else { return };
        agent.is_running = false;
        let was_cancelled = event.data.get("cancelled").flag();
        let outcome = if failed {
            "failed"
        } else if was_cancelled {
            "cancelled"
        } else {
            "completed"
        };
        if failed {
            let note = Body::note(NoteKind::Subagent, outcome.into(), vec![event.data.get("error").payload()]);
            snapshot.add(Some(launch), Span::ended(event.time), note);
        }
        if snapshot[launch].background().is_some() {
            let ending = BackgroundEnding { time: event.time, outcome: outcome.into(), failed };
            snapshot.end_background(launch, ending);
        } else if let Some(length) = length(event.data.get("durationMs")) {
            snapshot.edit_call(launch, |call| call.details_mut().reported = Some(length));
        }
    }

    pub(super) fn read_notice(&mut self, event: CopilotEvent, snapshot: &mut Snapshot) {
        let notice = event.data.get("kind").only(JsonKind::Object);
        let notice_type = notice.get("type");
        match &*notice_type.string() {
            "shell_completed" | "shell_detached_completed" => {
                let shell_id = notice.get("shellId").payload().hash();
                let exit_code = leading_number(notice.get("exitCode").raw());
                self.end_shell(shell_id, ShellEnding { exit_code, stop: None }, event.time, snapshot);
            }
            "agent_completed" | "agent_idle" => self.end_background_subagent(notice, event.time, snapshot),
            _ => {}
        }
        self.agents[event.agent].was_notified = true;
        self.add_context_note(notice_type.text(), event.data.get("content").payload(), event, snapshot);
    }

    fn end_background_subagent(&self, notice: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(launch) = self.launches.get(&notice.get("agentId").hash()) else { return };
        let status = notice.get("status");
        let outcome = status.text().or("completed".into());
        let ending = BackgroundEnding { time, outcome, failed: status.is("failed") };
        snapshot.end_background(*launch, ending);
    }
}

/// The hash of the id of the shell that a call's arguments name.
fn shell_id_in_arguments(arguments: &Text) -> Option<u64> {
    let skim = Skim::of(arguments)?;
    let root = skim.root();
    let id = root.get("shellId").or(root.get("sessionId"));
    Some(id.payload().hash())
}
