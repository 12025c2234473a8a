//! One row or one finding, as Markdown.

use super::summary::{cut, reason, title_or_id};
use super::writing::document;
use crate::derive::{Key, Run};
use crate::phrase::{Language, counted, grouped, say};
use crate::present::details::long_name;
use crate::present::overview::title_or_prompt;
use crate::present::quoting::{code, fenced, prose};
use crate::present::row::timed;
use crate::present::section::{Section, SectionKind};
use crate::present::{duration, explain};
use crate::snapshot::{NodeId, Span, is_picture};

const PAYLOAD_CHARACTERS: usize = 4000;
const NAME_CHARACTERS: usize = 160;
const ROWS_LISTED: usize = 20;

pub fn of_row(run: Run, id: NodeId, language: Language) -> String {
    let error = Some(reason(run, id)).filter(|line| !line.is_empty()).map(|line| code(&line));
    let time = time(run, id, language).map(|time| match timed(run, id) == id {
        true => prose(&time),
        false => prose(&say!(language, "{time}, for the request that wrote it", "{time}，为生成该消息的请求所用")),
    });
    let facts = [
        (language.pick("Run", "运行"), Some(title(run, language))),
        (language.pick("Time", "时间"), time),
        (language.pick("Status", "状态"), run.node(id).failed().then(|| language.pick("failed", "失败").into())),
        (language.pick("Error", "错误"), error),
        (
            language.pick("Exit code", "退出码"),
            run.node(id).call().and_then(|call| call.exit_code()).map(|code| code.to_string()),
        ),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| Some(format!("- **{name}** {}", value?)));
    let head = [format!("### {}", name(run, id, language)), facts.collect::<Vec<_>>().join("\n")];
    // The changes are drawn from the arguments, which hold the old text too.
    let sections = Section::all_of(run, id).into_iter().filter(|section| section.kind != SectionKind::Diff);
    document(head.into_iter().chain(sections.map(|section| payload(&section, language))))
}

pub fn of_finding(run: Run, sentence: &str, rows: &[Key], language: Language) -> String {
    let row = |id: NodeId| {
        let facts =
            [name(run, id, language), prose(&time(run, id, language).unwrap_or_default()), code(&reason(run, id))];
        format!("- {}", facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · "))
    };
    let listed: Vec<_> = rows.iter().filter_map(|key| run.outline().find(*key)).take(ROWS_LISTED).map(row).collect();
    let more = counted(language, rows.len() - listed.len(), "more row", "行");
    let title = title(run, language);
    document([
        prose(sentence),
        say!(language, "Run: {title}", "运行：{title}"),
        listed.join("\n"),
        if rows.len() > listed.len() {
            say!(language, "Left out: {more}.", "另有 {more}未列出。")
        } else {
            String::new()
        },
    ])
}

fn title(run: Run, language: Language) -> String {
    prose(&title_or_id(&title_or_prompt(run.snapshot), "", language))
}

fn name(run: Run, id: NodeId, language: Language) -> String {
    code(&cut(&long_name(run, id, language), NAME_CHARACTERS))
}

/// `None` for a row that takes no time.
fn time(run: Run, id: NodeId, language: Language) -> Option<String> {
    let id = timed(run, id);
    let node = run.node(id);
    let bound = run.work_bound(id);
    node.lasts().then(|| match node.work() {
        Span::Measured(interval) => {
            let length = duration::bounded(interval.length(), bound);
            let length = length.trim_start_matches(duration::sign(bound));
            explain::bound(bound).map_or(length.into(), |words| format!("{} {length}", words.say(language)))
        }
        Span::Running(_) => language.pick("running", "运行中").into(),
        Span::Unknown { reason, .. } => {
            let reason = explain::reason(reason, language);
            say!(language, "unknown. {reason}", "未知。{reason}")
        }
    })
}

fn payload(section: &Section, language: Language) -> String {
    // A character has at most four bytes, so this much shows whether there are more, and the rest is never decoded.
    let bytes = 4 * (PAYLOAD_CHARACTERS + 1);
    let parts = section.parts.iter().map(|part| if is_picture(part) { "[image]".into() } else { part.start(bytes) });
    let mut characters =
        parts.flat_map(|part: String| std::iter::once('\n').chain(part.chars()).collect::<Vec<_>>()).skip(1);
    let text: String = characters.by_ref().take(PAYLOAD_CHARACTERS).collect();
    let label = section.kind.label().say(language);
    let limit = grouped(PAYLOAD_CHARACTERS as u64);
    let remark = characters.next().map(|_| say!(language, " (its first {limit} characters)", "（前 {limit} 个字符）"));
    format!("**{label}**{}\n\n{}", remark.unwrap_or_default(), fenced(&text))
}
