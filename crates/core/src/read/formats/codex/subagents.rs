//! Subagents. Each has a rollout of its own, and works on after `spawn_agent` has returned.

use super::state::Codex;
use crate::json::{Kind, Skim, Text, Value};
use crate::read::fields::parts;
use crate::read::format::Vicinity;
use crate::read::source::file_name;
use crate::snapshot::{About, Body, Instant, Launch, Naming, NodeId, NoteKind, Purpose, Snapshot};
use jiff::civil::Date;

/// Rollouts lie in a folder for each day, as `sessions/2026/03/02/rollout-2026-03-02T…`, or else in `archived_sessions`.
/// A subagent may begin on any later day.
pub(super) fn relatives(path: &str) -> Vec<Vicinity> {
    let folders: Vec<&str> = path.rsplit('/').skip(1).take(3).collect();
    let is_in_day = folders.iter().map(|folder| folder.len()).eq([2, 2, 4])
        && folders.iter().all(|folder| folder.parse::<u16>().is_ok());
    let places: &[_] = match folders.first() {
        _ if is_in_day => &[("../../..", 3), ("../../../../archived_sessions", 0)],
        Some(&"archived_sessions") => &[("../sessions", 3)],
        _ => &[],
    };
    // The names are in local time, so a change of zone can put a subagent on the day before.
    let day = file_name(path).strip_prefix("rollout-").and_then(|stamp| stamp.get(..10)?.parse::<Date>().ok());
    let first_name = day.and_then(|day| day.yesterday().ok()).map(|day| format!("rollout-{day}")).unwrap_or_default();
    let vicinity = |&(folder, depth)| Vicinity { first_name: first_name.clone(), ..Vicinity::new(folder, depth) };
    places.iter().map(vicinity).collect()
}

pub(super) fn read_descent(header: Value, about: &mut About) {
    let kind = header.get("source").only(Kind::Object).get("subagent");
    let spawn = kind.only(Kind::Object).get("thread_spawn");
    // A review names its parent at the top, and its kind by a word.
    let parent = spawn.get("parent_thread_id").or(header.get("parent_thread_id"));
    about.parent_session = parent.or(header.get("forked_from_id")).text();
    about.is_subagent = spawn.exists() || (kind.exists() && parent.exists());
    let path = spawn.get("agent_path").name();
    let name = Text::from(path.rsplit('/').next().unwrap_or_default());
    about.label = name.or(spawn.get("agent_nickname").or(kind.only(Kind::String)).text());
}

fn purpose_of(call: NodeId, snapshot: &Snapshot) -> Option<Purpose> {
    snapshot[call].call().map(|call| call.purpose)
}

impl Codex {
    /// Notes that a call did start a subagent. Several lines may say so, each with its id, its path or both.
    fn note_spawn(&mut self, node: NodeId, thread: Value, path: Value, snapshot: &mut Snapshot) {
        let thread = thread.only(Kind::String);
        let path = path.only(Kind::String);
        let call = snapshot[node].call().filter(|call| call.purpose == Purpose::Subagent && !snapshot[node].inherited);
        let Some(call) = call.filter(|_| thread.or(path).exists()) else { return };
        let arguments = Skim::of(&call.arguments);
        let argument = |name: &str| arguments.as_ref().map(|skim| skim.root().get(name).payload()).unwrap_or_default();
        let label = argument("task_name");
        if snapshot[node].background().is_none() {
            let launch = Launch { call: node, label: label.clone(), prompt: argument("message"), starts_many: false };
            snapshot.offspring.launches.push(launch);
            snapshot.start_background(node);
        }
        self.subagents
            .calls
            .extend([thread, path].into_iter().filter(|key| key.exists()).map(|key| (key.hash(), node)));
        if thread.exists() && self.subagents.named.insert(thread.hash()) {
            snapshot.name_child(Naming { child: thread.text(), call: Some(node), label, is_inferred: false });
        }
    }

    /// A status is a word, or an object whose one key is the word.
    fn note_status(&self, agent: u64, status: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let word = status.only(Kind::Object).fields().next().map_or_else(|| status.payload(), Value::key);
        self.note_ending(agent, &word.start(20), time, snapshot);
    }

    fn note_ending(&self, agent: u64, word: &str, time: Option<Instant>, snapshot: &mut Snapshot) {
        let has_ended = matches!(word, "completed" | "errored" | "interrupted" | "shutdown");
        if let Some(&call) = self.subagents.calls.get(&agent).filter(|_| has_ended) {
            snapshot.end_background(call, time, word.into(), word == "errored");
        }
    }

    fn note_statuses(&self, statuses: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        for status in statuses.only(Kind::Object).fields() {
            self.note_status(status.key().hash(), status, time, snapshot);
        }
    }

    pub(super) fn read_subagent_result(&mut self, node: NodeId, time: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call() else { return };
        if call.name.as_deref() == Some("close_agent") {
            if let Some((arguments, _)) = Skim::of(&call.arguments).zip(Skim::of(&call.result)) {
                let agent = arguments.root().get("target").or(arguments.root().get("id"));
                self.note_ending(agent.hash(), "shutdown", time, snapshot);
            }
        } else if matches!(call.purpose, Purpose::Subagent | Purpose::Wait)
            && let Some(result) = Skim::of(&call.result)
        {
            let result = result.root();
            self.note_spawn(node, result.get("agent_id"), result.get("task_name"), snapshot);
            self.note_statuses(result.get("status"), time, snapshot);
        }
    }

    pub(super) fn read_subagent_outcome(
        &mut self,
        node: NodeId,
        outcome: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        if purpose_of(node, snapshot) == Some(Purpose::Subagent) {
            let thread = outcome.get("new_thread_id").or(outcome.get("receiver_thread_ids").first());
            self.note_spawn(node, thread, outcome.missing(), snapshot);
        }
        self.note_statuses(outcome.get("statuses").or(outcome.get("agents_states")), time, snapshot);
    }

    pub(super) fn read_activity(
        &mut self,
        call: Value,
        activity: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        let thread = activity.get("agent_thread_id");
        match (&*activity.get("kind").name(), self.calls.find(call)) {
            ("started", Some(call)) => self.note_spawn(call, thread, activity.get("agent_path"), snapshot),
            (word, _) => self.note_ending(thread.hash(), word, time, snapshot),
        }
    }

    /// Reads text in the user's role that tells of a subagent. False for any other.
    pub(super) fn read_notification(&self, parts: &[Text], time: Option<Instant>, snapshot: &mut Snapshot) -> bool {
        const TAG: &str = "<subagent_notification>";
        let Some(text) = parts.first().filter(|part| part.starts_with(TAG)).map(Text::to_string) else {
            return false;
        };
        let inside = text[TAG.len()..].trim_end().trim_end_matches("</subagent_notification>").trim();
        if let Some(skim) = Skim::of(&inside.into()) {
            let notice = skim.root();
            self.note_status(
                notice.get("agent_id").or(notice.get("agent_path")).hash(),
                notice.get("status"),
                time,
                snapshot,
            );
        }
        true
    }

    /// What one agent tells another: a task, a remark or its answer.
    pub(super) fn read_agent_message(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let (author, parts): (_, Vec<Text>) = (message.get("author"), parts(message.get("content")).collect());
        let start = parts.first().map(|part| part.start(400)).unwrap_or_default();
        if start.starts_with("Message Type: FINAL_ANSWER") {
            let word = if start.contains("Payload:\nAgent errored") { "errored" } else { "completed" };
            self.note_ending(author.hash(), word, time, snapshot);
        }
        let body = if start.starts_with("Message Type: NEW_TASK") {
            self.make_way_for_prompt(time, snapshot);
            Body::user(parts, None)
        } else {
            Body::note(NoteKind::Subagent, author.text(), parts)
        };
        self.transcript.ledger.add_prompt(snapshot, time, body);
    }
}
