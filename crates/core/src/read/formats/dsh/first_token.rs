//! When a request's first token came, from any of the forms in which dsh logs a stream.

use crate::json::{JsonKind, Value};
use crate::read::fields::milliseconds;
use crate::snapshot::{Instant, NodeId, Snapshot};

const NANOSECONDS_PER_MILLISECOND: f64 = 1e6;

/// Does nothing if the request already has a first token.
pub(super) fn note_first_token(request: NodeId, time: Option<Instant>, snapshot: &mut Snapshot) {
    if time.is_some() && awaits_first_token(request, snapshot) {
        snapshot.edit_request(request, |request| request.first_token = time);
    }
}

pub(super) fn awaits_first_token(request: NodeId, snapshot: &Snapshot) -> bool {
    snapshot[request].request().is_some_and(|request| request.first_token.is_none())
}

/// The entries of a stream that is logged inside its message. Each is one chunk, or a packed run of deltas.
pub(super) fn stream_entries(stream: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    stream.only(JsonKind::List).items().map(|entry| entry.only(JsonKind::Object))
}

pub(super) fn first_token_in_stream(stream: Value) -> Option<Instant> {
    stream_entries(stream).find_map(first_token_in_entry)
}

fn first_token_in_entry(entry: Value) -> Option<Instant> {
    let chunk = entry.get("chunk");
    if !chunk.exists() {
        return first_token_in_packed(entry, milliseconds(entry.get("time0")));
    }
    let time = milliseconds(entry.get("time"))?;
    holds_token(chunk).then_some(time)
}

/// An empty delta is no token.
pub(super) fn holds_token(chunk: Value) -> bool {
    let kind = chunk.get("type").string();
    kind == "tool-call-delta" || (kind.ends_with("-delta") && !chunk.get("text").text().is_empty())
}

/// The stamp of the first token in a packed run of deltas that began at `start`.
pub(super) fn first_token_in_packed(packed: Value, start: Option<Instant>) -> Option<Instant> {
    let texts = packed.get("texts");
    let empty_deltas = if texts.exists() { texts.items().position(|text| !text.text().is_empty())? } else { 0 };
    let gaps = packed.get("dt").items().take(empty_deltas);
    let delay_milliseconds: f64 = gaps.filter_map(Value::number).sum();
    Some(start?.shifted((delay_milliseconds * NANOSECONDS_PER_MILLISECOND) as i64))
}
