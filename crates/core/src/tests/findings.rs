//! What made a run slow or costly: each kind of finding, with a near miss. Times are in milliseconds.

use super::cases::{files, open};
use super::family::GeneratedFamily;
use super::log::Log;
use super::messy::messy_log;
use super::profile::{PRICED_MODEL, prices};
use super::properties::seeds;
use super::sketch::Sketch;
use super::support::{Session, assert_holds, column, shared};
use crate::derive::findings::{Diagnosis, FindingKind};
use crate::derive::profile::ProfileMeasure;
use crate::pace::run_without_pauses;
use crate::phrase::Language;
use crate::present::findings::sentence;
use crate::snapshot::{Bound, Length, NodeId};
use serde_json::{Value, json};
use std::collections::HashSet;

/// A first step whose request took 100 ms. Its reply is row 1.
fn after_first_request() -> Sketch {
    Sketch::new().request(100, [100, 0, 10]).clone()
}

#[track_caller]
fn assert_finds(log: &Log, expected: Value) {
    assert_holds(&log.report()["findings"], &expected, "findings");
}

#[track_caller]
fn assert_kinds(log: &Log, expected: &[&str]) {
    let findings = &log.report()["findings"];
    assert_eq!(column(findings, "kind"), json!(expected), "{findings}");
}

fn found_in(session: &Session, scope: Option<NodeId>) -> Diagnosis {
    run_without_pauses(async |pace| Diagnosis::of(session.run(), scope, &prices(), pace).await)
}

fn sentences_in(session: &Session, scope: Option<NodeId>) -> Vec<String> {
    let Diagnosis { findings, scope_size, .. } = found_in(session, scope);
    findings.iter().map(|finding| sentence(session.run(), finding, scope_size, Language::English)).collect()
}

#[track_caller]
fn assert_says(sketch: &Sketch, expected: &[&str]) {
    assert_eq!(sentences_in(&sketch.ended().session(), None), expected);
}

fn priced() -> Sketch {
    Sketch::new().model(PRICED_MODEL).clone()
}

#[test]
fn a_run_with_nothing_to_report_has_no_findings() {
    // model ██     ████████████
    // read    ▏
    assert_kinds(&after_first_request().call(20, "read", "a", "text").step().request(2500, [50, 100, 90]).ended(), &[]);
    assert_kinds(&Log::begun(), &[]);
}

#[test]
fn a_wait_for_approval_is_the_persons_and_not_the_calls() {
    // approval  ████████
    // bash      ████████▏
    let approved_after = |wait: i64| {
        let mut log = after_first_request().log;
        log.call(100, "a", "bash").ask_approval(100, "a").approve(100 + wait, "a").result(150 + wait, "a", "");
        log.end(150 + wait, "completed").clone()
    };
    let text = "The run waited 8s (98%) for a person to approve #2 bash; allowing it beforehand would save that.";
    assert_finds(&approved_after(8000), json!([{"kind": "person", "ms": 8000, "indexes": [2], "text": text}]));
    assert_kinds(&approved_after(499), &[]);
}

#[test]
fn a_question_is_a_wait_on_a_person() {
    // ask_user_question  ████████
    let text = "The run waited 9s (99%) for a person to answer #2 ask_user_question.";
    let log = after_first_request().call(9000, "ask_user_question", "Which?", "This").ended();
    assert_finds(&log, json!([{"kind": "person", "ms": 9000, "text": text}]));
}

#[test]
fn a_long_output_outranks_a_slow_command() {
    // model ██     ░████████████████████████
    // bash    █████
    let mut sketch = after_first_request();
    sketch.call(5000, "bash", "Build", "").step().log.delta(25_100, "a");
    let log = sketch.request(220_000, [200, 0, 1500]).ended();
    let text = "The request of turn 1, step 2 took 3m 40s (98%), with 3m 20s of that writing its reply.";
    assert_finds(&log, json!([{"kind": "request", "ms": 220_000, "request": 1, "text": text}, {"kind": "call"}]));
    assert_holds(&log.report()["requests"][1], &json!({"step": 2, "durationMs": 220_000}), "request");
    assert_kinds(&Sketch::new().request(2999, [200, 0, 1500]).ended(), &[]);
}

#[test]
fn a_late_first_token_is_given_as_the_reason() {
    // model ░░░░░░░░░█
    let text = |first_token: i64| {
        let mut sketch = Sketch::new();
        sketch.log.delta(first_token, "a");
        sketch.request(10_000, [200, 0, 40]).ended().report()["findings"][0]["text"].clone()
    };
    assert_eq!(
        text(9000),
        "The request of turn 1, step 1 took 10s (100%), with 9s of that waiting for its first token."
    );
    assert_eq!(text(4999), "The request of turn 1, step 1 took 10s (100%), with 5s of that writing its reply.");
}

#[test]
fn a_slow_call_is_found_and_the_call_held_behind_it_is_not() {
    // web_fetch ████████
    // read      ▒▒▒▒▒▒▒▒▏ held
    let mut log = after_first_request().log;
    log.call(100, "a", "web_fetch").call(101, "b", "read").result(4100, "a", "").result(4101, "b", "");
    assert_eq!(column(&log.end(4101, "completed").calls(), "atMost"), json!([false, true]));
    let text = "#2 web_fetch took 4s (98%).";
    assert_finds(&log, json!([{"kind": "call", "ms": 4000, "indexes": [2], "text": text}]));
}

#[test]
fn a_call_that_still_runs_has_taken_at_least_its_time_so_far() {
    // make ████████▷
    let mut log = after_first_request().log;
    log.call(100, "a", "make").user(9100, "Hurry");
    assert_finds(&log, json!([{"text": "#2 make took at least 9s (99%)."}]));
}

#[test]
fn a_call_is_slow_only_against_its_scope() {
    // model ████████████████████████████
    // bash                              █
    let with_call = |length: i64| Sketch::new().request(98_000, [9, 0, 9]).call(length, "bash", "Test", "").ended();
    assert_kinds(&with_call(2100), &["request", "call"]);
    assert_kinds(&with_call(1900), &["request"]);
}

#[test]
fn of_several_subagents_only_the_last_to_end_is_found() {
    // subagent ███
    // subagent █████
    // subagent ████████████
    let mut log = after_first_request().log;
    log.call(100, "a", "subagent").call(100, "b", "subagent").call(100, "c", "subagent");
    log.result(3100, "a", "first").result(5100, "b", "").result(12_100, "c", "").end(12_100, "completed");
    let text = "#4 subagent took 12s (99%), and went on for 7s after the 2 others beside it had ended; a smaller share of the work would end it sooner.";
    assert_finds(&log, json!([{"kind": "subagent", "ms": 12_000, "indexes": [4], "text": text}]));
    let mut close = after_first_request().log;
    close.call(100, "a", "subagent").call(100, "b", "subagent").result(11_800, "a", "").result(12_100, "b", "");
    assert_finds(close.end(12_100, "completed"), json!([{"text": "A subagent, #3 subagent, took 12s (99%)."}]));
    assert_kinds(&after_first_request().call(499, "subagent", "Look", "").ended(), &[]);
}

/// Each finding of one kind, as the report has it.
fn of_kind(log: &Log, kind: &str) -> Value {
    log.report()["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == kind).cloned().collect()
}

#[test]
fn calls_in_a_row_could_have_run_at_once() {
    // web_fetch ██████
    // web_fetch       ███████
    let pair =
        |tool: &str, second: &str| after_first_request().call(2200, tool, "a", "").call(2400, tool, second, "").ended();
    let text = "2 calls, #2 web_fetch to #3 web_fetch, ran one after another; if independent, 4.6s becomes 2.4s, which saves at most 2.2s (47%).";
    let expected = json!([{"ms": 2200, "indexes": [2, 3], "text": text}]);
    assert_holds(&of_kind(&pair("web_fetch", "b"), "serial"), &expected, "serial");
    assert_eq!(of_kind(&pair("web_fetch", "a"), "serial"), json!([]), "the same call again waits for a change");
    let parted = after_first_request()
        .call(2200, "web_fetch", "a", "")
        .call(9, "write", "a", "")
        .call(2400, "web_fetch", "b", "")
        .ended();
    assert_eq!(of_kind(&parted, "serial"), json!([]));
    let mut at_once = after_first_request().log;
    at_once.call(100, "a", "web_fetch").call(100, "b", "web_search").result(2300, "a", "").result(2500, "b", "");
    assert_eq!(of_kind(at_once.end(2500, "completed"), "serial"), json!([]));
}

#[test]
fn dshs_bash_is_never_advised_to_run_at_once() {
    // bash ██████
    // bash       ███████
    let mut sketch = after_first_request();
    assert_kinds(&sketch.call(2200, "bash", "a", "").call(2400, "bash", "b", "").ended(), &["call"]);
    // Not even where two of its spans overlap.
    let mut log = sketch.step().request(100, [100, 0, 10]).log.clone();
    log.call(4800, "c", "bash").call(4800, "d", "bash").result(4900, "c", "").result(5200, "d", "");
    assert_eq!(of_kind(log.end(5200, "completed"), "serial"), json!([]));
}

#[test]
fn a_loop_is_five_identical_calls_or_three_with_one_result() {
    // bash █ █ █ █ █
    let looped = |results: &[&str]| {
        let mut sketch = after_first_request();
        for result in results {
            sketch.call(400, "bash", "Poll", result).step().request(100, [100, 0, 10]);
        }
        sketch.ended()
    };
    let text = "#2 bash (description: Poll) was called 3 times in one turn with the same arguments and the same result, which took 1.5s (94%).";
    assert_finds(&looped(&["no"; 3]), json!([{"kind": "repeat", "ms": 1500, "indexes": [2, 4, 6], "text": text}]));
    assert_finds(&looped(&["1", "2", "3", "4", "5"]), json!([{"kind": "repeat", "ms": 2500}]));
    assert_kinds(&looped(&["no"; 2]), &["call"]);
    assert_kinds(&looped(&["1", "2", "3", "4"]), &["call"]);
}

#[test]
fn a_retry_counts_the_failed_try_and_the_wait() {
    // model ███✗      ██
    // retry     ██████
    let retried = |failed: i64, resumed: i64| {
        let mut log = Log::begun();
        log.delta(10, "lost").in_step(failed, "llm/retry", json!({"failure": {"message": "busy"}}));
        log.in_step(resumed, "llm/retry-started", json!({})).say(resumed + 300, "kept");
        log.end(resumed + 300, "completed").clone()
    };
    let text = "A failed request (busy) was tried again once, which took 9s (97%).";
    assert_finds(&retried(6000, 9000), json!([{"kind": "retry", "ms": 9000, "request": 0, "text": text}]));
    assert_kinds(&retried(100, 499), &[]);
}

#[test]
fn compactions_are_added_up() {
    // model      ██      ██
    // compaction   ██████  ████
    let compacted = |first: i64, second: i64| {
        after_first_request().turn(0).request(9, [9, 0, 9]).compaction(first).compaction(second).ended()
    };
    let text = "The context was compacted 2 times, which took 10s (99%).";
    assert_finds(&compacted(6000, 4000), json!([{"kind": "compaction", "ms": 10_000, "text": text}]));
    assert_kinds(&compacted(200, 200), &[]);
}

#[test]
fn an_error_recurs_if_one_tool_gives_the_same_first_line() {
    // edit ✗ ✗
    let pair = |tool: &str, error: &str| {
        after_first_request().failing("edit", "a", "No match\nin a").failing(tool, "b", error).ended()
    };
    let text = "#2 edit failed with the same error 2 times, which took 1.2s (92%): No match";
    assert_finds(&pair("edit", "No match\nin b"), json!([{"kind": "failure", "indexes": [2, 3], "text": text}]));
    assert_eq!(of_kind(&pair("edit", "No such file"), "failure"), json!([]));
    assert_eq!(of_kind(&pair("write", "No match"), "failure"), json!([]));
}

#[test]
fn calls_that_a_cancel_ends_have_no_recurring_error() {
    // nap ✗ ✗ aborted
    let mut sketch = after_first_request();
    sketch.log.call(100, "a", "nap").call(100, "b", "nap").failure(1300, "a", "STOPPED").failure(1305, "b", "STOPPED");
    assert_kinds(sketch.log.clone().end(1310, "aborted"), &["call"]);
    assert_kinds(sketch.log.end(2100, "aborted"), &["failure"]);
}

#[test]
fn a_cache_miss_has_its_price_and_its_likely_cause() {
    // cached ▇▇▇▇▇▇▇▇░   ten minutes   ░░░░░░░░░░
    let resumed = |pause: i64, cached: u64| {
        let mut sketch = priced();
        sketch.request(100, [1000, 40_000, 9]).turn(pause).request(100, [41_000 - cached, cached, 9]);
        let sentences = sentences_in(&sketch.ended().session(), None);
        sentences.into_iter().find(|sentence| sentence.contains("missed the cache"))
    };
    // 41,000 tokens at $10 a million, in place of $1.
    let miss = "The request of turn 2, step 1 missed the cache for 41,000 tokens that had been sent before, which cost ~$0.37 (80%) more";
    assert_eq!(resumed(600_000, 0), Some(format!("{miss}; it came after a pause of 10m.")));
    assert_eq!(resumed(200_000, 0), Some(format!("{miss}.")), "a cache outlives a short pause");
    assert_eq!(resumed(600_000, 20_500), None);
}

#[test]
fn a_file_costs_what_every_later_request_paid_to_carry_it() {
    // context ▁ read ▇ ▇ ▇
    let mut sketch = priced();
    sketch.request(100, [100, 0, 0]).read("big.txt", "text").step().request(100, [50_000, 100, 0]);
    sketch.step().request(100, [0, 50_100, 0]).step().request(100, [0, 50_100, 0]);
    // Once at $10 a million, and twice at $1.
    assert_says(&sketch, &["#2 read (big.txt) cost ~$0.60 (>99%) to write and to carry in the context."]);
}

#[test]
fn the_setup_is_paid_for_with_every_request() {
    // context ▇ ▇ ▇
    let mut sketch = priced();
    sketch.request(100, [20_000, 0, 0]).step().request(100, [0, 20_000, 0]).step().request(100, [0, 20_000, 0]);
    assert_says(&sketch, &["The setup (20,000 tokens), which is sent again with every request, cost ~$0.24 (100%)."]);
}

#[test]
fn later_turns_pay_for_earlier_ones() {
    // turn 1  ▁ read ▇
    // turn 2           ▇ ▇
    let mut sketch = priced();
    sketch.request(100, [100, 0, 0]).read("big.txt", "text").step().request(100, [50_000, 100, 0]);
    sketch.turn(9).request(100, [0, 50_100, 0]).step().request(100, [0, 50_100, 0]);
    let carried =
        "Later turns paid ~$0.10 (17%) to carry earlier ones; a new session at turn 2 could have saved at most ~$0.10.";
    assert_eq!(sentences_in(&sketch.ended().session(), None)[1], carried);
}

#[test]
fn a_lower_effort_is_advised_only_if_the_log_names_one_that_can_be_lowered() {
    let reasoned = |effort: Option<&str>| {
        let mut sketch = Sketch::new();
        sketch.log.event(0, "request/header", json!({"header": {"config": {"reasoningEffort": effort}}}));
        for _ in 0..2 {
            sketch.request(30_000, [9, 0, 1000]).log.with("data.usage.reasoningTokens", 1000.into());
            sketch.step();
        }
        sentences_in(&sketch.ended().session(), None).remove(0)
    };
    let reasoning = "Reasoning in 2 requests took about 1m (100%), with any wait for the model to begin";
    assert_eq!(reasoned(Some("high")), format!("{reasoning}; an effort lower than “high” would shorten it."));
    assert_eq!(reasoned(Some("low")), format!("{reasoning}, at the effort “low”."));
    assert_eq!(reasoned(None), format!("{reasoning}."));
}

#[test]
fn many_requests_that_each_make_one_quick_call_are_round_trips() {
    // model ██ ██ ██ ██
    // read    ▏  ▏  ▏  ▏
    let trips = |count: usize, output: u64| {
        let mut sketch = Sketch::new();
        for index in 0..count {
            sketch.request(2000, [9, 0, output]).read(&format!("{index}.txt"), "text").step();
        }
        column(&of_kind(&sketch.ended(), "round-trips"), "ms")
    };
    assert_eq!(trips(8, 50), json!([16_000]));
    assert_eq!(trips(7, 50), json!([]));
    assert_eq!(trips(8, 501), json!([]), "such a request did more than make a call");
}

#[test]
fn the_runs_of_one_command_are_one_finding_unless_one_stands_out() {
    // bash ██████  ██████ ▏
    let mut sketch = after_first_request();
    sketch.command(6000, "cd api && go test ./...").command(6000, "go test -run One").command(50, "ls");
    assert_says(&sketch, &["2 runs of “go test” took 12s (99%)."]);
    assert_says(sketch.command(60_000, "go test -race"), &["#5 bash (go test) took 1m (83%)."]);
}

#[test]
fn a_turn_and_a_call_have_findings_of_their_own() {
    // turn 1  model ████████████████████████████████
    // turn 2  run_code                                ███
    //           slow                                  ██▊
    //           quick                                   ▏
    let mut log = Sketch::new().request(200_000, [9, 0, 9]).turn(0).request(100, [9, 0, 9]).log.clone();
    log.call(200_100, "p", "run_code").start(200_100, "p", "slow").settle(203_100, "p", "slow");
    log.start(203_100, "p", "quick").settle(203_110, "p", "quick").result(203_110, "p", "").end(203_110, "completed");
    let session = log.session();
    let turns = session.index.turns();
    assert_eq!(sentences_in(&session, None), ["The request of turn 1, step 1 took 3m 20s (98%)."]);
    assert_eq!(sentences_in(&session, Some(turns[0])), ["The request of turn 1, step 1 took 3m 20s (100%)."]);
    assert_eq!(sentences_in(&session, Some(turns[1])), ["#4 slow took 3s (96%)."]);
    assert_eq!(sentences_in(&session, Some(session.cell(3))), ["#4 slow took 3s (>99%)."]);
    assert_eq!(sentences_in(&session, Some(session.cell(4))), Vec::<String>::new());
}

/// A family whose requests take up to 20 s.
fn slow_family(seed: u64) -> Session {
    open(GeneratedFamily::of(seed).slowed(40).files()).unwrap()
}

#[test]
fn a_findings_request_and_child_fields_point_to_the_entry_that_took_its_time() {
    let mut depths = HashSet::new();
    for seed in seeds(80) {
        let report = slow_family(seed).report();
        for finding in report["findings"].as_array().unwrap() {
            let path = finding["child"].as_array().cloned().unwrap_or_default();
            let as_index = |number: &Value| number.as_u64().unwrap() as usize;
            let mut own = &report;
            for child in &path {
                own = &own["children"][as_index(child)]["report"];
            }
            if let Some(request) = finding.get("request") {
                assert!(own["requests"][as_index(request)].is_object(), "seed {seed}: {finding}");
                depths.insert(path.len());
            }
            if finding["text"].as_str().unwrap().starts_with("The request of") {
                assert_eq!(own["requests"][as_index(&finding["request"])]["durationMs"], finding["ms"], "seed {seed}");
            } else if finding["kind"] == "subagent" {
                assert_eq!(own["rows"][as_index(&finding["indexes"][0]) - 1]["name"], "subagent", "seed {seed}");
            }
        }
    }
    assert!(depths.len() > 2, "requests were found only at depths {depths:?}");
}

#[test]
fn no_finding_claims_more_time_than_its_scope_or_gives_a_held_call_an_exact_time() {
    let mut kinds = HashSet::new();
    let mut long_holds = 0;
    let messy = seeds(200).map(|seed| (seed, messy_log(seed).session()));
    let families = seeds(30).map(|seed| (seed, slow_family(seed)));
    for (seed, session) in messy.chain(families) {
        let run = session.run();
        let is_held = |id: &NodeId| run.holder(*id).is_some();
        let work = |id: NodeId| run.node(id).work_span().length().unwrap_or_default();
        long_holds += session.ids().filter(|id| is_held(id) && work(*id) > Length::from_milliseconds(1000)).count();
        let lasting = session.ids().filter(|id| run.node(*id).takes_time());
        for scope in lasting.map(Some).chain([None]) {
            let Diagnosis { findings, scope_size, .. } = found_in(&session, scope);
            let wall = scope_size.wall;
            for finding in findings {
                let time = finding.time.map(|time| time.value).unwrap_or_default();
                assert!(time <= wall, "seed {seed}: {finding:?} in {wall:?}");
                assert!(
                    scope_size.spending_share(&finding) <= 1.0 + 1e-9,
                    "seed {seed}: {finding:?} of {scope_size:?}"
                );
                // A loop's time takes in that of the requests that made its calls.
                let is_loop = matches!(finding.kind, FindingKind::Repeat | FindingKind::Failure);
                let own: Length = finding.nodes.iter().map(|id| work(*id)).sum();
                let is_running = finding.nodes.iter().any(|id| run.node(*id).work_span().is_running());
                assert!(is_loop || is_running || time <= own, "seed {seed}: {finding:?} took {own:?}");
                let blames_held_call = is_held(&finding.nodes[0]);
                let is_exact = finding.time.is_some_and(|time| time.bound == Bound::Exact);
                assert!(
                    !(blames_held_call && is_exact && finding.kind == FindingKind::Call),
                    "seed {seed}: {finding:?}"
                );
                assert_ne!(
                    sentence(run, &finding, scope_size, Language::English),
                    sentence(run, &finding, scope_size, Language::Chinese)
                );
                kinds.insert(finding.kind);
            }
        }
    }
    assert!(kinds.len() >= 7 && long_holds > 50, "the generators reach only {kinds:?} and {long_holds} long holds");
}

#[test]
#[ignore = "needs ../shared"]
fn the_largest_causes_of_real_runs_are_among_their_first_three_findings() {
    use FindingKind::*;
    for (name, of_time, of_spending) in [
        ("claude-code-interactive.jsonl", Subagent, Setup),
        ("claude-code-cut-off.jsonl", Reasoning, Context),
        ("pi.jsonl", Request, Context),
        ("codex.jsonl", Call, Context),
        ("copilot-cli.jsonl", Reasoning, Reasoning),
        ("gemini-cli.json", Reasoning, Context),
        ("opencode.json", Request, Context),
    ] {
        let session = open(files(&shared(&format!("real/long/{name}")))).unwrap();
        let diagnosis =
            run_without_pauses(async |pace| Diagnosis::of(session.run(), None, &Default::default(), pace).await);
        let first_three = &diagnosis.findings[..3];
        assert!(first_three.iter().any(|finding| finding.kind == of_time && finding.time.is_some()), "{name}");
        assert!(first_three.iter().any(|finding| finding.kind == of_spending && finding.spent.is_some()), "{name}");
        assert_eq!(diagnosis.scope_size.spending_measure, ProfileMeasure::Cost, "{name}");
    }
}
