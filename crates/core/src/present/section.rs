//! The payloads of a node, in the order in which the inspector shows them: what it did, and then how it was asked.

use super::label;
use super::row::{requests_of, timed};
use crate::derive::{Run, changes};
use crate::hash;
use crate::json::{Encoding, Skim, Text};
use crate::phrase::Words;
use crate::read::edits::{self, Edit};
use crate::read::vocabulary::Action;
use crate::snapshot::{Body, Call, NodeId, NoteKind, Purpose, Role};
use serde::Serialize;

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
    /// It is words for a reader, which are shown as Markdown.
    pub is_prose: bool,
    /// A section before it says the same better, so it starts closed.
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
        let action = if call.purpose == Purpose::Program { Action::Program } else { run.meaning(call).1 };
        let is_question = call.purpose == Purpose::Question;
        let has_lead_in_arguments =
            is_question || matches!(action, Action::Program | Action::Command | Action::Subagent);
        let skim = has_lead_in_arguments.then(|| Skim::of(&call.arguments)).flatten();
        let arguments = skim.as_ref().map(Skim::root);
        let lead = match action {
            Action::Program if !looks_like_json(&call.arguments) => {
                Self::new(SectionKind::Program, [call.arguments.clone()])
            }
            Action::Program => Self::new(SectionKind::Program, arguments.and_then(label::program)),
            Action::Command => Self::new(SectionKind::Command, arguments.and_then(label::command)),
            Action::Subagent => Self::prose(
                SectionKind::Prompt,
                arguments.map(|given| given.get("prompt").or(given.get("message")).payload()),
            ),
            _ if is_question => {
                Self::prose(SectionKind::Plan, arguments.map(|given| edits::string_among(given, &["plan"]).text()))
            }
            Action::Edit => {
                // The result's own diff has context in it, and its tabs may have become spaces.
                let written = edits::in_arguments(call).into_iter().map(|edit| edit.new);
                Self { edits: changes::edits(run, id), ..Self::new(SectionKind::Diff, written) }
            }
            _ => Self::new(SectionKind::Text, []),
        };
        let has_lead = !lead.is_empty();
        let details = call.details.as_deref();
        let arguments = Self { is_secondary: has_lead, ..Self::new(SectionKind::Arguments, [call.arguments.clone()]) };
        let result = Self {
            is_prose: action == Action::Subagent && !call.is_error,
            ..Self::new(SectionKind::Result, call.results().cloned())
        };
        let mut sections = if has_lead { vec![lead, result, arguments] } else { vec![arguments, result] };
        sections.push(Self::new(
            SectionKind::Replacement,
            details.into_iter().flat_map(|details| details.replacement.clone()),
        ));
        sections.push(Self::new(SectionKind::Attributes, details.map(|details| details.attributes.clone())));
        sections
    }

    pub fn all_of(run: Run, id: NodeId) -> Vec<Self> {
        let mut sections = match &run.node(id).body {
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
        let is_step = matches!(run.node(id).body, Body::Step { .. });
        let request = if is_step { requests_of(run, id).last() } else { Some(timed(run, id)) };
        if let Some(request) = request.and_then(|id| run.node(id).request()) {
            sections.insert(0, Self::new(SectionKind::Failure, [request.failure.clone()]));
            sections.push(Self::prose(SectionKind::Reasoning, [request.reasoning.clone()]));
        }
        sections.retain(|section| !section.is_empty());
        sections
    }

    /// Changes whenever what it shows does.
    pub fn fingerprint(&self) -> u64 {
        // Text is never changed where it lies, so a huge one goes by its address.
        let of_part = |raw: &[u8]| {
            if raw.len() > 1 << 20 {
                hash::mix(raw.as_ptr().addr() as u64, raw.len() as u64)
            } else {
                hash::of_bytes(raw)
            }
        };
        self.parts
            .iter()
            .chain(self.edits.iter().flat_map(|edit| [&edit.old, &edit.new]))
            .fold(self.kind as u64, |all, part| hash::mix(all, of_part(part.raw())))
    }

    /// Whether it is shown other than as logged.
    pub fn has_raw_form(&self) -> bool {
        let is_code = matches!(self.kind, SectionKind::Program | SectionKind::Command | SectionKind::Diff);
        self.is_prose || (!is_code && self.parts.iter().any(looks_like_json))
    }

    /// What copying gives.
    pub fn as_logged(&self) -> String {
        self.parts.iter().map(Text::to_string).collect::<Vec<_>>().join("\n")
    }
}

pub fn looks_like_json(text: &Text) -> bool {
    let ends_so = matches!(text.raw().last(), Some(b'}' | b']' | b'n' | b' '));
    text.encoding == Encoding::Json || (ends_so && text.start(32).trim_start().starts_with(['{', '[']))
}
