//! `opencode export`: one object with a whole session. A message is `{info, parts}`, or in OpenCode 2 flat, with `content`.

use super::calls::attachment;
use super::fields::{error_text, made_at, usage};
use super::replies::{Replies, describe};
use crate::Error;
use crate::json::{Kind, Text, Value};
use crate::phrase::phrase;
use crate::read::fields::milliseconds;
use crate::read::format::Format;
use crate::snapshot::{Body, Instant, NoteKind, Snapshot};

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
}

impl Format for Export {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        if snapshot.about.format.is_empty() {
            self.hash = record.json().hash();
            self.read_session(record, snapshot);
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
    fn read_session(&mut self, record: Value, snapshot: &mut Snapshot) {
        let session = record.get("info");
        read_about(session, snapshot);
        self.is_early = ["0.", "1.0.", "1.1."].iter().any(|early| session.get("version").name().starts_with(early));
        let is_titled_fork = session.get("title").name().contains(" (fork #");
        let undone = session.get("revert").get("messageID");
        let (first_undone, mut is_undone) = (undone.exists().then(|| undone.hash()), false);
        for message in record.get("messages").items() {
            let info = message.get("info").or(message);
            let (parts, time) = (message.get("parts").or(message.get("content")), created(info));
            let is_copy = is_copied(info, snapshot.about.created, is_titled_fork);
            if is_copy != snapshot.inheriting {
                self.replies.end_turn(snapshot);
                snapshot.inheriting = is_copy;
            }
            let role = info.get("role").or(info.get("type"));
            match &*role.name() {
                "assistant" => self.read_reply(info, parts, snapshot),
                "user" => self.read_prompt(info, parts, snapshot),
                "agent-switched" | "model-switched" | "idle" => {}
                _ if message.kind() != Kind::Object => {}
                name => {
                    let kind = if name == "compaction" { NoteKind::Compaction } else { NoteKind::Context };
                    let text = info.get("text").or(info.get("summary")).or(message).payload();
                    self.replies.add_note(kind, role.text(), vec![text], time, snapshot);
                }
            }
            // What `/undo` took back stays until the next prompt, and its tokens were spent.
            let begins_undone = first_undone == Some(info.get("id").hash());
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
        let (time, mut is_automatic) = (created(info), false);
        let (mut typed, mut notes) =
            (Vec::from_iter(info.get("text").exists().then(|| info.get("text").text())), vec![]);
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
        if !typed.is_empty() || !(is_automatic || is_at_once) || self.replies.transcript.ledger.open_turn().is_none() {
            self.replies.end_turn(snapshot);
            // A prompt that was typed during a step waits for it.
            self.replies.transcript.begin_turn(snapshot, time.and(time.max(last)));
        }
        self.replies.is_answered = false;
        for body in (!typed.is_empty()).then(|| Body::user(typed, None)).into_iter().chain(notes) {
            let node = self.replies.transcript.ledger.add_prompt(snapshot, time, body);
            // The summary is written by the next reply, which has its tokens.
            if snapshot[node].is_note(NoteKind::Compaction) {
                snapshot.mark_tokens_elsewhere(node);
            }
        }
    }

    fn read_reply(&mut self, info: Value, parts: Value, snapshot: &mut Snapshot) {
        let count = |kind: &str| parts.items().filter(|part| part.get("type").is(kind)).count();
        let (tokens, error) = (usage(info.get("tokens"), self.is_early), info.get("error"));
        let is_asked =
            count("tool") == 0 || count("step-start") > 0 || tokens.is_some() || info.get("content").exists();
        let named = info.get("model").only(Kind::Object);
        let model = is_asked.then(|| {
            (info.get("modelID").or(named.get("id")).text(), info.get("providerID").or(named.get("providerID")).text())
        });
        self.replies.begin(created(info), model.clone(), snapshot);
        self.replies.identify(info.get("id"), snapshot);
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
                    self.replies.count(usage(part.get("tokens"), self.is_early), snapshot);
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
            self.replies.count(tokens, snapshot);
        }
        let end = info.get("time").get("completed");
        if error.exists() {
            self.replies.fail(error, milliseconds(end), snapshot);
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
    let (about, parent) = (&mut snapshot.about, session.get("parentID"));
    (about.id, about.title, about.created) = (session.get("id").text(), session.get("title").text(), created(session));
    about.folder = session.get("directory").or(session.get("location").get("directory")).text();
    if parent.exists() {
        (about.parent_session, about.is_subagent, about.label) = (parent.text(), true, about.title.clone());
    }
}

/// A fork names no parent. It copies each message with its old stamps, under a new id.
fn is_copied(message: Value, began: Option<Instant>, is_titled_fork: bool) -> bool {
    let Some((_, began)) = created(message).zip(began).filter(|(own, began)| own < began) else { return false };
    is_titled_fork || made_at(message.get("id"), Some(began.shifted(LONGEST_COPYING))) >= Some(began)
}
