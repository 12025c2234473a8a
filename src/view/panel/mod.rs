//! What stands beside the view when asked for.

mod account;
mod export;
mod inspector;
mod keys;
mod parts;
mod sessions;
mod tables;
mod value;

pub(crate) use export::ViewerFiles;
pub(super) use sessions::ParentLink;

use super::browser::use_focus;
use super::controls::{Button, Icon};
use crate::phrase::Words;
use crate::present::commands::Command;
use crate::present::place::Panel;
use crate::state::{Focus, Screen};
use leptos::html::Div;
use leptos::prelude::*;

#[component]
pub(super) fn SidePanel() -> impl IntoView {
    let view = Screen::current().view;
    move || {
        view.panel.get().map(|panel| match panel {
            Panel::Inspector => {
                view! { <Sheet name=Words("Inspector", "检查器")><inspector::Inspector /></Sheet> }.into_any()
            }
            Panel::Time => {
                view! { <Sheet name=Words("Where the time went", "时间去向")><account::TimeAccount /></Sheet> }
                    .into_any()
            }
            Panel::Sessions => {
                view! { <Sheet name=Words("Sessions", "会话列表")><sessions::SessionList /></Sheet> }.into_any()
            }
            Panel::Export => view! { <Sheet name=Words("Export", "导出")><export::Exports /></Sheet> }.into_any(),
            Panel::Keys => view! { <Sheet name=Words("Keys", "快捷键")><keys::KeyList /></Sheet> }.into_any(),
        })
    }
}

#[component]
fn Sheet(name: Words, children: Children) -> impl IntoView {
    let (screen, body) = (Screen::current(), NodeRef::<Div>::new());
    use_focus(Focus::Panel, body);
    view! {
        <section class="sl-panel" aria-label=move || screen.say(name)>
            <div class="sl-panel-header">
                <h2>{move || screen.say(name)}</h2>
                <Button words=Words("Close", "关闭") icon=Icon::Close command=Command::Dismiss />
            </div>
            <div class="sl-panel-body" node_ref=body tabindex="0">{children()}</div>
        </section>
    }
}
