//! A span's timing in words: why it is unknown or a bound, and where its time came from.

mod hover;
mod sentences;
mod terms;

pub use hover::title;
pub use sentences::timing;
pub(crate) use terms::{DURATION_UNKNOWN, RUNNING, reason};
pub use terms::{bound, part, stop};

use crate::phrase::{Language, count_with_noun, say};
use crate::snapshot::{Snapshot, Warnings};

/// Why some warnings are counted and not listed.
pub fn unlisted_warnings(snapshot: &Snapshot, language: Language) -> Option<String> {
    let more = snapshot.warnings.total - snapshot.warnings.kept.len();
    if more == 0 {
        return None;
    }
    let sentence = if snapshot.about.without_payloads {
        let count = count_with_noun(language, more, "warning", "条警告");
        say!(language, "The text of {count} was left out with the payloads.", "{count}的文本已随内容一并略去。")
    } else {
        let limit = Warnings::LIMIT;
        say!(
            language,
            "{more} more warnings are over the limit of {limit} kept.",
            "另有 {more} 条警告超出 {limit} 条的保留上限。"
        )
    };
    Some(sentence)
}
