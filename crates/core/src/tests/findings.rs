//! What made a run slow or costly: each kind of finding, with a near miss. Times are in milliseconds.

use super::cases::{files, open};
use super::family::GeneratedFamily;
use super::log::Log;
use super::messy::messy_log;
use super::properties::seeds;
use super::support::{Session, assert_holds, column, shared};
use crate::derive::findings::{FindingKind, ScopeAnalysis, ScopeFinding};
use crate::pace::run_without_pauses;
use crate::phrase::Language;
use crate::present::findings::sentence;
use crate::snapshot::{Length, NodeId};
use serde_json::{Value, json};
use std::collections::HashSet;

/// A log written a step at a time, each part beginning where the last ended.
#[derive(Clone)]
pub struct Sketch {
    pub log: Log,
    pub now: i64,
}

impl Sketch {
    pub fn new() -> Self {
        Self { log: Log::begun(), now: 0 }
    }

    /// A request that logs its tokens: fresh, read from the cache, and written as output.
    pub fn request(&mut self, length: i64, [input, cached, output]: [u64; 3]) -> &mut Self {
        self.now += length;
        let usage = json!({"inputTokens": input, "cacheReadTokens": cached, "outputTokens": output});
        self.log.reply(self.now, json!([])).with("data.usage", usage);
        self
    }

    pub fn call(&mut self, length: i64, tool: &str, argument: &str, result: &str) -> &mut Self {
        let id = format!("call {}", self.log.sequence);
        let arguments = json!({"description": argument}).to_string();
        self.log.call(self.now, &id, tool).with("data.arguments", arguments.into());
        self.now += length;
        self.log.result(self.now, &id, result);
        self
    }

    fn failing(&mut self, tool: &str, argument: &str, error: &str) -> &mut Self {
        self.call(10, tool, argument, error).log.with("data.error", json!({"name": "Error", "code": "FAILED"}));
        self
    }

    pub fn step(&mut self) -> &mut Self {
        self.log.end_step(self.now).step(self.now);
        self
    }

    pub fn turn(&mut self, idle: i64) -> &mut Self {
        self.log.end(self.now, "completed").turn(self.now + idle).step(self.now + idle);
        self.now += idle;
        self
    }

    pub fn compaction(&mut self, length: i64) -> &mut Self {
        self.log.event(self.now, "compaction/start", json!({}));
        self.now += length;
        self.log.event(self.now, "compaction/end", json!({}));
        self
    }

    pub fn ended(&self) -> Log {
        self.log.clone().end(self.now, "completed").clone()
    }
}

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

struct ScopeFindings {
    wall: Length,
    findings: Vec<ScopeFinding>,
}

fn found_in(session: &Session, scope: Option<NodeId>) -> ScopeFindings {
    run_without_pauses(async |pace| {
        let study = ScopeAnalysis::of(session.run(), scope, pace).await;
        let wall = study.account.wall.unwrap_or_default();
        ScopeFindings { wall, findings: study.findings(session.run(), pace).await }
    })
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
    let text = "The run waited 8s for a person to approve #2 bash; allowing it beforehand would save that.";
    assert_finds(&approved_after(8000), json!([{"kind": "person", "ms": 8000, "indexes": [2], "text": text}]));
    assert_kinds(&approved_after(499), &[]);
}

#[test]
fn a_question_is_a_wait_on_a_person() {
    // ask_user_question  ████████
    let text = "The run waited 9s for a person to answer #2 ask_user_question.";
    let log = after_first_request().call(9000, "ask_user_question", "Which?", "This").ended();
    assert_finds(&log, json!([{"kind": "person", "ms": 9000, "text": text}]));
}

#[test]
fn a_long_output_outranks_a_slow_command() {
    // model ██     ░████████████████████████
    // bash    █████
    let mut sketch = after_first_request();
    sketch.call(5000, "bash", "Build", "").step().log.delta(25_100, "a");
    let log = sketch.request(220_000, [200, 0, 15_000]).ended();
    let text = "The request of turn 1, step 2 took 3m 40s to write 15,000 tokens at 75 a second; a shorter output would end it sooner.";
    assert_finds(&log, json!([{"kind": "request", "ms": 220_000, "request": 1, "text": text}, {"kind": "call"}]));
    assert_holds(&log.report()["requests"][1], &json!({"step": 2, "durationMs": 220_000}), "request");
    assert_kinds(&Sketch::new().request(2999, [200, 0, 15_000]).ended(), &[]);
}

#[test]
fn a_late_first_token_is_given_as_the_reason() {
    // model ░░░░░░░░░█
    let text = |first_token: i64| {
        let mut sketch = Sketch::new();
        sketch.log.delta(first_token, "a");
        sketch.request(10_000, [200, 0, 40]).ended().report()["findings"][0]["text"].clone()
    };
    assert_eq!(text(9000), "The request of turn 1, step 1 took 10s, with 9s of that before its first token.");
    assert_eq!(text(4999), "The request of turn 1, step 1 took 10s and wrote 40 tokens.");
}

#[test]
fn a_slow_call_is_found_and_the_call_held_behind_it_is_not() {
    // web_fetch ████████
    // read      ▒▒▒▒▒▒▒▒▏ held
    let mut log = after_first_request().log;
    log.call(100, "a", "web_fetch").call(101, "b", "read").result(4100, "a", "").result(4101, "b", "");
    assert_eq!(column(&log.end(4101, "completed").calls(), "atMost"), json!([false, true]));
    let text = "#2 web_fetch took 4s, and the run waited for it.";
    assert_finds(&log, json!([{"kind": "call", "ms": 4000, "indexes": [2], "text": text}]));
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
    let text = "#4 subagent took 12s, and went on for 7s after the 2 others beside it had ended; a smaller share of the work would end it sooner.";
    assert_finds(&log, json!([{"kind": "subagent", "ms": 12_000, "indexes": [4], "text": text}]));
    let mut close = after_first_request().log;
    close.call(100, "a", "subagent").call(100, "b", "subagent").result(11_800, "a", "").result(12_100, "b", "");
    assert_finds(close.end(12_100, "completed"), json!([{"text": "The run waited 12s for a subagent, #3 subagent."}]));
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
    let text = "2 calls, #2 web_fetch to #3 web_fetch, ran one after another; if independent, 4.6s becomes 2.4s, which saves at most 2.2s.";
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
    assert_kinds(&sketch.call(2200, "bash", "a", "").call(2400, "bash", "b", "").ended(), &["call", "call"]);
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
    let text =
        "#2 bash (description: Poll) was called 3 times with the same arguments and the same result, taking 1.2s.";
    assert_finds(&looped(&["no"; 3]), json!([{"kind": "repeat", "ms": 1200, "indexes": [2, 4, 6], "text": text}]));
    assert_finds(&looped(&["1", "2", "3", "4", "5"]), json!([{"kind": "repeat", "ms": 2000}]));
    assert_kinds(&looped(&["no"; 2]), &[]);
    assert_kinds(&looped(&["1", "2", "3", "4"]), &[]);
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
    let text = "A failed request (busy) was tried again once, taking 9s.";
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
    let text = "The context was compacted 2 times, taking 10s; smaller results would put that off.";
    assert_finds(&compacted(6000, 4000), json!([{"kind": "compaction", "ms": 10_000, "text": text}]));
    assert_kinds(&compacted(200, 200), &[]);
}

#[test]
fn an_error_recurs_if_one_tool_gives_the_same_first_line() {
    // edit ✗ ✗
    let pair = |tool: &str, error: &str| {
        after_first_request().failing("edit", "a", "No match\nin a").failing(tool, "b", error).ended()
    };
    let text = "#2 edit failed with the same error 2 times, taking 20ms: No match";
    assert_finds(&pair("edit", "No match\nin b"), json!([{"kind": "failure", "indexes": [2, 3], "text": text}]));
    assert_kinds(&pair("edit", "No such file"), &[]);
    assert_kinds(&pair("write", "No match"), &[]);
}

#[test]
fn calls_that_a_cancel_ends_have_no_recurring_error() {
    // nap ✗ ✗ aborted
    let mut sketch = after_first_request();
    sketch.failing("nap", "a", "Aborted").failing("nap", "b", "Aborted");
    assert_kinds(sketch.log.clone().end(125, "aborted"), &[]);
    assert_kinds(sketch.log.end(900, "aborted"), &["failure"]);
}

#[test]
fn a_cache_miss_leads_to_its_request() {
    // cached ▇▇▇▇▇▇▇▇░   ten minutes   ░░░░░░░░░░
    let resumed = |cached: u64| {
        Sketch::new().request(100, [1000, 40_000, 9]).turn(600_000).request(100, [41_100 - cached, cached, 9]).ended()
    };
    let text = "The request of turn 2, step 1 missed the cache for 41,000 tokens that had been sent before, after a pause of 10m.";
    assert_finds(&resumed(0), json!([{"kind": "cache-miss", "ms": null, "request": 1, "text": text}]));
    assert_kinds(&resumed(20_500), &[]);
}

#[test]
fn a_result_that_fills_the_context_is_found() {
    // context ▂ read ▇
    let grown = |before: u64, added: u64| {
        Sketch::new()
            .request(100, [0, before, 9])
            .call(9, "read", "a", "long")
            .step()
            .request(100, [added, before, 9])
            .ended()
    };
    let expected = json!([{"kind": "context", "ms": null, "indexes": [2]}]);
    assert_finds(&grown(2000, 8000), expected);
    let text = grown(2000, 8000).report()["findings"][0]["text"].to_string();
    assert!(text.contains("added 8,000 tokens to a context that peaked at 10,000"), "{text}");
    assert_kinds(&grown(2000, 7999), &[]);
    assert_kinds(&grown(90_000, 9000), &[]);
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
    let sentences = |scope: Option<NodeId>| -> Vec<String> {
        let findings = found_in(&session, scope).findings;
        findings.iter().map(|found| sentence(session.run(), found, Language::English)).collect()
    };
    let request = ["The request of turn 1, step 1 took 3m 20s and wrote 9 tokens."];
    let turns = session.index.turns();
    assert_eq!(sentences(None), request);
    assert_eq!(sentences(Some(turns[0])), request);
    for scope in [turns[1], session.cell(3)] {
        assert_eq!(sentences(Some(scope)), ["#4 slow took 3s, and the run waited for it."]);
    }
    assert_eq!(sentences(Some(session.cell(4))), Vec::<String>::new());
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
            if finding["kind"] == "request" {
                assert_eq!(own["requests"][as_index(&finding["request"])]["durationMs"], finding["ms"], "seed {seed}");
                depths.insert(path.len());
            } else if finding["kind"] == "subagent" {
                assert_eq!(own["rows"][as_index(&finding["indexes"][0]) - 1]["name"], "subagent", "seed {seed}");
            }
        }
    }
    assert!(depths.len() > 2, "requests were found only at depths {depths:?}");
}

#[test]
fn no_finding_claims_more_time_than_its_scope_or_calls_a_held_call_slow() {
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
            let ScopeFindings { wall, findings } = found_in(&session, scope);
            for finding in findings {
                let time = finding.time.map(|time| time.value).unwrap_or_default();
                let own: Length = finding.nodes.iter().filter(|id| !is_held(id)).map(|id| work(*id)).sum();
                assert!(time <= wall && time <= own, "seed {seed}: {finding:?} in {wall:?}");
                let blamed = match finding.kind {
                    FindingKind::Call | FindingKind::Subagent | FindingKind::Serial => &finding.nodes[..],
                    FindingKind::Person => &finding.nodes[..1],
                    _ => &[],
                };
                assert!(!blamed.iter().any(is_held), "seed {seed}: {finding:?}");
                assert_ne!(sentence(run, &finding, Language::English), sentence(run, &finding, Language::Chinese));
                kinds.insert(finding.kind);
            }
        }
    }
    assert!(kinds.len() >= 7 && long_holds > 50, "the generators reach only {kinds:?} and {long_holds} long holds");
}

#[test]
#[ignore = "needs ../shared"]
fn the_largest_causes_of_real_runs_are_among_their_first_five_findings() {
    let first_five = |name: &str| {
        let report = open(files(&shared(&format!("corpus/{name}")))).unwrap().report();
        report["findings"].as_array().unwrap().iter().take(5).cloned().collect::<Vec<_>>()
    };
    // In tenths of a second, from the logs' own stamps.
    for (name, causes) in [
        ("claude-code/long.jsonl", [("person", 4032.0), ("request", 1026.0), ("subagent", 852.0)]),
        ("claude-code/subagents.jsonl", [("subagent", 386.0), ("subagent", 228.0), ("request", 193.0)]),
        ("claude-code/project", [("subagent", 282.0), ("subagent", 97.0), ("request", 56.0)]),
        ("codex/long.jsonl", [("request", 404.0), ("request", 268.0), ("request", 126.0)]),
    ] {
        let findings = first_five(name);
        for (kind, tenths) in causes {
            let is_cause = |found: &Value| {
                found["kind"] == kind && found["ms"].as_f64().map(|ms| (ms / 100.0).round()) == Some(tenths)
            };
            assert!(findings.iter().any(is_cause), "{name}: no {kind} of {tenths} in {findings:?}");
        }
    }
    // This reply's line has the count of its first token only.
    assert_eq!(first_five("claude-code/short.jsonl")[0]["text"], "The request of turn 1, step 5 took at most 8.2s.");
}
