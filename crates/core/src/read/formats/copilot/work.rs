//! Work that goes on apart from its call: subagents, and shells in the background.

use super::state::{Copilot, Event, MAIN};
use crate::json::{Kind, Skim, Text};
use crate::read::fields::{leading_number, length};
use crate::snapshot::{Body, Instant, NodeId, NoteKind, Snapshot, Span, Stop};

/// What a shell's result says of itself, in angle brackets on its last line.
fn status_line(result: &Text) -> String {
    let text = result.to_string();
    let line = text.trim_end().lines().next_back().unwrap_or_default();
    line.strip_prefix('<').and_then(|line| line.strip_suffix('>')).unwrap_or_default().into()
}

/// Older versions call a shell a session.
fn shell_id(status: &str) -> Option<u64> {
    let (_, rest) = status.split_once("shellId: ").or(status.split_once("sessionId: "))?;
    Some(Text::from(rest.split(' ').next()?).hash())
}

impl Copilot {
    /// Notes the work that a result says goes on, or has ended.
    pub(super) fn follow_work(&mut self, node: NodeId, event: Event, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call().cloned() else { return };
        let shell = || {
            let status = status_line(&call.result);
            let code = status.rsplit_once("exit code ").and_then(|(_, code)| leading_number(code.as_bytes()));
            (shell_id(&status), code, status)
        };
        match call.name.as_deref().unwrap_or_default() {
            "task" => self.follow_subagent(node, event, snapshot),
            "bash" | "powershell" => {
                let (id, code, status) = shell();
                let code = leading_number(event.data.get("shellExecution").get("exitCode").raw()).or(code);
                snapshot.edit_call(node, |call| call.set_exit_code(code));
                if code.is_none() && (status.contains("background") || status.contains("still running")) {
                    snapshot.start_background(node);
                    self.shells.extend(id.map(|id| (id, node)));
                }
            }
            "read_bash" | "read_powershell" | "write_bash" | "write_powershell" => {
                if let (Some(id), code @ Some(_), _) = shell() {
                    self.end_shell(id, code, None, event.time, snapshot);
                }
            }
            "stop_bash" | "stop_powershell" if !call.is_error => {
                if let Some(arguments) = Skim::of(&call.arguments) {
                    let id = arguments.root().get("shellId").or(arguments.root().get("sessionId"));
                    self.end_shell(id.payload().hash(), None, Some(Stop::Signal), event.time, snapshot);
                }
            }
            _ => {}
        }
    }

    fn follow_subagent(&mut self, node: NodeId, event: Event, snapshot: &mut Snapshot) {
        let data = event.data;
        let facts = event.data.get("toolTelemetry");
        let agent = self.subagents.get(&data.get("toolCallId").hash()).map(|agent| &self.agents[*agent]);
        let was_sent_off = facts.get("properties").get("execution_mode").is("background");
        if data.get("success").flag() && agent.map_or(was_sent_off, |agent| agent.is_running) {
            snapshot.start_background(node);
            let name = facts.get("restrictedProperties").get("agent_id");
            self.launches.extend(name.exists().then(|| (name.hash(), node)));
        }
    }

    fn end_shell(
        &mut self,
        id: u64,
        code: Option<i32>,
        stop: Option<Stop>,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        if let Some(launch) = self.shells.remove(&id) {
            snapshot.end_background(launch, time, if stop.is_some() { "killed" } else { "completed" }.into(), false);
            snapshot.edit_call(launch, |call| {
                call.set_exit_code(code);
                call.details_mut().stopped = stop;
            });
        }
    }

    pub(super) fn start_subagent(&mut self, event: Event) {
        if event.agent != MAIN {
            let agent = &mut self.agents[event.agent];
            (agent.is_running, agent.model) = (true, event.data.get("model").text());
            self.advance(event);
        }
    }

    pub(super) fn end_subagent(&mut self, failed: bool, event: Event, snapshot: &mut Snapshot) {
        let agent = &mut self.agents[event.agent];
        let Some(call) = agent.parent else { return };
        agent.is_running = false;
        let outcome = match (failed, event.data.get("cancelled").flag()) {
            (true, _) => "failed",
            (_, true) => "cancelled",
            _ => "completed",
        };
        if failed {
            let note = Body::note(NoteKind::Subagent, outcome.into(), vec![event.data.get("error").payload()]);
            snapshot.add(Some(call), Span::ended(event.time), note);
        }
        if snapshot[call].background().is_some() {
            snapshot.end_background(call, event.time, outcome.into(), failed);
        } else if let Some(length) = length(event.data.get("durationMs")) {
            snapshot.edit_call(call, |call| call.details_mut().reported = Some(length));
        }
    }

    pub(super) fn read_notice(&mut self, event: Event, snapshot: &mut Snapshot) {
        let notice = event.data.get("kind").only(Kind::Object);
        match &*notice.get("type").name() {
            "shell_completed" | "shell_detached_completed" => {
                let code = leading_number(notice.get("exitCode").raw());
                self.end_shell(notice.get("shellId").payload().hash(), code, None, event.time, snapshot);
            }
            "agent_completed" | "agent_idle" => {
                if let Some(call) = self.launches.get(&notice.get("agentId").hash()) {
                    let status = notice.get("status");
                    snapshot.end_background(
                        *call,
                        event.time,
                        status.text().or("completed".into()),
                        status.is("failed"),
                    );
                }
            }
            _ => {}
        }
        self.agents[event.agent].was_notified = true;
        self.add_remark(notice.get("type").text(), event.data.get("content").payload(), event, snapshot);
    }
}
