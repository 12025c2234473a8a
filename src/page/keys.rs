//! The page's own keys. Others go to the view, wherever the focus is.

use super::{Page, settings};
use crate::view::browser::{closest, listen};
use crate::view::keys::{MoreKeys, is_shortcut};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

const BINDINGS: MoreKeys = MoreKeys(&[
    ("o O", "Open files; a folder", "打开文件；打开文件夹"),
    ("r", "Start or stop replay", "开始或停止回放"),
    ("p", "Pause or play", "暂停或播放"),
    (", .", "One event back or on", "后退或前进一个事件"),
    ("< >", "Slower, faster", "减速、加速"),
    ("F", "Follow a growing log", "跟随仍在写入的日志"),
    ("T L", "Switch theme, language", "切换主题、语言"),
]);

impl Page {
    pub(super) fn listen_for_keys(self) {
        provide_context(BINDINGS);
        listen(&document(), "keydown", move |event: KeyboardEvent| {
            if event.is_trusted() && is_shortcut(&event) && untrack(|| self.act(&event.key()) || self.forward(&event)) {
                event.prevent_default();
            }
        });
    }

    fn act(self, key: &str) -> bool {
        let replay = self.replay;
        match key {
            "o" | "O" => self.choose(key == "O"),
            "r" => replay.toggle(),
            "F" => self.toggle_following(),
            "T" => settings::switch_theme(),
            "L" => settings::switch_language(self.session),
            _ if !replay.is_on() => return false,
            "p" => replay.play_or_pause(),
            "," | "." => replay.step(if key == "," { -1 } else { 1 }),
            "<" | ">" => replay.change_speed(if key == "<" { -1 } else { 1 }),
            _ => return false,
        }
        true
    }

    /// True if the view took the key.
    fn forward(self, event: &KeyboardEvent) -> bool {
        let is_for_control = closest(event, "button, input").is_some() && (event.key().len() > 1 || event.key() == " ");
        let frame = self.session.frame.get_value().filter(|_| !is_for_control && closest(event, ".sublane").is_none());
        // An event has every field of its own description.
        let copy = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", event.unchecked_ref()).ok();
        frame.zip(copy).is_some_and(|(frame, copy)| frame.dispatch_event(&copy) == Ok(false))
    }
}
