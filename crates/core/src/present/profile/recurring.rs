//! What recurs across sessions, in sentences.

use crate::derive::profile::recurring::{Recurrence, RecurringKind};
use crate::derive::profile::set::SetProfile;
use crate::derive::profile::{FrameId, ProfileMeasure};
use crate::phrase::{Language, count_with_noun, say};
use crate::present::findings::{quoted, spending_in_words, time_in_words, with_share};
use crate::present::payload::escape_controls;

pub fn recurring_sentences(set: &SetProfile, language: Language) -> Vec<String> {
    set.recurring().into_iter().map(|recurrence| escape_controls(&sentence(set, recurrence, language))).collect()
}

pub fn nothing_recurs(language: Language) -> &'static str {
    language.pick(
        "No command, file, approval or error stands out in several sessions.",
        "没有在多个会话中都突出的命令、文件、批准或错误。",
    )
}

fn sentence(set: &SetProfile, recurrence: &Recurrence, language: Language) -> String {
    let name = quoted(&recurrence.name);
    let sessions = count_with_noun(language, recurrence.sessions as usize, "session", "个会话");
    let times = count_with_noun(language, recurrence.calls as usize, "time", "次");
    let amount = amount_with_share(set, recurrence, language);
    match recurrence.kind {
        RecurringKind::Command => {
            say!(
                language,
                "{name} ran {times} in {sessions}, and took {amount}.",
                "{name} 在 {sessions}中运行了 {times}，耗时{amount}。"
            )
        }
        RecurringKind::File => {
            let project = &recurrence.detail;
            let of_project =
                if project.is_empty() { String::new() } else { say!(language, " of {project}", "（{project}）") };
            say!(
                language,
                "{name}{of_project} cost {amount} to read, edit and carry in {sessions}.",
                "{name}{of_project} 在 {sessions}中的读取、编辑和携带花费 {amount}。"
            )
        }
        RecurringKind::Approval => say!(
            language,
            "{name} waited {amount} for approval, {times} in {sessions}; allowing it beforehand would save that.",
            "{name} 在 {sessions}中等待批准 {times}，用了{amount}；预先授权可省去这段时间。"
        ),
        RecurringKind::Error => {
            let tool = &recurrence.name;
            let reason = quoted(&recurrence.detail);
            let next = recurrence.next_working.as_deref().map(quoted);
            let next = next
                .map(|next| say!(language, "; its next call that worked was {next}", "；其后成功的调用是 {next}"))
                .unwrap_or_default();
            say!(
                language,
                "{tool} failed {times} in {sessions} with {reason}{next}.",
                "{tool} 在 {sessions}中因 {reason} 失败了 {times}{next}。"
            )
        }
    }
}

fn amount_with_share(set: &SetProfile, recurrence: &Recurrence, language: Language) -> String {
    let measure = recurrence.measure(set.tree.spending_measure());
    let amount = recurrence.amounts[measure as usize];
    let words = match amount.time_figure() {
        Some(time) if measure == ProfileMeasure::Time => time_in_words(time, language),
        _ => spending_in_words(amount.value, measure, language),
    };
    with_share(&words, amount.value / set.tree.total(FrameId::ROOT, measure).value, language)
}
