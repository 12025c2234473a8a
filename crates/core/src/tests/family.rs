//! Sessions with children and with background work.

use super::cases::{case, files, open};
use super::formats::written;
use super::support::{Session, column, grow, report, report_of, shared};
use crate::derive::account::Account;
use crate::derive::{Shape, chain};
use crate::export::Export;
use crate::read::source::File;
use crate::snapshot::Length;
use fastrand::Rng;
use serde_json::{Value, json};

const EPOCH: u64 = 1_790_000_000_000;

/// An event, and its time in milliseconds from [`EPOCH`].
struct TimedEvent {
    time: u64,
    event: Value,
}

struct GeneratedLog {
    session_id: String,
    events: Vec<TimedEvent>,
}

/// A subagent that works on after its call has returned. Such subagents sort by when they end.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BackgroundChild {
    end: u64,
    session_id: String,
}

/// A random family, with what is true of it.
#[derive(Default)]
pub struct GeneratedFamily {
    logs: Vec<GeneratedLog>,
    tokens: u64,
    last_turn_end: u64,
}

impl GeneratedFamily {
    pub fn of(seed: u64) -> Self {
        let mut family = Self::default();
        family.add_session(&mut Rng::with_seed(seed), None, 0, 3);
        family
    }

    fn next_session_id(&self) -> String {
        format!("session-{}", self.logs.len())
    }

    /// Adds an event to the log at `index`.
    fn write(&mut self, index: usize, time: u64, kind: &str, data: Value) {
        let event = json!({"type": kind, "time": EPOCH + time, "data": data});
        self.logs[index].events.push(TimedEvent { time, event });
    }

    /// Adds a log that holds only its header, and returns its index.
    fn add_log(&mut self, id: &str, parent: Option<&str>, start: u64) -> usize {
        let origin = parent.map(|_| "subagent");
        let header =
            json!({"type": "session", "id": id, "createdAt": EPOCH + start, "parentSession": parent, "origin": origin});
        self.logs.push(GeneratedLog { session_id: id.into(), events: vec![TimedEvent { time: start, event: header }] });
        self.logs.len() - 1
    }

    /// Adds a session of one turn, with up to `depth` levels of subagents. Returns when the last of them ends.
    fn add_session(&mut self, random: &mut Rng, parent: Option<&str>, start: u64, depth: u32) -> u64 {
        let id = self.next_session_id();
        let log = self.add_log(&id, parent, start);
        let mut time = start;
        let mut in_background = Vec::new();
        self.write(log, time, "turn/start", json!({"turn": 1}));
        self.write(log, time, "user/message", json!({"content": format!("task of {id}")}));
        for step in 1..=random.u32(1..4) {
            self.write(log, time, "step/start", json!({"turn": 1, "step": step}));
            let tokens = random.u64(1..1000);
            self.tokens += tokens;
            time += random.u64(1..500);
            let reply = json!({"turn": 1, "step": step, "content": [], "usage": {"outputTokens": tokens}});
            self.write(log, time, "assistant/message", reply);

            let is_subagent = depth > 0 && random.bool();
            let is_background = random.bool();
            let child = self.next_session_id();
            let call_id = format!("call-{step}");
            let name = if is_subagent { "subagent" } else { "read" };
            let arguments = json!({"description": "Look", "prompt": format!("task of {child}")}).to_string();
            let call = json!({"turn": 1, "step": step, "callId": call_id, "name": name, "arguments": arguments});
            self.write(log, time, "tool/call", call);

            let end = if is_subagent { self.add_session(random, Some(&id), time + 1, depth - 1) } else { time + 40 };
            let mut content = "done".to_string();
            if is_subagent && is_background {
                content = format!("started subagent {child}");
                in_background.push(BackgroundChild { end, session_id: child });
                time += 2;
            } else {
                time = end;
            }
            let result = json!({"turn": 1, "step": step, "callId": call_id, "content": content});
            self.write(log, time, "tool/result", result);
            self.write(log, time, "step/end", json!({"turn": 1, "step": step}));
        }
        self.write(log, time, "turn/end", json!({"turn": 1}));
        self.last_turn_end = self.last_turn_end.max(time);

        in_background.sort();
        for child in in_background {
            time = time.max(child.end);
            let notice = json!({"source": {"kind": "subagent-settled", "senderSessionId": child.session_id}});
            self.write(log, time, "agent/inbox/spliced", json!({"inserted": [notice]}));
        }
        time
    }

    /// The same family, with everything taking so many times as long.
    pub fn slowed(mut self, factor: u64) -> Self {
        for TimedEvent { time, event } in self.logs.iter_mut().flat_map(|log| &mut log.events) {
            let field = if event["type"] == "session" { "createdAt" } else { "time" };
            *time *= factor;
            event[field] = (EPOCH + *time).into();
        }
        self.last_turn_end *= factor;
        self
    }

    /// The same family, asking `model`, with inputs that grow, shrink, miss the cache or are not logged.
    pub fn with_inputs(mut self, model: &str, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        for log in &mut self.logs {
            let mut size = random.u64(0..20_000);
            for TimedEvent { event, .. } in &mut log.events {
                if event["type"] == "assistant/message" && random.u8(0..8) > 0 {
                    size = (size + random.u64(0..9000)).saturating_sub(2000);
                    let cached = random.u64(0..=size);
                    let written = random.u64(0..=size - cached);
                    let usage = &mut event["data"]["usage"];
                    usage["inputTokens"] = (size - cached - written).into();
                    usage["cacheReadTokens"] = cached.into();
                    usage["cacheWriteTokens"] = written.into();
                }
            }
            let time = log.events[0].time;
            let data = json!({"header": {"config": {"model": model}}});
            let event = json!({"type": "request/header", "time": EPOCH + time, "data": data});
            log.events.insert(2, TimedEvent { time, event });
        }
        self
    }

    pub fn files(&self) -> Vec<File> {
        let file = |log: &GeneratedLog| {
            let text = written(log.events.iter().map(|timed| &timed.event));
            File::in_memory(format!("{}.jsonl", log.session_id), text.into())
        };
        self.logs.iter().map(file).collect()
    }

    /// Every event in order of time, as the plugin sends them: a child's is wrapped in one that names its session.
    fn live_lines(&self) -> Vec<String> {
        let mut sent = Vec::new();
        for GeneratedLog { session_id, events } in &self.logs {
            for TimedEvent { time, event } in events {
                let event = if session_id == "session-0" {
                    event.clone()
                } else {
                    json!({"type": "sublane/child-event", "data": {"sessionId": session_id, "event": event}})
                };
                sent.push(TimedEvent { time: *time, event });
            }
        }
        sent.sort_by_key(|timed| timed.time);
        sent.iter().map(|timed| format!("{}\n", timed.event)).collect()
    }
}

/// A report, and those of all its descendants.
fn all_reports(report: &Value) -> Vec<&Value> {
    let children = report["children"].as_array().unwrap().iter();
    children.flat_map(|child| all_reports(&child["report"])).chain([report]).collect()
}

#[test]
fn in_any_family_the_time_adds_up_and_each_token_counts_once() {
    let mut nested = 0;
    for seed in 0..300 {
        let family = GeneratedFamily::of(seed);
        let mut files = family.files();
        Rng::with_seed(seed).shuffle(&mut files);
        let session = open(files).unwrap();
        let report = session.report();
        let summary = &report["summary"];
        let all = all_reports(&report);
        nested += all.len() - 1;
        assert_eq!(all.len(), family.logs.len(), "seed {seed}");
        assert_eq!(report["warnings"], json!([]), "seed {seed}");
        assert_eq!(summary["family"]["tokens"]["output"], family.tokens, "seed {seed}");
        assert_eq!(summary["family"]["missingLogs"], 0, "seed {seed}");
        let own = all.iter().map(|report| report["summary"]["tokens"]["output"].as_u64().unwrap());
        assert_eq!(own.sum::<u64>(), family.tokens, "seed {seed}");
        assert_eq!(summary["wallMs"], family.last_turn_end, "seed {seed}");
        assert_eq!(summary["idleMs"], 0, "seed {seed}");
        let lasting = session.ids().filter(|id| session.snapshot[*id].takes_time());
        for scope in lasting.map(Some).chain([None]) {
            let account = Account::of(session.run(), scope);
            assert_eq!(account.parts.into_iter().sum::<Length>(), account.wall.unwrap_or_default(), "seed {seed}");
        }
        let stored = Export::Snapshot.write(session.run()).unwrap();
        assert_eq!(Session::of(stored).report(), report, "seed {seed}");
    }
    assert!(nested > 500, "only {nested} children were made");
}

#[test]
fn a_family_that_arrives_live_ends_as_its_files_read() {
    let report_keys_and_rows =
        |session: &Session| (report_of(session.run()), session.keys(), session.rows(Shape::CLOCK));
    for seed in 0..40 {
        let family = GeneratedFamily::of(seed);
        let mut last = None;
        grow(family.live_lines(), |session| last = Some(report_keys_and_rows(session)));
        let read = open(family.files()).unwrap();
        assert_eq!(last.unwrap(), report_keys_and_rows(&read), "seed {seed}");
    }
}

fn numbers(session: &Session, list: Shape) -> Vec<String> {
    session.rows(list).into_iter().filter_map(|row| row.number).collect()
}

#[test]
fn a_childs_rows_follow_their_calls_number_in_both_views() {
    let session = case("dsh/workflow");
    assert_eq!(numbers(&session, Shape::TRAJECTORY), ["1", "2", "2.1", "2.2", "2.3", "2b.1", "2b.2", "2b.3", "3"]);
    assert_eq!(numbers(&session, Shape::CLOCK), ["2", "2.2", "2b.2"]);
    assert_eq!(numbers(&session, Shape::DISPATCH), ["2", "2.2", "2b.2"]);
    assert_eq!(column(&session.report()["rows"], "index"), json!([1, 2, 3]));
}

#[test]
fn a_child_whose_log_is_missing_is_said_to_be_so() {
    for (name, missing) in [("dsh/workflow", 2), ("dsh/subagent-foreground", 2), ("dsh/subagent-background", 1)] {
        let alone = case(&format!("{name}/parent.jsonl"));
        assert_eq!(alone.report()["summary"]["family"]["missingLogs"], missing, "{name}");
        assert_eq!(alone.rows(Shape::TRAJECTORY).iter().map(|row| row.missing_logs).sum::<usize>(), missing, "{name}");
        assert_eq!(case(name).report()["summary"]["family"]["missingLogs"], 0, "{name}");
    }
}

#[test]
fn background_work_has_its_own_span_and_the_chain_goes_through_it() {
    let session = case("dsh/subagent-background");
    let report = session.report();
    let run = session.run();
    let call = &report["rows"][1];
    assert_eq!(call["durationMs"], 41);
    assert_eq!(call["background"]["timing"], "measured");
    assert!((917.0..=958.0).contains(&call["background"]["durationMs"].as_f64().unwrap()), "{call}");
    assert!(report["summary"]["time"]["tools"].as_f64().unwrap() > 780.0);
    let longest = chain::longest_links(run, chain::critical_chain(run, None).into_iter());
    let (_, longest_id) = longest[0];
    assert_eq!(session.snapshot[longest_id].call().unwrap().name.as_deref(), Some("nap"));
    assert_eq!(session.rows(Shape::TRAJECTORY).iter().find(|row| row.name == "subagent").unwrap().duration, "≤1s");
}

#[test]
fn a_job_that_never_ends_makes_no_later_day_into_work() {
    let mut log = super::log::Log::begun();
    let arguments = r#"{"command":"serve","run_in_background":true}"#;
    log.in_step(0, "tool/call", json!({"callId": "a", "name": "bash", "arguments": arguments}));
    log.result(10, "a", "started background job bash-1").end_step(10).end(10, "completed");
    log.event(86_400_000, "session/end-seed", json!({})).turn(86_400_000).end(86_400_010, "completed");
    let report = log.report();
    assert_eq!(report["rows"][0]["background"]["timing"], "unknown");
    assert_eq!(report["summary"]["wallMs"], 20);
    assert_eq!(report["summary"]["wallAtLeast"], true);
}

#[test]
fn records_that_are_mostly_unknown_are_named_with_their_counts() {
    let header = r#"{"type":"session","id":"s","createdAt":1790000000000}"#.to_string() + "\n";
    let strange = "{\"type\":\"novel/thing\",\"data\":{}}\n";
    let warnings = &report(header.clone() + &strange.repeat(3))["warnings"];
    assert_eq!(
        warnings[0]["message"],
        "3 of 4 records are of types that are not known, and are not shown: `novel/thing` ×3."
    );
    assert_eq!(report(header + strange)["warnings"], json!([]));
    assert!(crate::analyze::analyze(strange.as_bytes()).unwrap_err().to_string().contains("`novel/thing` ×1"));
}

#[test]
#[ignore = "needs ../shared"]
fn real_claude_code_sessions_have_their_subagents() {
    let read = |name: &str| open(files(&shared(&format!("corpus/claude-code/{name}")))).unwrap().report();
    let project = read("project");
    assert_eq!(project["summary"]["subCalls"], 58);
    assert_eq!(project["warnings"], json!([]));
    let long = read("long.jsonl");
    assert_eq!(long["summary"]["calls"], 77);
    assert_eq!(long["summary"]["turns"], 2);
    assert!(long["summary"]["time"]["other"].as_f64().unwrap() < 1000.0, "{}", long["summary"]["time"]);
    let report = read("subagents.jsonl");
    let on_chain = |row: &&Value| report["summary"]["criticalChain"].as_array().unwrap().contains(&row["index"]);
    let rows = report["rows"].as_array().unwrap();
    let slow = rows.iter().filter(on_chain).filter(|row| row["durationMs"].as_f64() > Some(20_000.0));
    assert_eq!(slow.map(|row| row["name"].as_str().unwrap()).collect::<Vec<_>>(), ["Task", "Task"]);
}

#[test]
fn a_child_that_no_log_names_is_linked_by_its_label_or_else_its_time() {
    let mut log = super::log::Log::begun();
    log.call(0, "a", "subagent").call(0, "b", "subagent").with("data.arguments", json!(r#"{"description":"Lint"}"#));
    log.result(90, "a", "").result(90, "b", "");
    let child = |id: &str, label: &str, created: i64| {
        let created = super::log::EPOCH + created;
        let header =
            json!({"type": "session", "id": id, "parentSession": "test", "origin": "subagent", "createdAt": created});
        let events = [
            header,
            json!({"type": "subagent/descriptor", "data": {"label": label}}),
            json!({"type": "turn/start", "time": created, "data": {}}),
        ];
        File::in_memory(id, events.map(|event| format!("{event}\n")).concat().into())
    };
    let files = vec![
        File::in_memory("root", log.text().into()),
        child("labelled", "Lint", 5),
        child("timed", "", 10),
        child("late", "", 500),
    ];
    let children = &open(files).unwrap().report()["children"];
    assert_eq!(column(children, "sessionId"), json!(["timed", "labelled", "late"]));
    assert_eq!(column(children, "parentIndex"), json!([1, 2, null]));
    assert_eq!(column(children, "inferred"), json!([true, true, true]));
}
