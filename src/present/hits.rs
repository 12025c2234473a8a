//! The places of a text in one run, for a search across many.

use super::details::short_name;
use super::payload::inert;
use crate::derive::search::{Filters, Search};
use crate::derive::{Key, Run, Shape};
use crate::pace::Pace;
use crate::phrase::Language;
use crate::snapshot::NodeId;
use serde::{Deserialize, Serialize};

/// How many characters stand before a hit.
const MARGIN: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hit {
    /// As a link's `row=` holds it.
    pub row: String,
    /// Its place in the report's rows, if it is one of them.
    pub index: Option<u32>,
    pub name: String,
    pub snippet: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hits {
    pub first: Vec<Hit>,
    /// How many rows hold the text.
    pub count: usize,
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
            let (place, name) = (&run.outline()[id], short_name(run, id, language));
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
        }
    }
}
