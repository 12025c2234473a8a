//! How a row or a request is referred to: by its number, or by its turn and step.

use crate::derive::Run;
use crate::phrase::{Language, say};
use crate::snapshot::{Body, NodeId};

/// A cell's number. In a child session it follows its call's, and a call's second child has a letter: `5.2`, `5b.2`.
pub fn number(run: Run, id: NodeId) -> String {
    let mut number = run.outline()[id].number.to_string();
    for session in std::iter::successors(run.outline()[id].session, |session| run.outline()[*session].session) {
        let earlier = std::iter::successors(run.node(session).links.previous, |id| run.node(*id).links.previous);
        let letter = match earlier.take_while(|id| run.node(*id).child().is_some()).count() {
            0 => String::new(),
            ordinal @ ..26 => char::from(b'a' + ordinal as u8).into(),
            ordinal => format!("({})", ordinal + 1),
        };
        let call = run.node(session).links.parent.filter(|parent| run.node(*parent).call().is_some());
        number = format!("{}{letter}.{number}", call.map_or("?".into(), |call| run.outline()[call].number.to_string()));
    }
    number
}

/// `turn 2, step 5`, or the call that a request was made inside.
pub(crate) fn request_place(run: Run, request: NodeId, language: Language) -> String {
    let turn = run.turn_number(request);
    let call =
        run.snapshot.ancestors(request).take(4).find(|id| run.node(*id).call().is_some()).map(|call| number(run, call));
    match (call, run.node(request).links.parent.map(|parent| &run.node(parent).body)) {
        (Some(call), Some(Body::Step { number })) => {
            say!(language, "step {number} inside #{call}", "#{call} 内步骤 {number} ")
        }
        (Some(call), _) => say!(language, "the agent of #{call}", "#{call} 的智能体"),
        (None, Some(Body::Step { number })) => {
            say!(language, "turn {turn}, step {number}", "第 {turn} 轮步骤 {number} ")
        }
        (None, _) => say!(language, "turn {turn}", "第 {turn} 轮"),
    }
}
