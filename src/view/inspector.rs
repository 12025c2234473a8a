//! The inspector in a frame of its own, for a host that places it itself.

use super::commands::OuterCommands;
use super::frame::Frame;
use super::markdown_copy::copy_selected_row;
use super::notices::Toast;
use super::panel::InspectorBody;
use super::styles::adopt_all_styles;
use crate::state::Screen;
use leptos::context::Provider;
use leptos::prelude::*;
use sublane_core::present::commands::Command;

pub(super) fn lone_inspector(screen: Screen, theme: MaybeProp<String>) -> AnyView {
    let perform = move |command| {
        let is_copy = command == Command::CopyMarkdown;
        if is_copy {
            copy_selected_row(screen);
        }
        is_copy
    };
    view! {
        <Provider value=screen>
            <Provider value=OuterCommands(Callback::new(perform))>
                <Frame theme adopt_styles=adopt_all_styles>
                    <section class="sl-panel sl-lone-panel" aria-label=screen.words("Inspector", "检查器")>
                        <InspectorBody />
                    </section>
                    <Toast />
                </Frame>
            </Provider>
        </Provider>
    }
    .into_any()
}
