//! The kinds of export.

use super::html::{self, Viewer};
use super::{chrome, reporting, stored, svg};
use crate::Error;
use crate::derive::{Key, Run};
use crate::error::error;
use crate::phrase::Language;
use crate::present::overview::listed_title;
use crate::present::place::Scale;
use crate::read::limits;
use serde::Deserialize;

/// What [`Session::export`](crate::Session::export) can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ExportKind {
    /// Chrome trace events, for Perfetto.
    Chrome,
    /// A picture of the Waterfall.
    Svg,
    /// JSON that opens again to the same views.
    Snapshot,
}

pub(crate) enum Export {
    Report,
    Chrome,
    /// The Waterfall, or the turn that holds a row. With no scale, the run's own.
    Svg {
        turn: Option<Key>,
        scale: Option<Scale>,
        language: Language,
    },
    Snapshot,
    Html {
        viewer: Viewer,
        with_payloads: bool,
    },
}

impl Export {
    /// By the run's title and date. A title is text of the log, so a report without payloads has only the date.
    pub fn file_name(&self, run: Run) -> String {
        let is_bare = matches!(self, Self::Html { with_payloads: false, .. });
        let title = listed_title(run.snapshot).filter(|_| !is_bare).unwrap_or_default().to_lowercase();
        let words: Vec<_> = title
            .split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .take(6)
            .collect();
        let title: String =
            if words.is_empty() { "sublane".into() } else { words.join("-").chars().take(48).collect() };
        let date = run
            .snapshot
            .about
            .created
            .filter(|created| created.is_date())
            .map(|created| format!("-{}", &created.to_rfc_3339()[..10]));
        format!("{title}{}.{}", date.unwrap_or_default(), self.file_ending())
    }

    fn file_ending(&self) -> &'static str {
        match self {
            Self::Html { with_payloads: false, .. } => "no-payloads.html",
            Self::Report => "report.json",
            Self::Chrome => "trace.json",
            Self::Svg { .. } => "svg",
            Self::Snapshot => "snapshot.json",
            Self::Html { .. } => "html",
        }
    }

    pub fn write(&self, run: Run) -> Result<String, Error> {
        let texts = run.outline().order().iter().flat_map(|id| run.node(*id).texts());
        let size = match self {
            Self::Svg { .. } | Self::Report => 0,
            Self::Chrome | Self::Html { with_payloads: false, .. } => run.snapshot.len() * 300,
            _ => texts.map(|text| text.raw().len()).sum::<usize>().saturating_add(run.snapshot.len() * 300),
        };
        // Text grows by doubling, and a report holds the run twice over while it is made.
        limits::check_headroom(size.saturating_mul(4)).map_err(|_| {
            error!(
                TooLarge,
                "There is not enough memory to export a run of this size.", "内存不足，无法导出如此规模的运行。"
            )
        })?;
        let mut text = Vec::new();
        match self {
            Self::Report => reporting::write(run, &mut text),
            Self::Chrome => chrome::write(run, &mut text),
            Self::Svg { turn, scale, language } => {
                let turn = turn.and_then(|key| run.outline().find(key)).map(|id| run.outline()[id].turn);
                let on_clock = scale.map_or(run.index.needs_clock(), |scale| scale == Scale::Clock);
                return Ok(svg::write(run, turn, on_clock, *language));
            }
            Self::Snapshot => stored::write(run, true, &mut text),
            Self::Html { viewer, with_payloads } => {
                stored::write(run, *with_payloads, &mut text);
                return Ok(html::write(viewer, &text));
            }
        }
        Ok(String::from_utf8(text).unwrap_or_default())
    }
}
