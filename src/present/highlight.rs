//! Colours a program. A lexer of this size is enough to read by.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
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

/// Splits JavaScript, TypeScript or Python into pieces that join up to the source again.
pub(crate) fn tokens(source: &str) -> Vec<(Token, &str)> {
    let (mut pieces, mut plain_from, mut at) = (Vec::new(), 0, 0);
    while at < source.len() {
        let at_line_start =
            source[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| last == '\n');
        let (token, length) = next_token(&source[at..], at_line_start);
        if token != Token::Plain {
            pieces.extend([(Token::Plain, &source[plain_from..at]), (token, &source[at..at + length])]);
            plain_from = at + length;
        }
        at += length;
    }
    pieces.push((Token::Plain, &source[plain_from..]));
    pieces.retain(|(_, piece)| !piece.is_empty());
    pieces
}

fn next_token(rest: &str, at_line_start: bool) -> (Token, usize) {
    let until = |stops: fn(char) -> bool| rest.find(stops).unwrap_or(rest.len());
    let is_not_word = |character: char| !character.is_alphanumeric() && !matches!(character, '_' | '$');
    match rest.as_bytes() {
        [b'/', b'/', ..] => (Token::Comment, until(|character| character == '\n')),
        [b'#', ..] if at_line_start => (Token::Comment, until(|character| character == '\n')),
        [b'/', b'*', ..] => (Token::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
        [quote @ (b'"' | b'\'' | b'`'), inside @ ..] => {
            let mut escaped = false;
            let end = inside.iter().position(|byte| {
                let ends = !escaped && (byte == quote || (*byte == b'\n' && *quote != b'`'));
                escaped = !escaped && *byte == b'\\';
                ends
            });
            (Token::String, end.map_or(rest.len(), |end| end + 2))
        }
        [b' ', ..] => (Token::Plain, until(|character| character != ' ')),
        _ => match &rest[..until(is_not_word)] {
            "" => (Token::Plain, rest.chars().next().map_or(1, char::len_utf8)),
            word if word.as_bytes()[0].is_ascii_digit() => (Token::Number, word.len()),
            word if KEYWORDS.split(' ').any(|keyword| keyword == word) => (Token::Keyword, word.len()),
            word if rest[word.len()..].starts_with('(') => (Token::Function, word.len()),
            word => (Token::Plain, word.len()),
        },
    }
}

/// Past these, the rest is one plain piece, so that selecting a row stays quick.
const MOST_COLOURED: usize = 2000;
const MOST_LINES: usize = 1000;

/// [`tokens`], a line at a time. Each line keeps its newline.
pub(crate) fn lines(source: &str) -> Vec<Vec<(Token, &str)>> {
    let mut pieces = tokens(source);
    pieces.truncate(MOST_COLOURED);
    pieces.push((Token::Plain, &source[pieces.iter().map(|(_, piece)| piece.len()).sum()..]));
    let (mut lines, mut line, mut at) = (Vec::new(), Vec::new(), 0);
    for (token, piece) in
        pieces.into_iter().flat_map(|(token, piece)| piece.split_inclusive('\n').map(move |part| (token, part)))
    {
        if lines.len() == MOST_LINES {
            line.push((Token::Plain, &source[at..]));
            break;
        }
        line.push((token, piece));
        at += piece.len();
        if piece.ends_with('\n') {
            lines.push(std::mem::take(&mut line));
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}
