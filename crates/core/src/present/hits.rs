//! The rows of one run that hold a text, for a search across many runs.

use super::cell::{MarkedPiece, MarkedText, excerpt_line};
use super::details::short_name;
use super::overview::listed_title;
use super::quoting::plain_line;
use super::terminal::{Terminal, TerminalStyle};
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
    /// The row's index in the report's rows, if it is one of them.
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
    fn of(run: Run, id: NodeId, search: &Search, language: Language) -> Self {
        let entry = &run.outline()[id];
        let is_in_report = entry.shape.has(Shape::NUMBERED) && entry.session.is_none();
        let name = short_name(run, id, language);
        let excerpt = search.excerpts(run, id, 1, MARGIN).pop();
        let snippet = excerpt_line(excerpt.as_ref().unwrap_or(&name));
        Self { row: entry.key.to_string(), index: is_in_report.then_some(entry.number), name, snippet }
    }

    pub fn key(&self) -> Option<Key> {
        Key::from_text(&self.row)
    }
}

impl Hits {
    pub async fn of(run: Run<'_>, text: &str, most: usize, language: Language, pace: &Pace<'_>) -> Self {
        let search = Search::new(text, Filters::default()).run_to_end(run, pace).await;
        if !search.is_active() {
            return Self::default();
        }
        let positions = search.positions(run);
        let first_ids = positions.iter().take(most).map(|position| run.outline().at(*position));
        Self {
            first: first_ids.map(|id| Hit::of(run, id, &search, language)).collect(),
            count: positions.len(),
            title: listed_title(run.snapshot),
        }
    }

    /// A line for the session in the file at `path`, and then one for each hit.
    pub fn text(&self, path: &str, query: &str, terminal: Terminal) -> String {
        let needle = Needle::new(&plain_line(query));
        let mut text = String::new();
        if let Some(title) = &self.title {
            text += &terminal.paint(TerminalStyle::Bold, &plain_line(title));
            text += "  ";
        }
        text += &terminal.paint(TerminalStyle::Dim, &plain_line(path));
        text.push('\n');
        for hit in &self.first {
            text += &format!("  {}  ", plain_line(&hit.name));
            let snippet = MarkedText::new(&plain_line(&hit.snippet), needle.as_ref());
            for MarkedPiece { text: piece, is_hit } in snippet.pieces {
                let painted = if is_hit { terminal.paint(TerminalStyle::Yellow, &piece) } else { piece };
                text += &painted;
            }
            text.push('\n');
        }
        text
    }

    /// A JSON object for each hit, with commas between them.
    pub fn json(&self, path: &str) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct HitInSession<'a> {
            path: &'a str,
            title: Option<&'a str>,
            #[serde(flatten)]
            hit: &'a Hit,
        }
        let mut objects = Vec::new();
        for hit in &self.first {
            objects.push(serde_json::to_string(&HitInSession { path, title: self.title.as_deref(), hit })?);
        }
        Ok(objects.join(","))
    }
}
