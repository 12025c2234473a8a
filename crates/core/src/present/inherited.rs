//! Where a session's inherited work came from.

use super::payload::{escape_controls, one_line};
use crate::derive::Run;
use crate::phrase::{Language, say};
use crate::snapshot::OriginalSession;

const TITLE_CHARACTERS: usize = 60;
const ORIGINALS_NAMED: usize = 3;

/// `None` if nothing is inherited. The list is empty if the log marks a copy and does not say of what.
pub fn copied_from(run: Run) -> Option<Vec<OriginalSession>> {
    let about = &run.snapshot.about;
    if !about.originals.is_empty() {
        return Some(about.originals.clone());
    }
    let begins_with_copy = run.index.turns().first().is_some_and(|turn| run.node(*turn).inherited);
    if !begins_with_copy {
        return None;
    }
    if about.parent_session.is_empty() {
        return Some(Vec::new());
    }
    Some(vec![OriginalSession { id: about.parent_session.to_string(), title: String::new() }])
}

fn name(original: &OriginalSession, language: Language) -> String {
    let id = escape_controls(&one_line(&original.id.as_str().into(), TITLE_CHARACTERS));
    let title = escape_controls(&one_line(&original.title.as_str().into(), TITLE_CHARACTERS));
    if title.is_empty() {
        say!(language, "session {id}", "会话 {id}")
    } else if id.is_empty() {
        format!("“{title}”")
    } else {
        say!(language, "“{title}” ({id})", "“{title}”（{id}）")
    }
}

/// One sentence that names where the inherited work came from.
pub fn explanation(originals: &[OriginalSession], language: Language) -> String {
    let mut names: Vec<String> =
        originals.iter().take(ORIGINALS_NAMED).map(|original| name(original, language)).collect();
    if originals.is_empty() {
        names.push(language.pick("another session", "另一个会话").into());
    } else if originals.len() > ORIGINALS_NAMED {
        names.push("…".into());
    }
    let names = names.join(language.pick(", ", "、"));
    say!(
        language,
        "Inherited work came from {names}, and is left out of the totals.",
        "继承的工作来自{names}，不计入总数。"
    )
}
