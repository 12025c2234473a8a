//! Which expressions in a program stand for its tools, through any aliases that it declares.

use super::lexer::LexemeKind;
use super::pattern::StringPattern;
use super::syntax::Syntax;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;

/// The name of the object that holds a program's tools.
pub(super) const TOOLS_OBJECT: &str = "tools";
/// Through these a program can reach the tools object without naming it.
const INDIRECT_ROUTES: &[&str] = &["arguments", "eval", "Function", "globalThis"];
/// After a tool's name, these call that tool or pass it on.
const FUNCTION_METHODS: &[&str] = &["apply", "bind", "call"];

/// What an expression stands for.
#[derive(Clone)]
pub(super) enum Referent {
    ToolsObject,
    /// The tool's name, or `None` if it may be any tool.
    Tool(Option<Rc<str>>),
}

/// An expression such as `tools.read`.
pub(super) struct ToolReference {
    pub referent: Referent,
    /// The token that names the tool.
    pub name_at: usize,
    /// The token after the expression.
    pub end: usize,
}

/// A name that a declaration binds.
struct AliasBinding {
    name_at: usize,
    referent: Referent,
}

/// The names that a program has for its tools.
pub(super) struct ToolAliases<'a> {
    syntax: &'a Syntax<'a>,
    /// Scopes are not told apart, which can only add sites.
    by_name: FxHashMap<&'a str, Referent>,
    /// The tokens of the declarations that `by_name` accounts for.
    declaration_tokens: FxHashSet<usize>,
}

impl<'a> ToolAliases<'a> {
    pub fn of(syntax: &'a Syntax<'a>) -> Self {
        let mut aliases = Self { syntax, by_name: FxHashMap::default(), declaration_tokens: FxHashSet::default() };
        aliases.by_name.insert(TOOLS_OBJECT, Referent::ToolsObject);
        for (at, token) in syntax.tokens.iter().enumerate() {
            if matches!(token.text, "const" | "let" | "var") {
                aliases.read_declaration(at + 1);
            }
        }
        aliases
    }

    /// The reference that begins at a token, unless it only serves to declare an alias.
    pub fn use_at(&self, at: usize) -> Option<ToolReference> {
        if self.declaration_tokens.contains(&at) { None } else { self.reference_at(at) }
    }

    fn reference_at(&self, at: usize) -> Option<ToolReference> {
        let word = self.syntax.text(at);
        if self.syntax.is_after_dot(at) {
            if word != TOOLS_OBJECT {
                return None;
            }
            // Another object's `tools` is data, unless it is called into.
            let reference = self.reference_from_alias(at)?;
            let is_called = call_parenthesis(self.syntax, reference.end).is_some();
            return is_called.then_some(reference);
        }
        if INDIRECT_ROUTES.contains(&word) {
            return Some(ToolReference { referent: Referent::ToolsObject, name_at: at, end: at + 1 });
        }
        self.reference_from_alias(at)
    }

    fn reference_from_alias(&self, at: usize) -> Option<ToolReference> {
        let referent = self.by_name.get(self.syntax.text(at))?;
        if matches!(referent, Referent::ToolsObject)
            && let Some(tool) = member_access(self.syntax, at + 1)
        {
            return Some(tool);
        }
        Some(ToolReference { referent: referent.clone(), name_at: at, end: at + 1 })
    }

    /// Reads `t = tools`, `read = tools.read` or `{ read, bash: run } = tools`. `target` is its first token.
    fn read_declaration(&mut self, target: usize) {
        let syntax = self.syntax;
        let is_destructuring = syntax.text(target) == "{";
        if !is_destructuring && !syntax.is(target, LexemeKind::Word) {
            return;
        }
        let equals_sign = syntax.after(target);
        let value = equals_sign + 1;
        if syntax.text(equals_sign) != "=" || !self.by_name.contains_key(syntax.text(value)) {
            return;
        }
        let Some(reference) = self.reference_at(value) else { return };
        if !ends_declaration(syntax, reference.end) {
            return;
        }
        let Some(bindings) = bindings(syntax, target, reference.referent) else { return };
        if !bindings.iter().all(|binding| self.is_new_name(binding.name_at)) {
            return;
        }
        for binding in bindings {
            self.by_name.insert(syntax.text(binding.name_at), binding.referent);
        }
        self.declaration_tokens.extend(target..=value);
    }

    fn is_new_name(&self, at: usize) -> bool {
        self.syntax.is(at, LexemeKind::Word) && !self.by_name.contains_key(self.syntax.text(at))
    }
}

/// Reads `.read`, `["read"]` or `?.["read"]` after the tools object.
fn member_access(syntax: &Syntax, at: usize) -> Option<ToolReference> {
    let has_dot = syntax.text(at) == ".";
    let member = if has_dot { at + 1 } else { at };
    if syntax.text(member) == "[" {
        let close = syntax.tokens[member].partner;
        let key = StringPattern::of(syntax, member + 1..close);
        let tool = key.as_ref().and_then(StringPattern::whole).map(Rc::from);
        return Some(ToolReference { referent: Referent::Tool(tool), name_at: member + 1, end: close + 1 });
    }
    if has_dot && syntax.is(member, LexemeKind::Word) {
        let plain = ToolReference { referent: tool_named_at(syntax, member), name_at: member, end: member + 1 };
        return Some(server_tool_call(syntax, member).unwrap_or(plain));
    }
    None
}

/// Reads `lab.nap` in `tools.lab.nap(…)`. OpenCode names a server's tools in this way.
fn server_tool_call(syntax: &Syntax, server: usize) -> Option<ToolReference> {
    let name_at = server + 2;
    let is_member = syntax.text(server + 1) == "." && syntax.is(name_at, LexemeKind::Word);
    if !is_member || FUNCTION_METHODS.contains(&syntax.text(name_at)) {
        return None;
    }
    call_parenthesis(syntax, name_at + 1)?;
    let name = format!("{}.{}", syntax.text(server), syntax.text(name_at));
    Some(ToolReference { referent: Referent::Tool(Some(name.into())), name_at, end: name_at + 1 })
}

fn tool_named_at(syntax: &Syntax, at: usize) -> Referent {
    Referent::Tool(Some(syntax.text(at).into()))
}

/// Whether the token after a declaration's value shows that the value has ended.
fn ends_declaration(syntax: &Syntax, at: usize) -> bool {
    let begins_statement = syntax.is(at, LexemeKind::Word) && syntax.tokens[at].line > syntax.tokens[at - 1].line;
    begins_statement || matches!(syntax.text(at), ";" | "," | "}" | "")
}

/// The names that a declaration binds. `None` if it destructures the tools object in a way that is not understood.
fn bindings(syntax: &Syntax, target: usize, referent: Referent) -> Option<Vec<AliasBinding>> {
    if matches!(referent, Referent::ToolsObject) && syntax.text(target) == "{" {
        return syntax.members(target).into_iter().map(|member| destructured_tool(syntax, member)).collect();
    }
    Some(vec![AliasBinding { name_at: target, referent }])
}

/// Reads `read` or `bash: run`.
fn destructured_tool(syntax: &Syntax, member: Range<usize>) -> Option<AliasBinding> {
    let is_shorthand = member.len() == 1;
    let is_renamed = member.len() == 3 && syntax.text(member.start + 1) == ":";
    if !(is_shorthand || is_renamed) || !syntax.is(member.start, LexemeKind::Word) {
        return None;
    }
    Some(AliasBinding { name_at: member.end - 1, referent: tool_named_at(syntax, member.start) })
}

/// The parenthesis of the `(` or `?.(` at a token, if there is one.
pub(super) fn call_parenthesis(syntax: &Syntax, at: usize) -> Option<usize> {
    let parenthesis = if syntax.text(at) == "." { at + 1 } else { at };
    (syntax.text(parenthesis) == "(").then_some(parenthesis)
}
