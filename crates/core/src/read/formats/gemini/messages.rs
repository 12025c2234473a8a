//! Messages: the person's, the model's, and those that Gemini CLI writes in their names or its own.

use super::calls::{each_part, was_written_after_calls};
use super::history::are_written_together;
use super::state::{Gemini, Seen};
use crate::json::{Encoding, Kind, Text, Value};
use crate::read::fields::{date, parts, work_id};
use crate::read::transcript::add_reply;
use crate::snapshot::{Body, Bound, Instant, NodeId, NoteKind, Snapshot, Span, Usage};

/// How the texts begin that Gemini CLI sends in a person's name.
const CONTEXT: [&str; 4] = ["<session_context>", "<hook_context>", "This is the Gemini CLI.", "System: "];

impl Gemini {
    /// `is_copy` is for a message that was stamped when the history was rebuilt, and not when it was said.
    pub(super) fn read_message(&mut self, message: Value, is_copy: bool, snapshot: &mut Snapshot) {
        let kind = message.get("type").name();
        let time = date(message.get("timestamp"));
        if !matches!(&*kind, "user" | "gemini" | "info" | "warning" | "error") {
            return snapshot.warnings.pass_over(&kind);
        }
        let id = if message.get("id").exists() { message.get("id").hash() } else { message.json().hash() };
        let known = self.seen.get(&id).copied();
        if self.is_restarted && known.is_none() {
            self.settle_restart(&kind, message, snapshot);
        }
        let mut seen = known.unwrap_or_default();
        if known.is_none_or(|known| known.is_dropped) {
            (seen.latest, seen.is_dropped) = (self.latest_said(), false);
            self.history.push(id);
        }
        if kind == "gemini" && is_from_model(message) {
            self.read_reply(message, id, time, &mut seen, snapshot);
        } else if known.is_none() {
            seen.said = self.read_other(&kind, message, is_copy, time, snapshot);
        }
        self.seen.insert(id, Seen { latest: seen.latest.max(seen.said), ..seen });
    }

    /// A compaction writes its summary next, or next after the session's context. Any other message shows a resume.
    fn settle_restart(&mut self, kind: &str, message: Value, snapshot: &mut Snapshot) {
        let first = said(message).into_iter().next().filter(|_| kind == "user").unwrap_or_default();
        if !is_summary(&first) && !begins(&first, &CONTEXT) {
            self.is_restarted = false;
            self.resume(snapshot);
        }
    }

    fn read_compaction(&mut self, summary: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let is_mid_turn = std::mem::take(&mut self.is_restarted) && self.is_at_work(snapshot);
        // The turn waited for it from its last line on.
        let span = Span::between(self.transcript.last.filter(|_| is_mid_turn), time);
        let place = self.place_of_note(snapshot);
        let note = snapshot.add(Some(place), span, Body::note(NoteKind::Compaction, Text::default(), summary));
        if is_mid_turn {
            snapshot.edit(note).bound = Bound::AtMost;
            self.note_work_until(time);
        }
        self.compaction = Some((note, time));
    }

    /// Reads each copy of a reply. The last has the whole.
    fn read_reply(&mut self, message: Value, id: u64, time: Option<Instant>, seen: &mut Seen, snapshot: &mut Snapshot) {
        let texts = said(message);
        let usage = usage(message.get("tokens"));
        let reasoning = reasoning(message);
        let is_late = seen.said.is_none() && was_written_after_calls(message, time);
        // If a notice came between a reply and the end of its calls, they get a message of their own.
        let is_only_calls = is_late && texts.is_empty() && usage.is_none() && reasoning.is_empty();
        let earlier = self.last_request.filter(|request| is_only_calls && self.asked_in_last_step(*request, snapshot));
        let request = seen.said.or(earlier).unwrap_or_else(|| self.begin_request(time, is_late, snapshot));
        seen.said = Some(request);
        if snapshot[request].work_id().is_none() {
            snapshot.set_work_id(request, work_id(message.get("id"), time));
        }
        snapshot.edit_request(request, |request| {
            (request.model, request.provider) =
                (message.get("model").text().or(request.model.clone()), "google".into());
            (request.usage, request.reasoning) = (usage.or(request.usage), reasoning.or(request.reasoning.clone()));
        });
        match seen.reply {
            _ if texts.is_empty() => {}
            Some(reply) => snapshot.edit(reply).body = Body::reply(texts, Some(request)),
            None => {
                seen.reply = Some(NodeId::from_index(snapshot.len()));
                add_reply(snapshot, request, texts, time);
            }
        }
        self.read_calls(message.get("toolCalls"), id, request, snapshot);
    }

    /// Whether a request is the last step's, and that step does not end in calls.
    fn asked_in_last_step(&self, request: NodeId, snapshot: &Snapshot) -> bool {
        let links = snapshot[request].links;
        let last = links.parent.and_then(|step| snapshot[step].links.last_child);
        links.parent == self.transcript.ledger.last_step() && last.is_some_and(|last| snapshot[last].call().is_none())
    }

    /// `is_late` is for a reply that was stamped after its calls had run, so that nothing shows when it ended.
    fn begin_request(&mut self, time: Option<Instant>, is_late: bool, snapshot: &mut Snapshot) -> NodeId {
        if let Some(note) = self.command.take() {
            let parts = snapshot[note].note().map(|note| note.parts.clone()).unwrap_or_default();
            snapshot.edit(note).body = Body::user(parts, None);
            snapshot.reshape();
        }
        let request = self.transcript.begin_reply(snapshot, Text::default());
        snapshot.settle(request, time.filter(|_| !is_late));
        self.note_work_until(time);
        (self.last_request, self.compaction) = (Some(request), None);
        request
    }

    /// Returns the person's message, if it is one.
    fn read_other(
        &mut self,
        kind: &str,
        message: Value,
        is_copy: bool,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> Option<NodeId> {
        let texts = said(message);
        self.compaction.take_if(|(_, began)| !are_written_together(*began, time));
        if let Some((compaction, _)) = self.compaction {
            snapshot.edit_note(compaction, |note| note.parts.extend(texts));
        } else if kind == "user" && texts.first().is_some_and(is_summary) {
            self.read_compaction(texts, time, snapshot);
        } else if is_copy || kind == "gemini" {
            self.add_context(texts, None, snapshot);
        } else if kind != "user" {
            self.read_notice(kind, texts, time, snapshot);
        } else if self.read_responses(message.get("content"), time, snapshot) {
            self.add_context(texts, None, snapshot);
        } else {
            return self.read_prompt(message, texts, time, snapshot);
        }
        None
    }

    fn read_prompt(
        &mut self,
        message: Value,
        texts: Vec<Text>,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> Option<NodeId> {
        let (mut context, mut typed): (Vec<_>, Vec<_>) = texts.into_iter().partition(|text| begins(text, &CONTEXT));
        if snapshot.about.folder.is_empty() {
            snapshot.about.folder = context.iter().find_map(working_folder).unwrap_or_default();
        }
        // `content` then has the files and commands that the typed text stands for.
        if message.get("displayContent").exists() {
            context.extend(std::mem::replace(&mut typed, parts(message.get("displayContent")).collect()));
        }
        if typed.is_empty() {
            if context.iter().any(|text| begins(text, &["System: "])) {
                self.note_work_until(time);
            }
            self.add_context(context, None, snapshot);
            return None;
        }
        self.end_turn(snapshot);
        if context.is_empty() && begins(&typed[0], &["/", "?"]) {
            (self.command, self.transcript.last) = (self.add_context(typed, time, snapshot), time);
            return None;
        }
        self.transcript.begin_turn(snapshot, time);
        let prompt = self.transcript.ledger.add_prompt(snapshot, time, Body::user(typed, None));
        self.add_context(context, time, snapshot);
        Some(prompt)
    }

    fn add_context(&mut self, texts: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) -> Option<NodeId> {
        let note = (!texts.is_empty()).then(|| Body::note(NoteKind::Context, Text::default(), texts))?;
        Some(self.transcript.ledger.add_prompt(snapshot, time, note))
    }

    /// What the screen told the person. Only this shows that a request failed or was cancelled.
    fn read_notice(&mut self, kind: &str, texts: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let says = |words: &str| texts.first().is_some_and(|text| begins(text, &[words])) && self.is_at_work(snapshot);
        if kind == "error" && says("[API Error") {
            let request = self.begin_request(time, false, snapshot);
            snapshot.edit_request(request, |request| (request.failed, request.failure) = (true, texts[0].clone()));
            self.end_turn_early("error", Vec::new(), time, snapshot);
        } else if says("Request cancelled") {
            self.end_turn_early("aborted", texts, time, snapshot);
        } else {
            let place = self.place_of_note(snapshot);
            snapshot.add(Some(place), Span::ended(None), Body::note(NoteKind::Context, kind.into(), texts));
        }
    }

    /// Outside the steps, which are searched for their last word.
    fn place_of_note(&mut self, snapshot: &mut Snapshot) -> NodeId {
        let ledger = &mut self.transcript.ledger;
        ledger.open_turn().unwrap_or_else(|| ledger.here(snapshot))
    }

    fn end_turn_early(&mut self, label: &str, texts: Vec<Text>, time: Option<Instant>, snapshot: &mut Snapshot) {
        let turn = self.transcript.ledger.open_turn();
        snapshot.add(turn, Span::ended(time), Body::note(NoteKind::Ending, label.into(), texts));
        self.note_work_until(time);
        self.transcript.end_turn(snapshot);
        self.transcript.last = None;
    }
}

/// What Gemini CLI writes in the model's name is a list of parts, with nothing of a request.
fn is_from_model(message: Value) -> bool {
    message.get("content").kind() != Kind::List
        || ["model", "tokens", "toolCalls"].iter().any(|key| message.get(key).exists())
}

/// A message's content, without the parts that repeat its thoughts, calls or results.
fn said(message: Value) -> Vec<Text> {
    let content = message.get("content");
    if !matches!(content.kind(), Kind::List | Kind::Object) {
        return parts(content).collect();
    }
    let text = |part: Value| {
        let field = |key: &str| part.only(Kind::Object).get(key);
        let is_repeat =
            field("thought").raw() == b"true" || field("functionCall").or(field("functionResponse")).exists();
        Some(field("text").or(part).payload()).filter(|text| !is_repeat && !text.is_empty())
    };
    each_part(content).filter_map(text).collect()
}

fn begins(text: &Text, openings: &[&str]) -> bool {
    let start = text.start(60);
    openings.iter().any(|words| start.trim_start().starts_with(words))
}

fn is_summary(text: &Text) -> bool {
    begins(text, &["<state_snapshot>", "<scratchpad>"])
}

/// The first folder that the session's context names.
fn working_folder(context: &Text) -> Option<Text> {
    let start = context.start(4000);
    let openings = ["**Workspace Directories:**\n  - ", "working in the directory: "];
    Some(openings.iter().find_map(|words| start.split_once(words))?.1.lines().next()?.into())
}

fn reasoning(message: Value) -> Text {
    let pieces = message
        .get("thoughts")
        .items()
        .flat_map(|thought| ["subject", "description"].map(|key| thought.get(key).text()));
    let pieces: Vec<Text> = pieces.filter(|piece| !piece.is_empty()).collect();
    Text::owned(pieces.iter().map(Text::raw).collect::<Vec<_>>().join(&b"\\n"[..]), Encoding::Escaped)
}

/// `input` has the cached tokens in it. The thoughts, and what the provider's own tools read, are counted apart.
fn usage(tokens: Value) -> Option<Usage> {
    let count = |name: &str| tokens.get(name).whole().unwrap_or(0);
    tokens.exists().then(|| Usage {
        input: count("input").saturating_sub(count("cached")).saturating_add(count("tool")),
        cache_read: count("cached"),
        output: count("output").saturating_add(count("thoughts")),
        reasoning: count("thoughts"),
        ..Usage::default()
    })
}
