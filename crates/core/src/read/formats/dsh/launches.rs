//! Subagents, workflows and background jobs: which call began each, and when it ended.

use super::event::DshEvent;
use super::fields::last_result;
use super::markers::OutputMarkers;
use crate::json::{JsonKind, Skim, Text, Value};
use crate::read::fields::parts;
use crate::snapshot::{BackgroundEnding, Call, Instant, Launch, NamedChild, NodeId, Purpose, Snapshot};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many of the latest launches are tried for the call of a workflow.
const LAUNCHES_TRIED: usize = 200;
/// How much of a result's start is searched for the id of work that the call started.
const RESULT_START_BYTES: usize = 240;
/// How much of a notice is read.
const NOTICE_BYTES: usize = 8000;

/// What a result says before the id of a job that its call started.
const JOB_PHRASES: [&str; 3] =
    ["started background job ", "started background subagent job ", "in the background as job "];

#[derive(Default)]
pub(super) struct Launches {
    /// The call that each job or background subagent is working for, by the hash of the work's id.
    background_calls: FxHashMap<u64, NodeId>,
    /// The workflows that are running, by the hash of their run's id.
    workflows: FxHashMap<u64, WorkflowCall>,
    named_children: FxHashSet<u64>,
}

/// The call that began a workflow.
#[derive(Clone, Copy)]
struct WorkflowCall {
    node: NodeId,
    /// The call was only the likeliest of several.
    is_inferred: bool,
}

/// The id of work that goes on after its call has returned.
enum BackgroundId {
    Subagent(Text),
    Job(Text),
}

impl Launches {
    #[inline]
    pub fn call_started(&mut self, node: NodeId, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call() else { return };
        if call.purpose == Purpose::Subagent && !snapshot[node].inherited {
            let launch = launch_of(node, call);
            snapshot.child_sessions.launches.push(launch);
        }
    }

    pub fn call_returned(&mut self, node: NodeId, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call() else { return };
        if snapshot[node].inherited {
            return;
        }
        match call.name.as_deref().unwrap_or_default() {
            "job_output" | "job_kill" => {
                let job = job_in_arguments(call).unwrap_or_default();
                let markers = OutputMarkers::of(last_result(call));
                self.end_background(job, markers, snapshot[node].span.end(), snapshot);
            }
            "send_message" if !call.is_error => {
                if let Some(child) = self.idle_child_in_arguments(call) {
                    self.start_background(child, node, snapshot);
                }
            }
            name if call.purpose == Purpose::Subagent || matches!(name, "bash" | "pwsh") => {
                let background_id = background_id_in_result(call);
                self.launch_returned(node, background_id, snapshot);
            }
            _ => {}
        }
    }

    fn launch_returned(&mut self, node: NodeId, background_id: Option<BackgroundId>, snapshot: &mut Snapshot) {
        match background_id {
            Some(BackgroundId::Subagent(child)) => {
                let id = child.hash();
                self.name_child(NamedChild { child, call: Some(node), ..NamedChild::default() }, snapshot);
                self.start_background(id, node, snapshot);
            }
            Some(BackgroundId::Job(job)) => self.start_background(job.hash(), node, snapshot),
            None if self.runs_workflow(node) && !snapshot[node].failed() => snapshot.start_background(node),
            None => {}
        }
    }

    fn idle_child_in_arguments(&self, call: &Call) -> Option<u64> {
        let arguments = Skim::of(&call.arguments)?;
        let is_idle_child = |id: &u64| self.named_children.contains(id) && !self.background_calls.contains_key(id);
        arguments.root().fields().map(Value::hash).find(is_idle_child)
    }

    fn runs_workflow(&self, call: NodeId) -> bool {
        self.workflows.values().any(|workflow| workflow.node == call)
    }

    fn start_background(&mut self, id: u64, call: NodeId, snapshot: &mut Snapshot) {
        snapshot.start_background(call);
        self.background_calls.insert(id, call);
    }

    /// Does nothing unless the markers give a final status.
    fn end_background(&mut self, id: u64, markers: OutputMarkers, time: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(status) = markers.status.as_deref() else { return };
        if matches!(status, "running" | "stopping") {
            return;
        }
        let Some(call) = self.background_calls.remove(&id) else { return };
        let failed = status == "failed" && markers.exit_code.is_none();
        let ending = BackgroundEnding { time, outcome: status.into(), failed };
        let is_first_notice = snapshot.end_background(call, ending);
        if is_first_notice {
            snapshot.edit_call(call, |call| markers.write_to(call));
        }
    }

    /// A notice is queued when the work ends, and may be delivered much later.
    pub fn read_queued_notices(&mut self, event: DshEvent, snapshot: &mut Snapshot) {
        for message in event.data.get("inserted").items() {
            self.read_notice(message, event.time, snapshot);
        }
    }

    /// Reads a message that may report the end of background work.
    pub fn read_notice(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let source = message.get("source").only(JsonKind::Object);
        if source.get("kind").is("subagent-settled") {
            let status = if notice_text(message).contains(" failed") { "failed" } else { "settled" };
            let markers = OutputMarkers { status: Some(status.into()), ..OutputMarkers::default() };
            self.end_background(source.get("senderSessionId").hash(), markers, time, snapshot);
        } else if source.get("plugin").is("tool-jobs") || source.get("kind").is("tool-jobs") {
            let text = notice_text(message);
            let Some(job) = word_after(&text, "job ") else { return };
            let Some(marker) = last_status_marker(&text) else { return };
            let markers = OutputMarkers::of(&marker.into());
            self.end_background(Text::from(job).hash(), markers, time, snapshot);
        }
    }

    /// `stage` is what follows the slash in the event's type.
    pub fn read_workflow(&mut self, stage: &str, event: DshEvent, snapshot: &mut Snapshot) {
        let data = event.data;
        let run_id = data.get("runId").hash();
        match stage {
            "run-start" => {
                if let Some(call) = self.find_workflow_call(data, snapshot) {
                    self.workflows.insert(run_id, call);
                }
            }
            "agent-start" => {
                let Some(&WorkflowCall { node, is_inferred }) = self.workflows.get(&run_id) else { return };
                let child = data.get("childId").text();
                let label = data.get("label").text();
                self.name_child(NamedChild { child, call: Some(node), label, is_inferred }, snapshot);
            }
            "run-end" => {
                let Some(call) = self.workflows.remove(&run_id) else { return };
                let outcome = data.get("stopReason");
                let ending =
                    BackgroundEnding { time: event.time, outcome: outcome.text(), failed: outcome.is("error") };
                snapshot.end_background(call.node, ending);
            }
            _ => {}
        }
    }

    /// The oldest open call that could have begun a run. Calls that have the run's name go first.
    fn find_workflow_call(&self, run: Value, snapshot: &Snapshot) -> Option<WorkflowCall> {
        let awaits_run = |launch: &&Launch| {
            launch.starts_many && snapshot[launch.call].work_span().end().is_none() && !self.runs_workflow(launch.call)
        };
        let latest_first = snapshot.child_sessions.launches.iter().rev().take(LAUNCHES_TRIED);
        let mut candidates: Vec<&Launch> = latest_first.filter(awaits_run).collect();
        let has_same_name = |launch: &&Launch| launch.label.hash() == run.get("name").hash();
        if candidates.iter().any(has_same_name) {
            candidates.retain(has_same_name);
        }
        let oldest = candidates.last()?;
        Some(WorkflowCall { node: oldest.call, is_inferred: candidates.len() > 1 })
    }

    /// A child that is named again is not counted again.
    pub fn name_child(&mut self, naming: NamedChild, snapshot: &mut Snapshot) {
        let is_new = self.named_children.insert(naming.child.hash());
        if is_new {
            snapshot.name_child(naming);
        } else {
            snapshot.child_sessions.named_children.push(naming);
        }
    }
}

fn launch_of(node: NodeId, call: &Call) -> Launch {
    let starts_many = matches!(call.name.as_deref(), Some("workflow" | "ralph"));
    let mut launch = Launch { call: node, label: Text::default(), prompt: Text::default(), starts_many };
    if let Some(skim) = Skim::of(&call.arguments) {
        let arguments = skim.root();
        launch.label = arguments.get("description").or(arguments.get("meta").get("name")).text();
        launch.prompt = arguments.get("prompt").text();
    }
    launch
}

fn job_in_arguments(call: &Call) -> Option<u64> {
    let skim = Skim::of(&call.arguments)?;
    let arguments = skim.root();
    Some(arguments.get("job_id").or(arguments.get("id")).hash())
}

fn background_id_in_result(call: &Call) -> Option<BackgroundId> {
    let is_subagent = call.purpose == Purpose::Subagent;
    if is_subagent || memchr::memmem::find(call.arguments.raw(), b"run_in_background").is_some() {
        let text = call.result.start(RESULT_START_BYTES);
        if is_subagent
            && text.starts_with("started")
            && let Some(child) = id_after(&text, "started subagent ")
        {
            return Some(BackgroundId::Subagent(child));
        }
        if let Some(job) = JOB_PHRASES.into_iter().find_map(|phrase| id_after(&text, phrase)) {
            return Some(BackgroundId::Job(job));
        }
    }
    let job = OutputMarkers::of(last_result(call)).moved_to_job?;
    Some(BackgroundId::Job(job.as_str().into()))
}

fn word_after<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(phrase)?;
    rest.split_whitespace().next()
}

fn id_after(text: &str, phrase: &str) -> Option<Text> {
    let word = word_after(text, phrase)?;
    Some(word.trim_end_matches('.').into())
}

fn notice_text(message: Value) -> String {
    let first_part = parts(message.get("content")).next().unwrap_or_default();
    first_part.start(NOTICE_BYTES)
}

fn last_status_marker(text: &str) -> Option<&str> {
    let start = text.rfind("[status: ")?;
    text[start..].split_inclusive(']').next()
}
