//! What a call site's literals fix of its argument, and whether a logged call agrees.

use super::lexer::LexemeKind;
use super::pattern::StringPattern;
use super::syntax::Syntax;
use crate::json::{JsonKind, Value};
use crate::read::vocabulary::LoggedArgument;
use std::collections::VecDeque;
use std::ops::Range;

/// Literals past these limits are not compared, which can only leave more candidates.
const MOST_LITERALS: usize = 32;
const DEEPEST_PATH: usize = 4;

enum Literal {
    String(StringPattern),
    Number(f64),
    Boolean(bool),
}

impl Literal {
    fn of(syntax: &Syntax, range: Range<usize>) -> Option<Self> {
        if range.len() == 1 {
            let text = syntax.text(range.start);
            if matches!(text, "true" | "false") {
                return Some(Self::Boolean(text == "true"));
            }
            if syntax.is(range.start, LexemeKind::Number) {
                return decimal_number(text).map(Self::Number);
            }
        }
        StringPattern::of(syntax, range).map(Self::String)
    }

    fn fits(&self, value: Value) -> bool {
        match self {
            Self::String(pattern) => value.kind() == JsonKind::String && pattern.fits(&value.string()),
            Self::Number(number) => value.only(JsonKind::Number).number() == Some(*number),
            Self::Boolean(flag) => value.kind() == JsonKind::Boolean && value.flag() == *flag,
        }
    }
}

fn decimal_number(digits: &str) -> Option<f64> {
    let may_be_octal = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
    if may_be_octal {
        return None;
    }
    let number: f64 = digits.replace('_', "").parse().ok()?;
    number.is_finite().then_some(number)
}

/// One step from an object or a list to a value in it.
#[derive(Clone, PartialEq)]
enum ArgumentStep {
    Field(String),
    Item(usize),
}

/// A literal, with the way to it from the argument.
struct LiteralAtPath {
    path: Vec<ArgumentStep>,
    literal: Literal,
}

/// The tokens of an expression, with the way to it from the argument.
struct ExpressionAtPath {
    path: Vec<ArgumentStep>,
    tokens: Range<usize>,
}

/// The tokens of a field's value or a list's item.
struct MemberExpression {
    step: ArgumentStep,
    tokens: Range<usize>,
}

/// The literals of a site's first argument. The default has none, and fits every call.
#[derive(Default)]
pub(super) struct ArgumentLiterals {
    literals: Vec<LiteralAtPath>,
}

impl ArgumentLiterals {
    pub fn of(syntax: &Syntax, parenthesis: usize) -> Self {
        let mut pending = VecDeque::new();
        if let Some(tokens) = syntax.members(parenthesis).into_iter().next() {
            pending.push_back(ExpressionAtPath { path: Vec::new(), tokens });
        }
        let mut literals = Vec::new();
        while literals.len() < MOST_LITERALS
            && let Some(expression) = pending.pop_front()
        {
            if let Some(members) = members_of(syntax, &expression) {
                for MemberExpression { step, tokens } in members {
                    let mut path = expression.path.clone();
                    path.push(step);
                    pending.push_back(ExpressionAtPath { path, tokens });
                }
            } else if let Some(literal) = Literal::of(syntax, expression.tokens) {
                literals.push(LiteralAtPath { path: expression.path, literal });
            }
        }
        Self { literals }
    }

    /// Whether the argument may be what the log shows.
    pub fn may_be(&self, logged: &LoggedArgument) -> bool {
        match logged {
            LoggedArgument::Unknown => true,
            LoggedArgument::Whole(value) => {
                self.literals.iter().all(|own| own.literal.fits(value_at(*value, &own.path)))
            }
            LoggedArgument::Field(field, text) => self.string_in_field(field).is_none_or(|pattern| pattern.fits(text)),
            LoggedArgument::FieldMatching(field, passes) => {
                let Some(pattern) = self.string_in_field(field) else { return true };
                passes(pattern.fixed_start(), pattern.whole().is_some())
            }
            LoggedArgument::Mention(word) => {
                let text = self.string_where(|path| path.is_empty()).and_then(StringPattern::whole);
                text.is_none_or(|text| text.contains(word))
            }
        }
    }

    fn string_in_field(&self, field: &str) -> Option<&StringPattern> {
        self.string_where(|path| matches!(path, [ArgumentStep::Field(name)] if name == field))
    }

    fn string_where(&self, is_wanted_path: impl Fn(&[ArgumentStep]) -> bool) -> Option<&StringPattern> {
        self.literals.iter().find_map(|own| match &own.literal {
            Literal::String(pattern) if is_wanted_path(&own.path) => Some(pattern),
            _ => None,
        })
    }
}

fn value_at<'a>(root: Value<'a>, path: &[ArgumentStep]) -> Value<'a> {
    let mut value = root;
    for step in path {
        value = match step {
            ArgumentStep::Field(name) => value.only(JsonKind::Object).get(name),
            ArgumentStep::Item(index) => value.only(JsonKind::List).items().nth(*index).unwrap_or(value.missing()),
        };
    }
    value
}

/// `None` unless the expression is one object or one list, and is not too deep.
fn members_of(syntax: &Syntax, expression: &ExpressionAtPath) -> Option<Vec<MemberExpression>> {
    let opener = expression.tokens.start;
    if syntax.after(opener) != expression.tokens.end || expression.path.len() >= DEEPEST_PATH {
        return None;
    }
    match syntax.text(opener) {
        "{" => Some(final_fields(syntax, opener)),
        "[" => Some(leading_items(syntax, opener)),
        _ => None,
    }
}

/// An object's fields that nothing after them can replace, as a spread or a computed key may.
fn final_fields(syntax: &Syntax, brace: usize) -> Vec<MemberExpression> {
    let mut fields = Vec::<MemberExpression>::new();
    for member in syntax.members(brace).into_iter().rev().take(MOST_LITERALS) {
        let key = syntax.text(member.start).trim_matches(['"', '\'']);
        let is_shorthand = member.len() <= 1;
        let is_field = is_shorthand || syntax.text(member.start + 1) == ":";
        if !is_plain_key(key) || !is_field {
            break;
        }
        let step = ArgumentStep::Field(key.into());
        let is_replaced = fields.iter().any(|later| later.step == step);
        if !is_replaced {
            let tokens = if is_shorthand { member } else { member.start + 2..member.end };
            fields.push(MemberExpression { step, tokens });
        }
    }
    fields
}

/// Any other key may be spelled in another way in the log.
fn is_plain_key(key: &str) -> bool {
    key.starts_with(|first: char| first.is_ascii_alphabetic())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// A list's items, up to the first that may shift the rest: a spread, or type arguments with a comma.
fn leading_items(syntax: &Syntax, bracket: usize) -> Vec<MemberExpression> {
    let mut items = Vec::new();
    for tokens in syntax.members(bracket).into_iter().take(MOST_LITERALS) {
        let may_shift_rest = syntax.outermost(tokens.clone()).any(|at| matches!(syntax.text(at), "..." | "<"));
        if may_shift_rest {
            break;
        }
        items.push(MemberExpression { step: ArgumentStep::Item(items.len()), tokens });
    }
    items
}
