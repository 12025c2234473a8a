//! Text with its search hits marked.

use crate::derive::search::Needle;
use crate::present::payload::escape_controls;

#[derive(Clone, Debug, PartialEq)]
pub struct MarkedPiece {
    pub text: String,
    pub is_hit: bool,
}

/// Text in pieces, some of which are search hits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarkedText {
    pub pieces: Vec<MarkedPiece>,
}

impl MarkedText {
    pub fn new(text: &str, needle: Option<&Needle>) -> Self {
        let hits = needle.map(|needle| needle.ranges(text)).unwrap_or_default();
        let mut pieces = Vec::new();
        let mut plain_from = 0;
        for hit in hits {
            pieces.push(MarkedPiece { text: text[plain_from..hit.start].to_string(), is_hit: false });
            plain_from = hit.end;
            pieces.push(MarkedPiece { text: text[hit].to_string(), is_hit: true });
        }
        pieces.push(MarkedPiece { text: text[plain_from..].to_string(), is_hit: false });
        pieces.retain(|piece| !piece.text.is_empty());
        Self { pieces }
    }

    /// Text that is marked as a hit from end to end.
    pub(super) fn whole_hit(text: &str) -> Self {
        Self { pieces: vec![MarkedPiece { text: text.into(), is_hit: true }] }
    }

    pub(super) fn has_hit(&self) -> bool {
        self.first_hit_offset().is_some()
    }

    /// In bytes.
    pub(super) fn first_hit_offset(&self) -> Option<usize> {
        let mut offset = 0;
        for piece in &self.pieces {
            if piece.is_hit {
                return Some(offset);
            }
            offset += piece.text.len();
        }
        None
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarkedPath {
    pub folders: MarkedText,
    /// With the slash before it.
    pub file_name: MarkedText,
}

impl MarkedPath {
    /// Splits before the last slash, not counting any at the end.
    pub(super) fn new(path: &str, needle: Option<&Needle>) -> Self {
        let last_slash = path.trim_end_matches('/').rfind(['/', '\\']).unwrap_or(0);
        let (folders, file_name) = path.split_at(last_slash);
        Self { folders: MarkedText::new(folders, needle), file_name: MarkedText::new(file_name, needle) }
    }

    pub(super) fn has_hit(&self) -> bool {
        self.folders.has_hit() || self.file_name.has_hit()
    }
}

/// The text around a hit, made fit to show on one line.
pub(crate) fn excerpt_line(excerpt: &str) -> String {
    escape_controls(&excerpt.replace(['\n', '\t', '\r'], " "))
}
