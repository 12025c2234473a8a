//! Inputs that race: every one is applied in order or refused, and a partial run says so.

use super::loader::{Bench, Disk};
use super::log::{Log, frame};
use super::properties::seeds;
use super::support::{column, report};
use crate::loader::{Cue, Opening};
use crate::read::source::File;
use crate::read::{Side, Status};
use fastrand::Rng;
use futures::FutureExt;
use serde_json::json;
use std::collections::BTreeSet;

/// The lines of a run whose every prompt is its name. The first is its header.
fn lines(name: &str, turns: i64) -> Vec<String> {
    let mut log = Log::new();
    log.with("id", name.into());
    for turn in 0..turns {
        log.turn(turn * 10).user(turn * 10, name).end(turn * 10 + 5, "completed");
    }
    log.written()
}

fn text(name: &str, turns: i64) -> String {
    lines(name, turns).concat()
}

fn opened(text: &str, may_grow: bool) -> (Bench, Disk) {
    let mut bench = Bench::new();
    let disk = Disk::of(text);
    bench.open(&disk, may_grow);
    bench.finish();
    (bench, disk)
}

/// What a run has been given: `file` and the events on either side of it, as ranges of its lines.
struct Given {
    lines: Vec<String>,
    disk: Disk,
    sent: std::ops::Range<usize>,
    file: std::ops::Range<usize>,
    is_followed: bool,
}

#[test]
fn after_any_series_of_inputs_the_run_is_a_fresh_read_of_those_accepted_or_says_that_it_is_partial() {
    let mut seen = BTreeSet::new();
    for seed in seeds(150) {
        let mut bench = Bench::new();
        let mut random = Rng::with_seed(seed);
        let mut runs = Vec::<Given>::new();
        let mut replies = Vec::new();
        for _ in 0..40 {
            let count = runs.len();
            match (random.u8(..12), runs.last_mut()) {
                (0 | 1, _) | (_, None) => {
                    // No two runs are cut at the same event, so events can show whose they are.
                    let lines = lines(&format!("{count}"), if random.bool() { 60 } else { 300 });
                    let is_followed = random.u8(..4) == 0;
                    let breaks = random.u8(..5) == 0;
                    let file = if is_followed { 0 } else { 3 + count }..lines.len() - 50 - count;
                    let disk = Disk { breaks: breaks && !is_followed, ..Disk::of(lines[file.clone()].concat()) };
                    bench.open(&disk, is_followed);
                    runs.push(Given { lines, disk, sent: file.clone(), file, is_followed });
                }
                (2, _) => drop(bench.open(&Disk::of("Buy milk.\n"), false)),
                (3, _) => bench.loader.cancel_latest(),
                (4 | 5, Some(run)) if run.is_followed => {
                    if random.bool() {
                        run.lines = run.lines.iter().map(|line| line.replace("completed", "cancelled")).collect();
                    }
                    run.file.end = random.usize(run.file.end - 3..run.file.end + 3).min(run.lines.len());
                    run.sent = run.file.clone();
                    run.disk.write(run.lines[run.file.clone()].concat());
                    bench.poll(3);
                }
                (4, Some(run)) => {
                    run.sent.end += 1;
                    replies.push((count - 1, bench.add(Side::Newer, &run.lines[run.sent.end - 1]).unwrap()));
                }
                (5, Some(run)) if run.sent.start > 1 => {
                    run.sent.start -= 1;
                    replies.push((count - 1, bench.add(Side::Older, &run.lines[run.sent.start]).unwrap()));
                }
                (6, _) => assert!(
                    bench
                        .add(Side::Newer, "Buy milk.")
                        .and_then(|reply| reply.now_or_never().unwrap().unwrap())
                        .is_err()
                ),
                (7, _) => bench.finish(),
                _ => drop(bench.feed(&runs[random.usize(..count)].disk)),
            }
            let shown = bench.report();
            let status = bench.published().status;
            let names: BTreeSet<_> =
                shown["rows"].as_array().unwrap().iter().map(|row| row["text"].as_str().unwrap()).collect();
            assert!(names.len() <= 1, "seed {seed}: one run made of {names:?}");
            seen.insert(format!("{status:?}").split('(').next().unwrap().to_string());
            match (names.first().map(|name| name.parse::<usize>().unwrap()), status) {
                (_, Status::Partial(_)) => {
                    assert!(shown["warnings"][0]["message"].as_str().unwrap().contains("Only a part"))
                }
                (Some(number), Status::Complete | Status::Following) => {
                    let run = &runs[number];
                    // Events that were given while another run was loading went with that one.
                    if number + 1 == runs.len() {
                        assert_eq!(shown, report(run.lines[run.sent.clone()].concat()), "seed {seed}");
                    }
                    assert!(shown["rows"].as_array().unwrap().len() >= run.file.len() / 4 - 1, "seed {seed}");
                }
                _ => {}
            }
        }
        bench.finish();
        for (_, reply) in replies {
            assert!(matches!(reply.now_or_never(), Some(Ok(Ok(())) | Err(_))), "seed {seed}: events are still waiting");
        }
    }
    assert_eq!(Vec::from_iter(seen), ["Complete", "Following", "Loading", "Partial"]);
}

#[test]
fn a_wrong_file_stops_neither_a_load_nor_following() {
    let mut bench = Bench::new();
    let disk = Disk::of(text("large", 900));
    bench.open(&disk, true);
    bench.feed(&disk);
    for turns in [900, 901] {
        bench.open(&Disk::of("Buy milk.\n"), false);
        disk.write(text("large", turns));
        bench.poll(2);
        assert_eq!((bench.report(), bench.published().status), (report(text("large", turns)), Status::Following));
        assert!(bench.published().refusal.is_some());
    }
}

#[test]
fn a_file_that_is_missing_or_empty_at_first_is_waited_for() {
    let mut bench = Bench::new();
    let disk = Disk::default();
    bench.open(&disk, true);
    assert_eq!(bench.published().waiting.unwrap().to_string(), "log: Missing.");
    disk.write("");
    bench.poll(1);
    assert_eq!(bench.published().waiting.unwrap().to_string(), "log: The file is empty.");
    disk.write(text("late", 2));
    bench.poll(1);
    assert_eq!((bench.report(), bench.published().waiting), (report(text("late", 2)), None));
}

#[test]
fn a_followed_file_that_is_replaced_shows_the_new_content_alone() {
    let early_change = text("one", 900).replacen("\"one\"", "\"two\"", 2);
    for (old, new) in
        [(text("one", 3), text("two", 3)), (text("one", 3), text("two", 9)), (text("one", 900), early_change)]
    {
        let (mut bench, disk) = opened(&old, true);
        disk.write(&*new);
        bench.poll(2);
        assert_eq!(bench.report(), report(new));
    }
}

#[test]
fn a_torn_frame_that_is_cut_off_and_written_again_is_read_as_rewritten() {
    let lines = lines("run", 4);
    let start = frame(lines[..4].concat());
    let torn = frame(lines[4..7].concat());
    let again = frame(lines[4..].concat());
    let mut bench = Bench::new();
    let disk = Disk::of([&start[..], &torn[..torn.len() - 9]].concat());
    bench.open(&disk, true);
    bench.poll(2);
    disk.write([start, again].concat());
    bench.poll(1);
    assert_eq!(bench.report(), report(lines.concat()));
}

#[test]
fn an_array_with_no_last_newline_is_shown_whether_appended_or_followed() {
    let events: Vec<serde_json::Value> =
        lines("run", 2).iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    for array in [json!(events).to_string(), format!("{:#}", json!(events))] {
        let mut bench = Bench::new();
        bench.add(Side::Newer, &array).unwrap().now_or_never().unwrap().unwrap().unwrap();
        assert_eq!([bench.report(), opened(&array, true).0.report()], [report(&array), report(&array)]);
    }
}

#[test]
fn a_load_that_fails_after_its_first_rows_gives_way_to_the_old_run_or_is_partial() {
    for (turns, is_kept) in [(2, true), (20_000, false)] {
        let mut bench = Bench::new();
        let old = bench.loader.open(Opening::of(File::in_memory("", text("old", turns).into()))).1;
        assert_eq!(old.now_or_never(), Some(Ok(true)));
        bench.open(&Disk { breaks: true, ..Disk::of(text("new", 300)) }, false);
        bench.finish();
        assert_eq!(bench.report()["rows"][0]["text"], if is_kept { "old" } else { "new" });
        assert_eq!(matches!(bench.published().status, Status::Partial(_)), !is_kept);
    }
}

#[test]
fn events_after_a_refused_run_join_the_old_one_only_if_they_go_on_from_it() {
    for (events, names) in [(lines("one", 2)[5..].concat(), ["one", "one"]), (text("two", 2), ["two", "two"])] {
        let (mut bench, _) = opened(&text("one", 1), false);
        bench.open(&Disk::default(), false);
        bench.add(Side::Newer, &events).unwrap().now_or_never().unwrap().unwrap().unwrap();
        assert_eq!(column(&bench.report()["rows"], "text"), json!(names));
    }
}

#[test]
fn a_warning_from_unpacking_outlasts_a_prepend() {
    let lines = lines("run", 3);
    let mut packed = super::packing::gzip(lines[4..].concat());
    packed.truncate(packed.len() - 4);
    let mut bench = Bench::new();
    bench.open(&Disk::of(packed), false);
    bench.finish();
    bench.add(Side::Older, &lines[..4].concat()).unwrap().now_or_never().unwrap().unwrap().unwrap();
    assert_eq!(bench.report()["summary"]["turns"], 3);
    assert!(bench.report()["warnings"].to_string().contains("gzip"));
}

#[test]
fn a_load_whose_future_is_dropped_is_partial() {
    let bench = Bench::new();
    let disk = Disk::of(text("run", 900));
    let mut load = Box::pin(bench.loader.open(Opening::of(File::new("", disk.clone()))).1);
    while bench.report()["rows"] == json!([]) {
        assert!(load.as_mut().now_or_never().is_none());
        disk.gate.open();
    }
    drop(load);
    assert!(matches!(bench.published().status, Status::Partial(_)));
}

#[test]
fn a_copy_is_of_the_whole_run_during_a_load_or_a_replay_and_a_replay_ends_as_the_file_does() {
    let log = include_str!("../../../../fuzz/seeds/claude/run.jsonl");
    let mut bench = Bench::new();
    let disk = Disk::of(log);
    bench.open(&disk, false);
    let during_load = bench.loader.copy();
    bench.finish();
    let length = bench.loader.begin_replay().unwrap();
    bench.loader.advance_replay(Cue { position: 2, speed: None, elapsed: 0.0 });
    assert_ne!(bench.report(), report(log));
    let nodes = [during_load, bench.loader.copy()].map(|copy| copy.now_or_never().unwrap().unwrap().len());
    assert_eq!(nodes, [super::support::Session::of(log).snapshot.len(); 2]);
    bench.loader.advance_replay(Cue { position: length, speed: None, elapsed: 0.0 });
    assert_eq!(bench.report(), report(log));
}

#[test]
fn the_loader_is_settled_only_once_the_load_before_has_ended() {
    use futures::FutureExt;
    let mut bench = Bench::new();
    assert!(bench.loader.settled().now_or_never().is_some());
    bench.open(&Disk::of(text("a", 2)), false);
    let mut settled = Box::pin(bench.loader.settled());
    assert!(settled.as_mut().now_or_never().is_none());
    bench.finish();
    assert!(settled.now_or_never().is_some());
}
