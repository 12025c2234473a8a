//! Search and filters.

use super::log::Log;
use super::messy::messy_log;
use super::properties::seeds;
use super::support::{Session, grow};
use crate::derive::account::Part;
use crate::derive::search::{Filters, Needle, Search};
use crate::snapshot::Length;
use serde_json::json;

/// The numbers of the cells found.
fn found(session: &Session, text: &str, filters: Filters) -> Vec<u32> {
    let run = session.run();
    let mut search = Search::new(text, filters);
    search.advance(run, || false);
    search.positions(run).iter().map(|position| run.outline()[run.outline().at(*position)].number).collect()
}

/// Runs a search to its end in the smallest slices, and returns how many there were.
fn finish_in_slices(search: &mut Search, session: &Session) -> usize {
    let mut slices = 0;
    loop {
        search.advance(session.run(), || true);
        slices += 1;
        if !search.has_work_left() {
            return slices;
        }
    }
}

#[test]
fn text_is_found_through_escapes_and_in_any_case() {
    let mut log = Log::begun();
    log.call(0, "a", "Bash").result(1, "a", "中文 École \"quoted\"");
    log.call(1, "b", "read").with("data.arguments", json!(r#"{"path": "\u4e2d\u6587"}"#)).result(2, "b", "");
    let session = Session::of(log.text().replace("中文", r"\u4e2d\u6587"));
    for (text, cells) in [("中文", &[1, 2][..]), ("bASH", &[1]), ("éCOLE", &[1]), ("\"quoted\"", &[1]), ("absent", &[])]
    {
        assert_eq!(found(&session, text, Filters::default()), cells, "{text}");
    }
    let hit = Needle::new("école").unwrap().ranges("İ ÉCOLE").remove(0);
    assert_eq!(&"İ ÉCOLE"[hit], "ÉCOLE");
}

#[test]
fn filters_keep_what_they_name() {
    let mut log = Log::begun();
    log.call(0, "a", "bash").call(0, "held", "read").result(900, "a", "no\n[exit code: 2]").result(901, "held", "");
    log.call(901, "c", "read").failure(950, "c", "TIMEOUT");
    let session = log.session();
    let none = Filters::default;
    assert_eq!(found(&session, "", Filters { failures: true, ..none() }), [3]);
    assert_eq!(found(&session, "", Filters { exits: true, ..none() }), [1]);
    assert_eq!(found(&session, "", Filters { tool: Some("read".into()), ..none() }), [2, 3]);
    assert_eq!(found(&session, "timeout", Filters { tool: Some("read".into()), ..none() }), [3]);
    assert_eq!(found(&session, "", Filters { slower_than: Some(Length::from_milliseconds(100)), ..none() }), [1]);
    assert_eq!(found(&session, "", Filters { on_chain: true, ..none() }), [0, 1, 3]);
}

#[test]
fn a_search_in_slices_finds_every_hit() {
    let mut log = Log::begun();
    for number in 0..30 {
        let ending = if number % 2 == 0 { "Hit" } else { "" };
        log.call(number, "a", "bash").result(number, "a", &("x".repeat(9000) + ending));
    }
    let session = log.session();
    let mut search = Search::new("hit", Filters::default());
    let slices = finish_in_slices(&mut search, &session);
    let expected: Vec<_> = (1..30).step_by(2).map(|cell| session.index.outline[session.cell(cell)].position).collect();
    assert_eq!(search.positions(session.run()), expected);
    assert!(slices > 2);
}

#[test]
fn a_search_that_follows_a_growing_log_finds_what_a_new_one_does() {
    for seed in seeds(25) {
        let log = messy_log(seed);
        let none = Filters::default;
        let whole = Session::of(log.text());
        let call = whole.ids().filter(|id| whole.snapshot[*id].call().is_some()).last();
        let key = call.map(|id| whole.index.outline[id].key);
        let filters = [
            Filters { failures: true, ..none() },
            Filters { slower_than: Some(Length::from_milliseconds(10)), ..none() },
            Filters { on_chain: true, ..none() },
            Filters { same_as: key, ..none() },
            Filters { within: key, ..none() },
        ];
        let parts = [Part::Retry, Part::Unattributed].map(|part| Filters { part: Some(part), ..none() });
        let queries = filters.into_iter().chain(parts).map(|filters| ("", filters)).chain([("中文", none())]);
        let mut searches: Vec<_> =
            queries.map(|(text, filters)| (Search::new(text, filters.clone()), text, filters)).collect();
        grow(log.written(), |session| {
            for (search, text, filters) in &mut searches {
                let run = session.run();
                let mut fresh = Search::new(text, filters.clone());
                search.advance(run, || false);
                fresh.advance(run, || false);
                assert_eq!(search.positions(run), fresh.positions(run), "seed {seed}: {text} {filters:?}");
            }
        });
    }
}

#[test]
fn arguments_that_end_in_the_word_image_are_no_picture() {
    let mut log = Log::program();
    log.start(0, "p", "s")
        .with("data.arguments", json!({"command": "docker build .", "description": "Build the image"}));
    assert_eq!(found(&log.session(), "docker", Filters::default()), [2]);
}

#[test]
fn hits_stay_while_another_snapshot_of_the_run_is_searched() {
    let mut log = Log::program();
    for number in 0..5000 {
        log.start(number, "p", &format!("sub {number}"));
    }
    let first = log.session();
    let second = log.session();
    let last_call = second.nodes().last().unwrap().call().unwrap();
    let tool = last_call.name.as_deref().map(Into::into);
    let mut search = Search::new("", Filters { tool, ..Filters::default() });
    search.advance(first.run(), || false);
    let before = search.positions(first.run()).to_vec();
    search.advance(second.run(), || true);
    assert!(!before.is_empty() && search.has_work_left());
    assert_eq!(search.positions(second.run()), before);
}

#[test]
fn a_huge_payload_is_searched_in_slices_with_no_hit_lost_or_made_at_a_cut() {
    let filler = "\u{1}\"\\ ".repeat(110_000);
    for shift in [0, 3, 7] {
        let text = format!("{}{filler}a \"Zeppelin\"{filler}", " ".repeat(shift));
        let session = Log::begun().call(0, "a", "bash").result(1, "a", &text).session();
        let mut search = Search::new("a \"zeppelin\"", Filters::default());
        let slices = finish_in_slices(&mut search, &session);
        assert!(slices > 4, "{slices}");
        assert!(search.excerpts(session.run(), session.cell(1), 1, 2)[0].contains("Zeppelin"));
        assert_eq!(found(&session, "0001", Filters::default()), [0_u32; 0]);
    }
}
