//! The dsh session log, in all its versions. Events are decoded by shape: the shape changed more often than the number.

mod approvals;
mod call_lookup;
mod calls;
mod compactions;
mod event;
mod fields;
mod files;
mod first_token;
mod header;
mod launches;
mod markers;
mod prompts;
mod replies;
mod requests;
mod sequence;
mod state;
mod sub_calls;
mod tools;
mod true_times;
mod turns;
mod vocabulary;

use crate::Error;
use crate::json::{JsonKind, Value, take_fields};
use crate::phrase::phrase;
use crate::read::fields::milliseconds;
use crate::read::format::{Format, ForwardedEvent, Home, Registration};
use crate::snapshot::{Instant, NamedChild, Snapshot};

use event::DshEvent;
pub(super) use fields::{purpose, settled_span, usage, write_result};
use prompts::PromptAuthor;
use state::{Dsh, Seed, UnlinkedChild};

pub(super) const FORMAT: Registration = Registration {
    rank: files::rank,
    relatives: files::relatives,
    attachments: files::attachments,
    has_child_sessions: true,
    vocabulary: vocabulary::VOCABULARY,
    homes: &[Home::new("DSH_HOME", ".dsh", "sessions")],
    ..Registration::new("dsh", recognise)
};

/// What stands before the slash in the event types that dsh itself writes.
const OWN_TYPE_PREFIXES: &str = "agent agent-preset approval assistant command context feedback goal hook llm \
    permission plan request sandbox schedule session step subagent team todo tool turn user web";

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let kind = record.get("type").string();
    let has = |key: &str| record.get(key).exists();
    // Other agents begin with a `session` line too, and date it by `timestamp`.
    let has_header_fields = || has("createdAt") || ((has("version") || has("cwd")) && !has("timestamp"));
    let is_header = kind == "session" && has_header_fields();
    let is_event = (kind.contains('/') || is_packed(&kind)) && record.get("data").kind() == JsonKind::Object;
    if is_header || is_event { Some(Box::<Dsh>::default()) } else { None }
}

/// Whether a line of this type holds a run of streamed chunks.
#[inline]
fn is_packed(kind: &str) -> bool {
    kind.ends_with("-chunks")
}

fn is_own_type(kind: &str) -> bool {
    let Some((prefix, _)) = kind.split_once('/') else { return false };
    OWN_TYPE_PREFIXES.split(' ').any(|own| own == prefix)
}

impl Format for Dsh {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        if snapshot.about.format.is_empty() {
            snapshot.about.format = "dsh".into();
        }
        take_fields!(record, { "type" => kind, "seq" => sequence, "time" => time, "data" => data });
        match &*kind.string() {
            "session" => self.read_header(record, line, snapshot),
            "sublane/timing" => self.tools.true_times.read(data, snapshot),
            "sublane/child" => {
                let id = data.get("childId").text();
                let call_id = data.get("callId").hash();
                self.unlinked_children.push(UnlinkedChild { id, call_id });
            }
            // A client's own passing event, numbered between two of the log's.
            "assistant/live-chunk" => {
                let event = DshEvent { record, data, time: self.time_of(record, time), sequence: None, line };
                self.requests.read_chunk(event, &mut self.tracker, snapshot);
            }
            "" => {
                let message = phrase!("An event with no type; skipped.", "没有类型的事件，已跳过。");
                snapshot.warnings.skip(Some(line), message);
            }
            kind if is_packed(kind) => {
                let sequence = record.get("seq0").whole();
                let event_count = 1 + data.get("dt").items().count() as u64;
                let event = DshEvent { record, data, time: self.time_of(record, time), sequence, line };
                self.read_event(kind, event, event_count, snapshot);
            }
            kind => {
                let sequence = sequence.whole();
                let event = DshEvent { record, data, time: self.time_of(record, time), sequence, line };
                self.read_event(kind, event, 1, snapshot);
            }
        }
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.unlinked_children.retain(|child| {
            let Some(call) = self.tools.find_call(child.call_id, snapshot) else { return true };
            let naming = NamedChild { child: child.id.clone(), call: Some(call), ..NamedChild::default() };
            self.tools.launches.name_child(naming, snapshot);
            false
        });
    }

    fn forwarded<'a>(&self, record: Value<'a>) -> Option<ForwardedEvent<'a>> {
        if !record.get("type").is("sublane/child-event") {
            return None;
        }
        let data = record.get("data");
        Some(ForwardedEvent { session_id: data.get("sessionId"), event: data.get("event") })
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        self.time_of(record, record.get("time"))
    }

    /// A repeated event proves nothing: two runs can begin alike.
    fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        if record.get("type").is("session") && record.get("id").hash() != snapshot.about.id.hash() {
            return Some(false);
        }
        let number = record.get("seq").or(record.get("seq0")).whole()?;
        Some(self.sequence.expects(number))
    }
}

impl Dsh {
    /// `time` is the record's field of that name. A packed line has `time0` instead.
    fn time_of(&self, record: Value, time: Value) -> Option<Instant> {
        let field = if time.exists() { time } else { record.get("time0") };
        let instant = milliseconds(field)?;
        // A zero among dates is a placeholder.
        if self.has_seen_date && instant == Instant::ZERO {
            return None;
        }
        Some(instant)
    }

    /// `event_count` is how many events the line holds.
    fn read_event(&mut self, kind: &str, event: DshEvent, event_count: u64, snapshot: &mut Snapshot) {
        let is_new = self.sequence.admit(kind, event, event_count, snapshot);
        if !is_new {
            return;
        }
        snapshot.inheriting = match self.seed {
            Seed::None => false,
            Seed::Events(length) => event.sequence.unwrap_or(self.events_read) < length,
            Seed::UntilMarked => true,
        };
        if self.events_read == 0 && event.time.is_some_and(Instant::is_date_in_seconds) {
            let message = phrase!(
                "The stamps look like seconds since 1970, but dsh writes milliseconds. Durations may be 1,000 times too short.",
                "时间戳看起来是自 1970 年起的秒数，而 dsh 写入的是毫秒。时长可能被缩短为千分之一。"
            );
            snapshot.warnings.add_doubt(Some(event.line), message);
        }
        self.events_read += event_count;
        self.has_seen_date |= event.time.is_some_and(Instant::is_date);
        self.apply(kind, event, snapshot);
        self.last_time = event.time;
    }

    fn apply(&mut self, kind: &str, event: DshEvent, snapshot: &mut Snapshot) {
        let tracker = &mut self.tracker;
        match kind {
            "tool/code-dispatch-start" | "tool/ptc-dispatch-start" => {
                self.tools.start_sub_call(event, tracker, snapshot)
            }
            "tool/code-dispatch" | "tool/ptc-dispatch" => self.tools.settle_sub_call(event, tracker, snapshot),
            "assistant/chunk" => self.requests.read_chunk(event, tracker, snapshot),
            "text-chunks" | "reasoning-chunks" | "tool-call-chunks" => {
                self.requests.read_packed_chunks(kind, event, tracker, snapshot)
            }
            "assistant/message" if event.replaces() => self.read_prompt(event, PromptAuthor::Agent, snapshot),
            "assistant/message" => self.requests.finish_reply(event, &mut self.tools.own_calls, tracker, snapshot),
            "assistant/attempt" => self.requests.read_attempt(event, tracker, snapshot),
            "llm/retry" => self.requests.begin_retry(event, tracker, snapshot),
            "llm/retry-started" => self.requests.end_retry(event, tracker, snapshot),
            "tool/call" => self.tools.start_call(event, tracker, snapshot),
            "tool/result" => self.tools.settle_call(event, tracker, snapshot),
            "turn/start" => self.start_turn(event, snapshot),
            "turn/end" => self.end_turn(event, snapshot),
            "step/start" => self.start_step(event, snapshot),
            "step/end" => self.end_step(event, snapshot),
            "user/message" | "steering/message" => self.read_prompt(event, PromptAuthor::PersonOrAgent, snapshot),
            "system/message" => self.read_system_message(event, snapshot),
            "context/message" | "developer/message" => self.read_prompt(event, PromptAuthor::Agent, snapshot),
            "request/header" => self.read_request_header(event, snapshot),
            "request/context" => self.requests.set_model(event.data, snapshot),
            "hook/result" => self.tools.read_hook(event),
            "agent/inbox/spliced" => self.tools.launches.read_queued_notices(event, snapshot),
            "approval/asked" => self.ask_approval(event, snapshot),
            "approval/decided" => self.decide_approval(event, snapshot),
            "session/title" => snapshot.about.title = event.data.get("title").text(),
            "subagent/descriptor" => snapshot.about.label = event.data.get("label").text(),
            "session/end-seed" => self.end_seed(event, snapshot),
            _ => self.apply_by_prefix(kind, event, snapshot),
        }
    }

    fn apply_by_prefix(&mut self, kind: &str, event: DshEvent, snapshot: &mut Snapshot) {
        if let Some(stage) = kind.strip_prefix("compaction/").or(kind.strip_prefix("compact/")) {
            self.read_compaction(stage, event, snapshot);
        } else if let Some(stage) = kind.strip_prefix("tool-workflow/") {
            self.tools.launches.read_workflow(stage, event, snapshot);
        } else if !is_own_type(kind) {
            snapshot.warnings.count_unknown_type(kind);
        }
    }
}
