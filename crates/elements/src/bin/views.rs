//! The module behind `<sublane-trajectory>` and `<sublane-waterfall>`. It links no reader, price or panel.

use js_sys::Function;
use sublane::view::lone_view::{lone_trajectory, lone_waterfall};
use sublane_core::present::place::Tab;
use sublane_elements::{View, ViewProps};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

/// See [`View::mount`].
#[wasm_bindgen(js_name = mountTrajectory)]
pub fn mount_trajectory(parent: HtmlElement, on_select: Function, on_need_older: Function) -> View {
    let draw = |ViewProps { screen, theme, older }| lone_trajectory(screen, theme, older);
    View::mount(parent, on_select, on_need_older, Some(Tab::Trajectory), draw)
}

/// See [`View::mount`].
#[wasm_bindgen(js_name = mountWaterfall)]
pub fn mount_waterfall(parent: HtmlElement, on_select: Function, on_need_older: Function) -> View {
    let draw = |ViewProps { screen, theme, older }| lone_waterfall(screen, theme, older);
    View::mount(parent, on_select, on_need_older, Some(Tab::Waterfall), draw)
}

fn main() {}
