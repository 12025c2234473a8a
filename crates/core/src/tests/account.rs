//! Where the time went, and the critical chain. In the timelines a character is 100 ms.

use super::log::Log;
use super::messy::messy_log;
use super::properties::seeds;
use super::support::Session;
use crate::derive::Run;
use crate::derive::account::{Account, Part, observed_interval, possible_interval};
use crate::derive::chain::critical_chain;
use crate::present::details::has_account;
use crate::snapshot::{Body, Instant, Interval, Length, NodeId, NoteKind};
use serde_json::{Value, json};

/// Asserts the wall time, the parts that are not zero, and the chain.
#[track_caller]
fn assert_account(log: &Log, wall: u64, parts: Value, chain: &[u32]) {
    let mut summary = log.report()["summary"].take();
    summary["time"].as_object_mut().unwrap().retain(|_, length| *length != 0);
    assert_eq!(json!([summary["wallMs"], summary["time"], summary["criticalChain"]]), json!([wall, parts, chain]));
}

/// The parts of a call's account that are not zero, in milliseconds.
fn parts_of_call(log: &Log, number: u32) -> Value {
    let session = log.session();
    let account = Account::of(session.run(), Some(session.cell(number)));
    let parts = Part::ALL.into_iter().zip(account.parts);
    let parts = parts.filter(|(_, length)| *length > Length::ZERO);
    parts.map(|(part, length)| (crate::names::name_of(part), length.nanoseconds() / 1_000_000)).collect()
}

/// model  ===
/// p         ==========
/// a          ===
/// b             ====
/// turn   ==============
#[test]
fn a_program_has_the_time_with_no_sub_call_open_and_back_to_back_calls_are_both_on_the_chain() {
    let mut log = Log::begun();
    log.ask(300, &[("p", "run_code")]).call(300, "p", "run_code");
    log.start(400, "p", "a").settle(700, "p", "a").start(700, "p", "b").settle(1100, "p", "b");
    log.result(1300, "p", "").end(1400, "completed");
    assert_account(&log, 1400, json!({"model": 300, "tools": 700, "program": 300, "other": 100}), &[1, 2, 3]);
    assert_eq!(parts_of_call(&log, 1), json!({"tools": 700, "program": 300}));
}

/// p         ==========
/// a          ========
/// approval    =====
#[test]
fn a_wait_for_approval_is_the_persons_and_not_the_tools() {
    let mut log = Log::program();
    log.start(100, "p", "a").ask_approval(200, "a").approve(700, "a").settle(900, "p", "a");
    log.result(1000, "p", "").end(1000, "completed");
    let parts = json!({"person": 500, "tools": 300, "program": 200});
    assert_account(&log, 1000, parts.clone(), &[1, 2]);
    assert_eq!(parts_of_call(&log, 1), parts);
}

/// p         ==========
/// approval  ======
/// a                ==
#[test]
fn a_wait_to_approve_the_program_itself_is_in_its_account() {
    let mut log = Log::program();
    log.ask_approval(0, "p").approve(600, "p").start(700, "p", "a").settle(900, "p", "a").result(1000, "p", "");
    assert_eq!(parts_of_call(&log, 1), json!({"person": 600, "tools": 200, "program": 200}));
}

/// model     ==
/// question    ========
#[test]
fn a_question_is_the_persons() {
    let mut log = Log::begun();
    log.ask(200, &[("q", "ask_user_question")]).call(200, "q", "ask_user_question");
    log.result(1000, "q", "yes").end(1000, "completed");
    assert_account(&log, 1000, json!({"person": 800, "model": 200}), &[1]);
}

/// failed  ===
/// wait       =====
/// model           ==
#[test]
fn a_retry_costs_the_failed_request_and_the_wait() {
    let mut log = Log::begun();
    log.in_step(300, "llm/retry", json!({"failure": {"message": "busy"}}));
    log.in_step(800, "llm/retry-started", json!({})).say(1000, "done").end(1000, "completed");
    assert_account(&log, 1000, json!({"retry": 800, "model": 200}), &[]);
}

/// turns       ===           ==
/// compaction       ====
#[test]
fn compaction_between_turns_is_work_and_the_rest_is_idle() {
    let mut log = Log::begun();
    log.say(300, "one").end(300, "completed");
    log.event(500, "compaction/start", json!({"turn": null})).event(900, "compaction/end", json!({"turn": null}));
    log.turn(1400).step(1400).say(1600, "two").end(1600, "completed");
    assert_account(&log, 900, json!({"compaction": 400, "model": 500}), &[]);
    assert_eq!(log.report()["summary"]["idleMs"], 700);
}

/// p  ==========
/// a    ==
/// b       =????
#[test]
fn a_call_that_never_settled_leaves_the_rest_of_its_parent_unattributed() {
    let mut log = Log::program();
    log.start(200, "p", "a").settle(400, "p", "a").start(500, "p", "b").result(1000, "p", "").end(1100, "completed");
    assert_account(&log, 1100, json!({"tools": 200, "unattributed": 500, "program": 300, "other": 100}), &[1, 2]);
    // The unattributed time was the call's or the program's.
    let summary = &log.report()["summary"];
    assert_eq!(json!([summary["timeAtMost"], summary["timeAtLeast"]]), json!([null, ["tools", "program", "other"]]));
}

/// model  ==
/// p           =====>
/// a           ????|
#[test]
fn a_call_with_no_start_reaches_back_only_to_the_start_of_its_running_parent() {
    let mut log = Log::begun();
    log.ask(200, &[("p", "run_code")]).call(500, "p", "run_code").settle(1000, "p", "a");
    assert_account(&log, 1000, json!({"model": 200, "unattributed": 500, "other": 300}), &[1]);
    assert_eq!(log.report()["summary"]["wallAtLeast"], true);
}

/// slow  ========
/// held   =======|
/// next          ==
#[test]
fn the_holder_is_on_the_chain_and_the_held_call_is_not() {
    let mut log = Log::program();
    log.start(0, "p", "slow").start(100, "p", "held").settle(800, "p", "slow").settle(801, "p", "held");
    log.start(801, "p", "next").settle(1000, "p", "next").result(1000, "p", "").end(1000, "completed");
    assert_account(&log, 1000, json!({"tools": 1000}), &[1, 2, 4]);
}

/// model  ==========
/// p                ==========
/// a                     ======== … to 9000
#[test]
fn a_child_that_outlives_its_parent_is_not_clipped_and_both_accounts_add_up() {
    let mut log = Log::begun();
    log.ask(1000, &[("p", "run_code")]).call(1000, "p", "run_code").start(1500, "p", "a").result(2000, "p", "");
    log.settle(9000, "p", "a").end(9000, "completed");
    assert_eq!(log.calls()[1]["durationMs"], 7500);
    assert_account(&log, 9000, json!({"model": 1000, "tools": 7500, "program": 500}), &[1, 2]);
    assert_eq!(parts_of_call(&log, 1), json!({"tools": 500, "program": 500}));
}

/// inherited  =====
/// own                  ===
#[test]
fn a_fork_counts_only_its_own_turns() {
    let mut log = Log::program();
    log.result(500, "p", "").end(500, "completed");
    log.lines[0]["seedLength"] = log.sequence.into();
    log.turn(1000).step(1000).ask(1100, &[("b", "bash")]).call(1100, "b", "bash");
    log.result(1300, "b", "").end(1300, "completed");
    assert_account(&log, 300, json!({"model": 100, "tools": 200}), &[2]);
    assert_eq!(log.report()["summary"]["idleMs"], 0);
}

#[test]
fn a_log_with_no_times_has_no_wall_time_rather_than_zero() {
    let mut log = Log::program();
    log.start(0, "p", "a").settle(5, "p", "a").result(9, "p", "").end(9, "completed").without(&["time"]);
    let summary = &super::support::report(log.text())["summary"];
    assert_eq!(json!([summary["wallMs"], summary["idleMs"], summary["criticalChain"]]), json!([null, null, []]));
    assert!(Part::ALL.iter().all(|part| summary["time"][crate::names::name_of(part)].is_null()));
}

/// The nodes in a scope, and the approvals of its calls. A whole run leaves out what it inherited.
fn counted_nodes(session: &Session, scope: Option<NodeId>) -> Vec<NodeId> {
    let run = session.run();
    let inside = run.outline().within(scope);
    let approves_call_inside = |id: &NodeId| {
        let Some(note) = run.node(*id).note() else { return false };
        note.kind == NoteKind::Approval && note.about.is_some_and(|call| inside.contains(&call))
    };
    let mut nodes = inside.to_vec();
    nodes.extend(session.ids().filter(approves_call_inside));
    if scope.is_none() {
        nodes.retain(|id| !run.node(*id).inherited);
    }
    nodes
}

fn has_unknown_time(run: Run, id: NodeId) -> bool {
    run.node(id).span.reason().is_some()
}

/// A scope's wall time is its own span. A whole run's is that of its turns and its timed compactions.
fn is_wall_time(run: Run, id: NodeId, scope: Option<NodeId>) -> bool {
    if let Some(scope) = scope {
        return scope == id;
    }
    let is_turn = matches!(run.node(id).body, Body::Turn { .. });
    let is_compaction = Part::of(run, id, scope) == Some(Part::Compaction);
    is_turn || (is_compaction && !has_unknown_time(run, id))
}

/// The time that one node gives to a part.
struct PartTime {
    part: Part,
    time: Interval,
}

fn part_time(run: Run, id: NodeId, scope: Option<NodeId>) -> Option<PartTime> {
    let part = Part::of(run, id, scope)?;
    if has_unknown_time(run, id) {
        return Some(PartTime { part: Part::Unattributed, time: possible_interval(run, id)? });
    }
    Some(PartTime { part, time: observed_interval(run, id)? })
}

/// Gives each millisecond of the wall time to the first part that covers it.
fn count_milliseconds(session: &Session, scope: Option<NodeId>) -> [Length; Part::ALL.len()] {
    let run = session.run();
    let mut wall = Vec::new();
    let mut part_times = Vec::new();
    for id in counted_nodes(session, scope) {
        if is_wall_time(run, id, scope) {
            wall.extend(observed_interval(run, id));
        }
        part_times.extend(part_time(run, id, scope));
    }
    let Some(whole) = wall.iter().copied().reduce(Interval::joined) else { return Default::default() };
    assert!(whole.length() < Length::from_milliseconds(3_600_000), "a placeholder was taken for a time");
    let millisecond_of = |instant: Instant| {
        let elapsed = instant.min(whole.end()).since(whole.start()).unwrap_or_default();
        elapsed.milliseconds() as usize
    };
    let milliseconds_in = |time: Interval| millisecond_of(time.start())..millisecond_of(time.end());

    // The first part is written last, so that it wins.
    part_times.sort_by_key(|part_time| std::cmp::Reverse(part_time.part as usize));
    let mut owners = vec![Some(Part::Other); millisecond_of(whole.end())];
    for PartTime { part, time } in part_times {
        owners[milliseconds_in(time)].fill(Some(part));
    }

    let mut counts = [0; Part::ALL.len()];
    for time in wall {
        for owner in &mut owners[milliseconds_in(time)] {
            // Taking the owner makes a millisecond count once where intervals overlap.
            if let Some(part) = owner.take() {
                counts[part as usize] += 1;
            }
        }
    }
    counts.map(Length::from_milliseconds)
}

#[test]
fn the_parts_add_up_to_the_wall_time_and_no_held_call_is_on_the_chain() {
    let mut totals = [Length::ZERO; Part::ALL.len()];
    let mut held = 0;
    for seed in seeds(200) {
        let session = Session::of(messy_log(seed).text());
        let run = session.run();
        held += session.ids().filter(|id| run.holder(*id).is_some()).count();
        let with_account = session.ids().filter(|id| has_account(run, *id));
        for scope in with_account.map(Some).chain([None]) {
            let account = Account::of(run, scope);
            assert_eq!(account.parts.into_iter().sum::<Length>(), account.wall.unwrap_or_default(), "seed {seed}");
            assert_eq!(account.parts, count_milliseconds(&session, scope), "seed {seed}");
            if let Some(length) = scope.and_then(|id| run.node(id).span.length()) {
                assert_eq!(account.wall, Some(length), "seed {seed}");
            }
            for id in critical_chain(run, scope) {
                assert!(run.holder(id).is_none() && run.node(id).span.reason().is_none(), "seed {seed}");
            }
            for (total, part) in totals.iter_mut().zip(account.parts) {
                *total += part;
            }
        }
    }
    assert!(held > 20 && !totals.contains(&Length::ZERO), "the logs must try every part, and held calls");
}
