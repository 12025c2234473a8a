//! The hover title of a bar.

use super::terms::{self, DURATION_UNKNOWN, RUNNING};
use crate::derive::Run;
use crate::phrase::{Language, say};
use crate::present::payload::{NameAndText, escape_controls};
use crate::present::{duration, row};
use crate::snapshot::{Bound, NodeId, Span};

/// A bar's hover title.
pub fn title(run: Run, id: NodeId, language: Language) -> String {
    let node = run.node(id);
    let NameAndText { name, text } = row::name_and_text(run, id, language);
    let name = escape_controls(if name.is_empty() { &text } else { &name });
    let time = time_in_title(node.span, run.bound(id), language);
    if node.background().is_some() {
        let work = time_in_title(node.work_span(), run.work_bound(id), language);
        say!(
            language,
            "{name} · in the background, {work} · the call itself, {time}",
            "{name} · 后台运行：{work} · 调用本身：{time}"
        )
    } else if let Some(holder) = run.holder(id) {
        let number = row::cell_number(run, holder);
        say!(language, "{name} · {time}, held behind #{number}", "{name} · {time}，被 #{number} 阻滞")
    } else if run.is_upper_bound(id) {
        say!(language, "{name} · {time}, waiting included", "{name} · {time}，含等待时间")
    } else {
        format!("{name} · {time}")
    }
}

pub(super) fn time_in_title(span: Span, bound: Bound, language: Language) -> String {
    match span {
        Span::Measured(interval) => {
            let time = duration::title(interval.length(), bound);
            let Some(words) = terms::bound(bound) else { return time };
            let words = words.say(language);
            say!(language, "{time} {words}", "{words} {time}")
        }
        Span::Running(_) => RUNNING.say(language).into(),
        Span::Unknown { .. } => DURATION_UNKNOWN.say(language).into(),
    }
}
