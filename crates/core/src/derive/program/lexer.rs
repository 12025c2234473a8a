//! Splits JavaScript or TypeScript into lexemes that join up to the source again. Any text is accepted.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexemeKind {
    Space,
    Comment,
    Word,
    Number,
    String,
    /// A template's fixed part, from its backtick or `}` to its backtick or `${`.
    Template,
    Regex,
    Punctuation,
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
pub(super) const HEAD_WORDS: &[&str] = &["for", "if", "while", "with"];

#[derive(PartialEq)]
enum OpenBracket {
    /// The parenthesis after one of [`HEAD_WORDS`].
    Head,
    /// A template's `${`.
    Substitution,
    Other,
}

/// The lexeme at the start of some text.
struct NextLexeme {
    kind: LexemeKind,
    bytes: usize,
}

impl NextLexeme {
    fn new(kind: LexemeKind, bytes: usize) -> Self {
        Self { kind, bytes }
    }

    /// The lexeme that runs up to the first character that ends it, or else to the end of the text.
    fn until(kind: LexemeKind, text: &str, ends: fn(char) -> bool) -> Self {
        Self::new(kind, text.find(ends).unwrap_or(text.len()))
    }
}

pub struct Lexer<'a> {
    rest: &'a str,
    open_brackets: Vec<OpenBracket>,
    /// The last lexeme that was neither space nor a comment.
    last_code: &'a str,
    /// `last_code` ended a value, so that a `/` divides.
    after_value: bool,
    after_head_word: bool,
    on_new_line: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            rest: source,
            open_brackets: Vec::new(),
            last_code: "",
            after_value: false,
            after_head_word: false,
            on_new_line: true,
        }
    }

    fn peek_lexeme(&self) -> Option<NextLexeme> {
        let rest = self.rest;
        let bytes = rest.as_bytes();
        let first = rest.chars().next()?;
        Some(match bytes {
            // `# ` and `#!` are no JavaScript, but begin a comment in other code that is coloured.
            [b'/', b'/', ..] | [b'#', b' ' | b'!', ..] => NextLexeme::until(LexemeKind::Comment, rest, ends_line),
            [b'/', b'*', ..] => block_comment(rest),
            [b'/', ..] if !self.after_value => regex(bytes),
            [b'"' | b'\'', ..] => string(bytes),
            [b'`', ..] => template(bytes),
            [b'}', ..] if self.open_brackets.last() == Some(&OpenBracket::Substitution) => template(bytes),
            [b'0'..=b'9', ..] => NextLexeme::until(LexemeKind::Number, rest, |next| !is_in_word(next) && next != '.'),
            [b'.', b'.', b'.', ..] => NextLexeme::new(LexemeKind::Punctuation, 3),
            // As in `a?.5:1`.
            [b'?', b'.', b'0'..=b'9', ..] => NextLexeme::new(LexemeKind::Punctuation, 1),
            [b'=', b'>', ..] | [b'?', b'.', ..] | [b'+', b'+', ..] | [b'-', b'-', ..] => {
                NextLexeme::new(LexemeKind::Punctuation, 2)
            }
            _ if is_space(first) => NextLexeme::until(LexemeKind::Space, rest, |next| !is_space(next)),
            _ if is_in_word(first) => NextLexeme::until(LexemeKind::Word, rest, |next| !is_in_word(next)),
            _ => NextLexeme::new(LexemeKind::Punctuation, first.len_utf8()),
        })
    }

    /// Updates what the next lexeme depends on, after one that is neither space nor a comment.
    fn record_code(&mut self, kind: LexemeKind, text: &'a str) {
        let may_be_keyword = kind == LexemeKind::Word && !matches!(self.last_code, "." | "?.");
        match kind {
            LexemeKind::Template => self.record_template_part(text),
            LexemeKind::Punctuation => self.record_punctuation(text),
            _ => self.after_value = !(may_be_keyword && BEFORE_VALUE.contains(&text)),
        }
        // As in `for await (`.
        let continues_head = self.after_head_word && text == "await";
        self.after_head_word = may_be_keyword && (HEAD_WORDS.contains(&text) || continues_head);
        self.last_code = text;
        self.on_new_line = false;
    }

    fn record_template_part(&mut self, text: &str) {
        if text.starts_with('}') {
            self.open_brackets.pop();
        }
        if text.ends_with('{') {
            self.open_brackets.push(OpenBracket::Substitution);
        }
        self.after_value = text.ends_with('`');
    }

    fn record_punctuation(&mut self, text: &str) {
        match text {
            "(" | "[" | "{" => {
                let bracket = if self.after_head_word { OpenBracket::Head } else { OpenBracket::Other };
                self.open_brackets.push(bracket);
                self.after_value = false;
            }
            ")" | "]" | "}" => {
                let closed = self.open_brackets.pop();
                self.after_value = closed != Some(OpenBracket::Head) && text != "}";
            }
            // After a value on the same line, these are suffixes.
            "++" | "--" | "!" => self.after_value &= !self.on_new_line,
            _ => self.after_value = false,
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = (LexemeKind, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let NextLexeme { kind, bytes } = self.peek_lexeme()?;
        let (text, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        match kind {
            LexemeKind::Space | LexemeKind::Comment => self.on_new_line |= text.contains(ends_line),
            _ => self.record_code(kind, text),
        }
        Some((kind, text))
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

fn block_comment(text: &str) -> NextLexeme {
    let inside = &text["/*".len()..];
    match inside.find("*/") {
        Some(inside_bytes) => NextLexeme::new(LexemeKind::Comment, inside_bytes + "/**/".len()),
        None => NextLexeme::new(LexemeKind::Comment, text.len()),
    }
}

/// The offset of the first byte after the opening one that passes a test, and that no backslash escapes.
fn find_unescaped(bytes: &[u8], mut is_wanted: impl FnMut(usize) -> bool) -> Option<usize> {
    const ESCAPED_CRLF: &[u8] = b"\\\r\n";
    let mut offset = 1;
    while offset < bytes.len() {
        if bytes[offset] == b'\\' {
            offset += if bytes[offset..].starts_with(ESCAPED_CRLF) { ESCAPED_CRLF.len() } else { 2 };
        } else if is_wanted(offset) {
            return Some(offset);
        } else {
            offset += 1;
        }
    }
    None
}

/// A lexeme that must close before its line ends.
fn on_one_line(kind: LexemeKind, bytes: &[u8], mut closes: impl FnMut(u8) -> bool) -> NextLexeme {
    match find_unescaped(bytes, |offset| bytes[offset] == b'\n' || closes(bytes[offset])) {
        Some(offset) if bytes[offset] == b'\n' => NextLexeme::new(LexemeKind::Unclosed, offset),
        Some(offset) => NextLexeme::new(kind, offset + 1),
        None => NextLexeme::new(LexemeKind::Unclosed, bytes.len()),
    }
}

fn string(bytes: &[u8]) -> NextLexeme {
    let quote = bytes[0];
    on_one_line(LexemeKind::String, bytes, |byte| byte == quote)
}

fn regex(bytes: &[u8]) -> NextLexeme {
    let mut is_in_class = false;
    on_one_line(LexemeKind::Regex, bytes, |byte| {
        match byte {
            b'[' => is_in_class = true,
            b']' => is_in_class = false,
            _ => {}
        }
        byte == b'/' && !is_in_class
    })
}

fn template(bytes: &[u8]) -> NextLexeme {
    match find_unescaped(bytes, |offset| bytes[offset] == b'`' || bytes[offset..].starts_with(b"${")) {
        Some(offset) if bytes[offset] == b'`' => NextLexeme::new(LexemeKind::Template, offset + 1),
        Some(offset) => NextLexeme::new(LexemeKind::Template, offset + "${".len()),
        None => NextLexeme::new(LexemeKind::Unclosed, bytes.len()),
    }
}
