//! One row or one finding, as Markdown.

use super::summary::{failure_reason, shortened, title_or_id};
use super::writing::document;
use crate::derive::{Key, Run};
use crate::phrase::{Language, Words, count_with_noun, group_digits, say};
use crate::present::details::long_name;
use crate::present::overview::title_or_prompt;
use crate::present::quoting::{code_block, code_span, markdown_sentence};
use crate::present::row::request_or_self;
use crate::present::section::{Section, SectionKind};
use crate::present::{duration, explain};
use crate::snapshot::{NodeId, Span, is_picture};

const PAYLOAD_CHARACTERS: usize = 4000;
const NAME_CHARACTERS: usize = 160;
const ROWS_LISTED: usize = 20;

pub fn of_row(run: Run, id: NodeId, language: Language) -> String {
    let mut blocks = vec![format!("### {}", row_name(run, id, language)), row_facts(run, id, language)];
    for section in Section::all_of(run, id) {
        // The changes are drawn from the arguments, which hold the old text too.
        if section.kind != SectionKind::Diff {
            blocks.push(section_block(&section, language));
        }
    }
    document(blocks)
}

pub fn of_finding(run: Run, sentence: &str, rows: &[Key], language: Language) -> String {
    let title = run_title(run, language);
    let ids = rows.iter().filter_map(|key| run.outline().find(*key)).take(ROWS_LISTED);
    let items: Vec<String> = ids.map(|id| row_item(run, id, language)).collect();
    let mut blocks =
        vec![markdown_sentence(sentence), say!(language, "Run: {title}", "运行：{title}"), items.join("\n")];
    let unlisted = rows.len() - items.len();
    if unlisted > 0 {
        let more = count_with_noun(language, unlisted, "more row", "行");
        blocks.push(say!(language, "Left out: {more}.", "另有 {more}未列出。"));
    }
    document(blocks)
}

/// A list of the row's run, time and outcome.
fn row_facts(run: Run, id: NodeId, language: Language) -> String {
    let item = |name: Words, value: &str| format!("- **{}** {value}", name.say(language));
    let node = run.node(id);
    let mut items = vec![item(Words("Run", "运行"), &run_title(run, language))];
    if let Some(mut time) = row_time(run, id, language) {
        if request_or_self(run, id) != id {
            time = say!(language, "{time}, for the request that wrote it", "{time}，为生成该消息的请求所用");
        }
        items.push(item(Words("Time", "时间"), &markdown_sentence(&time)));
    }
    if node.failed() {
        items.push(item(Words("Status", "状态"), language.pick("failed", "失败")));
    }
    let error = failure_reason(run, id);
    if !error.is_empty() {
        items.push(item(Words("Error", "错误"), &code_span(&error)));
    }
    if let Some(exit_code) = node.call().and_then(|call| call.exit_code()) {
        items.push(item(Words("Exit code", "退出码"), &exit_code.to_string()));
    }
    items.join("\n")
}

/// A row as one item of a list.
fn row_item(run: Run, id: NodeId, language: Language) -> String {
    let time = row_time(run, id, language).unwrap_or_default();
    let mut facts = vec![row_name(run, id, language), markdown_sentence(&time), code_span(&failure_reason(run, id))];
    facts.retain(|fact| !fact.is_empty());
    format!("- {}", facts.join(" · "))
}

fn run_title(run: Run, language: Language) -> String {
    let title = title_or_id(&title_or_prompt(run.snapshot), "", language);
    markdown_sentence(&title)
}

fn row_name(run: Run, id: NodeId, language: Language) -> String {
    let name = long_name(run, id, language);
    code_span(&shortened(&name, NAME_CHARACTERS))
}

/// `None` for a row that takes no time.
fn row_time(run: Run, id: NodeId, language: Language) -> Option<String> {
    let id = request_or_self(run, id);
    let node = run.node(id);
    if !node.takes_time() {
        return None;
    }
    let time = match node.work_span() {
        Span::Measured(interval) => {
            let bound = run.work_bound(id);
            let length = duration::without_sign(interval.length(), bound);
            match explain::bound(bound) {
                Some(words) => format!("{} {length}", words.say(language)),
                None => length,
            }
        }
        Span::Running(_) => explain::RUNNING.say(language).into(),
        Span::Unknown { reason, .. } => {
            let reason = explain::reason(reason, language);
            say!(language, "unknown. {reason}", "未知。{reason}")
        }
    };
    Some(time)
}

fn section_block(section: &Section, language: Language) -> String {
    let label = section.kind.label().say(language);
    let mut text = section_start(section);
    let mut remark = String::new();
    if let Some((offset, _)) = text.char_indices().nth(PAYLOAD_CHARACTERS) {
        text.truncate(offset);
        let limit = group_digits(PAYLOAD_CHARACTERS as u64);
        remark = say!(language, " (its first {limit} characters)", "（前 {limit} 个字符）");
    }
    format!("**{label}**{remark}\n\n{}", code_block(&text))
}

/// Enough of a section's text to show whether it has more than [`PAYLOAD_CHARACTERS`]. The rest is never decoded.
fn section_start(section: &Section) -> String {
    // A character has at most four bytes.
    const ENOUGH_BYTES: usize = 4 * (PAYLOAD_CHARACTERS + 1);
    let mut text = String::new();
    for (index, part) in section.parts.iter().enumerate() {
        if text.len() >= ENOUGH_BYTES {
            break;
        }
        if index > 0 {
            text.push('\n');
        }
        if is_picture(part) {
            text += "[image]";
        } else {
            text += &part.start(ENOUGH_BYTES);
        }
    }
    text
}
