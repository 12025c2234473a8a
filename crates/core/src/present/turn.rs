//! A turn in a few words, for when its rows are out of sight.

use super::label::Label;
use super::payload::{MESSAGE_CHARACTERS, first_text};
use crate::derive::{Run, Shape, changes};
use crate::phrase::{Language, counted, say};
use crate::read::vocabulary::Action;
use crate::snapshot::{Body, NodeId, Role};
use rustc_hash::FxHashSet;

/// A larger turn is only counted, so that a screen of folded turns stays cheap.
const MOST_CALLS_READ: usize = 500;

pub(crate) fn prompt(run: Run, turn: NodeId) -> String {
    let typed = run.outline().within(Some(turn)).iter().take(50).find_map(|id| match &run.node(*id).body {
        Body::Message(message) if message.role == Role::User => {
            Some(first_text(message.parts.iter(), MESSAGE_CHARACTERS))
        }
        _ => None,
    });
    typed.unwrap_or_default()
}

/// `read 6 files, edited 2, ran 3 commands`
pub(crate) fn deeds(run: Run, turn: NodeId, language: Language) -> String {
    let all = run.outline().calls_beneath(turn);
    let sub_calls = run.index.sub_calls_in(turn);
    let delegated = run.index.child_calls_in(turn);
    if all > MOST_CALLS_READ {
        let calls = counted(language, all - sub_calls - delegated, "call", "个调用");
        let sub_calls = (sub_calls > 0).then(|| counted(language, sub_calls, "sub-call", "个子调用"));
        return sub_calls
            .map_or(calls.clone(), |sub_calls| say!(language, "{calls}, {sub_calls}", "{calls}，{sub_calls}"));
    }
    let is_call = |id: &NodeId| run.outline()[*id].shape.has(Shape::NUMBERED);
    let calls = run.family(Some(turn)).filter(is_call);
    let actions: Vec<(NodeId, Action)> =
        calls.filter_map(|id| Some((id, run.meaning(run.node(id).call()?).1))).collect();
    let of = |wanted: Action| actions.iter().filter(move |(_, action)| *action == wanted).map(|(id, _)| *id);
    let succeeded = |action| of(action).filter(|id| !run.node(*id).failed());
    let read = succeeded(Action::Read).map(|id| Label::of(run, id).after("")).collect::<FxHashSet<_>>().len();
    let edits = succeeded(Action::Edit).flat_map(|id| changes::edits(run, id));
    let edited = edits.map(|edit| edit.path.hash()).collect::<FxHashSet<_>>().len();
    let [commands, searches, subagents] =
        [Action::Command, Action::Search, Action::Subagent].map(|action| of(action).count());
    let others = of(Action::Other).chain(of(Action::Fetch)).count();
    let said = |count: usize, (english, chinese): (&str, &str), noun: &str, unit: &str| {
        (count > 0).then(|| format!("{}{}", language.pick(english, chinese), counted(language, count, noun, unit)))
    };
    let deeds = [
        said(read, ("read ", "读取 "), "file", "个文件"),
        if read > 0 && edited > 0 {
            Some(say!(language, "edited {edited}", "编辑 {edited} 个"))
        } else {
            said(edited, ("edited ", "编辑 "), "file", "个文件")
        },
        said(commands, ("ran ", "运行 "), "command", "条命令"),
        said(searches, ("searched ", "搜索 "), "time", "次"),
        said(subagents, ("started ", "启动 "), "subagent", "个子智能体"),
        said(others, ("", ""), if others < actions.len() { "other call" } else { "call" }, "个其他调用"),
    ];
    deeds.into_iter().flatten().collect::<Vec<_>>().join(language.pick(", ", "，"))
}
