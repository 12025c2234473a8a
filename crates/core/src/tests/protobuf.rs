//! OTLP traces in protobuf. The messages are built here by their field numbers.

use super::support::{column, report};
use crate::analyze::analyze;
use serde_json::{Value, json};

/// A protobuf field that has a length.
fn field(number: u8, inside: &[u8]) -> Vec<u8> {
    let low = inside.len() as u8 & 0x7f;
    let high = (inside.len() >> 7) as u8;
    let tag = number << 3 | 2;
    let length = if high == 0 { vec![low] } else { vec![low | 0x80, high] };
    [&[tag][..], &length, inside].concat()
}

fn attribute(number: u8, key: &str, value: &[u8]) -> Vec<u8> {
    field(number, &[field(1, key.as_bytes()), field(2, value)].concat())
}

fn time(number: u8, milliseconds: u64) -> Vec<u8> {
    let nanoseconds = (1_700_000_000_000 + milliseconds) * 1_000_000;
    [&[number << 3 | 1][..], &nanoseconds.to_le_bytes()].concat()
}

/// An export of one call of a tool, which takes 100 ms for each unit of its id.
fn export(id: u8, tool: &str) -> Vec<u8> {
    let span = [
        field(1, &[7; 16]),
        field(2, &[id; 8]),
        field(5, b"execute_tool"),
        time(7, 0),
        time(8, u64::from(id) * 100),
        attribute(9, "gen_ai.operation.name", &field(1, b"execute_tool")),
        attribute(9, "gen_ai.tool.name", &field(1, tool.as_bytes())),
        attribute(9, "attempt", &[3 << 3, 2]),
    ];
    let resource = field(1, &attribute(1, "service.name", &field(1, b"shop")));
    field(1, &[resource, field(2, &field(2, &span.concat()))].concat())
}

fn framed(prefix: &[u8], export: &[u8]) -> Vec<u8> {
    [prefix, &(export.len() as u32).to_be_bytes(), export].concat()
}

fn calls(bytes: &[u8]) -> (Value, Value) {
    let rows = &report(bytes)["rows"];
    (column(rows, "name"), column(rows, "durationMs"))
}

#[test]
fn exports_are_read_bare_and_in_the_frames_of_the_collector_or_of_grpc() {
    let exports = [export(1, "search"), export(2, "fetch")];
    let in_frames = |prefix: &[u8]| exports.iter().flat_map(|export| framed(prefix, export)).collect();
    for bytes in [exports.concat(), in_frames(&[]), in_frames(&[0])] {
        assert_eq!(calls(&bytes), (json!(["search", "fetch"]), json!([100, 200])));
    }
}

#[test]
fn a_file_that_is_cut_anywhere_keeps_its_whole_exports_and_says_where_it_is_damaged() {
    let first = export(1, "search");
    let second = export(2, "fetch");
    for length in 1..second.len() {
        let report = report([&first, &second[..length]].concat());
        assert_eq!(column(&report["rows"], "name"), json!(["search"]));
        let warning = report["warnings"][0]["message"].to_string();
        assert!(warning.contains(&format!("protobuf at byte {} is damaged", first.len())), "{warning}");
    }
}

#[test]
fn protobuf_that_holds_no_traces_is_refused_by_name() {
    let log_record = field(2, &field(2, &time(1, 0)));
    let error = analyze(&field(1, &log_record)).unwrap_err().to_string();
    assert!(error.contains("logs or metrics in place of traces"), "{error}");
}
