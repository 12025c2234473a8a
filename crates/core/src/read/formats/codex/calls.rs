//! The model's calls: what each is for, and when it began.

use super::result_header::Job;
use super::state::Codex;
use crate::json::{Skim, Text, Value};
use crate::read::transcript::{self, add_upper_bounded};
use crate::snapshot::{BlockKind, Body, Call, Instant, NoLengthReason, NodeId, Purpose, Snapshot, Span};

/// How many bytes are read of an argument that names a job.
const JOB_ID_BYTES: usize = 80;

/// What a call is for.
pub(super) struct CallIntent {
    pub purpose: Purpose,
    pub polled_job: Option<Job>,
}

impl CallIntent {
    fn without_job(purpose: Purpose) -> Self {
        Self { purpose, polled_job: None }
    }

    /// For one of Codex's own tools.
    pub fn of(name: &str, arguments: &Text) -> Self {
        match name {
            "exec" => Self::without_job(Purpose::Program),
            "request_user_input" => Self::without_job(Purpose::Question),
            "spawn_agent" => Self::without_job(Purpose::Subagent),
            "wait_agent" => Self::without_job(Purpose::Wait),
            "wait" => {
                let arguments = Skim::of(arguments);
                let polled_job = short_argument(arguments.as_ref(), "cell_id").map(Job::Cell);
                Self { purpose: Purpose::Wait, polled_job }
            }
            "write_stdin" => {
                let arguments = Skim::of(arguments);
                let has_input = short_argument(arguments.as_ref(), "chars").is_some();
                let purpose = if has_input { Purpose::Tool } else { Purpose::Wait };
                let polled_job = short_argument(arguments.as_ref(), "session_id").map(Job::Process);
                Self { purpose, polled_job }
            }
            _ => Self::without_job(Purpose::Tool),
        }
    }
}

/// The start of an argument, unless it is missing or empty.
fn short_argument(arguments: Option<&Skim>, name: &str) -> Option<String> {
    let start = arguments?.root().get(name).payload().start(JOB_ID_BYTES);
    if start.is_empty() { None } else { Some(start) }
}

impl Codex {
    /// `call_kind` names a call that has no name of its own, such as `web_search`.
    pub(super) fn start_call(&mut self, call_kind: &str, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let request = self.add_block(BlockKind::Call, time, snapshot);
        let Some(step) = snapshot[request].links.parent else { return };
        let name = if item.get("name").exists() { item.get("name").string() } else { call_kind.into() };
        let arguments = item.get("arguments").or(item.get("input")).or(item.get("action")).payload();
        // An MCP server's tool can have the name of one of Codex's own.
        let is_mcp = item.get("namespace").string().starts_with("mcp__");
        let intent = if is_mcp { CallIntent::without_job(Purpose::Tool) } else { CallIntent::of(&name, &arguments) };
        let id = item.get("call_id").or(item.get("id"));
        let mut call = transcript::tool_call(snapshot, &name, id.text(), arguments);
        call.purpose = intent.purpose;

        let node = if item.get("call_id").exists() {
            self.add_open_call(call, step, time, snapshot)
        } else {
            // The provider ran the call, which is logged once, when it is over.
            snapshot.add(Some(step), Span::ended(time), Body::Call(call))
        };
        if id.exists() {
            self.calls.by_id.insert(id.hash(), node);
            self.calls.open.insert(node, time);
        }
        if let Some(job) = intent.polled_job {
            self.calls.polled_jobs.insert(node, job);
        }
        if intent.purpose == Purpose::Program {
            self.programs.push(node);
        }
    }

    fn add_open_call(&self, call: Call, step: NodeId, time: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        if !self.may_write_calls_late() {
            return add_upper_bounded(snapshot, step, time, Body::Call(call));
        }
        let node = add_upper_bounded(snapshot, step, None, Body::Call(call));
        snapshot.edit(node).span = Span::unknown(NoLengthReason::StartNotLogged);
        node
    }

    /// Whether a call may be written only after it has run.
    pub(super) fn may_write_calls_late(&self) -> bool {
        self.writes_replies_late() || self.turn.aborted.is_some()
    }
}
