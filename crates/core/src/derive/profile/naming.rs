//! What a call goes by in a profile: what it does, and what it does that to.

use super::command_name::command_name;
use super::frames::FrameKind;
use crate::derive::Run;
use crate::derive::arguments::{command, first_line_of_code, parsed_arguments, purpose_of_program, task};
use crate::derive::changes::{self, LONGEST_PATH_BYTES, relative_path};
use crate::derive::run::tool_name;
use crate::json::{Text, Value};
use crate::read::edits::{PATH_KEYS, string_among};
use crate::read::vocabulary::Action;
use crate::snapshot::{Call, NodeId, Purpose};

const NAME_BYTES: usize = 200;
/// How much of a command is read.
const COMMAND_BYTES: usize = 16 << 10;
/// An edit of more bytes than this is not parsed for its files.
const LARGEST_PATCH: usize = 256 << 10;
const MOST_FILES_NAMED: usize = 3;

pub(in crate::derive) struct CallName {
    pub group: FrameKind,
    pub target: String,
}

impl CallName {
    pub fn of(run: Run, id: NodeId, call: &Call) -> Self {
        let action = match call.purpose {
            Purpose::Program => Action::Program,
            Purpose::Subagent => Action::Subagent,
            _ => run.action(call),
        };
        let target = target(run, id, call, action).filter(|target| !target.is_empty());
        Self { group: group(action), target: one_line_start(&target.unwrap_or_else(|| tool_name(call).into())) }
    }
}

fn group(action: Action) -> FrameKind {
    match action {
        Action::Command => FrameKind::Command,
        Action::Read => FrameKind::Read,
        Action::Edit => FrameKind::Edit,
        Action::Search => FrameKind::Search,
        Action::Fetch | Action::WebSearch => FrameKind::Web,
        Action::Subagent => FrameKind::Subagent,
        Action::Program | Action::Other => FrameKind::Other,
    }
}

/// `None` if the call goes by its tool.
fn target(run: Run, id: NodeId, call: &Call, action: Action) -> Option<Text> {
    let from_arguments = |find: &dyn Fn(Value) -> Option<Text>| find(parsed_arguments(call)?.root());
    match action {
        Action::Command => {
            let script = from_arguments(&command)?.quotation(COMMAND_BYTES);
            Some(command_name(&script).as_str().into())
        }
        Action::Read => from_arguments(&|arguments| file(run, arguments)),
        Action::Edit => from_arguments(&|arguments| file(run, arguments)).or_else(|| patched_files(run, id, call)),
        Action::Fetch => from_arguments(&host),
        Action::Subagent => from_arguments(&task),
        Action::Program => match parsed_arguments(call) {
            Some(arguments) => purpose_of_program(arguments.root()),
            None => Some(first_line_of_code(&call.arguments)),
        },
        Action::Search | Action::WebSearch | Action::Other => None,
    }
}

fn file(run: Run, arguments: Value) -> Option<Text> {
    let path = string_among(arguments, PATH_KEYS).text();
    (!path.is_empty()).then(|| path_in_project(run, &path).as_str().into())
}

fn patched_files(run: Run, id: NodeId, call: &Call) -> Option<Text> {
    if call.arguments.raw().len() > LARGEST_PATCH {
        return None;
    }
    let mut paths: Vec<String> = changes::edits(run, id).iter().map(|edit| path_in_project(run, &edit.path)).collect();
    paths.sort();
    paths.dedup();
    if paths.len() > MOST_FILES_NAMED {
        paths.truncate(MOST_FILES_NAMED);
        paths.push("…".into());
    }
    Some(paths.join(", ").as_str().into())
}

fn path_in_project(run: Run, path: &Text) -> String {
    relative_path(run, &path.start(LONGEST_PATH_BYTES))
}

/// The host of the first address among a fetch's arguments.
fn host(arguments: Value) -> Option<Text> {
    let text = string_among(arguments, &["url", "prompt"]).text().start(LONGEST_PATH_BYTES);
    let (_scheme, rest) = text.split_once("://")?;
    let authority = rest.split(['/', '?', '#', ' ', '\n']).next()?;
    let without_login = authority.rsplit('@').next()?;
    Some(without_login.to_lowercase().as_str().into())
}

/// The start of a text, on one line.
pub(super) fn one_line_start(text: &Text) -> String {
    text.quotation(NAME_BYTES).split_whitespace().collect::<Vec<_>>().join(" ")
}
