//! What a call site's literals fix of its argument, and whether a logged call agrees.

use super::lexer::Piece;
use super::syntax::Syntax;
use crate::json::{Kind, Value};
use crate::read::vocabulary::Given;
use std::collections::VecDeque;
use std::iter::Peekable;
use std::ops::Range;
use std::str::Chars;

/// Literals past these are not compared, which can only leave more candidates.
const MOST_LITERALS: usize = 32;
const DEEPEST: usize = 4;

/// A string's fixed parts. Anything may stand between one and the next.
pub(super) struct Pattern(Vec<String>);

impl Pattern {
    /// Reads a string, a template, or a sum that begins with one.
    pub fn of(syntax: &Syntax, range: Range<usize>) -> Option<Self> {
        let mut pattern = Self(vec![String::new()]);
        for operand in syntax.split(range.clone(), "+") {
            let is_string = syntax.is(operand.start, Piece::String) || syntax.text(operand.start).starts_with('`');
            if is_string && syntax.after(operand.start) == operand.end {
                pattern.add_literal(syntax, operand.start);
            } else if operand.start > range.start && is_plain_operand(syntax, operand) {
                pattern.add_gap();
            } else {
                return None;
            }
        }
        Some(pattern)
    }

    /// The string, if all of it is fixed.
    pub fn whole(&self) -> Option<&str> {
        (self.0.len() == 1).then(|| &*self.0[0])
    }

    fn add_gap(&mut self) {
        self.0.push(String::new());
    }

    fn add_literal(&mut self, syntax: &Syntax, mut at: usize) {
        while syntax.tokens[at].opens() {
            self.add_escaped(&syntax.text(at)[1..syntax.text(at).len() - 2]);
            self.add_gap();
            at = syntax.tokens[at].partner;
        }
        self.add_escaped(&syntax.text(at)[1..syntax.text(at).len() - 1]);
    }

    fn add_escaped(&mut self, written: &str) {
        let written = written.replace("\r\n", "\n").replace('\r', "\n");
        let mut rest = written.chars().peekable();
        while let Some(first) = rest.next() {
            let character = match if first == '\\' { rest.next() } else { None } {
                None => Some(first),
                Some('\n' | '\u{2028}' | '\u{2029}') => continue,
                Some('n') => Some('\n'),
                Some('r') => Some('\r'),
                Some('t') => Some('\t'),
                Some('b') => Some('\u{8}'),
                Some('f') => Some('\u{c}'),
                Some('v') => Some('\u{b}'),
                Some('x') => by_code(&mut rest, 2),
                Some('u') => by_code(&mut rest, 4),
                Some('0'..='9') => {
                    while rest.next_if(char::is_ascii_digit).is_some() {}
                    None
                }
                other => other,
            };
            // An octal escape or half of a surrogate pair is left open.
            match character.zip(self.0.last_mut()) {
                Some((character, part)) => part.push(character),
                None => self.add_gap(),
            }
        }
    }

    fn fits(&self, text: &str) -> bool {
        let [first, middle @ .., last] = &self.0[..] else { return self.whole() == Some(text) };
        let inner = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        inner.and_then(|inner| middle.iter().try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))).is_some()
    }
}

/// The character that some hexadecimal digits name, or any number of them in braces.
fn by_code(rest: &mut Peekable<Chars>, digits: usize) -> Option<char> {
    let digits: String = match rest.next_if_eq(&'{') {
        Some(_) => rest.take_while(|digit| *digit != '}').collect(),
        None => rest.take(digits).collect(),
    };
    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
}

/// Whether it is like `a.b(c)[d]`, with no operator that could take in the sum before it.
fn is_plain_operand(syntax: &Syntax, operand: Range<usize>) -> bool {
    let is_plain = |at: usize| match syntax.tokens[at].piece {
        Piece::Mark => matches!(syntax.text(at), "." | "(" | "["),
        _ => at == operand.start || syntax.before(at, 1) == ".",
    };
    !operand.is_empty() && syntax.outermost(operand.clone()).all(is_plain)
}

enum Literal {
    String(Pattern),
    Number(f64),
    Boolean(bool),
}

impl Literal {
    fn of(syntax: &Syntax, range: Range<usize>) -> Option<Self> {
        match syntax.text(range.start) {
            word @ ("true" | "false") if range.len() == 1 => Some(Self::Boolean(word == "true")),
            digits if range.len() == 1 && syntax.is(range.start, Piece::Number) => {
                let may_be_octal = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
                let number = digits.replace('_', "").parse::<f64>().ok();
                number.filter(|number| number.is_finite() && !may_be_octal).map(Self::Number)
            }
            _ => Pattern::of(syntax, range).map(Self::String),
        }
    }

    fn fits(&self, value: Value) -> bool {
        match self {
            Self::String(pattern) => value.kind() == Kind::String && pattern.fits(&value.name()),
            Self::Number(number) => value.only(Kind::Number).number() == Some(*number),
            Self::Boolean(flag) => value.kind() == Kind::Boolean && value.flag() == *flag,
        }
    }
}

#[derive(Clone, PartialEq)]
enum Step {
    Field(String),
    Item(usize),
}

/// The literals of a site's first argument, each with the way to it. The default fits every call.
#[derive(Default)]
pub(super) struct Arguments(Vec<(Vec<Step>, Literal)>);

impl Arguments {
    pub fn of(syntax: &Syntax, parenthesis: usize) -> Self {
        let first = syntax.members(parenthesis).into_iter().take(1);
        let mut pending = first.map(|range| (Vec::new(), range)).collect::<VecDeque<_>>();
        let mut literals = Vec::new();
        while let Some((path, range)) = pending.pop_front().filter(|_| literals.len() < MOST_LITERALS) {
            let is_entered = syntax.after(range.start) == range.end && path.len() < DEEPEST;
            let members = match syntax.text(range.start) {
                "{" if is_entered => fields(syntax, range.start),
                "[" if is_entered => items(syntax, range.start),
                _ => {
                    literals.extend(Literal::of(syntax, range).map(|literal| (path, literal)));
                    continue;
                }
            };
            pending.extend(members.into_iter().map(|(step, range)| ([&path[..], &[step]].concat(), range)));
        }
        Self(literals)
    }

    pub fn may_be(&self, given: &Given) -> bool {
        let string_at = |field: Option<&str>| {
            self.0.iter().find_map(|(path, literal)| match (&path[..], literal) {
                ([], Literal::String(pattern)) if field.is_none() => Some(pattern),
                ([Step::Field(name)], Literal::String(pattern)) if field == Some(name) => Some(pattern),
                _ => None,
            })
        };
        match given {
            Given::Unknown => true,
            Given::Whole(logged) => self.0.iter().all(|(path, literal)| literal.fits(follow(*logged, path))),
            Given::Field(field, text) => string_at(Some(field)).is_none_or(|pattern| pattern.fits(text)),
            Given::FieldThat(field, passes) => {
                string_at(Some(field)).is_none_or(|pattern| passes(&pattern.0[0], pattern.whole().is_some()))
            }
            Given::Mention(word) => string_at(None).and_then(Pattern::whole).is_none_or(|text| text.contains(word)),
        }
    }
}

fn follow<'a>(root: Value<'a>, path: &[Step]) -> Value<'a> {
    path.iter().fold(root, |value, step| match step {
        Step::Field(name) => value.only(Kind::Object).get(name),
        Step::Item(place) => value.only(Kind::List).items().nth(*place).unwrap_or(value.missing()),
    })
}

/// An object's fields that nothing after them can replace, as a spread or a computed key may.
fn fields(syntax: &Syntax, brace: usize) -> Vec<(Step, Range<usize>)> {
    let mut fields = Vec::new();
    for member in syntax.members(brace).into_iter().rev().take(MOST_LITERALS) {
        let key = syntax.text(member.start).trim_matches(['"', '\'']);
        // Any other key may be spelled in another way in the log.
        let is_plain = key.starts_with(|first: char| first.is_ascii_alphabetic())
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
        if !is_plain || (member.len() > 1 && syntax.text(member.start + 1) != ":") {
            break;
        }
        let step = Step::Field(key.into());
        if fields.iter().all(|(later, _)| *later != step) {
            fields.push((step, if member.len() > 1 { member.start + 2..member.end } else { member }));
        }
    }
    fields
}

/// A list's items, up to the first that may shift the rest: a spread, or type arguments with a comma.
fn items(syntax: &Syntax, bracket: usize) -> Vec<(Step, Range<usize>)> {
    let is_one = |item: &Range<usize>| syntax.outermost(item.clone()).all(|at| !matches!(syntax.text(at), "..." | "<"));
    let items = syntax.members(bracket).into_iter().take(MOST_LITERALS).take_while(is_one);
    items.enumerate().map(|(place, item)| (Step::Item(place), item)).collect()
}
