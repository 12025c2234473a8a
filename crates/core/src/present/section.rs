//! The payloads of a node, in the order in which the inspector shows them: what it did, and then how it was asked.

use super::row::{request_or_self, requests_of};
use crate::derive::{Run, arguments, changes};
use crate::hash;
use crate::json::{Encoding, Skim, Text, Value};
use crate::phrase::Words;
use crate::read::edits::{self, Edit};
use crate::read::vocabulary::Action;
use crate::snapshot::{Body, Call, NodeId, NoteKind, Purpose, Role};
use serde::Serialize;

/// A larger text is fingerprinted by its address, and not by its bytes.
const MAX_HASHED_BYTES: usize = 1 << 20;
/// How much of a text's start is decoded to see whether it opens as JSON.
const JSON_PROBE_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SectionKind {
    Program,
    Command,
    Diff,
    Prompt,
    Plan,
    Arguments,
    Result,
    Replacement,
    Text,
    Failure,
    Reasoning,
    Attributes,
}

impl SectionKind {
    pub fn label(self) -> Words {
        match self {
            Self::Program => Words("Program", "程序"),
            Self::Command => Words("Command", "命令"),
            Self::Diff => Words("Changes", "更改"),
            Self::Prompt => Words("Prompt", "提示"),
            Self::Plan => Words("Plan", "计划"),
            Self::Arguments => Words("Arguments", "参数"),
            Self::Result => Words("Result", "结果"),
            Self::Replacement => Words("Later pruned to", "后被裁剪为"),
            Self::Text => Words("Text", "文本"),
            Self::Failure => Words("Failure", "失败原因"),
            Self::Reasoning => Words("Reasoning", "推理"),
            Self::Attributes => Words("Attributes", "属性"),
        }
    }

    pub fn copy_label(self) -> Words {
        match self {
            Self::Program => Words("Copy program", "复制程序"),
            Self::Command => Words("Copy command", "复制命令"),
            Self::Diff => Words("Copy the new text", "复制新文本"),
            Self::Arguments => Words("Copy arguments", "复制参数"),
            Self::Result => Words("Copy result", "复制结果"),
            _ => Words("Copy text", "复制文本"),
        }
    }
}

/// One payload of a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub kind: SectionKind,
    pub parts: Vec<Text>,
    pub edits: Vec<Edit>,
    /// The payload is written for people, and is shown as Markdown.
    pub is_prose: bool,
    /// An earlier section says the same better, so this one starts closed.
    pub is_secondary: bool,
}

impl Section {
    fn new(kind: SectionKind, parts: impl IntoIterator<Item = Text>) -> Self {
        let parts = parts.into_iter().filter(|part| !part.is_empty()).collect();
        Self { kind, parts, edits: Vec::new(), is_prose: false, is_secondary: false }
    }

    fn prose(kind: SectionKind, parts: impl IntoIterator<Item = Text>) -> Self {
        Self { is_prose: true, ..Self::new(kind, parts) }
    }

    fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.edits.is_empty()
    }

    fn of_call(run: Run, id: NodeId, call: &Call) -> Vec<Self> {
        let action = action_of(run, call);
        let main_input = Self::main_input(run, id, call, action).filter(|section| !section.is_empty());
        let mut arguments = Self::new(SectionKind::Arguments, [call.arguments.clone()]);
        arguments.is_secondary = main_input.is_some();
        let mut result = Self::new(SectionKind::Result, call.results().cloned());
        result.is_prose = action == Action::Subagent && !call.is_error;
        let mut sections = match main_input {
            Some(main_input) => vec![main_input, result, arguments],
            None => vec![arguments, result],
        };
        if let Some(details) = &call.details {
            sections.push(Self::new(SectionKind::Replacement, details.replacement.clone()));
            sections.push(Self::new(SectionKind::Attributes, [details.attributes.clone()]));
        }
        sections
    }

    /// What a call was asked to do, where that reads better than its arguments: its program, its command, and so on.
    fn main_input(run: Run, id: NodeId, call: &Call, action: Action) -> Option<Self> {
        let section = match action {
            Action::Program if !looks_like_json(&call.arguments) => {
                Self::new(SectionKind::Program, [call.arguments.clone()])
            }
            Action::Program => Self::new(SectionKind::Program, find_argument(call, arguments::program)),
            Action::Command => Self::new(SectionKind::Command, find_argument(call, arguments::command)),
            Action::Subagent => Self::prose(SectionKind::Prompt, find_argument(call, subagent_prompt)),
            _ if call.purpose == Purpose::Question => Self::prose(SectionKind::Plan, find_argument(call, plan)),
            Action::Edit => {
                // The result's own diff has context in it, and its tabs may have become spaces.
                let written = edits::in_arguments(call).into_iter().map(|edit| edit.new);
                Self { edits: changes::edits(run, id), ..Self::new(SectionKind::Diff, written) }
            }
            _ => return None,
        };
        Some(section)
    }

    pub fn all_of(run: Run, id: NodeId) -> Vec<Self> {
        let body = &run.node(id).body;
        let mut sections = match body {
            Body::Call(call) => Self::of_call(run, id, call),
            // What a person types is seldom meant as Markdown, which would eat characters of paths and patterns.
            Body::Message(message) if message.role == Role::User => {
                vec![Self::new(SectionKind::Text, message.parts.clone())]
            }
            Body::Message(message) => vec![Self::prose(SectionKind::Text, message.parts.clone())],
            Body::Note(note) => {
                let is_prose = matches!(note.kind, NoteKind::Subagent | NoteKind::Compaction | NoteKind::Discarded);
                vec![Self { is_prose, ..Self::new(SectionKind::Text, note.parts.clone()) }]
            }
            _ => Vec::new(),
        };
        let request_id = match body {
            Body::Step { .. } => requests_of(run, id).last(),
            _ => Some(request_or_self(run, id)),
        };
        if let Some(request) = request_id.and_then(|id| run.node(id).request()) {
            sections.insert(0, Self::new(SectionKind::Failure, [request.failure.clone()]));
            sections.push(Self::prose(SectionKind::Reasoning, [request.reasoning.clone()]));
        }
        sections.retain(|section| !section.is_empty());
        sections
    }

    /// Changes whenever what the section shows does.
    pub fn fingerprint(&self) -> u64 {
        let edited_texts = self.edits.iter().flat_map(|edit| [&edit.old, &edit.new]);
        let mut fingerprint = self.kind as u64;
        for text in self.parts.iter().chain(edited_texts) {
            fingerprint = hash::mix(fingerprint, text_fingerprint(text));
        }
        fingerprint
    }

    /// Whether the section is shown other than as logged.
    pub fn has_raw_form(&self) -> bool {
        let is_code = matches!(self.kind, SectionKind::Program | SectionKind::Command | SectionKind::Diff);
        self.is_prose || (!is_code && self.parts.iter().any(looks_like_json))
    }

    /// What copying gives.
    pub fn as_logged(&self) -> String {
        self.parts.iter().map(Text::to_string).collect::<Vec<_>>().join("\n")
    }
}

fn action_of(run: Run, call: &Call) -> Action {
    if call.purpose == Purpose::Program {
        return Action::Program;
    }
    run.action(call)
}

/// Picks a text out of a call's arguments. `None` if they are not JSON.
fn find_argument(call: &Call, pick: fn(Value) -> Option<Text>) -> Option<Text> {
    let skim = Skim::of(&call.arguments)?;
    pick(skim.root())
}

fn subagent_prompt(arguments: Value) -> Option<Text> {
    Some(arguments.get("prompt").or(arguments.get("message")).payload())
}

fn plan(arguments: Value) -> Option<Text> {
    Some(edits::string_among(arguments, &["plan"]).text())
}

fn text_fingerprint(text: &Text) -> u64 {
    let raw = text.raw();
    // Text is never changed where it lies, so a huge one can go by its address.
    if raw.len() > MAX_HASHED_BYTES {
        return hash::mix(raw.as_ptr().addr() as u64, raw.len() as u64);
    }
    hash::of_bytes(raw)
}

pub fn looks_like_json(text: &Text) -> bool {
    if text.encoding == Encoding::Json {
        return true;
    }
    // The raw text is still escaped, so a last `n` may be that of a newline.
    let may_end_as_json = matches!(text.raw().last(), Some(b'}' | b']' | b'n' | b' '));
    may_end_as_json && text.start(JSON_PROBE_BYTES).trim_start().starts_with(['{', '['])
}
