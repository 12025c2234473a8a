//! Subagents. Each has a rollout of its own, and works on after `spawn_agent` has returned.

use super::state::Codex;
use crate::json::{JsonKind, Skim, Text, Value};
use crate::read::fields::parts;
use crate::read::format::NearbyFolder;
use crate::read::source::file_name;
use crate::snapshot::{BackgroundEnding, Body, Instant, Launch, NamedChild, NodeId, NoteKind, Purpose, Snapshot};
use jiff::civil::Date;

/// The year, the month and the day.
const DATE_FOLDER_DEPTH: u32 = 3;
const NOTIFICATION_START: &str = "<subagent_notification>";
const NOTIFICATION_END: &str = "</subagent_notification>";
/// How many bytes are read of the word for a subagent's status.
const STATUS_BYTES: usize = 20;
/// How many bytes at the start of a message between agents are searched for its type.
const MESSAGE_HEADER_BYTES: usize = 400;

/// Rollouts lie in a folder for each day, as `sessions/2026/03/02/rollout-2026-03-02T…`, or else in `archived_sessions`.
/// A subagent may begin on any later day.
pub(super) fn relatives(path: &str) -> Vec<NearbyFolder> {
    let innermost_folders: Vec<&str> = path.rsplit('/').skip(1).take(DATE_FOLDER_DEPTH as usize).collect();
    let first_name = earliest_subagent_name(file_name(path)).unwrap_or_default();
    let search =
        |folder: &str, depth: u32| NearbyFolder { first_name: first_name.clone(), ..NearbyFolder::new(folder, depth) };
    if are_day_month_and_year(&innermost_folders) {
        vec![search("../../..", DATE_FOLDER_DEPTH), search("../../../../archived_sessions", 0)]
    } else if innermost_folders.first() == Some(&"archived_sessions") {
        vec![search("../sessions", DATE_FOLDER_DEPTH)]
    } else {
        Vec::new()
    }
}

fn are_day_month_and_year(folders: &[&str]) -> bool {
    let &[day, month, year] = folders else { return false };
    let is_number = |folder: &str, digits: usize| folder.len() == digits && folder.parse::<u16>().is_ok();
    is_number(day, 2) && is_number(month, 2) && is_number(year, 4)
}

/// The names are in local time, so a change of zone can put a subagent on the day before its parent's.
fn earliest_subagent_name(parent_name: &str) -> Option<String> {
    let stamp = parent_name.strip_prefix("rollout-")?;
    let day: Date = stamp.get(.."YYYY-MM-DD".len())?.parse().ok()?;
    let day_before = day.yesterday().ok()?;
    Some(format!("rollout-{day_before}"))
}

impl Codex {
    /// Notes that a call did start a subagent. Several lines may say so, each with the subagent's id, its path or both.
    fn note_spawn(&mut self, node: NodeId, thread: Value, path: Value, snapshot: &mut Snapshot) {
        let thread = thread.only(JsonKind::String);
        let path = path.only(JsonKind::String);
        let Some(call) = snapshot[node].call() else { return };
        let names_subagent = thread.exists() || path.exists();
        if call.purpose != Purpose::Subagent || snapshot[node].inherited || !names_subagent {
            return;
        }

        let arguments = Skim::of(&call.arguments);
        let argument = |name: &str| arguments.as_ref().map(|skim| skim.root().get(name).payload()).unwrap_or_default();
        let label = argument("task_name");
        if snapshot[node].background().is_none() {
            let launch = Launch { call: node, label: label.clone(), prompt: argument("message"), starts_many: false };
            snapshot.child_sessions.launches.push(launch);
            snapshot.start_background(node);
        }
        if path.exists() {
            self.subagents.calls.insert(path.hash(), node);
        }
        if thread.exists() {
            self.subagents.calls.insert(thread.hash(), node);
            let is_new = self.subagents.named_threads.insert(thread.hash());
            if is_new {
                snapshot.name_child(NamedChild { child: thread.text(), call: Some(node), label, is_inferred: false });
            }
        }
    }

    /// Ends the work of the call that started a subagent, if the status is a final one.
    fn note_status(&self, subagent: u64, status: &str, time: Option<Instant>, snapshot: &mut Snapshot) {
        let has_ended = matches!(status, "completed" | "errored" | "interrupted" | "shutdown");
        if has_ended && let Some(&call) = self.subagents.calls.get(&subagent) {
            let failed = status == "errored";
            let ending = BackgroundEnding { time, outcome: status.into(), failed };
            snapshot.end_background(call, ending);
        }
    }

    /// `statuses` is an object whose keys name the subagents.
    fn note_statuses(&self, statuses: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        for status in statuses.only(JsonKind::Object).fields() {
            self.note_status(status.key().hash(), &status_word(status), time, snapshot);
        }
    }

    pub(super) fn read_subagent_result(&mut self, node: NodeId, time: Option<Instant>, snapshot: &mut Snapshot) {
        let Some(call) = snapshot[node].call() else { return };
        if call.name.as_deref() == Some("close_agent") {
            let has_json_result = Skim::of(&call.result).is_some();
            if has_json_result && let Some(arguments) = Skim::of(&call.arguments) {
                let subagent = arguments.root().get("target").or(arguments.root().get("id"));
                self.note_status(subagent.hash(), "shutdown", time, snapshot);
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
        if snapshot[node].call().is_some_and(|call| call.purpose == Purpose::Subagent) {
            let thread = outcome.get("new_thread_id").or(outcome.get("receiver_thread_ids").first());
            self.note_spawn(node, thread, outcome.missing(), snapshot);
        }
        let statuses = outcome.get("statuses").or(outcome.get("agents_states"));
        self.note_statuses(statuses, time, snapshot);
    }

    pub(super) fn read_subagent_activity(
        &mut self,
        call_id: Value,
        activity: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        let thread = activity.get("agent_thread_id");
        let kind = activity.get("kind").string();
        if let Some(call) = self.calls.find(call_id)
            && kind == "started"
        {
            self.note_spawn(call, thread, activity.get("agent_path"), snapshot);
        } else {
            self.note_status(thread.hash(), &kind, time, snapshot);
        }
    }

    /// Reads text in the user's role that reports on a subagent. False for any other text.
    pub(super) fn read_subagent_notification(
        &self,
        parts: &[Text],
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> bool {
        let Some(part) = parts.first().filter(|part| part.starts_with(NOTIFICATION_START)) else { return false };
        let text = part.to_string();
        let inside = text[NOTIFICATION_START.len()..].trim_end().trim_end_matches(NOTIFICATION_END).trim();
        if let Some(skim) = Skim::of(&inside.into()) {
            let notification = skim.root();
            let subagent = notification.get("agent_id").or(notification.get("agent_path"));
            self.note_status(subagent.hash(), &status_word(notification.get("status")), time, snapshot);
        }
        true
    }

    /// What one agent tells another: a task, a remark or its answer.
    pub(super) fn read_agent_message(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let author = message.get("author");
        let parts: Vec<Text> = parts(message.get("content")).collect();
        let header = parts.first().map(|part| part.start(MESSAGE_HEADER_BYTES)).unwrap_or_default();
        if header.starts_with("Message Type: FINAL_ANSWER") {
            let status = if header.contains("Payload:\nAgent errored") { "errored" } else { "completed" };
            self.note_status(author.hash(), status, time, snapshot);
        }
        let body = if header.starts_with("Message Type: NEW_TASK") {
            self.begin_or_join_turn(time, snapshot);
            Body::user(parts, None)
        } else {
            Body::note(NoteKind::Subagent, author.text(), parts)
        };
        self.transcript.tracker.add_prompt(snapshot, time, body);
    }
}

/// A status is a word, or an object whose one key is the word.
fn status_word(status: Value) -> String {
    let word = match status.only(JsonKind::Object).fields().next() {
        Some(field) => field.key(),
        None => status.payload(),
    };
    word.start(STATUS_BYTES)
}
