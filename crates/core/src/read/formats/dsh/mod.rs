//! The dsh session log, in all its versions. Events are decoded by shape: the shape changed more often than the number.

mod calls;
mod event;
mod fields;
mod launches;
mod replies;
mod sequence;
mod sub_calls;
mod tools;
mod true_times;
mod vocabulary;

use crate::Error;
use crate::json::{Kind, Text, Value, take_fields};
use crate::phrase::phrase;
use crate::read::fields::{milliseconds, parts};
use crate::read::format::{Format, Home, Registration, Vicinity};
use crate::read::ledger::Ledger;
use crate::read::source::file_name;
use crate::snapshot::{Body, Instant, Naming, NodeId, NoteKind, Reason, SetupKind, Snapshot, Span};
use rustc_hash::FxHashMap;

use event::Event;
pub(super) use fields::{purpose, settled_span, usage, write_result};

const NEWEST_VERSION: u64 = 4;

pub(super) const FORMAT: Registration = Registration {
    rank,
    relatives,
    attachments,
    has_child_sessions: true,
    vocabulary: vocabulary::VOCABULARY,
    homes: &[Home::new("DSH_HOME", ".dsh", "sessions")],
    ..Registration::new("dsh", recognise)
};

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let kind = record.get("type").name();
    let has = |key: &str| record.get(key).exists();
    // Other agents begin with a `session` line too, and date it by `timestamp`.
    let is_header = kind == "session" && (has("createdAt") || ((has("version") || has("cwd")) && !has("timestamp")));
    let is_event = (kind.contains('/') || kind.ends_with("-chunks")) && record.get("data").kind() == Kind::Object;
    (is_header || is_event).then(|| Box::<Dsh>::default() as Box<dyn Format>)
}

/// By the version in its name. Of two forms of one version, the packed one is dsh's own.
fn rank(name: &str) -> Option<u64> {
    let (version, packing) = name.strip_prefix("session")?.split_once(".jsonl")?;
    let number: u32 = if version.is_empty() { 0 } else { version.strip_prefix(".v")?.parse().ok()? };
    Some(u64::from(number) * 2 + u64::from(!packing.is_empty()))
}

/// dsh keeps each session in a folder beside its parent's, and an export has them beneath it. Logs under other names
/// were copied out, and lie side by side.
fn relatives(path: &str) -> Vec<Vicinity> {
    match rank(file_name(path)) {
        Some(_) => vec![Vicinity::new("..", 1), Vicinity::new("subagents", 32)],
        None => Vec::new(),
    }
}

fn attachments(name: &str) -> &'static [&'static str] {
    if rank(name).is_some() { &["files", "media"] } else { &[] }
}

/// The first halves of the types that dsh itself writes.
const FAMILIES: &str = "agent agent-preset approval assistant command context feedback goal hook llm permission plan request \
    sandbox schedule session step subagent team todo tool turn user web";

#[derive(Default)]
struct Dsh {
    ledger: Ledger,
    sequence: sequence::Sequence,
    reply: replies::Reply,
    tools: tools::Tools,
    approvals: FxHashMap<u64, NodeId>,
    compaction: Option<NodeId>,
    /// Children that the plugin saw start, each with the id of a call that has not been read yet.
    links: Vec<(Text, u64)>,
    seed: Seed,
    seen_header: bool,
    seen_date: bool,
    events: u64,
    last_time: Option<Instant>,
}

/// How much of the log a fork copied from its parent.
#[derive(Clone, Copy, Default, PartialEq)]
enum Seed {
    #[default]
    None,
    Events(u64),
    UntilMarked,
}

impl Format for Dsh {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        if snapshot.about.format.is_empty() {
            snapshot.about.format = "dsh".into();
        }
        take_fields!(record, { "type" => kind, "seq" => sequence, "time" => time, "data" => data });
        let kind = kind.name();
        match &*kind {
            "session" => self.read_header(record, line, snapshot),
            "sublane/timing" => self.tools.true_times.read(data, snapshot),
            "sublane/child" => self.links.push((data.get("childId").text(), data.get("callId").hash())),
            // A client's own passing event, numbered between two of the log's.
            "assistant/live-chunk" => {
                let event = Event { record, data, time: self.time_of(record, time), sequence: None, line };
                self.reply.read_chunk(event, &mut self.ledger, snapshot);
            }
            "" => snapshot
                .warnings
                .skip(Some(line), phrase!("An event with no type; skipped.", "没有类型的事件，已跳过。")),
            kind => {
                let is_packed = kind.ends_with("-chunks");
                let sequence = if is_packed { record.get("seq0") } else { sequence }.whole();
                let count = if is_packed { 1 + data.get("dt").items().count() as u64 } else { 1 };
                let event = Event { record, data, time: self.time_of(record, time), sequence, line };
                self.read_event(kind, event, count, snapshot);
            }
        }
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.links.retain(|(child, call)| {
            let Some(call) = self.tools.find_call(*call, snapshot) else { return true };
            self.tools.launches.name(Naming { child: child.clone(), call: Some(call), ..Naming::default() }, snapshot);
            false
        });
    }

    fn forwarded<'a>(&self, record: Value<'a>) -> Option<(Value<'a>, Value<'a>)> {
        let data = record.get("type").is("sublane/child-event").then(|| record.get("data"))?;
        Some((data.get("sessionId"), data.get("event")))
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        self.time_of(record, record.get("time"))
    }

    /// A repeat proves nothing: two runs can begin alike.
    fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        if record.get("type").is("session") && record.get("id").hash() != snapshot.about.id.hash() {
            return Some(false);
        }
        Some(self.sequence.expects(record.get("seq").or(record.get("seq0")).whole()?))
    }
}

impl Dsh {
    fn time_of(&self, record: Value, time: Value) -> Option<Instant> {
        // A zero among dates is a placeholder.
        milliseconds(if time.exists() { time } else { record.get("time0") })
            .filter(|time| !self.seen_date || *time != Instant::ZERO)
    }

    fn read_header(&mut self, header: Value, line: u32, snapshot: &mut Snapshot) {
        if std::mem::replace(&mut self.seen_header, true) {
            if snapshot.expects_repeats && header.get("id").hash() == snapshot.about.id.hash() {
                return;
            }
            let message = phrase!(
                "A second session header. The events after it are shown as more of the same session.",
                "出现第二个会话头。其后的事件显示为同一会话的后续内容。"
            );
            snapshot.warnings.doubt(Some(line), message);
            if header.get("id").hash() != snapshot.about.id.hash() {
                self.sequence = sequence::Sequence::default();
            }
            return;
        }
        if let Some(version) = header.get("version").whole().filter(|version| *version > NEWEST_VERSION) {
            let message = phrase!(
                "The log is of version {version}, newer than {NEWEST_VERSION}. It was read as far as it is understood.",
                "日志版本为 {version}，比 {NEWEST_VERSION} 更新。已读取其中能识别的部分。"
            );
            snapshot.warnings.doubt(Some(line), message);
        }
        let about = &mut snapshot.about;
        (about.id, about.parent_session) = (header.get("id").text(), header.get("parentSession").text());
        (about.is_subagent, about.folder) = (header.get("origin").is("subagent"), header.get("cwd").text());
        about.created = milliseconds(header.get("createdAt")).filter(|created| created.is_date());
        self.seed = match header.get("seedLength").whole() {
            Some(length) => Seed::Events(length),
            None if header.get("isSeeded").flag() => Seed::UntilMarked,
            None => Seed::None,
        };
    }

    /// `count` is how many events the line holds.
    fn read_event(&mut self, kind: &str, event: Event, count: u64, snapshot: &mut Snapshot) {
        let Event { time, sequence, .. } = event;
        if !self.sequence.admit(kind, event, count, snapshot) {
            return;
        }
        snapshot.inheriting = match self.seed {
            Seed::None => false,
            Seed::Events(length) => sequence.unwrap_or(self.events) < length,
            Seed::UntilMarked => true,
        };
        if self.events == 0 && time.is_some_and(Instant::is_date_in_seconds) {
            let message = phrase!(
                "The stamps look like seconds since 1970, but dsh writes milliseconds. Durations may be 1,000 times too short.",
                "时间戳看起来是自 1970 年起的秒数，而 dsh 写入的是毫秒。时长可能被缩短为千分之一。"
            );
            snapshot.warnings.doubt(Some(event.line), message);
        }
        self.events += count;
        self.seen_date |= time.is_some_and(Instant::is_date);
        self.apply(kind, event, snapshot);
        self.last_time = time;
    }

    fn apply(&mut self, kind: &str, event: Event, snapshot: &mut Snapshot) {
        let Event { data, time, .. } = event;
        match kind {
            "tool/code-dispatch-start" | "tool/ptc-dispatch-start" => {
                self.tools.start_sub_call(event, &mut self.ledger, snapshot)
            }
            "tool/code-dispatch" | "tool/ptc-dispatch" => self.tools.settle_sub_call(event, &mut self.ledger, snapshot),
            "assistant/chunk" => self.reply.read_chunk(event, &mut self.ledger, snapshot),
            "text-chunks" | "reasoning-chunks" | "tool-call-chunks" => {
                self.reply.read_packed_chunks(kind, event, &mut self.ledger, snapshot)
            }
            "assistant/message" if event.replaces() => self.read_prompt(event, false, snapshot),
            "assistant/message" => self.reply.finish_reply(event, &mut self.tools.calls, &mut self.ledger, snapshot),
            "assistant/attempt" => self.reply.read_attempt(event, &mut self.ledger, snapshot),
            "llm/retry" => self.reply.begin_retry(event, &mut self.ledger, snapshot),
            "llm/retry-started" => self.reply.end_retry(event, &mut self.ledger, snapshot),
            "tool/call" => self.tools.start_call(event, &mut self.ledger, snapshot),
            "tool/result" => self.tools.settle_call(event, &mut self.ledger, snapshot),
            "turn/start" => {
                self.abandon_compaction(snapshot);
                self.ledger.start_turn(snapshot, event.turn(), Span::started(time));
                self.tools.repairing = false;
            }
            "turn/end" => self.end_turn(event, snapshot),
            "step/start" => {
                let step = self.ledger.start_step(snapshot, event.turn(), event.step(), Span::started(time));
                self.reply.begin_request(step, Span::started(time), snapshot);
            }
            "step/end" => self.end_step(event, snapshot),
            "user/message" | "steering/message" => self.read_prompt(event, true, snapshot),
            "system/message" => {
                let prompt = parts(data.get("message").or(data).get("content")).next().unwrap_or_default();
                snapshot.about.add_setup(SetupKind::System, self.ledger.turn_number(), prompt);
                self.read_prompt(event, false, snapshot);
            }
            "context/message" | "developer/message" => self.read_prompt(event, false, snapshot),
            "request/header" => {
                let header = data.get("header");
                let turn = self.ledger.turn_number();
                snapshot.about.add_setup(SetupKind::System, turn, header.get("system").payload());
                snapshot.about.add_setup(SetupKind::Tools, turn, header.get("tools").payload());
                self.reply.name_model(header.get("config"), snapshot);
            }
            "request/context" => self.reply.name_model(data, snapshot),
            "hook/result" => self.tools.read_hook(data, time),
            // A notice is queued when the work ends, and may be delivered much later.
            "agent/inbox/spliced" => data
                .get("inserted")
                .items()
                .for_each(|message| self.tools.launches.read_notice(message, time, snapshot)),
            "approval/asked" => self.ask_approval(event, snapshot),
            "approval/decided" => {
                if let Some(note) = self.approvals.remove(&data.get("id").hash()) {
                    snapshot.settle(note, time);
                    snapshot.edit_note(note, |note| note.label = data.get("outcome").payload());
                }
            }
            "session/title" => snapshot.about.title = data.get("title").text(),
            "subagent/descriptor" => snapshot.about.label = data.get("label").text(),

            "session/end-seed" if !matches!(self.seed, Seed::Events(_)) => {
                // The copied history may hold marks of its own, from a resume or a fork. The last tagged one is the cut.
                if self.seed == Seed::None && data.get("inherited").flag() {
                    snapshot.inherit_all();
                }
                self.seed = Seed::None;
                snapshot.abandon_backgrounds();
            }
            "session/end-seed" => snapshot.abandon_backgrounds(),
            _ => {
                if let Some(stage) = kind.strip_prefix("compaction/").or(kind.strip_prefix("compact/")) {
                    self.read_compaction(stage, event, snapshot);
                } else if let Some(stage) = kind.strip_prefix("tool-workflow/") {
                    self.tools.launches.read_workflow(stage, event, snapshot);
                } else if !FAMILIES
                    .split(' ')
                    .any(|family| kind.split_once('/').is_some_and(|(first, _)| first == family))
                {
                    snapshot.warnings.pass_over(kind);
                }
            }
        }
    }

    fn end_step(&mut self, event: Event, snapshot: &mut Snapshot) {
        let step = self.ledger.step(snapshot, event.turn(), event.step());
        // Crash repair closes a step with the last event's stamp. It says so only on the next line, too late for a
        // reader that stops here, so a step that ends that way with work still open is not trusted.
        let has_open_work = snapshot.children(Some(step)).any(|child| snapshot[child].span.is_running());
        let borrowed = self.tools.repairing || (has_open_work && event.time == self.last_time);
        self.ledger.end_step(snapshot, |span| {
            if borrowed { span.cut_short(Reason::Repaired) } else { span.settled(event.time) }
        });
    }

    fn end_turn(&mut self, event: Event, snapshot: &mut Snapshot) {
        let turn = self.ledger.turn(snapshot, event.turn());
        let reason = event.data.get("reason");
        let kind = if reason.kind() == Kind::String { reason } else { reason.get("kind") };
        let repaired = kind.is("interrupted") || kind.is("forked");
        self.ledger.end_turn(snapshot, |span| {
            if repaired { span.cut_short(Reason::Repaired) } else { span.settled(event.time) }
        });
        if kind.exists() && !kind.is("completed") {
            let details = reason.only(Kind::Object);
            let cause = details.get("error").or(details.get("failure"));
            let text = cause.only(Kind::Object).get("message").or(cause).or(details.get("message")).payload();
            let span = Span::ended(event.time.filter(|_| !repaired));
            let note = snapshot.add(Some(turn), span, Body::note(NoteKind::Ending, kind.text(), vec![text]));
            snapshot.edit_note(note, |note| note.failed = kind.is("error"));
        }
    }

    fn read_prompt(&mut self, event: Event, may_be_typed: bool, snapshot: &mut Snapshot) {
        let message = event.data.get("message").only(Kind::Object).or(event.data);
        let source = message.get("source").only(Kind::Object);
        let parts = parts(message.get("content")).collect();
        self.tools.launches.read_notice(message, event.time, snapshot);
        let typed = may_be_typed && (source.get("kind").is("user") || !source.exists()) && !event.replaces();
        let body = if typed {
            Body::user(parts, event.sequence.map(|sequence| sequence.saturating_mul(1000)))
        } else {
            Body::note(NoteKind::Context, source.get("plugin").or(source.get("kind")).payload(), parts)
        };
        self.ledger.add_prompt(snapshot, event.time, body);
    }

    fn ask_approval(&mut self, event: Event, snapshot: &mut Snapshot) {
        let place = self.ledger.here(snapshot);
        let data = event.data;
        let parts = [data.get("toolName").text(), data.get("reason").payload()].into();
        let note = snapshot.add(
            Some(place),
            Span::started(event.time),
            Body::note(NoteKind::Approval, Text::default(), parts),
        );
        let about =
            data.get("callId").exists().then(|| self.tools.find_call(data.get("callId").hash(), snapshot)).flatten();
        // A call of an earlier turn only shares the id. For a very deep one, it is enough that it came after the turn began.
        let turn = snapshot.ancestors(note).last();
        let about = about.filter(|call| {
            let top = snapshot.ancestors(*call).take(64).last();
            top == turn || (top > turn && top.is_some_and(|top| snapshot[top].links.parent.is_some()))
        });
        snapshot.edit_note(note, |note| note.about = about);
        self.approvals.insert(data.get("id").hash(), note);
    }

    /// One between turns has no parent whose end would give up on it.
    fn abandon_compaction(&self, snapshot: &mut Snapshot) {
        if let Some(unended) = self.compaction {
            snapshot.abandon(unended);
        }
    }

    fn read_compaction(&mut self, stage: &str, event: Event, snapshot: &mut Snapshot) {
        let open = self.compaction.filter(|_| stage != "start");
        let note = open.unwrap_or_else(|| {
            let place = self.ledger.here(snapshot);
            let label = if stage == "prune" { "prune".into() } else { Text::default() };
            let span = if stage == "start" { Span::started(event.time) } else { Span::ended(event.time) };
            snapshot.add(Some(place), span, Body::note(NoteKind::Compaction, label, Vec::new()))
        });
        match stage {
            // Pruning asks no model.
            "prune" if open.is_none() => snapshot.mark_tokens_elsewhere(note),
            "start" => {
                self.abandon_compaction(snapshot);
                self.compaction = Some(note);
            }
            "summary" => snapshot.edit_note(note, |note| {
                note.parts.extend(parts(event.data.get("summary")));
                (note.usage, note.model) = (usage(event.data.get("usage")), event.data.get("model").text());
            }),
            "end" => {
                self.compaction = None;
                snapshot.settle(note, event.time);
                let error = event.data.get("error");
                if error.exists() {
                    snapshot.edit_note(note, |note| {
                        note.parts.insert(0, error.only(Kind::Object).get("message").or(error).payload());
                        note.failed = true;
                    });
                }
                self.reply.ask_after_compaction(self.ledger.open_step(), event.time, error.exists(), snapshot);
            }
            _ => {}
        }
    }
}
