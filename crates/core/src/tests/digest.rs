//! A run, a row and a finding as text to send on.

use super::cases::{files, open};
use super::log::Log;
use super::messy::messy_log;
use super::properties::seeds;
use super::sketch::Sketch;
use super::support::{Session, shared};
use crate::derive::cost::Prices;
use crate::pace::run_without_pauses;
use crate::phrase::Language::{self, Chinese, English};
use crate::present::digest::excerpt;
use crate::present::digest::summary::RunSummary;
use crate::present::digest::writing::MOST_LINES;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;

pub(super) fn digest(session: &Session, language: Language) -> RunSummary {
    run_without_pauses(async |pace| RunSummary::of(session.run(), &Prices::default(), |_| 3600, language, pace).await)
}

fn terminal(digest: &RunSummary) -> String {
    digest.text(crate::present::terminal::Terminal { has_colour: false })
}

/// A log with a failed call for each error. Each call takes a second.
fn failing(tool: &str, errors: impl IntoIterator<Item = String>) -> Log {
    let mut sketch = Sketch::new();
    for error in errors {
        sketch.call(1000, tool, &error, &error).log.with("data.error", json!({"name": "Error", "code": "FAILED"}));
    }
    sketch.log.end(sketch.now, "completed");
    sketch.log
}

fn assert_no_control(text: &str) {
    let is_control_or_bidi = |character: char| {
        (character.is_control() && !matches!(character, '\n' | '\t'))
            || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    assert!(!text.contains(is_control_or_bidi), "{text:?}");
}

/// The blocks and styles of some Markdown.
///
/// Panics on a kind that a digest never writes, and on text that an issue tracker would turn into a link.
fn checked_tags(markdown: &str) -> Vec<TagEnd> {
    assert_no_control(markdown);
    let mut tags = Vec::new();
    let mut is_fenced = false;
    for event in Parser::new_ext(markdown, Options::all()) {
        match event {
            Event::Start(
                tag @ (Tag::Heading { .. }
                | Tag::Paragraph
                | Tag::List(None)
                | Tag::Item
                | Tag::Strong
                | Tag::CodeBlock(_)),
            ) => {
                is_fenced = matches!(tag, Tag::CodeBlock(_));
                tags.push(tag.to_end());
            }
            Event::Text(text) => {
                let would_be_linked = ["#", "@", "://", "www."].iter().any(|sign| text.contains(sign));
                assert!(is_fenced || !would_be_linked, "{markdown}");
            }
            Event::Code(_) | Event::End(_) => {}
            other => panic!("{other:?} in {markdown}"),
        }
    }
    tags
}

#[test]
fn a_summary_gives_figures_and_failures_with_their_first_lines() {
    let session = failing("bash", ["No disk\nat all", "Locked", "No disk\nat all"].map(String::from)).session();
    let english = digest(&session, English);
    let chinese = terminal(&digest(&session, Chinese));
    let text = terminal(&english);
    for line in
        ["Time      3s", "Spent on  Tools 3s (100%)", "Calls     3", "Tokens    not logged", "3 failures", "  Locked"]
    {
        assert!(text.lines().any(|found| found == line), "{line} in {text}");
    }
    assert!(text.ends_with("(the last of 2 with this error)\n  No disk\n"), "{text}");
    assert!(english.markdown().ends_with("(the last of 2 with this error): `No disk`\n"));
    assert!(chinese.contains("\n时间  3s\n") && chinese.contains("\n3 次失败\n"), "{chinese}");
}

#[test]
fn a_summary_has_at_most_40_lines_and_counts_what_it_leaves_out() {
    let log = failing("bash", (0..100).map(|number| format!("Error {number}"))).text() + "{broken\n{}\n";
    let mut digest = digest(&Session::of(log), English);
    assert!(terminal(&digest).contains("≥100 failures\nLeft out: 93 earlier failures.\n"));
    assert!(terminal(&digest).contains("  Error 99\n\nReading gave "));

    // As many findings and gaps as there can be.
    digest.findings = vec!["A\nfinding".into(); 10];
    digest.gaps = vec!["A gap".into(); 2];
    let text = terminal(&digest);
    assert!(text.lines().count() <= MOST_LINES, "{text}");
    let left_out = 100 - text.matches("\n  Error ").count();
    assert!(text.contains(&format!("Left out: {left_out} earlier")), "{text}");
}

#[test]
fn a_summary_says_that_a_subagents_log_is_missing() {
    let launch = json!({"type": "tool_use", "id": "a", "name": "Task", "input": {"prompt": "Look"}});
    let result = json!({"type": "tool_result", "tool_use_id": "a", "content": "Done"});
    let line = |role: &str, content, second: u8| {
        let time = format!("2026-03-01T23:30:0{second}Z");
        let message = json!({"role": role, "content": content});
        json!({"type": role, "uuid": time, "sessionId": "s", "timestamp": time, "message": message}).to_string() + "\n"
    };
    let log = line("user", json!("Go"), 0) + &line("assistant", json!([launch]), 1) + &line("user", json!([result]), 2);
    let text = terminal(&digest(&Session::of(log), English));
    assert!(text.contains("The work of 1 subagent is left out, for want of a log."), "{text}");
    assert!(text.contains("2026-03-02 00:30"), "{text}");
}

#[test]
fn text_from_a_log_stays_text() {
    let tags_with = |text: &str| {
        let mut log = failing(text, vec![text.to_string(); 3]);
        let session = log.event(3000, "session/title", json!({"title": text})).session();
        let run = session.run();
        let id = session.cell(1);
        assert_no_control(&terminal(&digest(&session, English)));
        [English, Chinese].map(|language| {
            let finding = excerpt::of_finding(run, text, &[run.outline()[id].key], language);
            let summary = digest(&session, language).markdown();
            let row = excerpt::of_row(run, id, language);
            [summary, row, finding].map(|markdown| checked_tags(&markdown))
        })
    };
    let expected = tags_with("ordinary");
    let texts = [
        "\u{1b}[31mred\u{7}\u{9b}2J\rover \u{202e}back\u{200f}",
        "x <img src=x onerror=alert(1)> <!-- &amp;",
        "![a](https://example.com/a.png) [b]: c www.example.com @name #4 a@b.c",
        "**bold** _it_ __a__ ~~gone~~ $x$ ^up^ \\` `` (`) a`",
        "a\n```\n# out\n````\n~~~\n<b>",
        "# heading {#id}",
        "1. item",
        "1) item",
        "- [x] item",
        "+ item",
        "---",
        "- - -",
        "> quote",
        ": definition",
        "a | b\n-|-",
        "（`）`，*a*。",
    ];
    for text in texts {
        assert_eq!(tags_with(text), expected, "{text}");
    }
}

#[test]
fn a_row_gives_its_time_error_and_payloads_cut_to_a_stated_size() {
    let session = failing("probe", [format!("Too long\n{}", "字".repeat(5000))]).session();
    let text = excerpt::of_row(session.run(), session.cell(1), English);
    assert!(text.starts_with("### `#1 probe description: Too long"), "{text}");
    assert!(text.contains("- **Time** 1s\n- **Start** `2023-11-14T22:13:20.000Z`\n- **End** `"), "{text}");
    assert!(text.contains("- **Status** failed\n- **Error** `Too long`\n"), "{text}");
    let [head, tail] = [2991, 1000].map(|count| "字".repeat(count));
    assert!(text.ends_with(&format!("```text\nToo long\n{head}\n[… 1,009 characters left out …]\n{tail}\n```\n")));

    let session = Log::begun().call(0, "a", "probe").end(5, "completed").session();
    let text = excerpt::of_row(session.run(), session.cell(1), English);
    assert!(text.contains("- **Time** unknown. It never settled"), "{text}");
}

#[test]
fn a_finding_lists_its_first_rows_and_counts_the_rest() {
    let session = failing("probe", vec!["Locked".to_string(); 23]).session();
    let rows: Vec<_> = (1..=23).map(|number| session.run().outline()[session.cell(number)].key).collect();
    let text = excerpt::of_finding(session.run(), "#1 probe took 1.5s.", &rows, English);
    assert!(text.starts_with("`#1` probe took 1.5s.\n\nRun: "), "{text}");
    assert!(text.ends_with("- `#20 probe description: Locked` · 1s · `Locked`\n\nLeft out: 3 more rows.\n"), "{text}");
}

#[test]
fn any_run_fits_and_every_row_can_be_copied() {
    for session in seeds(30).map(|seed| messy_log(seed).session()) {
        let digest = digest(&session, English);
        assert!(terminal(&digest).lines().count() <= MOST_LINES);
        checked_tags(&digest.markdown());
        for id in session.run().outline().order() {
            checked_tags(&excerpt::of_row(session.run(), *id, English));
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn long_real_runs_fit() {
    for name in ["claude-code/long.jsonl", "codex/long.jsonl", "claude-code/project"] {
        let session = open(files(&shared("corpus").join(name))).unwrap();
        for digest in [English, Chinese].map(|language| digest(&session, language)) {
            assert!(terminal(&digest).lines().count() <= MOST_LINES, "{name}");
            let includes_subagents =
                ["subagents count here", "含子智能体"].iter().any(|words| digest.markdown().contains(words));
            assert_eq!(includes_subagents, name.ends_with("project"), "{name}");
            checked_tags(&digest.markdown());
        }
    }
}
