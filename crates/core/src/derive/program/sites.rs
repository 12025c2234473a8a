//! The places in a program that may call a tool.

use super::arguments::{Arguments, Pattern};
use super::flow;
use super::lexer::{HEADS, Piece};
use super::syntax::Syntax;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::rc::Rc;

/// The object that holds a program's tools.
const TOOLS: &str = "tools";
/// Through these a program can reach it unnamed.
const BACK_DOORS: &[&str] = &["arguments", "eval", "Function", "globalThis"];

pub(super) struct Site {
    pub line: u32,
    /// `None` if it may be any.
    pub tool: Option<Rc<str>>,
    pub arguments: Arguments,
    /// If it runs at most once and is awaited there, it does so before any site where this is greater.
    pub turn: Option<usize>,
}

/// Places in the list of sites.
pub(super) type Candidates = Rc<[usize]>;

/// What an expression stands for.
#[derive(Clone)]
enum Meaning {
    Tools,
    /// `None` if it may be any.
    Tool(Option<Rc<str>>),
}

/// An expression such as `tools.read`.
struct Reference {
    meaning: Meaning,
    /// The token that names the tool.
    name: usize,
    end: usize,
}

struct Finder<'a> {
    syntax: &'a Syntax<'a>,
    /// Scopes are not told apart, which can only add sites.
    names: FxHashMap<&'a str, Meaning>,
    /// The tokens of the declarations that `names` accounts for.
    declared: FxHashSet<usize>,
}

/// `None` if there are more than `most`.
pub(super) fn find(syntax: &Syntax, most: usize) -> Option<Vec<Site>> {
    let mut finder =
        Finder { syntax, names: [(TOOLS, Meaning::Tools)].into_iter().collect(), declared: FxHashSet::default() };
    for at in (0..syntax.tokens.len()).filter(|at| matches!(syntax.text(*at), "const" | "let" | "var")) {
        finder.declare(at + 1);
    }
    let runs_once = flow::runs_once(syntax);
    let mut sites = Vec::new();
    let mut followed = FxHashSet::default();
    let mut handed_on = BTreeSet::new();
    for at in (0..syntax.tokens.len()).filter(|at| !finder.declared.contains(at)) {
        let Some(Reference { meaning, name, end }) = finder.reference(at) else { continue };
        let line = syntax.tokens[name].line;
        let (tool, parenthesis) = match meaning {
            Meaning::Tools => (None, None),
            Meaning::Tool(tool) => (tool, call_at(syntax, end)),
        };
        if let Some(parenthesis) = parenthesis {
            let close = syntax.tokens[parenthesis].partner;
            let is_awaited = syntax.before(at, 1) == "await" && !matches!(syntax.text(close + 1), "." | "[" | "(");
            let turn = (is_awaited && runs_once[at]).then_some(close);
            sites.push(Site { line, tool, arguments: Arguments::of(syntax, parenthesis), turn });
            followed.extend((syntax.text(at) == TOOLS).then_some(parenthesis));
        } else if !is_only_looked_at(syntax, at) {
            handed_on.insert(tool.clone());
            sites.push(Site { line, tool, arguments: Arguments::default(), turn: None });
        }
        (sites.len() <= most).then_some(())?;
    }
    if !handed_on.is_empty() {
        let tool = handed_on.first().filter(|_| handed_on.len() == 1).cloned().flatten();
        sites.extend(indirect_sites(syntax, tool.as_deref(), &followed).take(most));
    }
    (sites.len() <= most).then_some(sites)
}

impl Finder<'_> {
    fn reference(&self, at: usize) -> Option<Reference> {
        let syntax = self.syntax;
        let word = self.syntax.text(at);
        let is_member = syntax.before(at, 1) == ".";
        if BACK_DOORS.contains(&word) && !is_member {
            return Some(Reference { meaning: Meaning::Tools, name: at, end: at + 1 });
        }
        let meaning = self.names.get(word).filter(|_| !is_member || word == TOOLS)?;
        let bracket = if syntax.text(at + 1) == "." { at + 2 } else { at + 1 };
        let (meaning, name, end) = match meaning {
            Meaning::Tools if syntax.text(bracket) == "[" => {
                let close = syntax.tokens[bracket].partner;
                let key = Pattern::of(syntax, bracket + 1..close);
                (Meaning::Tool(key.as_ref().and_then(Pattern::whole).map(Rc::from)), bracket + 1, close + 1)
            }
            Meaning::Tools if syntax.text(at + 1) == "." && syntax.is(at + 2, Piece::Word) => {
                (Meaning::Tool(Some(syntax.text(at + 2).into())), at + 2, at + 3)
            }
            _ => (meaning.clone(), at, at + 1),
        };
        // Another object's `tools` is data, unless it is called into.
        (!is_member || call_at(syntax, end).is_some()).then_some(Reference { meaning, name, end })
    }

    /// Reads `t = tools`, `read = tools.read` or `{ read, bash: run } = tools`.
    fn declare(&mut self, target: usize) -> Option<()> {
        let syntax = self.syntax;
        (syntax.is(target, Piece::Word) || syntax.text(target) == "{").then_some(())?;
        let value = Some(syntax.after(target) + 1).filter(|value| syntax.before(*value, 1) == "=")?;
        let Reference { meaning, end, .. } =
            self.reference(value).filter(|_| self.names.contains_key(syntax.text(value)))?;
        let begins_statement = syntax.is(end, Piece::Word) && syntax.tokens[end].line > syntax.tokens[end - 1].line;
        (begins_statement || matches!(syntax.text(end), ";" | "," | "}" | "")).then_some(())?;
        let field = |member: std::ops::Range<usize>| {
            let is_plain = member.len() == 1 || (member.len() == 3 && syntax.text(member.start + 1) == ":");
            let meaning = Meaning::Tool(Some(syntax.text(member.start).into()));
            (is_plain && syntax.is(member.start, Piece::Word)).then(|| (member.end - 1, meaning))
        };
        let bindings = match meaning {
            Meaning::Tools if syntax.text(target) == "{" => {
                syntax.members(target).into_iter().map(field).collect::<Option<_>>()?
            }
            _ => vec![(target, meaning)],
        };
        let is_new = |name: usize| syntax.is(name, Piece::Word) && !self.names.contains_key(syntax.text(name));
        bindings.iter().all(|(name, _)| is_new(*name)).then_some(())?;
        self.names.extend(bindings.into_iter().map(|(name, meaning)| (syntax.text(name), meaning)));
        self.declared.extend(target..=value);
        Some(())
    }
}

/// The parenthesis of the call that begins at a place, if one does.
fn call_at(syntax: &Syntax, at: usize) -> Option<usize> {
    Some(if syntax.text(at) == "." { at + 1 } else { at }).filter(|at| syntax.text(*at) == "(")
}

/// Whether a name is an object's key, or is used in a way that cannot lead to a call.
fn is_only_looked_at(syntax: &Syntax, at: usize) -> bool {
    let before = [4, 3, 2, 1].map(|steps| syntax.before(at, steps));
    matches!(
        (before, syntax.text(at + 1)),
        ([.., "typeof" | "in"], _) | (["Object", ".", "keys", "("], ")") | ([.., "{" | ","], ":")
    )
}

/// Once a tool is handed on as a value, any call of something that the program binds may be a call of it.
fn indirect_sites(syntax: &Syntax, tool: Option<&str>, followed: &FxHashSet<usize>) -> impl Iterator<Item = Site> {
    let may_bind =
        |at: &usize| if syntax.before(*at, 1) == "." { syntax.text(at + 1) == "=" } else { syntax.text(at + 1) != "(" };
    let names = (0..syntax.tokens.len()).filter(may_bind).map(|at| syntax.text(at).trim_matches(['"', '\'']));
    let bound: FxHashSet<_> = names.chain(["apply", "call"]).collect();
    let calls = (1..syntax.tokens.len()).filter(|at| syntax.text(*at) == "(" && !followed.contains(at));
    calls.filter_map(move |parenthesis| {
        let callee = parenthesis.checked_sub(if matches!(syntax.before(parenthesis, 1), "." | "!") { 2 } else { 1 })?;
        let name = syntax.text(callee);
        let is_word = syntax.is(callee, Piece::Word);
        let is_keyword =
            HEADS.contains(&name) || ["async", "await", "catch", "function", "of", "return"].contains(&name);
        let tool = if matches!(name, ")" | "]" | ">") || (is_word && !is_keyword && bound.contains(name)) {
            tool
        } else {
            // It may be a field of the object that was handed on.
            Some(Some(name).filter(|_| is_word && !is_keyword && tool.is_none())?)
        };
        let line = syntax.tokens[callee].line;
        Some(Site { line, tool: tool.map(Rc::from), arguments: Arguments::default(), turn: None })
    })
}
