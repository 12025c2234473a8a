//! What stands beside the view when asked for.

mod account;
mod changes;
mod chart;
mod diff;
mod export;
mod findings;
mod inspector;
mod keys;
mod markdown;
mod parts;
mod payload;
mod program;
mod sessions;
mod tables;
mod tokens;

pub use diff::Diffs;
pub use export::ViewerFiles;
pub(super) use sessions::{InheritedFrom, ParentLink};

use super::browser::{pixels, use_focus};

use super::controls::{Button, Icon};
use super::splitter::Splitter;
use crate::state::{Focus, Screen};
use leptos::html::{Div, Section};
use leptos::prelude::*;
use leptos_use_resize_observer::use_resize_observer;
use sublane_core::phrase::Words;
use sublane_core::present::commands::Command;
use sublane_core::present::place::Panel;

#[component]
pub(super) fn SidePanel() -> impl IntoView {
    let view = Screen::current().view;
    move || {
        view.panel.get().map(|panel| match panel {
            Panel::Inspector => {
                view! { <Sheet name=Words("Inspector", "检查器") dock=program::ProgramDock><inspector::Inspector /></Sheet> }.into_any()
            }
            Panel::Time => {
                view! { <Sheet name=Words("Where the time went", "时间去向") dock=findings::Largest><account::TimeAccount /></Sheet> }
                    .into_any()
            }
            Panel::Sessions => {
                view! { <Sheet name=Words("Sessions", "会话列表")><sessions::SessionList /></Sheet> }.into_any()
            }
            Panel::Tokens => view! { <Sheet name=Words("Tokens and cost", "用量与费用")><tokens::Tokens /></Sheet> }.into_any(),
            Panel::Changes => view! { <Sheet name=Words("Changes", "更改")><changes::Changes /></Sheet> }.into_any(),
            Panel::Export => view! { <Sheet name=Words("Export", "导出")><export::Exports /></Sheet> }.into_any(),
            Panel::Keys => view! { <Sheet name=Words("Keys", "快捷键")><keys::KeyList /></Sheet> }.into_any(),
        })
    }
}

#[component]
fn Sheet(name: Words, #[prop(optional, into)] dock: ViewFn, children: Children) -> impl IntoView {
    let screen = Screen::current();
    let body = NodeRef::<Div>::new();
    use_focus(Focus::Panel, body);
    let sheet = NodeRef::<Section>::new();
    let width = RwSignal::new(0.0);
    use_resize_observer(sheet, move |entries, _| {
        if let Some(entry) = entries.first() {
            width.try_set(entry.content_rect().width() + 1.0);
        }
    });
    provide_context(parts::PanelBody(body));
    view! {
        <section class="sl-panel" node_ref=sheet aria-label=screen.label(name) style=("--_chosen", move || screen.panel_width.get().map(pixels))>
            <Splitter words=Words("Width of the panel", "面板宽度") width chosen=screen.panel_width sign=-1.0 />
            <div class="sl-panel-header">
                <h2>{screen.label(name)}</h2>
                <Button words=Words("Close", "关闭") icon=Icon::Close command=Command::Dismiss />
            </div>
            <div class="sl-panel-body" node_ref=body tabindex="0">{children()}</div>
            {dock.run()}
        </section>
    }
    .into_any()
}
