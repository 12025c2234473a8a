//! The requests behind a row, and their time and tokens in words.

use crate::derive::Run;
use crate::derive::models::Speed;
use crate::derive::tools::duration_figure;
use crate::derive::totals::Totals;
use crate::phrase::{Language, count_with_noun, group_digits, say};
use crate::present::duration;
use crate::snapshot::{Body, Bound, NodeId, Usage};

/// How many of a step's children its header looks at. A header must stay cheap even over a flat trace.
pub(super) const MAX_HEADER_CHILDREN: usize = 500;

/// The node whose time, tokens and reasoning go with this one: for a reply, the request that wrote it.
pub fn request_or_self(run: Run, id: NodeId) -> NodeId {
    match &run.node(id).body {
        Body::Message(message) => message.request.unwrap_or(id),
        _ => id,
    }
}

pub(crate) fn requests_of(run: Run<'_>, step: NodeId) -> impl Iterator<Item = NodeId> {
    let children = run.snapshot.children(Some(step)).take(MAX_HEADER_CHILDREN);
    children.filter(move |child| run.node(*child).request().is_some())
}

/// `model 1.2s`. `None` if there is no request, or if the time of any is unknown.
pub(crate) fn model_time(run: Run, requests: impl Iterator<Item = NodeId>, language: Language) -> Option<String> {
    let times: Vec<_> = requests.map(|request| duration_figure(run, request)).collect::<Option<_>>()?;
    if times.is_empty() {
        return None;
    }
    let total = times.iter().map(|time| time.value).sum();
    let bound = times.iter().map(|time| time.bound).fold(Bound::Exact, Bound::and);
    let time = duration::bounded(total, bound);
    Some(say!(language, "model {time}", "模型 {time}"))
}

/// The time and the tokens of a step's requests.
pub fn time_and_tokens(run: Run, requests: impl Iterator<Item = NodeId>, language: Language) -> Option<String> {
    let requests: Vec<NodeId> = requests.collect();
    let time = model_time(run, requests.iter().copied(), language);
    let tokens = total_tokens(run, &requests, language);
    match (time, tokens) {
        (Some(time), Some(tokens)) => Some(format!("{time} · {tokens}")),
        (time, tokens) => time.or(tokens),
    }
}

fn total_tokens(run: Run, requests: &[NodeId], language: Language) -> Option<String> {
    let total = Totals::tokens_of_nodes(run, requests.iter().copied())?;
    let count = usize::try_from(total.value).unwrap_or(usize::MAX);
    let tokens = count_with_noun(language, count, "token", "token");
    Some(format!("{}{tokens}", duration::sign(total.bound)))
}

pub fn format_speed(Speed { rate, is_at_least }: Speed) -> String {
    if is_at_least { format!("≥{}", group_digits(rate as u64)) } else { group_digits(rate.round() as u64) }
}

/// `6 in + 16,294 cached · 9 out`
pub fn format_usage(usage: Usage, language: Language) -> String {
    let output = group_digits(usage.output);
    let reasoning = if usage.reasoning > 0 {
        let reasoning = group_digits(usage.reasoning);
        say!(language, " · {reasoning} reasoning", " · 推理 {reasoning}")
    } else {
        String::new()
    };
    if !usage.has_input() {
        return say!(language, "{output} out{reasoning}", "输出 {output}{reasoning}");
    }
    let input = group_digits(usage.input);
    let mut cached = String::new();
    if usage.cache_read > 0 {
        let read = group_digits(usage.cache_read);
        cached += &say!(language, " + {read} cached", " + 缓存 {read}");
    }
    if usage.cache_write > 0 {
        let written = group_digits(usage.cache_write);
        cached += &say!(language, " + {written} written", " + 写入 {written}");
    }
    say!(language, "{input} in{cached} · {output} out{reasoning}", "输入 {input}{cached} · 输出 {output}{reasoning}")
}
