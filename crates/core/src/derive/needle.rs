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

/// A payload, or a part of one.
#[derive(Clone)]
pub struct Piece {
    text: Text,
    /// Arguments are JSON inside a JSON string, so their escapes are undone a second time.
    is_json: bool,
}

impl Piece {
    pub fn len(&self) -> usize {
        self.text.raw().len()
    }
}

pub struct Needle {
    finder: Finder<'static>,
    is_ascii: bool,
}

impl Needle {
    pub fn new(text: &str) -> Option<Self> {
        let folded = fold_case(text.trim());
        (!folded.is_empty()).then(|| Self { is_ascii: folded.is_ascii(), finder: Finder::new(&folded).into_owned() })
    }

    pub fn is_in(&self, bytes: &[u8]) -> bool {
        match self.is_ascii {
            true => self.finder.find(&bytes.to_ascii_lowercase()).is_some(),
            false => {
                !bytes.is_ascii() && self.finder.find(fold_case(&String::from_utf8_lossy(bytes)).as_bytes()).is_some()
            }
        }
    }

    /// They overlap by enough that it lies whole in one.
    fn pieces(&self, text: &Text) -> impl Iterator<Item = Piece> + use<> {
        let first = text.raw().iter().find(|byte| !byte.is_ascii_whitespace());
        let is_json =
            text.encoding == Encoding::Json || matches!(first, Some(b'{' | b'[')) || text.raw().starts_with(b"\\n");
        let text = text.clone();
        let length = PIECE_BYTES + (self.finder.needle().len() + 4) * ESCAPED_BYTES;
        let starts = (0..if is_picture(&text) { 0 } else { text.raw().len() }).step_by(PIECE_BYTES);
        starts.map(move |start| Piece { text: text.piece(start, length), is_json })
    }

    /// All that is searched of a node, but for a tool's name.
    pub fn pieces_of(&self, node: &Node) -> impl Iterator<Item = Piece> {
        node.texts().into_iter().chain(node.call().map(|call| &call.id)).flat_map(|text| self.pieces(text))
    }

    pub fn is_in_piece(&self, Piece { text, is_json }: &Piece) -> bool {
        let bytes = text.bytes();
        self.is_in(&bytes) || (*is_json && bytes.contains(&b'\\') && self.is_in(&unescape(&bytes, usize::MAX)))
    }

    pub fn is_in_text(&self, text: &Text) -> bool {
        self.pieces(text).any(|piece| self.is_in_piece(&piece))
    }

    /// Where it stands in a text, for marking.
    pub fn ranges(&self, text: &str) -> Vec<Range<usize>> {
        let length = self.finder.needle().len();
        let folded = fold_case(text);
        self.finder.find_iter(folded.as_bytes()).take(100).map(|start| start..start + length).collect()
    }

    /// The words around each of its first places in some pieces, with `margin` characters before it.
    pub fn excerpts(&self, pieces: impl Iterator<Item = Piece>, most: usize, margin: usize) -> Vec<String> {
        let around = |Piece { text, is_json }| {
            let bytes = text.bytes();
            let unescaped = is_json.then(|| unescape(&bytes, usize::MAX)).filter(|unescaped| self.is_in(unescaped));
            let decoded = unescaped.unwrap_or(Cow::Borrowed(&bytes));
            let whole = String::from_utf8_lossy(&decoded);
            let mut shown_until = 0;
            let excerpt = |hit: Range<usize>| {
                let start = whole[..hit.start].char_indices().rev().nth(margin).map_or(0, |(at, _)| at);
                let end = whole[hit.end..].char_indices().nth(2 * margin).map_or(whole.len(), |(at, _)| hit.end + at);
                let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
                (hit.end > shown_until).then(|| {
                    shown_until = end;
                    format!("{}{}{}", ellipsis(start > 0), &whole[start..end], ellipsis(end < whole.len()))
                })
            };
            self.ranges(&whole).into_iter().filter_map(excerpt).take(most).collect::<Vec<_>>()
        };
        pieces.filter(|piece| self.is_in_piece(piece)).flat_map(around).take(most).collect()
    }
}

/// Lower case, except for the few letters whose length would change, so that places in it are places in the text.
fn fold_case(text: &str) -> String {
    let fold = |character: char| {
        character.to_lowercase().next().filter(|lower| lower.len_utf8() == character.len_utf8()).unwrap_or(character)
    };
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().map(fold).collect() }
}
