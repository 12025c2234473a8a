//! What the list of sessions says of each, and which call started which child.

use super::payload::{argument, first_text, inert, one_line};
use crate::derive::account::Account;
use crate::derive::{Key, Run};
use crate::json::{Kind, Skim, Text};
use crate::snapshot::{About, Body, Call, Instant, Length, NodeId, Role, Snapshot};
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Origin {
    pub call: Key,
    /// Nothing in the log names the child: it was matched by when it was created, and by its label.
    pub is_inferred: bool,
}

/// For each child session, the call of this run that started it.
pub(crate) fn origins(run: Run, children: &[&About]) -> Vec<Option<Origin>> {
    let calls = run.outline().order().iter().filter_map(|id| Some((*id, run.node(*id).call()?)));
    let is_launcher =
        |call: &Call| call.name.as_deref().is_some_and(|name| name.contains("agent") || name == "workflow");
    let mut launchers: Vec<(NodeId, &Call)> =
        calls.filter(|(id, call)| is_launcher(call) && !run.node(*id).inherited).collect();
    let origin = |id: NodeId, is_inferred| Origin { call: run.outline()[id].key, is_inferred };
    let mut origins = vec![None; children.len()];
    // The better evidence claims its calls first. A workflow may start many children, and a subagent call only one.
    for strength in 0..3 {
        for (child, found) in children.iter().zip(&mut origins).filter(|(_, found)| found.is_none()) {
            let listed = (strength == 0).then(|| listed_call(run, child)).flatten();
            let was_open = |id: NodeId| {
                let span = run.node(id).span;
                child.created.is_some_and(|created| {
                    span.start().is_some_and(|start| start <= created) && span.end().is_none_or(|end| created <= end)
                })
            };
            let fits = |(id, call): &(NodeId, &Call)| match strength {
                0 => {
                    listed.as_ref().is_some_and(|listed| listed.hash() == call.id.hash())
                        || call.results().any(|result| names(result, &child.id))
                }
                1 => !child.label.is_empty() && argument(call, "description", false).hash() == child.label.hash(),
                _ => was_open(*id),
            };
            let place = launchers.iter().position(|launcher| fits(launcher) && was_open(launcher.0));
            if let Some(place) = place.or_else(|| launchers.iter().position(fits)) {
                *found = Some(origin(launchers[place].0, strength > 0));
                if launchers[place].1.name.as_deref() != Some("workflow") {
                    launchers.remove(place);
                }
            }
        }
    }
    origins
}

/// A short id could stand in any text by chance.
fn names(text: &Text, id: &Text) -> bool {
    id.raw().len() >= 6 && memchr::memmem::find(text.raw(), id.raw()).is_some()
}

/// The id of the call that the catalog gives for a child.
fn listed_call(run: Run, child: &About) -> Option<Text> {
    run.snapshot.about.catalog.iter().filter(|entry| names(entry, &child.id)).find_map(|entry| {
        let skim = Skim::of(entry)?;
        let call = skim.root().get("callId").or(skim.root().get("parentCallId"));
        (call.kind() == Kind::String).then(|| call.text())
    })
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
