//! The cost of requests, against sums worked out by hand and by the genai-prices library.

use super::support::{Session, shared};
use crate::ErrorKind;
use crate::derive::cost::{PRICES_DATE, PriceSource, Prices, price};
use crate::derive::totals::Totals;
use crate::derive::{Index, Run};
use crate::snapshot::{Billing, Body, Call, Instant, NoteKind, Request, ServiceTier, Snapshot, Span, Usage};
use serde::Deserialize;
use serde_json::{Value, json};

const NOON: &str = "2026-05-01T12:00:00Z";
const NO_TIME: &str = "";
const UNKNOWN: Cost = Cost { usd: None, unpriced: 1 };
const MILLION: u64 = 1_000_000;

#[derive(Debug, Default, PartialEq)]
struct Cost {
    usd: Option<f64>,
    unpriced: usize,
}

fn at(time: &str) -> Span {
    let instant = Instant::from_rfc_3339(time.as_bytes());
    Span::between(instant, instant)
}

fn input(tokens: u64) -> Usage {
    Usage { input: tokens, ..Usage::default() }
}

fn request(provider: &str, model: &str, usage: Usage) -> Request {
    Request { provider: provider.into(), model: model.into(), usage: Some(usage), ..Request::default() }
}

fn note(kind: NoteKind, model: &str, usage: Usage) -> Body {
    let mut body = Body::note(kind, "".into(), Vec::new());
    if let Body::Note(note) = &mut body {
        note.model = model.into();
        note.usage = Some(usage);
    }
    body
}

/// The cost of a node in a turn that is stamped with `turn_time`.
fn cost_in_turn(prices: &Prices, turn_time: &str, span: Span, body: Body) -> Cost {
    let mut snapshot = Snapshot::default();
    let turn = snapshot.add(None, at(turn_time), Body::Turn { number: 1, counted: true });
    let id = snapshot.add(Some(turn), span, body);
    let totals = Totals::of_nodes(Run { snapshot: &snapshot, index: &Index::of(&snapshot) }, [id].into_iter(), prices);
    Cost { usd: totals.cost().map(|cost| cost.value), unpriced: totals.gaps.unpriced + totals.gaps.unlogged }
}

fn cost(prices: &Prices, span: Span, request: Request) -> Cost {
    cost_in_turn(prices, NOON, span, Body::Request(Box::new(request)))
}

fn usd(prices: &Prices, provider: &str, model: &str, usage: Usage) -> Option<f64> {
    cost(prices, at(NOON), request(provider, model, usage)).usd
}

fn table(table: Value) -> Prices {
    Prices::parse(table.to_string().as_bytes()).unwrap()
}

/// A row of `cost_cases.json`, which gives these fields in order.
#[derive(Debug, Deserialize)]
struct LibraryCase {
    provider: String,
    model: String,
    time: String,
    tier: String,
    tokens: [u64; 6],
    usd: Option<f64>,
}

fn costs_the_same(case: &LibraryCase) -> bool {
    let [input, cache_read, cache_write, cache_write_hour, output, reasoning] = case.tokens;
    let usage = Usage { input, cache_read, cache_write, cache_write_hour, output, reasoning };
    let billing = Billing { tier: ServiceTier::named(&case.tier), ..Billing::default() };
    let request = Request { billing, ..request(&case.provider, &case.model, usage) };
    let actual = cost(&Prices::default(), at(&case.time), request).usd;
    match (actual, case.usd) {
        (Some(actual), Some(expected)) => (actual - expected).abs() <= expected * 1e-10,
        _ => actual == case.usd,
    }
}

#[test]
fn every_model_costs_what_the_library_says() {
    let cases: Vec<LibraryCase> = serde_json::from_str(include_str!("cost_cases.json")).unwrap();
    assert!(cases.iter().filter(|case| case.usd.is_some()).count() > 2000);
    assert!(cases.iter().any(|case| case.time.starts_with(PRICES_DATE)));
    let differing: Vec<_> = cases.iter().filter(|case| !costs_the_same(case)).collect();
    assert!(differing.is_empty(), "{differing:?}");
}

#[test]
fn each_kind_of_token_takes_its_own_rate_or_the_wider_kinds() {
    let prices = table(json!({
        "all": {"input_mtok": 1, "cache_read_mtok": 10, "cache_write_mtok": 100, "cache_write_1h_mtok": 1000,
            "output_mtok": 10_000, "output_reasoning_mtok": 100_000, "requests_kcount": 500},
        "minutes": {"input_mtok": 1, "cache_write_mtok": 100, "cache_write_5m_mtok": 10, "output_mtok": 0},
        "plain": {"input_mtok": 1, "output_mtok": 100},
        "no-output": {"input_mtok": 1},
    }));
    let [input, cache_read, cache_write, cache_write_hour, output, reasoning] =
        [1, 2, 7, 4, 11, 6].map(|n| n * MILLION);
    let usage = Usage { input, cache_read, cache_write, cache_write_hour, output, reasoning };
    let sums = ["all", "minutes", "plain", "no-output"].map(|model| usd(&prices, "", model, usage));
    let sums = sums.map(|sum| sum.map(|usd| (usd * 1e9).round() / 1e9));
    assert_eq!(sums, [Some(654_321.5), Some(433.0), Some(1110.0), None]);
    let with_parts_above_totals = Usage { cache_write_hour: u64::MAX, reasoning: u64::MAX, ..usage };
    assert_eq!(usd(&prices, "", "plain", with_parts_above_totals), Some(1110.0));
}

#[test]
fn a_tier_is_reached_by_one_requests_whole_input() {
    let tiers = json!([{"start": 3 * MILLION, "price": 100}, {"start": MILLION, "price": 10}]);
    let prices = table(json!({"m": {"input_mtok": {"base": 1, "tiers": tiers}, "cache_read_mtok": 0}}));
    let sums = [1, 2, 4].map(|millions| usd(&prices, "", "m", input(millions * MILLION)));
    assert_eq!(sums, [Some(1.0), Some(20.0), Some(400.0)]);
    assert_eq!(usd(&prices, "", "m", Usage { cache_read: 1, ..input(MILLION) }), Some(10.0));
    let in_several_passes = Request { largest_input: Some(MILLION), ..request("", "m", input(4 * MILLION)) };
    assert_eq!(cost(&prices, at(NOON), in_several_passes).usd, Some(4.0));
    let noted = |kind| cost_in_turn(&prices, NOON, at(NOON), note(kind, "m", input(4 * MILLION))).usd;
    assert_eq!([NoteKind::Usage, NoteKind::Compaction].map(noted), [Some(4.0), Some(400.0)]);
}

#[test]
fn the_requests_stamp_picks_dated_and_nightly_prices() {
    let prices = table(json!({"m": [
        {"prices": {"input_mtok": 1}},
        {"constraint": {"start_date": "2026-03-01"}, "prices": {"input_mtok": 2}},
        {"constraint": {"start_date": PRICES_DATE}, "prices": {"input_mtok": 3}},
        {"constraint": {"start_time": "07:00:00+08:00", "end_time": "01:00:00Z"}, "prices": {"input_mtok": 4}},
    ]}));
    let priced = |turn_time, time| {
        cost_in_turn(&prices, turn_time, at(time), Body::Request(Box::new(request("", "m", input(MILLION))))).usd
    };
    for (time, expected) in [
        ("2026-02-28T22:59:59Z", 1.0),
        ("2026-02-28T23:00:00Z", 4.0),
        ("2026-03-01T00:59:59Z", 4.0),
        ("2026-03-01T01:00:00Z", 2.0),
        ("1970-01-01T00:00:05Z", 2.0),
        (NO_TIME, 2.0),
    ] {
        assert_eq!(priced(NOON, time), Some(expected), "{time}");
    }
    assert_eq!(priced(NO_TIME, NO_TIME), Some(3.0));
}

#[test]
fn what_has_no_price_is_unknown_and_never_zero() {
    let prices = Prices::default();
    for (provider, model) in [("", ""), ("anthropic", "m-x"), ("", "my-claude-opus-4-6"), ("groq", "claude-opus-4-6")] {
        assert_eq!(cost(&prices, at(NOON), request(provider, model, input(5))), UNKNOWN, "{model}");
    }
    assert_eq!(usd(&table(json!({"m": {}})), "", "m", input(5)), None);
    assert_eq!(usd(&table(json!({"m": {"input_mtok": 0}})), "", "m", input(5)), Some(0.0));
    let mut call = Call::default();
    call.details_mut().usage = Some(input(5));
    assert_eq!(cost_in_turn(&prices, NOON, at(NOON), Body::Call(call)), UNKNOWN);
}

#[test]
fn missing_tokens_are_unknown_unless_the_try_failed_or_still_runs() {
    let prices = Prices::default();
    for usage in [None, Some(Usage::default())] {
        let bare = || Request { usage, ..request("", "claude-opus-4-6", input(0)) };
        assert_eq!(cost(&prices, at(NOON), bare()), UNKNOWN);
        assert_eq!(cost(&prices, at(NOON), Request { failed: true, ..bare() }), Cost::default());
        assert_eq!(cost(&prices, Span::started(at(NOON).start()), bare()), Cost::default());
    }
}

#[test]
fn an_agents_own_names_find_the_model() {
    let priced = |(provider, model)| usd(&Prices::default(), provider, model, input(1000));
    for (logged, listed) in [
        (("deepseek-official", "deepseek-v4-flash"), ("deepseek", "deepseek-v4-flash")),
        (("openai", "deepseek-v4-flash"), ("deepseek", "deepseek-v4-flash")),
        (("openai-codex", "gpt-5.5"), ("openai", "gpt-5.5")),
        (("gcp.vertex.agent", "gemini-3.5-flash"), ("google", "gemini-3.5-flash")),
        (("litellm", "anthropic/claude-opus-4-6"), ("anthropic", "claude-opus-4-6")),
        (("", " Claude-Opus-5[1m]"), ("anthropic", "claude-opus-5")),
        (("azure", "claude-opus-4-6"), ("anthropic", "claude-opus-4-6")),
    ] {
        assert_eq!(priced(logged), Some(priced(listed).unwrap()), "{logged:?}");
    }
}

/// The price of 100,000 input tokens, to a millionth of a dollar, and where it came from.
fn price_and_source(prices: &Prices, provider: &str, model: &str, billing: Billing) -> Option<(f64, PriceSource)> {
    let mut snapshot = Snapshot::default();
    let turn = snapshot.add(None, at(NO_TIME), Body::Turn { number: 1, counted: true });
    let body = Body::Request(Box::new(Request { billing, ..request(provider, model, input(100_000)) }));
    let id = snapshot.add(Some(turn), at(NO_TIME), body);
    let found = price(Run { snapshot: &snapshot, index: &Index::of(&snapshot) }, id, prices)?;
    let usd = (found.usd * 1e6).round() / 1e6;
    Some((usd, found.source))
}

#[test]
fn a_price_is_the_first_that_applies_and_says_which_it_was() {
    use PriceSource::*;
    let plain = Billing::default();
    let logged = Billing::logged(Some(7.0));
    let at_tier = |tier| Billing { tier, ..plain };
    let fast = at_tier(ServiceTier::Fast);
    for (provider, model, billing, expected) in [
        ("anthropic", "claude-opus-5", logged, Some((0.5, List))),
        (
            "deepseek-official",
            "deepseek-v4-flash",
            logged,
            price_and_source(&Prices::default(), "deepseek", "deepseek-v4-flash", plain),
        ),
        ("", "claude-opus-5-6", plain, Some((0.4, List))),
        ("openai", "gpt-6.3-astra", plain, Some((0.8, List))),
        ("openai", "gpt-5.4", at_tier(ServiceTier::Priority), Some((0.5, List))),
        ("openai", "gpt-5.4", at_tier(ServiceTier::Flex), Some((0.125, List))),
        ("anthropic", "claude-opus-5", Billing { web_searches: 10, ..plain }, Some((0.6, List))),
        ("anthropic", "no-such-model", logged, Some((7.0, Logged))),
        ("anthropic", "claude-opus-5", Billing { logged_usd: Some(7.0), ..fast }, Some((7.0, Logged))),
        ("litellm", "claude-opus-5", logged, Some((7.0, Logged))),
        ("anthropic", "claude-opus-5", fast, Some((0.5, Standard))),
        ("anthropic", "claude-opus-5", Billing { is_regional: true, ..plain }, Some((0.5, Standard))),
        ("", "claude-opus-5-6", Billing { web_searches: 1, ..plain }, Some((0.4, Standard))),
        ("litellm", "claude-opus-5", plain, Some((0.5, Maker))),
        ("anthropic", "claude-opus-5", at_tier(ServiceTier::Flex), None),
        ("anthropic", "no-such-model", Billing::logged(Some(0.0)), None),
        ("ollama", "deepseek-v4-flash", plain, None),
        ("opencode", "deepseek-v4-flash-free", plain, None),
    ] {
        assert_eq!(
            price_and_source(&Prices::default(), provider, model, billing),
            expected,
            "{provider} {model} {billing:?}"
        );
    }
    let own = table(json!({"claude-opus-5": {"input_mtok": 10}}));
    assert_eq!(
        price_and_source(&own, "anthropic", "claude-opus-5", Billing { logged_usd: Some(7.0), ..fast }),
        Some((1.0, Own))
    );
    assert_eq!(price_and_source(&own, "", "claude-opus-5-6", plain), Some((0.4, List)));
}

#[test]
fn a_users_table_comes_first_and_leaves_the_rest() {
    let models = |name: &str| json!([{"id": name, "match": {"equals": name}, "prices": {"input_mtok": 77}}]);
    let listed = table(json!([
        {"id": "anthropic", "name": "Anthropic", "models": models("claude-opus-4-6")},
        {"id": "gateway", "models": models("own")},
    ]));
    let text = "\u{feff} {\"Claude-Opus-4-6\": {\"input_mtok\": 77, \"input_audio_mtok\": 1}, \"own\": {\"input_mtok\": 77}}\n";
    let simple = Prices::parse(text.as_bytes()).unwrap();
    for prices in [&listed, &simple] {
        assert_eq!(usd(prices, "", "claude-opus-4-6", input(MILLION)), Some(77.0));
        assert_eq!(usd(prices, "gateway", "own", input(MILLION)), Some(77.0));
        for provider in ["anthropic", "gateway"] {
            let haiku = |prices| usd(prices, provider, "claude-haiku-4-5", input(MILLION));
            assert_eq!(haiku(prices).unwrap(), haiku(&Prices::default()).unwrap());
        }
    }
    assert_eq!(simple, Prices::parse(text.as_bytes()).unwrap());
    assert!(simple != listed && simple != Prices::default());
}

#[test]
fn a_bad_table_is_refused_by_its_field() {
    let matching = |rule: &str| format!(r#"[{{"id":"p","models":[{{"match":{rule},"prices":{{}}}}]}}]"#);
    let deep = matching(&format!("{}{}", r#"{"or":["#.repeat(10_000), "]}".repeat(10_000)));
    for (text, expected) in [
        ("", "not valid JSON at line 1"),
        ("{\n\"m\": {},\n}", "not valid JSON at line 3"),
        ("{} {}", "not valid JSON"),
        ("3", "must be a list of providers"),
        (r#"{"m":3}"#, "m must be an object"),
        (r#"{"m":{},"M":{}}"#, "M is given twice"),
        (r#"{"m":{"input":3}}"#, "m.input is not a known price"),
        (r#"{"m":{"input_mtok":-1}}"#, "m.input_mtok must be a number, 0 or more"),
        (r#"{"m":{"input_mtok":"3"}}"#, "m.input_mtok must be a number"),
        (r#"{"m":{"input_mtok":1e999}}"#, "m.input_mtok is too large"),
        (r#"{"m":{"input_mtok":{"tiers":[]}}}"#, "m.input_mtok.base is missing"),
        (r#"{"m":{"input_mtok":{"base":1,"tiers":[{"start":-1,"price":1}]}}}"#, "m.input_mtok.tiers[0].start must"),
        (r#"{"m":[{"constraint":{"start_date":"2026-02-30"},"prices":{}}]}"#, "m[0].constraint.start_date must"),
        (r#"{"m":[{"constraint":{"start_time":"25:00:00Z"},"prices":{}}]}"#, "m[0].constraint.start_time must"),
        (r#"{"m":[{"constraint":7,"prices":{}}]}"#, "m[0].constraint must be an object"),
        (r#"[{"id":"p"}]"#, "[0].models is missing"),
        (r#"[{"id":"p","modles":[]}]"#, "[0].modles is not a known field"),
        (&matching("{}"), "[0].models[0].match must hold exactly one test"),
        (&matching(r#"{"regex":"("}"#), "[0].models[0].match.regex is not a supported"),
        (&deep, "is nested too deeply"),
    ] {
        let error = Prices::parse(text.as_bytes()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert!(error.to_string().contains(expected), "{error}, not {expected}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_request_in_the_corpus_with_a_model_and_tokens_has_a_price() {
    let expected: Value = serde_json::from_slice(&std::fs::read(shared("corpus/expected.json")).unwrap()).unwrap();
    let mut priced = 0;
    for name in expected.as_object().unwrap().keys() {
        let session = Session::of(std::fs::read(shared("corpus").join(name)).unwrap());
        for id in session.ids() {
            let Some(request) = session.snapshot[id].request() else { continue };
            if !request.model.is_empty() && request.usage.is_some_and(|usage| usage.total() > 0) {
                let usd = price(session.run(), id, &Prices::default());
                assert!(usd.is_some_and(|price| price.usd > 0.0), "{name}: {}", request.model);
                priced += 1;
            }
        }
    }
    assert!(priced >= 90, "{priced}");
}

#[test]
fn a_tiny_cost_keeps_its_first_digit() {
    assert_eq!(
        [0.000_034, 0.000_002, 0.001_5].map(crate::present::money::dollars),
        ["$0.00003", "$0.000002", "$0.0015"]
    );
}

#[test]
fn claude_codes_own_total_prices_fast_requests_only_if_all_were_paid_for_alike() {
    let reply = |number: u32, speed: &str, ids: Value| {
        let usage = json!({"input_tokens": 100_000, "output_tokens": 10_000, "speed": speed});
        let message = json!({"id": format!("m{number}"), "model": "claude-opus-5", "content": "Done", "usage": usage});
        let mut line = json!({"type": "assistant", "timestamp": NOON, "message": message});
        line.as_object_mut().unwrap().extend(ids.as_object().unwrap().clone());
        line
    };
    let total = |kind: &str, requests: u64, usd: f64| {
        let spent = json!({"inputTokens": requests * 100_000, "outputTokens": requests * 10_000, "costUSD": usd});
        json!({"type": kind, "modelUsage": {"claude-opus-5": spent}})
    };
    let usd_and_at_least = |lines: &[Value]| {
        let cost = &Session::of(super::formats::written(lines)).report()["summary"]["cost"];
        (cost["usd"].as_f64().unwrap(), cost["atLeast"] == true)
    };
    let saved = |number, speed| reply(number, speed, json!({"sessionId": "s"}));
    assert_eq!(usd_and_at_least(&[saved(1, "fast"), saved(2, "fast"), total("cost-state", 2, 3.0)]), (3.0, false));
    assert_eq!(usd_and_at_least(&[saved(1, "fast"), saved(2, "standard"), total("cost-state", 2, 2.25)]), (1.5, true));
    assert_eq!(
        usd_and_at_least(&[reply(1, "fast", json!({"session_id": "s"})), total("result", 1, 1.5)]),
        (1.5, false)
    );
}
