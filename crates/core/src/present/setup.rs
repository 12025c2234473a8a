//! Each version of the system prompt and of the tools' schemas, with its size and what changed in it.

use crate::json::{Skim, Text};
use crate::phrase::{Language, count_with_noun, group_digits, say};
use crate::read::edits::Edit;
use crate::snapshot::{Setup, SetupKind};

pub struct SetupDescription {
    /// `System prompt, from turn 3`
    pub heading: String,
    pub size: String,
}

pub fn describe(setup: &Setup, language: Language) -> SetupDescription {
    let turn = setup.turn;
    let bytes = group_digits(setup.text.bytes().len() as u64);
    let name = match setup.kind {
        SetupKind::System => language.pick("System prompt", "系统提示").into(),
        SetupKind::Tools => {
            let tool_count = Skim::of(&setup.text).map_or(0, |skim| skim.root().items().count());
            let tools = count_with_noun(language, tool_count, "tool", "个工具");
            say!(language, "Schemas of {tools}", "{tools}的定义")
        }
    };
    let heading = say!(language, "{name}, from turn {turn}", "{name}（自第 {turn} 轮）");
    let size = say!(language, "{bytes} bytes", "{bytes} 字节");
    SetupDescription { heading, size }
}

/// What changed in a version since the last one of its kind.
pub fn change_of(setups: &[Setup], index: usize) -> Option<Edit> {
    let previous = setups[..index].iter().rfind(|setup| setup.kind == setups[index].kind)?;
    Some(Edit { old: text_to_compare(previous), new: text_to_compare(&setups[index]), ..Edit::default() })
}

/// Schemas are compared with one tool on each line.
fn text_to_compare(setup: &Setup) -> Text {
    if setup.kind == SetupKind::Tools
        && let Some(skim) = Skim::of(&setup.text)
    {
        let lines: String = skim.root().items().map(|tool| format!("{}\n", tool.json())).collect();
        return Text::from(lines.as_str());
    }
    setup.text.clone()
}
