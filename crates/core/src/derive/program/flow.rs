//! Which parts of a program run from top to bottom, at most once. In doubt, a part does not.

use super::lexer::{HEADS, Piece};
use super::syntax::Syntax;

#[derive(Clone, Copy)]
struct Level {
    /// Its brackets are entered at most once.
    is_once: bool,
    /// Within the body of a loop or an arrow function that has no braces.
    in_bare_body: bool,
}

/// For each token, whether an `await` there is sure to be outside every loop and function.
pub(super) fn runs_once(syntax: &Syntax) -> Vec<bool> {
    let mut level = Level { is_once: true, in_bare_body: false };
    let mut outer = Vec::new();
    let mut once = Vec::with_capacity(syntax.tokens.len());
    for (at, token) in syntax.tokens.iter().enumerate() {
        if token.closes() {
            level = outer.pop().unwrap_or(level);
        }
        level.in_bare_body = begins_bare_body(syntax, at) || (level.in_bare_body && !begins_statement(syntax, at));
        once.push(level.is_once && !level.in_bare_body);
        if token.opens() {
            outer.push(level);
            level = Level { is_once: once[at] && is_entered_in_turn(syntax, at), in_bare_body: false };
        }
    }
    once
}

/// The word before the parentheses that close at a place.
fn head<'a>(syntax: &Syntax<'a>, close: usize) -> &'a str {
    let open = syntax.tokens[close].partner;
    if syntax.before(open, 2) == "for" { "for" } else { syntax.before(open, 1) }
}

fn begins_bare_body(syntax: &Syntax, at: usize) -> bool {
    let follows_head = match syntax.before(at, 1) {
        ")" => matches!(head(syntax, at - 1), "for" | "while"),
        before => matches!(before, "=>" | "do"),
    };
    follows_head && syntax.text(at) != "{"
}

/// Whether the statement before is sure to have ended.
fn begins_statement(syntax: &Syntax, at: usize) -> bool {
    match (syntax.before(at, 1), syntax.text(at)) {
        (";", word) => !matches!(word, "else" | "while"),
        ("." | "as" | "<", _) => false,
        (_, "const") => true,
        (")", "await") => !HEADS.contains(&head(syntax, at - 1)),
        ("]" | "}", "await") => true,
        _ => false,
    }
}

/// Whether brackets are those of a branch, a call or a literal, as opposed to a loop, a function or a pattern.
fn is_entered_in_turn(syntax: &Syntax, open: usize) -> bool {
    let token = syntax.tokens[open];
    let before = syntax.before(open, 1);
    match token.text {
        _ if token.piece == Piece::Template => true,
        "(" => !matches!(head(syntax, token.partner), "for" | "while"),
        // A pattern's defaults run after the value on its right.
        _ if matches!(syntax.text(token.partner + 1), "=" | ":") => false,
        "[" => true,
        _ if before == ")" => {
            let is_method = matches!(syntax.before(syntax.tokens[open - 1].partner, 2), "async" | "*");
            matches!(head(syntax, open - 1), "if" | "catch") && !is_method
        }
        _ => matches!(before, "try" | "catch" | "finally" | "else" | "return" | "(" | "[" | "," | "="),
    }
}
