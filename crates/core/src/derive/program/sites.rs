//! The expressions in a program that may call a tool.

use super::arguments::ArgumentLiterals;
use super::flow;
use super::lexer::{HEAD_WORDS, LexemeKind};
use super::references::{Referent, TOOLS_OBJECT, ToolAliases, call_parenthesis};
use super::syntax::Syntax;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Besides [`HEAD_WORDS`], the words that may stand before a parenthesis and are not called.
const NOT_CALLEES: &[&str] = &["async", "await", "catch", "function", "of", "return"];

pub(super) struct CallSite {
    pub line: u32,
    /// `None` if the site may call any tool.
    pub tool: Option<Rc<str>>,
    pub arguments: ArgumentLiterals,
    /// Only a site that runs at most once, and is awaited, has a rank. Such sites run in the order of their ranks.
    pub rank: Option<usize>,
}

impl CallSite {
    /// A site of which neither the arguments nor the order is known.
    fn indirect(line: u32, tool: Option<Rc<str>>) -> Self {
        Self { line, tool, arguments: ArgumentLiterals::default(), rank: None }
    }
}

/// The indices of the sites that may have made one sub-call.
pub(super) type CandidateSites = Rc<[usize]>;

/// `None` if there are more than `most`.
pub(super) fn find(syntax: &Syntax, most: usize) -> Option<Vec<CallSite>> {
    let aliases = ToolAliases::of(syntax);
    let runs_once = flow::runs_once(syntax);
    let mut sites = Vec::new();
    // The parentheses of the calls that are written on the tools object itself.
    let mut direct_calls = FxHashSet::default();
    // The tools that are used as values. `None` stands for any tool.
    let mut passed_tools = BTreeSet::new();
    for (at, token) in syntax.tokens.iter().enumerate() {
        let Some(reference) = aliases.use_at(at) else { continue };
        let line = syntax.tokens[reference.name_at].line;
        let mut tool = None;
        let mut parenthesis = None;
        if let Referent::Tool(name) = reference.referent {
            tool = name;
            parenthesis = call_parenthesis(syntax, reference.end);
        }
        if let Some(parenthesis) = parenthesis {
            let close = syntax.tokens[parenthesis].partner;
            // An awaited call runs after its arguments, so the index of its closing parenthesis gives the order.
            let rank = (runs_once[at] && is_awaited(syntax, at, close)).then_some(close);
            sites.push(CallSite { line, tool, arguments: ArgumentLiterals::of(syntax, parenthesis), rank });
            if token.text == TOOLS_OBJECT {
                direct_calls.insert(parenthesis);
            }
        } else if !cannot_lead_to_call(syntax, at) {
            passed_tools.insert(tool.clone());
            sites.push(CallSite::indirect(line, tool));
        }
        if sites.len() > most {
            return None;
        }
    }
    if let Some(first) = passed_tools.first() {
        let only_tool = if passed_tools.len() == 1 { first.as_deref() } else { None };
        sites.extend(indirect_sites(syntax, only_tool, &direct_calls).take(most));
    }
    (sites.len() <= most).then_some(sites)
}

/// Whether the call from `start` to `close` is what an `await` waits for, and not only the start of that.
fn is_awaited(syntax: &Syntax, start: usize, close: usize) -> bool {
    syntax.text_before(start, 1) == "await" && !matches!(syntax.text(close + 1), "." | "[" | "(")
}

/// Whether a name is an object's key, or is only inspected.
fn cannot_lead_to_call(syntax: &Syntax, at: usize) -> bool {
    let before = [4, 3, 2, 1].map(|steps| syntax.text_before(at, steps));
    let after = syntax.text(at + 1);
    match before {
        [.., "typeof" | "in"] => true,
        ["Object", ".", "keys", "("] => after == ")",
        [.., "{" | ","] => after == ":",
        _ => false,
    }
}

/// Once a tool is passed on as a value, any call of something that the program binds may be a call of it.
fn indirect_sites(
    syntax: &Syntax,
    passed_tool: Option<&str>,
    direct_calls: &FxHashSet<usize>,
) -> impl Iterator<Item = CallSite> {
    let bound_names = possibly_bound_names(syntax);
    let calls = (1..syntax.tokens.len()).filter(|at| syntax.text(*at) == "(" && !direct_calls.contains(at));
    calls.filter_map(move |parenthesis| indirect_site(syntax, parenthesis, passed_tool, &bound_names))
}

fn possibly_bound_names<'a>(syntax: &Syntax<'a>) -> FxHashSet<&'a str> {
    let mut names = FxHashSet::from_iter(["apply", "call"]);
    for (at, token) in syntax.tokens.iter().enumerate() {
        let next = syntax.text(at + 1);
        let may_bind = if syntax.is_after_dot(at) { next == "=" } else { next != "(" };
        if may_bind {
            names.insert(token.text.trim_matches(['"', '\'']));
        }
    }
    names
}

fn indirect_site(
    syntax: &Syntax,
    parenthesis: usize,
    passed_tool: Option<&str>,
    bound_names: &FxHashSet<&str>,
) -> Option<CallSite> {
    // As in `f?.()` and `f!()`.
    let has_operator = matches!(syntax.text_before(parenthesis, 1), "." | "!");
    let callee = parenthesis.checked_sub(if has_operator { 2 } else { 1 })?;
    let text = syntax.text(callee);
    let is_keyword = HEAD_WORDS.contains(&text) || NOT_CALLEES.contains(&text);
    let is_name = syntax.is(callee, LexemeKind::Word) && !is_keyword;
    let ends_expression = matches!(text, ")" | "]" | ">");
    let tool = if ends_expression || (is_name && bound_names.contains(text)) {
        passed_tool
    } else if is_name && passed_tool.is_none() {
        // The name may be a field of the object that was passed on.
        Some(text)
    } else {
        return None;
    };
    Some(CallSite::indirect(syntax.tokens[callee].line, tool.map(Rc::from)))
}
