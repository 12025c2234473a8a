//! Properties of the totals, over the recordings of real agents: losses show, and copies count once.

use super::history::{history_of, list_of, read, rows_of, table_totals};
use super::log::frame;
use super::packing::Zip;
use super::support::{Session, in_repository};
use crate::derive::account::Account;
use crate::derive::compare::Measure;
use crate::derive::cost::Prices;
use crate::derive::figure::Figure;
use crate::derive::totals::{TokenFigures, Totals};
use crate::history::{History, SelectedSession};
use crate::pace::run_without_pauses;
use crate::phrase::Language::English;
use crate::present::comparison::limit::{Limit, LimitVerdict};
use crate::present::comparison::{Comparison, ComparisonSide};
use crate::present::digest::summary::RunSummary;
use crate::present::headline::Headline;
use crate::present::terminal::Terminal;
use crate::present::{duration, money, totals};
use crate::read::source::File;
use crate::snapshot::Bound;
use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

const MEASURES: [Measure; 4] = [Measure::Time, Measure::Tokens, Measure::Cost, Measure::Failures];
const DAMAGES_PER_RECORDING: usize = 24;

static RECORDINGS: LazyLock<Vec<Recording>> = LazyLock::new(read_recordings);

#[derive(Clone)]
struct RecordedLog {
    /// Within its recording.
    path: String,
    text: String,
}

struct Recording {
    name: String,
    /// The root's comes first.
    logs: Vec<RecordedLog>,
    session_ids: Vec<String>,
    prices: Prices,
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn read_recordings() -> Vec<Recording> {
    let top = in_repository("tests/agents/recordings");
    let mut recordings = Vec::new();
    for folder in sorted_entries(&top).iter().flat_map(|agent| sorted_entries(agent)) {
        let logs = logs_in(&folder);
        let history = history_of(files_of(&logs, ""));
        let root = open(&logs, &Prices::default()).unwrap();
        recordings.push(Recording {
            name: folder.strip_prefix(&top).unwrap().to_str().unwrap().into(),
            logs,
            session_ids: history.sessions.iter().map(|session| session.head.id.clone()).collect(),
            prices: prices_for(&root.session),
        });
    }
    assert!(recordings.len() > 50);
    recordings
}

/// The root's comes first.
fn logs_in(folder: &Path) -> Vec<RecordedLog> {
    let truth: Value = serde_json::from_slice(&std::fs::read(folder.join("truth.json")).unwrap()).unwrap();
    let mut logs = Vec::new();
    for file in super::cases::files(folder) {
        let path = Path::new(&file.path);
        if path.extension().unwrap() == "jsonl" {
            let text = std::fs::read_to_string(path).unwrap();
            logs.push(RecordedLog { path: path.strip_prefix(folder).unwrap().to_str().unwrap().into(), text });
        }
    }
    logs.sort_by_key(|log| (truth["logs"]["root"] != log.path, log.path.clone()));
    logs
}

fn files_of(logs: &[RecordedLog], folder: &str) -> Vec<File> {
    logs.iter().map(|log| File::in_memory(format!("{folder}/{}", log.path), log.text.clone().into())).collect()
}

/// The recordings' models are mocks, and some have no list price.
fn prices_for(session: &Session) -> Prices {
    let price = json!({"input_mtok": 3, "output_mtok": 15, "cache_read_mtok": 0.3, "cache_write_mtok": 4});
    let models =
        session.nodes().filter_map(|node| node.request()).map(|request| (request.model.to_string(), price.clone()));
    let table: serde_json::Map<String, Value> = models.collect();
    Prices::with_users_table(Some(&serde_json::to_vec(&table).unwrap())).unwrap()
}

/// The root session of a recording.
struct OpenedRoot {
    session: Session,
    /// From its row in the table.
    totals: Totals,
    /// The session as one side of a comparison.
    side: Arc<ComparisonSide>,
}

/// `None` if the root's log is refused.
fn open(logs: &[RecordedLog], prices: &Prices) -> Option<OpenedRoot> {
    let history = Arc::new(history_of(files_of(logs, "run")));
    let root_path = format!("run/{}", logs[0].path);
    let root = history.sessions.iter().position(|session| session.path() == root_path)?;
    if history.sessions[root].damage.is_some() {
        return None;
    }
    let row = rows_of(&history, prices).remove(&root)?;
    let session = read(&SelectedSession::InHistory(history, root), None);
    let side = run_without_pauses(async |pace| ComparisonSide::of(session.run(), prices, pace).await);
    Some(OpenedRoot { session, totals: row.totals, side })
}

fn compare(base: &OpenedRoot, other: &OpenedRoot) -> Comparison {
    run_without_pauses(async |pace| Comparison::of([base.side.clone(), other.side.clone()], pace).await)
}

/// The verdict of a limit that allows no growth.
fn verdict(comparison: &Comparison, measure: Measure) -> LimitVerdict {
    Limit { measure, percent: 0.0 }.judge_pair(comparison, Default::default()).verdict
}

#[test]
fn every_whole_recording_passes_all_four_limits_against_itself() {
    let mut faults = Vec::new();
    for Recording { name, logs, prices, .. } in RECORDINGS.iter() {
        let root = open(logs, prices).unwrap();
        let comparison = compare(&root, &root);
        let verdicts = MEASURES.map(|measure| verdict(&comparison, measure));
        let expected = match name.as_str() {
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
        if verdicts.map(|verdict| verdict == LimitVerdict::Within) != expected {
            faults.push(format!("{name}: {verdicts:?} with {:?}", root.totals.gaps));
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
fn assert_outputs_agree(root: &OpenedRoot, prices: &Prices, context: &str) {
    let run = root.session.run();
    let row = &root.totals;
    assert_eq!(Headline::of(run, &Account::of(run, None), prices).totals, *row, "{context}");
    assert_json_agrees(root, prices, context);

    let digest = run_without_pauses(async |pace| RunSummary::of(run, prices, |_| 0, English, pace).await);
    let text = digest.text(Terminal { has_colour: false });
    let written = [duration::of(row.time()), totals::count(row.tokens()), money::estimate(row.cost())];
    for figure in written.iter().filter(|figure| *figure != duration::DASH) {
        assert!(text.contains(&format!(" {figure}")), "{context}: {figure} is not in\n{text}");
    }
}

/// A total to six decimal places, so that those of different outputs can be compared.
#[derive(Debug, PartialEq)]
struct RoundedTotal {
    value: String,
    is_bound: bool,
}

fn rounded(value: f64, is_bound: bool) -> RoundedTotal {
    RoundedTotal { value: format!("{value:.6}"), is_bound }
}

/// Parses a report's summary, and skips the rest.
#[derive(Deserialize)]
struct SummaryOnly {
    summary: Value,
}

#[track_caller]
fn assert_json_agrees(root: &OpenedRoot, prices: &Prices, context: &str) {
    let report = crate::export::Export::Report(prices.clone()).write(root.session.run()).unwrap();
    let SummaryOnly { summary } = serde_json::from_str(&report).unwrap();
    let comparison = crate::export::comparison::json(&compare(root, root)).unwrap();
    let comparison: Value = serde_json::from_str(&comparison).unwrap();

    let family = &summary["family"];
    let kinds = ["input", "cacheRead", "cacheWrite", "output"].map(|kind| family["tokens"][kind].as_f64());
    let tokens = kinds.into_iter().flatten().reduce(|sum, count| sum + count);
    let reported = [
        ("time", summary["wallMs"].as_f64(), &summary["wallAtLeast"]),
        ("tokens", tokens, &family["tokensAtLeast"]),
        ("cost", family["cost"]["usd"].as_f64(), &family["cost"]["atLeast"]),
        ("failures", family["failures"].as_f64(), &family["failuresAtLeast"]),
    ];
    for (measure, (name, value, is_lower_bound)) in MEASURES.into_iter().zip(reported) {
        let unit = if measure == Measure::Time { 1e6 } else { 1.0 };
        let in_row = measure.of(&root.totals).map(|figure| rounded(figure.value / unit, figure.bound != Bound::Exact));
        let in_report = value.map(|value| rounded(value, *is_lower_bound == true));
        assert_eq!(in_report, in_row, "{context}: {name} in the report");
        let other = &comparison[name]["other"];
        let in_comparison = other["value"].as_f64().map(|value| rounded(value, other["bound"] != "exact"));
        assert_eq!(in_comparison, in_row, "{context}: {name} in the comparison");
    }
}

/// Half a line always shows. A whole line that is gone may leave a log that an agent could have written.
fn shows_loss(damage: Damage, damaged: &OpenedRoot, whole: &OpenedRoot) -> bool {
    matches!(damage, Damage::CutInside | Damage::Torn)
        || damaged.session.snapshot.warnings.total > whole.session.snapshot.warnings.total
        || damaged.totals.gaps.unended > whole.totals.gaps.unended
}

#[test]
fn where_a_log_shows_a_loss_no_total_that_differs_is_exact_and_no_limit_passes() {
    let mut random = Rng::with_seed(20);
    let mut faults = Vec::new();
    let mut losses_shown = 0;
    for Recording { name, logs, prices, .. } in RECORDINGS.iter() {
        let whole = open(logs, prices).unwrap();
        assert_outputs_agree(&whole, prices, name);
        for damage in Damage::ALL.into_iter().cycle().take(DAMAGES_PER_RECORDING) {
            let mut damaged_logs = logs.clone();
            let log = &mut damaged_logs[random.usize(..logs.len())];
            let line = random.usize(..log.text.lines().count());
            log.text = damage.apply(&log.text, line, &mut random);
            let context = format!("{name}/{}, {damage:?} at line {}", log.path, line + 1);
            // Damaged times lose only what the log itself lacks, which is the failed tries.
            let holds_work = !log.path.contains("times-");
            let Some(damaged) = open(&damaged_logs, prices) else { continue };
            assert_outputs_agree(&damaged, prices, &context);

            let is_shown = shows_loss(damage, &damaged, &whole);
            losses_shown += usize::from(is_shown);
            let comparison = compare(&whole, &damaged);
            for measure in MEASURES {
                let figure = measure.of(&damaged.totals);
                let whole_figure = measure.of(&whole.totals);
                let is_exact = figure.is_some_and(|figure| figure.bound == Bound::Exact);
                let differs = figure.map(|figure| figure.value) != whole_figure.map(|figure| figure.value);
                let passes = verdict(&comparison, measure) == LimitVerdict::Within;
                let hides_loss = if holds_work {
                    is_shown && ((is_exact && differs) || passes)
                } else {
                    is_exact && differs && measure != Measure::Failures
                };
                let passes_with_no_work = passes && !damaged.totals.has_work();
                if hides_loss || passes_with_no_work {
                    faults
                        .push(format!("{context}: {measure:?} is {figure:?}, and the whole log's is {whole_figure:?}"));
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
    let Recording { name, logs, .. } = recording;
    let RecordedLog { path, text } = &logs[random.usize(..logs.len())];
    let stem = path.trim_end_matches(".jsonl");
    let one = |path: String, bytes: Vec<u8>| vec![File::in_memory(path, bytes)];
    match random.usize(..7) {
        0 => files_of(logs, &format!("copy {number}/{name}")),
        1 => one(format!("{name}/{stem} ({number}).jsonl"), text.clone().into()),
        2 => one(format!("{name}/{stem} ({number}).jsonl.gz"), gzip(text)),
        3 => one(format!("packed {number}/{name}/{path}.zstd"), frame(text)),
        4 => {
            let entries: Vec<(&str, &str)> = logs.iter().map(|log| (log.path.as_str(), log.text.as_str())).collect();
            one(format!("archive {number}.zip"), Zip::ALL[random.usize(..Zip::ALL.len())].of(&entries))
        }
        5 => {
            let earlier: String = text.split_inclusive('\n').take(random.usize(1..=text.lines().count())).collect();
            one(format!("backup {number}/{name}/{path}"), earlier.into())
        }
        _ => files_of(&resumed(recording, number), &format!("resumed {number}/{name}")),
    }
}

/// Every session under a new id, with all its lines repeated, as a resume or a fork writes it.
fn resumed(recording: &Recording, number: usize) -> Vec<RecordedLog> {
    let mut logs = recording.logs.clone();
    for id in &recording.session_ids {
        let new_id = format!("{}{number:04}", &id[..id.len() - 4]);
        for log in &mut logs {
            log.path = log.path.replace(id, &new_id);
            log.text = log.text.replace(id, &new_id);
        }
    }
    logs
}

/// The totals of all the sessions in some files.
#[derive(Debug, PartialEq)]
struct GrandTotals {
    requests: Figure<u64>,
    calls: Figure<u64>,
    failures: Figure<u64>,
    tokens: TokenFigures,
    time: Option<Figure>,
    cost: String,
    /// Summed over the `--json` list. The rest are from the table's foot.
    listed_output_tokens: u64,
}

fn grand_totals(files: Vec<File>, prices: &Prices) -> GrandTotals {
    let for_table = history_of(files);
    // The list has a cache of its own, so that it takes no figure from the table.
    let mut for_list = History::default();
    for_list.sessions = for_table.sessions.clone();
    let foot = table_totals(for_table, prices);
    let list = list_of(for_list, false);
    let output_tokens = |entry: &Value| entry["summary"]["family"]["tokens"]["output"].as_u64();
    GrandTotals {
        requests: foot.requests(),
        calls: foot.calls(),
        failures: foot.failures(),
        tokens: foot.tokens_by_kind(),
        time: foot.time(),
        cost: money::estimate(foot.cost()),
        listed_output_tokens: list.as_array().unwrap().iter().filter_map(output_tokens).sum(),
    }
}

#[test]
fn copying_packing_and_resuming_at_random_change_no_total() {
    let mut random = Rng::with_seed(20);
    let mut faults = Vec::new();
    for recording in RECORDINGS.iter() {
        let originals = files_of(&recording.logs, &recording.name);
        let expected = grand_totals(originals.clone(), &recording.prices);
        for _ in 0..6 {
            let mut files = originals.clone();
            for number in 1..=random.usize(1..=4) {
                files.extend(copy_of(recording, number, &mut random));
            }
            random.shuffle(&mut files);
            let actual = grand_totals(files.clone(), &recording.prices);
            if actual != expected {
                let paths: Vec<&String> = files.iter().map(|file| &file.path).collect();
                faults.push(format!("{paths:?}\n  give {actual:?}\n  and not {expected:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
