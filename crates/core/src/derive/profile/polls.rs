//! Finds the work in the background that a waiting call asks after.

use crate::derive::arguments::parsed_arguments;
use crate::json::JsonKind;
use crate::snapshot::{Call, Node, NodeId, Purpose};
use rustc_hash::FxHashMap;

/// How much of a launch's result is searched for the id of its work.
const RESULT_BYTES: usize = 400;

/// The calls so far that left work running.
#[derive(Default)]
pub(super) struct BackgroundCalls {
    /// The latest call whose result has a word, for each word with a digit in it.
    by_id: FxHashMap<String, NodeId>,
}

impl BackgroundCalls {
    pub fn note(&mut self, id: NodeId, node: &Node) {
        let Some(call) = node.call().filter(|_| node.background().is_some()) else { return };
        let result = call.result.start(RESULT_BYTES);
        let words = result.split(|character: char| !character.is_alphanumeric() && !"-_.".contains(character));
        for word in words.map(|word| word.trim_end_matches('.')).filter(|word| word.contains(char::is_numeric)) {
            self.by_id.insert(word.into(), id);
        }
    }

    pub fn polled_by(&self, call: &Call) -> Option<NodeId> {
        if call.purpose != Purpose::Wait {
            return None;
        }
        let arguments = parsed_arguments(call)?;
        let fields = arguments.root().only(JsonKind::Object).fields();
        let mut ids = fields.filter(|field| field.key().to_string().to_lowercase().ends_with("id"));
        ids.find_map(|id| self.by_id.get(&id.payload().start(RESULT_BYTES)).copied())
    }
}
