//! pi's sessions, which OpenClaw writes too. Entries form a tree, and are shown in the order in which they were written.

mod calls;
mod messages;
mod nested;
mod openclaw;
mod replies;
mod state;
mod vocabulary;

use crate::Error;
use crate::error::error;
use crate::json::{Kind, Text, Value};
use crate::phrase::phrase;
use crate::read::fields::{date, parts, work_id};
use crate::read::format::{Format, Home, Registration, identify_new_work};
use crate::read::transcript;
use crate::snapshot::{Body, Instant, NoteKind, SetupKind, Snapshot, Span, WorkId};
use messages::{billing, usage};
use state::{Pi, Progress};

/// Types of entry that say nothing of what was done.
const UNUSED: [&str; 5] = ["context_edit", "custom", "label", "model_change", "thinking_level_change"];

pub(super) const FORMAT: Registration = Registration {
    vocabulary: vocabulary::VOCABULARY,
    homes: &[
        Home::new("PI_CODING_AGENT_DIR", ".pi/agent", "sessions"),
        Home::named_by("PI_CODING_AGENT_SESSION_DIR"),
        Home::new("OPENCLAW_STATE_DIR", ".openclaw", "agents"),
    ],
    other_name: Some(openclaw::NAME),
    database: Some(openclaw::DATABASE),
    look_alikes: openclaw::LOOK_ALIKES,
    ..Registration::new("pi", recognise)
};

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let has = |key: &str| record.get(key).exists();
    let is_entry = match &*record.get("type").name() {
        "session" => has("id") && !has("createdAt"),
        "message" => record.get("message").only(Kind::Object).get("role").exists(),
        "model_change" => has("modelId"),
        "thinking_level_change" => has("thinkingLevel"),
        "compaction" => has("tokensBefore"),
        _ => false,
    };
    let is_from_openclaw = openclaw::is_branch(record) || record.get("type").is("openclaw.title");
    (is_from_openclaw || (is_entry && has("timestamp"))).then(|| Box::<Pi>::default() as Box<dyn Format>)
}

impl Format for Pi {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::describe(snapshot, "pi");
        if record.get("type").is("agent_start") {
            return Err(refuse_stream(&snapshot.about.id.start(40)));
        }
        if !openclaw::is_branch(record) {
            self.read_entry(record, line, snapshot);
            return Ok(());
        }
        snapshot.about.format = openclaw::NAME.into();
        for entry in [record.get("header")].into_iter().chain(record.get("entries").items()) {
            let known_nodes = snapshot.len();
            self.read_entry(entry, line, snapshot);
            identify_new_work(self, entry, known_nodes, snapshot);
        }
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        self.chain.warn(snapshot);
        self.transcript.flush_as(self.progress != Progress::Working, snapshot);
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        date(record.get("timestamp"))
    }

    /// A subagent's requests lie inside a result, and go with its call.
    fn work_id(&self, record: Value) -> Option<WorkId> {
        if record.get("message").only(Kind::Object).get("role").is("toolResult") {
            return None;
        }
        work_id(record.get("id"), self.stamp(record))
    }

    fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        if record.get("type").is("session") {
            return Some(record.get("id").hash() == snapshot.about.id.hash());
        }
        self.entries.contains_key(&record.get("parentId").hash()).then_some(true)
    }
}

/// What `pi --mode json` prints has the session's header, and then events.
fn refuse_stream(id: &str) -> Error {
    error!(
        Unrecognised,
        "This is the output of `pi --mode json`, which is not read. Open its session: `*_{id}.jsonl` beneath `~/.pi/agent/sessions`.",
        "这是 `pi --mode json` 的输出，无法读取。请打开它的会话：`~/.pi/agent/sessions` 下的 `*_{id}.jsonl`。"
    )
}

fn read_header(header: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
    let about = &mut snapshot.about;
    if about.id.is_empty() {
        (about.id, about.created, about.folder) = (header.get("id").text(), time, header.get("cwd").text());
        // The parent is given by its file, which is named `<time>_<id>.jsonl`, or by OpenClaw `<id>.jsonl`.
        let path = header.get("parentSession").or(header.get("branchedFrom")).name();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".jsonl");
        about.parent_session = name.split_once("Z_").map_or(name, |(_, id)| id).into();
    }
}

impl Pi {
    fn read_entry(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) {
        let kind = record.get("type").name();
        let time = self.stamp(record);
        let id = record.get("id");
        if snapshot.about.format != openclaw::NAME && openclaw::wrote(record) {
            snapshot.about.format = openclaw::NAME.into();
        }
        if kind == "session" {
            read_header(record, time, snapshot);
            self.chain.add(id);
            return;
        }
        if id.exists() && self.entries.contains_key(&id.hash()) {
            let message = || phrase!("An entry whose id is repeated; skipped.", "该条目的 id 重复，已跳过。");
            snapshot.warnings.skip_without_loss(Some(line), message);
            return;
        }
        self.follow_fork(time, snapshot);
        self.chain.follow(record.get("parentId"), line, snapshot);
        self.chain.add(id);
        self.follow_branch(record, snapshot);
        match &*kind {
            "message" => self.read_message(record.get("message"), time, snapshot),
            "custom_message" => self.read_custom(record, time, snapshot),
            "compaction" => self.read_spending(NoteKind::Compaction, Text::default(), record, time, snapshot),
            "branch_summary" => self.read_spending(NoteKind::Context, "branch summary".into(), record, time, snapshot),
            "usage" => self.read_spending(NoteKind::Usage, record.get("kind").text(), record, None, snapshot),
            "reset" => {
                self.end_turn(time, snapshot);
                self.add_context("reset".into(), parts(record.get("reason")).collect(), None, snapshot);
            }
            "session_info" | "openclaw.title" => snapshot.about.title = record.get("name").text(),
            kind if UNUSED.contains(&kind) => {}
            kind => snapshot.warnings.pass_over(kind),
        }
        if id.exists() {
            self.messages += u32::from(kind == "message");
            self.entries.insert(id.hash(), (self.messages, self.transcript.ledger.turn_number()));
        }
    }

    /// A fork begins with its parent's entries, which keep their stamps.
    fn follow_fork(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) {
        let may_be_copy = !snapshot.about.parent_session.is_empty() && (snapshot.inheriting || snapshot.is_empty());
        let is_copy = may_be_copy && time < snapshot.about.created;
        if time.is_some() && is_copy != snapshot.inheriting {
            self.end_turn(time, snapshot);
            snapshot.inheriting = is_copy;
        }
    }

    /// An entry whose parent lies before the latest message has left that message behind.
    fn follow_branch(&mut self, entry: Value, snapshot: &mut Snapshot) {
        let parent = entry.get("parentId");
        let is_root = parent.raw() == b"null";
        let kept = if is_root { Some((0, 0)) } else { self.entries.get(&parent.hash()).copied() };
        if let Some((_, turn)) = kept.filter(|(messages, _)| *messages < self.messages) {
            self.end_turn(None, snapshot);
            let place = self.transcript.ledger.here(snapshot);
            snapshot.add(
                Some(place),
                Span::ended(None),
                Body::note(NoteKind::Rewound, turn.to_string().as_str().into(), Vec::new()),
            );
        }
    }

    fn read_message(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        match &*message.get("role").name() {
            "user" => self.read_prompt(message, time, snapshot),
            // OpenClaw keeps what it sent to a chat as a reply that no model wrote.
            "assistant" if message.get("provider").is("openclaw") => {
                let note =
                    Body::note(NoteKind::Context, message.get("model").text(), parts(message.get("content")).collect());
                let place = self.transcript.ledger.here(snapshot);
                snapshot.add(Some(place), Span::ended(None), note);
            }
            "assistant" => self.read_reply(message, time, snapshot),
            "toolResult" => self.settle_call(message, time, snapshot),
            "system" => self.read_setup(message, time, snapshot),
            "bashExecution" => {
                let texts = parts(message.get("command")).chain(parts(message.get("output"))).collect();
                self.add_context("!".into(), texts, time, snapshot);
            }
            "custom" | "hookMessage" => self.read_custom(message, time, snapshot),
            role => snapshot.warnings.pass_over(&format!("message/{role}")),
        }
    }

    fn read_prompt(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.begin_turn(time, snapshot);
        let mut typed: Vec<Text> = parts(message.get("content")).collect();
        let split = typed.first().and_then(openclaw::split_prompt);
        if let Some((_, own_words)) = &split {
            typed[0] = own_words.clone();
            snapshot.about.format = openclaw::NAME.into();
        }
        self.transcript.ledger.add_prompt(snapshot, time, Body::user(typed, None));
        if let Some((context, _)) = split {
            self.add_context(Text::default(), vec![context], time, snapshot);
        }
    }

    /// The first system message is the whole prompt. Later ones only change parts of it.
    fn read_setup(&mut self, message: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let texts = parts(message.get("content")).chain(message.get("sections").fields().flat_map(parts));
        let tools = message.get("toolsAdded");
        if std::mem::replace(&mut self.has_setup, true) {
            let texts = texts.chain(tools.exists().then(|| tools.json())).collect();
            return self.add_context("system".into(), texts, time, snapshot);
        }
        let prompt = texts.map(|text| text.to_string()).collect::<Vec<_>>().join("\n\n");
        let turn = self.transcript.ledger.turn_number();
        snapshot.about.add_setup(SetupKind::System, turn, prompt.as_str().into());
        if tools.exists() {
            snapshot.about.add_setup(SetupKind::Tools, turn, tools.json());
        }
    }

    fn read_custom(&mut self, custom: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        self.add_context(custom.get("customType").text(), parts(custom.get("content")).collect(), time, snapshot);
    }

    fn add_context(&mut self, label: Text, texts: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) {
        if self.progress == Progress::Finished {
            self.end_turn(time, snapshot);
        }
        self.transcript.ledger.add_prompt(snapshot, time, Body::note(NoteKind::Context, label, texts));
    }

    /// An entry that may have cost tokens outside any reply. Its start is not logged.
    fn read_spending(
        &mut self,
        kind: NoteKind,
        label: Text,
        entry: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) {
        if self.progress == Progress::Finished && kind != NoteKind::Usage {
            self.end_turn(time, snapshot);
        }
        let place = self.transcript.ledger.here(snapshot);
        let note = snapshot.add(
            Some(place),
            Span::ended(time),
            Body::note(kind, label, parts(entry.get("summary")).collect()),
        );
        let model = entry.get("model").text().or(self.model.clone());
        snapshot.edit_note(note, |note| {
            note.usage = usage(entry.get("usage"));
            note.billing = billing(entry.get("usage"));
            note.model = model;
            note.provider = entry.get("provider").text().or(self.provider.clone());
        });
    }
}
