//! The tools of pi and of OpenClaw.

use crate::read::vocabulary::{Action, Vocabulary};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "read ls memory_get"),
        (Action::Search, "grep find memory_search"),
        (Action::WebSearch, "web_search"),
        (Action::Edit, "edit write apply_patch"),
        (Action::Command, "bash powershell exec"),
        (Action::Fetch, "web_fetch"),
        (Action::Program, "codemode"),
        (Action::Subagent, "subagent sessions_spawn"),
    ],
    parallel: "read ls grep find bash",
    preamble: &["Script failed", "Wall time", "Command exited with code "],
    ..Vocabulary::NONE
};
