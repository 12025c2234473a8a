//! What the tests share.

use serde_json::Value;
use std::path::PathBuf;

pub fn report(input: impl AsRef<[u8]>) -> Value {
    serde_json::from_str(&crate::analyze(input.as_ref()).unwrap()).unwrap()
}

/// A path in the shared test data, which lies beside the checkout and is optional.
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    if !path.exists() {
        // Written past the test harness's capture, so that the skip is seen.
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: {} is absent\n", path.display()).as_bytes(),
        );
    }
    path.exists().then_some(path)
}

/// Asserts that `actual` has every field that `expected` gives, with fractions within 1e-6.
#[track_caller]
pub fn assert_holds(actual: &Value, expected: &Value, place: &str) {
    match (actual, expected) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, field) in fields {
                assert_holds(&actual[name], field, &format!("{place}.{name}"));
            }
        }
        (Value::Array(actual), Value::Array(items)) => {
            assert_eq!(actual.len(), items.len(), "{place}: {actual:#?}");
            for (index, (actual, item)) in actual.iter().zip(items).enumerate() {
                assert_holds(actual, item, &format!("{place}[{index}]"));
            }
        }
        (Value::Number(actual), Value::Number(number)) => {
            assert!(
                (actual.as_f64().unwrap() - number.as_f64().unwrap()).abs() <= 1e-6,
                "{place}: {actual} is not {number}"
            );
        }
        _ => assert_eq!(actual, expected, "{place}"),
    }
}

/// The Tool and Sub rows of a report.
pub fn calls(report: &Value) -> Value {
    report["rows"].as_array().unwrap().iter().filter(|row| row.get("timing").is_some()).cloned().collect()
}
