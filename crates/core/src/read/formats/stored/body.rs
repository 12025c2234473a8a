//! Reads the body of one node of a stored snapshot.

use super::fields::{billing, span, stamp, text, texts, usage, variant};
use crate::json::Value;
use crate::names;
use crate::read::fields::leading_number;
use crate::snapshot::{
    Background, Block, Body, Call, Child, Length, NodeId, NoteKind, Purpose, Request, Snapshot, WorkId,
};
use rustc_hash::FxHashMap;

/// A call has details, which most lack, only if it has one of these fields.
const CALL_DETAIL_KEYS: &[&str] = &[
    "replacement",
    "attributes",
    "errorName",
    "errorCode",
    "logged",
    "reportedNanoseconds",
    "parentInferred",
    "usage",
    "errorReason",
    "changes",
    "stopped",
    "background",
    "childrenNamed",
    "settlesLate",
    "hookNanoseconds",
];

/// What a request and a note both say of the model's work.
struct StoredWork {
    failed: bool,
    tokens_are_elsewhere: bool,
    id: Option<WorkId>,
}

/// `None` for a node of no known kind.
pub(super) fn read_body(node: Value, ids_by_number: &FxHashMap<u64, NodeId>, snapshot: &mut Snapshot) -> Option<Body> {
    let number = node.get("number").whole_u32().unwrap_or(0);
    let work = StoredWork {
        failed: node.get("failed").flag(),
        tokens_are_elsewhere: node.get("tokensElsewhere").flag(),
        id: u64::from_str_radix(&node.get("work").string(), 16).ok().map(WorkId),
    };
    let body = match &*node.get("kind").string() {
        "call" => Body::Call(read_call(node, snapshot)),
        "turn" => Body::Turn { number, counted: !node.get("uncounted").flag() },
        "step" => Body::Step { number },
        "prompt" => Body::Prompt,
        "session" => Body::Session(Box::new(read_child(node))),
        "user" => Body::user(texts(node.get("parts")), node.get("sequence").whole()),
        "reply" => {
            let parts = texts(node.get("parts"));
            let request = node.get("request").whole().and_then(|number| ids_by_number.get(&number));
            Body::reply(parts, request.copied())
        }
        "request" => Body::Request(Box::new(read_request(node, work))),
        note_kind => read_note(node, names::from_name(note_kind)?, work),
    };
    Some(body)
}

fn read_child(node: Value) -> Child {
    Child { id: text(node.get("id")), label: text(node.get("label")), is_inferred: node.get("parentInferred").flag() }
}

fn read_request(node: Value, work: StoredWork) -> Request {
    Request {
        response_id: None,
        model: text(node.get("model")),
        provider: text(node.get("provider")),
        window: node.get("window").whole(),
        largest_input: node.get("largestInput").whole(),
        interrupted: node.get("interrupted").flag(),
        reached_limit: node.get("reachedLimit").flag(),
        first_token: stamp(node.get("firstToken")),
        usage: usage(node.get("usage")),
        billing: billing(node),
        tokens_are_elsewhere: work.tokens_are_elsewhere,
        work_id: work.id,
        reasoning: text(node.get("reasoning")),
        effort: text(node.get("effort")),
        blocks: node.get("blocks").items().filter_map(read_block).collect(),
        failed: work.failed,
        failure: text(node.get("failure")),
    }
}

fn read_block(block: Value) -> Option<Block> {
    let mut fields = block.items();
    let kind = variant(fields.next()?)?;
    Some(Block { kind, start: fields.next().and_then(stamp) })
}

fn read_note(node: Value, kind: NoteKind, work: StoredWork) -> Body {
    let mut body = Body::note(kind, text(node.get("label")), texts(node.get("parts")));
    if let Body::Note(note) = &mut body {
        note.usage = usage(node.get("usage"));
        note.model = text(node.get("model"));
        note.failed = work.failed;
        note.tokens_are_elsewhere = work.tokens_are_elsewhere;
        note.work_id = work.id;
        note.provider = text(node.get("provider"));
        note.billing = billing(node);
    }
    body
}

fn read_call(node: Value, snapshot: &mut Snapshot) -> Call {
    let mut call = Call {
        name: snapshot.intern_tool_name(&node.get("name").string()),
        purpose: variant(node.get("purpose")).unwrap_or(Purpose::Tool),
        id: text(node.get("id")),
        arguments: text(node.get("arguments")),
        is_error: node.get("failed").flag(),
        ..Call::default()
    };
    call.set_results(texts(node.get("parts")).into_iter());
    call.set_exit_code(leading_number(node.get("exitCode").raw()));
    if CALL_DETAIL_KEYS.iter().any(|key| node.get(key).exists()) {
        read_call_details(node, &mut call);
    }
    call
}

fn read_call_details(node: Value, call: &mut Call) {
    let details = call.details_mut();
    details.replacement = texts(node.get("replacement"));
    details.attributes = text(node.get("attributes"));
    details.error_name = text(node.get("errorName"));
    details.error_code = text(node.get("errorCode"));
    details.error_reason = text(node.get("errorReason"));
    details.changes = text(node.get("changes"));
    details.stopped = variant(node.get("stopped"));
    details.settles_late = node.get("settlesLate").flag();
    details.children_named = node.get("childrenNamed").whole_u32().unwrap_or(0);
    details.hooks = Length::from_nanoseconds(node.get("hookNanoseconds").whole().unwrap_or(0));
    details.background = read_background(node.get("background"));
    let logged = node.get("logged");
    details.logged = logged.exists().then(|| span(logged));
    details.retiming = variant(node.get("retiming")).unwrap_or_default();
    details.billing = billing(node);
    details.reported = node.get("reportedNanoseconds").whole().map(Length::from_nanoseconds);
    details.model = text(node.get("model"));
    details.parent_inferred = node.get("parentInferred").flag();
    details.usage = usage(node.get("usage"));
}

fn read_background(background: Value) -> Option<Background> {
    if !background.exists() {
        return None;
    }
    Some(Background {
        span: span(background),
        outcome: text(background.get("outcome")),
        failed: background.get("failed").flag(),
    })
}
