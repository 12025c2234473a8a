//! Labels, changed files, diffs and Markdown.

use super::cases::case;
use super::log::Log;
use super::support::{column, report, shared};
use crate::derive::Shape;
use crate::phrase::Language::English;
use crate::present::diff::{DiffLine, DiffLineKind, lines};
use crate::present::markdown::{MAX_MARKDOWN_BYTES, MarkdownKind, MarkdownPiece, parse_markdown};
use crate::present::{duration, turn};
use crate::read::edits::{Edit, in_patch};
use crate::snapshot::Length;
use serde_json::{Value, json};

fn log_of(calls: &[(&str, Value)]) -> Log {
    let mut log = Log::begun();
    for (index, (name, arguments)) in calls.iter().enumerate() {
        log.call(0, &index.to_string(), name).with("data.arguments", json!(arguments.to_string()));
        log.result(0, &index.to_string(), "done");
    }
    log
}

/// The report, with `/home/shop` as the working folder.
fn report_in_folder(log: &Log) -> Value {
    report(log.text().replacen('{', r#"{"cwd":"/home/shop","#, 1))
}

#[test]
fn a_call_is_named_as_a_person_would() {
    let edit = json!({"file_path": "/home/shop/cart/total.ts", "old_string": "a\nb\nc", "new_string": "a\nB\nB2\nc"});
    let log = log_of(&[
        ("edit", edit),
        ("bash", json!({"description": "Test", "command": "cd /home/shop && npm test --\n  cart"})),
        ("grep", json!({"pattern": "Math.round", "path": "/home/shop/src"})),
        ("read", json!({"file_path": "/home/shopping/list.txt"})),
        ("run_code", json!({"code": "return 1", "description": "Count the carts"})),
        ("run_code", json!({"code": "\n// Sum them\nreturn 1"})),
        ("subagent", json!({"prompt": "Look at all of it", "description": "Survey"})),
        (
            "novel",
            json!({"city": "Oslo", "days": [1, 2], "todos": [{"id": "1", "content": "Pack a bag"}, {}], "none": []}),
        ),
        ("write", json!({"file_path": "notes.md", "content": "x".repeat(1 << 20)})),
    ]);
    let expected = [
        "edit  cart/total.ts  +2 −1",
        "bash  npm test -- ⏎ cart",
        "grep  Math.round  in src",
        "read  /home/shopping/list.txt",
        "run_code  Count the carts",
        "run_code  Sum them",
        "subagent  Survey",
        "novel  city: Oslo · days: 1, 2 · none: none · todos: Pack a bag (+1)",
        "write  notes.md",
    ];
    assert_eq!(column(&report_in_folder(&log)["rows"], "label"), json!(expected));
}

#[test]
fn a_failed_row_has_the_first_line_of_its_error() {
    let mut log = Log::begun();
    log.call(0, "a", "read")
        .result(1, "a", "\n<tool_use_error>No such file.</tool_use_error>\nAt all.")
        .with("data.error", json!({}));
    let log = log.text().replace(r#""isError":false"#, r#""isError":true"#);
    let rows = super::support::Session::of(log).rows(Shape::TRAJECTORY);
    assert_eq!(rows.iter().find(|row| row.failed).unwrap().error, "No such file.");
}

#[test]
fn changes_count_what_succeeded_and_say_what_is_not_known() {
    assert_eq!(
        case("dsh/edit-diff.jsonl").report()["changes"],
        json!([{"path": "note.txt", "added": 3, "removed": 1, "indexes": [2, 3]}])
    );
    let mut log = log_of(&[
        ("write", json!({"file_path": "a.txt", "content": "one\ntwo\n"})),
        ("bash", json!({"command": "rm b.txt"})),
    ]);
    log.call(0, "x", "edit")
        .with("data.arguments", json!(r#"{"file_path":"c.txt","old_string":"a","new_string":"b"}"#));
    log.failure(1, "x", "NOT_FOUND");
    assert_eq!(
        log.report()["changes"],
        json!([{"path": "a.txt", "added": 2, "removed": 0, "atLeast": true, "indexes": [1]}])
    );
}

#[test]
fn a_patch_gives_an_edit_for_each_hunk_of_each_file() {
    let patch = "*** Begin Patch\n*** Add File: a\n+1\n*** Update File: b\n@@ fn\n k\n-x\n+y\n@@\n+z\n*** Delete File: c\n*** End Patch";
    let edits = in_patch(patch)
        .into_iter()
        .map(|edit| format!("{} {:?} {:?} {}", edit.path, edit.old, edit.new, edit.is_partial));
    assert_eq!(
        edits.collect::<Vec<_>>(),
        [r#"a "" "1\n" false"#, r#"b "k\nx\n" "k\ny\n" false"#, r#"b "" "z\n" false"#, r#"c "" "" true"#]
    );
}

#[test]
fn a_diff_marks_the_words_that_changed_and_a_huge_one_is_not_made() {
    let edit = |old: &str, new: &str| Edit { old: old.into(), new: new.into(), ..Edit::default() };
    let found = lines(&edit("same\nlet total = round(sum)", "same\nlet total = floor(sum)")).unwrap();
    let marked = |line: &DiffLine| {
        let changed_pieces = line.pieces.iter().filter(|piece| piece.is_changed);
        let changed_text: String = changed_pieces.map(|piece| piece.text.as_str()).collect();
        (line.kind, changed_text)
    };
    let expected =
        [(DiffLineKind::Kept, ""), (DiffLineKind::Removed, "round(sum)"), (DiffLineKind::Added, "floor(sum)")];
    assert_eq!(found.iter().map(marked).collect::<Vec<_>>(), expected.map(|(change, text)| (change, text.to_string())));
    assert_eq!(lines(&edit(&"a\n".repeat(3000), &"b\n".repeat(3000))), None);
}

#[test]
fn markdown_links_only_to_the_web_and_keeps_markup_as_text() {
    fn links(pieces: &[MarkdownPiece]) -> Vec<String> {
        let links_in = |piece: &MarkdownPiece| match piece {
            MarkdownPiece::Group(MarkdownKind::Link(address), _) => vec![address.clone()],
            MarkdownPiece::Group(_, inside) => links(inside),
            MarkdownPiece::Text(_) => Vec::new(),
        };
        pieces.iter().flat_map(links_in).collect()
    }
    let source = "[a](https://a.example) [b](javascript:alert(1)) [c](//c.example) ![d](https://d.example/p.png) <data:x> <b>e</b>";
    assert_eq!(links(&parse_markdown(source).unwrap()), ["https://a.example"]);
    assert!(format!("{:?}", parse_markdown(source)).contains("<b>e</b>"));
    assert!(parse_markdown(&(">".repeat(3000) + "deep")).is_some());
    assert_eq!(parse_markdown(&"x".repeat(MAX_MARKDOWN_BYTES + 1)), None);
}

#[test]
fn a_step_has_a_header_only_if_it_has_a_message_or_nothing_else() {
    let mut log = Log::begun();
    log.ask(1, &[("a", "read")])
        .call(1, "a", "read")
        .result(2, "a", "")
        .end_step(2)
        .step(2)
        .say(3, "Done.")
        .end_step(3)
        .step(3);
    let names: Vec<_> = log.session().rows(Shape::TRAJECTORY).into_iter().map(|row| row.name).collect();
    assert_eq!(names, ["Turn 1", "read", "Step 2", "", "Step 3"]);
}

#[test]
fn a_turn_says_what_it_did() {
    let file = |name: &str| json!({"file_path": name, "old_string": "a", "new_string": "b"});
    let session = log_of(&[
        ("read", file("a")),
        ("read", file("a")),
        ("read", file("b")),
        ("edit", file("a")),
        ("bash", json!({})),
    ])
    .session();
    assert_eq!(
        turn::work_summary(session.run(), session.index.turns()[0], English),
        "read 2 files, edited 1, ran 1 command"
    );
}

#[test]
fn percentages_add_up_to_a_hundred() {
    assert_eq!(duration::percentages(&[335, 335, 330, 0].map(Length::from_milliseconds)), [34, 33, 33, 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn no_label_of_a_long_real_log_is_raw_json() {
    for name in [
        "claude-code/long.jsonl",
        "claude-code/subagents.jsonl",
        "codex/long.jsonl",
        "codex/editing.jsonl",
        "otel/jaeger.json",
        "dsh/question.jsonl",
    ] {
        let report = report(std::fs::read(shared(&format!("corpus/{name}"))).unwrap());
        for row in report["rows"].as_array().unwrap().iter().filter(|row| row["label"].is_string()) {
            let label = row["label"].as_str().unwrap();
            assert!(!label.contains("  {\"") && !label.contains(": [{"), "{name}: {label}");
        }
    }
}
