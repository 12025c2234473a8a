//! How a row or a request is referred to: by its number, or by its turn and step.

use crate::derive::Run;
use crate::phrase::{Language, say};
use crate::snapshot::{Body, NodeId};

/// How many of a request's ancestors are tried for the call that it was made inside.
const MAX_ANCESTORS_SEARCHED: usize = 4;

/// A cell's number. In a child session it follows its call's, and a call's second child has a letter: `5.2`, `5b.2`.
pub fn cell_number(run: Run, id: NodeId) -> String {
    let outline = run.outline();
    let mut number = outline[id].number.to_string();
    let mut enclosing_session = outline[id].session;
    while let Some(session) = enclosing_session {
        let call_number = match run.node(session).links.parent {
            Some(parent) if run.node(parent).call().is_some() => outline[parent].number.to_string(),
            _ => "?".into(),
        };
        let letter = sibling_letter(run, session);
        number = format!("{call_number}{letter}.{number}");
        enclosing_session = outline[session].session;
    }
    number
}

/// Tells a call's child sessions apart: nothing for the first, then `b` to `z`, then `(27)` and on.
fn sibling_letter(run: Run, session: NodeId) -> String {
    let earlier_siblings = std::iter::successors(run.node(session).links.previous, |id| run.node(*id).links.previous);
    let index = earlier_siblings.take_while(|id| run.node(*id).child().is_some()).count();
    match index {
        0 => String::new(),
        1..26 => char::from(b'a' + index as u8).into(),
        _ => format!("({})", index + 1),
    }
}

/// `turn 2, step 5`, or the call that a request was made inside.
pub(crate) fn request_location(run: Run, request: NodeId, language: Language) -> String {
    let turn = run.turn_number(request);
    let mut ancestors = run.snapshot.ancestors(request).take(MAX_ANCESTORS_SEARCHED);
    let call = ancestors.find(|id| run.node(*id).call().is_some());
    let call_number = call.map(|call| cell_number(run, call));
    let parent_body = run.node(request).links.parent.map(|parent| &run.node(parent).body);
    match (call_number, parent_body) {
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
