//! The filters, and which nodes pass them.

use crate::derive::account::{Part, belongs_to, possible_interval};
use crate::derive::models::model_name;
use crate::derive::run::tool_name;
use crate::derive::tools::fingerprint;
use crate::derive::{Key, Run};
use crate::snapshot::{Call, Length, Node, NodeId, TokenKind};

/// Filters hide the rows that do not pass. Search text alone only marks them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filters {
    pub failures: bool,
    pub exits: bool,
    pub tool: Option<String>,
    pub slower_than: Option<Length>,
    // The filters from here on are what a figure of the time account leads to.
    pub part: Option<Part>,
    pub same_as: Option<Key>,
    pub on_chain: bool,
    /// The nodes that have tokens of this kind.
    pub tokens: Option<TokenKind>,
    pub model: Option<String>,
    pub within: Option<Key>,
}

impl Filters {
    pub fn any(&self) -> bool {
        *self != Self::default()
    }

    /// The node that `within` names.
    pub(super) fn scope(&self, run: Run) -> Option<NodeId> {
        run.outline().find(self.within?)
    }

    /// The call that `same_as` names.
    pub(super) fn original_call<'a>(&self, run: Run<'a>) -> Option<&'a Call> {
        let id = run.outline().find(self.same_as?)?;
        run.node(id).call()
    }

    /// `sorted_chain` is the scope's critical chain in order of id, and is read only for `on_chain`.
    pub(super) fn accepts(&self, run: Run, id: NodeId, sorted_chain: &[NodeId]) -> bool {
        let node = run.node(id);
        let scope = self.scope(run);
        self.accepts_result(node)
            && belongs_to(run, id, scope)
            && self.tool.as_deref().is_none_or(|tool| is_call_of(node, tool))
            && self.slower_than.is_none_or(|floor| is_slower_than(run, id, floor))
            && self.model.as_deref().is_none_or(|model| is_request_to(node, model))
            && self.part.is_none_or(|part| is_in_part(run, id, part, scope))
            && (self.same_as.is_none() || self.is_same_as_original(run, node))
            && self.tokens.is_none_or(|kind| node.usage().is_some_and(|usage| kind.count(usage) > 0))
            && (!self.on_chain || sorted_chain.binary_search(&id).is_ok())
    }

    /// With both `failures` and `exits` set, a node need pass only one.
    fn accepts_result(&self, node: &Node) -> bool {
        if !self.failures && !self.exits {
            return true;
        }
        let has_exit_code = node.call().is_some_and(|call| call.exit_code().is_some());
        (self.failures && node.failed()) || (self.exits && has_exit_code)
    }

    fn is_same_as_original(&self, run: Run, node: &Node) -> bool {
        let Some(call) = node.call() else { return false };
        let Some(original) = self.original_call(run) else { return false };
        call.name == original.name && fingerprint(call) == fingerprint(original)
    }
}

fn is_call_of(node: &Node, tool: &str) -> bool {
    node.call().is_some_and(|call| tool_name(call) == tool)
}

fn is_request_to(node: &Node, model: &str) -> bool {
    node.request().is_some_and(|request| model_name(&request.model) == model)
}

fn is_slower_than(run: Run, id: NodeId, floor: Length) -> bool {
    let node = run.node(id);
    let is_call_or_request = node.call().is_some() || node.request().is_some();
    // A held call is not known to be slow.
    is_call_or_request && node.work_span().length() > Some(floor) && !run.is_held(id)
}

fn is_in_part(run: Run, id: NodeId, part: Part, scope: Option<NodeId>) -> bool {
    let node = run.node(id);
    let own_part = Part::of(run, id, scope);
    match part {
        Part::Other => node.links.parent.is_none() || Some(id) == scope,
        Part::Unattributed => own_part.is_some() && possible_interval(run, id).is_some(),
        Part::Tools if node.child().is_some() => true,
        _ => own_part == Some(part) && node.span.reason().is_none(),
    }
}
