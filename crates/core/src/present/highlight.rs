//! Colours a program.

use crate::derive::program::lexer::{LexemeKind, Lexer};

/// Decides the colour of a piece of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxClass {
    Plain,
    Comment,
    String,
    Number,
    Keyword,
    Function,
}

const KEYWORDS: &str = "as async await break case catch class const continue def default do elif else except export false \
    False finally for from function if import in instanceof let new None null of return switch throw true True try type \
    typeof undefined var while with yield";

/// Splits a program into pieces that join up to the source again. JavaScript's rules are enough to read Python by.
pub fn tokens(source: &str) -> Vec<(SyntaxClass, &str)> {
    let mut pieces = Vec::new();
    let mut plain_from = 0;
    let mut start = 0;
    for (piece, text) in Lexer::new(source) {
        let end = start + text.len();
        let token = match piece {
            LexemeKind::Comment => SyntaxClass::Comment,
            LexemeKind::String | LexemeKind::Template => SyntaxClass::String,
            LexemeKind::Number => SyntaxClass::Number,
            LexemeKind::Word if KEYWORDS.split(' ').any(|keyword| keyword == text) => SyntaxClass::Keyword,
            LexemeKind::Word if source[end..].starts_with('(') => SyntaxClass::Function,
            LexemeKind::Word
            | LexemeKind::Space
            | LexemeKind::Punctuation
            | LexemeKind::Regex
            | LexemeKind::Unclosed => SyntaxClass::Plain,
        };
        if token != SyntaxClass::Plain {
            pieces.push((SyntaxClass::Plain, &source[plain_from..start]));
            pieces.push((token, text));
            plain_from = end;
        }
        start = end;
    }
    pieces.push((SyntaxClass::Plain, &source[plain_from..]));
    pieces.retain(|(_, piece)| !piece.is_empty());
    pieces
}

/// Past either limit the rest is one plain piece, so that selecting a row stays quick.
const MOST_COLOURED_PIECES: usize = 2000;
const MOST_LINES: usize = 1000;

/// [`tokens`], a line at a time. Each line keeps its newline.
pub fn lines(source: &str) -> Vec<Vec<(SyntaxClass, &str)>> {
    let mut pieces = tokens(source);
    pieces.truncate(MOST_COLOURED_PIECES);
    let coloured_bytes: usize = pieces.iter().map(|(_, piece)| piece.len()).sum();
    pieces.push((SyntaxClass::Plain, &source[coloured_bytes..]));

    let mut lines = Vec::new();
    let mut line = Vec::new();
    let mut offset = 0;
    for (token, piece) in pieces {
        for part in piece.split_inclusive('\n') {
            if lines.len() == MOST_LINES {
                lines.push(vec![(SyntaxClass::Plain, &source[offset..])]);
                return lines;
            }
            line.push((token, part));
            offset += part.len();
            if part.ends_with('\n') {
                lines.push(std::mem::take(&mut line));
            }
        }
    }
    if !line.is_empty() {
        lines.push(line);
    }
    lines
}
