//! Inputs that race: every one is applied in order or refused, and a partial run says so.

use super::loader::{Bench, Disk};
use super::log::{Log, frame};
use super::properties::seeds;
use super::support::{column, report, typed_report_of};
use crate::Error;
use crate::derive::{Index, Run};
use crate::export::report::Report;
use crate::loader::{OpenRequest, ReplayCommand};
use crate::read::source::File;
use crate::read::{EventSide, Status};
use crate::snapshot::{Revision, Snapshot, Warnings};
use fastrand::Rng;
use futures::FutureExt;
use futures::channel::oneshot::Receiver;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const NOT_A_LOG: &str = "Buy milk.\n";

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

/// Adds events that must be accepted at once.
#[track_caller]
fn add_now(bench: &mut Bench, side: EventSide, events: &str) {
    let reply = bench.add(side, events).unwrap();
    let outcome = reply.now_or_never().expect("the events are still waiting").expect("the events were dropped");
    outcome.unwrap();
}

/// The logs and the expected reports, which are the same for many seeds and are made once.
#[derive(Default)]
struct Fixtures {
    /// By the run's number and its count of turns.
    logs: BTreeMap<(usize, i64), Vec<String>>,
    /// By the log's text.
    reports: BTreeMap<String, Report>,
}

impl Fixtures {
    fn lines(&mut self, number: usize, turns: i64) -> Vec<String> {
        self.logs.entry((number, turns)).or_insert_with(|| lines(&number.to_string(), turns)).clone()
    }

    fn fresh_report(&mut self, text: String) -> &Report {
        self.reports.entry(text).or_insert_with_key(|text| Report::of(text.as_bytes()).unwrap())
    }
}

/// The report of the snapshot on show, which is made again only when that snapshot has changed.
struct ShownReport {
    revision: Revision,
    warnings: Warnings,
    /// As `Debug` writes it. A revision covers only the nodes.
    about: String,
    report: Report,
}

impl ShownReport {
    fn of(snapshot: &Snapshot) -> Self {
        Self {
            revision: snapshot.revision(),
            warnings: snapshot.warnings.clone(),
            about: format!("{:?}", snapshot.about),
            report: typed_report_of(Run { snapshot, index: &Index::of(snapshot) }),
        }
    }

    fn update(&mut self, snapshot: &Snapshot) {
        let is_current = self.revision == snapshot.revision()
            && self.warnings == snapshot.warnings
            && self.about == format!("{:?}", snapshot.about);
        if !is_current {
            *self = Self::of(snapshot);
        }
    }
}

/// A run's whole log, and how much of it the loader has been given.
struct OpenedRun {
    lines: Vec<String>,
    disk: Disk,
    /// The lines that are in the file.
    file: Range<usize>,
    /// The lines of the file, and those on either side that were sent as events.
    sent: Range<usize>,
    is_followed: bool,
}

/// A loader that is given inputs at random. Each run is named by its index in `runs`.
struct RandomInputs {
    bench: Bench,
    random: Rng,
    runs: Vec<OpenedRun>,
    replies: Vec<Receiver<Result<(), Error>>>,
}

impl RandomInputs {
    fn new(seed: u64) -> Self {
        Self { bench: Bench::new(), random: Rng::with_seed(seed), runs: Vec::new(), replies: Vec::new() }
    }

    fn give_one(&mut self, fixtures: &mut Fixtures) {
        let choice = self.random.u8(..12);
        let Some(latest) = self.runs.last_mut() else {
            self.open_run(fixtures);
            return;
        };
        match choice {
            0 | 1 => self.open_run(fixtures),
            2 => {
                self.bench.open(&Disk::of(NOT_A_LOG), false);
            }
            3 => self.bench.loader.cancel_latest(),
            4 | 5 if latest.is_followed => self.rewrite_latest_file(),
            4 => {
                let reply = self.bench.add(EventSide::Newer, &latest.lines[latest.sent.end]).unwrap();
                latest.sent.end += 1;
                self.replies.push(reply);
            }
            5 if latest.sent.start > 1 => {
                latest.sent.start -= 1;
                let reply = self.bench.add(EventSide::Older, &latest.lines[latest.sent.start]).unwrap();
                self.replies.push(reply);
            }
            6 => {
                let reply = self.bench.add(EventSide::Newer, NOT_A_LOG.trim_end());
                let outcome = reply.and_then(|reply| reply.now_or_never().unwrap().unwrap());
                assert!(outcome.is_err());
            }
            7 => self.bench.finish(),
            _ => {
                let run = &self.runs[self.random.usize(..self.runs.len())];
                self.bench.feed(&run.disk);
            }
        }
    }

    fn open_run(&mut self, fixtures: &mut Fixtures) {
        let number = self.runs.len();
        let turns = if self.random.bool() { 60 } else { 300 };
        let lines = fixtures.lines(number, turns);
        let is_followed = self.random.u8(..4) == 0;
        let breaks = self.random.u8(..5) == 0;
        // No two runs are cut at the same event, so events can show whose they are.
        let start = if is_followed { 0 } else { 3 + number };
        let file = start..lines.len() - 50 - number;
        let disk = Disk { breaks: breaks && !is_followed, ..Disk::of(lines[file.clone()].concat()) };
        self.bench.open(&disk, is_followed);
        self.runs.push(OpenedRun { lines, disk, sent: file.clone(), file, is_followed });
    }

    /// Moves the end of the file by a few lines, and may change the lines before it too.
    fn rewrite_latest_file(&mut self) {
        let run = self.runs.last_mut().unwrap();
        if self.random.bool() {
            run.lines = run.lines.iter().map(|line| line.replace("completed", "cancelled")).collect();
        }
        let end = self.random.usize(run.file.end - 3..run.file.end + 3);
        run.file.end = end.min(run.lines.len());
        run.sent = run.file.clone();
        run.disk.write(run.lines[run.file.clone()].concat());
        self.bench.poll(3);
    }

    fn assert_fresh_or_partial(&self, shown: &Report, status: &Status, fixtures: &mut Fixtures, seed: u64) {
        let name = shown.rows.first().map(|row| &row.text);
        for row in &shown.rows {
            assert_eq!(Some(&row.text), name, "seed {seed}: one run is made of two");
        }
        let number = name.map(|name| name.parse::<usize>().unwrap());
        match status {
            Status::Partial(_) => assert!(shown.warnings[0].message.contains("Only a part")),
            Status::Complete | Status::Following => {
                let Some(number) = number else { return };
                let run = &self.runs[number];
                // Events that were given while another run was loading went with that one.
                if number + 1 == self.runs.len() {
                    assert_eq!(shown, fixtures.fresh_report(run.lines[run.sent.clone()].concat()), "seed {seed}");
                }
                assert!(shown.rows.len() >= run.file.len() / 4 - 1, "seed {seed}");
            }
            Status::Loading => {}
        }
    }
}

fn name_of(status: &Status) -> &'static str {
    match status {
        Status::Complete => "Complete",
        Status::Following => "Following",
        Status::Loading => "Loading",
        Status::Partial(_) => "Partial",
    }
}

#[test]
fn after_any_series_of_inputs_the_run_is_a_fresh_read_of_those_accepted_or_says_that_it_is_partial() {
    let mut fixtures = Fixtures::default();
    let mut statuses_seen = BTreeSet::new();
    for seed in seeds(150) {
        let mut inputs = RandomInputs::new(seed);
        let mut shown = ShownReport::of(&inputs.bench.snapshot());
        for _ in 0..40 {
            inputs.give_one(&mut fixtures);
            shown.update(&inputs.bench.snapshot());
            let status = inputs.bench.published().status;
            statuses_seen.insert(name_of(&status));
            inputs.assert_fresh_or_partial(&shown.report, &status, &mut fixtures, seed);
        }
        inputs.bench.finish();
        for reply in inputs.replies {
            let is_accepted_or_dropped = matches!(reply.now_or_never(), Some(Ok(Ok(())) | Err(_)));
            assert!(is_accepted_or_dropped, "seed {seed}: events are still waiting");
        }
    }
    assert_eq!(Vec::from_iter(statuses_seen), ["Complete", "Following", "Loading", "Partial"]);
}

#[test]
fn a_wrong_file_stops_neither_a_load_nor_following() {
    let mut bench = Bench::new();
    let disk = Disk::of(text("large", 900));
    bench.open(&disk, true);
    bench.feed(&disk);
    for turns in [900, 901] {
        bench.open(&Disk::of(NOT_A_LOG), false);
        disk.write(text("large", turns));
        bench.poll(2);
        assert_eq!(bench.report(), report(text("large", turns)));
        assert_eq!(bench.published().status, Status::Following);
        assert!(bench.published().refusal.is_some());
    }
}

#[test]
fn a_file_that_is_missing_or_empty_at_first_is_waited_for() {
    let mut bench = Bench::new();
    let disk = Disk::default();
    bench.open(&disk, true);
    assert_eq!(bench.published().waiting_cause.unwrap().to_string(), "log: Missing.");
    disk.write("");
    bench.poll(1);
    assert_eq!(bench.published().waiting_cause.unwrap().to_string(), "log: The file is empty.");
    disk.write(text("late", 2));
    bench.poll(1);
    assert_eq!(bench.report(), report(text("late", 2)));
    assert_eq!(bench.published().waiting_cause, None);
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
        add_now(&mut bench, EventSide::Newer, &array);
        assert_eq!(bench.report(), report(&array));
        let (following, _) = opened(&array, true);
        assert_eq!(following.report(), report(&array));
    }
}

#[test]
fn a_load_that_fails_after_its_first_rows_gives_way_to_the_old_run_or_is_partial() {
    for (turns, is_kept) in [(2, true), (20_000, false)] {
        let mut bench = Bench::new();
        let old = bench.loader.open(OpenRequest::of(File::in_memory("", text("old", turns).into()))).reading;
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
        add_now(&mut bench, EventSide::Newer, &events);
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
    add_now(&mut bench, EventSide::Older, &lines[..4].concat());
    assert_eq!(bench.report()["summary"]["turns"], 3);
    assert!(bench.report()["warnings"].to_string().contains("gzip"));
}

#[test]
fn a_load_whose_future_is_dropped_is_partial() {
    let bench = Bench::new();
    let disk = Disk::of(text("run", 900));
    let load = bench.loader.open(OpenRequest::of(File::new("", disk.clone()))).reading;
    let mut load = Box::pin(load);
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
    let during_load = bench.loader.copy_snapshot();
    bench.finish();
    let length = bench.loader.begin_replay().unwrap();
    bench.loader.advance_replay(ReplayCommand { position: 2, speed: None, elapsed: 0.0 });
    assert_ne!(bench.report(), report(log));
    let nodes = [during_load, bench.loader.copy_snapshot()].map(|copy| copy.now_or_never().unwrap().unwrap().len());
    assert_eq!(nodes, [super::support::Session::of(log).snapshot.len(); 2]);
    bench.loader.advance_replay(ReplayCommand { position: length, speed: None, elapsed: 0.0 });
    assert_eq!(bench.report(), report(log));
}

#[test]
fn the_loader_is_settled_only_once_the_load_before_has_ended() {
    let mut bench = Bench::new();
    assert!(bench.loader.settled().now_or_never().is_some());
    bench.open(&Disk::of(text("a", 2)), false);
    let mut settled = Box::pin(bench.loader.settled());
    assert!(settled.as_mut().now_or_never().is_none());
    bench.finish();
    assert!(settled.now_or_never().is_some());
}
