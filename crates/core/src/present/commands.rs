//! The one table of commands, which gives the keys, the buttons' hints and the help.

use super::place::{Panel, Tab};
use crate::phrase::Words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveDirection {
    Back,
    Forward,
}

impl MoveDirection {
    pub fn sign(self) -> isize {
        match self {
            Self::Back => -1,
            Self::Forward => 1,
        }
    }
}

/// The levels at which all rows can be folded at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldLevel {
    Calls,
    Steps,
    Turns,
}

/// Moves among the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Row(MoveDirection),
    Screen(MoveDirection),
    End(MoveDirection),
    /// Folds the row, or goes to its parent.
    Outward,
    /// Unfolds the row, or goes into it.
    Inward,
    ToggleFold,
}

/// What only the stand-alone page can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageCommand {
    OpenFiles,
    OpenFolder,
    /// Shows or hides the table of sessions.
    ToggleTable,
    Replay,
    Play,
    Step(MoveDirection),
    Speed(MoveDirection),
    Follow,
    Theme,
    Language,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Move(Motion),
    Show(Tab),
    Toggle(Panel),
    /// Moves the focus between the rows and the panel.
    SwapFocus,
    Dismiss,
    /// Goes to the longest call or request on the critical chain.
    Longest,
    FirstFinding,
    Failure(MoveDirection),
    /// Goes to the call that held the selected one.
    Holder,
    CopyInput,
    CopyResult,
    CopyMarkdown,
    Search,
    Match(MoveDirection),
    Filters,
    Fold(FoldLevel),
    UnfoldAll,
    SwapScale,
    Zoom(MoveDirection),
    Pan(MoveDirection),
    ZoomToSelection,
    ShowAll,
    FitRows,
    /// Opens a subagent's log, or goes back to its parent's.
    ShowRelative,
    Page(PageCommand),
}

/// One line of the help.
pub struct Binding {
    /// Each key as `KeyboardEvent.key` names it, with its command.
    pub keys: &'static [(&'static str, Command)],
    pub description: Words,
}

pub const BINDINGS: &[Binding] = {
    use Command::*;
    use MoveDirection::{Back, Forward};
    &[
        Binding {
            keys: &[
                ("ArrowUp", Move(Motion::Row(Back))),
                ("ArrowDown", Move(Motion::Row(Forward))),
                ("k", Move(Motion::Row(Back))),
                ("j", Move(Motion::Row(Forward))),
            ],
            description: Words("Previous and next row", "上一行、下一行"),
        },
        Binding {
            keys: &[("PageUp", Move(Motion::Screen(Back))), ("PageDown", Move(Motion::Screen(Forward)))],
            description: Words("A screen up or down", "向上、向下翻页"),
        },
        Binding {
            keys: &[("Home", Move(Motion::End(Back))), ("End", Move(Motion::End(Forward)))],
            description: Words("To either end", "跳到首尾"),
        },
        Binding {
            keys: &[("ArrowLeft", Move(Motion::Outward)), ("ArrowRight", Move(Motion::Inward))],
            description: Words("Fold or go to the parent; unfold", "折叠或转到父级；展开"),
        },
        Binding { keys: &[(" ", Move(Motion::ToggleFold))], description: Words("Fold or unfold", "折叠或展开") },
        Binding {
            keys: &[("Enter", Toggle(Panel::Inspector))],
            description: Words("Open or close the inspector", "打开或关闭检查器"),
        },
        Binding {
            keys: &[("i", SwapFocus)],
            description: Words("Move between the rows and the panel", "在行与面板之间移动焦点"),
        },
        Binding {
            keys: &[("Escape", Dismiss)],
            description: Words("Close the panel, then clear the search", "关闭面板，再按清除搜索"),
        },
        Binding {
            keys: &[("1", Show(Tab::Trajectory)), ("2", Show(Tab::Waterfall)), ("3", Show(Tab::Profile))],
            description: Words("Trajectory, Waterfall, Profile", "轨迹、瀑布图、剖析"),
        },
        Binding { keys: &[("t", Toggle(Panel::Time))], description: Words("Where the time went", "时间去向") },
        Binding {
            keys: &[("u", Toggle(Panel::Tokens))],
            description: Words("Tokens, context and cost", "Token、上下文与费用"),
        },
        Binding {
            keys: &[("w", FirstFinding)],
            description: Words("Why: go to the first finding", "原因：转到第一条发现"),
        },
        Binding {
            keys: &[("l", Longest)],
            description: Words(
                "Go to the longest call or request on the critical chain",
                "转到关键链上最长的调用或请求",
            ),
        },
        Binding {
            keys: &[("e", Failure(Forward)), ("E", Failure(Back))],
            description: Words("Next and previous failure", "下一个、上一个失败"),
        },
        Binding {
            keys: &[("h", Holder)],
            description: Words("Go to the call that held this one", "转到阻滞此调用的调用"),
        },
        Binding {
            keys: &[("c", CopyInput), ("C", CopyResult)],
            description: Words("Copy the arguments or text; the result", "复制参数或文本；复制结果"),
        },
        Binding {
            keys: &[("y", CopyMarkdown)],
            description: Words("Copy the row as Markdown", "将该行复制为 Markdown"),
        },
        Binding { keys: &[("/", Search)], description: Words("Search", "搜索") },
        Binding {
            keys: &[("n", Match(Forward)), ("N", Match(Back))],
            description: Words("Next and previous match", "下一个、上一个匹配"),
        },
        Binding { keys: &[("f", Filters)], description: Words("Filters and folds", "筛选与折叠") },
        Binding {
            keys: &[("[", Fold(FoldLevel::Calls)), ("{", Fold(FoldLevel::Steps)), ("}", Fold(FoldLevel::Turns))],
            description: Words("Fold all calls, steps, turns", "折叠所有调用、步骤、轮次"),
        },
        Binding { keys: &[("]", UnfoldAll)], description: Words("Unfold all", "全部展开") },
        Binding {
            keys: &[("s", SwapScale)],
            description: Words("Switch between dispatch and clock", "切换调度刻度与时钟刻度"),
        },
        Binding {
            keys: &[("+", Zoom(Forward)), ("=", Zoom(Forward)), ("-", Zoom(Back)), ("_", Zoom(Back))],
            description: Words("Zoom the clock; also Ctrl and the wheel", "缩放时钟刻度；也可用 Ctrl 加滚轮"),
        },
        Binding {
            keys: &[("a", Pan(Back)), ("d", Pan(Forward))],
            description: Words("Pan; also drag, or Shift and the wheel", "平移；也可拖动，或用 Shift 加滚轮"),
        },
        Binding {
            keys: &[("z", ZoomToSelection), ("0", ShowAll)],
            description: Words("Zoom to the selection; show all", "缩放到所选行；显示全部"),
        },
        Binding {
            keys: &[("v", FitRows)],
            description: Words("Fit the clock to the rows in view", "使时钟刻度适应可见的行"),
        },
        Binding {
            keys: &[("m", Toggle(Panel::Changes))],
            description: Words("The files that were changed", "被更改的文件"),
        },
        Binding {
            keys: &[("b", Toggle(Panel::Sessions))],
            description: Words("The list of sessions, when several are open", "会话列表（打开多个会话时）"),
        },
        Binding {
            keys: &[("g", ShowRelative)],
            description: Words("Open a subagent's log, or go back", "打开子智能体的日志，或返回"),
        },
        Binding { keys: &[("x", Toggle(Panel::Export))], description: Words("Export", "导出") },
        Binding { keys: &[("?", Toggle(Panel::Keys))], description: Words("This list", "本列表") },
        Binding {
            keys: &[("o", Page(PageCommand::OpenFiles)), ("O", Page(PageCommand::OpenFolder))],
            description: Words("Open files; a folder", "打开文件；打开文件夹"),
        },
        Binding {
            keys: &[("r", Page(PageCommand::Replay))],
            description: Words("Start or stop replay", "开始或停止回放"),
        },
        Binding { keys: &[("p", Page(PageCommand::Play))], description: Words("Pause or play", "暂停或播放") },
        Binding {
            keys: &[(",", Page(PageCommand::Step(Back))), (".", Page(PageCommand::Step(Forward)))],
            description: Words("One event back or on", "后退或前进一个事件"),
        },
        Binding {
            keys: &[("<", Page(PageCommand::Speed(Back))), (">", Page(PageCommand::Speed(Forward)))],
            description: Words("Slower, faster", "减速、加速"),
        },
        Binding {
            keys: &[("F", Page(PageCommand::Follow))],
            description: Words("Follow a growing log", "跟随仍在写入的日志"),
        },
        Binding {
            keys: &[("T", Page(PageCommand::Theme)), ("L", Page(PageCommand::Language))],
            description: Words("Switch theme, language", "切换主题、语言"),
        },
    ]
};

impl Command {
    /// Every key, with its command.
    fn bound_keys() -> impl Iterator<Item = (&'static str, Self)> {
        BINDINGS.iter().flat_map(|binding| binding.keys).copied()
    }

    pub fn of_key(key: &str) -> Option<Self> {
        let (_, command) = Self::bound_keys().find(|(bound_key, _)| *bound_key == key)?;
        Some(command)
    }

    /// The command's first key, as a keyboard shows it.
    pub fn hint(self) -> Option<&'static str> {
        let (key, _) = Self::bound_keys().find(|(_, command)| *command == self)?;
        Some(key_cap(key))
    }
}

/// What a keyboard shows on a key.
pub fn key_cap(key: &str) -> &str {
    match key {
        "ArrowUp" => "↑",
        "ArrowDown" => "↓",
        "ArrowLeft" => "←",
        "ArrowRight" => "→",
        "PageUp" => "PgUp",
        "PageDown" => "PgDn",
        "Escape" => "Esc",
        " " => "Space",
        key => key,
    }
}
