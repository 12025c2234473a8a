//! What OpenClaw adds to pi's format: its database, its export, and the context that it puts before a prompt.

use crate::json::{Kind, Text, Value};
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

pub(super) const LOOK_ALIKES: &[LookAlike] = &[LookAlike::Record(trajectory)];

fn trajectory(record: Value) -> Option<Phrase> {
    record.get("traceSchema").is("openclaw-trajectory").then(|| {
        phrase!(
            "This is a trace that OpenClaw keeps beside a session. Open the session's own file, whose name lacks `.trajectory`.",
            "这是 OpenClaw 保存在会话旁的追踪记录。请打开会话自己的文件，其名称不含 `.trajectory`。"
        )
    })
}

/// Whether it is the `session-branch.json` of an export: a header and entries in one object.
pub(super) fn is_branch(record: Value) -> bool {
    record.get("header").only(Kind::Object).get("type").is("session") && record.get("entries").kind() == Kind::List
}

/// Whether an entry has something in it that pi alone never writes.
pub(super) fn wrote(entry: Value) -> bool {
    let message = entry.get("message").only(Kind::Object);
    match &*entry.get("type").name() {
        "openclaw.title" | "reset" => true,
        "session" => entry.get("cwd").name().replace('\\', "/").contains(".openclaw/workspace"),
        "custom" => {
            ["openclaw", "model-snapshot"].iter().any(|start| entry.get("customType").name().starts_with(start))
        }
        "message" => {
            let text = message.get("content").only(Kind::List).first().only(Kind::Object).get("text");
            let is_repair = text.raw().starts_with(br#""[openclaw] "#);
            is_repair || message.get("provider").is("openclaw") || message.get("toolName").is("sessions_spawn")
        }
        _ => false,
    }
}

/// Splits a prompt into the blocks of context that OpenClaw put before it, and what the person wrote.
pub(super) fn split_prompt(prompt: &Text) -> Option<(Text, Text)> {
    if !begins_block(&prompt.start(200)) {
        return None;
    }
    let whole = prompt.to_string();
    let mut typed = after_block(&whole)?;
    while let Some(rest) = after_block(typed) {
        typed = rest;
    }
    let typed = after_date(typed).unwrap_or(typed);
    Some((whole[..whole.len() - typed.len()].trim_end().into(), typed.into()))
}

/// A block is a heading such as `Sender (untrusted metadata):`, and JSON in a fence.
fn begins_block(text: &str) -> bool {
    text.split_once("\n```json\n").is_some_and(|(heading, _)| {
        let is_marked = heading.contains("(untrusted") || heading.ends_with("⟦openclaw:ctx⟧");
        is_marked && !heading.contains('\n')
    })
}

fn after_block(text: &str) -> Option<&str> {
    let (_, inside) = text.split_once("\n```json\n").filter(|_| begins_block(text))?;
    Some(inside.split_once("\n```")?.1.trim_start())
}

/// Such as `[Mon 2026-02-23 10:54 GMT-7]`.
fn after_date(text: &str) -> Option<&str> {
    let (stamp, rest) = text.strip_prefix('[')?.split_once("] ")?;
    stamp.split(' ').nth(1)?.parse::<jiff::civil::Date>().ok().map(|_| rest)
}
