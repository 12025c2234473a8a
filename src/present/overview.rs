//! What the list of sessions says of each.

use super::payload::{first_text, inert, one_line};
use crate::derive::Run;
use crate::derive::account::Account;

use crate::snapshot::{About, Body, Instant, Length, NodeId, Role, Snapshot};
use unicode_segmentation::UnicodeSegmentation;

const TITLE_CHARACTERS: usize = 120;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overview {
    pub title: String,
    pub date: Option<Instant>,
    pub wall: Option<Length>,
    pub is_partial: bool,
    pub failures: usize,
}

impl Overview {
    pub fn of(run: Run) -> Self {
        let (about, outline, account) = (&run.snapshot.about, run.outline(), Account::of(run, None));
        let own = || outline.order().iter().map(|id| run.node(*id)).filter(|node| !node.inherited);
        let prompt = || {
            own().find_map(|node| match &node.body {
                Body::Message(message) if message.role == Role::User => {
                    Some(first_text(message.parts.iter(), TITLE_CHARACTERS))
                }
                _ => None,
            })
        };
        Self {
            title: Some(title(about))
                .filter(|title| !title.is_empty())
                .or_else(|| Some(inert(&prompt()?)))
                .unwrap_or_default(),
            date: about.created.or_else(|| own().find_map(|node| node.span.start().filter(|start| start.is_date()))),
            wall: account.wall,
            is_partial: account.is_partial,
            failures: own().filter(|node| node.failed()).count(),
        }
    }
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
