//! The tokens of a transcript's replies.

use super::cost::parse_billing;
use super::state::{Claude, IterationKey};
use crate::json::{JsonKind, Value};
use crate::snapshot::{Body, NodeId, NoteKind, Snapshot, Span, Usage};

pub(super) fn parse_usage(counts: Value) -> Option<Usage> {
    if !counts.exists() {
        return None;
    }
    let count = |name: &str| counts.get(name).whole().unwrap_or(0);
    Some(Usage {
        input: count("input_tokens"),
        cache_read: count("cache_read_input_tokens"),
        cache_write: count("cache_creation_input_tokens"),
        cache_write_hour: counts.get("cache_creation").get("ephemeral_1h_input_tokens").whole().unwrap_or(0),
        output: count("output_tokens"),
        reasoning: counts.get("output_tokens_details").get("thinking_tokens").whole().unwrap_or(0),
    })
}

impl Claude {
    /// Each line of a reply repeats its usage, and the last line has the whole.
    pub(super) fn count_tokens(&mut self, request: NodeId, counts: Value, snapshot: &mut Snapshot) {
        let iterations = counts.get("iterations").only(JsonKind::List);
        let own_iterations = iterations.items().filter(|iteration| iteration.get("type").is("message"));
        let largest_input = own_iterations.filter_map(parse_usage).map(Usage::total_input).max();
        snapshot.edit_request(request, |request| {
            request.usage = parse_usage(counts).or(request.usage);
            request.largest_input = largest_input;
            if counts.exists() {
                request.billing = parse_billing(counts);
            }
        });
        for (index, iteration) in iterations.items().enumerate() {
            if is_counted_separately(iteration) {
                self.write_iteration_note(IterationKey { request, index }, iteration, snapshot);
            }
        }
    }

    fn write_iteration_note(&mut self, key: IterationKey, iteration: Value, snapshot: &mut Snapshot) {
        let parent = snapshot[key.request].links.parent;
        let request_model = snapshot[key.request].request().map(|request| request.model.clone()).unwrap_or_default();
        let note = *self.iteration_notes.entry(key).or_insert_with(|| {
            let body = Body::note(NoteKind::Usage, iteration.get("type").text(), Vec::new());
            snapshot.add(parent, Span::ended(None), body)
        });
        snapshot.edit_note(note, |note| {
            note.usage = parse_usage(iteration);
            note.model = iteration.get("model").text().or(request_model);
        });
    }
}

/// Whether an iteration is outside the reply's own counts, as an advisor's is.
fn is_counted_separately(iteration: Value) -> bool {
    let kind = iteration.get("type");
    kind.exists() && !kind.string().starts_with("message") && !kind.is("fallback_message")
}
