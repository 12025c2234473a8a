//! A call on one line, as a person would name it: its file, its command, or what it was for.

use super::payload::{first_text, one_line};
use crate::derive::changes::{self, LineCounts, relative};
use crate::derive::{Run, failure};
use crate::json::{Encoding, Kind, Skim, Text, Value};
use crate::read::edits::{Edit, Fate, PATH_KEYS, string_among};
use crate::read::vocabulary::Action;
use crate::snapshot::{Call, NodeId};

/// More than the widest screen shows.
pub(crate) const LABEL_CHARACTERS: usize = 300;
/// Of larger arguments only the start is read.
const LARGEST_PARSED: usize = 2 << 20;
/// A larger edit is named, and its lines are not counted.
const LARGEST_COUNTED: usize = 256 << 10;
const PLACE_KEYS: &[&str] = &["path", "dir_path", "paths", "glob", "include"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub text: String,
    /// It follows the text. Where there is no room it loses its middle, and keeps its name.
    pub path: String,
    pub changed: Option<LineCounts>,
}

impl Label {
    fn text(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn of(run: Run, id: NodeId) -> Self {
        let Some(call) = run.node(id).call() else { return Self::default() };
        let action = run.meaning(call).1;
        let skim = arguments_of(call);
        let Some(arguments) = skim.as_ref().map(Skim::root) else {
            return match action {
                Action::Edit if call.arguments.raw().len() <= LARGEST_COUNTED => of_edits(run, id),
                Action::Program => Some(Self::text(first_line_of_code(&call.arguments))),
                _ => None,
            }
            .unwrap_or_else(|| Self::text(line(&call.arguments)));
        };
        let said = |keys: &[&str]| Some(line(&string_among(arguments, keys).text())).filter(|text| !text.is_empty());
        let path = |keys: &[&str]| said(keys).map(|path| relative(run, &path));
        let file = || path(PATH_KEYS).map(|path| Self { path, ..Self::default() });
        let described = || {
            let meta = line(&string_among(arguments.only(Kind::Object).get("meta"), &["description", "name"]).text());
            said(&["description", "task_name"]).or(Some(meta).filter(|meta| !meta.is_empty()))
        };
        let label = match action {
            Action::Read => file(),
            Action::Edit => {
                (call.arguments.raw().len() <= LARGEST_COUNTED).then(|| of_edits(run, id)).flatten().or_else(file)
            }
            Action::Search => {
                said(&["pattern", "query"]).map(|pattern| match path(PLACE_KEYS).filter(|path| path != ".") {
                    Some(path) => Self { text: pattern + "  ", path: format!("in {path}"), changed: None },
                    None => Self::text(pattern),
                })
            }
            Action::Command => command(arguments).map(|command| Self::text(command_line(run, &command))),
            Action::Fetch => said(&["url", "prompt"]).map(Self::text),
            Action::Program => {
                described().or_else(|| program(arguments).map(|code| first_line_of_code(&code))).map(Self::text)
            }
            Action::Subagent => described().or_else(|| said(&["prompt", "message", "objective"])).map(Self::text),
            Action::Other => None,
        };
        label.unwrap_or_else(|| Self::text(without_folder(run, line(&pairs(arguments).as_str().into()))))
    }

    /// `+6 −3`. Counts that may be short end in an ellipsis.
    pub fn counts(counts: LineCounts) -> [String; 2] {
        let LineCounts { added, removed, is_partial } = counts;
        let removed = match (removed, is_partial) {
            (0, true) => "−?".into(),
            (0, false) => String::new(),
            (count, is_partial) => format!("−{count}{}", if is_partial { "…" } else { "" }),
        };
        [if added > 0 || removed.is_empty() { format!("+{added}") } else { String::new() }, removed]
    }

    /// All of it, after a tool's name.
    pub fn after(&self, name: &str) -> String {
        let counts = self.changed.map(|counts| Self::counts(counts).join(" ").trim().to_string());
        let pieces = [name.into(), format!("{}{}", self.text, self.path), counts.unwrap_or_default()];
        pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("  ")
    }
}

fn line(text: &Text) -> String {
    one_line(text, LABEL_CHARACTERS)
}

/// Arguments that are an object or a list. Huge ones are closed after their first members.
fn arguments_of(call: &Call) -> Option<Skim> {
    let whole = |text: &Text| Skim::of(text).filter(|skim| matches!(skim.root().kind(), Kind::Object | Kind::List));
    if call.arguments.raw().len() <= LARGEST_PARSED {
        return whole(&call.arguments);
    }
    let start = call.arguments.start(2000);
    ["…\"}", "\\…\"}"].into_iter().find_map(|end| whole(&Text::owned(format!("{start}{end}").into(), Encoding::Json)))
}

fn of_edits(run: Run, id: NodeId) -> Option<Label> {
    let edits = changes::edits(run, id);
    let mut paths: Vec<String> = edits.iter().map(|edit| edited_path(run, edit)).collect();
    paths.dedup();
    let path = paths.pop()?;
    let has_lines = edits.iter().any(|edit| !edit.old.is_empty() || !edit.new.is_empty() || edit.fate == Fate::Kept);
    let changed = (has_lines && !run.node(id).failed()).then(|| edits.iter().map(LineCounts::of).sum());
    Some(Label { text: paths.iter().take(20).map(|path| format!("{path}, ")).collect(), path, changed })
}

/// `a.js`, `old.js → new.js` or `a.js (deleted)`.
pub fn edited_path(run: Run, edit: &Edit) -> String {
    let path = relative(run, &line(&edit.path));
    match &edit.fate {
        Fate::Kept => path,
        Fate::Deleted => format!("{path} (deleted)"),
        Fate::RenamedFrom(old) => format!("{} → {path}", relative(run, &line(old))),
    }
}

/// A shell command, given as a string or as a list of words.
pub(super) fn command(arguments: Value) -> Option<Text> {
    let object = arguments.only(Kind::Object);
    let given = object.get("command").or(object.get("cmd")).or(arguments.only(Kind::List));
    let words: Vec<Value> = given.only(Kind::List).items().collect();
    match words[..] {
        [] => Some(given.only(Kind::String).text()).filter(|command| !command.is_empty()),
        [_, flag, script] if flag.is("-c") || flag.is("-lc") => Some(script.payload()),
        _ => Some(words.iter().map(|word| word.payload().to_string()).collect::<Vec<_>>().join(" ").as_str().into()),
    }
}

pub(super) fn program(arguments: Value) -> Option<Text> {
    Some(string_among(arguments, &["code", "script", "input"]).text()).filter(|code| !code.is_empty())
}

/// A program's first line is often a comment that says what it is for.
fn first_line_of_code(code: &Text) -> String {
    let start = code.start(2000);
    let first = start
        .lines()
        .map(|line| line.trim().trim_start_matches("//").trim())
        .find(|line| !line.is_empty() && !line.starts_with('@'));
    line(&first.unwrap_or_default().into())
}

/// A command on one line, with a sign for each line break. Only a first change to the working folder is left out.
fn command_line(run: Run, command: &Text) -> String {
    let start = command.start(8 * LABEL_CHARACTERS);
    let folder = run.snapshot.about.folder.start(4096);
    let rest = start.strip_prefix(&format!("cd {folder} && ")).unwrap_or(&start);
    line(&rest.trim().replace('\n', " ⏎ ").as_str().into())
}

/// Gives the paths in some arguments from the working folder.
fn without_folder(run: Run, text: String) -> String {
    let folder = run.snapshot.about.folder.start(4096);
    let is_inside = |word: &&str| folder.len() > 1 && word.starts_with(&folder);
    let shortened = |word: &str| Some(word).filter(is_inside).map_or_else(|| word.into(), |path| relative(run, path));
    text.split(' ').map(shortened).collect::<Vec<_>>().join(" ")
}

/// `key: value`, with a list or an object given by its first words.
fn pairs(arguments: Value) -> String {
    let pair = |field: Value| format!("{}: {}", field.key().start(60), gist(field));
    match arguments.kind() {
        Kind::Object => arguments.fields().take(12).map(pair).collect::<Vec<_>>().join(" · "),
        _ => gist(arguments),
    }
}

fn gist(value: Value) -> String {
    let members = |value| Value::only(value, Kind::List).items().chain(Value::only(value, Kind::Object).fields());
    let is_plain = |value: &Value| !matches!(value.kind(), Kind::List | Kind::Object);
    let plain = |value: Value| if value.exists() { one_line(&value.payload(), 100) } else { "null".into() };
    if is_plain(&value) {
        return plain(value);
    }
    let count = members(value).count();
    let shown: Vec<String> = match members(value).all(|member| is_plain(&member)) {
        true if value.kind() == Kind::Object => {
            members(value).take(6).map(|field| format!("{} {}", field.key().start(60), plain(field))).collect()
        }
        true => members(value).take(6).map(plain).collect(),
        false => {
            // The longest text says the most. Of several lists or objects, the first stands for all.
            let telling = |value: &Value| std::cmp::Reverse(if is_plain(value) { value.raw().len() } else { 0 });
            let inwards = std::iter::successors(Some(value), |value| members(*value).take(6).min_by_key(telling));
            inwards.take(8).find(is_plain).map(plain).into_iter().collect()
        }
    };
    match count.saturating_sub(shown.len()) {
        _ if count == 0 => "none".into(),
        more @ 1.. if value.kind() == Kind::List => format!("{} (+{more})", shown.join(", ")),
        _ => shown.join(", "),
    }
}

/// What a failed call says went wrong, on one line.
pub(crate) fn error_line(run: Run, call: &Call) -> String {
    match (failure::reason(run, call), call.exit_code()) {
        (Some(reason), _) => line(&reason.as_str().into()),
        (None, Some(code)) => format!("Exit code {code}"),
        (None, None) => first_text(call.results(), LABEL_CHARACTERS),
    }
}
