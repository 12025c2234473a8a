//! Each version of the system prompt and of the tools' schemas, with its size and what changed in it.

use crate::json::{Skim, Text};
use crate::phrase::{Language, counted, grouped, say};
use crate::read::edits::Edit;
use crate::snapshot::{Setup, SetupKind};

/// `System prompt, from turn 3`, and its size.
pub fn describe(setup: &Setup, language: Language) -> (String, String) {
    let turn = setup.turn;
    let bytes = grouped(setup.text.bytes().len() as u64);
    let name = match setup.kind {
        SetupKind::System => language.pick("System prompt", "系统提示").into(),
        SetupKind::Tools => {
            let tools = counted(
                language,
                Skim::of(&setup.text).map_or(0, |skim| skim.root().items().count()),
                "tool",
                "个工具",
            );
            say!(language, "Schemas of {tools}", "{tools}的定义")
        }
    };
    (
        say!(language, "{name}, from turn {turn}", "{name}（自第 {turn} 轮）"),
        say!(language, "{bytes} bytes", "{bytes} 字节"),
    )
}

/// What changed in one since the last of its kind. Schemas are compared a tool to a line.
pub fn change_of(setups: &[Setup], place: usize) -> Option<Edit> {
    let before = setups[..place].iter().rfind(|setup| setup.kind == setups[place].kind)?;
    let by_line = |setup: &Setup| match Skim::of(&setup.text).filter(|_| setup.kind == SetupKind::Tools) {
        Some(skim) => {
            Text::from(skim.root().items().map(|tool| format!("{}\n", tool.json())).collect::<String>().as_str())
        }
        None => setup.text.clone(),
    };
    Some(Edit { old: by_line(before), new: by_line(&setups[place]), ..Edit::default() })
}
