//! The snapshot as JSON, which opens again to the same views. It has a node to a line, so that any size can be streamed.

use super::object::{Object, list};
use crate::derive::Run;
use crate::json::{Encoding, Text, quote};
use crate::snapshot::names::{FORMAT, Named, VERSION};
use crate::snapshot::{Body, Call, Instant, NodeId, NoteKind, Role, Span};

/// Every text of the log goes through [`Writer::text`], so leaving payloads out has one place to go wrong.
struct Writer<'a> {
    run: Run<'a>,
    with_payloads: bool,
}

pub(super) fn write(run: Run, with_payloads: bool) -> String {
    let (writer, about, warnings) = (Writer { run, with_payloads }, &run.snapshot.about, &run.snapshot.warnings);
    let warning = |warning: &crate::snapshot::Warning| {
        let mut object = Object::default();
        object.string("en", &warning.message.english).string("zh", &warning.message.chinese);
        object.number("line", warning.line.map(Into::into)).flag("skipped", warning.skipped).finish()
    };
    // Warnings quote the log.
    let kept: Vec<String> = warnings.kept.iter().filter(|_| with_payloads).map(warning).collect();
    let mut header = Object::default();
    header
        .string("format", FORMAT)
        .number("version", Some(VERSION))
        .number("nodeCount", Some(run.snapshot.len() as u64));
    header
        .raw("source", &writer.text(&about.format.as_str().into()))
        .string("stamps", about.stamps.name())
        .raw("created", &stamp(about.created));
    header
        .raw("title", &writer.text(&about.title))
        .raw("id", &writer.text(&about.id))
        .raw("label", &writer.text(&about.label));
    header
        .raw("parentSession", &writer.text(&about.parent_session))
        .flag("withoutPayloads", !with_payloads || about.without_payloads);
    header
        .raw("warnings", &list(&kept))
        .number("warningCount", Some(warnings.total as u64))
        .number("skippedCount", Some(warnings.skipped as u64));
    let mut json = format!("{{{},\"nodes\":[", header.fields());
    for (position, id) in run.outline().order().iter().enumerate() {
        json.extend([if position == 0 { "\n" } else { ",\n" }, &writer.node(*id)]);
    }
    json + "\n]}\n"
}

/// Nanoseconds since 1970, quoted because they are past what JavaScript's numbers hold.
fn stamp(instant: Option<Instant>) -> String {
    instant.map(|instant| format!("\"{}\"", instant.nanoseconds())).unwrap_or_default()
}

fn write_span(object: &mut Object, span: Span) {
    object.string("timing", span.timing()).string("reason", span.reason().map_or("", Named::name));
    object.raw("start", &stamp(span.start())).raw("end", &stamp(span.end()));
}

impl Writer<'_> {
    /// JSON is stored as its source in a string, so that no tool that rewrites the file can round its numbers.
    fn text(&self, text: &Text) -> String {
        match text.encoding {
            _ if text.is_empty() || !self.with_payloads => String::new(),
            Encoding::Json => format!("{{\"json\":{}}}", quote(&text.to_string())),
            _ => quote(&text.to_string()),
        }
    }

    fn texts(&self, texts: &mut dyn Iterator<Item = &Text>) -> String {
        list(&texts.map(|text| self.text(text)).filter(|text| !text.is_empty()).collect::<Vec<_>>())
    }

    fn position(&self, id: Option<NodeId>) -> Option<u64> {
        id.map(|id| self.run.outline()[id].position.into())
    }

    fn id(&self, node: NodeId, id: &Text) -> String {
        if self.with_payloads { self.text(id) } else { format!("\"{}\"", self.run.outline()[node].position) }
    }

    fn node(&self, id: NodeId) -> String {
        let (node, mut object) = (self.run.node(id), Object::default());
        object.number("n", self.position(Some(id))).number("parent", self.position(node.links.parent));
        match &node.body {
            Body::Turn { number, counted } => {
                object.string("kind", "turn").number("number", Some((*number).into())).flag("uncounted", !counted)
            }
            Body::Step { number } => object.string("kind", "step").number("number", Some((*number).into())),
            Body::Prompt => object.string("kind", "prompt"),
            Body::Message(message) => {
                object
                    .string("kind", if message.role == Role::User { "user" } else { "reply" })
                    .number("sequence", message.sequence);
                object
                    .number("request", self.position(message.request))
                    .raw("parts", &self.texts(&mut message.parts.iter()))
            }
            Body::Request(request) => {
                object
                    .string("kind", "request")
                    .raw("model", &self.text(&request.model))
                    .raw("firstToken", &stamp(request.first_token));
                object.raw("reasoning", &self.text(&request.reasoning)).raw("failure", &self.text(&request.failure))
            }
            Body::Call(call) => self.call(&mut object, id, call),
            Body::Note(note) => {
                let label = if note.kind == NoteKind::MissingParent {
                    self.id(id, &note.label)
                } else {
                    self.text(&note.label)
                };
                object.string("kind", note.kind.name()).raw("label", &label).number("about", self.position(note.about));
                object.raw("parts", &self.texts(&mut note.parts.iter()))
            }
        };
        write_span(&mut object, node.span);
        if let Some(usage) = node.usage() {
            let counts = [usage.input, usage.cache_read, usage.cache_write, usage.output, usage.reasoning];
            object.raw("usage", &list(&counts.map(|count| count.to_string())));
        }
        object
            .flag("failed", node.failed())
            .flag("includesWaiting", node.includes_waiting)
            .flag("inherited", node.inherited)
            .finish()
    }

    fn call<'o>(&self, object: &'o mut Object, id: NodeId, call: &Call) -> &'o mut Object {
        object
            .string("kind", "call")
            .string("name", call.name.as_deref().unwrap_or_default())
            .string("purpose", call.purpose.name());
        object
            .raw("id", &self.id(id, &call.id))
            .raw("arguments", &self.text(&call.arguments))
            .raw("parts", &self.texts(&mut call.results()));
        let Some(details) = &call.details else { return object };
        object
            .raw("replacement", &self.texts(&mut details.replacement.iter()))
            .raw("attributes", &self.text(&details.attributes));
        object.raw("errorName", &self.text(&details.error_name)).raw("errorCode", &self.text(&details.error_code));
        object.raw("exitCode", &details.exit_code.map(|code| code.to_string()).unwrap_or_default());
        if let Some(span) = details.logged {
            let mut logged = Object::default();
            write_span(&mut logged, span);
            object.raw("logged", &logged.finish());
        }
        object
            .number("reportedNanoseconds", details.reported.map(|length| length.nanoseconds() as u64))
            .flag("parentInferred", details.parent_inferred)
    }
}
