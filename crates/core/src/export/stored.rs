//! The snapshot as JSON, which opens again to the same views. Each node has its own line, so any size can be streamed.

use super::output::ExportOutput;
use super::sparse_object::SparseObject;
use crate::derive::Run;
use crate::json::{Encoding, Text};
use crate::names::name_of;
use crate::snapshot::{
    About, Background, Billing, Block, BlockKind, Body, Bound, Call, Node, NodeId, NoteKind, Purpose, Request, Role,
    STORED_FORMAT, STORED_VERSION, ServiceTier, Setup, Span, Stamps, Warning,
};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// What stands for the name of a span, where that name may be text of the log.
const OMITTED_NAME: &str = "span";

/// Whether the log's own text is written: prompts, arguments, results, titles and ids.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Payloads {
    Included,
    Omitted,
}

/// JSON is stored as its source in a string, so that no tool that rewrites the file can round its numbers.
#[derive(Serialize)]
#[serde(untagged)]
enum StoredText {
    Plain(String),
    Json { json: String },
}

/// Every text of the log goes through [`SnapshotWriter::text`], so leaving payloads out has one place to go wrong.
#[derive(Clone, Copy)]
struct SnapshotWriter<'a> {
    run: Run<'a>,
    payloads: Payloads,
}

/// Each kind of object in the file.
enum StoredObject<'a> {
    Header(SnapshotWriter<'a>),
    Node(SnapshotWriter<'a>, NodeId),
    Span(Span),
    Setup(SnapshotWriter<'a>, &'a Setup),
    Background(SnapshotWriter<'a>, &'a Background),
    Warning(&'a Warning),
}

impl Serialize for StoredObject<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = SparseObject::new(serializer.serialize_map(None)?);
        match *self {
            Self::Header(writer) => writer.header(&mut fields)?,
            Self::Node(writer, id) => writer.node(id, &mut fields)?,
            Self::Span(span) => write_span(span, &mut fields)?,
            Self::Setup(writer, setup) => {
                fields.put("kind", setup.kind)?;
                fields.put("turn", setup.turn)?;
                fields.optional("text", writer.text(&setup.text))?;
            }
            Self::Background(writer, background) => {
                write_span(background.span, &mut fields)?;
                fields.optional("outcome", writer.text(&background.outcome))?;
                fields.flag("failed", background.failed)?;
            }
            Self::Warning(warning) => {
                fields.put("en", &warning.message.english)?;
                fields.put("zh", &warning.message.chinese)?;
                fields.optional("line", warning.line)?;
                fields.flag("skipped", warning.skipped)?;
            }
        }
        fields.end()
    }
}

pub(super) async fn write(run: Run<'_>, payloads: Payloads, output: &mut ExportOutput<'_>) {
    let writer = SnapshotWriter { run, payloads };
    let header = serde_json::to_string(&StoredObject::Header(writer)).unwrap_or_default();
    // The header's brace is closed after the nodes.
    let unclosed_header = header.strip_suffix('}').unwrap_or(&header);
    output.text(unclosed_header);
    let nodes = run.outline().order().iter().map(|id| StoredObject::Node(writer, *id));
    output.list(r#","nodes":["#, "\n", nodes).await;
    output.text("\n]}\n");
}

fn write_span<M: SerializeMap>(span: Span, fields: &mut SparseObject<M>) -> Result<(), M::Error> {
    fields.put("timing", span.timing())?;
    fields.optional("reason", span.reason())?;
    fields.stamp("start", span.start())?;
    fields.stamp("end", span.end())
}

fn write_usage<M: SerializeMap>(node: &Node, fields: &mut SparseObject<M>) -> Result<(), M::Error> {
    let counts = node.usage().map(|usage| {
        [usage.input, usage.cache_read, usage.cache_write, usage.output, usage.reasoning, usage.cache_write_hour]
    });
    fields.optional("usage", counts)?;
    write_billing(node.billing(), fields)?;
    fields.flag("tokensElsewhere", node.tokens_are_elsewhere())
}

fn write_billing<M: SerializeMap>(billing: Billing, fields: &mut SparseObject<M>) -> Result<(), M::Error> {
    if billing.tier != ServiceTier::Standard {
        fields.put("tier", billing.tier)?;
    }
    fields.flag("regional", billing.is_regional)?;
    fields.positive("webSearches", billing.web_searches)?;
    fields.optional("loggedUsd", billing.logged_usd)
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(|character| character.is_alphanumeric() || "_-.".contains(character))
}

impl SnapshotWriter<'_> {
    fn includes_payloads(self) -> bool {
        self.payloads == Payloads::Included
    }

    fn text(self, text: &Text) -> Option<StoredText> {
        if !self.includes_payloads() || text.is_empty() {
            return None;
        }
        match text.encoding {
            Encoding::Json => Some(StoredText::Json { json: text.to_string() }),
            _ => Some(StoredText::Plain(text.to_string())),
        }
    }

    fn texts<'t>(self, texts: impl IntoIterator<Item = &'t Text>) -> impl Iterator<Item = StoredText> {
        texts.into_iter().filter_map(move |text| self.text(text))
    }

    fn position(self, id: Option<NodeId>) -> Option<u32> {
        id.map(|id| self.run.outline()[id].position)
    }

    /// An id is text of the log, so without payloads the node's position stands for it.
    fn id(self, node: NodeId, id: &Text) -> Option<StoredText> {
        if self.includes_payloads() {
            return self.text(id);
        }
        let position = self.run.outline()[node].position;
        Some(StoredText::Plain(position.to_string()))
    }

    fn header<M: SerializeMap>(self, fields: &mut SparseObject<M>) -> Result<(), M::Error> {
        let about = &self.run.snapshot.about;
        let warnings = &self.run.snapshot.warnings;
        fields.put("format", STORED_FORMAT)?;
        fields.put("version", STORED_VERSION)?;
        fields.put("nodeCount", self.run.snapshot.len())?;
        self.about(about, fields)?;
        fields.flag("withoutPayloads", !self.includes_payloads() || about.without_payloads)?;
        // Warnings quote the log.
        if self.includes_payloads() {
            fields.list("warnings", warnings.kept.iter().map(StoredObject::Warning))?;
        }
        fields.put("warningCount", warnings.total)?;
        fields.put("skippedCount", warnings.skipped)?;
        fields.put("lossCount", warnings.losses)
    }

    fn about<M: SerializeMap>(self, about: &About, fields: &mut SparseObject<M>) -> Result<(), M::Error> {
        fields.optional("source", self.text(&about.format.as_str().into()))?;
        fields.put("stamps", about.stamps)?;
        fields.stamp("created", about.created)?;
        fields.optional("title", self.text(&about.title))?;
        fields.optional("id", self.text(&about.id))?;
        fields.optional("label", self.text(&about.label))?;
        if self.includes_payloads() {
            let setups = about.setups.iter().map(|setup| StoredObject::Setup(self, setup));
            fields.list("setups", setups)?;
        }
        fields.optional("folder", self.text(&about.folder))?;
        fields.flag("isSubagent", about.is_subagent)?;
        if self.includes_payloads() && !about.originals.is_empty() {
            fields.put("originals", &about.originals)?;
        }
        fields.flag("awaitsReply", about.awaits_reply)?;
        fields.flag("hasUnendedSubagent", about.has_unended_subagent)?;
        fields.flag("lacksOlderHistory", about.has_more || about.lacks_older_history)?;
        fields.optional("parentSession", self.text(&about.parent_session))
    }

    fn node<M: SerializeMap>(self, id: NodeId, fields: &mut SparseObject<M>) -> Result<(), M::Error> {
        let node = self.run.node(id);
        fields.optional("n", self.position(Some(id)))?;
        fields.optional("parent", self.position(node.links.parent))?;
        self.body(id, fields)?;
        write_span(node.span, fields)?;
        write_usage(node, fields)?;
        fields.optional("work", node.work_id().map(|work_id| format!("{:016x}", work_id.0)))?;
        let failed = node.call().map_or(node.failed(), |call| call.is_error);
        fields.flag("failed", failed)?;
        fields.flag("includesWaiting", node.bound == Bound::AtMost)?;
        fields.flag("atLeast", node.bound == Bound::AtLeast)?;
        fields.flag("inherited", node.inherited)
    }

    fn body<M: SerializeMap>(self, id: NodeId, fields: &mut SparseObject<M>) -> Result<(), M::Error> {
        match &self.run.node(id).body {
            Body::Turn { number, counted } => {
                fields.put("kind", "turn")?;
                fields.put("number", number)?;
                fields.flag("uncounted", !counted)?;
            }
            Body::Step { number } => {
                fields.put("kind", "step")?;
                fields.put("number", number)?;
            }
            Body::Prompt => fields.put("kind", "prompt")?,
            Body::Session(child) => {
                fields.put("kind", "session")?;
                fields.optional("id", self.id(id, &child.id))?;
                fields.optional("label", self.text(&child.label))?;
                fields.flag("parentInferred", child.is_inferred)?;
            }
            Body::Message(message) => {
                let kind = if message.role == Role::User { "user" } else { "reply" };
                fields.put("kind", kind)?;
                fields.optional("sequence", message.sequence)?;
                fields.optional("request", self.position(message.request))?;
                fields.list("parts", self.texts(&message.parts))?;
            }
            Body::Request(request) => self.request(request, fields)?,
            Body::Call(call) => self.call(id, call, fields)?,
            Body::Note(note) => {
                let label_is_id = note.kind == NoteKind::MissingParent;
                let label = if label_is_id { self.id(id, &note.label) } else { self.text(&note.label) };
                fields.put("kind", name_of(note.kind))?;
                fields.optional("label", label)?;
                fields.optional("model", self.text(&note.model))?;
                fields.optional("provider", self.text(&note.provider))?;
                fields.optional("about", self.position(note.about))?;
                fields.list("parts", self.texts(&note.parts))?;
            }
        }
        Ok(())
    }

    fn request<M: SerializeMap>(self, request: &Request, fields: &mut SparseObject<M>) -> Result<(), M::Error> {
        fields.put("kind", "request")?;
        fields.optional("model", self.text(&request.model))?;
        fields.optional("provider", self.text(&request.provider))?;
        fields.optional("window", request.window)?;
        fields.optional("largestInput", request.largest_input)?;
        fields.flag("interrupted", request.interrupted)?;
        fields.flag("reachedLimit", request.reached_limit)?;
        fields.stamp("firstToken", request.first_token)?;
        fields.optional("reasoning", self.text(&request.reasoning))?;
        fields.optional("effort", self.text(&request.effort))?;
        fields.list("blocks", request.blocks.iter().map(stored_block))?;
        fields.optional("failure", self.text(&request.failure))
    }

    /// Without payloads, only a tool's name is kept. A traced span may be named by anything, such as a query or an
    /// address.
    fn call_name(self, call: &Call) -> Option<&str> {
        let name = call.name.as_deref()?;
        if self.includes_payloads() {
            return Some(name);
        }
        let is_traced = self.run.snapshot.about.stamps == Stamps::TrueSpans;
        let is_tool = call.purpose != Purpose::Operation && (!is_traced || is_identifier(name));
        Some(if is_tool { name } else { OMITTED_NAME })
    }

    fn call<M: SerializeMap>(self, id: NodeId, call: &Call, fields: &mut SparseObject<M>) -> Result<(), M::Error> {
        fields.put("kind", "call")?;
        fields.optional("name", self.call_name(call))?;
        fields.put("purpose", call.purpose)?;
        fields.optional("id", self.id(id, &call.id))?;
        fields.optional("arguments", self.text(&call.arguments))?;
        fields.list("parts", self.texts(call.results()))?;
        self.call_details(call, fields)
    }

    fn call_details<M: SerializeMap>(self, call: &Call, fields: &mut SparseObject<M>) -> Result<(), M::Error> {
        let Some(details) = &call.details else { return Ok(()) };
        fields.list("replacement", self.texts(&details.replacement))?;
        fields.optional("attributes", self.text(&details.attributes))?;
        fields.optional("errorName", self.text(&details.error_name))?;
        fields.optional("errorCode", self.text(&details.error_code))?;
        fields.optional("errorReason", self.text(&details.error_reason))?;
        fields.optional("changes", self.text(&details.changes))?;
        fields.optional("model", self.text(&details.model))?;
        fields.optional("stopped", details.stopped)?;
        if let Some(background) = &details.background {
            fields.put("background", StoredObject::Background(self, background))?;
        }
        fields.positive("childrenNamed", details.children_named)?;
        fields.flag("settlesLate", details.settles_late)?;
        fields.positive("hookNanoseconds", details.hooks.nanoseconds())?;
        fields.optional("exitCode", details.exit_code)?;
        if let Some(logged) = details.logged {
            fields.put("logged", StoredObject::Span(logged))?;
            fields.put("retiming", details.retiming)?;
        }
        fields.optional("reportedNanoseconds", details.reported.map(|length| length.nanoseconds()))?;
        fields.flag("parentInferred", details.parent_inferred)
    }
}

/// A block's kind, and its start if that is known.
fn stored_block(block: &Block) -> (BlockKind, Option<String>) {
    (block.kind, block.start.map(|start| start.nanoseconds().to_string()))
}
