//! What the list of sessions says of each.

use super::headline::Headline;
use super::payload::{first_text, inert, one_line};
use crate::derive::Run;
use crate::derive::account::Account;
use crate::derive::cost::{Cost, Prices};
use crate::derive::tools::Figure;
use crate::derive::totals::{Outcome, TokenSum, ToolSum, ToolSums};
use crate::snapshot::{About, Body, Instant, NodeId, Role, Snapshot};
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

const TITLE_CHARACTERS: usize = 120;

/// Its sums are of the whole family.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Overview {
    pub title: String,
    /// The working folder.
    pub project: String,
    pub agent: String,
    pub model: String,
    pub date: Option<Instant>,
    pub length: Option<Figure>,
    pub tokens: TokenSum,
    pub cost: Cost,
    pub failures: usize,
    pub outcome: Option<Outcome>,
    pub tools: Vec<ToolSum>,
}

impl Overview {
    pub fn of(run: Run, account: &Account, prices: &Prices) -> Self {
        let (about, headline) = (&run.snapshot.about, Headline::of(run, account, prices));
        Self {
            title: title_or_prompt(run),
            project: inert(&one_line(&about.folder, 400)),
            model: headline.model(),
            agent: headline.agent,
            date: headline.date,
            length: headline.length,
            tokens: TokenSum::of_family(run),
            cost: headline.cost,
            failures: headline.failures,
            outcome: Outcome::of(run),
            tools: ToolSums::of_family(run).longest_first(),
        }
    }
}

/// Its title or else its first prompt, on one line.
pub(crate) fn title_or_prompt(run: Run) -> String {
    let prompt = || {
        run.members(None).find_map(|id| match &run.node(id).body {
            Body::Message(message) if message.role == Role::User => {
                Some(first_text(message.parts.iter(), TITLE_CHARACTERS))
            }
            _ => None,
        })
    };
    Some(title(&run.snapshot.about))
        .filter(|title| !title.is_empty())
        .or_else(|| Some(inert(&prompt()?)))
        .unwrap_or_default()
}

/// A child goes by what its parent called the task.
pub(crate) fn title(about: &About) -> String {
    inert(&one_line(&about.label.clone().or(about.title.clone()), TITLE_CHARACTERS))
}

/// The title or else the first prompt, as logged but for its length.
pub(crate) fn listed_title(snapshot: &Snapshot) -> Option<String> {
    const CHARACTERS: usize = 100;
    let prompts =
        (0..snapshot.len()).map(|index| &snapshot[NodeId::from_index(index)]).filter_map(|node| match &node.body {
            Body::Message(message) if message.role == Role::User => message.parts.first(),
            _ => None,
        });
    let text = std::iter::once(&snapshot.about.title)
        .chain(prompts)
        .map(|text| text.start(CHARACTERS * 40))
        .find(|text| !text.trim().is_empty())?;
    let characters: Vec<&str> = text.trim().graphemes(true).collect();
    Some(if characters.len() > CHARACTERS {
        characters[..CHARACTERS - 1].concat() + "…"
    } else {
        characters.concat()
    })
}
