//! The fixed words for a bound, a stop, a part of the time, and the reason that a span is unknown.

use crate::derive::account::Part;
use crate::phrase::{Language, Words};
use crate::snapshot::{Bound, NoLengthReason, Stop};

pub(crate) const RUNNING: Words = Words("running", "运行中");
pub(crate) const DURATION_UNKNOWN: Words = Words("duration unknown", "时长未知");

/// Why a span is unknown.
pub(crate) fn reason(reason: NoLengthReason, language: Language) -> &'static str {
    let words = match reason {
        NoLengthReason::StartNotLogged => Words("Its start is not in the log.", "日志中没有它的开始时间。"),
        NoLengthReason::NotStarted => {
            Words("The model asked for it, but no start has been seen.", "模型请求了它，但尚未看到它开始。")
        }
        NoLengthReason::NeverSettled => {
            Words("It never settled: its parent or turn ended first.", "它从未结束：父调用或本轮先结束了。")
        }
        NoLengthReason::Repaired => Words(
            "It never settled: crash repair wrote its end, with a borrowed stamp.",
            "它从未结束：结束记录由崩溃修复写入，时间戳是借用的。",
        ),
        NoLengthReason::NeverRan => Words("It never ran.", "它从未运行。"),
        NoLengthReason::ClockSteppedBack => Words(
            "The clock stepped back: its end is stamped before its start.",
            "时钟发生回拨：结束时间早于开始时间。",
        ),
        NoLengthReason::EndNotLogged => Words("Its end has no usable stamp.", "它的结束没有可用的时间戳。"),
        NoLengthReason::NoTimes => Words("The log has no times for it.", "日志中没有它的时间。"),
        NoLengthReason::Copied => {
            Words("It was copied from another session, with new stamps.", "它复制自另一个会话，时间戳是新写的。")
        }
    };
    words.say(language)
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
