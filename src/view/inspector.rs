//! The inspector in a frame of its own, for a host that places it itself.

use super::frame::Frame;
use super::notices::Toast;
use super::panel::InspectorBody;
use super::styles::adopt_all_styles;
use crate::state::Screen;
use leptos::context::Provider;
use leptos::prelude::*;

pub(super) fn lone_inspector(screen: Screen, theme: MaybeProp<String>) -> AnyView {
    view! {
        <Provider value=screen>
            <Frame theme adopt_styles=adopt_all_styles>
                <section class="sl-panel sl-lone-panel" aria-label=screen.words("Inspector", "检查器")>
                    <InspectorBody />
                </section>
                <Toast />
            </Frame>
        </Provider>
    }
    .into_any()
}
