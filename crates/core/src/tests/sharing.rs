//! In an export, a log's text stays text, and is absent when payloads are left out.

use super::formats::{ALL, records, written};
use super::log::Log;
use super::messy::messy_log;
use super::properties::seeds;
use super::support::{Session, calls, column, report};
use crate::export::{Export, PageFiles, RUN_ELEMENT};
use crate::phrase::Language;
use crate::present::place::Scale;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

const MARKUP: &str = "</script><a b=\"'\\\">&lt;]]><!--";
const MARKER: &str = "zq7private";

#[derive(PartialEq)]
enum Payloads {
    Kept,
    LeftOut,
}

fn html(session: &Session, payloads: Payloads) -> String {
    let page_files = PageFiles { script: b"script".into(), module: b"module".into() };
    let export = Export::Html { page_files, with_payloads: payloads == Payloads::Kept, link: String::new() };
    export.write(session.run()).unwrap()
}

/// The stored snapshot inside an exported page.
fn embedded(html: &str) -> String {
    let (_, rest) = html.split_once(&format!("id=\"{RUN_ELEMENT}\">")).unwrap();
    let (encoded, _) = rest.split_once('<').unwrap();
    String::from_utf8(STANDARD.decode(encoded).unwrap()).unwrap()
}

fn with_text(text: &str) -> Session {
    let mut log = Log::new();
    log.turn(0).user(0, text).step(0).ask(5, &[("p", text)]).call(5, "p", text);
    log.start(10, "p", text).settle(30, "p", text).result(40, "p", text).end(50, "completed");
    let mut session = log.session();
    session.snapshot.about.title = text.into();
    session
}

#[test]
fn an_svg_is_well_formed_whatever_the_text() {
    for text in [MARKUP, "\0\u{1}\u{b}\u{1b}[31m\u{fffe}\u{ffff}"] {
        for scale in [Scale::Dispatch, Scale::Clock] {
            let export = Export::Svg { turn: None, scale: Some(scale), language: Language::English };
            let svg = export.write(with_text(text).run()).unwrap();
            let document = roxmltree::Document::parse(&svg).unwrap();
            let own = ["svg", "style", "pattern", "clipPath", "rect", "g", "text", "tspan", "title"];
            let mut elements = document.descendants().filter(|node| node.is_element());
            assert!(elements.all(|node| own.contains(&node.tag_name().name())));
            assert!(text != MARKUP || document.descendants().any(|node| node.text() == Some(MARKUP)), "{svg}");
        }
    }
}

#[test]
fn markup_comes_back_as_it_was_from_chrome_the_snapshot_and_the_report() {
    let session = with_text(MARKUP);
    let chrome = records(&Export::Chrome.write(session.run()).unwrap()).remove(0);
    assert!(chrome["traceEvents"].as_array().unwrap().iter().any(|event| event["name"] == MARKUP));
    let snapshot = Export::Snapshot.write(session.run()).unwrap();
    assert_eq!(Session::of(&snapshot).results()[0], MARKUP);
    let html = html(&session, Payloads::Kept);
    assert_eq!(html.matches("</script>").count(), 3);
    assert_eq!(embedded(&html), snapshot);
}

/// Adds the marker to every string but tool names, stamps, and the words that give a log its structure.
fn plant_marker(value: &mut Value, field: &str) {
    let structure = "name tool toolName operationName type subtype role kind status key refType timestamp startTimeUnixNano \
        endTimeUnixNano intValue format stamps created timing start end purpose";
    let is_operation = ["gen_ai.operation.name", "openinference.span.kind"]
        .iter()
        .any(|key| value.get("key").is_some_and(|own| own == key));
    match value {
        Value::String(text) if !structure.split_whitespace().any(|kept| kept == field) => *text += MARKER,
        Value::Array(items) => items.iter_mut().for_each(|item| plant_marker(item, field)),
        Value::Object(fields) if !is_operation => {
            fields.iter_mut().for_each(|(field, value)| plant_marker(value, field))
        }
        _ => {}
    }
}

#[test]
fn without_payloads_no_text_of_the_log_is_in_the_report() {
    let logs = seeds(20).map(|seed| messy_log(seed).text());
    for (index, log) in ALL.map(String::from).into_iter().chain(logs).enumerate() {
        let mut records = records(&log);
        records.iter_mut().for_each(|record| plant_marker(record, ""));
        // A warning would quote this.
        let text = written(&records) + &format!("{MARKER}\n");
        let session = Session::of(&text);
        assert!(embedded(&html(&session, Payloads::Kept)).contains(MARKER), "log {index}");
        let bare = html(&session, Payloads::LeftOut);
        let bare_snapshot = embedded(&bare);
        assert!(!bare.contains(MARKER) && !bare_snapshot.contains(MARKER), "log {index}: {bare_snapshot}");
        let kept = report(bare_snapshot);
        let whole = report(&text);
        let kept_calls = calls(&kept);
        let whole_calls = calls(&whole);
        for (kept, whole) in kept_calls.as_array().unwrap().iter().zip(whole_calls.as_array().unwrap()) {
            assert!(kept["name"] == whole["name"] || kept["name"] == "span", "log {index}");
        }
        for field in ["kind", "timing", "durationMs", "atMost", "isError"] {
            assert_eq!(column(&kept_calls, field), column(&whole_calls, field), "log {index}: {field}");
        }
        for field in ["turns", "steps", "tokens", "failures", "wallMs", "time"] {
            assert_eq!(kept["summary"][field], whole["summary"][field], "log {index}: {field}");
        }
    }
}

#[test]
fn without_payloads_a_trace_keeps_only_the_names_of_tools_and_warnings_are_counted() {
    fn span(id: &str, parent: &str, name: &str, attributes: Value) -> Value {
        json!({"traceId": "t", "spanId": id, "parentSpanId": parent, "name": name, "attributes": attributes})
    }
    let tool = json!([{"key": "gen_ai.operation.name", "value": {"stringValue": "execute_tool"}}]);
    let spans = [
        span("a", "", "execute_tool lookup", tool.clone()),
        span("b", "a", "SELECT * FROM salaries", Value::Null),
        span("c", "a", "salaries", Value::Null),
        span("d", "a", "GET /people/7", tool),
    ];
    let trace = json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]});
    let session = Session::of(format!("{trace}\nnot JSON\n"));
    let kept = report(embedded(&html(&session, Payloads::LeftOut)));
    assert_eq!(column(&calls(&kept), "name"), json!(["lookup", "span", "span", "span"]));
    assert_eq!(kept["warnings"][0]["message"], "The text of 1 warning was left out with the payloads.");
}
