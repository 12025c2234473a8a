//! A program as tokens with their brackets paired, which is all the grammar that matching needs.
//!
//! Throughout this folder, `at` is an index into the tokens.

use super::lexer::{LexemeKind, Lexer};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct ProgramToken<'a> {
    pub kind: LexemeKind,
    pub text: &'a str,
    pub line: u32,
    /// For a bracket, the other of its pair; for a template's part, the next part. Otherwise the token's own index.
    pub partner: usize,
}

impl ProgramToken<'_> {
    pub fn opens(self) -> bool {
        matches!(self.text, "(" | "[" | "{") || (self.kind == LexemeKind::Template && self.text.ends_with('{'))
    }

    pub fn closes(self) -> bool {
        matches!(self.text, ")" | "]" | "}") || (self.kind == LexemeKind::Template && self.text.starts_with('}'))
    }

    fn is_closed_by(self, closer: ProgramToken) -> bool {
        match self.text.bytes().last() {
            Some(b'(') => closer.text.starts_with(')'),
            Some(b'[') => closer.text.starts_with(']'),
            Some(b'{') => closer.text.starts_with('}'),
            _ => false,
        }
    }
}

pub(super) struct Syntax<'a> {
    /// Without spaces and comments. `?.` is given as `.`.
    pub tokens: Vec<ProgramToken<'a>>,
}

impl<'a> Syntax<'a> {
    /// `None` if something is left open: then the text is no program, or is misread.
    pub fn of(source: &'a str) -> Option<Self> {
        let mut tokens = Vec::<ProgramToken>::new();
        let mut openers = Vec::<usize>::new();
        let mut next_line = 1;
        for (kind, text) in Lexer::new(source) {
            let line = next_line;
            next_line += text.matches('\n').count() as u32;
            if matches!(kind, LexemeKind::Space | LexemeKind::Comment) {
                continue;
            }
            // A backslash here spells a name with escapes, which would hide that name.
            if kind == LexemeKind::Unclosed || text == "\\" {
                return None;
            }
            let at = tokens.len();
            let text = if text == "?." { "." } else { text };
            let mut token = ProgramToken { kind, text, line, partner: at };
            if token.closes() {
                let opener = openers.pop()?;
                if !tokens[opener].is_closed_by(token) {
                    return None;
                }
                tokens[opener].partner = at;
                if kind != LexemeKind::Template {
                    token.partner = opener;
                }
            }
            if token.opens() {
                openers.push(at);
            }
            tokens.push(token);
        }
        openers.is_empty().then_some(Self { tokens })
    }

    /// Empty past the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The text of the token that is `steps` before another. Empty before the start.
    pub fn text_before(&self, at: usize, steps: usize) -> &'a str {
        at.checked_sub(steps).map_or("", |at| self.text(at))
    }

    pub fn is(&self, at: usize, kind: LexemeKind) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == kind)
    }

    /// Whether a token follows a dot, and so names a member of some object.
    pub fn is_after_dot(&self, at: usize) -> bool {
        self.text_before(at, 1) == "."
    }

    /// The index after a token, or after the whole of the brackets or the template that it opens.
    pub fn after(&self, mut at: usize) -> usize {
        while let Some(token) = self.tokens.get(at)
            && token.partner > at
        {
            at = token.partner;
        }
        at + 1
    }

    /// The tokens of a range that are in none of its brackets, with those that open the brackets.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let to_the_end = std::iter::successors(Some(range.start), |at| Some(self.after(*at)));
        to_the_end.take_while(move |at| *at < range.end)
    }

    /// Splits a range at each separator that is in none of its brackets.
    pub fn split(&self, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = range.start;
        for at in self.outermost(range.clone()) {
            if self.text(at) == separator {
                parts.push(start..at);
                start = at + 1;
            }
        }
        parts.push(start..range.end);
        parts
    }

    /// The ranges between the commas of the brackets that a token opens. A trailing comma adds none.
    pub fn members(&self, opener: usize) -> Vec<Range<usize>> {
        let inside = opener + 1..self.tokens[opener].partner;
        let mut members = self.split(inside, ",");
        members.pop_if(|last| Range::is_empty(last));
        members
    }
}
