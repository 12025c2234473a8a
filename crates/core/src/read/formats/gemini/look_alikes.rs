//! Gemini CLI's other files and output, and its fork's sessions.

use crate::json::{JsonKind, Value};
use crate::phrase::{Phrase, phrase};
use crate::read::format::LookAlike;

pub(super) const LOOK_ALIKES: &[LookAlike] = &[prompt_history, stream_output, early_qwen_code];

/// How much of a session's id is in its file's name.
const ID_BYTES_IN_NAME: usize = 8;

/// `logs.json`, which lies beside the sessions.
fn prompt_history(record: Value) -> Option<Phrase> {
    let is = |key: &str, kind: JsonKind| record.get(key).kind() == kind;
    let is_entry =
        is("sessionId", JsonKind::String) && is("messageId", JsonKind::Number) && is("message", JsonKind::String);
    is_entry.then(|| {
        phrase!(
            "This is Gemini CLI's list of typed prompts, not a session. Open the `chats` folder beside it.",
            "这是 Gemini CLI 的输入历史，不是会话。请打开它旁边的 `chats` 文件夹。"
        )
    })
}

fn stream_output(record: Value) -> Option<Phrase> {
    let is_start = record.get("type").is("init") && record.get("session_id").exists() && record.get("model").exists();
    is_start.then(|| {
        let id = record.get("session_id").text().start(ID_BYTES_IN_NAME);
        phrase!(
            "This is Gemini CLI's `stream-json` output, which is not read. Open its session: `session-*-{id}.jsonl` beneath `~/.gemini/tmp`.",
            "这是 Gemini CLI 的 `stream-json` 输出，无法读取。请打开它的会话：`~/.gemini/tmp` 下的 `session-*-{id}.jsonl`。"
        )
    })
}

fn early_qwen_code(record: Value) -> Option<Phrase> {
    let is_qwen = record.get("projectHash").exists()
        && record.get("messages").items().any(|message| message.get("type").is("qwen"));
    is_qwen.then(|| {
        phrase!(
            "This is a session of Qwen Code, which looks like Gemini CLI's but is not read.",
            "这是 Qwen Code 的会话，形似 Gemini CLI 的会话，但无法读取。"
        )
    })
}
