//! The Waterfall: time lanes in SVG, on the dispatch scale or on the clock.

mod clock;
mod gestures;
mod lane;

pub(super) use clock::Clock;

use super::Session;
use super::browser::{effect, pixels};
use super::cell::{Cell, Marks};
use super::controls::{all, button, dynamic, group, icon, unique_id, when};
use super::list::list;
use super::place::{Scale, Tab};
use super::toolbar::counts;
use crate::derive::lane::{TurnScale, within};
use crate::derive::row::RowKind;
use crate::view::dom::element;
use crate::view::reactive::{Derived, State};
use lane::Lane;
use leptos::html::Div;
use leptos::prelude::*;
use std::sync::Arc;

/// The room to the right of the lanes, for durations.
const DURATION_COLUMN: f64 = 72.0;

fn label_column(rows: f64) -> f64 {
    within(rows * 0.36, 136.0, 460.0).round()
}

pub(super) fn waterfall(session: Session, marks: Marks) -> AnyView {
    let (rows, root, hatch) = (State::new(0.0), NodeRef::<Div>::new(), StoredValue::new(unique_id()));
    let budget = Derived::new(move |_| (rows.get() - label_column(rows.get()) - DURATION_COLUMN).max(24.0));
    let (clock, turn_scale) = (Clock::new(session, budget), Derived::new(move |_| session.with_run(TurnScale::of)));
    let is_clock = move || session.scale.get() == Scale::Clock;
    // A session never switches scale by itself once it has been seen on one.
    effect(move || {
        if session.place.read().scale.is_none()
            && session.progress.read().is_none()
            && !session.snapshot.read().is_empty()
        {
            let scale = session.scale.get_untracked();
            session.place.write().scale = Some(scale);
        }
    });
    effect(move || root.get().iter().for_each(|root| gestures::listen_on(root, clock)));
    let contents = Arc::new(move |key, cell: Derived<Cell>| {
        let lane = Derived::new(move |_| {
            session.with_node(Some(key), |run, id| Lane::of(session, run, id, clock, turn_scale)).unwrap_or_default()
        });
        let label = move || {
            let cell = cell.read();
            let number = (cell.row.kind != RowKind::Turn).then(|| cell.number());
            let label = element("div", "sl-lane-label").child_if(number).child(cell.twisty(0.5)).child(cell.label());
            Some(label.children(cell.badges()).into_any())
        };
        let drawing = move || Some(lane.read().draw(budget.get(), &hatch.read_value()));
        all![dynamic(label), dynamic(drawing), dynamic(move || Some(cell.read().duration()))]
    });
    let scale_button = |scale: Scale, english, chinese| {
        let pressed = move || session.scale.get() == scale;
        button(session, english, chinese)
            .key("s")
            .pressed(pressed)
            .on(move || session.place.write().scale = Some(scale))
    };
    let zoom_buttons = move || {
        let buttons = vec![
            button(session, "Zoom out", "缩小").icon(icon::MINUS).key("-").on(move || clock.zoom(0.5)),
            button(session, "Zoom in", "放大").icon(icon::PLUS).key("+").on(move || clock.zoom(2.0)),
            button(session, "Zoom to the selection", "缩放到所选行")
                .icon(icon::TARGET)
                .key("z")
                .on(move || clock.zoom_to_selection()),
            button(session, "Show all", "显示全部")
                .icon(icon::WHOLE)
                .key("0")
                .on(move || session.place.write().zoom = None),
        ];
        group("sl-buttons", buttons)
    };
    let scales = group(
        "sl-segments",
        vec![scale_button(Scale::Dispatch, "Dispatch", "调度"), scale_button(Scale::Clock, "Clock", "时钟")],
    );
    element("div", "sl-view sl-waterfall")
        .node_ref(root)
        .bind("data-scale", move || session.scale.get().name())
        .bind("style:--_label", move || pixels(label_column(rows.get())))
        .bind("style:--_budget", move || pixels(budget.get()))
        .child(group(
            "sl-view-header",
            vec![counts(session), legend(session, hatch.get_value()), when(is_clock, zoom_buttons), scales],
        ))
        .child(when(is_clock, move || clock.ruler()))
        .child(dynamic(move || is_clock().then(|| clock.grid())))
        .child(list(session, Tab::Waterfall, marks, rows, contents))
        .child(dynamic(move || hint(session).map(|hint| group("sl-hint", vec![hint.into_any()]))))
        .into_any()
}

/// Says what this scale cannot show for this log.
fn hint(session: Session) -> Option<&'static str> {
    let (has_times, has_sub_calls, is_empty) = session
        .with_run(|run| (run.index.latest().is_some(), run.outline().totals.sub_calls > 0, run.snapshot.is_empty()));
    match session.scale.get() {
        _ if is_empty || session.progress.read().is_some() => None,
        _ if !has_times => Some(session.pick(
            "This log has no times, so it shows order and nesting but no durations.",
            "此日志没有时间戳，只能显示顺序和嵌套，无法显示时长。",
        )),
        Scale::Dispatch if !has_sub_calls => Some(session.pick(
            "No sub-calls so far. The clock scale shows every call.",
            "目前没有子调用。时钟刻度会显示所有调用。",
        )),
        _ => None,
    }
}

/// The key to the lanes' looks, which also holds the pattern that hatches a bound.
fn legend(session: Session, hatch: String) -> AnyView {
    let looks = [
        ("sl-is-measured", "measured", "已测量"),
        ("sl-is-bound", "at most", "至多"),
        ("sl-is-running", "running", "运行中"),
        ("sl-is-unknown", "unknown", "未知"),
    ];
    let entry = move |(class, english, chinese)| element("span", class).text(move || session.pick(english, chinese));
    all![
        element("svg", "sl-definitions").set("aria-hidden", "true").child(
            element("pattern", "")
                .set("id", hatch)
                .set("width", "6")
                .set("height", "6")
                .set("patternUnits", "userSpaceOnUse")
                .set("patternTransform", "rotate(45)")
                .child(element("rect", "sl-hatch").set("width", "2.5").set("height", "6"))
        ),
        element("div", "sl-legend").set("aria-hidden", "true").child(looks.map(entry))
    ]
}
