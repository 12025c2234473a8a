//! Tells like sites apart by order, in code that runs from top to bottom.
//!
//! Any site may have been skipped, or its call left out of the log. So all that is used is that awaited sites outside
//! loops and functions run at most once, and in turn.

use super::Candidates;
use super::lexer::{HEADS, Piece};
use super::sites::Site;
use super::syntax::Syntax;

/// Rules out the sites that would leave none for an earlier or a later sub-call.
pub(super) fn narrow(candidates: &mut [Candidates], sites: &[Site]) {
    let turns = |fitting: &Candidates| fitting.iter().map(|site| sites[*site].turn).collect::<Option<Vec<_>>>();
    // Each sub-call's turn lies between these. One that fits no site, or has no turn left, shows that the program is
    // not understood, and then order is not trusted.
    let (mut after, mut before) = (vec![0], vec![usize::MAX]);
    for (early, late) in candidates.iter().zip(candidates.iter().rev()) {
        let (low, high) = (after[after.len() - 1], before[before.len() - 1]);
        let low = turns(early).map_or(Some(low), |turns| turns.into_iter().filter(|turn| *turn > low).min());
        let high = turns(late).map_or(Some(high), |turns| turns.into_iter().filter(|turn| *turn < high).max());
        let Some((low, high)) = low.zip(high) else { return };
        after.push(low);
        before.push(high);
    }
    let (mut last, limits) = (None, after.into_iter().zip(before.into_iter().rev().skip(1)));
    for (fitting, (low, high)) in candidates.iter_mut().zip(limits) {
        let is_possible = |site: &usize| sites[*site].turn.is_none_or(|turn| low < turn && turn < high);
        if !fitting.iter().all(is_possible) {
            let left: Candidates = fitting.iter().copied().filter(is_possible).collect();
            // A loop's sub-calls go on sharing one list.
            *fitting = last.take().filter(|last| *last == left).unwrap_or(left);
            last = Some(fitting.clone());
        }
    }
}

#[derive(Clone, Copy)]
struct Level {
    /// Its brackets are entered at most once.
    is_once: bool,
    /// Within the body of a loop or an arrow function that has no braces.
    in_bare_body: bool,
}

/// For each token, whether an `await` there is sure to be outside every loop and function.
pub(super) fn runs_once(syntax: &Syntax) -> Vec<bool> {
    let (mut level, mut outer) = (Level { is_once: true, in_bare_body: false }, Vec::new());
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
    let (token, before) = (syntax.tokens[open], syntax.before(open, 1));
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
