//! What OpenClaw adds to pi's format: its database, its export, and the context that it puts before a prompt.

use crate::json::{JsonKind, Text, Value};
use crate::phrase::{Phrase, phrase};
use crate::read::format::{Database, LookAlike, Schema};

pub(super) const NAME: &str = "OpenClaw";

pub(super) const DATABASE: Database = Database {
    name: r"^openclaw-agent\.sqlite$",
    schemas: &[Schema {
        table: "transcript_events",
        sessions: "SELECT session_id AS id, max(created_at) AS modified,
              total(octet_length(event_json)) + total(octet_length(event_zstd)) AS bytes
            FROM transcript_events GROUP BY session_id",
        records: &[
            // The title is kept apart from the entries, and is given the form of one.
            "SELECT json_object('type', 'openclaw.title', 'name', coalesce(label, session_nodes.display_name,
                session_windows.display_name)) AS record
              FROM session_windows JOIN session_nodes USING (session_key) WHERE session_id = $id",
            "SELECT coalesce(event_json, event_zstd) AS record FROM transcript_events
              WHERE session_id = $id ORDER BY seq LIMIT 1",
            "SELECT coalesce(event_json, event_zstd) AS record FROM transcript_events
              WHERE session_id = $id ORDER BY seq LIMIT -1 OFFSET 1",
        ],
    }],
};

pub(super) const LOOK_ALIKES: &[LookAlike] = &[refuse_trajectory];

/// How much of a prompt's start is searched for a block of context.
const PROMPT_START_BYTES: usize = 200;

/// How the `customType` of OpenClaw's own entries begins.
const CUSTOM_TYPE_PREFIXES: [&str; 2] = ["openclaw", "model-snapshot"];

fn refuse_trajectory(record: Value) -> Option<Phrase> {
    if !record.get("traceSchema").is("openclaw-trajectory") {
        return None;
    }
    Some(phrase!(
        "This is a trace that OpenClaw keeps beside a session. Open the session's own file, whose name lacks `.trajectory`.",
        "这是 OpenClaw 保存在会话旁的追踪记录。请打开会话自己的文件，其名称不含 `.trajectory`。"
    ))
}

/// Whether a record is the `session-branch.json` of an export: a header and entries in one object.
pub(super) fn is_export(record: Value) -> bool {
    record.get("header").only(JsonKind::Object).get("type").is("session")
        && record.get("entries").kind() == JsonKind::List
}

/// Whether an entry has something in it that pi alone never writes.
pub(super) fn wrote(entry: Value) -> bool {
    match &*entry.get("type").string() {
        "openclaw.title" | "reset" => true,
        "session" => {
            let folder = entry.get("cwd").string().replace('\\', "/");
            folder.contains(".openclaw/workspace")
        }
        "custom" => {
            let custom_type = entry.get("customType").string();
            CUSTOM_TYPE_PREFIXES.iter().any(|prefix| custom_type.starts_with(prefix))
        }
        "message" => wrote_message(entry.get("message").only(JsonKind::Object)),
        _ => false,
    }
}

fn wrote_message(message: Value) -> bool {
    let first_block = message.get("content").only(JsonKind::List).first().only(JsonKind::Object);
    let is_repair = first_block.get("text").raw().starts_with(br#""[openclaw] "#);
    is_repair || message.get("provider").is("openclaw") || message.get("toolName").is("sessions_spawn")
}

pub(super) struct PromptWithContext {
    /// The blocks of context that OpenClaw put before the person's words.
    pub context: Text,
    /// What the person wrote.
    pub typed: Text,
}

/// `None` for a prompt that does not begin with a block of context.
pub(super) fn split_prompt(prompt: &Text) -> Option<PromptWithContext> {
    let has_context = after_opening_fence(&prompt.start(PROMPT_START_BYTES)).is_some();
    if !has_context {
        return None;
    }
    let whole = prompt.to_string();
    let mut typed = after_block(&whole)?;
    while let Some(rest) = after_block(typed) {
        typed = rest;
    }
    let typed = after_date(typed).unwrap_or(typed);
    let context = whole[..whole.len() - typed.len()].trim_end();
    Some(PromptWithContext { context: context.into(), typed: typed.into() })
}

/// A block is a heading such as `Sender (untrusted metadata):`, and JSON in a fence. `None` if the text begins with none.
fn after_opening_fence(text: &str) -> Option<&str> {
    let (heading, rest) = text.split_once("\n```json\n")?;
    let is_marked = heading.contains("(untrusted") || heading.ends_with("⟦openclaw:ctx⟧");
    let is_heading = is_marked && !heading.contains('\n');
    is_heading.then_some(rest)
}

fn after_block(text: &str) -> Option<&str> {
    let (_, rest) = after_opening_fence(text)?.split_once("\n```")?;
    Some(rest.trim_start())
}

/// Skips a date such as `[Mon 2026-02-23 10:54 GMT-7]`.
fn after_date(text: &str) -> Option<&str> {
    let (stamp, rest) = text.strip_prefix('[')?.split_once("] ")?;
    let day = stamp.split(' ').nth(1)?;
    let is_date = day.parse::<jiff::civil::Date>().is_ok();
    is_date.then_some(rest)
}
