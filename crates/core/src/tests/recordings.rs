//! Properties of the totals, over the recordings of real agents: losses show, and copies count once.

use super::history::{compared, foot_of, history_of, list_of, read, rows_of};
use super::log::frame;
use super::packing::Zip;
use super::support::{Session, in_repository};
use crate::derive::account::Account;
use crate::derive::compare::Measure;
use crate::derive::cost::Prices;
use crate::derive::totals::Totals;
use crate::history::Chosen;
use crate::pace::at_once;
use crate::phrase::Language::English;
use crate::present::comparison::limit::{Limit, Verdict};
use crate::present::digest::summary::Digest;
use crate::present::headline::Headline;
use crate::present::terminal::Terminal;
use crate::present::{duration, money, totals};
use crate::read::source::File;
use crate::snapshot::Bound;
use fastrand::Rng;
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MEASURES: [Measure; 4] = [Measure::Time, Measure::Tokens, Measure::Cost, Measure::Failures];
const DAMAGES_PER_RECORDING: usize = 24;

/// Each log's path within its recording, and its text.
type Logs = Vec<(String, String)>;

struct Recording {
    name: String,
    /// The root's comes first.
    logs: Logs,
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn recordings() -> Vec<Recording> {
    let top = in_repository("tests/agents/recordings");
    let recording = |folder: PathBuf| {
        let truth: Value = serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
        let paths = super::cases::files(&folder).into_iter().map(|file| PathBuf::from(file.path));
        let log = |path: PathBuf| {
            (path.strip_prefix(&folder).unwrap().to_str().unwrap().into(), std::fs::read_to_string(&path).unwrap())
        };
        let mut logs: Logs = paths.filter(|path| path.extension().unwrap() == "jsonl").map(log).collect();
        logs.sort_by_key(|(path, _)| (truth["logs"]["root"] != **path, path.clone()));
        Recording { name: folder.strip_prefix(&top).unwrap().to_str().unwrap().into(), logs }
    };
    let all: Vec<Recording> =
        sorted_entries(&top).iter().flat_map(|agent| sorted_entries(agent)).map(recording).collect();
    assert!(all.len() > 50);
    all
}

fn files_of(logs: &Logs, folder: &str) -> Vec<File> {
    logs.iter().map(|(path, text)| File::in_memory(format!("{folder}/{path}"), text.clone().into())).collect()
}

/// The recordings' models are mocks, and some have no list price.
fn prices_for(session: &Session) -> Prices {
    let price = json!({"input_mtok": 3, "output_mtok": 15, "cache_read_mtok": 0.3, "cache_write_mtok": 4});
    let models =
        session.nodes().filter_map(|node| node.request()).map(|request| (request.model.to_string(), price.clone()));
    let table: serde_json::Map<String, Value> = models.collect();
    Prices::given(Some(&serde_json::to_vec(&table).unwrap())).unwrap()
}

/// The root's session, with its row in the table. `None` if the root's log is refused.
fn open(logs: &Logs, prices: &Prices) -> Option<(Session, Totals)> {
    let history = Arc::new(history_of(files_of(logs, "run")));
    let root = history.sessions.iter().position(|session| session.path() == format!("run/{}", logs[0].0))?;
    if history.sessions[root].damage.is_some() {
        return None;
    }
    let row = rows_of(&history, prices).remove(&root)?;
    Some((read(&Chosen::Among(history, root), None), row.totals))
}

fn verdict(base: &Session, other: &Session, measure: Measure, prices: &Prices) -> Verdict {
    Limit { measure, percent: 0.0 }.verdict(&compared(base, other, prices))
}

#[test]
fn every_whole_recording_passes_all_four_limits_against_itself() {
    let mut faults = Vec::new();
    for Recording { name, logs } in recordings() {
        let (session, totals) = open(&logs, &Prices::default()).unwrap();
        let prices = prices_for(&session);
        let verdicts = MEASURES.map(|measure| verdict(&session, &session, measure, &prices));
        let expected = match &*name {
            // The agent was killed in these, so some of their work has no end.
            name if name.ends_with("kill-and-resume") => [false; 4],
            // These agents log a compaction without its tokens, its length, or either.
            "claude-code-terminal/compaction-and-resume" | "gemini-cli-terminal/automatic-compaction" => {
                [true, false, false, true]
            }
            "pi-terminal/compaction-and-resume" => [false, true, true, true],
            "gemini-cli-terminal/compaction-and-resume" => [false, false, false, true],
            // OpenCode 1 logs no tokens for a step that a person stops.
            "opencode-terminal/interrupt" => [true, false, false, true],
            _ => [true; 4],
        };
        if verdicts.map(|verdict| verdict == Verdict::Within) != expected {
            faults.push(format!("{name}: {verdicts:?} with {:?}", totals.gaps));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Damage {
    /// The log ends before this line.
    Cut,
    /// The log ends in the middle of this line.
    CutInside,
    /// The rest of this line is lost, and the log goes on.
    Torn,
    Removed,
}

impl Damage {
    const ALL: [Self; 4] = [Self::Cut, Self::CutInside, Self::Torn, Self::Removed];

    fn apply(self, text: &str, line: usize, random: &mut Rng) -> String {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let before = lines[..line].concat();
        let after = lines[line + 1..].concat();
        let characters = lines[line].trim_end().chars();
        let start: String = characters.clone().take(random.usize(1..characters.count())).collect();
        match self {
            Self::Cut => before,
            Self::CutInside => before + &start,
            Self::Torn => format!("{before}{start}\n{after}"),
            Self::Removed => before + &after,
        }
    }
}

/// Asserts that the header, the summary, the JSON and the comparison give the row's totals, with the same bounds.
#[track_caller]
fn assert_outputs_agree(session: &Session, row: &Totals, prices: &Prices, place: &str) {
    let run = session.run();
    assert_eq!(Headline::of(run, &Account::of(run, None), prices).totals, *row, "{place}");

    let report = crate::export::Export::Report(prices.clone()).write(run).unwrap();
    let summary = &serde_json::from_str::<Value>(&report).unwrap()["summary"];
    let family = &summary["family"];
    let comparison: Value =
        serde_json::from_str(&crate::export::comparison::json(&compared(session, session, prices)).unwrap()).unwrap();
    let kinds = ["input", "cacheRead", "cacheWrite", "output"].map(|kind| family["tokens"][kind].as_f64());
    let reported = [
        ("time", summary["wallMs"].as_f64(), &summary["wallAtLeast"]),
        ("tokens", kinds.into_iter().flatten().reduce(|sum, count| sum + count), &family["tokensAtLeast"]),
        ("cost", family["cost"]["usd"].as_f64(), &family["cost"]["atLeast"]),
        ("failures", family["failures"].as_f64(), &family["failuresAtLeast"]),
    ];
    for (measure, (name, value, is_lower_bound)) in MEASURES.into_iter().zip(reported) {
        let unit = if measure == Measure::Time { 1e6 } else { 1.0 };
        let expected =
            measure.of(row).map(|figure| (format!("{:.6}", figure.value / unit), figure.bound != Bound::Exact));
        assert_eq!(
            value.map(|value| (format!("{value:.6}"), *is_lower_bound == true)),
            expected,
            "{place}: {name} in the report"
        );
        let other = &comparison[name]["other"];
        let compared = other["value"].as_f64().map(|value| (format!("{value:.6}"), other["bound"] != "exact"));
        assert_eq!(compared, expected, "{place}: {name} in the comparison");
    }

    let digest = at_once(async |pace| Digest::of(run, prices, |_| 0, English, pace).await);
    let text = digest.text(Terminal { has_colour: false });
    let written = [duration::of(row.time()), totals::count(row.tokens()), money::estimate(row.cost())];
    for figure in written.iter().filter(|figure| *figure != duration::DASH) {
        assert!(text.contains(&format!(" {figure}")), "{place}: {figure} is not in\n{text}");
    }
}

#[test]
fn where_a_log_shows_a_loss_no_total_that_differs_is_exact_and_no_limit_passes() {
    let mut random = Rng::with_seed(20);
    let mut faults = Vec::new();
    let mut losses_shown = 0;
    for Recording { name, logs } in recordings() {
        let prices = prices_for(&open(&logs, &Prices::default()).unwrap().0);
        let (whole, whole_totals) = open(&logs, &prices).unwrap();
        assert_outputs_agree(&whole, &whole_totals, &prices, &name);
        for damage in Damage::ALL.into_iter().cycle().take(DAMAGES_PER_RECORDING) {
            let mut damaged = logs.clone();
            let (path, text) = &mut damaged[random.usize(..logs.len())];
            let line = random.usize(..text.lines().count());
            *text = damage.apply(text, line, &mut random);
            let place = format!("{name}/{path}, {damage:?} at line {}", line + 1);
            let Some((session, totals)) = open(&damaged, &prices) else { continue };
            assert_outputs_agree(&session, &totals, &prices, &place);

            // Half a line always shows. A whole line that is gone may leave a log that an agent could have written.
            let is_shown = matches!(damage, Damage::CutInside | Damage::Torn)
                || session.snapshot.warnings.total > whole.snapshot.warnings.total
                || totals.gaps.unended > whole_totals.gaps.unended;
            losses_shown += usize::from(is_shown);
            for measure in MEASURES {
                let figure = measure.of(&totals);
                let is_false = figure.is_some_and(|figure| figure.bound == Bound::Exact)
                    && figure.map(|figure| figure.value) != measure.of(&whole_totals).map(|whole| whole.value);
                let passes = verdict(&whole, &session, measure, &prices) == Verdict::Within;
                if (is_shown && (is_false || passes)) || (passes && !totals.has_work()) {
                    faults.push(format!(
                        "{place}: {measure:?} is {figure:?}, and the whole log's is {:?}",
                        measure.of(&whole_totals)
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty() && losses_shown > 1000, "{losses_shown} losses were shown\n{}", faults.join("\n"));
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// The same work again, in one of the ways that people and agents make it. `number` keeps the paths apart.
fn copy_of(recording: &Recording, number: usize, random: &mut Rng) -> Vec<File> {
    let Recording { name, logs } = recording;
    let (path, text) = &logs[random.usize(..logs.len())];
    let stem = path.trim_end_matches(".jsonl");
    let one = |path: String, bytes: Vec<u8>| vec![File::in_memory(path, bytes)];
    match random.usize(..7) {
        0 => files_of(logs, &format!("copy {number}/{name}")),
        1 => one(format!("{name}/{stem} ({number}).jsonl"), text.clone().into()),
        2 => one(format!("{name}/{stem} ({number}).jsonl.gz"), gzip(text)),
        3 => one(format!("packed {number}/{name}/{path}.zstd"), frame(text)),
        4 => {
            let entries: Vec<(&str, &str)> = logs.iter().map(|(path, text)| (&**path, &**text)).collect();
            one(format!("archive {number}.zip"), Zip::ALL[random.usize(..Zip::ALL.len())].of(&entries))
        }
        5 => {
            let earlier: String = text.split_inclusive('\n').take(random.usize(1..=text.lines().count())).collect();
            one(format!("backup {number}/{name}/{path}"), earlier.into())
        }
        _ => files_of(&resumed(logs, number), &format!("resumed {number}/{name}")),
    }
}

/// Every session under a new id, with all its lines repeated, as a resume or a fork writes it.
fn resumed(logs: &Logs, number: usize) -> Logs {
    let history = history_of(files_of(logs, ""));
    let mut renamed = logs.clone();
    for id in history.sessions.iter().map(|session| &session.head.id) {
        let new_id = format!("{}{number:04}", &id[..id.len() - 4]);
        for (path, text) in &mut renamed {
            *path = path.replace(id, &new_id);
            *text = text.replace(id, &new_id);
        }
    }
    renamed
}

#[test]
fn copying_packing_and_resuming_at_random_change_no_total() {
    let mut random = Rng::with_seed(20);
    let mut faults = Vec::new();
    for recording in recordings() {
        let prices = prices_for(&open(&recording.logs, &Prices::default()).unwrap().0);
        let originals = || files_of(&recording.logs, &recording.name);
        let figures = |files: &[File]| {
            let foot = foot_of(history_of(files.to_vec()), &prices);
            let list = list_of(history_of(files.to_vec()), false);
            let outputs =
                list.as_array().unwrap().iter().map(|entry| entry["summary"]["family"]["tokens"]["output"].as_u64());
            let counts = (foot.requests(), foot.calls(), foot.failures(), foot.tokens_by_kind());
            (counts, foot.time(), money::estimate(foot.cost()), outputs.flatten().sum::<u64>())
        };
        let expected = figures(&originals());
        for _ in 0..6 {
            let mut files = originals();
            for number in 1..=random.usize(1..=4) {
                files.extend(copy_of(&recording, number, &mut random));
            }
            random.shuffle(&mut files);
            let actual = figures(&files);
            if actual != expected {
                let paths: Vec<&String> = files.iter().map(|file| &file.path).collect();
                faults.push(format!("{paths:?}\n  give {actual:?}\n  and not {expected:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
