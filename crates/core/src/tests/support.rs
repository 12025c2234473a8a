//! What the tests share.

use crate::derive::cost::Prices;
use crate::derive::{Index, Key, Run, Shape};
use crate::export::report::Report;
use crate::phrase::Language;
use crate::present::row::RowDescription;
use crate::present::row_list::RowList;
use crate::snapshot::{Node, NodeId, NoteKind, Snapshot};
use serde_json::Value;
use std::path::PathBuf;

pub fn report(input: impl AsRef<[u8]>) -> Value {
    serde_json::from_str(&crate::analyze::analyze(input.as_ref()).unwrap()).unwrap()
}

pub fn in_repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A path in the shared test data, which lies beside the checkout. Tests that need it are ignored unless asked for.
pub fn shared(path: &str) -> PathBuf {
    in_repository("../shared").join(path)
}

/// Asserts that `actual` has every field that `expected` gives, with fractions within 1e-6.
#[track_caller]
pub fn assert_holds(actual: &Value, expected: &Value, context: &str) {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, field) in fields {
                assert_holds(&actual[name], field, &format!("{context}.{name}"));
            }
        }
        (Value::Array(actual), Value::Array(items)) => {
            assert_eq!(actual.len(), items.len(), "{context}: {actual:#?}");
            for (index, (actual, item)) in actual.iter().zip(items).enumerate() {
                assert_holds(actual, item, &format!("{context}[{index}]"));
            }
        }
        (Value::Number(actual), Value::Number(number)) => {
            assert!(
                (actual.as_f64().unwrap() - number.as_f64().unwrap()).abs() <= 1e-6,
                "{context}: {actual} is not {number}"
            );
        }
        _ => assert_eq!(actual, expected, "{context}"),
    }
}

/// The Tool and Sub rows of a report.
pub fn calls(report: &Value) -> Value {
    report["rows"].as_array().unwrap().iter().filter(|row| row.get("timing").is_some()).cloned().collect()
}

/// One field of each item in a list.
pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// An input, read and indexed, for what the report does not tell.
pub struct Session {
    pub snapshot: Snapshot,
    pub index: Index,
}

impl Session {
    pub fn of(input: impl AsRef<[u8]>) -> Self {
        let snapshot = crate::analyze::read_snapshot(input.as_ref()).unwrap();
        Self { index: Index::of(&snapshot), snapshot }
    }

    pub fn run(&self) -> Run<'_> {
        Run { snapshot: &self.snapshot, index: &self.index }
    }

    pub fn report(&self) -> Value {
        serde_json::from_str(&report_of(self.run())).unwrap()
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> {
        self.index.outline.order().iter().copied()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.ids().map(|id| &self.snapshot[id])
    }

    pub fn notes(&self, kind: NoteKind) -> Vec<&Node> {
        self.nodes().filter(|node| node.is_note(kind)).collect()
    }

    /// The cell numbered `#number`.
    pub fn cell(&self, number: u32) -> NodeId {
        self.ids().find(|id| self.index.outline[*id].number == number).unwrap()
    }

    pub fn keys(&self) -> Vec<Key> {
        self.ids().map(|id| self.index.outline[id].key).collect()
    }

    pub fn list(&self, shape: Shape) -> RowList {
        let mut list = RowList::default();
        list.update(&self.index, shape);
        list
    }

    pub fn rows(&self, list: Shape) -> Vec<RowDescription> {
        let listed = self.ids().filter(|id| self.index.outline[*id].shape.has(list));
        listed.map(|id| RowDescription::describe(self.run(), id, list, Language::English)).collect()
    }

    /// The first text of each call's result.
    pub fn results(&self) -> Vec<String> {
        self.nodes().filter_map(Node::call).map(|call| call.result.to_string()).collect()
    }
}

/// Reads a log one line at a time, and shows the session after each.
pub fn grow(lines: Vec<String>, mut look: impl FnMut(&Session)) {
    let mut session = Session { snapshot: Snapshot::default(), index: Index::default() };
    let mut reader = crate::read::Reader::default();
    for line in lines {
        reader.append(line.into_bytes(), &mut session.snapshot).unwrap();
        session.index.update(&session.snapshot);
        look(&session);
    }
}

pub fn report_of(run: Run) -> String {
    crate::export::Export::Report(Default::default()).write(run).unwrap()
}

/// What [`report_of`] gives, without the cost of writing JSON.
pub fn typed_report_of(run: Run) -> Report {
    crate::export::report_builder::report(run, &Prices::default())
}
