//! Text with its search hits marked.

use crate::derive::search::Needle;
use crate::present::payload::escape_controls;

/// Text in pieces, each with whether it is a search hit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarkedText(pub Vec<(String, bool)>);

impl MarkedText {
    pub fn new(text: &str, needle: Option<&Needle>) -> Self {
        let hits = needle.map(|needle| needle.ranges(text)).unwrap_or_default();
        let mut pieces = Vec::new();
        let mut plain_from = 0;
        for hit in hits {
            pieces.push((text[plain_from..hit.start].to_string(), false));
            plain_from = hit.end;
            pieces.push((text[hit].to_string(), true));
        }
        pieces.push((text[plain_from..].to_string(), false));
        pieces.retain(|(piece, _)| !piece.is_empty());
        Self(pieces)
    }

    pub(super) fn has_hit(&self) -> bool {
        self.first_hit_offset().is_some()
    }

    /// In bytes.
    pub(super) fn first_hit_offset(&self) -> Option<usize> {
        let mut offset = 0;
        for (piece, is_hit) in &self.0 {
            if *is_hit {
                return Some(offset);
            }
            offset += piece.len();
        }
        None
    }
}

/// The text around a hit, made fit to show on one line.
pub(crate) fn excerpt_line(excerpt: &str) -> String {
    escape_controls(&excerpt.replace(['\n', '\t', '\r'], " "))
}
