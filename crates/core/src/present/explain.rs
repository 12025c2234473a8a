//! A span's timing in words: why it is unknown or a bound, and where its time came from.

use super::inherited;
use super::payload::inert;
use super::{duration, row};
use crate::derive::Run;
use crate::derive::account::Part;
use crate::phrase::{Language, Words, counted, say};
use crate::snapshot::{Bound, Length, Node, NodeId, Reason, Retiming, Snapshot, Span, Stamps, Stop, Warnings};

pub(crate) fn reason(reason: Reason, language: Language) -> &'static str {
    let (english, chinese) = match reason {
        Reason::StartNotLogged => ("Its start is not in the log.", "日志中没有它的开始时间。"),
        Reason::NotStarted => {
            ("The model asked for it, but no start has been seen.", "模型请求了它，但尚未看到它开始。")
        }
        Reason::NeverSettled => {
            ("It never settled: its parent or turn ended first.", "它从未结束：父调用或本轮先结束了。")
        }
        Reason::Repaired => (
            "It never settled: crash repair wrote its end, with a borrowed stamp.",
            "它从未结束：结束记录由崩溃修复写入，时间戳是借用的。",
        ),
        Reason::NeverRan => ("It never ran.", "它从未运行。"),
        Reason::ClockSteppedBack => {
            ("The clock stepped back: its end is stamped before its start.", "时钟发生回拨：结束时间早于开始时间。")
        }
        Reason::EndNotLogged => ("Its end has no usable stamp.", "它的结束没有可用的时间戳。"),
        Reason::NoTimes => ("The log has no times for it.", "日志中没有它的时间。"),
        Reason::Copied => {
            ("It was copied from another session, with new stamps.", "它复制自另一个会话，时间戳是新写的。")
        }
    };
    language.pick(english, chinese)
}

pub fn bound(bound: Bound) -> Option<Words> {
    match bound {
        Bound::Exact => None,
        Bound::AtMost => Some(Words("at most", "至多")),
        Bound::AtLeast => Some(Words("at least", "至少")),
        Bound::About => Some(Words("about", "约")),
    }
}

pub fn stop(stop: Stop) -> Words {
    match stop {
        Stop::Timeout => Words("timed out", "已超时"),
        Stop::Signal => Words("killed", "被终止"),
    }
}

fn time_in_title(span: Span, bound: Bound, language: Language) -> String {
    match span {
        Span::Measured(interval) => {
            let time = duration::title(interval.length(), bound);
            let words = self::bound(bound).map(|words| words.say(language));
            words.map_or(time.clone(), |words| say!(language, "{time} {words}", "{words} {time}"))
        }
        Span::Running(_) => language.pick("running", "运行中").into(),
        Span::Unknown { .. } => language.pick("duration unknown", "时长未知").into(),
    }
}

/// A bar's hover title.
pub fn title(run: Run, id: NodeId, language: Language) -> String {
    let node = run.node(id);
    let (name, text) = row::words(run, id, language);
    let name = inert(if name.is_empty() { &text } else { &name });
    let time = time_in_title(node.span, run.bound(id), language);
    match run.holder(id).map(|holder| row::number(run, holder)) {
        _ if node.background().is_some() => {
            let work = time_in_title(node.work(), run.work_bound(id), language);
            say!(
                language,
                "{name} · in the background, {work} · the call itself, {time}",
                "{name} · 后台运行：{work} · 调用本身：{time}"
            )
        }
        Some(number) => say!(language, "{name} · {time}, held behind #{number}", "{name} · {time}，被 #{number} 阻滞"),
        None if run.at_most(id) => say!(language, "{name} · {time}, waiting included", "{name} · {time}，含等待时间"),
        None => format!("{name} · {time}"),
    }
}

/// What became of the work that a call left running, and of the logs of its subagents.
fn work(run: Run, id: NodeId, is_live: bool, language: Language) -> impl Iterator<Item = String> {
    let node = run.node(id);
    let background = node.background().map(|background| {
        let time = time_in_title(background.span, run.work_bound(id), language);
        let outcome = inert(&background.outcome.start(80));
        match background.span {
            Span::Running(_) if is_live => {
                language.pick("Its work goes on in the background.", "其工作仍在后台进行。").into()
            }
            _ if outcome.is_empty() && background.span.end().is_none() => language
                .pick(
                    "Its work went on in the background, and the log does not show when that ended.",
                    "其工作转入后台，日志未显示何时结束。",
                )
                .into(),
            _ => say!(
                language,
                "Its work went on in the background: {time}, from the launch to the notice of its end ({outcome}).",
                "其工作转入后台：从启动到收到结束通知，{time}（{outcome}）。"
            ),
        }
    });
    let missing = Words(
        "A subagent's log is missing, so its work is in no total. Open the session's folder or archive to include it.",
        "缺少子智能体的日志，其工作未计入任何总数。打开会话所在的文件夹或压缩包即可包含它。",
    );
    let link = node.child().map(|child| match child.is_inferred {
        true => Words(
            "No log names the call that started it: the link is inferred from its prompt, label or time.",
            "日志未指明启动它的调用：关联是根据提示、标签或时间推断的。",
        ),
        false => Words("Its parent's log names it.", "父会话的日志指明了它。"),
    });
    let sentences = [(run.missing_logs(id) > 0).then_some(missing), link].into_iter().flatten();
    background.into_iter().chain(sentences.map(move |words| words.say(language).into()))
}

/// Where a call's time came from, if not from its own two lines.
fn retimed(node: &Node, logged: Length, language: Language) -> String {
    let how = match (node.details().map(|details| details.retiming).unwrap_or_default(), node.bound) {
        (Retiming::Plugin, _) => {
            Words("Timed by the Sublane plugin as the call really ran.", "由 Sublane 插件在调用实际运行时计时。")
        }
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

/// The sentences under the inspector's timing.
pub fn timing(run: Run, id: NodeId, is_live: bool, language: Language) -> Vec<String> {
    let node = run.node(id);
    let details = node.call().and_then(|call| call.details.as_deref());
    let pick = |english: &str, chinese: &str| language.pick(english, chinese).to_string();
    let mut sentences = vec![match (node.span, run.holder(id), details.and_then(|details| details.logged?.length())) {
        (Span::Unknown { reason: why, .. }, ..) => reason(why, language).into(),
        (Span::Running(_), ..) if is_live => pick("It has started and not yet ended.", "它已开始，尚未结束。"),
        (Span::Running(_), ..) => pick("It was still running when the log ends.", "日志结束时它仍在运行。"),
        (_, Some(holder), _) => {
            let number = row::number(run, holder);
            say!(
                language,
                "Results are logged in submission order, and this one was held behind #{number}. It may have finished much sooner.",
                "结果按提交顺序记录，此结果被 #{number} 阻滞。它可能早已完成。"
            )
        }
        (_, _, Some(logged)) => retimed(node, logged, language),
        _ if node.child().is_some() => {
            pick("From the start of its first turn to the end of its last.", "从其第一轮开始，到最后一轮结束。")
        }
        _ if node.bound == Bound::AtLeast => pick(
            "The log's stamps miss a part of it, so it took at least this long.",
            "日志的时间戳漏掉了其中一部分，因此实际时长不少于此。",
        ),
        _ if node.bound == Bound::AtMost && run.snapshot.about.stamps == Stamps::InOrder => pick(
            "Hooks, or the saving of its large result, ran between its stamps too.",
            "两个时间戳之间还包含钩子的运行或大结果的保存。",
        ),
        _ if node.bound == Bound::AtMost => pick(
            "This is the gap between two written lines. It includes any waiting, such as for permission.",
            "这是两行日志写入时间之差，包含等待授权等任何等待时间。",
        ),
        _ if run.snapshot.about.stamps == Stamps::TrueSpans => {
            pick("Timed by the code that ran it.", "由执行它的代码计时。")
        }
        _ => pick("Both ends are stamped in the log.", "开始和结束在日志中都有时间戳。"),
    }];
    sentences.extend(work(run, id, is_live, language));
    if let Some(reported) =
        details.and_then(|details| details.reported).filter(|length| Some(*length) != node.span.length())
    {
        let reported = duration::precise(reported, Bound::Exact);
        sentences.push(say!(language, "The tool itself reported {reported}.", "工具自身报告的时长为 {reported}。"));
    }
    if details.is_some_and(|details| details.parent_inferred) {
        sentences.push(pick(
            "The log names no parent for it: the nesting is inferred.",
            "日志未指明其父调用：嵌套关系为推断。",
        ));
    } else if let Some(oddity) = row::oddity(run, id, language)
        .filter(|_| node.call().is_some() && node.span.reason() != Some(Reason::ClockSteppedBack))
    {
        sentences.push(say!(language, "It {oddity}, and is shown as logged.", "它{oddity}，按日志原样显示。"));
    }
    if node.inherited {
        let is_in_child = run.outline()[id].session.is_some();
        let originals = if is_in_child { None } else { inherited::copied_from(run) };
        sentences.push(inherited::explanation(&originals.unwrap_or_default(), language));
    }
    sentences
}

pub fn part(part: Part) -> Words {
    match part {
        Part::Person => Words("Waiting on a person", "等待用户"),
        Part::Retry => Words("Retries", "重试"),
        Part::Compaction => Words("Compaction", "上下文压缩"),
        Part::Model => Words("Model", "模型"),
        Part::Tools => Words("Tools", "工具"),
        Part::Unattributed => Words("Unattributed", "无法归因"),
        Part::Program => Words("Program", "程序"),
        Part::Other => Words("Other", "其他"),
    }
}

/// Why some warnings are counted and not listed.
pub fn unlisted_warnings(snapshot: &Snapshot, language: Language) -> Option<String> {
    let more = snapshot.warnings.total - snapshot.warnings.kept.len();
    let limit = Warnings::LIMIT;
    (more > 0).then(|| match snapshot.about.without_payloads {
        true => {
            let count = counted(language, more, "warning", "条警告");
            say!(language, "The text of {count} was left out with the payloads.", "{count}的文本已随内容一并略去。")
        }
        false => say!(
            language,
            "{more} more warnings are over the limit of {limit} kept.",
            "另有 {more} 条警告超出 {limit} 条的保留上限。"
        ),
    })
}
