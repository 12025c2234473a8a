//! Providers' keys and tokens, which are known by their shapes. `make secret-patterns` rewrites those from gitleaks.

use super::found::{FoundSecret, is_inside_word, run_end, text_from};
use regex_lite::Regex;
use serde::Deserialize;
use std::sync::{LazyLock, OnceLock};

/// The second list has the keys of model providers, and takes other lengths than gitleaks does.
const LISTS: [&str; 2] = [include_str!("data/gitleaks.json"), include_str!("data/own.json")];
/// No pattern is tried on more than this, so each try takes a bounded time.
const LONGEST_MATCH_BYTES: usize = 8192;

pub(super) static TOKEN_SHAPES: LazyLock<Vec<TokenShape>> = LazyLock::new(|| {
    let lists = LISTS.map(|json| serde_json::from_str::<ShapeList>(json).expect("the built-in shapes are tested"));
    lists.into_iter().flat_map(|list| list.shapes).collect()
});

#[derive(Deserialize)]
struct ShapeList {
    shapes: Vec<TokenShape>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TokenShape {
    kind: String,
    /// The pattern is tried only where one of these stands, in either case.
    pub keywords: Vec<String>,
    regex: String,
    /// How many bytes of the token come before its keyword.
    #[serde(default)]
    lead: usize,
    starts_word: bool,
    ends_word: bool,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl TokenShape {
    pub fn find(&'static self, text: &str, keyword_start: usize) -> Option<FoundSecret> {
        let start = keyword_start.checked_sub(self.lead)?;
        if !text.is_char_boundary(start) || (self.starts_word && is_inside_word(text, start)) {
            return None;
        }
        let matched = self.regex().find(text_from(text, start, LONGEST_MATCH_BYTES))?;
        let end = start + matched.end();
        let goes_on = text.as_bytes().get(end).is_some_and(|byte| is_token_byte(*byte));
        if goes_on && self.ends_word && matched.end() < LONGEST_MATCH_BYTES {
            return None;
        }
        Some(FoundSecret::new(start..run_end(text, end, is_token_byte), &self.kind))
    }

    fn regex(&self) -> &Regex {
        self.compiled
            .get_or_init(|| Regex::new(&format!("^(?:{})", self.regex)).expect("the built-in shapes are tested"))
    }
}

fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

#[cfg(test)]
#[test]
fn every_shape_compiles_and_has_a_keyword() {
    assert!(TOKEN_SHAPES.len() > 100);
    for shape in TOKEN_SHAPES.iter() {
        assert!(!shape.regex().is_match("") && !shape.keywords.is_empty(), "{}", shape.kind);
    }
}
