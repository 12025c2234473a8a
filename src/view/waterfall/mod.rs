//! The Waterfall: time lanes in SVG, on the dispatch scale or on the clock.

mod gestures;
mod legend;
mod ruler;

use super::browser::pixels;
use super::controls::{Button, Icon};
use super::list::{RunCounts, VirtualList};
use super::splitter::{ColumnEdge, Splitter};
use crate::state::{Screen, ViewState};
use gestures::Gestures;
use legend::Legend;
use leptos::prelude::*;
use ruler::{Grid, Ruler};
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::commands::{Command, MoveDirection};
use sublane_core::present::place::{Scale, Tab};

#[component]
pub(super) fn WaterfallView(#[prop(optional, into)] facts: ViewFn) -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let zoom = screen.zoom;
    let gestures = Gestures::new(screen);
    let is_clock = move || view.scale.get() == Scale::Clock;
    use_fixed_scale(view);
    let has_only_clock = Memo::new(move |_| is_clock() && view.run.with(|run| run.index.needs_clock()));
    let hint = Memo::new(move |_| scale_hint(view));
    view! {
        <div
            class="sl-view sl-waterfall"
            data-scale=move || name_of(view.scale.get())
            style=("--_label", move || pixels(zoom.label_width.get()))
            style=("--_budget", move || pixels(zoom.lane_width.get()))
            on:wheel=move |event| gestures.wheel(&event)
            on:pointerdown=move |event| gestures.press(&event)
            on:pointermove=move |event| gestures.drag(&event)
            on:pointerup=move |_| gestures.release()
            on:dblclick=move |event| gestures.double_click(&event)
        >
            <div class="sl-view-header">
                <RunCounts facts />
                <Show when=is_clock>
                    <ZoomButtons />
                </Show>
                <div class="sl-segments" hidden=move || has_only_clock.get()>
                    <ScaleButton scale=Scale::Dispatch words=Words("Dispatch", "调度") />
                    <ScaleButton scale=Scale::Clock words=Words("Clock", "时钟") />
                </div>
            </div>
            <Show when=is_clock>
                <Ruler />
                <Grid />
            </Show>
            <div class="sl-lanes">
                <VirtualList tab=Tab::Waterfall />
                <Splitter
                    words=Words("Width of the labels", "标签列宽度")
                    width=zoom.label_width
                    chosen_width=zoom.chosen_label_width
                    edge=ColumnEdge::Right
                />
            </div>
            <Legend />
            {move || hint.get().map(|words| view! { <div class="sl-hint">{screen.say(words)}</div> })}
        </div>
    }
    .into_any()
}

/// Records the scale that a run is first seen on, so that the run never switches scale by itself afterwards.
fn use_fixed_scale(view: ViewState) {
    Effect::new(move || {
        let has_scale = view.with_place(|place| place.scale.is_some());
        if has_scale || view.run.is_loading.get() || view.run.with(|run| run.snapshot.is_empty()) {
            return;
        }
        let scale = view.scale.get();
        view.update_place(|place| place.scale = Some(scale));
    });
}

#[component]
fn ScaleButton(scale: Scale, words: Words) -> impl IntoView {
    let view = Screen::current().view;
    let is_current = move || view.scale.get() == scale;
    let choose = move || view.update_place(|place| place.scale = Some(scale));
    view! { <Button words command=Command::SwapScale pressed=is_current on_press=choose /> }.into_any()
}

#[component]
fn ZoomButtons() -> impl IntoView {
    let zoom = Screen::current().zoom;
    view! {
        <div class="sl-buttons">
            <Button words=Words("Zoom out", "缩小") icon=Icon::Minus command=Command::Zoom(MoveDirection::Back) />
            <Button words=Words("Zoom in", "放大") icon=Icon::Plus command=Command::Zoom(MoveDirection::Forward) />
            <Button
                words=Words("Zoom to the selection", "缩放到所选行")
                icon=Icon::ZoomToSelection
                command=Command::ZoomToSelection
            />
            <Button words=Words("Show all", "显示全部") icon=Icon::ShowAll command=Command::ShowAll />
            <Button
                words=Words("Fit the rows in view", "适应可见的行")
                icon=Icon::FitRows
                command=Command::FitRows
                pressed=move || !zoom.is_pinned()
            />
        </div>
    }
    .into_any()
}

/// Says what the scale on show cannot show for this log.
fn scale_hint(view: ViewState) -> Option<Words> {
    view.run.with(|run| {
        let scale = view.scale.get();
        if run.snapshot.is_empty() || view.run.is_loading.get() {
            None
        } else if run.index.latest_stamp().is_none() {
            Some(Words(
                "This log has no times, so it shows order and nesting but no durations.",
                "此日志没有时间戳，只能显示顺序和嵌套，无法显示时长。",
            ))
        } else if scale == Scale::Dispatch && run.index.needs_clock() {
            Some(Words(
                "No sub-calls so far. The clock scale shows every call.",
                "目前没有子调用。时钟刻度会显示所有调用。",
            ))
        } else {
            None
        }
    })
}
