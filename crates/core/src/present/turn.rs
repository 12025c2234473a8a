//! A turn in a few words, for when its rows are out of sight.

use super::label::Label;
use super::payload::{MESSAGE_CHARACTERS, first_text};
use crate::derive::{Run, Shape, changes};
use crate::phrase::{Language, Words, count_with_noun, say};
use crate::read::vocabulary::Action;
use crate::snapshot::{Body, NodeId, Role};
use rustc_hash::FxHashSet;

/// A larger turn is only counted, so that a screen of folded turns stays cheap.
const MAX_CALLS_READ: usize = 500;
/// How far into a turn its prompt is looked for.
const MAX_NODES_SEARCHED: usize = 50;

pub(crate) fn prompt(run: Run, turn: NodeId) -> String {
    for id in run.outline().within(Some(turn)).iter().take(MAX_NODES_SEARCHED) {
        if let Body::Message(message) = &run.node(*id).body
            && message.role == Role::User
        {
            return first_text(message.parts.iter(), MESSAGE_CHARACTERS);
        }
    }
    String::new()
}

/// `read 6 files, edited 2, ran 3 commands`
pub(crate) fn work_summary(run: Run, turn: NodeId, language: Language) -> String {
    if run.outline().calls_beneath(turn) > MAX_CALLS_READ {
        return call_counts(run, turn, language);
    }
    TurnWork::of(run, turn).to_text(language)
}

/// `600 calls, 20 sub-calls`
fn call_counts(run: Run, turn: NodeId, language: Language) -> String {
    let sub_call_count = run.index.sub_calls_in(turn);
    let call_count = run.outline().calls_beneath(turn) - sub_call_count - run.index.child_calls_in(turn);
    let calls = count_with_noun(language, call_count, "call", "个调用");
    if sub_call_count == 0 {
        return calls;
    }
    let sub_calls = count_with_noun(language, sub_call_count, "sub-call", "个子调用");
    say!(language, "{calls}, {sub_calls}", "{calls}，{sub_calls}")
}

/// What a turn's calls did. A file counts once, and only if the call succeeded.
#[derive(Default)]
struct TurnWork {
    files_read: FxHashSet<String>,
    /// The hashes of their paths.
    files_edited: FxHashSet<u64>,
    commands: usize,
    searches: usize,
    subagents: usize,
    other_calls: usize,
    all_calls: usize,
}

impl TurnWork {
    fn of(run: Run, turn: NodeId) -> Self {
        let mut work = Self::default();
        let cells = run.family(Some(turn)).filter(|id| run.outline()[*id].shape.has(Shape::NUMBERED));
        for id in cells {
            let node = run.node(id);
            let Some(call) = node.call() else { continue };
            let action = run.action(call);
            work.all_calls += 1;
            match action {
                Action::Read if !node.failed() => {
                    work.files_read.insert(Label::of(run, id).line_after(""));
                }
                Action::Edit if !node.failed() => {
                    let edits = changes::edits(run, id);
                    work.files_edited.extend(edits.iter().map(|edit| edit.path.hash()));
                }
                Action::Command => work.commands += 1,
                Action::Search | Action::WebSearch => work.searches += 1,
                Action::Subagent => work.subagents += 1,
                Action::Other | Action::Fetch => work.other_calls += 1,
                _ => {}
            }
        }
        work
    }

    fn to_text(&self, language: Language) -> String {
        let clause = |verb: Words, count: usize, Words(english_noun, chinese_noun): Words| {
            if count == 0 {
                return None;
            }
            Some(format!("{}{}", verb.say(language), count_with_noun(language, count, english_noun, chinese_noun)))
        };
        let read = self.files_read.len();
        let edited = self.files_edited.len();
        let edit_clause = if read > 0 && edited > 0 {
            Some(say!(language, "edited {edited}", "编辑 {edited} 个"))
        } else {
            clause(Words("edited ", "编辑 "), edited, Words("file", "个文件"))
        };
        let other_noun = if self.other_calls < self.all_calls { "other call" } else { "call" };
        let clauses = [
            clause(Words("read ", "读取 "), read, Words("file", "个文件")),
            edit_clause,
            clause(Words("ran ", "运行 "), self.commands, Words("command", "条命令")),
            clause(Words("searched ", "搜索 "), self.searches, Words("time", "次")),
            clause(Words("started ", "启动 "), self.subagents, Words("subagent", "个子智能体")),
            clause(Words("", ""), self.other_calls, Words(other_noun, "个其他调用")),
        ];
        clauses.into_iter().flatten().collect::<Vec<_>>().join(language.pick(", ", "，"))
    }
}
