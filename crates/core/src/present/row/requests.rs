//! The requests behind a row, and their time and tokens in words.

use crate::derive::Run;
use crate::derive::models::Speed;
use crate::derive::tools::figure;
use crate::derive::totals::Totals;
use crate::phrase::{Language, counted, grouped, say};
use crate::present::duration;
use crate::snapshot::{Body, Bound, NodeId, Usage};

/// How many of a step's children its header looks at. A header must stay cheap even over a flat trace.
pub(super) const HEADER_REACH: usize = 500;

/// The node whose time, tokens and reasoning go with this one: for a reply, the request that wrote it.
pub fn timed(run: Run, id: NodeId) -> NodeId {
    if let Body::Message(message) = &run.node(id).body { message.request.unwrap_or(id) } else { id }
}

pub(crate) fn requests_of(run: Run<'_>, step: NodeId) -> impl Iterator<Item = NodeId> {
    run.snapshot.children(Some(step)).take(HEADER_REACH).filter(move |child| run.node(*child).request().is_some())
}

pub(crate) fn model_time(run: Run, requests: impl Iterator<Item = NodeId>, language: Language) -> Option<String> {
    let figures: Vec<_> =
        requests.map(|request| figure(run, request)).collect::<Option<_>>().filter(|all: &Vec<_>| !all.is_empty())?;
    let bound = figures.iter().fold(Bound::Exact, |bound, figure| bound.and(figure.bound));
    let time = duration::bounded(figures.iter().map(|figure| figure.value).sum(), bound);
    Some(say!(language, "model {time}", "模型 {time}"))
}

/// The time and the tokens of a step's requests.
pub fn figures(run: Run, requests: impl Iterator<Item = NodeId>, language: Language) -> Option<String> {
    let requests: Vec<NodeId> = requests.collect();
    let model = model_time(run, requests.iter().copied(), language);
    let usage = Totals::tokens_of_nodes(run, requests.iter().copied()).map(|tokens| {
        let count = counted(language, usize::try_from(tokens.value).unwrap_or(usize::MAX), "token", "token");
        format!("{}{count}", duration::sign(tokens.bound))
    });
    [model, usage].into_iter().flatten().reduce(|first, second| format!("{first} · {second}"))
}

pub fn speed(Speed { rate, is_at_least }: Speed) -> String {
    if is_at_least { format!("≥{}", grouped(rate as u64)) } else { grouped(rate.round() as u64) }
}

pub fn tokens(usage: Usage, language: Language) -> String {
    let input = grouped(usage.input);
    let output = grouped(usage.output);
    let reasoning = grouped(usage.reasoning);
    let reasoning = if usage.reasoning > 0 {
        say!(language, " · {reasoning} reasoning", " · 推理 {reasoning}")
    } else {
        String::new()
    };
    if !usage.has_input() {
        return say!(language, "{output} out{reasoning}", "输出 {output}{reasoning}");
    }
    let if_any = |count: u64| (count > 0).then(|| grouped(count));
    let read = if_any(usage.cache_read).map(|read| say!(language, " + {read} cached", " + 缓存 {read}"));
    let written = if_any(usage.cache_write).map(|written| say!(language, " + {written} written", " + 写入 {written}"));
    let cached = read.unwrap_or_default() + &written.unwrap_or_default();
    say!(language, "{input} in{cached} · {output} out{reasoning}", "输入 {input}{cached} · 输出 {output}{reasoning}")
}
