//! Text to look for in payloads, whatever its case.

use crate::json::{Encoding, Text, unescape};
use crate::snapshot::{Node, is_picture};
use memchr::memmem::Finder;
use std::borrow::Cow;
use std::ops::Range;

/// A larger payload is searched a piece at a time, so that the work can stop in the middle of it.
const PIECE_BYTES: usize = 256 << 10;
/// The most bytes that one byte of text takes, when it is escaped twice.
const ESCAPED_BYTES: usize = 7;
const LONGEST_CHARACTER_BYTES: usize = 4;
/// How many matches in one text are marked.
const MOST_RANGES: usize = 100;

/// A payload, or a part of one.
#[derive(Clone)]
pub(super) struct PayloadPiece {
    text: Text,
    /// Arguments are JSON inside a JSON string, so their escapes are undone a second time.
    is_json: bool,
}

impl PayloadPiece {
    pub fn len(&self) -> usize {
        self.text.raw().len()
    }
}

/// The text that is searched for, with its case folded.
pub struct Needle {
    finder: Finder<'static>,
    is_ascii: bool,
}

impl Needle {
    /// `None` for blank text.
    pub fn new(text: &str) -> Option<Self> {
        let folded = fold_case(text.trim());
        if folded.is_empty() {
            return None;
        }
        Some(Self { is_ascii: folded.is_ascii(), finder: Finder::new(&folded).into_owned() })
    }

    pub(super) fn is_in_bytes(&self, bytes: &[u8]) -> bool {
        if self.is_ascii {
            return self.finder.find(&bytes.to_ascii_lowercase()).is_some();
        }
        if bytes.is_ascii() {
            return false;
        }
        let folded = fold_case(&String::from_utf8_lossy(bytes));
        self.finder.find(folded.as_bytes()).is_some()
    }

    /// The pieces overlap by enough that any match lies whole in one of them. A picture has none.
    fn pieces_of_text(&self, text: &Text) -> impl Iterator<Item = PayloadPiece> + use<> {
        let is_json = may_be_json(text);
        let overlap = (self.finder.needle().len() + LONGEST_CHARACTER_BYTES) * ESCAPED_BYTES;
        let searched_bytes = if is_picture(text) { 0 } else { text.raw().len() };
        let text = text.clone();
        let starts = (0..searched_bytes).step_by(PIECE_BYTES);
        starts.map(move |start| PayloadPiece { text: text.piece(start, PIECE_BYTES + overlap), is_json })
    }

    /// All that is searched of a node, but for a tool's name.
    pub(super) fn pieces_of_node(&self, node: &Node) -> impl Iterator<Item = PayloadPiece> {
        let call_id = node.call().map(|call| &call.id);
        let texts = node.texts().into_iter().chain(call_id);
        texts.flat_map(|text| self.pieces_of_text(text))
    }

    pub(super) fn is_in_piece(&self, piece: &PayloadPiece) -> bool {
        let bytes = piece.text.bytes();
        if self.is_in_bytes(&bytes) {
            return true;
        }
        let has_inner_escapes = piece.is_json && bytes.contains(&b'\\');
        has_inner_escapes && self.is_in_bytes(&unescape(&bytes, usize::MAX))
    }

    pub fn is_in_text(&self, text: &Text) -> bool {
        self.pieces_of_text(text).any(|piece| self.is_in_piece(&piece))
    }

    /// The byte ranges of the matches in a text, for marking.
    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let length = self.finder.needle().len();
        let folded = fold_case(text);
        let starts = self.finder.find_iter(folded.as_bytes()).take(MOST_RANGES);
        starts.map(|start| start..start + length).collect()
    }

    /// The words around each of the first matches in some pieces, with `margin` characters before the match.
    pub(super) fn excerpts(
        &self,
        pieces: impl Iterator<Item = PayloadPiece>,
        most: usize,
        margin: usize,
    ) -> Vec<String> {
        let with_matches = pieces.filter(|piece| self.is_in_piece(piece));
        with_matches.flat_map(|piece| self.excerpts_of_piece(&piece, most, margin)).take(most).collect()
    }

    fn excerpts_of_piece(&self, piece: &PayloadPiece, most: usize, margin: usize) -> Vec<String> {
        let bytes = piece.text.bytes();
        let mut decoded = Cow::Borrowed(&*bytes);
        if piece.is_json {
            let unescaped = unescape(&bytes, usize::MAX);
            if self.is_in_bytes(&unescaped) {
                decoded = unescaped;
            }
        }
        let text = String::from_utf8_lossy(&decoded);
        let mut excerpts = Vec::new();
        let mut shown_until = 0;
        for found in self.ranges(&text) {
            if excerpts.len() == most {
                break;
            }
            if found.end > shown_until {
                let shown = with_margins(&text, found, margin);
                shown_until = shown.end;
                excerpts.push(with_ellipses(&text, shown));
            }
        }
        excerpts
    }
}

fn may_be_json(text: &Text) -> bool {
    let first = text.raw().iter().find(|byte| !byte.is_ascii_whitespace());
    // The text is still escaped, so JSON that begins with a line break begins with a backslash and an n.
    text.encoding == Encoding::Json || matches!(first, Some(b'{' | b'[')) || text.raw().starts_with(b"\\n")
}

/// Widens a range by about `margin` characters before it, and twice as many after it.
fn with_margins(text: &str, range: Range<usize>, margin: usize) -> Range<usize> {
    let first_shown = text[..range.start].char_indices().rev().nth(margin);
    let first_cut = text[range.end..].char_indices().nth(2 * margin);
    let start = first_shown.map_or(0, |(offset, _)| offset);
    let end = first_cut.map_or(text.len(), |(offset, _)| range.end + offset);
    start..end
}

fn with_ellipses(text: &str, shown: Range<usize>) -> String {
    let before = if shown.start > 0 { "…" } else { "" };
    let after = if shown.end < text.len() { "…" } else { "" };
    format!("{before}{}{after}", &text[shown])
}

/// Lower case, except for the few letters whose length would change, so that offsets stay those of the text.
fn fold_case(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().map(fold_character).collect() }
}

fn fold_character(character: char) -> char {
    match character.to_lowercase().next() {
        Some(lower) if lower.len_utf8() == character.len_utf8() => lower,
        _ => character,
    }
}
