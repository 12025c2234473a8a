//! What the list of sessions says of each.

use super::headline::Headline;
use super::inherited::copied_from;
use super::payload::{first_text, inert, one_line};
use crate::derive::Run;
use crate::derive::account::Account;
use crate::derive::cost::Prices;
use crate::derive::outcome::Outcome;
use crate::derive::tool_sums::{ToolSum, ToolSums};
use crate::derive::totals::Totals;
use crate::json::Text;
use crate::snapshot::{About, Body, Instant, NodeId, Original, Role, Snapshot};
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

const TITLE_CHARACTERS: usize = 120;

/// Its sums are of the whole family.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub title: String,
    pub session_id: String,
    /// The working folder.
    pub project: String,
    pub agent: String,
    pub model: String,
    pub date: Option<Instant>,
    /// The latest stamp in it.
    pub last_active: Option<Instant>,
    pub totals: Totals,
    /// Where the work that it copied came from, if it has any.
    pub copied_from: Option<Vec<Original>>,
    pub outcome: Option<Outcome>,
    pub tools: Vec<ToolSum>,
}

impl Overview {
    pub fn of_unreadable_log() -> Self {
        Self { totals: Totals::of_unreadable_log(), ..Self::default() }
    }

    pub fn of(run: Run, account: &Account, prices: &Prices) -> Self {
        let about = &run.snapshot.about;
        let headline = Headline::of(run, account, prices);
        Self {
            title: title_or_prompt(run.snapshot),
            session_id: inert(&one_line(&about.id, TITLE_CHARACTERS)),
            copied_from: copied_from(run),
            project: inert(&one_line(&about.folder, 400)),
            model: headline.model(),
            agent: headline.agent,
            date: headline.date,
            last_active: run.index.latest().filter(|latest| latest.is_date()).or(headline.date),
            totals: headline.totals,
            outcome: Outcome::of(run),
            tools: ToolSums::of_family(run).longest_first(),
        }
    }
}

/// Its title or else its first prompt, on one line.
pub fn title_or_prompt(snapshot: &Snapshot) -> String {
    let title = title(&snapshot.about);
    if title.is_empty() { inert(&first_text(first_prompt(snapshot).iter(), TITLE_CHARACTERS)) } else { title }
}

/// The parts of the first message that a person typed. One of the session's own goes before one that it copied.
fn first_prompt(snapshot: &Snapshot) -> &[Text] {
    let prompts =
        (0..snapshot.len()).map(|index| &snapshot[NodeId::from_index(index)]).filter_map(|node| match &node.body {
            Body::Message(message) if message.role == Role::User => Some((node.inherited, &message.parts[..])),
            _ => None,
        });
    let mut prompts =
        prompts.filter(|(_, parts)| parts.iter().any(|part| !part.start(TITLE_CHARACTERS).trim().is_empty()));
    let own = prompts.clone().find(|(is_inherited, _)| !is_inherited);
    own.or_else(|| prompts.next()).map_or(&[], |(_, parts)| parts)
}

/// A child goes by what its parent called the task.
pub fn title(about: &About) -> String {
    inert(&one_line(&about.label.clone().or(about.title.clone()), TITLE_CHARACTERS))
}

/// The title or else the first prompt, as logged but for its length.
pub fn listed_title(snapshot: &Snapshot) -> Option<String> {
    const CHARACTERS: usize = 100;
    let text = std::iter::once(&snapshot.about.title)
        .chain(first_prompt(snapshot))
        .map(|text| text.start(CHARACTERS * 40))
        .find(|text| !text.trim().is_empty())?;
    let characters: Vec<&str> = text.trim().graphemes(true).collect();
    Some(if characters.len() > CHARACTERS {
        characters[..CHARACTERS - 1].concat() + "…"
    } else {
        characters.concat()
    })
}
