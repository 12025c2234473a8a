//! Other agents' logs that have Claude Code's envelope.

use crate::json::{JsonKind, Value};
use crate::phrase::{Phrase, phrase};
use crate::read::format::LookAlike;

pub(super) const LOOK_ALIKES: &[LookAlike] = &[qwen_code];

fn qwen_code(record: Value) -> Option<Phrase> {
    let has = |key: &str| record.get(key).exists();
    let has_qwen_body = record.get("message").get("parts").kind() == JsonKind::List || has("systemPayload");
    let has_claude_envelope = has("uuid") || has("sessionId");
    if !has_qwen_body || !has_claude_envelope {
        return None;
    }
    Some(phrase!(
        "This is a session of Qwen Code, which looks like Claude Code's but is not read.",
        "这是 Qwen Code 的会话，形似 Claude Code 的会话，但无法读取。"
    ))
}
