//! The Waterfall: time lanes in SVG, on the dispatch scale or on the clock.

mod gestures;
mod ruler;

use super::browser::pixels;
use super::controls::{Button, Icon};
use super::list::{Counts, List};
use super::splitter::Splitter;
use crate::state::Screen;
use gestures::Gestures;
use leptos::prelude::*;
use ruler::{Grid, Ruler};
use sublane_core::derive::account::Part;
use sublane_core::names::name_of;
use sublane_core::phrase::Words;
use sublane_core::present::commands::{Command, Way};
use sublane_core::present::explain;
use sublane_core::present::lane::Paint;
use sublane_core::present::place::{Scale, Tab};

#[component]
pub(super) fn WaterfallView() -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let zoom = screen.zoom;
    let gestures = Gestures::new(screen);
    let is_clock = move || view.scale.get() == Scale::Clock;
    // A run never switches scale by itself once it has been seen on one.
    Effect::new(move || {
        if view.with_place(|place| place.scale.is_none())
            && !view.run.is_loading.get()
            && view.run.with(|run| !run.snapshot.is_empty())
        {
            let scale = view.scale.get();
            view.update_place(|place| place.scale = Some(scale));
        }
    });
    let scale_button = move |scale: Scale, words: Words| {
        let choose = move || view.update_place(|place| place.scale = Some(scale));
        view! { <Button words command=Command::SwapScale pressed=move || view.scale.get() == scale on_press=choose /> }
    };
    let hint = Memo::new(move |_| hint(screen));
    view! {
        <div
            class="sl-view sl-waterfall"
            data-scale=move || name_of(view.scale.get())
            style=("--_label", move || pixels(zoom.labels.get()))
            style=("--_budget", move || pixels(zoom.budget.get()))
            on:wheel=move |event| gestures.wheel(&event)
            on:pointerdown=move |event| gestures.press(&event)
            on:pointermove=move |event| gestures.drag(&event)
            on:pointerup=move |_| gestures.release()
            on:dblclick=move |event| gestures.double_click(&event)
        >
            <div class="sl-view-header">
                <Counts />
                <Show when=is_clock>
                    <div class="sl-buttons">
                        <Button words=Words("Zoom out", "缩小") icon=Icon::Minus command=Command::Zoom(Way::Back) />
                        <Button words=Words("Zoom in", "放大") icon=Icon::Plus command=Command::Zoom(Way::On) />
                        <Button words=Words("Zoom to the selection", "缩放到所选行") icon=Icon::Target command=Command::ZoomToSelection />
                        <Button words=Words("Show all", "显示全部") icon=Icon::Whole command=Command::ShowAll />
                        <Button words=Words("Fit the rows in view", "适应可见的行") icon=Icon::Fit command=Command::FitRows pressed=move || !zoom.is_pinned() />
                    </div>
                </Show>
                <div class="sl-segments">
                    {scale_button(Scale::Dispatch, Words("Dispatch", "调度"))}
                    {scale_button(Scale::Clock, Words("Clock", "时钟"))}
                </div>
            </div>
            <Show when=is_clock>
                <Ruler />
                <Grid />
            </Show>
            <div class="sl-lanes">
                <List tab=Tab::Waterfall />
                <Splitter words=Words("Width of the labels", "标签列宽度") width=zoom.labels chosen=zoom.chosen_labels sign=1.0 />
            </div>
            <Legend />
            {move || hint.get().map(|words| view! { <div class="sl-hint">{screen.say(words)}</div> })}
        </div>
    }
    .into_any()
}

/// Says what this scale cannot show for this log.
fn hint(screen: Screen) -> Option<Words> {
    let view = screen.view;
    view.run.with(|run| match view.scale.get() {
        _ if run.snapshot.is_empty() || view.run.is_loading.get() => None,
        _ if run.index.latest().is_none() => Some(Words(
            "This log has no times, so it shows order and nesting but no durations.",
            "此日志没有时间戳，只能显示顺序和嵌套，无法显示时长。",
        )),
        Scale::Dispatch if run.index.needs_clock() => Some(Words(
            "No sub-calls so far. The clock scale shows every call.",
            "目前没有子调用。时钟刻度会显示所有调用。",
        )),
        _ => None,
    })
}

/// The key to the lanes' looks, and the patterns that hatch a bound in each colour.
#[component]
fn Legend() -> impl IntoView {
    let screen = Screen::current();
    let colours = [
        (Paint::Model, Part::Model),
        (Paint::Tools, Part::Tools),
        (Paint::Program, Part::Program),
        (Paint::Person, Part::Person),
        (Paint::Retry, Part::Retry),
        (Paint::Compaction, Part::Compaction),
    ];
    let colour = move |(paint, part): (Paint, Part)| view! { <span class=format!("sl-paint-{}", name_of(paint))>{screen.label(explain::part(part))}</span> };
    let hatch = move |paint: Paint| {
        let paint = name_of(paint);
        view! {
            <pattern id=format!("{}-{paint}", screen.id) width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
                <rect class=format!("sl-hatch sl-paint-{paint}") width="2.5" height="6" />
            </pattern>
        }
    };
    view! {
        <svg class="sl-definitions" aria-hidden="true">{Paint::ALL.map(hatch)}</svg>
        <div class="sl-legend" aria-hidden="true">
            <span class="sl-colours">{colours.map(colour)}</span>
            <span class="sl-is-measured">{screen.words("measured", "已测量")}</span>
            <span class="sl-is-bound">{screen.words("at most", "至多")}</span>
            <span class="sl-is-running">{screen.words("running", "运行中")}</span>
            <span class="sl-is-unknown">{screen.words("unknown", "未知")}</span>
        </div>
    }
    .into_any()
}
