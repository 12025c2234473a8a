//! A program as tokens with their brackets paired, which is all the grammar that matching needs.

use super::lexer::{Lexer, Piece};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub piece: Piece,
    pub text: &'a str,
    pub line: u32,
    /// For a bracket, the other of its pair; for a template's part, the next part. Otherwise its own place.
    pub partner: usize,
}

impl Token<'_> {
    pub fn opens(self) -> bool {
        matches!(self.text, "(" | "[" | "{") || (self.piece == Piece::Template && self.text.ends_with('{'))
    }

    pub fn closes(self) -> bool {
        matches!(self.text, ")" | "]" | "}") || (self.piece == Piece::Template && self.text.starts_with('}'))
    }
}

pub(super) struct Syntax<'a> {
    pub tokens: Vec<Token<'a>>,
}

impl<'a> Syntax<'a> {
    /// `None` if something is left open: then the text is no program, or is misread.
    pub fn of(source: &'a str) -> Option<Self> {
        let mut tokens = Vec::<Token>::new();
        let mut open = Vec::<usize>::new();
        let mut line = 1;
        for (piece, text) in Lexer::new(source) {
            let at = tokens.len();
            let mut token = Token { piece, text: if text == "?." { "." } else { text }, line, partner: at };
            line += text.matches('\n').count() as u32;
            match piece {
                Piece::Space | Piece::Comment => continue,
                // A backslash here spells a name with escapes, which would hide it.
                _ if piece == Piece::Unclosed || text == "\\" => return None,
                _ => {}
            }
            if token.closes() {
                let opener = open.pop()?;
                let pair = (tokens[opener].text.bytes().last()?, text.as_bytes()[0]);
                matches!(pair, (b'(', b')') | (b'[', b']') | (b'{', b'}')).then_some(())?;
                tokens[opener].partner = at;
                token.partner = if piece == Piece::Template { at } else { opener };
            }
            open.extend(token.opens().then_some(at));
            tokens.push(token);
        }
        open.is_empty().then_some(Self { tokens })
    }

    /// Empty past the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The token that is `steps` before a place. Empty before the start.
    pub fn before(&self, at: usize, steps: usize) -> &'a str {
        at.checked_sub(steps).map_or("", |at| self.text(at))
    }

    pub fn is(&self, at: usize, piece: Piece) -> bool {
        self.tokens.get(at).is_some_and(|token| token.piece == piece)
    }

    /// The place after a token, or after the whole of the brackets or the template that it opens.
    pub fn after(&self, mut at: usize) -> usize {
        while let Some(token) = self.tokens.get(at).filter(|token| token.partner > at) {
            at = token.partner;
        }
        at + 1
    }

    /// The places in a range that are in none of its brackets, with those that open them.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |at| Some(self.after(*at))).take_while(move |at| *at < range.end)
    }

    pub fn split(&self, range: Range<usize>, mark: &str) -> Vec<Range<usize>> {
        let mut start = range.start;
        let ends = self.outermost(range.clone()).filter(|at| self.text(*at) == mark).chain([range.end]);
        ends.map(|end| std::mem::replace(&mut start, end + 1)..end).collect()
    }

    /// What commas part within the brackets that open at a place.
    pub fn members(&self, opener: usize) -> Vec<Range<usize>> {
        let mut members = self.split(opener + 1..self.tokens[opener].partner, ",");
        members.pop_if(|last| Range::is_empty(last));
        members
    }
}
