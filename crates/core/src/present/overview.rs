//! What the list of sessions says of each session.

use super::headline::Headline;
use super::inherited::copied_from;
use super::payload::{escape_controls, first_text, one_line};
use crate::derive::Run;
use crate::derive::account::Account;
use crate::derive::cost::Prices;
use crate::derive::outcome::Outcome;
use crate::derive::totals::Totals;
use crate::json::Text;
use crate::snapshot::{About, Body, Instant, NodeId, OriginalSession, Role, Snapshot};
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

const TITLE_CHARACTERS: usize = 120;
const FOLDER_CHARACTERS: usize = 400;
const LISTED_TITLE_CHARACTERS: usize = 100;
/// How much of a text is decoded for a listed title. One character can take many bytes.
const LISTED_TITLE_BYTES: usize = LISTED_TITLE_CHARACTERS * 40;

/// A session's row in the list. Its sums are of the whole family.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub title: String,
    pub session_id: String,
    /// The working folder.
    pub project: String,
    pub agent: String,
    pub model: String,
    pub date: Option<Instant>,
    /// The session's latest stamp.
    pub last_active: Option<Instant>,
    pub totals: Totals,
    /// Where the session's copied work came from, if it has any.
    pub copied_from: Option<Vec<OriginalSession>>,
    pub outcome: Option<Outcome>,
}

impl Overview {
    pub fn of_unreadable_log() -> Self {
        Self { totals: Totals::of_unreadable_log(), ..Self::default() }
    }

    pub fn of(run: Run, account: &Account, prices: &Prices) -> Self {
        let about = &run.snapshot.about;
        let headline = Headline::of(run, account, prices);
        let latest_date = run.index.latest_stamp().filter(|latest| latest.is_date());
        Self {
            title: title_or_prompt(run.snapshot),
            session_id: escape_controls(&one_line(&about.id, TITLE_CHARACTERS)),
            copied_from: copied_from(run),
            project: escape_controls(&one_line(&about.folder, FOLDER_CHARACTERS)),
            model: headline.model(),
            agent: headline.agent,
            date: headline.date,
            last_active: latest_date.or(headline.date),
            totals: headline.totals,
            outcome: Outcome::of(run),
        }
    }
}

/// A session's title or else its first prompt, on one line.
pub fn title_or_prompt(snapshot: &Snapshot) -> String {
    let title = title(&snapshot.about);
    if !title.is_empty() {
        return title;
    }
    let prompt = first_text(first_prompt(snapshot).iter(), TITLE_CHARACTERS);
    escape_controls(&prompt)
}

/// The parts of the first message that a person typed. The session's own messages are preferred to those that it copied.
fn first_prompt(snapshot: &Snapshot) -> &[Text] {
    let mut first_inherited: Option<&[Text]> = None;
    for index in 0..snapshot.len() {
        let node = &snapshot[NodeId::from_index(index)];
        let Body::Message(message) = &node.body else { continue };
        if message.role != Role::User || message.parts.iter().all(is_blank) {
            continue;
        }
        if !node.inherited {
            return &message.parts;
        }
        if first_inherited.is_none() {
            first_inherited = Some(&message.parts);
        }
    }
    first_inherited.unwrap_or_default()
}

fn is_blank(part: &Text) -> bool {
    part.start(TITLE_CHARACTERS).trim().is_empty()
}

/// A session's title. A child session goes by what its parent called the task.
pub fn title(about: &About) -> String {
    let title = about.label.clone().or(about.title.clone());
    escape_controls(&one_line(&title, TITLE_CHARACTERS))
}

/// The title or else the first prompt, as logged, but cut short if it is long.
pub fn listed_title(snapshot: &Snapshot) -> Option<String> {
    let candidates = std::iter::once(&snapshot.about.title).chain(first_prompt(snapshot));
    let text = candidates.map(|text| text.start(LISTED_TITLE_BYTES)).find(|text| !text.trim().is_empty())?;
    let characters: Vec<&str> = text.trim().graphemes(true).collect();
    if characters.len() > LISTED_TITLE_CHARACTERS {
        return Some(characters[..LISTED_TITLE_CHARACTERS - 1].concat() + "…");
    }
    Some(characters.concat())
}
