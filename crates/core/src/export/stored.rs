//! The snapshot as JSON, which opens again to the same views. It has a node to a line, so that any size can be streamed.

use super::output::Output;
use crate::derive::Run;
use crate::json::{Encoding, Text};
use crate::names::name_of;
use crate::snapshot::{
    About, Background, Billing, Body, Bound, Call, Instant, NodeId, NoteKind, Purpose, Role, STORED_FORMAT,
    STORED_VERSION, ServiceTier, Setup, Span, Stamps, Warning,
};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// JSON is stored as its source in a string, so that no tool that rewrites the file can round its numbers.
#[derive(Serialize)]
#[serde(untagged)]
enum StoredText {
    Plain(String),
    Json { json: String },
}

/// Every text of the log goes through [`Writer::text`], so leaving payloads out has one place to go wrong.
#[derive(Clone, Copy)]
struct Writer<'a> {
    run: Run<'a>,
    with_payloads: bool,
}

/// An object that leaves out the fields that say nothing.
struct Fields<M>(M);

impl<M: SerializeMap> Fields<M> {
    fn put(&mut self, name: &str, value: impl Serialize) -> Result<(), M::Error> {
        self.0.serialize_entry(name, &value)
    }

    fn some(&mut self, name: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
        value.map_or(Ok(()), |value| self.put(name, value))
    }

    fn flag(&mut self, name: &str, is_set: bool) -> Result<(), M::Error> {
        self.some(name, is_set.then_some(true))
    }

    /// Nanoseconds since 1970, quoted because they are past what JavaScript's numbers hold.
    fn stamp(&mut self, name: &str, instant: Option<Instant>) -> Result<(), M::Error> {
        self.some(name, instant.map(|instant| instant.nanoseconds().to_string()))
    }

    fn billing(&mut self, billing: Billing) -> Result<(), M::Error> {
        self.some("tier", Some(billing.tier).filter(|tier| *tier != ServiceTier::Standard))?;
        self.flag("regional", billing.is_regional)?;
        self.some("webSearches", Some(billing.web_searches).filter(|count| *count > 0))?;
        self.some("loggedUsd", billing.logged_usd)
    }

    fn span(&mut self, span: Span) -> Result<(), M::Error> {
        self.put("timing", span.timing())?;
        self.some("reason", span.reason())?;
        self.stamp("start", span.start())?;
        self.stamp("end", span.end())
    }
}

enum Stored<'a> {
    Header(Writer<'a>),
    Node(Writer<'a>, NodeId),
    Span(Span),
    Setup(Writer<'a>, &'a Setup),
    Background(Writer<'a>, &'a Background),
    Warning(&'a Warning),
}

impl Serialize for Stored<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = Fields(serializer.serialize_map(None)?);
        match *self {
            Self::Header(writer) => writer.header(&mut fields)?,
            Self::Node(writer, id) => writer.node(id, &mut fields)?,
            Self::Span(span) => fields.span(span)?,
            Self::Setup(writer, setup) => {
                fields.put("kind", setup.kind)?;
                fields.put("turn", setup.turn)?;
                fields.some("text", writer.text(&setup.text))?;
            }
            Self::Background(writer, background) => {
                fields.span(background.span)?;
                fields.some("outcome", writer.text(&background.outcome))?;
                fields.flag("failed", background.failed)?;
            }
            Self::Warning(warning) => {
                fields.put("en", &warning.message.english)?;
                fields.put("zh", &warning.message.chinese)?;
                fields.some("line", warning.line)?;
                fields.flag("skipped", warning.skipped)?;
            }
        }
        fields.0.end()
    }
}

pub(super) async fn write(run: Run<'_>, with_payloads: bool, output: &mut Output<'_>) {
    let writer = Writer { run, with_payloads };
    let header = serde_json::to_string(&Stored::Header(writer)).unwrap_or_default();
    // The header's brace is closed after the nodes.
    output.text(header.strip_suffix('}').unwrap_or(&header));
    output.list(r#","nodes":["#, "\n", run.outline().order().iter().map(|id| Stored::Node(writer, *id))).await;
    output.text("\n]}\n");
}

impl Writer<'_> {
    fn text(self, text: &Text) -> Option<StoredText> {
        (self.with_payloads && !text.is_empty()).then(|| match text.encoding {
            Encoding::Json => StoredText::Json { json: text.to_string() },
            _ => StoredText::Plain(text.to_string()),
        })
    }

    fn texts<'t>(self, texts: impl IntoIterator<Item = &'t Text>) -> Option<Vec<StoredText>> {
        Some(texts.into_iter().filter_map(|text| self.text(text)).collect::<Vec<_>>()).filter(|texts| !texts.is_empty())
    }

    fn position(self, id: Option<NodeId>) -> Option<u32> {
        id.map(|id| self.run.outline()[id].position)
    }

    fn id(self, node: NodeId, id: &Text) -> Option<StoredText> {
        if self.with_payloads {
            self.text(id)
        } else {
            Some(StoredText::Plain(self.run.outline()[node].position.to_string()))
        }
    }

    fn header<M: SerializeMap>(self, fields: &mut Fields<M>) -> Result<(), M::Error> {
        let about = &self.run.snapshot.about;
        let warnings = &self.run.snapshot.warnings;
        fields.put("format", STORED_FORMAT)?;
        fields.put("version", STORED_VERSION)?;
        fields.put("nodeCount", self.run.snapshot.len())?;
        self.about(about, fields)?;
        fields.flag("withoutPayloads", !self.with_payloads || about.without_payloads)?;
        // Warnings quote the log.
        let kept: Vec<_> = warnings.kept.iter().filter(|_| self.with_payloads).map(Stored::Warning).collect();
        fields.some("warnings", Some(kept).filter(|kept| !kept.is_empty()))?;
        fields.put("warningCount", warnings.total)?;
        fields.put("skippedCount", warnings.skipped)?;
        fields.put("lossCount", warnings.losses)
    }

    fn about<M: SerializeMap>(self, about: &About, fields: &mut Fields<M>) -> Result<(), M::Error> {
        fields.some("source", self.text(&about.format.as_str().into()))?;
        fields.put("stamps", about.stamps)?;
        fields.stamp("created", about.created)?;
        fields.some("title", self.text(&about.title))?;
        fields.some("id", self.text(&about.id))?;
        fields.some("label", self.text(&about.label))?;
        let setups: Vec<_> =
            about.setups.iter().filter(|_| self.with_payloads).map(|setup| Stored::Setup(self, setup)).collect();
        fields.some("setups", Some(setups).filter(|setups| !setups.is_empty()))?;
        fields.some("folder", self.text(&about.folder))?;
        fields.flag("isSubagent", about.is_subagent)?;
        if self.with_payloads && !about.originals.is_empty() {
            fields.put("originals", &about.originals)?;
        }
        fields.flag("awaitsReply", about.awaits_reply)?;
        fields.flag("hasUnendedSubagent", about.has_unended_subagent)?;
        fields.flag("lacksOlderHistory", about.has_more || about.lacks_older_history)?;
        fields.some("parentSession", self.text(&about.parent_session))
    }

    fn node<M: SerializeMap>(self, id: NodeId, fields: &mut Fields<M>) -> Result<(), M::Error> {
        let node = self.run.node(id);
        fields.some("n", self.position(Some(id)))?;
        fields.some("parent", self.position(node.links.parent))?;
        match &node.body {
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
                fields.some("id", self.id(id, &child.id))?;
                fields.some("label", self.text(&child.label))?;
                fields.flag("parentInferred", child.is_inferred)?;
            }
            Body::Message(message) => {
                fields.put("kind", if message.role == Role::User { "user" } else { "reply" })?;
                fields.some("sequence", message.sequence)?;
                fields.some("request", self.position(message.request))?;
                fields.some("parts", self.texts(&message.parts))?;
            }
            Body::Request(request) => {
                fields.put("kind", "request")?;
                fields.some("model", self.text(&request.model))?;
                fields.some("provider", self.text(&request.provider))?;
                fields.some("window", request.window)?;
                fields.some("largestInput", request.largest_input)?;
                fields.flag("interrupted", request.interrupted)?;
                fields.flag("reachedLimit", request.reached_limit)?;
                fields.stamp("firstToken", request.first_token)?;
                fields.some("reasoning", self.text(&request.reasoning))?;
                fields.some("failure", self.text(&request.failure))?;
            }
            Body::Call(call) => self.call(id, call, fields)?,
            Body::Note(note) => {
                let is_id = note.kind == NoteKind::MissingParent;
                fields.put("kind", name_of(note.kind))?;
                fields.some("label", if is_id { self.id(id, &note.label) } else { self.text(&note.label) })?;
                fields.some("model", self.text(&note.model))?;
                fields.some("provider", self.text(&note.provider))?;
                fields.some("about", self.position(note.about))?;
                fields.some("parts", self.texts(&note.parts))?;
            }
        }
        fields.span(node.span)?;
        let counts = node.usage().map(|usage| {
            [usage.input, usage.cache_read, usage.cache_write, usage.output, usage.reasoning, usage.cache_write_hour]
        });
        fields.some("usage", counts)?;
        fields.billing(node.billing())?;
        fields.flag("tokensElsewhere", node.tokens_are_elsewhere())?;
        fields.some("work", node.work_id().map(|work_id| format!("{:016x}", work_id.0)))?;
        fields.flag("failed", node.call().map_or(node.failed(), |call| call.is_error))?;
        fields.flag("includesWaiting", node.bound == Bound::AtMost)?;
        fields.flag("atLeast", node.bound == Bound::AtLeast)?;
        fields.flag("inherited", node.inherited)
    }

    /// A traced span may be named by anything, such as a query or an address.
    fn name(self, call: &Call) -> Option<&str> {
        let is_traced = self.run.snapshot.about.stamps == Stamps::TrueSpans;
        let is_word =
            |name: &str| name.chars().all(|character| character.is_alphanumeric() || "_-.".contains(character));
        let is_tool = |name: &str| call.purpose != Purpose::Operation && (!is_traced || is_word(name));
        call.name.as_deref().map(|name| if self.with_payloads || is_tool(name) { name } else { "span" })
    }

    fn call<M: SerializeMap>(self, id: NodeId, call: &Call, fields: &mut Fields<M>) -> Result<(), M::Error> {
        fields.put("kind", "call")?;
        fields.some("name", self.name(call))?;
        fields.put("purpose", call.purpose)?;
        fields.some("id", self.id(id, &call.id))?;
        fields.some("arguments", self.text(&call.arguments))?;
        fields.some("parts", self.texts(call.results()))?;
        let Some(details) = &call.details else { return Ok(()) };
        fields.some("replacement", self.texts(&details.replacement))?;
        fields.some("attributes", self.text(&details.attributes))?;
        fields.some("errorName", self.text(&details.error_name))?;
        fields.some("errorCode", self.text(&details.error_code))?;
        fields.some("errorReason", self.text(&details.error_reason))?;
        fields.some("changes", self.text(&details.changes))?;
        fields.some("model", self.text(&details.model))?;
        fields.some("stopped", details.stopped)?;
        fields
            .some("background", details.background.as_ref().map(|background| Stored::Background(self, background)))?;
        fields.some("childrenNamed", Some(details.children_named).filter(|count| *count > 0))?;
        fields.flag("settlesLate", details.settles_late)?;
        fields.some("hookNanoseconds", Some(details.hooks.nanoseconds()).filter(|length| *length > 0))?;
        fields.some("exitCode", details.exit_code)?;
        fields.some("logged", details.logged.map(Stored::Span))?;
        fields.some("retiming", details.logged.map(|_| details.retiming))?;
        fields.some("reportedNanoseconds", details.reported.map(|length| length.nanoseconds()))?;
        fields.flag("parentInferred", details.parent_inferred)
    }
}
