//! The table of sessions, and the search across them.

use super::log::{EPOCH, Log, frame};
use super::support::Session;
use crate::derive::account::Account;
use crate::derive::cost::Prices;
use crate::derive::outcome::Outcome;
use crate::pace::run_without_pauses;
use crate::phrase::Language::English;
use crate::present::duration;
use crate::present::hits::Hits;
use crate::present::money::estimate;
use crate::present::overview::Overview;
use crate::present::table::{self, SessionColumn, SessionEntry, TableChoices};
use crate::present::totals::count;
use crate::read::limits::PIECE_BYTES;
use crate::read::prefilter::SearchPrefilter;
use crate::read::source::File;
use crate::snapshot::Instant;
use serde_json::json;
use std::sync::Arc;

const DAY: i64 = 86_400_000;

fn overview(log: &Log) -> Overview {
    let session = log.session();
    Overview::of(session.run(), &Account::of(session.run(), None), &Prices::default())
}

/// One call that takes the whole session, which begins on a day.
fn run(title: &str, day: i64, milliseconds: i64, tokens: Option<u64>) -> Arc<SessionEntry> {
    let mut log = Log::new();
    let start = day * DAY;
    log.turn(start).user(start, title).step(start).ask(start, &[("a", "bash")]);
    log.with("data.usage", tokens.map_or(json!(null), |tokens| json!({"inputTokens": tokens, "outputTokens": 0})));
    log.call(start, "a", "bash").result(start + milliseconds, "a", "").end(start + milliseconds, "completed");
    Arc::new(SessionEntry { id: title.into(), overview: overview(&log), ..SessionEntry::default() })
}

fn entries() -> Vec<Arc<SessionEntry>> {
    vec![
        run("Old and slow", 0, 9000, Some(10)),
        run("uncounted", 8, 2000, None),
        run("New and quick", 9, 1000, Some(30)),
    ]
}

fn titles(choices: &TableChoices) -> Vec<String> {
    let now = Instant::from_milliseconds((EPOCH + 10 * DAY) as f64).unwrap();
    choices
        .filter_and_sort(&entries(), &Default::default(), &Default::default(), now)
        .iter()
        .map(|entry| entry.title().into())
        .collect()
}

#[test]
fn an_overview_has_title_date_length_and_failures_and_comes_back_from_json() {
    let mut log = Log::begun();
    log.user(0, "Fix\nit").call(0, "a", "bash").failure(70, "a", "TIMEOUT").end(70, "completed");
    let own = overview(&log);
    assert_eq!(own.title, "Fix it");
    assert_eq!(own.totals.time().unwrap().value.milliseconds(), 70.0);
    assert_eq!(own.totals.failures().value, 1);
    assert_eq!(own.date.unwrap().nanoseconds(), EPOCH * 1_000_000);
    assert_eq!(own.totals.tokens(), None);
    assert_eq!(serde_json::from_str::<Overview>(&serde_json::to_string(&own).unwrap()).unwrap(), own);
    assert_eq!(overview(log.event(80, "session/title", json!({"title": "Named"}))).title, "Named");
}

#[test]
fn the_outcome_is_that_of_the_last_turn() {
    let ended = |reason| overview(Log::begun().end(5, "error").turn(9).step(9).end(20, reason)).outcome;
    let outcomes = [Outcome::Completed, Outcome::Failed, Outcome::Stopped, Outcome::Crashed];
    assert_eq!(["completed", "error", "aborted", "interrupted"].map(ended), outcomes.map(Some));
    assert_eq!(overview(&Log::begun()).outcome, Some(Outcome::Unfinished));
    assert_eq!(overview(&Log::new()).outcome, None);
}

#[test]
fn sorting_puts_the_unknown_last_either_way() {
    let mut choices = TableChoices::default();
    assert_eq!(titles(&choices), ["New and quick", "uncounted", "Old and slow"]);
    choices.sort_by(SessionColumn::Tokens);
    assert_eq!(titles(&choices), ["New and quick", "Old and slow", "uncounted"]);
    choices.sort_by(SessionColumn::Tokens);
    assert_eq!(titles(&choices), ["Old and slow", "New and quick", "uncounted"]);
}

#[test]
fn filters_keep_what_they_name() {
    assert_eq!(titles(&TableChoices { days: Some(7), ..TableChoices::default() }), ["New and quick", "uncounted"]);
    assert_eq!(titles(&TableChoices { search: "SLOW dsh".into(), ..TableChoices::default() }), ["Old and slow"]);
    assert_eq!(titles(&TableChoices { has_failures: true, ..TableChoices::default() }), [""; 0]);
}

#[test]
fn a_total_that_lacks_a_session_says_so() {
    let totals = table::totals(&entries());
    assert_eq!([duration::of(totals.time()), count(totals.tokens()), estimate(totals.cost())], ["12s", "≥40", "—"]);
}

fn passes(text: &str, bytes: impl Into<Vec<u8>>) -> bool {
    run_without_pauses(async |pace| {
        SearchPrefilter::new(text).may_be_in_files(&[File::in_memory("", bytes.into())], pace).await
    })
}

#[test]
fn the_prefilter_passes_every_file_in_which_a_search_finds_the_text() {
    for text in ["No such FILE", "say \"hi\"", "a\\b/c", "<b>&", "two\nlines", "结账失败", "ÉCHEC total", "😀", "𠀀"]
    {
        let log =
            Log::begun().call(0, "a", "bash").result(1, "a", &format!("before {} after", text.to_lowercase())).text();
        let escape = |character: char| match character {
            '<' | '&' | '\u{80}'.. => {
                character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04X}")).collect()
            }
            _ => character.to_string(),
        };
        let utf16: Vec<u8> = format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let escaped: String = log.chars().map(escape).collect();
        for bytes in [frame(&log), utf16, escaped.into(), log.into()] {
            let hits =
                run_without_pauses(async |pace| Hits::of(Session::of(&bytes).run(), text, 3, English, pace).await);
            assert_eq!(hits.count, 1, "{text}");
            assert_eq!(hits.first[0].index, Some(1), "{text}");
            assert!(passes(text, bytes), "{text}");
        }
    }
}

#[test]
fn the_prefilter_sees_across_pieces_and_stops_what_lacks_the_text() {
    for cut in 0..8 {
        assert!(passes("zeppelin", " ".repeat(PIECE_BYTES - cut) + "Zeppelin"));
    }
    assert!(!passes("zeppelin", Log::begun().user(0, "A zeppeli n \u{1b}").text()));
    assert!(!passes("结账", frame(Log::begun().user(0, "结 账").text())));
}
