//! The kinds of export.

use super::html::{self, Viewer};
use super::output::Output;
use super::{chrome, reporting, stored, svg};
use crate::Error;
use crate::derive::cost::Prices;
use crate::derive::{Key, Run};
use crate::error::error;
use crate::pace::{Pace, at_once};
use crate::phrase::Language;
use crate::present::overview::listed_title;
use crate::present::place::Scale;
use serde::Deserialize;

/// A browser holds no longer string than 512 MiB.
const LONGEST_TEXT: usize = 500 << 20;

/// What `Session::export` can write.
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

pub enum Export {
    Report(Prices),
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
        link: String,
    },
}

impl Export {
    /// Only a picture uses `turn`, `scale` and `language`.
    pub fn of_kind(kind: ExportKind, turn: Option<Key>, scale: Option<Scale>, language: Language) -> Self {
        match kind {
            ExportKind::Chrome => Self::Chrome,
            ExportKind::Snapshot => Self::Snapshot,
            ExportKind::Svg => Self::Svg { turn, scale, language },
        }
    }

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
            Self::Report(_) => "report.json",
            Self::Chrome => "trace.json",
            Self::Svg { .. } => "svg",
            Self::Snapshot => "snapshot.json",
            Self::Html { .. } => "html",
        }
    }

    /// Hands the text to `take`, a piece at a time.
    pub async fn stream(&self, run: Run<'_>, take: &mut dyn FnMut(&[u8]), pace: &Pace<'_>) {
        let output = &mut Output::new(take, pace);
        match self {
            Self::Report(prices) => reporting::write(run, prices, output).await,
            Self::Chrome => chrome::write(run, output).await,
            Self::Svg { turn, scale, language } => {
                let turn = turn.and_then(|key| run.outline().find(key)).map(|id| run.outline()[id].turn);
                let on_clock = scale.map_or(run.index.needs_clock(), |scale| scale == Scale::Clock);
                svg::write(run, turn, on_clock, *language, output).await;
            }
            Self::Snapshot => stored::write(run, true, output).await,
            Self::Html { viewer, with_payloads, link } => html::write(viewer, run, *with_payloads, link, output).await,
        }
        output.flush_from(0);
    }

    /// All of the text, for a caller that wants it whole.
    pub async fn gather(&self, run: Run<'_>, pace: &Pace<'_>) -> Result<String, Error> {
        let mut text = Some(Vec::new());
        let mut take = |piece: &[u8]| {
            text = text.take().and_then(|mut text| {
                (text.len() < LONGEST_TEXT && text.try_reserve(piece.len()).is_ok()).then_some(text)
            });
            text.iter_mut().for_each(|text| text.extend_from_slice(piece));
        };
        self.stream(run, &mut take, pace).await;
        text.and_then(|text| String::from_utf8(text).ok()).ok_or_else(|| {
            error!(
                TooLarge,
                "There is not enough memory to hold the export of a run of this size as one text.",
                "内存不足，无法将如此规模的运行导出为一段文本。"
            )
        })
    }

    pub fn write(&self, run: Run) -> Result<String, Error> {
        at_once(async |pace| self.gather(run, pace).await)
    }
}
