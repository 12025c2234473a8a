//! Splits JavaScript or TypeScript into pieces that join up to the source again. It takes any text.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Space,
    Comment,
    Word,
    Number,
    String,
    /// A template's fixed part, from its backtick or `}` to its backtick or `${`.
    Template,
    Regex,
    Mark,
    /// A string, a template or a regular expression that never ends.
    Unclosed,
}

/// The words after which a `/` begins a regular expression.
const BEFORE_VALUE: &[&str] = &[
    "await",
    "case",
    "delete",
    "do",
    "else",
    "in",
    "instanceof",
    "new",
    "of",
    "return",
    "throw",
    "typeof",
    "void",
    "yield",
];
/// The words whose parentheses are followed by a statement.
pub(super) const HEADS: &[&str] = &["for", "if", "while", "with"];

#[derive(PartialEq)]
enum Open {
    Head,
    Substitution,
    Other,
}

pub struct Lexer<'a> {
    rest: &'a str,
    open: Vec<Open>,
    /// The last piece of code.
    last: &'a str,
    /// Whether it ended a value, so that a `/` divides.
    after_value: bool,
    after_head_word: bool,
    on_new_line: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { rest: source, open: Vec::new(), last: "", after_value: false, after_head_word: false, on_new_line: true }
    }

    fn measure(&self) -> Option<(Piece, usize)> {
        let rest = self.rest;
        let first = self.rest.chars().next()?;
        let until = |stops: fn(char) -> bool| rest.find(stops).unwrap_or(rest.len());
        Some(match rest.as_bytes() {
            // The second is no JavaScript, but is a comment in other code that is coloured.
            [b'/', b'/', ..] | [b'#', b' ' | b'!', ..] => (Piece::Comment, until(ends_line)),
            [b'/', b'*', ..] => (Piece::Comment, rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            [b'/', ..] if !self.after_value => regex(rest.as_bytes()),
            [b'"' | b'\'', ..] => string(rest.as_bytes()),
            [b'`', ..] => template(rest.as_bytes()),
            [b'}', ..] if self.open.last() == Some(&Open::Substitution) => template(rest.as_bytes()),
            [b'0'..=b'9', ..] => (Piece::Number, until(|next| !is_in_word(next) && next != '.')),
            [b'.', b'.', b'.', ..] => (Piece::Mark, 3),
            [b'?', b'.', b'0'..=b'9', ..] => (Piece::Mark, 1),
            [b'=', b'>', ..] | [b'?', b'.', ..] | [b'+', b'+', ..] | [b'-', b'-', ..] => (Piece::Mark, 2),
            _ if is_space(first) => (Piece::Space, until(|next| !is_space(next))),
            _ if is_in_word(first) => (Piece::Word, until(|next| !is_in_word(next))),
            _ => (Piece::Mark, first.len_utf8()),
        })
    }

    fn note(&mut self, piece: Piece, text: &'a str) {
        let is_keyword = piece == Piece::Word && !matches!(self.last, "." | "?.");
        self.after_value = match (piece, text) {
            (Piece::Template, _) => {
                self.open.pop_if(|_| text.starts_with('}'));
                self.open.extend(text.ends_with('{').then_some(Open::Substitution));
                text.ends_with('`')
            }
            (Piece::Mark, "(" | "[" | "{") => {
                self.open.push(if self.after_head_word { Open::Head } else { Open::Other });
                false
            }
            (Piece::Mark, ")" | "]" | "}") => self.open.pop() != Some(Open::Head) && text != "}",
            // After a value these are suffixes.
            (Piece::Mark, "++" | "--" | "!") => self.after_value && !self.on_new_line,
            (Piece::Mark, _) => false,
            _ => !(is_keyword && BEFORE_VALUE.contains(&text)),
        };
        self.after_head_word = is_keyword && (HEADS.contains(&text) || (self.after_head_word && text == "await"));
        (self.last, self.on_new_line) = (text, false);
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = (Piece, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let (piece, length) = self.measure()?;
        let text;
        (text, self.rest) = self.rest.split_at(length);
        match piece {
            Piece::Space | Piece::Comment => self.on_new_line |= text.contains(ends_line),
            _ => self.note(piece, text),
        }
        Some((piece, text))
    }
}

fn ends_line(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The bytes after the first that no backslash escapes, with their places.
fn unescaped(bytes: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut at = 1;
    std::iter::from_fn(move || {
        while *bytes.get(at)? == b'\\' {
            at += if bytes[at..].starts_with(b"\\\r\n") { 3 } else { 2 };
        }
        at += 1;
        Some((at - 1, bytes[at - 1]))
    })
}

fn on_one_line(piece: Piece, bytes: &[u8], mut closes: impl FnMut(u8) -> bool) -> (Piece, usize) {
    match unescaped(bytes).find(|(_, byte)| *byte == b'\n' || closes(*byte)) {
        Some((at, b'\n')) => (Piece::Unclosed, at),
        Some((at, _)) => (piece, at + 1),
        None => (Piece::Unclosed, bytes.len()),
    }
}

fn string(bytes: &[u8]) -> (Piece, usize) {
    on_one_line(Piece::String, bytes, |byte| byte == bytes[0])
}

fn regex(bytes: &[u8]) -> (Piece, usize) {
    let mut in_class = false;
    on_one_line(Piece::Regex, bytes, |byte| {
        in_class = byte == b'[' || (in_class && byte != b']');
        byte == b'/' && !in_class
    })
}

fn template(bytes: &[u8]) -> (Piece, usize) {
    let end = unescaped(bytes).find(|(at, byte)| *byte == b'`' || bytes[*at..].starts_with(b"${"));
    end.map_or((Piece::Unclosed, bytes.len()), |(at, byte)| (Piece::Template, at + if byte == b'`' { 1 } else { 2 }))
}
