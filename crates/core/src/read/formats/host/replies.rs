//! The request that a host's reply came from.

use crate::json::{JsonKind, Value};
use crate::read::fields::milliseconds;
use crate::read::formats::dsh;
use crate::snapshot::{Instant, NoLengthReason, Request, Span};

pub(super) fn request_of<'a>(reply: Value, blocks: impl Iterator<Item = Value<'a>>) -> Request {
    let mut request = Request { usage: dsh::usage(reply.get("usage")), ..Request::default() };
    for block in blocks.filter(|block| block.get("kind").is("reasoning")) {
        request.reasoning.extend(&block.get("text").text());
    }
    request.first_token = timing_stamp(reply, "firstTokenTime");
    request.interrupted = reply.get("interrupted").only(JsonKind::Boolean).flag();
    request.model = reply.get("provenance").only(JsonKind::Object).get("model").only(JsonKind::String).text();
    request
}

pub(super) fn request_span(reply: Value, reply_time: Option<Instant>) -> Span {
    match timing_stamp(reply, "completedTime").or(reply_time) {
        Some(end) => Span::between(timing_stamp(reply, "stepStartTime"), Some(end)),
        None => Span::unknown(NoLengthReason::StartNotLogged),
    }
}

fn timing_stamp(reply: Value, name: &str) -> Option<Instant> {
    milliseconds(reply.get("timing").only(JsonKind::Object).get(name))
}
