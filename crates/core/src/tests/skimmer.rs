//! The JSON skimmer, against `serde_json`.

use crate::json::{Encoding, JsonKind, Skim, Text, Value};
use fastrand::Rng;
use serde_json::{Value as Json, json};

const DOCUMENT: &str = r#"{"text": "a string of more than sixteen bytes, 中文 \n\"\\\/\b\f\r\t \u00e9 \ud83d\ude00",
    "numbers": [0, -1, 12.50, 1e3, -2.5E-2], "empty": [{}, [], ""], "words": {"a": true, "b": false, "c": null}}"#;

fn rebuilt(value: Value) -> Json {
    match value.kind() {
        JsonKind::Absent => Json::Null,
        JsonKind::Boolean => value.flag().into(),
        JsonKind::Number => serde_json::from_slice(value.raw()).unwrap(),
        JsonKind::String => value.text().to_string().into(),
        JsonKind::List => value.items().map(rebuilt).collect(),
        JsonKind::Object => value.fields().map(|field| (field.key().to_string(), rebuilt(field))).collect(),
    }
}

#[test]
fn the_skimmer_agrees_with_serde_json_on_mutated_documents() {
    let mut random = Rng::with_seed(1);
    let mut accepted = 0;
    let mut refused = 0;
    for _ in 0..10_000 {
        let mut bytes = DOCUMENT.as_bytes().to_vec();
        for _ in 0..random.u32(1..3) {
            let at = random.usize(..bytes.len());
            let byte = random.choice(*b"{}[]\",:\\ \n\t\x0c\x01\x7f019-+.eEtfnu").unwrap();
            match random.u32(..7) {
                0 | 1 => bytes[at] = byte,
                2 | 3 => bytes.insert(at, byte),
                4 | 5 => {
                    bytes.remove(at);
                }
                _ => bytes.push(byte),
            }
        }
        let shown = String::from_utf8_lossy(&bytes).into_owned();
        match (Skim::of(&Text::owned(bytes.clone(), Encoding::Plain)), serde_json::from_slice::<Json>(&bytes)) {
            (Some(skim), Ok(expected)) => {
                assert_eq!(rebuilt(skim.root()), expected, "{shown}");
                accepted += 1;
            }
            (None, Ok(_)) => panic!("refused {shown}"),
            (None, Err(_)) => refused += 1,
            // On purpose, a bad escape or byte inside a string, or a huge number, does not cost the line.
            (Some(_), Err(error)) => {
                let forgiven_causes = ["escape", "unicode", "surrogate", "out of range"];
                assert!(forgiven_causes.iter().any(|cause| error.to_string().contains(cause)), "{error}: {shown}");
            }
        }
    }
    assert!(accepted > 1000 && refused > 1000, "{accepted} accepted, {refused} refused");
}

#[test]
fn half_a_surrogate_pair_is_one_replacement_character_unless_its_other_half_follows() {
    let skim = Skim::of(&r#"["a\ud83d", "\ude00b"]"#.into()).unwrap();
    assert_eq!(rebuilt(skim.root()), json!(["a\u{fffd}", "\u{fffd}b"]));
    let mut joined = Text::default();
    skim.root().items().for_each(|piece| joined.extend(&piece.text()));
    assert_eq!(joined.to_string(), "a😀b");
}

#[test]
fn a_text_starts_with_what_it_decodes_to() {
    let skim = Skim::of(&r#""\u003cé\n\ud83d\ude00 and more""#.into()).unwrap();
    let decoded = "<é\n😀 and more";
    for text in [skim.root().text(), decoded.into()] {
        for (end, _) in decoded.char_indices() {
            assert!(text.starts_with(&decoded[..end]), "{end}");
            assert!(!text.starts_with(&format!("{}?", &decoded[..end])), "{end}");
        }
        assert!(text.starts_with(decoded) && !text.starts_with(&format!("{decoded}.")) && !text.starts_with("\\u"));
    }
}
