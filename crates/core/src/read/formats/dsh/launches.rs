//! Subagents, workflows and background jobs: which call began each, and when it ended.

use super::event::Event;
use super::fields::{Ending, last_result};
use crate::json::{Kind, Skim, Text, Value};
use crate::read::fields::parts;
use crate::snapshot::{Instant, Launch, Naming, NodeId, Purpose, Snapshot};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many of the latest launches are tried for the call of a workflow.
const LAUNCHES_TRIED: usize = 200;

#[derive(Default)]
pub(super) struct Launches {
    /// The call that each job or background subagent is working for, by its id.
    working: FxHashMap<u64, NodeId>,
    /// The workflows that are running, by their run's id: the call, and whether it was only the likeliest.
    runs: FxHashMap<u64, (NodeId, bool)>,
    named: FxHashSet<u64>,
}

impl Launches {
    #[inline]
    pub fn call_started(&mut self, node: NodeId, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call().filter(|call| call.purpose == Purpose::Subagent) else { return };
        let mut launch = Launch {
            call: node,
            label: Text::default(),
            prompt: Text::default(),
            starts_many: matches!(call.name.as_deref(), Some("workflow" | "ralph")),
        };
        if let Some(skim) = Skim::of(&call.arguments) {
            let arguments = skim.root();
            launch.label = arguments.get("description").or(arguments.get("meta").get("name")).text();
            launch.prompt = arguments.get("prompt").text();
        }
        snapshot.offspring.launches.extend((!snapshot[node].inherited).then_some(launch));
    }

    pub fn call_returned(&mut self, node: NodeId, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call().filter(|_| !snapshot[node].inherited) else { return };
        match call.name.as_deref().unwrap_or_default() {
            "job_output" | "job_kill" => {
                let job =
                    Skim::of(&call.arguments).map(|skim| skim.root().get("job_id").or(skim.root().get("id")).hash());
                self.end(job.unwrap_or_default(), Ending::of(last_result(call)), snapshot[node].span.end(), snapshot);
            }
            "send_message" if !call.is_error => {
                let skim = Skim::of(&call.arguments);
                let mut ids = skim.iter().flat_map(|skim| skim.root().fields()).map(Value::hash);
                let is_idle = |child: &u64| self.named.contains(child) && !self.working.contains_key(child);
                if let Some(child) = ids.find(is_idle) {
                    self.begin(child, node, snapshot);
                }
            }
            name if call.purpose == Purpose::Subagent || matches!(name, "bash" | "pwsh") => {
                let may_launch = call.purpose == Purpose::Subagent
                    || memchr::memmem::find(call.arguments.raw(), b"run_in_background").is_some();
                let text = may_launch.then(|| call.result.start(240));
                let ending = Ending::of(last_result(call));
                let after = |words: &str| {
                    Some(text.as_ref()?.split_once(words)?.1.split_whitespace().next()?.trim_end_matches('.'))
                };
                let job = ["started background job ", "started background subagent job ", "in the background as job "];
                let job = job.into_iter().find_map(after);
                let child = after("started subagent ").filter(|_| {
                    call.purpose == Purpose::Subagent && text.as_ref().is_some_and(|text| text.starts_with("started"))
                });
                if let Some(child) = child {
                    self.name(Naming { child: child.into(), call: Some(node), ..Naming::default() }, snapshot);
                }
                if let Some(id) = child.or(job).or(ending.moved_to.as_deref()) {
                    self.begin(Text::from(id).hash(), node, snapshot);
                } else if self.runs.values().any(|(call, _)| *call == node) && !snapshot[node].failed() {
                    snapshot.start_background(node);
                }
            }
            _ => {}
        }
    }

    fn begin(&mut self, id: u64, call: NodeId, snapshot: &mut Snapshot) {
        snapshot.start_background(call);
        self.working.insert(id, call);
    }

    fn end(&mut self, id: u64, ending: Ending, time: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(status) = ending.status.clone().filter(|status| !matches!(&**status, "running" | "stopping")) else {
            return;
        };
        let failed = status == "failed" && ending.exit_code.is_none();
        if let Some(call) = self.working.remove(&id)
            && snapshot.end_background(call, time, status.as_str().into(), failed)
        {
            snapshot.edit_call(call, |call| ending.mark(call));
        }
    }

    /// Reads a message that may tell of the end of background work.
    pub fn read_notice(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let source = message.get("source").only(Kind::Object);
        let text = || parts(message.get("content")).next().unwrap_or_default().start(8000);
        if source.get("kind").is("subagent-settled") {
            let status = if text().contains(" failed") { "failed" } else { "settled" };
            let ending = Ending { status: Some(status.into()), ..Ending::default() };
            self.end(source.get("senderSessionId").hash(), ending, time, snapshot);
        } else if source.get("plugin").is("tool-jobs") || source.get("kind").is("tool-jobs") {
            let text = text();
            let job = text.split_once("job ").and_then(|(_, rest)| rest.split_whitespace().next());
            let marker = text.rfind("[status: ").and_then(|start| text[start..].split_inclusive(']').next());
            if let Some((job, marker)) = job.zip(marker) {
                self.end(Text::from(job).hash(), Ending::of(&marker.into()), time, snapshot);
            }
        }
    }

    pub fn read_workflow(&mut self, stage: &str, event: Event, snapshot: &mut Snapshot) {
        let data = event.data;
        let run = event.data.get("runId").hash();
        match (stage, self.runs.get(&run).copied()) {
            ("run-start", _) => {
                let is_free = |launch: &&Launch| {
                    launch.starts_many
                        && snapshot[launch.call].work().end().is_none()
                        && self.runs.values().all(|(call, _)| *call != launch.call)
                };
                let mut open: Vec<_> =
                    snapshot.offspring.launches.iter().rev().take(LAUNCHES_TRIED).filter(is_free).collect();
                let is_namesake = |launch: &&Launch| launch.label.hash() == data.get("name").hash();
                if open.iter().any(is_namesake) {
                    open.retain(is_namesake);
                }
                self.runs.extend(open.last().map(|oldest| (run, (oldest.call, open.len() > 1))));
            }
            ("agent-start", Some((call, is_inferred))) => {
                let child = data.get("childId").text();
                let label = data.get("label").text();
                self.name(Naming { child, call: Some(call), label, is_inferred }, snapshot);
            }
            ("run-end", Some((call, _))) => {
                let outcome = data.get("stopReason");
                snapshot.end_background(call, event.time, outcome.text(), outcome.is("error"));
                self.runs.remove(&run);
            }
            _ => {}
        }
    }

    pub fn name(&mut self, naming: Naming, snapshot: &mut Snapshot) {
        if self.named.insert(naming.child.hash()) {
            snapshot.name_child(naming)
        } else {
            snapshot.offspring.namings.push(naming)
        }
    }
}
