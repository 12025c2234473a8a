//! The Waterfall as a stand-alone picture.

use super::output::Output;
use crate::derive::{Run, Shape};
use crate::names::name_of;
use crate::phrase::{Language, say};
use crate::present::axis::{Axis, View};
use crate::present::label::Label;
use crate::present::lane::{Bar, DispatchLane, TurnScale};
use crate::present::row::{Row, RowKind};
use crate::present::{duration, explain};
use crate::snapshot::{Bound, NodeId};

const MOST_ROWS: usize = 5000;
const ROW_HEIGHT: usize = 24;
const HEADER_HEIGHT: usize = 28;
const LABELS: f64 = 420.0;
const BUDGET: f64 = 700.0;
const STYLE: &str = "text{font:12px system-ui,sans-serif;fill:#1b1f27}.quiet{fill:#5b6472}.bar{fill:#2b55e6;stroke:#2b55e6}\
    .turn{fill:#7f8691;stroke:#7f8691}.failed{fill:#bd2530;stroke:#bd2530}.running{fill-opacity:.45}\
    .unknown{fill:none;stroke-dasharray:3 2}.at-most{fill:url(#hatch)}";

fn hundredths(pixels: f64) -> f64 {
    (pixels * 100.0).round() / 100.0
}

fn escaped(text: &str) -> String {
    crate::present::payload::inert(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// What follows a row's name. A picture cannot measure its text, so a path loses its middle by a count of characters.
fn fitted(row: &Row, pixels: usize) -> String {
    let mut label = Label { text: row.text.clone(), path: row.path.clone(), changed: row.changed };
    if !matches!(row.kind, RowKind::Tool | RowKind::Sub) || row.name.is_empty() {
        return label.text;
    }
    let excess = (label.after(&row.name).chars().count() + 7).saturating_sub(pixels / 6);
    if let Some((folder, name)) = row.path.rsplit_once('/').filter(|_| excess > 0) {
        let kept: String = folder.chars().take(folder.chars().count().saturating_sub(excess)).collect();
        label.path = format!("{kept}…/{name}");
    }
    format!(" {}", label.after(""))
}

pub(super) async fn write(
    run: Run<'_>,
    turn: Option<NodeId>,
    on_clock: bool,
    language: Language,
    output: &mut Output<'_>,
) {
    let outline = run.outline();
    let shape = if on_clock { Shape::CLOCK } else { Shape::DISPATCH };
    let axis = Axis::of(run, None);
    let view = axis.view(turn.and_then(|turn| run.index.extent(turn, None)), BUDGET);
    let ids: Vec<NodeId> = outline.within(turn).iter().copied().filter(|id| outline[*id].shape.has(shape)).collect();
    let more = ids.len().saturating_sub(MOST_ROWS);
    let height = HEADER_HEIGHT + (ids.len().min(MOST_ROWS) + 1) * ROW_HEIGHT + 8;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"1200\" height=\"{height}\" viewBox=\"0 0 1200 {height}\"><style>{STYLE}</style>\
         <pattern id=\"hatch\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">\
         <rect width=\"2.5\" height=\"6\" fill=\"#2b55e6\"/></pattern><clipPath id=\"label\"><rect width=\"410\" height=\"{ROW_HEIGHT}\"/></clipPath>\
         <rect width=\"1200\" height=\"{height}\" fill=\"#fff\"/>\n"
    );
    let note = |x: f64, y: usize, text: &str| {
        format!("<text class=\"quiet\" x=\"{}\" y=\"{y}\">{}</text>\n", hundredths(x), escaped(text))
    };
    svg += &note(12.0, 18, &crate::present::payload::one_line(&run.snapshot.about.title, 56));
    let ticks = view.ticks(96.0).into_iter().map(|(left, label)| (Bar { left, width: 1.0 }, 18, label));
    let folds = view.folds().into_iter().map(|fold| {
        (fold.bar, height - 30, format!("{} {}", language.pick("idle", "空闲"), duration::brief(fold.idle)))
    });
    for (bar, y, label) in ticks.chain(folds).filter(|_| on_clock) {
        svg += &format!(
            "<rect x=\"{}\" y=\"22\" width=\"{}\" height=\"{}\" fill=\"#eceef1\"/>",
            hundredths(LABELS + bar.left),
            hundredths(bar.width),
            height - 52
        );
        svg += &note(LABELS + bar.left, y, &label);
    }
    let scale = TurnScale::of(run);
    for (place, id) in ids.into_iter().take(MOST_ROWS).enumerate() {
        svg += &format!("<g transform=\"translate(0 {})\">", HEADER_HEIGHT + place * ROW_HEIGHT);
        svg += &draw_row(run, id, on_clock.then_some(view), scale, language);
        svg += "</g>\n";
        output.pace.tick().await;
    }
    let key = language.pick(
        "Solid: measured. Hatched: at most. Faint: running. Dashed: unknown.",
        "实心：已测量。斜线：至多。浅色：运行中。虚线：未知。",
    );
    let more = if more > 0 {
        say!(language, " {more} more rows are not drawn.", " 另有 {more} 行未绘制。")
    } else {
        String::new()
    };
    output.text(&(svg + &note(12.0, height - 10, &format!("{key}{more}")) + "</svg>\n"));
}

fn draw_row(run: Run, id: NodeId, clock: Option<View>, scale: TurnScale, language: Language) -> String {
    let row = Row::describe(run, id, if clock.is_some() { Shape::CLOCK } else { Shape::DISPATCH }, language);
    let span = if clock.is_some() { run.node(id).work() } else { run.node(id).span };
    let DispatchLane { bar, title, caption } = match clock {
        Some(view) => DispatchLane {
            bar: view.bar(run, id, None),
            title: explain::title(run, id, language),
            ..Default::default()
        },
        None => DispatchLane::of(run, id, scale, None, BUDGET, language),
    };
    let timing = name_of(span.timing());
    let is_turn = row.kind == RowKind::Turn;
    let mark = if row.failed { "✕ " } else { "" };
    let indent = if is_turn { 12 } else { 24 + row.nesting.min(12) * 14 };
    let label = row.number.as_ref().map(|number| format!("#{number} ")).unwrap_or_default();
    let mut svg = format!(
        "<text x=\"{indent}\" y=\"16\" clip-path=\"url(#label)\">{label}<tspan font-weight=\"600\">{mark}{}</tspan><tspan class=\"quiet\">{}</tspan></text>\
         <text x=\"1188\" y=\"16\" text-anchor=\"end\">{}</text>",
        escaped(&row.name),
        escaped(&fitted(&row, (LABELS - 10.0 - f64::from(indent)) as usize)),
        escaped(&row.duration)
    );
    if let Some(bar) = bar {
        let paint = if row.failed {
            "failed"
        } else if is_turn {
            "turn"
        } else {
            "bar"
        };
        let bound = if row.bound == Bound::AtMost { " at-most\" data-at-most=\"" } else { "" };
        let x = hundredths(LABELS + bar.left);
        let width = hundredths(bar.width);
        let title = escaped(&title);
        svg += &format!(
            "<rect class=\"{paint} {timing}{bound}\" data-timing=\"{timing}\" x=\"{x}\" y=\"7\" width=\"{width}\" height=\"10\" rx=\"2\"><title>{title}</title></rect>"
        );
    } else if let Some(caption) = caption {
        svg += &format!("<text class=\"quiet\" x=\"770\" y=\"16\" text-anchor=\"middle\">{}</text>", escaped(&caption));
    }
    svg
}
