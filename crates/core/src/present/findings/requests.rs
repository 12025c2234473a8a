//! The sentences of the findings that are about one model request.

use crate::derive::Run;
use crate::derive::models::Speed;
use crate::phrase::{Language, count_with_noun, group_digits, say};
use crate::present::duration;
use crate::present::row::{format_speed, request_location};
use crate::snapshot::{Body, Length, NodeId, Stamps, Usage};

/// A reply of this many tokens is long.
const LONG_OUTPUT: u64 = 500;
/// A first token is late if the wait for it is at least this share of the request.
const LATE_FIRST_TOKEN_SHARE: f64 = 0.5;
/// Most providers keep a cache for this long.
const CACHE_LIFE: Length = Length::from_milliseconds(300_000);

pub(super) fn cache_miss(run: Run, request: NodeId, tokens: u64, pause: Option<Length>, language: Language) -> String {
    let name = request_name(run, request, language);
    let tokens = group_digits(tokens);
    let after_pause = match pause {
        Some(pause) if pause >= CACHE_LIFE => {
            let pause = duration::brief(pause);
            say!(language, ", after a pause of {pause}", "，此前停顿了 {pause}")
        }
        _ => String::new(),
    };
    say!(
        language,
        "{name} missed the cache for {tokens} tokens that had been sent before{after_pause}.",
        "{name}有 {tokens} 个此前已发送的 token 未命中缓存{after_pause}。"
    )
}

pub(super) fn slow_request(run: Run, request: NodeId, took: &str, language: Language) -> String {
    let name = request_name(run, request, language);
    let why = why_slow(run, request, language).unwrap_or_default();
    say!(language, "{name} took {took}{why}.", "{name}耗时{took}{why}。")
}

/// A step has one request, and an agent that logs no steps has many.
fn request_name(run: Run, request: NodeId, language: Language) -> String {
    let location = request_location(run, request, language);
    match run.node(request).links.parent.map(|parent| &run.node(parent).body) {
        Some(Body::Step { .. }) => say!(language, "The request of {location}", "{location}的请求"),
        _ => say!(language, "A request of {location}", "{location}的一次请求"),
    }
}

/// A clause that follows the request's time.
fn why_slow(run: Run, request: NodeId, language: Language) -> Option<String> {
    let node = run.node(request);
    if let Some(wait) = node.first_token_wait()
        && let Some(length) = node.span.length()
        && wait.share_of(length) >= LATE_FIRST_TOKEN_SHARE
    {
        let wait = duration::bounded(wait, run.bound(request));
        return Some(say!(language, ", with {wait} of that before its first token", "，其中 {wait} 在等待首个 token"));
    }
    let usage = node.usage()?;
    if usage.output >= LONG_OUTPUT {
        return Some(long_output_clause(run, request, usage, language));
    }
    // A line may be written while its reply is still streaming, with the count so far.
    if usage.output == 0 || run.snapshot.about.stamps == Stamps::WrittenLines {
        return None;
    }
    let tokens = count_with_noun(language, usage.output as usize, "token", "个 token");
    Some(say!(language, " and wrote {tokens}", "，输出了 {tokens}"))
}

fn long_output_clause(run: Run, request: NodeId, usage: Usage, language: Language) -> String {
    let tokens = group_digits(usage.output);
    let rate = Speed::of(run, &[request]).map(|found| speed_clause(found, language)).unwrap_or_default();
    if usage.reasoning * 2 > usage.output {
        say!(
            language,
            " to write {tokens} tokens{rate}, mostly reasoning; a lower effort would end it sooner",
            "，输出了 {tokens} 个 token{rate}，多为推理；降低推理强度可更早结束"
        )
    } else {
        say!(
            language,
            " to write {tokens} tokens{rate}; a shorter output would end it sooner",
            "，输出了 {tokens} 个 token{rate}；缩短输出可更早结束"
        )
    }
}

fn speed_clause(found: Speed, language: Language) -> String {
    let rate = format_speed(found);
    match rate.strip_prefix('≥') {
        Some(rate) => say!(language, " at {rate} or more a second", "（每秒至少 {rate} 个）"),
        None => say!(language, " at {rate} a second", "（每秒 {rate} 个）"),
    }
}
