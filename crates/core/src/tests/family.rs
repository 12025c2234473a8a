//! Sessions with children and with background work.

use super::cases::{case, files, open};
use super::support::{Session, column, grow, report, report_of, shared};
use crate::derive::account::Account;
use crate::derive::{Shape, chain};
use crate::export::Export;
use crate::read::source::File;
use crate::snapshot::Length;
use fastrand::Rng;
use serde_json::{Value, json};

const EPOCH: u64 = 1_790_000_000_000;

/// A made-up family, with what is true of it.
#[derive(Default)]
pub struct Made {
    /// Each session's id, and its events with their times.
    logs: Vec<(String, Vec<(u64, Value)>)>,
    tokens: u64,
    /// When some session was in a turn.
    busy: Vec<(u64, u64)>,
}

impl Made {
    pub fn of(seed: u64) -> Self {
        let mut made = Self::default();
        made.session(&mut Rng::with_seed(seed), None, 0, 3);
        made
    }

    /// Returns when it ends.
    fn session(&mut self, random: &mut Rng, parent: Option<&str>, start: u64, depth: u32) -> u64 {
        let place = self.logs.len();
        let id = format!("session-{}", self.logs.len());
        let header = json!({"type": "session", "id": id, "createdAt": EPOCH + start, "parentSession": parent, "origin": parent.map(|_| "subagent")});
        self.logs.push((id.clone(), Vec::new()));
        let mut events = vec![(start, header)];
        let mut time = start;
        let mut away = Vec::new();
        let mut log = |time: u64, kind: &str, data: Value| {
            events.push((time, json!({"type": kind, "time": EPOCH + time, "data": data})))
        };
        log(time, "turn/start", json!({"turn": 1}));
        log(time, "user/message", json!({"content": format!("task of {id}")}));
        for step in 1..=random.u32(1..4) {
            let at = json!({"turn": 1, "step": step});
            let tokens = random.u64(1..1000);
            log(time, "step/start", at.clone());
            time += random.u64(1..500);
            log(
                time,
                "assistant/message",
                json!({"turn": 1, "step": step, "content": [], "usage": {"outputTokens": tokens}}),
            );
            self.tokens += tokens;
            let child = format!("session-{}", self.logs.len());
            let call = format!("call-{step}");
            let name = if depth > 0 && random.bool() { "subagent" } else { "read" };
            let is_away = random.bool();
            let arguments = json!({"description": "Look", "prompt": format!("task of {child}")}).to_string();
            log(
                time,
                "tool/call",
                json!({"turn": 1, "step": step, "callId": call, "name": name, "arguments": arguments}),
            );
            let end = if name == "read" { time + 40 } else { self.session(random, Some(&id), time + 1, depth - 1) };
            let is_away = is_away && name == "subagent";
            away.extend(is_away.then(|| (end, child.clone())));
            time = if is_away { time + 2 } else { end };
            let content = if is_away { format!("started subagent {child}") } else { "done".into() };
            log(time, "tool/result", json!({"turn": 1, "step": step, "callId": call, "content": content}));
            log(time, "step/end", at);
        }
        log(time, "turn/end", json!({"turn": 1}));
        self.busy.push((start, time));
        away.sort();
        for (end, child) in away {
            time = time.max(end);
            let notice = json!({"source": {"kind": "subagent-settled", "senderSessionId": child}});
            log(time, "agent/inbox/spliced", json!({"inserted": [notice]}));
        }
        self.logs[place].1 = events;
        time
    }

    /// Its logs, with everything taking so many times as long.
    pub fn slowed(mut self, factor: u64) -> Self {
        for (time, event) in self.logs.iter_mut().flat_map(|(_, events)| events) {
            let field = if event["type"] == "session" { "createdAt" } else { "time" };
            *time *= factor;
            event[field] = (EPOCH + *time).into();
        }
        self.busy.iter_mut().for_each(|(start, end)| (*start, *end) = (*start * factor, *end * factor));
        self
    }

    pub fn files(&self) -> Vec<File> {
        let text = |events: &[(u64, Value)]| events.iter().map(|(_, event)| format!("{event}\n")).collect::<String>();
        self.logs.iter().map(|(id, events)| File::in_memory(format!("{id}.jsonl"), text(events).into())).collect()
    }

    /// All its events in order of time, as the plugin sends them.
    fn live(&self) -> Vec<String> {
        let carried = |id: &str, event: &Value| match id {
            "session-0" => format!("{event}\n"),
            _ => format!("{}\n", json!({"type": "sublane/child-event", "data": {"sessionId": id, "event": event}})),
        };
        let all =
            self.logs.iter().flat_map(|(id, events)| events.iter().map(|(time, event)| (*time, carried(id, event))));
        let mut all: Vec<_> = all.collect();
        all.sort_by_key(|(time, _)| *time);
        all.into_iter().map(|(_, line)| line).collect()
    }
}

fn descendants(report: &Value) -> Vec<&Value> {
    let children = report["children"].as_array().unwrap().iter();
    children.flat_map(|child| descendants(&child["report"])).chain([report]).collect()
}

#[test]
fn in_any_family_the_time_adds_up_and_each_token_counts_once() {
    let mut nested = 0;
    for seed in 0..300 {
        let made = Made::of(seed);
        let mut files = made.files();
        Rng::with_seed(seed).shuffle(&mut files);
        let session = open(files).unwrap();
        let report = session.report();
        let summary = &report["summary"];
        let all = descendants(&report);
        nested += all.len() - 1;
        assert_eq!((all.len(), &report["warnings"]), (made.logs.len(), &json!([])), "seed {seed}");
        assert_eq!(summary["family"]["tokens"]["output"], made.tokens, "seed {seed}");
        assert_eq!(summary["family"]["missingLogs"], 0, "seed {seed}");
        let own = all.iter().map(|report| report["summary"]["tokens"]["output"].as_u64().unwrap());
        assert_eq!(own.sum::<u64>(), made.tokens, "seed {seed}");
        let end = made.busy.iter().map(|(_, end)| *end).max().unwrap();
        assert_eq!((&summary["wallMs"], &summary["idleMs"]), (&json!(end), &json!(0)), "seed {seed}");
        for scope in session.ids().filter(|id| session.snapshot[*id].lasts()).map(Some).chain([None]) {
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
    for seed in 0..40 {
        let made = Made::of(seed);
        let mut last = None;
        grow(made.live(), |session| {
            last = Some((report_of(session.run()), session.keys(), session.rows(Shape::CLOCK)))
        });
        let read = open(made.files()).unwrap();
        assert_eq!(last.unwrap(), (report_of(read.run()), read.keys(), read.rows(Shape::CLOCK)), "seed {seed}");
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
    assert_eq!((&call["durationMs"], &call["background"]["timing"]), (&json!(41), &json!("measured")));
    assert!((917.0..=958.0).contains(&call["background"]["durationMs"].as_f64().unwrap()), "{call}");
    assert!(report["summary"]["time"]["tools"].as_f64().unwrap() > 780.0);
    let longest = chain::longest_links(run, chain::critical_chain(run, None).into_iter());
    assert_eq!(session.snapshot[longest[0].1].call().unwrap().name.as_deref(), Some("nap"));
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
    assert_eq!((&report["summary"]["wallMs"], &report["summary"]["wallAtLeast"]), (&json!(20), &json!(true)));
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
    assert_eq!((&project["summary"]["subCalls"], &project["warnings"]), (&json!(58), &json!([])));
    let long = read("long.jsonl");
    assert_eq!((&long["summary"]["calls"], &long["summary"]["turns"]), (&json!(77), &json!(2)));
    assert!(long["summary"]["time"]["other"].as_f64().unwrap() < 1000.0, "{}", long["summary"]["time"]);
    let report = read("subagents.jsonl");
    let on_chain = |row: &&Value| report["summary"]["criticalChain"].as_array().unwrap().contains(&row["index"]);
    let slow = report["rows"]
        .as_array()
        .unwrap()
        .iter()
        .filter(on_chain)
        .filter(|row| row["durationMs"].as_f64() > Some(20_000.0));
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
    assert_eq!(
        (column(children, "parentIndex"), column(children, "inferred")),
        (json!([1, 2, null]), json!([true, true, true]))
    );
}
