//! The sentences under the inspector's timing.

use super::hover::time_in_title;
use super::terms;
use crate::derive::Run;
use crate::phrase::{Language, Words, say};
use crate::present::payload::escape_controls;
use crate::present::{duration, inherited, row};
use crate::snapshot::{Bound, Child, Length, NoLengthReason, Node, NodeId, Retiming, Span, Stamps};

const OUTCOME_BYTES: usize = 80;
const MISSING_LOG: Words = Words(
    "A subagent's log is missing, so its work is in no total. Open the session's folder or archive to include it.",
    "缺少子智能体的日志，其工作未计入任何总数。打开会话所在的文件夹或压缩包即可包含它。",
);

/// Where a node's time came from, and then whatever else bears on that time.
pub fn timing(run: Run, id: NodeId, is_live: bool, language: Language) -> Vec<String> {
    let node = run.node(id);
    let mut sentences = vec![source_sentence(run, id, is_live, language)];
    sentences.extend(background_sentence(run, id, is_live, language));
    if run.missing_logs(id) > 0 {
        sentences.push(MISSING_LOG.say(language).into());
    }
    if let Some(child) = node.child() {
        sentences.push(link_words(child).say(language).into());
    }
    sentences.extend(reported_length_sentence(node, language));
    sentences.extend(remark_sentence(run, id, language));
    if node.inherited {
        let is_in_child = run.outline()[id].session.is_some();
        let originals = if is_in_child { None } else { inherited::copied_from(run) };
        sentences.push(inherited::explanation(&originals.unwrap_or_default(), language));
    }
    sentences
}

/// Where a node's time came from, or why there is none.
fn source_sentence(run: Run, id: NodeId, is_live: bool, language: Language) -> String {
    let node = run.node(id);
    match node.span {
        Span::Unknown { reason, .. } => terms::reason(reason, language).into(),
        Span::Running(_) if is_live => {
            language.pick("It has started and not yet ended.", "它已开始，尚未结束。").into()
        }
        Span::Running(_) => language.pick("It was still running when the log ends.", "日志结束时它仍在运行。").into(),
        Span::Measured(_) => measured_sentence(run, id, language),
    }
}

fn measured_sentence(run: Run, id: NodeId, language: Language) -> String {
    if let Some(holder) = run.holder(id) {
        let number = row::cell_number(run, holder);
        return say!(
            language,
            "Results are logged in submission order, and this one was held behind #{number}. It may have finished much sooner.",
            "结果按提交顺序记录，此结果被 #{number} 阻滞。它可能早已完成。"
        );
    }
    let node = run.node(id);
    match node.details().and_then(|details| details.logged?.length()) {
        Some(logged) => retiming_sentence(node, logged, language),
        None => stamp_words(node, run.snapshot.about.stamps).say(language).into(),
    }
}

/// Where a call's time came from, if not from its own two lines.
fn retiming_sentence(node: &Node, logged: Length, language: Language) -> String {
    let retiming = node.details().map(|details| details.retiming).unwrap_or_default();
    let how = match (retiming, node.bound) {
        (Retiming::Plugin, _) => {
            Words("Timed by the Sublane plugin as the call really ran.", "由 Sublane 插件在调用实际运行时计时。")
        }
        (Retiming::Recorder, Bound::Exact) => {
            Words("Timed by the agent as the call really ran, and recorded.", "由智能体在调用实际运行时计时并被记录。")
        }
        (Retiming::Recorder, _) => Words(
            "Recorded from the agent, whose span is a little longer than the work.",
            "记录自智能体，其时间段略长于实际工作。",
        ),
        (Retiming::Stamps, Bound::Exact) => {
            Words("Other lines stamp when it really began and ended.", "其他行记录了它实际开始和结束的时间。")
        }
        (Retiming::Stamps, _) => Words(
            "It is timed from when it was allowed to start. Hooks may have run before its result was written.",
            "从它获准开始时计时。写入结果之前可能还运行了钩子。",
        ),
        (Retiming::Length, Bound::Exact) => Words(
            "The log gives its length, but not its start: its place inside the logged span is inferred.",
            "日志给出了它的时长，但没有开始时间：它在所记区间内的位置是推断的。",
        ),
        (Retiming::Length, _) => Words(
            "The log gives a part of its length, but not its start: its place inside the logged span is inferred.",
            "日志给出了它的部分时长，但没有开始时间：它在所记区间内的位置是推断的。",
        ),
    };
    let how = how.say(language);
    let logged = duration::precise(logged, Bound::Exact);
    say!(language, "{how} The log's own stamps give {logged}.", "{how}日志自身的时间戳给出 {logged}。")
}

/// What the time between a node's own stamps means.
fn stamp_words(node: &Node, stamps: Stamps) -> Words {
    if node.child().is_some() {
        return Words("From the start of its first turn to the end of its last.", "从其第一轮开始，到最后一轮结束。");
    }
    match (node.bound, stamps) {
        (Bound::AtLeast, _) => Words(
            "The log's stamps miss a part of it, so it took at least this long.",
            "日志的时间戳漏掉了其中一部分，因此实际时长不少于此。",
        ),
        (Bound::AtMost, Stamps::InOrder) => Words(
            "Hooks, or the saving of its large result, ran between its stamps too.",
            "两个时间戳之间还包含钩子的运行或大结果的保存。",
        ),
        (Bound::AtMost, _) => Words(
            "This is the gap between two written lines. It includes any waiting, such as for permission.",
            "这是两行日志写入时间之差，包含等待授权等任何等待时间。",
        ),
        (_, Stamps::TrueSpans) => Words("Timed by the code that ran it.", "由执行它的代码计时。"),
        _ => Words("Both ends are stamped in the log.", "开始和结束在日志中都有时间戳。"),
    }
}

/// What became of the work that a call left running.
fn background_sentence(run: Run, id: NodeId, is_live: bool, language: Language) -> Option<String> {
    let background = run.node(id).background()?;
    if is_live && matches!(background.span, Span::Running(_)) {
        return Some(language.pick("Its work goes on in the background.", "其工作仍在后台进行。").into());
    }
    let outcome = escape_controls(&background.outcome.start(OUTCOME_BYTES));
    if outcome.is_empty() && background.span.end().is_none() {
        return Some(say!(
            language,
            "Its work went on in the background, and the log does not show when that ended.",
            "其工作转入后台，日志未显示何时结束。"
        ));
    }
    let time = time_in_title(background.span, run.work_bound(id), language);
    Some(say!(
        language,
        "Its work went on in the background: {time}, from the launch to the notice of its end ({outcome}).",
        "其工作转入后台：从启动到收到结束通知，{time}（{outcome}）。"
    ))
}

/// How a child session was linked to the call that started it.
fn link_words(child: &Child) -> Words {
    if child.is_inferred {
        Words(
            "No log names the call that started it: the link is inferred from its prompt, label or time.",
            "日志未指明启动它的调用：关联是根据提示、标签或时间推断的。",
        )
    } else {
        Words("Its parent's log names it.", "父会话的日志指明了它。")
    }
}

/// `None` unless the tool reported another length than the one shown.
fn reported_length_sentence(node: &Node, language: Language) -> Option<String> {
    let reported = node.details()?.reported?;
    if node.span.length() == Some(reported) {
        return None;
    }
    let reported = duration::precise(reported, Bound::Exact);
    Some(say!(language, "The tool itself reported {reported}.", "工具自身报告的时长为 {reported}。"))
}

fn remark_sentence(run: Run, id: NodeId, language: Language) -> Option<String> {
    let node = run.node(id);
    if node.details().is_some_and(|details| details.parent_inferred) {
        return Some(say!(
            language,
            "The log names no parent for it: the nesting is inferred.",
            "日志未指明其父调用：嵌套关系为推断。"
        ));
    }
    if node.call().is_none() || node.span.reason() == Some(NoLengthReason::ClockSteppedBack) {
        return None;
    }
    let remark = row::remark_on_logging(run, id, language)?;
    Some(say!(language, "It {remark}, and is shown as logged.", "它{remark}，按日志原样显示。"))
}
