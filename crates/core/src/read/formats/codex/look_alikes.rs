//! What Codex prints, as opposed to what it logs.

use crate::json::Value;
use crate::phrase::{Phrase, phrase};
use crate::read::format::LookAlike;

pub(super) const LOOK_ALIKES: &[LookAlike] = &[exec_output];

const SHOWN_ID_BYTES: usize = 40;

fn exec_output(record: Value) -> Option<Phrase> {
    let has = |key: &str| record.get(key).exists();
    let is_output = match &*record.get("type").string() {
        "thread.started" => has("thread_id"),
        "item.started" | "item.updated" | "item.completed" => has("item"),
        "turn.completed" => has("usage"),
        _ => false,
    };
    if !is_output {
        return None;
    }
    let thread =
        if has("thread_id") { record.get("thread_id").text().start(SHOWN_ID_BYTES) } else { "<thread_id>".into() };
    Some(phrase!(
        "This is the output of `codex exec --json`, which has no times. Open its rollout: `rollout-*-{thread}.jsonl` beneath `~/.codex/sessions`.",
        "这是 `codex exec --json` 的输出，其中没有时间。请打开它的 rollout：`~/.codex/sessions` 下的 `rollout-*-{thread}.jsonl`。"
    ))
}
