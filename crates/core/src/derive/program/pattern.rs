//! What a string expression in a program fixes of its value.

use super::lexer::LexemeKind;
use super::syntax::Syntax;
use std::iter::Peekable;
use std::ops::Range;
use std::str::Chars;

pub(super) struct StringPattern {
    /// Never empty. Anything may stand in the gap between one part and the next.
    fixed_parts: Vec<String>,
}

impl StringPattern {
    /// Reads a string, a template, or a sum that begins with one.
    pub fn of(syntax: &Syntax, range: Range<usize>) -> Option<Self> {
        let mut pattern = Self { fixed_parts: vec![String::new()] };
        for operand in syntax.split(range.clone(), "+") {
            let is_first = operand.start == range.start;
            if is_string_literal(syntax, &operand) {
                pattern.add_literal(syntax, operand.start);
            } else if !is_first && is_plain_operand(syntax, operand) {
                pattern.add_gap();
            } else {
                return None;
            }
        }
        Some(pattern)
    }

    /// The string, if all of it is fixed.
    pub fn whole(&self) -> Option<&str> {
        match &self.fixed_parts[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn fixed_start(&self) -> &str {
        &self.fixed_parts[0]
    }

    pub fn fits(&self, text: &str) -> bool {
        let [first, middle @ .., last] = &self.fixed_parts[..] else { return self.whole() == Some(text) };
        let Some(after_first) = text.strip_prefix(first) else { return false };
        let Some(mut rest) = after_first.strip_suffix(last) else { return false };
        for part in middle {
            let Some((_gap, after_part)) = rest.split_once(part) else { return false };
            rest = after_part;
        }
        true
    }

    fn add_gap(&mut self) {
        self.fixed_parts.push(String::new());
    }

    fn add_character(&mut self, character: char) {
        if let Some(part) = self.fixed_parts.last_mut() {
            part.push(character);
        }
    }

    /// Each token of a literal begins with one delimiter, and ends with a quote or with `${`.
    fn add_literal(&mut self, syntax: &Syntax, mut at: usize) {
        while syntax.tokens[at].opens() {
            let text = syntax.text(at);
            self.add_escaped(&text[1..text.len() - "${".len()]);
            self.add_gap();
            at = syntax.tokens[at].partner;
        }
        let text = syntax.text(at);
        self.add_escaped(&text[1..text.len() - 1]);
    }

    fn add_escaped(&mut self, written: &str) {
        let written = written.replace("\r\n", "\n").replace('\r', "\n");
        let mut rest = written.chars().peekable();
        while let Some(character) = rest.next() {
            if character != '\\' {
                self.add_character(character);
                continue;
            }
            match rest.next() {
                None => self.add_character(character),
                // A backslash at the end of a line only continues it.
                Some('\n' | '\u{2028}' | '\u{2029}') => {}
                Some(letter) => match escaped_character(letter, &mut rest) {
                    Some(escaped) => self.add_character(escaped),
                    None => self.add_gap(),
                },
            }
        }
    }
}

/// Reads the escape that begins with `letter`. `None` for an octal escape or half of a surrogate pair.
fn escaped_character(letter: char, rest: &mut Peekable<Chars>) -> Option<char> {
    match letter {
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'b' => Some('\u{8}'),
        'f' => Some('\u{c}'),
        'v' => Some('\u{b}'),
        'x' => character_by_code(rest, 2),
        'u' => character_by_code(rest, 4),
        '0'..='9' => {
            while rest.peek().is_some_and(char::is_ascii_digit) {
                rest.next();
            }
            None
        }
        _ => Some(letter),
    }
}

/// The character that some hexadecimal digits name, or any number of them in braces.
fn character_by_code(rest: &mut Peekable<Chars>, digit_count: usize) -> Option<char> {
    let is_in_braces = rest.next_if_eq(&'{').is_some();
    let digits: String =
        if is_in_braces { rest.take_while(|digit| *digit != '}').collect() } else { rest.take(digit_count).collect() };
    let code = u32::from_str_radix(&digits, 16).ok()?;
    char::from_u32(code)
}

/// Whether an operand is one string or one template, and nothing more.
fn is_string_literal(syntax: &Syntax, operand: &Range<usize>) -> bool {
    let begins_string = syntax.is(operand.start, LexemeKind::String) || syntax.text(operand.start).starts_with('`');
    begins_string && syntax.after(operand.start) == operand.end
}

/// Whether an operand is like `a.b(c)[d]`, with no operator that could take in the sum before it.
fn is_plain_operand(syntax: &Syntax, operand: Range<usize>) -> bool {
    let is_plain = |at: usize| {
        if syntax.is(at, LexemeKind::Punctuation) {
            matches!(syntax.text(at), "." | "(" | "[")
        } else {
            at == operand.start || syntax.is_after_dot(at)
        }
    };
    !operand.is_empty() && syntax.outermost(operand.clone()).all(is_plain)
}
