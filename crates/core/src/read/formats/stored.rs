//! Sublane's own snapshot, as it is exported. Every version ever written must open here.

use crate::Error;
use crate::error::error;
use crate::json::{Encoding, Kind, Text, Value};
use crate::names;
use crate::phrase::{Phrase, phrase};
use crate::read::fields::leading_number;
use crate::read::format::{Format, Registration};
use crate::read::ledger::Ledger;
use crate::snapshot::{
    Background, Billing, Body, Bound, Call, Child, Instant, Interval, Length, NodeId, NoteKind, Original, Purpose,
    Reason, Request, ServiceTier, Setup, Snapshot, Span, Stamps, Timing, Usage, WorkId,
};
use crate::snapshot::{STORED_FORMAT, STORED_VERSION};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

#[derive(Default)]
struct Stored {
    nodes: FxHashMap<u64, NodeId>,
    /// Approvals, each with the number of its call, which may come later.
    approvals: Vec<(NodeId, u64)>,
    promised: u64,
    found: u64,
    /// For nodes whose parent's line is lost.
    ledger: Ledger,
    /// It was written before snapshots marked the requests whose tokens are in a total.
    lacks_token_marks: bool,
}

pub(super) const FORMAT: Registration = Registration::new("", recognise);

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    record.get("format").is(STORED_FORMAT).then(|| Box::<Stored>::default() as Box<dyn Format>)
}

fn mark_requests_before_totals(snapshot: &mut Snapshot) {
    let ids = (0..snapshot.len()).map(NodeId::from_index);
    let Some(last_total) = ids.clone().rposition(|id| snapshot[id].is_note(NoteKind::Usage)) else { return };
    for id in ids.take(last_total) {
        if snapshot[id].request().is_some() && snapshot[id].usage().is_none() && !snapshot[id].tokens_are_elsewhere() {
            snapshot.mark_tokens_elsewhere(id);
        }
    }
}

impl Format for Stored {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        if !record.get("format").exists() {
            self.read_node(record, line, snapshot);
            return Ok(());
        }
        read_header(record, snapshot)?;
        self.lacks_token_marks = !record.get("lossCount").exists();
        self.promised = self.promised.saturating_add(record.get("nodeCount").whole().unwrap_or(0));
        record.get("nodes").items().for_each(|node| self.read_node(node, line, snapshot));
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        for (note, call) in std::mem::take(&mut self.approvals) {
            let about = self.nodes.get(&call).copied().filter(|call| snapshot[*call].call().is_some());
            snapshot.edit_note(note, |note| note.about = about);
        }
        if self.lacks_token_marks {
            mark_requests_before_totals(snapshot);
        }
        let promised = std::mem::take(&mut self.promised);
        let found = std::mem::take(&mut self.found);
        if found < promised {
            snapshot.warnings.missing(None, || {
                phrase!(
                    "The snapshot should have {promised} nodes, but {found} were read.",
                    "快照应有 {promised} 个节点，实际读到 {found} 个。"
                )
            });
        }
    }
}

fn read_header(header: Value, snapshot: &mut Snapshot) -> Result<(), Error> {
    if !header.get("version").whole().is_some_and(|version| (1..=STORED_VERSION).contains(&version)) {
        let version = header.get("version").json().start(20);
        return Err(error!(
            Invalid,
            "This snapshot is of format version {version}, and this Sublane reads up to version {STORED_VERSION}. Open it with a newer Sublane.",
            "此快照的格式版本为 {version}，而当前 Sublane 最高支持版本 {STORED_VERSION}。请使用更新的 Sublane 打开。"
        ));
    }
    let about = &mut snapshot.about;
    let warnings = &mut snapshot.warnings;
    about.format = text(header.get("source")).or("snapshot".into()).start(40);
    (about.stamps, about.created) =
        (named(header.get("stamps")).unwrap_or(Stamps::TrueSpans), stamp(header.get("created")));
    (about.title, about.id, about.label) =
        (text(header.get("title")), text(header.get("id")), text(header.get("label")));
    (about.parent_session, about.without_payloads) =
        (text(header.get("parentSession")), header.get("withoutPayloads").flag());
    (about.folder, about.is_subagent) = (text(header.get("folder")), header.get("isSubagent").flag());
    about.is_stored = true;
    for original in header.get("originals").items() {
        about
            .originals
            .push(Original { id: original.get("id").name().into(), title: original.get("title").name().into() });
    }
    about.awaits_reply = header.get("awaitsReply").flag();
    about.has_unended_subagent = header.get("hasUnendedSubagent").flag();
    about.lacks_older_history = header.get("lacksOlderHistory").flag();
    for setup in header.get("setups").items() {
        let turn = setup.get("turn").small().unwrap_or(1);
        let text = text(setup.get("text"));
        about.setups.extend(named(setup.get("kind")).map(|kind| Setup { kind, turn, text }));
    }
    for warning in header.get("warnings").items() {
        let message =
            || Phrase { english: warning.get("en").text().to_string(), chinese: warning.get("zh").text().to_string() };
        warnings.add(warning.get("line").small(), warning.get("skipped").flag(), message);
    }
    let count = |name: &str| (header.get(name).small().unwrap_or(0) as usize).min(1 << 30);
    (warnings.total, warnings.skipped) =
        (warnings.total.max(count("warningCount")), warnings.skipped.max(count("skippedCount")));
    // Earlier snapshots do not count losses apart from repeats.
    warnings.losses = if header.get("lossCount").exists() { count("lossCount") } else { warnings.skipped };
    Ok(())
}

fn named<T: DeserializeOwned>(value: Value) -> Option<T> {
    names::named(&value.name()).or_else(|| value.rejected(Kind::String))
}

fn stamp(value: Value) -> Option<Instant> {
    Instant::from_nanoseconds(value.whole_or_quoted()?)
}

fn text(value: Value) -> Text {
    if value.kind() != Kind::Object {
        return value.text();
    }
    let mut source = value.get("json").text().unescaped();
    source.encoding = Encoding::Json;
    source
}

fn texts(list: Value) -> Vec<Text> {
    list.items().map(text).collect()
}

fn span(node: Value) -> Span {
    let start = stamp(node.get("start"));
    let end = stamp(node.get("end"));
    match (names::named(&node.get("timing").name()), start.zip(end).and_then(|(start, end)| Interval::new(start, end)))
    {
        (Some(Timing::Measured), Some(interval)) => Span::Measured(interval),
        (Some(Timing::Measured), None) => Span::between(start, end),
        (Some(Timing::Running), _) => Span::started(start),
        _ => Span::Unknown { reason: named(node.get("reason")).unwrap_or(Reason::NoTimes), start, end },
    }
}

fn usage(counts: Value) -> Option<Usage> {
    let mut counts = counts.exists().then(|| counts.items())?;
    let mut next = || counts.next().and_then(Value::whole).unwrap_or(0);
    Some(Usage {
        input: next(),
        cache_read: next(),
        cache_write: next(),
        output: next(),
        reasoning: next(),
        cache_write_hour: next(),
    })
}

fn billing(node: Value) -> Billing {
    Billing {
        tier: ServiceTier::named(&node.get("tier").name()),
        is_regional: node.get("regional").flag(),
        web_searches: node.get("webSearches").whole().unwrap_or(0),
        ..Billing::logged(node.get("loggedUsd").number())
    }
}

fn call(node: Value, snapshot: &mut Snapshot) -> Call {
    let name = snapshot.name(&node.get("name").name());
    let purpose = named(node.get("purpose")).unwrap_or(Purpose::Tool);
    let id = text(node.get("id"));
    let arguments = text(node.get("arguments"));
    let is_error = node.get("failed").flag();
    let mut call = Call { name, purpose, id, arguments, is_error, ..Call::default() };
    call.set_results(texts(node.get("parts")).into_iter());
    call.set_exit_code(leading_number(node.get("exitCode").raw()));
    let rare = [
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
    if rare.iter().any(|name| node.get(name).exists()) {
        let details = call.details_mut();
        (details.replacement, details.attributes) = (texts(node.get("replacement")), text(node.get("attributes")));
        (details.error_name, details.error_code) = (text(node.get("errorName")), text(node.get("errorCode")));
        (details.error_reason, details.changes) = (text(node.get("errorReason")), text(node.get("changes")));
        (details.stopped, details.settles_late) = (named(node.get("stopped")), node.get("settlesLate").flag());
        details.children_named = node.get("childrenNamed").small().unwrap_or(0);
        details.hooks = Length::from_nanoseconds(node.get("hookNanoseconds").whole().unwrap_or(0));
        let background = node.get("background");
        details.background = background.exists().then(|| Background {
            span: span(background),
            outcome: text(background.get("outcome")),
            failed: background.get("failed").flag(),
        });
        details.logged = node.get("logged").exists().then(|| span(node.get("logged")));
        details.retiming = named(node.get("retiming")).unwrap_or_default();
        details.billing = billing(node);
        details.reported = node.get("reportedNanoseconds").whole().map(Length::from_nanoseconds);
        details.model = text(node.get("model"));
        (details.parent_inferred, details.usage) = (node.get("parentInferred").flag(), usage(node.get("usage")));
    }
    call
}

impl Stored {
    fn read_node(&mut self, node: Value, line: u32, snapshot: &mut Snapshot) {
        let Some(body) = self.body(node, snapshot) else {
            return snapshot
                .warnings
                .add(Some(line), true, || phrase!("A node of no known kind; skipped.", "类型未知的节点，已跳过。"));
        };
        snapshot.inheriting = node.get("inherited").flag();
        let id = if let (Body::Turn { number, .. }, false) = (&body, node.get("parent").exists()) {
            let number = *number;
            let turn = snapshot.add(None, span(node), body);
            self.ledger = Ledger::at_turn(turn, number);
            turn
        } else {
            let number = node.get("parent").whole().unwrap_or(u64::MAX);
            let parent =
                *self.nodes.entry(number).or_insert_with(|| self.ledger.add_missing_parent(snapshot, Text::default()));
            snapshot.add(Some(parent), span(node), body)
        };
        snapshot.edit(id).bound = match (node.get("includesWaiting").flag(), node.get("atLeast").flag()) {
            (true, _) => Bound::AtMost,
            (_, true) => Bound::AtLeast,
            _ => Bound::Exact,
        };
        self.nodes.extend(node.get("n").whole().map(|number| (number, id)));
        self.approvals.extend(node.get("about").whole().map(|call| (id, call)));
        self.found += 1;
    }

    fn body(&self, node: Value, snapshot: &mut Snapshot) -> Option<Body> {
        let number = node.get("number").small().unwrap_or(0);
        let failed = node.get("failed").flag();
        let tokens_are_elsewhere = node.get("tokensElsewhere").flag();
        let work_id = u64::from_str_radix(&node.get("work").name(), 16).ok().map(WorkId);
        Some(match &*node.get("kind").name() {
            "call" => Body::Call(call(node, snapshot)),
            "turn" => Body::Turn { number, counted: !node.get("uncounted").flag() },
            "step" => Body::Step { number },
            "prompt" => Body::Prompt,
            "session" => Body::Session(Box::new(Child {
                id: text(node.get("id")),
                label: text(node.get("label")),
                is_inferred: node.get("parentInferred").flag(),
            })),
            "user" => Body::user(texts(node.get("parts")), node.get("sequence").whole()),
            "reply" => Body::reply(
                texts(node.get("parts")),
                node.get("request").whole().and_then(|request| self.nodes.get(&request).copied()),
            ),
            "request" => Body::Request(Box::new(Request {
                model: text(node.get("model")),
                provider: text(node.get("provider")),
                window: node.get("window").whole(),
                largest_input: node.get("largestInput").whole(),
                interrupted: node.get("interrupted").flag(),
                reached_limit: node.get("reachedLimit").flag(),
                first_token: stamp(node.get("firstToken")),
                usage: usage(node.get("usage")),
                billing: billing(node),
                tokens_are_elsewhere,
                work_id,
                reasoning: text(node.get("reasoning")),
                failed,
                failure: text(node.get("failure")),
            })),
            kind => {
                let mut body = Body::note(names::named(kind)?, text(node.get("label")), texts(node.get("parts")));
                if let Body::Note(note) = &mut body {
                    (note.usage, note.model, note.failed) = (usage(node.get("usage")), text(node.get("model")), failed);
                    note.tokens_are_elsewhere = tokens_are_elsewhere;
                    note.work_id = work_id;
                    note.provider = text(node.get("provider"));
                    note.billing = billing(node);
                }
                body
            }
        })
    }
}
