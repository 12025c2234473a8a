//! Files to sessions: each session, request and call counts once, however many files hold it.

use super::cases::files;
use super::log::Log;
use super::support::{Session, column, in_repository, shared};
use crate::Error;
use crate::derive::Index;
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::totals::Totals;
use crate::error::error;
use crate::history::feed::Feed;
use crate::history::filter::SessionFilter;
use crate::history::{Cache, FigureMaker, History, LogFinder, SelectedSession, Survey, SurveyDetail, list};
use crate::pace::run_without_pauses;
use crate::phrase::Language::English;
use crate::present::comparison::{Comparison, ComparisonSide};
use crate::present::inherited::{copied_from, explanation};
use crate::present::overview::Overview;
use crate::present::{money, project, totals};
use crate::read::source::{File, Pieces, Source};
use futures::FutureExt;
use futures::future::{LocalBoxFuture, ready};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

fn history_with(files: Vec<File>, cache: Cache) -> History {
    run_without_pauses(async |pace| {
        let mut finder = LogFinder::new(files, cache);
        finder.look_at_all(pace).await;
        finder.history(pace).await
    })
}

pub fn history_of(files: Vec<File>) -> History {
    history_with(files, Cache::default())
}

pub fn read(chosen: &SelectedSession, apart_from: Option<&str>) -> Session {
    let snapshot = run_without_pauses(async |pace| chosen.read(apart_from, pace).await).unwrap().into_snapshot();
    Session { index: Index::of(&snapshot), snapshot }
}

fn choose(file: File, neighbours: Vec<File>) -> SelectedSession {
    run_without_pauses(async |pace| SelectedSession::named(file, neighbours, Cache::default(), pace).await)
}

pub fn named(file: File, neighbours: Vec<File>) -> Session {
    read(&choose(file, neighbours), None)
}

/// The `--json` list.
pub fn list_of(history: History, with_all: bool) -> Value {
    let history = Arc::new(history);
    let filter = SessionFilter::none();
    let entries = run_without_pauses(async |pace| {
        list::entries(&history, with_all, &filter, &Prices::default(), &|_| {}, pace).await
    });
    entries.map(|entry| serde_json::from_str::<Value>(&entry.unwrap()).unwrap()).collect()
}

/// The table's rows, by the index of each one's session.
pub fn rows_of(history: &Arc<History>, prices: &Prices) -> BTreeMap<usize, Overview> {
    let mut survey = Survey::new(
        history.clone(),
        history.family_indexes(),
        FigureMaker::new(prices.clone(), |_| 0),
        SurveyDetail::Row,
    );
    let mut rows = BTreeMap::new();
    while let Some(surveyed) = run_without_pauses(async |pace| survey.next(pace).await) {
        rows.insert(surveyed.session_index, surveyed.fill_in(Default::default()).overview);
    }
    rows
}

/// The totals at the foot of the table.
pub fn table_totals(history: History, prices: &Prices) -> Totals {
    rows_of(&Arc::new(history), prices).values().map(|row| row.totals).sum()
}

/// The count of calls as the foot of the table shows it.
fn total_calls_text(history: History) -> String {
    totals::count(Some(table_totals(history, &Prices::default()).calls()))
}

pub fn compared(base: &Session, other: &Session, prices: &Prices) -> Comparison {
    run_without_pauses(async |pace| {
        let sides =
            [ComparisonSide::of(base.run(), prices, pace).await, ComparisonSide::of(other.run(), prices, pace).await];
        Comparison::of(sides, pace).await
    })
}

/// The session that was resumed, and then the one that repeats it.
fn resumed_pair() -> [File; 2] {
    let folder = in_repository("tests/cases/claude/resume-copies-history");
    let names = ["5ee73762-baac-44eb-bfa0-532d7802860b.jsonl", "0199e84d-3337-47b1-89ac-439e6d5e285b.jsonl"];
    names.map(|name| files(&folder.join(name)).remove(0))
}

/// A log in which each turn makes one call. With a parent, it is a subagent's.
fn dsh_log(id: &str, parent: Option<&str>, turns: i64) -> Vec<u8> {
    let mut log = Log::new();
    log.with("id", id.into());
    if let Some(parent) = parent {
        log.with("parentSession", parent.into()).with("origin", "subagent".into());
    }
    for turn in 0..turns {
        let start = turn * 100;
        let call = format!("{id}-{turn}");
        log.turn(start).user(start, id).step(start).ask(start, &[(&call, "bash")]);
        log.call(start, &call, "bash").result(start + 50, &call, "").end(start + 50, "completed");
    }
    log.text().into()
}

#[test]
fn a_named_resume_shows_its_copies_as_inherited_and_says_from_where() {
    let [original, resumed] = resumed_pair();
    let alone = named(resumed.clone(), Vec::new()).report();
    assert_eq!(alone["summary"]["tokens"]["input"], 1400);

    let session = named(resumed, vec![original]);
    let report = session.report();
    assert_eq!(report["summary"]["tokens"]["input"], 700);
    assert_eq!(report["summary"]["inheritedFrom"], json!(["5ee73762-baac-44eb-bfa0-532d7802860b"]));
    assert_eq!(column(&report["rows"], "text"), column(&alone["rows"], "text"));
    assert_eq!(column(&report["rows"], "inherited"), json!([true, true, null, null]));
    assert!(explanation(&copied_from(session.run()).unwrap(), English).contains("5ee73762"));
}

#[test]
fn the_original_keeps_its_work_beside_its_resume() {
    let [original, resumed] = resumed_pair();
    assert_eq!(named(original.clone(), vec![resumed]).report(), named(original, Vec::new()).report());
}

#[test]
fn a_run_inherits_nothing_from_the_one_that_it_is_compared_with() {
    let [original, resumed] = resumed_pair();
    let base = choose(original.clone(), vec![resumed.clone()]);
    let other = read(&choose(resumed, vec![original]), Some(base.session_id()));
    assert_eq!(other.report()["summary"]["tokens"]["input"], 1400);
}

#[test]
fn a_folder_lists_the_fullest_copy_and_a_named_copy_is_shown_as_it_is() {
    let early = File::in_memory("a/session.jsonl", dsh_log("one", None, 1));
    let full = File::in_memory("backup/deep/session.jsonl", dsh_log("one", None, 3));
    let list = list_of(history_of(vec![early.clone(), full.clone()]), false);
    assert_eq!(column(&list, "path"), json!(["backup/deep/session.jsonl"]));
    assert_eq!(named(early, vec![full]).report()["summary"]["calls"], 1);
}

#[test]
fn listing_all_adds_children_and_copies_each_with_its_mark() {
    let folder = || {
        vec![
            File::in_memory("p/session.jsonl", dsh_log("parent", None, 1)),
            File::in_memory("c/session.jsonl", dsh_log("child", Some("parent"), 1)),
            File::in_memory("c/session (1).jsonl", dsh_log("child", Some("parent"), 1)),
        ]
    };
    assert_eq!(column(&list_of(history_of(folder()), false), "path"), json!(["p/session.jsonl"]));
    let all = list_of(history_of(folder()), true);
    assert_eq!(column(&all, "path"), json!(["p/session.jsonl", "c/session.jsonl", "c/session (1).jsonl"]));
    assert_eq!(column(&all, "parent"), json!([null, "p/session.jsonl", null]));
    assert_eq!(column(&all, "copyOf"), json!([null, null, "c/session.jsonl"]));
    assert_eq!(table_totals(history_of(folder()), &Prices::default()).calls().value, 2);
}

#[test]
fn a_damaged_file_has_a_row_and_leaves_the_others_untouched() {
    let folder = || {
        vec![
            File::in_memory("a.jsonl", dsh_log("a", None, 1)),
            File::in_memory("b.jsonl", dsh_log("b", None, 1)),
            File::in_memory("c.jsonl", b"not a log".into()),
        ]
    };
    let list = list_of(history_of(folder()), false);
    assert_eq!(list[0]["summary"], named(folder().remove(0), Vec::new()).report()["summary"]);
    assert_eq!(list[2]["path"], "c.jsonl");
    assert_eq!(list[2]["summary"], Value::Null);
    assert!(list[2]["error"].is_string());
    assert_eq!(total_calls_text(history_of(folder())), "≥2");
}

/// A file on disk that counts how often it is opened, and can be out of reach.
#[derive(Clone)]
struct WatchedFile {
    file: File,
    openings: Arc<AtomicUsize>,
    is_busy: Arc<AtomicBool>,
}

impl Source for WatchedFile {
    fn open(&self, range: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        self.openings.fetch_add(1, Ordering::Relaxed);
        if self.is_busy.load(Ordering::Relaxed) {
            return ready(Err(error!(Unavailable, "It is busy.", "正忙。"))).boxed_local();
        }
        self.file.source.open(range)
    }
}

impl WatchedFile {
    fn new(file: File) -> Self {
        Self { file, openings: Arc::default(), is_busy: Arc::default() }
    }

    fn on_disk(&self) -> File {
        File::on_disk(self.file.path.clone(), self.clone(), 1, None)
    }
}

#[test]
fn a_saved_cache_gives_the_same_list_with_no_file_opened_and_holds_no_reply() {
    let watched = resumed_pair().map(WatchedFile::new);
    let list = |cache: Cache| list_of(history_with(watched.iter().map(WatchedFile::on_disk).collect(), cache), false);
    let openings = || watched.iter().map(|file| file.openings.load(Ordering::Relaxed)).sum::<usize>();
    let cache = Cache::default();
    let fresh = list(cache.clone());
    let saved = cache.save().unwrap();
    let opened = openings();

    let loaded = Cache::load(&saved);
    assert_eq!(list(loaded.clone()), fresh);
    assert_eq!(openings(), opened);
    assert_eq!(loaded.save(), None);
    let reply = named(resumed_pair()[0].clone(), Vec::new()).report()["rows"][1]["text"].clone();
    assert_eq!(memchr::memmem::find(&saved, reply.as_str().unwrap().as_bytes()), None);
}

#[test]
fn a_file_that_could_not_be_read_for_a_moment_is_tried_again() {
    let watched = WatchedFile::new(File::in_memory("a.jsonl", dsh_log("a", None, 1)));
    let cache = Cache::default();
    let list = || list_of(history_with(vec![watched.on_disk()], cache.clone()), false);
    watched.is_busy.store(true, Ordering::Relaxed);
    assert_eq!(list()[0]["error"], "It is busy.");
    watched.is_busy.store(false, Ordering::Relaxed);
    assert_eq!(list()[0]["summary"]["calls"], 1);
}

#[test]
fn a_resume_that_comes_later_is_never_served_with_the_work_that_it_copied() {
    let [original, resumed] = resumed_pair();
    let cache = Cache::default();
    let mut feed = Feed::new(Prices::default(), SessionFilter::none());
    let mut inputs_served = Vec::new();
    let mut after = 0;
    for files in [vec![original.clone()], vec![resumed, original]] {
        feed.set_history(Arc::new(history_with(files, cache.clone())), 0);
        while feed.is_reading() {
            run_without_pauses(async |pace| feed.read_next(pace).await);
            let changes = feed.changes_after(after);
            after = changes.after;
            for entry in &changes.sessions {
                inputs_served.push(totals::count(entry.overview.totals.tokens_by_kind().input));
            }
        }
    }
    assert_eq!(inputs_served, ["700", "700"]);
    assert_eq!(feed.changes_after(after).progress.unread, 0);
}

#[test]
fn a_resume_inherits_even_if_its_original_was_read_for_something_else() {
    let mut files = resumed_pair().to_vec();
    for number in 0..20 {
        files.push(File::in_memory(format!("{number}.jsonl"), dsh_log(&number.to_string(), None, 1)));
    }
    let history = Arc::new(history_of(files));
    let mut survey = Survey::new(
        history.clone(),
        history.family_indexes(),
        FigureMaker::new(Prices::default(), |_| 0),
        SurveyDetail::Row,
    );
    // Another survey reads every session first.
    rows_of(&history, &Prices::default());
    let mut rows = BTreeMap::new();
    while let Some(surveyed) = run_without_pauses(async |pace| survey.next(pace).await) {
        rows.insert(surveyed.session_index, surveyed.fill_in(Default::default()).overview.totals);
    }
    assert_eq!(rows.into_values().sum::<Totals>().tokens_by_kind().input.unwrap().value, 1400);
}

#[test]
fn a_subagents_file_that_could_not_be_read_for_a_moment_is_tried_again() {
    let parent = WatchedFile::new(File::in_memory("p.jsonl", dsh_log("parent", None, 1)));
    let child = WatchedFile::new(File::in_memory("c.jsonl", dsh_log("child", Some("parent"), 1)));
    let cache = Cache::default();
    let history = || history_with(vec![parent.on_disk(), child.on_disk()], cache.clone());
    let first = history();
    child.is_busy.store(true, Ordering::Relaxed);
    assert_eq!(total_calls_text(first), "≥1");
    child.is_busy.store(false, Ordering::Relaxed);
    assert_eq!(total_calls_text(history()), "2");
}

#[test]
fn two_runs_of_one_session_with_no_stamps_both_count_and_a_copy_does_not() {
    let stream = |path: &str, reply: &str, output: u64| {
        let message = json!({"id": reply, "content": [{"type": "text", "text": "Done."}]});
        let lines = [
            json!({"type": "assistant", "session_id": "one", "message": message}),
            json!({"type": "result", "session_id": "one", "usage": {"input_tokens": 1, "output_tokens": output}}),
        ];
        File::in_memory(path, lines.map(|line| format!("{line}\n")).concat().into())
    };
    let files =
        vec![stream("a.jsonl", "first", 10), stream("b.jsonl", "second", 200), stream("copy/a.jsonl", "first", 10)];
    assert_eq!(table_totals(history_of(files), &Prices::default()).tokens_by_kind().output.unwrap().value, 210);
}

#[test]
fn a_file_that_was_never_written_leaves_the_totals_exact() {
    let files = vec![File::in_memory("a.jsonl", dsh_log("a", None, 1)), File::in_memory("b.jsonl", Vec::new())];
    assert_eq!(total_calls_text(history_of(files)), "1");
}

#[test]
fn a_project_goes_by_its_repository_and_is_made_distinct() {
    let expected = [
        ("/home/a/shop/.claude/worktrees/113", "shop"),
        ("/home/a/shop", "shop"),
        (r"C:\work\blog.worktrees\fix", "blog"),
        ("/runs/first/cwd", "first/cwd"),
        ("/runs/second/cwd", "second/cwd"),
        ("", ""),
    ];
    let names = project::short_names(expected.iter().map(|(folder, _)| *folder));
    assert_eq!(expected.map(|(folder, _)| (folder, &*names[folder])), expected);
}

#[test]
fn a_large_count_is_short_and_a_lower_bound_is_rounded_down() {
    let exact = |count| totals::short_count(Some(Figure::exact(count)));
    let at_least = |count| totals::short_count(Some(Figure::exact(count).at_least_if(true)));
    assert_eq!([99_999, 999_600, 13_860_000].map(exact), ["99,999", "1.0M", "13.9M"]);
    assert_eq!([999_600, 13_860_000, 2_460_000_000].map(at_least), ["≥999K", "≥13.8M", "≥2.4B"]);
}

/// Calls, input, cache read, cache written and output.
fn figures(totals: &Totals) -> [u64; 5] {
    let tokens = totals.tokens_by_kind();
    [Some(totals.calls()), tokens.input, tokens.cache_read, tokens.cache_write, tokens.output]
        .map(|figure| figure.unwrap().value)
}

#[test]
#[ignore = "needs ../shared"]
fn each_long_real_log_gives_its_figures() {
    let expected = [
        ("claude-code-interactive.jsonl", [150, 299, 38_333_399, 1_335_713, 193_110]),
        ("claude-code-cut-off.jsonl", [47, 46, 2_905_809, 119_636, 41_195]),
        ("pi.jsonl", [268, 910_869, 28_928_768, 0, 82_483]),
        ("codex.jsonl", [531, 1_705_365, 40_517_760, 0, 117_161]),
        // The last total, and the compaction after it.
        ("copilot-cli.jsonl", [206, 6_954 + 2, 6_079_080 + 14_777, 512_254 + 139_926, 172_609]),
        ("opencode.json", [131, 359_698, 8_782_848, 0, 60_381]),
        ("gemini-cli.json", [40, 249_925, 1_408_642, 0, 12_301]),
    ];
    let totals = |name| table_totals(history_of(files(&shared("real/long").join(name))), &Prices::default());
    assert_eq!(expected.map(|(name, _)| (name, figures(&totals(name)))), expected);
    assert!(totals("copilot-cli.jsonl").gaps.lacks_tokens());
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_history_of_ten_files_is_nine_sessions() {
    let history = || history_of(files(&shared("real/history")));
    let foot = table_totals(history(), &Prices::default());
    // A 593rd reply is the filler that a resume writes, for which no model was asked.
    assert_eq!(foot.requests().value, 592);
    assert_eq!(figures(&foot), [551, 42_469, 70_757_830, 1_562_603, 393_483]);
    assert_eq!(money::dollars(foot.cost().unwrap().value), "$83.25");
    let list = list_of(history(), false);
    let outputs =
        list.as_array().unwrap().iter().map(|entry| entry["summary"]["family"]["tokens"]["output"].as_u64().unwrap());
    assert_eq!(outputs.len(), 9);
    assert_eq!(outputs.sum::<u64>(), 393_483);
}
