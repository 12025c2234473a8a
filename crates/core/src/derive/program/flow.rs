//! Which parts of a program run from top to bottom, at most once. In doubt, a part does not.

use super::lexer::{HEAD_WORDS, LexemeKind};
use super::syntax::Syntax;

/// What is known of the code within one pair of brackets.
#[derive(Clone, Copy)]
struct BracketScope {
    is_entered_once: bool,
    /// The current token is in the body of a loop or an arrow function that has no braces.
    is_in_bare_body: bool,
}

/// For each token, whether an `await` there is sure to be outside every loop and function.
pub(super) fn runs_once(syntax: &Syntax) -> Vec<bool> {
    let mut scope = BracketScope { is_entered_once: true, is_in_bare_body: false };
    let mut outer_scopes = Vec::new();
    let mut by_token = Vec::with_capacity(syntax.tokens.len());
    for (at, token) in syntax.tokens.iter().enumerate() {
        if token.closes() {
            scope = outer_scopes.pop().unwrap_or(scope);
        }
        if begins_bare_body(syntax, at) {
            scope.is_in_bare_body = true;
        } else if scope.is_in_bare_body && begins_statement(syntax, at) {
            scope.is_in_bare_body = false;
        }
        let is_once = scope.is_entered_once && !scope.is_in_bare_body;
        by_token.push(is_once);
        if token.opens() {
            outer_scopes.push(scope);
            let is_entered_once = is_once && is_entered_in_order(syntax, at);
            scope = BracketScope { is_entered_once, is_in_bare_body: false };
        }
    }
    by_token
}

/// The word before the parentheses that a token closes. For `for await (…)` that is `for`.
fn head_word<'a>(syntax: &Syntax<'a>, close: usize) -> &'a str {
    let open = syntax.tokens[close].partner;
    if syntax.text_before(open, 2) == "for" { "for" } else { syntax.text_before(open, 1) }
}

fn closes_loop_head(syntax: &Syntax, close: usize) -> bool {
    matches!(head_word(syntax, close), "for" | "while")
}

fn begins_bare_body(syntax: &Syntax, at: usize) -> bool {
    let follows_head = match syntax.text_before(at, 1) {
        ")" => closes_loop_head(syntax, at - 1),
        "=>" | "do" => true,
        _ => false,
    };
    follows_head && syntax.text(at) != "{"
}

/// Whether the statement before a token is sure to have ended.
fn begins_statement(syntax: &Syntax, at: usize) -> bool {
    let word = syntax.text(at);
    match syntax.text_before(at, 1) {
        ";" => !matches!(word, "else" | "while"),
        "." | "as" | "<" => false,
        ")" if word == "await" => !HEAD_WORDS.contains(&head_word(syntax, at - 1)),
        "]" | "}" if word == "await" => true,
        _ => word == "const",
    }
}

/// Whether brackets are those of a branch, a call or a literal, as opposed to a loop, a function or a pattern.
fn is_entered_in_order(syntax: &Syntax, open: usize) -> bool {
    let token = syntax.tokens[open];
    if token.kind == LexemeKind::Template {
        return true;
    }
    if token.text == "(" {
        return !closes_loop_head(syntax, token.partner);
    }
    // A pattern's defaults run after the value on its right.
    let may_be_pattern = matches!(syntax.text(token.partner + 1), "=" | ":");
    if may_be_pattern {
        return false;
    }
    token.text == "[" || opens_branch_or_object(syntax, open)
}

fn opens_branch_or_object(syntax: &Syntax, brace: usize) -> bool {
    match syntax.text_before(brace, 1) {
        ")" => {
            let close = brace - 1;
            let open = syntax.tokens[close].partner;
            let is_method = matches!(syntax.text_before(open, 2), "async" | "*");
            matches!(head_word(syntax, close), "if" | "catch") && !is_method
        }
        "try" | "catch" | "finally" | "else" | "return" | "(" | "[" | "," | "=" => true,
        _ => false,
    }
}
