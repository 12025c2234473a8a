//! The keyboard. Keys are heard on the view's own frame, never on the document.

use super::Session;
use super::actions::Level;
use super::browser::closest;
use super::cell::span;
use super::listed::Listed;
use super::panel::facts;
use super::place::{Panel, Scale, Tab};
use super::scroll::ROW_HEIGHT;
use super::waterfall::Clock;
use crate::derive::details::SectionKind;
use crate::derive::search::Filters;
use crate::derive::{Key, Run};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

/// Keys, and what they do in English and in Chinese.
pub(crate) type Binding = (&'static str, &'static str, &'static str);

/// The keys that whatever stands around the view adds to the list, as context.
#[derive(Clone, Copy)]
pub(crate) struct MoreKeys(pub &'static [Binding]);

const BINDINGS: &[Binding] = &[
    ("↑ ↓ k j", "Previous and next row", "上一行、下一行"),
    ("PgUp PgDn Home End", "A screen, or to either end", "翻页，或跳到首尾"),
    ("← →", "Fold or go to the parent; unfold", "折叠或转到父级；展开"),
    ("Enter", "Open or close the inspector", "打开或关闭检查器"),
    ("i", "Move between the rows and the panel", "在行与面板之间移动焦点"),
    ("Esc", "Close the panel, then clear the search", "关闭面板，再按清除搜索"),
    ("1 2", "Trajectory, Waterfall", "轨迹、瀑布图"),
    ("t", "Where the time went", "时间去向"),
    ("l", "Go to the longest call on the critical chain", "转到关键链上最长的调用"),
    ("e E", "Next and previous failure", "下一个、上一个失败"),
    ("h", "Go to the call that held this one", "转到阻滞此调用的调用"),
    ("c C", "Copy the arguments or text; the result", "复制参数或文本；复制结果"),
    ("/", "Search", "搜索"),
    ("n N", "Next and previous match", "下一个、上一个匹配"),
    ("f", "Filters and folds", "筛选与折叠"),
    ("[ { }", "Fold all calls, steps, turns", "折叠所有调用、步骤、轮次"),
    ("]", "Unfold all", "全部展开"),
    ("s", "Switch between dispatch and clock", "切换调度刻度与时钟刻度"),
    ("+ -", "Zoom the clock; also Ctrl and the wheel", "缩放时钟刻度；也可用 Ctrl 加滚轮"),
    ("a d", "Pan; also drag, or Shift and the wheel", "平移；也可拖动，或用 Shift 加滚轮"),
    ("z 0", "Zoom to the selection; show all", "缩放到所选行；显示全部"),
    ("b", "The list of sessions, when several are open", "会话列表（打开多个会话时）"),
    ("g", "Open a subagent's log, or go back", "打开子智能体的日志，或返回"),
    ("x", "Export", "导出"),
    ("?", "This list", "本列表"),
];

pub(super) fn list(session: Session) -> AnyView {
    let more = use_context::<MoreKeys>().map_or(&[][..], |more| more.0);
    let line = |(keys, english, chinese): &Binding| {
        let keys = keys.split(' ').map(|key| span("sl-kbd", key.into())).collect::<Vec<_>>();
        (keys.into_any(), session.pick(english, chinese).into_any())
    };
    facts(BINDINGS.iter().chain(more).map(line).collect())
}

/// Whether a key press is a shortcut, and not typing or a command of the browser's.
pub(crate) fn is_shortcut(event: &KeyboardEvent) -> bool {
    // AltGr, which some layouts need for brackets, shows as Ctrl and Alt together.
    let is_command =
        (event.ctrl_key() != event.alt_key() && !event.key().starts_with(['[', ']', '{', '}'])) || event.meta_key();
    !is_command
        && !is_composing(event)
        && !event.default_prevented()
        && closest(event, "input:not([type=range]), select").is_none()
}

/// Safari ends a composition before it reports the key that ended it, and marks that key only by this code.
pub(super) fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == 229
}

/// `alone` is the view that a frame without tabs holds.
pub(super) fn on_key(session: Session, clock: Clock, alone: Option<Tab>, event: &KeyboardEvent) {
    if !is_shortcut(event) {
        return;
    }
    let (key, tab) = (event.key(), alone.unwrap_or_else(|| session.place.read_untracked().tab));
    // Buttons and scrolling panels need their own arrows, Enter and Space.
    let is_in_rows = closest(event, "button, summary, input, .sl-panel, .sl-warnings").is_none();
    let is_handled = untrack(|| {
        (is_in_rows && move_in_rows(session, tab, &key))
            || act_on_rows(session, &key)
            || (tab == Tab::Waterfall && move_clock(clock, &key))
            || (alone.is_none() && change_frame(session, &key, is_in_rows))
    });
    if is_handled {
        event.prevent_default();
        event.stop_propagation();
    }
}

fn move_in_rows(session: Session, tab: Tab, key: &str) -> bool {
    let (top, screen) = session.anchors.read_value()[tab as usize].extent();
    let target = |list: Listed| -> Option<Key> {
        let here = session.selected.get().and_then(|key| list.nearest(key));
        let step = |rows: isize| {
            list.key_at(
                here.map_or((top / ROW_HEIGHT).ceil() as usize, |row| row.saturating_add_signed(rows))
                    .min(list.len().checked_sub(1)?),
            )
        };
        let (id, outline) = (here.and_then(|row| list.node_at(row)), list.run.outline());
        let fold = id.filter(|id| list.has_children(*id)).map(|id| session.is_folded(outline[id].key));
        match (key, fold) {
            ("ArrowDown" | "j", _) | ("ArrowRight", Some(false)) => step(1),
            ("ArrowUp" | "k", _) => step(-1),
            ("PageDown", _) => step(screen as isize),
            ("PageUp", _) => step(-(screen as isize)),
            ("Home", _) => list.key_at(0),
            ("End", _) => list.key_at(list.len().checked_sub(1)?),
            ("ArrowLeft", None | Some(true)) => {
                list.run.snapshot.ancestors(id?).map(|id| outline[id].key).find(|key| list.row_of(*key).is_some())
            }
            _ => None,
        }
    };
    match (session.with_list(tab, target), key) {
        (Some(target), _) => session.select(target),
        (None, "ArrowLeft" | "ArrowRight" | " ") => {
            let foldable = |list: Listed| {
                list.node_at(list.nearest(session.selected.get()?)?)
                    .filter(|id| list.has_children(*id))
                    .map(|id| list.run.outline()[id].key)
            };
            let is_wanted = |fold: &Key| key == " " || session.is_folded(*fold) == (key == "ArrowRight");
            session.with_list(tab, foldable).filter(is_wanted).into_iter().for_each(|fold| session.toggle_fold(fold));
        }
        _ => return false,
    }
    session.focus("[role=tree]");
    true
}

fn act_on_rows(session: Session, key: &str) -> bool {
    match key {
        "e" | "E" => session.go_to_failure(key == "e"),
        "h" => {
            let holder = |run: Run, id| run.holder(id).map(|holder| run.outline()[holder].key);
            session.with_node(session.selected.get(), holder).flatten().into_iter().for_each(|key| session.go_to(key));
        }
        "l" => {
            let longest = |run: Run| {
                let scope = session
                    .selected
                    .get()
                    .and_then(|key| run.outline().find(key))
                    .filter(|id| crate::derive::details::has_account(run, *id));
                let chain = crate::derive::chain::critical_chain(run, scope);
                crate::derive::chain::longest_links(run, chain.into_iter())
                    .first()
                    .map(|(_, id)| run.outline()[*id].key)
            };
            if let Some(key) = session.with_run(longest) {
                session.go_to(key);
                session.inspect();
            }
        }
        "c" => session.copy_section(&[
            SectionKind::Arguments,
            SectionKind::Text,
            SectionKind::Failure,
            SectionKind::Reasoning,
        ]),
        "C" => session.copy_section(&[SectionKind::Result]),
        "[" => session.fold_all(Level::Calls),
        "{" => session.fold_all(Level::Steps),
        "}" => session.fold_all(Level::Turns),
        "]" => session.change_folds(|folds| folds.clear()),
        _ => return false,
    }
    true
}

fn move_clock(clock: Clock, key: &str) -> bool {
    let session = clock.session;
    match key {
        "s" => {
            let other = Scale::ALL[1 - session.scale.get() as usize];
            session.place.write().scale = Some(other);
        }
        _ if session.scale.get() != Scale::Clock => return false,
        "+" | "=" => clock.zoom(2.0),
        "-" | "_" => clock.zoom(0.5),
        "a" | "d" => clock.change(|view| view.panned(view.width() * if key == "a" { -0.2 } else { 0.2 })),
        "z" => clock.zoom_to_selection(),
        "0" => clock.change(|_| None),
        _ => return false,
    }
    true
}

fn change_frame(session: Session, key: &str, is_in_rows: bool) -> bool {
    let place = session.place.get();
    match key {
        "1" | "2" => {
            session.show_tab(Tab::ALL[usize::from(key == "2")]);
            session.focus("[role=tree]");
        }
        "Enter" if is_in_rows => session.toggle_panel(Panel::Inspector),
        "t" => session.toggle_panel(Panel::Time),
        "b" if session.library.read().members.len() > 1 => session.toggle_panel(Panel::Sessions),
        "g" => session.follow_link(),
        "x" => session.toggle_panel(Panel::Export),
        "?" => session.toggle_panel(Panel::Keys),
        "i" if is_in_rows => {
            session.place.write().panel = place.panel.or(Some(Panel::Inspector));
            session.focus(".sl-panel-body");
        }
        "i" => session.focus("[role=tree]"),
        "/" => session.focus("[type=search]"),
        "n" | "N" => session.go_to_hit(key == "n"),
        "f" => super::filters::toggle(session),
        "Escape" if place.panel.is_some() => session.close_panel(),
        "Escape" if place.filters.any() || !place.query.is_empty() => {
            session.place.update(|place| (place.query, place.filters) = (String::new(), Filters::default()));
            session.focus("[role=tree]");
        }
        _ => return false,
    }
    true
}
