//! In an export, a log's text stays text, and is absent when payloads are left out.

use super::formats::{ALL, records, written};
use super::log::Log;
use super::messy::messy_log;
use super::properties::seeds;
use super::support::{Session, calls, column, report};
use crate::export::{Export, RUN_ELEMENT, Viewer};
use crate::phrase::Language;
use crate::present::place::Scale;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

const MARKUP: &str = "</script><a b=\"'\\\">&lt;]]><!--";
const MARKER: &str = "zq7private";

fn html(session: &Session, with_payloads: bool) -> String {
    Export::Html {
        viewer: Viewer { script: b"script".into(), module: b"module".into() },
        with_payloads,
        link: String::new(),
    }
    .write(session.run())
    .unwrap()
}

fn embedded(html: &str) -> String {
    let (_, rest) = html.split_once(&format!("id=\"{RUN_ELEMENT}\">")).unwrap();
    String::from_utf8(STANDARD.decode(rest.split_once('<').unwrap().0).unwrap()).unwrap()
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
            assert!(
                document
                    .descendants()
                    .filter(|node| node.is_element())
                    .all(|node| own.contains(&node.tag_name().name()))
            );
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
    let html = html(&session, true);
    assert_eq!((html.matches("</script>").count(), embedded(&html)), (3, snapshot));
}

/// Adds the marker to every string but tool names, stamps, and the words that give a log its structure.
fn plant(value: &mut Value, field: &str) {
    let structure = "name tool toolName operationName type subtype role kind status key refType timestamp startTimeUnixNano \
        endTimeUnixNano intValue format stamps created timing start end purpose";
    let is_operation = ["gen_ai.operation.name", "openinference.span.kind"]
        .iter()
        .any(|key| value.get("key").is_some_and(|own| own == key));
    match value {
        Value::String(text) if !structure.split_whitespace().any(|kept| kept == field) => *text += MARKER,
        Value::Array(items) => items.iter_mut().for_each(|item| plant(item, field)),
        Value::Object(fields) if !is_operation => fields.iter_mut().for_each(|(field, value)| plant(value, field)),
        _ => {}
    }
}

#[test]
fn without_payloads_no_text_of_the_log_is_in_the_report() {
    let logs = seeds(20).map(|seed| messy_log(seed).text());
    for (place, log) in ALL.map(String::from).into_iter().chain(logs).enumerate() {
        let mut records = records(&log);
        records.iter_mut().for_each(|record| plant(record, ""));
        // A warning would quote this.
        let text = written(&records) + &format!("{MARKER}\n");
        let session = Session::of(&text);
        assert!(embedded(&html(&session, true)).contains(MARKER), "log {place}");
        let bare = html(&session, false);
        assert!(!bare.contains(MARKER) && !embedded(&bare).contains(MARKER), "log {place}: {}", embedded(&bare));
        let kept = report(embedded(&bare));
        let whole = report(&text);
        let names = calls(&kept)
            .as_array()
            .unwrap()
            .iter()
            .zip(calls(&whole).as_array().unwrap())
            .all(|(kept, whole)| kept["name"] == whole["name"] || kept["name"] == "span");
        assert!(names, "log {place}");
        for field in ["kind", "timing", "durationMs", "atMost", "isError"] {
            assert_eq!(column(&calls(&kept), field), column(&calls(&whole), field), "log {place}: {field}");
        }
        for field in ["turns", "steps", "tokens", "failures", "wallMs", "time"] {
            assert_eq!(kept["summary"][field], whole["summary"][field], "log {place}: {field}");
        }
    }
}

#[test]
fn without_payloads_a_trace_keeps_only_the_names_of_tools_and_warnings_are_counted() {
    let span = |id: &str, parent: &str, name: &str, attributes: Value| serde_json::json!({"traceId": "t", "spanId": id, "parentSpanId": parent, "name": name, "attributes": attributes});
    let tool = serde_json::json!([{"key": "gen_ai.operation.name", "value": {"stringValue": "execute_tool"}}]);
    let spans = [
        span("a", "", "execute_tool lookup", tool.clone()),
        span("b", "a", "SELECT * FROM salaries", Value::Null),
        span("c", "a", "salaries", Value::Null),
        span("d", "a", "GET /people/7", tool),
    ];
    let trace = serde_json::json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]});
    let kept = report(embedded(&html(&Session::of(format!("{trace}\nnot JSON\n")), false)));
    assert_eq!(column(&calls(&kept), "name"), serde_json::json!(["lookup", "span", "span", "span"]));
    assert_eq!(kept["warnings"][0]["message"], "The text of 1 warning was left out with the payloads.");
}
