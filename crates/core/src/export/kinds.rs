//! The kinds of export, with the file name and the writer of each.

use super::html::{self, PageFiles};
use super::output::ExportOutput;
use super::stored::{self, Payloads};
use super::{chrome, report_builder, svg};
use crate::Error;
use crate::derive::cost::Prices;
use crate::derive::{Key, Run};
use crate::error::error;
use crate::pace::{Pace, run_without_pauses};
use crate::phrase::Language;
use crate::present::overview::listed_title;
use crate::present::place::Scale;
use serde::Deserialize;

/// A browser holds no longer string than 512 MiB.
const LONGEST_TEXT: usize = 500 << 20;
/// How much of a run's title a file name holds.
const FILE_NAME_WORDS: usize = 6;
const FILE_NAME_CHARACTERS: usize = 48;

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

/// What to write, with its options.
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
        page_files: PageFiles,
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
        let omits_payloads = matches!(self, Self::Html { with_payloads: false, .. });
        let title = if omits_payloads { None } else { listed_title(run.snapshot) };
        let mut stem = file_stem(&title.unwrap_or_default());
        if let Some(created) = run.snapshot.about.created
            && created.is_date()
        {
            let date = &created.to_rfc_3339()[.."YYYY-MM-DD".len()];
            stem = format!("{stem}-{date}");
        }
        format!("{stem}.{}", self.file_ending())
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

    /// Hands the text to `on_piece`, a piece at a time.
    pub async fn stream(&self, run: Run<'_>, on_piece: &mut dyn FnMut(&[u8]), pace: &Pace<'_>) {
        let output = &mut ExportOutput::new(on_piece, pace);
        match self {
            Self::Report(prices) => report_builder::write(run, prices, output).await,
            Self::Chrome => chrome::write(run, output).await,
            Self::Svg { turn, scale, language } => {
                let row = turn.and_then(|key| run.outline().find(key));
                let turn = row.map(|id| run.outline()[id].turn);
                let own_scale = if run.index.needs_clock() { Scale::Clock } else { Scale::Dispatch };
                svg::write(run, turn, scale.unwrap_or(own_scale), *language, output).await;
            }
            Self::Snapshot => stored::write(run, Payloads::Included, output).await,
            Self::Html { page_files, with_payloads, link } => {
                let payloads = if *with_payloads { Payloads::Included } else { Payloads::Omitted };
                html::write(page_files, run, payloads, link, output).await;
            }
        }
        output.flush();
    }

    /// All of the text, for a caller that wants it whole.
    pub async fn collect_text(&self, run: Run<'_>, pace: &Pace<'_>) -> Result<String, Error> {
        // `None` once the text has proved too large.
        let mut collected = Some(Vec::new());
        let mut append = |piece: &[u8]| {
            let Some(bytes) = &mut collected else { return };
            let has_room = bytes.len() < LONGEST_TEXT && bytes.try_reserve(piece.len()).is_ok();
            if has_room {
                bytes.extend_from_slice(piece);
            } else {
                collected = None;
            }
        };
        self.stream(run, &mut append, pace).await;
        let text = collected.and_then(|bytes| String::from_utf8(bytes).ok());
        text.ok_or_else(|| {
            error!(
                TooLarge,
                "There is not enough memory to hold the export of a run of this size as one text.",
                "内存不足，无法将如此规模的运行导出为一段文本。"
            )
        })
    }

    pub fn write(&self, run: Run) -> Result<String, Error> {
        run_without_pauses(async |pace| self.collect_text(run, pace).await)
    }
}

/// The first words of a title, in lower case and joined by hyphens.
fn file_stem(title: &str) -> String {
    let title = title.to_lowercase();
    let words = title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let first_words: Vec<&str> = words.take(FILE_NAME_WORDS).collect();
    if first_words.is_empty() {
        return "sublane".into();
    }
    first_words.join("-").chars().take(FILE_NAME_CHARACTERS).collect()
}
