//! A run, written out for other tools and other people.

mod chrome;
mod html;
mod object;
mod stored;
mod svg;

pub(crate) use html::{RUN_ELEMENT, Viewer};

use crate::Error;
use crate::derive::Run;
use crate::phrase::Language;
use crate::read::limits;
use crate::snapshot::NodeId;

pub(crate) enum Export<'a> {
    /// Chrome trace events, for Perfetto.
    Chrome,
    /// The Waterfall, or one turn of it.
    Svg {
        turn: Option<NodeId>,
        on_clock: bool,
        language: Language,
    },
    Snapshot,
    Html {
        viewer: Viewer<'a>,
        with_payloads: bool,
    },
}

impl Export<'_> {
    pub fn file_ending(&self) -> &'static str {
        match self {
            Self::Chrome => "trace.json",
            Self::Svg { .. } => "svg",
            Self::Snapshot => "snapshot.json",
            Self::Html { .. } => "html",
        }
    }

    pub fn write(&self, run: Run) -> Result<String, Error> {
        let payloads = || {
            run.outline()
                .order()
                .iter()
                .flat_map(|id| run.node(*id).texts())
                .map(|text| text.raw().len())
                .sum::<usize>()
        };
        let size = match self {
            Self::Svg { .. } => 0,
            Self::Chrome | Self::Html { with_payloads: false, .. } => run.snapshot.len() * 300,
            _ => payloads().saturating_add(run.snapshot.len() * 300),
        };
        // Text grows by doubling, and a report holds the run twice over while it is made.
        limits::check_headroom(size.saturating_mul(4)).map_err(|_| {
            crate::phrase::phrase!(
                "There is not enough memory to export a run of this size.",
                "内存不足，无法导出如此规模的运行。"
            )
        })?;
        Ok(match self {
            Self::Chrome => chrome::write(run),
            Self::Svg { turn, on_clock, language } => svg::write(run, *turn, *on_clock, *language),
            Self::Snapshot => stored::write(run, true),
            Self::Html { viewer, with_payloads } => html::write(viewer, &stored::write(run, *with_payloads)),
        })
    }
}
