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
mod prices;
mod program;
mod row_cost;
mod section;
mod sessions;
mod tables;
mod tokens;
mod tool_table;

pub use diff::Diffs;
pub use export::FetchPageFiles;
pub(super) use findings::finding_list;
pub(super) use inspector::InspectorBody;
pub use parts::Heading;
pub(super) use parts::left_out_remark;
pub use prices::OnPricesChosen;
pub(super) use sessions::{InheritedFrom, ParentLink};

use super::browser::pixels;
use super::controls::{Button, Icon};
use super::splitter::{ColumnEdge, Splitter};
use crate::state::{Screen, Viewer};
use leptos::html::Section;
use leptos::prelude::*;
use leptos_use_resize_observer::use_resize_observer;
use parts::PanelBody;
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
            <PanelFrame name=Words("Inspector", "检查器")>
                <InspectorBody links=inspector::ViewerLinks />
            </PanelFrame>
        }
        .into_any(),
        Panel::Time => view! {
            <PanelFrame name=Words("Where the time went", "时间去向")>
                <PanelBody><account::TimeAccount /></PanelBody>
                <findings::LargestRowsDock />
            </PanelFrame>
        }
        .into_any(),
        Panel::Sessions => view! {
            <PanelFrame name=Words("Sessions", "会话列表")>
                <PanelBody><sessions::SessionList /></PanelBody>
            </PanelFrame>
        }
        .into_any(),
        Panel::Tokens => view! {
            <PanelFrame name=Words("Tokens and cost", "用量与费用")>
                <PanelBody><tokens::TokensAndCost /></PanelBody>
                <findings::LargestRowsDock />
            </PanelFrame>
        }
        .into_any(),
        Panel::Changes => view! {
            <PanelFrame name=Words("Changes", "更改")>
                <changes::ChangesBody />
            </PanelFrame>
        }
        .into_any(),
        Panel::Export => view! {
            <PanelFrame name=Words("Export", "导出")>
                <PanelBody><export::ExportList /></PanelBody>
            </PanelFrame>
        }
        .into_any(),
        Panel::Keys => view! {
            <PanelFrame name=Words("Keys", "快捷键")>
                <PanelBody><keys::KeyList /></PanelBody>
            </PanelFrame>
        }
        .into_any(),
    }
}

/// What every panel of the viewer has: a splitter and a header.
#[component]
fn PanelFrame(name: Words, children: Children) -> impl IntoView {
    let screen = Screen::current();
    let chosen_width = Viewer::current().panel_width;
    let frame = NodeRef::<Section>::new();
    let width = RwSignal::new(0.0);
    use_resize_observer(frame, move |entries, _| {
        if let Some(entry) = entries.first() {
            width.try_set(entry.content_rect().width() + BORDER_WIDTH);
        }
    });
    view! {
        <section
            class="sl-panel"
            node_ref=frame
            aria-label=screen.label(name)
            style=("--_chosen", move || chosen_width.get().map(pixels))
        >
            <Splitter
                words=Words("Width of the panel", "面板宽度")
                width
                chosen_width
                edge=ColumnEdge::Left
            />
            <div class="sl-panel-header">
                <h2>{screen.label(name)}</h2>
                <Button words=Words("Close", "关闭") icon=Icon::Close command=Command::Dismiss />
            </div>
            {children()}
        </section>
    }
    .into_any()
}
