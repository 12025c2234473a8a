//! Files as people save them give the clean file's result.

use super::host::{settled, under_one_parent};
use super::log::{Log, frame};
use super::packing::{Zip, gzip};
use super::support::{column, report};
use serde_json::json;

fn log() -> Log {
    let mut log = Log::new();
    log.turn(0).user(0, "中文 😀 {\"a\": [1]} ```").step(0).ask(5, &[("p", "run_code")]).call(5, "p", "run_code");
    log.start(10, "p", "a").settle(30, "p", "a").result(40, "p", "two\nlines").end(50, "completed");
    log
}

fn clean_files() -> impl Iterator<Item = String> {
    let own = [log().text(), under_one_parent(json!([settled("中文 😀", 10, 30)])) + "\n"];
    own.into_iter().chain(super::formats::ALL.map(String::from))
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn layouts(clean: &str) -> [(&'static str, String); 9] {
    let records = super::formats::records(clean);
    let pretty: String = records.iter().map(|record| format!("{record:#}\n")).collect();
    [
        ("as it is", clean.into()),
        ("blank lines", format!("\n \n{}", clean.replace('\n', "\n\n\t\n"))),
        ("no last newline", clean.trim_end().into()),
        ("indented", clean.lines().map(|line| format!("    {line}  \n")).collect()),
        ("jq", pretty.clone()),
        ("jq --slurp", format!("{:#}\n", json!(records))),
        ("jq --slurp --compact-output", json!(records).to_string()),
        ("a fence", format!("```jsonl\n{clean}```\n")),
        ("jq in a fence", format!("~~~\n{pretty}~~~")),
    ]
}

#[test]
fn every_layout_line_ending_and_encoding_reads_the_same() {
    for clean in clean_files() {
        let expected = report(&clean);
        for (layout, text) in layouts(&clean) {
            for text in [text.replace('\n', "\r\n"), text] {
                let marked = format!("\u{feff}{text}");
                for (encoding, bytes) in [
                    ("UTF-16 LE", utf16(&marked, u16::to_le_bytes)),
                    ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
                    ("UTF-16 with no mark", utf16(&text, u16::to_le_bytes)),
                    ("UTF-8 with a mark", marked.into_bytes()),
                    ("UTF-8", text.into_bytes()),
                ] {
                    assert_eq!(report(bytes), expected, "{layout}, {encoding}");
                }
            }
        }
    }
}

#[test]
fn packing_is_told_by_content_and_not_by_name() {
    for clean in clean_files() {
        let members: Vec<u8> = clean.as_bytes().chunks(70).flat_map(gzip).collect();
        let forms = [gzip(&clean), members, gzip(frame(&clean)), frame(utf16(&clean, u16::to_le_bytes))];
        let expected = report(&clean);
        for (index, packed) in forms.iter().enumerate() {
            assert_eq!(report(packed), expected, "form {index}");
            assert_eq!(report(Zip::Sized.of(&[("notes.txt", packed)])), expected, "form {index}, in a ZIP");
        }
    }
}

#[test]
fn text_around_a_paste_is_named_and_changes_nothing_else() {
    for clean in clean_files() {
        let mut pasted = report(format!("Here it is:\n{clean}Any idea?"));
        let last = clean.lines().count() + 2;
        assert_eq!(column(&pasted["warnings"], "line"), json!([1, last]));
        pasted["warnings"] = json!([]);
        assert_eq!(pasted, report(clean));
    }
}

#[test]
fn an_excerpt_needs_no_header() {
    let lines = log().written();
    assert_eq!(report(lines[1..].concat()), log().report());
    let excerpt = report(lines[5..9].concat());
    assert_eq!(column(&excerpt["rows"], "durationMs"), json!([35, 20]));
    assert_eq!(excerpt["warnings"], json!([]));
}
