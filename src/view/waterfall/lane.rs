//! One row's drawing.

use super::Clock;
use crate::derive::account::Part;
use crate::derive::coverage::LAYERS;
use crate::derive::lane::{Bar, DispatchLane, TurnScale};
use crate::derive::row::RowKind;
use crate::derive::{Run, explain};
use crate::json::hundredths;
use crate::snapshot::{Interval, NodeId};
use crate::view::Session;
use crate::view::controls::all;
use crate::view::dom::element;
use crate::view::place::Scale;
use crate::view::reactive::Derived;
use leptos::prelude::*;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Lane {
    bar: Option<Bar>,
    /// `None` for a bar that is not a span's: a turn's, which has its own look.
    timing: Option<&'static str>,
    look: &'static str,
    at_most: bool,
    title: String,
    /// The part of a request before its first token.
    waiting: Option<Bar>,
    /// A parent's window, in words.
    caption: Option<String>,
    /// What lies beneath a folded row.
    summary: Option<[Vec<Bar>; LAYERS.len()]>,
}

impl Lane {
    pub fn of(session: Session, run: Run, id: NodeId, clock: Clock, turn_scale: Derived<TurnScale>) -> Self {
        let (node, language, budget, kind) =
            (run.node(id), session.language(), clock.budget.get(), RowKind::of(run, id));
        let look = match Part::of(run, id, None) {
            _ if node.failed() => "sl-bar sl-paint-failed",
            _ if kind == RowKind::Turn => "sl-bar sl-paint-turn",
            Some(Part::Model) => "sl-bar sl-paint-model",
            Some(Part::Tools) => "sl-bar sl-paint-tools",
            Some(Part::Program) => "sl-bar sl-paint-program",
            Some(_) => "sl-bar sl-paint-person",
            None => "sl-bar sl-paint-turn",
        };
        let timing = (kind != RowKind::Turn).then(|| node.span.timing());
        let mut lane = Self { timing, look, at_most: run.at_most(id), ..Self::default() };
        if session.scale.get() == Scale::Clock {
            clock.with_view(|view| {
                (lane.bar, lane.title) = (view.bar(run, id, session.now()), explain::title(run, id, language));
                let waiting =
                    node.request().and_then(|request| Interval::new(node.span.start()?, request.first_token?));
                let waiting = waiting.filter(|waiting| {
                    node.span.end().is_none_or(|end| waiting.end() <= end) && node.span.reason().is_none()
                });
                lane.waiting = waiting
                    .and_then(|waiting| view.fractions(waiting))
                    .map(|share| Bar { left: share.offset * budget, width: share.width * budget });
                if session.is_folded(run.outline()[id].key) {
                    lane.summary = Some(clock.summary(run, Some(id), view));
                }
            });
        } else {
            let placed = DispatchLane::of(run, id, turn_scale.get(), session.now(), budget, language);
            (lane.bar, lane.title, lane.caption) = (placed.bar, placed.title, placed.caption);
        }
        if kind == RowKind::Turn && node.span.reason().is_some() {
            lane.look = "sl-bar sl-paint-unseen";
        } else if kind == RowKind::Turn && node.span.is_running() {
            lane.look = "sl-bar sl-paint-turn sl-open";
        }
        lane
    }

    pub fn draw(&self, budget: f64, hatch: &str) -> AnyView {
        let (top, height) = if self.summary.is_some() || self.timing.is_none() { ("11", "6") } else { ("8", "12") };
        let bar = self.bar.map(|bar| {
            element("rect", self.look)
                .set("data-timing", self.timing)
                .set("data-at-most", self.at_most.then_some(""))
                .set("style:fill", self.at_most.then(|| format!("url(#{hatch})")))
                .set("x", hundredths(bar.left))
                .set("width", hundredths(bar.width))
                .set("y", top)
                .set("height", height)
                .set("rx", "2")
                .child(element("title", "").child(self.title.clone()))
        });
        // A faint bar alone would fall short of the contrast that a mark needs.
        let edge = self.bar.filter(|_| self.timing == Some("running")).map(|bar| {
            element("path", "")
                .set("class", self.look.replace("sl-bar", "sl-edge"))
                .set("d", outline(&[bar], 8.5, 11.0))
        });
        let waiting = self.waiting.map(|bar| path("sl-waiting", outline(&[bar], 9.0, 10.0)));
        let caption = self.caption.clone().map(|caption| {
            let bracket = path("sl-bracket", format!("M0.5 26v-5H{}v5", hundredths(budget - 0.5)));
            all![bracket, element("text", "").set("x", hundredths(budget / 2.0)).set("y", "16").child(caption)]
        });
        let summary =
            self.summary.as_ref().map(|layers| summary(layers, [(8.0, 12.0), (8.0, 12.0), (8.0, 12.0), (4.0, 20.0)]));
        element("svg", "sl-lane")
            .set("width", hundredths(budget))
            .set("height", "28")
            .child_if(bar.map(IntoAny::into_any))
            .child_if(edge.map(IntoAny::into_any))
            .child_if(waiting)
            .child_if(summary)
            .child_if(caption)
            .into_any()
    }
}

pub(super) fn path(class: &'static str, outline: String) -> AnyView {
    element("path", class).set("d", outline).into_any()
}

/// Many bars as one path, which keeps the number of elements down.
pub(super) fn outline(bars: &[Bar], top: f64, height: f64) -> String {
    let (top, height) = (hundredths(top), hundredths(height));
    bars.iter().map(|bar| format!("M{} {top}h{}v{height}H{0}z", hundredths(bar.left), hundredths(bar.width))).collect()
}

/// `bands` gives each layer's top and height.
pub(super) fn summary(layers: &[Vec<Bar>; LAYERS.len()], bands: [(f64, f64); LAYERS.len()]) -> AnyView {
    let classes = [
        "sl-summary sl-paint-model",
        "sl-summary sl-paint-tools",
        "sl-summary sl-paint-person",
        "sl-summary sl-paint-failed",
    ];
    let layers = layers.iter().zip(classes).zip(bands).filter(|((bars, _), _)| !bars.is_empty());
    layers.map(|((bars, class), (top, height))| path(class, outline(bars, top, height))).collect::<Vec<_>>().into_any()
}
