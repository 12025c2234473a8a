//! The side panel, with a file for each thing that it can show.

mod account;
mod changes;
mod chart;
mod diff;
mod export;
mod findings;
mod inspector;
mod json_tree;
mod keys;
mod long_text;
mod markdown;
mod parts;
mod payload;
mod picture;
mod program;
mod section;
mod sessions;
mod tables;
mod tokens;
mod tool_table;

pub use diff::Diffs;
pub use export::ViewerFiles;
pub(super) use sessions::{InheritedFrom, ParentLink};

use super::browser::{pixels, use_focus};
use super::controls::{Button, Icon};
use super::splitter::{ColumnEdge, Splitter};
use crate::state::{FocusTarget, Screen};
use leptos::html::{Div, Section};
use leptos::prelude::*;
use leptos_use_resize_observer::use_resize_observer;
use sublane_core::phrase::Words;
use sublane_core::present::commands::Command;
use sublane_core::present::place::Panel;

/// The panel's left border, in pixels.
const BORDER_WIDTH: f64 = 1.0;

#[component]
pub(super) fn SidePanel() -> impl IntoView {
    let view = Screen::current().view;
    move || view.panel.get().map(panel_view)
}

fn panel_view(panel: Panel) -> AnyView {
    match panel {
        Panel::Inspector => view! {
            <PanelFrame name=Words("Inspector", "检查器") dock=program::ProgramDock>
                <inspector::Inspector />
            </PanelFrame>
        }
        .into_any(),
        Panel::Time => view! {
            <PanelFrame name=Words("Where the time went", "时间去向") dock=findings::LargestRowsDock>
                <account::TimeAccount />
            </PanelFrame>
        }
        .into_any(),
        Panel::Sessions => view! {
            <PanelFrame name=Words("Sessions", "会话列表")>
                <sessions::SessionList />
            </PanelFrame>
        }
        .into_any(),
        Panel::Tokens => view! {
            <PanelFrame name=Words("Tokens and cost", "用量与费用")>
                <tokens::TokensAndCost />
            </PanelFrame>
        }
        .into_any(),
        Panel::Changes => view! {
            <PanelFrame name=Words("Changes", "更改")>
                <changes::ChangedFileList />
            </PanelFrame>
        }
        .into_any(),
        Panel::Export => view! {
            <PanelFrame name=Words("Export", "导出")>
                <export::ExportList />
            </PanelFrame>
        }
        .into_any(),
        Panel::Keys => view! {
            <PanelFrame name=Words("Keys", "快捷键")>
                <keys::KeyList />
            </PanelFrame>
        }
        .into_any(),
    }
}

/// What every panel has: a splitter, a header, and a body that scrolls.
#[component]
fn PanelFrame(
    name: Words,
    /// Stays beneath the body.
    #[prop(optional, into)]
    dock: ViewFn,
    children: ChildrenFn,
) -> impl IntoView {
    let screen = Screen::current();
    let body = NodeRef::<Div>::new();
    use_focus(FocusTarget::Panel, body);
    let frame = NodeRef::<Section>::new();
    let width = RwSignal::new(0.0);
    use_resize_observer(frame, move |entries, _| {
        if let Some(entry) = entries.first() {
            width.try_set(entry.content_rect().width() + BORDER_WIDTH);
        }
    });
    provide_context(parts::PanelBody(body));
    // Some parts of a panel take their words only once.
    let contents = move || {
        screen.language.track();
        untrack(&*children)
    };
    view! {
        <section
            class="sl-panel"
            node_ref=frame
            aria-label=screen.label(name)
            style=("--_chosen", move || screen.panel_width.get().map(pixels))
        >
            <Splitter
                words=Words("Width of the panel", "面板宽度")
                width
                chosen_width=screen.panel_width
                edge=ColumnEdge::Left
            />
            <div class="sl-panel-header">
                <h2>{screen.label(name)}</h2>
                <Button words=Words("Close", "关闭") icon=Icon::Close command=Command::Dismiss />
            </div>
            <div class="sl-panel-body" node_ref=body tabindex="0">{contents}</div>
            {dock.run()}
        </section>
    }
    .into_any()
}
