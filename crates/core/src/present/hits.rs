//! The places of a text in one run, for a search across many.

use super::cell::Marked;
use super::details::short_name;
use super::overview::listed_title;
use super::payload::inert;
use super::quoting::plain;
use super::terminal::{Style, Terminal};
use crate::derive::search::{Filters, Needle, Search};
use crate::derive::{Key, Run, Shape};
use crate::pace::Pace;
use crate::phrase::Language;
use crate::snapshot::NodeId;
use serde::{Deserialize, Serialize};

/// How many characters stand before a hit.
const MARGIN: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// As a link's `row=` holds it.
    pub row: String,
    /// Its place in the report's rows, if it is one of them.
    pub index: Option<u32>,
    pub name: String,
    pub snippet: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hits {
    pub first: Vec<Hit>,
    /// How many rows hold the text.
    pub count: usize,
    /// The session's title, as the `--json` list gives it.
    pub title: Option<String>,
}

impl Hit {
    pub fn key(&self) -> Option<Key> {
        Key::from_text(&self.row)
    }
}

impl Hits {
    pub async fn of(run: Run<'_>, text: &str, most: usize, language: Language, pace: &Pace<'_>) -> Self {
        let search = Search::new(text, Filters::default()).finished(run, pace).await;
        if !search.is_active() {
            return Self::default();
        }
        let hit = |id: NodeId| {
            let place = &run.outline()[id];
            let name = short_name(run, id, language);
            let words = search.excerpts(run, id, 1, MARGIN).pop().unwrap_or_else(|| name.clone());
            Hit {
                row: place.key.to_string(),
                index: (place.shape.has(Shape::NUMBERED) && place.session.is_none()).then_some(place.number),
                snippet: inert(&words.replace(['\n', '\t', '\r'], " ")),
                name,
            }
        };
        let found = search.positions(run);
        Self {
            first: found.iter().take(most).map(|position| hit(run.outline().at(*position))).collect(),
            count: found.len(),
            title: listed_title(run.snapshot),
        }
    }

    /// A line for the session in the file at `path`, and then one for each hit.
    pub fn text(&self, path: &str, query: &str, terminal: Terminal) -> String {
        let needle = Needle::new(&plain(query));
        let title = self.title.as_ref().map(|title| terminal.paint(Style::Bold, &plain(title)) + "  ");
        let mut text = format!("{}{}\n", title.unwrap_or_default(), terminal.paint(Style::Dim, &plain(path)));
        for hit in &self.first {
            text += &format!("  {}  ", plain(&hit.name));
            for (piece, is_hit) in Marked::new(&plain(&hit.snippet), needle.as_ref()).0 {
                text += &if is_hit { terminal.paint(Style::Yellow, &piece) } else { piece };
            }
            text.push('\n');
        }
        text
    }

    /// A JSON object for each hit, with commas between them.
    pub fn json(&self, path: &str) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct Listed<'a> {
            path: &'a str,
            title: Option<&'a str>,
            #[serde(flatten)]
            hit: &'a Hit,
        }
        let listed = |hit| serde_json::to_string(&Listed { path, title: self.title.as_deref(), hit });
        Ok(self.first.iter().map(listed).collect::<Result<Vec<_>, _>>()?.join(","))
    }
}
