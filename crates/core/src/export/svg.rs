//! The Waterfall as a stand-alone picture.

use super::output::ExportOutput;
use crate::derive::{Run, Shape};
use crate::names::name_of;
use crate::phrase::{Language, say};
use crate::present::axis::{Axis, AxisView};
use crate::present::label::Label;
use crate::present::lane::{Bar, DispatchLane, TurnScale};
use crate::present::payload::{escape_controls, one_line};
use crate::present::place::Scale;
use crate::present::row::{RowDescription, RowKind};
use crate::present::{duration, explain};
use crate::snapshot::{Bound, NodeId, Timing};

const MOST_ROWS: usize = 5000;
const TITLE_CHARACTERS: usize = 56;
/// A row that is nested deeper is indented no further.
const DEEPEST_INDENT: u32 = 12;
/// How many characters of a label's column are set aside for the row's number and mark.
const NUMBER_CHARACTERS: usize = 7;

// Sizes are in pixels.
const WIDTH: usize = 1200;
const MARGIN: u32 = 12;
const ROW_HEIGHT: usize = 24;
const HEADER_HEIGHT: usize = 28;
const FOOTER_HEIGHT: usize = 32;
const HEADER_BASELINE: usize = 18;
const GRID_TOP: usize = 22;
/// How far above the picture's foot the grid ends, and the legend stands.
const GRID_BOTTOM_MARGIN: usize = 30;
const LEGEND_BOTTOM_MARGIN: usize = 10;
const LABELS_WIDTH: f64 = 410.0;
const BARS_LEFT: f64 = 420.0;
const BARS_WIDTH: f64 = 700.0;
const TICK_SPACING: f64 = 96.0;
const FIRST_INDENT: u32 = 24;
const INDENT_STEP: u32 = 14;
/// An estimate, since a picture cannot measure its text.
const CHARACTER_WIDTH: usize = 6;

const STYLE: &str = "text{font:12px system-ui,sans-serif;fill:#1b1f27}\
    .quiet{fill:#5b6472}\
    .bar{fill:#2b55e6;stroke:#2b55e6}\
    .turn{fill:#7f8691;stroke:#7f8691}\
    .failed{fill:#bd2530;stroke:#bd2530}\
    .running{fill-opacity:.45}\
    .unknown{fill:none;stroke-dasharray:3 2}\
    .at-most{fill:url(#hatch)}";

fn hundredths(pixels: f64) -> f64 {
    (pixels * 100.0).round() / 100.0
}

fn escaped(text: &str) -> String {
    escape_controls(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Draws the rows of one turn, or of the whole run.
pub(super) async fn write(
    run: Run<'_>,
    turn: Option<NodeId>,
    scale: Scale,
    language: Language,
    output: &mut ExportOutput<'_>,
) {
    let axis = Axis::of(run, None);
    let zoom = turn.and_then(|turn| run.index.extent(turn, None));
    let clock = (scale == Scale::Clock).then(|| axis.view(zoom, BARS_WIDTH));
    let painter = RowPainter { run, clock, turn_scale: TurnScale::of(run), language };
    let mut rows = painter.rows_in(turn);
    let undrawn_rows = rows.len().saturating_sub(MOST_ROWS);
    rows.truncate(MOST_ROWS);
    let height = HEADER_HEIGHT + rows.len() * ROW_HEIGHT + FOOTER_HEIGHT;

    let mut svg = opening_tags(height);
    let title = one_line(&run.snapshot.about.title, TITLE_CHARACTERS);
    svg += &quiet_text(MARGIN.into(), HEADER_BASELINE, &title);
    if let Some(view) = clock {
        svg += &grid(view, height, language);
    }
    for (index, id) in rows.into_iter().enumerate() {
        let top = HEADER_HEIGHT + index * ROW_HEIGHT;
        svg += &format!("<g transform=\"translate(0 {top})\">");
        svg += &painter.draw(id);
        svg += "</g>\n";
        output.pace.tick().await;
    }
    svg += &quiet_text(MARGIN.into(), height - LEGEND_BOTTOM_MARGIN, &legend(undrawn_rows, language));
    svg += "</svg>\n";
    output.text(&svg);
}

/// The root's tag, the definitions that rows refer to, and the background.
fn opening_tags(height: usize) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\">\
         <style>{STYLE}</style>\
         <pattern id=\"hatch\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\" \
         patternTransform=\"rotate(45)\">\
         <rect width=\"2.5\" height=\"6\" fill=\"#2b55e6\"/>\
         </pattern>\
         <clipPath id=\"label\"><rect width=\"{LABELS_WIDTH}\" height=\"{ROW_HEIGHT}\"/></clipPath>\
         <rect width=\"{WIDTH}\" height=\"{height}\" fill=\"#fff\"/>\n"
    )
}

fn quiet_text(x: f64, y: usize, text: &str) -> String {
    format!("<text class=\"quiet\" x=\"{}\" y=\"{y}\">{}</text>\n", hundredths(x), escaped(text))
}

/// A line for each tick of the clock, and a band for each stretch of idle time that is folded.
fn grid(view: AxisView, height: usize, language: Language) -> String {
    let bottom = height - GRID_BOTTOM_MARGIN;
    let mut svg = String::new();
    for tick in view.ticks(TICK_SPACING) {
        svg += &grid_band(Bar { left: tick.pixel, width: 1.0 }, bottom);
        svg += &quiet_text(BARS_LEFT + tick.pixel, HEADER_BASELINE, &tick.label);
    }
    for fold in view.folds() {
        let label = format!("{} {}", language.pick("idle", "空闲"), duration::brief(fold.idle));
        svg += &grid_band(fold.bar, bottom);
        svg += &quiet_text(BARS_LEFT + fold.bar.left, bottom, &label);
    }
    svg
}

fn grid_band(bar: Bar, bottom: usize) -> String {
    let x = hundredths(BARS_LEFT + bar.left);
    let width = hundredths(bar.width);
    let height = bottom - GRID_TOP;
    format!("<rect x=\"{x}\" y=\"{GRID_TOP}\" width=\"{width}\" height=\"{height}\" fill=\"#eceef1\"/>")
}

fn legend(undrawn_rows: usize, language: Language) -> String {
    let key = language.pick(
        "Solid: measured. Hatched: at most. Faint: running. Dashed: unknown.",
        "实心：已测量。斜线：至多。浅色：运行中。虚线：未知。",
    );
    if undrawn_rows == 0 {
        return key.into();
    }
    say!(language, "{key} {undrawn_rows} more rows are not drawn.", "{key} 另有 {undrawn_rows} 行未绘制。")
}

/// Draws the rows of one picture.
struct RowPainter<'a> {
    run: Run<'a>,
    /// `None` on the dispatch scale.
    clock: Option<AxisView<'a>>,
    turn_scale: TurnScale,
    language: Language,
}

impl RowPainter<'_> {
    fn shape(&self) -> Shape {
        if self.clock.is_some() { Shape::CLOCK } else { Shape::DISPATCH }
    }

    fn rows_in(&self, turn: Option<NodeId>) -> Vec<NodeId> {
        let outline = self.run.outline();
        outline.within(turn).iter().copied().filter(|id| outline[*id].shape.has(self.shape())).collect()
    }

    fn lane(&self, id: NodeId) -> DispatchLane {
        match self.clock {
            Some(view) => DispatchLane {
                bar: view.bar(self.run, id, None),
                title: explain::title(self.run, id, self.language),
                caption: None,
            },
            None => DispatchLane::of(self.run, id, self.turn_scale, None, BARS_WIDTH, self.language),
        }
    }

    fn draw(&self, id: NodeId) -> String {
        let row = RowDescription::describe(self.run, id, self.shape(), self.language);
        let lane = self.lane(id);
        let mut svg = row_texts(&row);
        if let Some(bar) = lane.bar {
            let node = self.run.node(id);
            let span = if self.clock.is_some() { node.work_span() } else { node.span };
            svg += &row_bar(&row, bar, span.timing(), &lane.title);
        } else if let Some(caption) = lane.caption {
            let middle = BARS_LEFT + BARS_WIDTH / 2.0;
            let caption = escaped(&caption);
            svg += &format!("<text class=\"quiet\" x=\"{middle}\" y=\"16\" text-anchor=\"middle\">{caption}</text>");
        }
        svg
    }
}

/// The label on the left, and the duration on the right.
fn row_texts(row: &RowDescription) -> String {
    let indent =
        if row.kind == RowKind::Turn { MARGIN } else { FIRST_INDENT + row.nesting.min(DEEPEST_INDENT) * INDENT_STEP };
    let number = row.number.as_ref().map(|number| format!("#{number} ")).unwrap_or_default();
    let mark = if row.failed { "✕ " } else { "" };
    let name = escaped(&row.name);
    let label_width = (LABELS_WIDTH - f64::from(indent)) as usize;
    let detail = escaped(&text_after_name(row, label_width));
    let right = WIDTH - MARGIN as usize;
    let duration = escaped(&row.duration);
    format!(
        "<text x=\"{indent}\" y=\"16\" clip-path=\"url(#label)\">{number}\
         <tspan font-weight=\"600\">{mark}{name}</tspan>\
         <tspan class=\"quiet\">{detail}</tspan>\
         </text>\
         <text x=\"{right}\" y=\"16\" text-anchor=\"end\">{duration}</text>"
    )
}

/// A path that is too long for the label's width loses its middle.
fn text_after_name(row: &RowDescription, label_width: usize) -> String {
    let is_call = matches!(row.kind, RowKind::Tool | RowKind::SubCall);
    if !is_call || row.name.is_empty() {
        return row.text.clone();
    }
    let mut label = Label { text: row.text.clone(), path: row.path.clone(), changed: row.changed };
    let characters = label.line_after(&row.name).chars().count() + NUMBER_CHARACTERS;
    let excess = characters.saturating_sub(label_width / CHARACTER_WIDTH);
    if excess > 0
        && let Some((folder, name)) = row.path.rsplit_once('/')
    {
        let kept_characters = folder.chars().count().saturating_sub(excess);
        let kept: String = folder.chars().take(kept_characters).collect();
        label.path = format!("{kept}…/{name}");
    }
    format!(" {}", label.line_after(""))
}

fn row_bar(row: &RowDescription, bar: Bar, timing: Timing, title: &str) -> String {
    let colour = if row.failed {
        "failed"
    } else if row.kind == RowKind::Turn {
        "turn"
    } else {
        "bar"
    };
    let timing = name_of(timing);
    let attributes = if row.bound == Bound::AtMost {
        format!("class=\"{colour} {timing} at-most\" data-at-most=\"\"")
    } else {
        format!("class=\"{colour} {timing}\"")
    };
    let x = hundredths(BARS_LEFT + bar.left);
    let width = hundredths(bar.width);
    let title = escaped(title);
    format!(
        "<rect {attributes} data-timing=\"{timing}\" x=\"{x}\" y=\"7\" width=\"{width}\" height=\"10\" rx=\"2\">\
         <title>{title}</title>\
         </rect>"
    )
}
