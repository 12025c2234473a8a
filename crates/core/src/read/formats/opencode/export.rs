//! `opencode export`: one object with a whole session. A message is `{info, parts}`, or in OpenCode 2 flat, with `content`.

use super::calls::attachment;
use super::fields::{error_text, made_at, usage};
use super::replies::{Replies, describe};
use crate::Error;
use crate::json::{Kind, Text, Value};
use crate::phrase::phrase;
use crate::read::fields::{milliseconds, work_id};
use crate::read::format::Format;
use crate::snapshot::{Billing, Body, Bound, Instant, NodeId, NoteKind, Snapshot, Span};

/// What OpenCode itself writes this soon after a step goes on with the turn, in nanoseconds.
const AT_ONCE: i64 = 1_000_000_000;
/// A fork has copied its history within this many nanoseconds.
const LONGEST_COPYING: i64 = 600_000_000_000;

pub(super) fn is_export(record: Value) -> bool {
    record.get("info").get("id").word().starts_with(b"ses_") && record.get("messages").kind() == Kind::List
}

#[derive(Default)]
pub(super) struct Export {
    replies: Replies,
    /// It is from before 1.2, whose `output` holds the reasoning.
    is_early: bool,
    /// Of the exported session's record.
    hash: u64,
    is_fork: bool,
    /// The id of the first message that `/undo` took back.
    first_undone: Option<u64>,
    /// OpenCode 2's last compaction, while its end is not known.
    compaction: Option<NodeId>,
    /// OpenCode 1's last compaction, until the reply that writes its summary.
    awaited_summary: Option<NodeId>,
    /// The open turn has a failure or an abort on show.
    has_ended_early: bool,
}

impl Format for Export {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        if snapshot.about.format.is_empty() {
            self.hash = record.json().hash();
            self.read_session(record.get("info"), snapshot);
            self.read_messages(record.get("messages"), snapshot);
        } else if snapshot.is_empty() && record.get("info").is_missing() && record.get("messages").exists() {
            // The database gives the messages on a line of their own.
            self.read_messages(record.get("messages"), snapshot);
        } else {
            let message = || {
                phrase!(
                    "A record after the exported session; skipped. Keep each export in a file of its own.",
                    "导出的会话之后还有记录，已跳过。请将每份导出保存为单独的文件。"
                )
            };
            if record.json().hash() == self.hash {
                snapshot.warnings.skip_without_loss(Some(line), message);
            } else {
                snapshot.warnings.add(Some(line), true, message);
            }
        }
        Ok(())
    }

    fn goes_on_with(&self, _record: Value, _snapshot: &Snapshot) -> Option<bool> {
        Some(false)
    }
}

impl Export {
    fn read_session(&mut self, session: Value, snapshot: &mut Snapshot) {
        read_about(session, snapshot);
        self.is_early = ["0.", "1.0.", "1.1."].iter().any(|early| session.get("version").name().starts_with(early));
        self.is_fork = session.get("fork").exists() || session.get("title").name().contains(" (fork #");
        let undone = session.get("revert").get("messageID");
        self.first_undone = undone.exists().then(|| undone.hash());
    }

    fn read_messages(&mut self, messages: Value, snapshot: &mut Snapshot) {
        let mut is_undone = false;
        for message in messages.items() {
            let info = message.get("info").or(message);
            let parts = message.get("parts").or(message.get("content"));
            let time = created(info);
            let is_copy = is_copied(info, snapshot.about.created, self.is_fork);
            if is_copy != snapshot.inheriting {
                self.replies.end_turn(snapshot);
                snapshot.inheriting = is_copy;
            }
            let role = info.get("role").or(info.get("type"));
            // A compaction has no end of its own, but the agent waits for it.
            if let Some(compaction) = self.compaction.take().filter(|_| role.is("assistant") || role.is("idle")) {
                snapshot.settle(compaction, time);
                snapshot.edit(compaction).bound = Bound::AtMost;
            }
            match &*role.name() {
                "assistant" => self.read_reply(info, parts, snapshot),
                "user" => self.read_prompt(info, parts, snapshot),
                "synthetic" => self.read_notice(info, snapshot),
                "compaction" => self.read_compaction(info, snapshot),
                "idle" => self.read_idle(info, snapshot),
                "agent-switched" | "model-switched" => {}
                _ if message.kind() != Kind::Object => {}
                _ => {
                    let text = info.get("text").or(message).payload();
                    self.replies.add_note(NoteKind::Context, role.text(), vec![text], time, snapshot);
                }
            }
            // What `/undo` took back stays until the next prompt, and its tokens were spent.
            let begins_undone = self.first_undone == Some(info.get("id").hash());
            is_undone |= begins_undone;
            if begins_undone || (is_undone && role.is("user")) {
                self.replies.add_note(NoteKind::Context, "undone".into(), Vec::new(), time, snapshot);
            }
        }
        if self.replies.is_answered || snapshot.inheriting {
            self.replies.end_turn(snapshot);
        }
        snapshot.inheriting = false;
    }

    fn read_prompt(&mut self, info: Value, parts: Value, snapshot: &mut Snapshot) {
        let time = created(info);
        let mut is_automatic = false;
        let mut typed = Vec::from_iter(info.get("text").exists().then(|| info.get("text").text()));
        let mut notes = vec![];
        for part in parts.items() {
            match &*part.get("type").name() {
                "text" if part.get("synthetic").flag() => {
                    let text = part.get("text").text();
                    let is_notice = self.replies.subagents.read_notice(&text, time, snapshot);
                    let kind = if is_notice { NoteKind::Subagent } else { NoteKind::Context };
                    notes.push(Body::note(kind, Text::default(), vec![text]));
                }
                "text" => typed.push(part.get("text").text()),
                "subtask" => typed.push(part.get("prompt").text()),
                "compaction" => {
                    is_automatic = part.get("auto").flag();
                    notes.push(Body::note(NoteKind::Compaction, Text::default(), Vec::new()));
                }
                // The text has the mention too.
                "agent" => {}
                _ => typed.push(attachment(part)),
            }
        }
        let last = self.replies.transcript.last;
        let is_at_once = last.zip(time).is_some_and(|(last, time)| time <= last.shifted(AT_ONCE));
        self.wake(typed.is_empty() && (is_automatic || is_at_once), time, snapshot);
        for body in (!typed.is_empty()).then(|| Body::user(typed, None)).into_iter().chain(notes) {
            let node = self.replies.transcript.ledger.add_prompt(snapshot, time, body);
            // The summary is written by the next reply, which has its tokens.
            if snapshot[node].is_note(NoteKind::Compaction) {
                snapshot.mark_tokens_elsewhere(node);
                self.awaited_summary = Some(node);
            }
        }
    }

    /// Begins a turn, unless one is open and `may_go_on`.
    fn wake(&mut self, may_go_on: bool, time: Option<Instant>, snapshot: &mut Snapshot) {
        if !may_go_on || self.replies.transcript.ledger.open_turn().is_none() {
            let last = self.replies.transcript.last;
            self.replies.end_turn(snapshot);
            // A prompt that was typed during a step waits for it.
            self.replies.transcript.begin_turn(snapshot, time.and(time.max(last)));
            self.has_ended_early = false;
        }
        self.replies.is_answered = false;
    }

    /// What OpenCode 2 tells the model, such as that background work is over.
    fn read_notice(&mut self, notice: Value, snapshot: &mut Snapshot) {
        let time = created(notice);
        let facts = notice.get("metadata").only(Kind::Object);
        self.replies.subagents.read_notice_facts(facts, time, snapshot);
        self.wake(!facts.get("notice").is("restart") && !self.replies.is_answered, time, snapshot);
        let kind = if facts.get("source").is("subagent") { NoteKind::Subagent } else { NoteKind::Context };
        let note = Body::note(kind, Text::default(), vec![notice.get("text").text()]);
        self.replies.transcript.ledger.add_prompt(snapshot, time, note);
    }

    fn read_compaction(&mut self, compaction: Value, snapshot: &mut Snapshot) {
        let model = compaction.get("model").only(Kind::Object);
        let error = compaction.get("error");
        let text = if error.exists() { error_text(error) } else { compaction.get("summary").payload() };
        let note = self.replies.add_note(NoteKind::Compaction, Text::default(), vec![text], None, snapshot);
        snapshot.edit_note(note, |note| {
            note.model = model.get("id").text();
            note.provider = model.get("providerID").text();
            note.usage = usage(compaction.get("tokens"), false);
            note.billing = Billing::logged(compaction.get("cost").number());
            note.failed = compaction.get("status").is("failed");
        });
        let start = created(compaction);
        snapshot.set_work_id(note, work_id(compaction.get("id"), start));
        let is_running = compaction.get("status").is("running");
        snapshot.set_span(note, if is_running { Span::started(start) } else { Span::between(start, None) });
        self.compaction = Some(note).filter(|_| !is_running);
    }

    /// OpenCode 2's word that a turn is over.
    fn read_idle(&mut self, idle: Value, snapshot: &mut Snapshot) {
        if self.replies.transcript.ledger.open_turn().is_none() {
            return;
        }
        let time = created(idle);
        // With a step still open, OpenCode was killed, and wrote this when it next started.
        if !self.replies.is_open() {
            self.replies.saw(time);
            match &*idle.get("outcome").name() {
                _ if self.has_ended_early => {}
                "failed" => self.replies.fail(idle.get("error"), time, snapshot),
                "interrupted" => {
                    self.replies.add_note(NoteKind::Ending, "aborted".into(), Vec::new(), time, snapshot);
                }
                _ => {}
            }
        }
        self.replies.end_turn(snapshot);
    }

    fn read_reply(&mut self, info: Value, parts: Value, snapshot: &mut Snapshot) {
        let count = |kind: &str| parts.items().filter(|part| part.get("type").is(kind)).count();
        let tokens = usage(info.get("tokens"), self.is_early);
        let error = info.get("error");
        let is_asked =
            count("tool") == 0 || count("step-start") > 0 || tokens.is_some() || info.get("content").exists();
        let named = info.get("model").only(Kind::Object);
        let model = is_asked.then(|| {
            (info.get("modelID").or(named.get("id")).text(), info.get("providerID").or(named.get("providerID")).text())
        });
        self.replies.begin(created(info), model.clone(), snapshot);
        self.replies.identify(info.get("id"), snapshot);
        let is_version_2 = info.get("content").exists();
        if is_version_2 {
            self.replies.time_request(info, snapshot);
        }
        let before_parts = self.replies.transcript.last;
        let mut finished = None;
        for part in parts.items() {
            match &*part.get("type").name() {
                // Early versions put all of a turn's steps in one message, and stamp none of them.
                "step-start" => {
                    if let Some(reason) = finished.take() {
                        let last = self.replies.transcript.last;
                        self.replies.finish(reason, last, snapshot);
                        self.replies.begin(last, model.clone(), snapshot);
                    }
                }
                "step-finish" => {
                    self.replies.count(part, self.is_early, snapshot);
                    finished = Some(part.get("reason"));
                }
                kind @ ("text" | "reasoning" | "tool") => self.replies.read_part(kind, part, snapshot),
                "snapshot" | "patch" => {}
                "retry" => {
                    let text = vec![error_text(part.get("error"))];
                    self.replies.add_note(NoteKind::Retry, Text::default(), text, created(part), snapshot);
                }
                kind => drop(self.replies.add_note(NoteKind::Context, kind.into(), vec![part.json()], None, snapshot)),
            }
        }
        if count("step-finish") == 0 {
            self.replies.count(info, self.is_early, snapshot);
        }
        let end = info.get("time").get("completed");
        if let Some(compaction) = self.awaited_summary.take().filter(|_| info.get("summary").raw() == b"true") {
            snapshot.set_span(compaction, Span::between(created(info), milliseconds(end)));
            snapshot.edit(compaction).bound = Bound::AtMost;
        }
        if error.exists() {
            self.replies.fail(error, milliseconds(end), snapshot);
            self.has_ended_early = true;
        } else if is_version_2 && end.exists() && tokens.is_none() && !info.get("finish").exists() {
            self.replies.undo_repair(before_parts, snapshot);
        } else if end.exists() {
            self.replies.finish(info.get("finish"), milliseconds(end), snapshot);
        }
    }
}

fn created(info: Value) -> Option<Instant> {
    milliseconds(info.get("time").get("created"))
}

fn read_about(session: Value, snapshot: &mut Snapshot) {
    describe(snapshot);
    let about = &mut snapshot.about;
    let parent = session.get("parentID");
    (about.id, about.title, about.created) = (session.get("id").text(), session.get("title").text(), created(session));
    about.folder = session.get("directory").or(session.get("location").get("directory")).text();
    about.parent_session = session.get("fork").get("sessionID").text();
    if parent.exists() {
        (about.parent_session, about.is_subagent, about.label) = (parent.text(), true, about.title.clone());
    }
}

/// A fork copies each message with its old stamps, under a new id. In OpenCode 1 only that, or its title, shows it.
fn is_copied(message: Value, began: Option<Instant>, is_fork: bool) -> bool {
    let Some((_, began)) = created(message).zip(began).filter(|(own, began)| own < began) else { return false };
    is_fork || made_at(message.get("id"), Some(began.shifted(LONGEST_COPYING))) >= Some(began)
}
