//! One of the two views in a frame of its own, with no toolbar and no panel.

use super::frame::Frame;
use super::notices::{Notices, RefusalBanner};
use super::older::{LoadOlder, OlderHistory};
use super::styles::adopt_view_styles;
use super::trajectory::TrajectoryView;
use super::waterfall::WaterfallView;
use crate::state::Screen;
use leptos::context::Provider;
use leptos::prelude::*;

pub fn lone_trajectory(screen: Screen, theme: MaybeProp<String>, older: OlderHistory) -> AnyView {
    in_frame(screen, theme, older, || view! { <TrajectoryView /> }.into_any())
}

pub fn lone_waterfall(screen: Screen, theme: MaybeProp<String>, older: OlderHistory) -> AnyView {
    in_frame(screen, theme, older, || view! { <WaterfallView /> }.into_any())
}

fn in_frame(screen: Screen, theme: MaybeProp<String>, older: OlderHistory, rows: fn() -> AnyView) -> AnyView {
    view! {
        <Provider value=screen>
            <Provider value=older>
                <Frame theme adopt_styles=adopt_view_styles>
                    <RefusalBanner />
                    <LoadOlder />
                    <div class="sl-main">{rows()}</div>
                    <Notices />
                </Frame>
            </Provider>
        </Provider>
    }
    .into_any()
}
