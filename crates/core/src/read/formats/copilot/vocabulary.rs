//! Copilot CLI's tools.

use crate::read::edits::{self, Edit};
use crate::read::vocabulary::{Action, Vocabulary};
use crate::snapshot::Call;

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    actions: &[
        (Action::Read, "view"),
        (Action::Search, "grep rg glob"),
        (Action::WebSearch, "web_search"),
        (Action::Edit, "edit create str_replace apply_patch"),
        (Action::Command, "bash powershell"),
        (Action::Fetch, "web_fetch"),
        (Action::Subagent, "task"),
    ],
    parallel: "view grep rg glob bash task",
    edits,
    ..Vocabulary::NONE
};

fn edits(call: &Call) -> Vec<Edit> {
    edits::in_arguments_or_new(call, "Created file")
}
