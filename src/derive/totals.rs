//! Sums over a family's calls and tokens, which can be added up across runs.

use super::Run;
use super::tools::{Figure, figure};
use crate::snapshot::{Body, Bound, NodeId, NoteKind, Reason, Span};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The time of some things, of which some may be unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimeSum {
    known: Option<Figure>,
    lacks_some: bool,
}

impl TimeSum {
    pub fn of(figure: Option<Figure>) -> Self {
        Self { known: figure, lacks_some: figure.is_none() }
    }

    pub fn add(&mut self, other: Self) {
        let sum = |first: Figure, second: Figure| Figure {
            length: first.length + second.length,
            bound: first.bound.and(second.bound),
        };
        self.known = self.known.into_iter().chain(other.known).reduce(sum);
        self.lacks_some |= other.lacks_some;
    }

    pub fn figure(self) -> Option<Figure> {
        self.known.map(|known| Figure {
            bound: if self.lacks_some { known.bound.and(Bound::AtLeast) } else { known.bound },
            ..known
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TokenSum {
    /// `None` if none is logged.
    pub count: Option<u64>,
    pub is_at_least: bool,
}

impl TokenSum {
    pub fn of_family(run: Run) -> Self {
        let (mut sum, mut lacks_own, mut has_totals) = (Self::default(), false, false);
        for (id, node) in run.family(None).map(|id| (id, run.node(id))) {
            sum.add(Self { count: node.usage().map(|usage| usage.total()), is_at_least: run.missing_logs(id) > 0 });
            lacks_own |= node.request().is_some_and(|request| request.usage.is_none() && !request.failed);
            has_totals |= node.is_note(NoteKind::Usage);
        }
        // Some logs give tokens only in a total, apart from their requests.
        Self { is_at_least: sum.is_at_least || (lacks_own && !has_totals), ..sum }
    }

    pub fn add(&mut self, other: Self) {
        self.count = self.count.into_iter().chain(other.count).reduce(u64::saturating_add);
        self.is_at_least |= other.is_at_least;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ToolSum {
    pub name: String,
    pub calls: usize,
    pub failures: usize,
    pub time: TimeSum,
}

/// Sums by tool, as they are gathered.
#[derive(Default)]
pub(crate) struct ToolSums<'a>(FxHashMap<&'a str, (usize, usize, TimeSum)>);

impl<'a> ToolSums<'a> {
    pub fn of_family(run: Run<'a>) -> Self {
        let mut sums = Self::default();
        for (id, call) in run.family(None).filter_map(|id| Some((id, run.node(id).call()?))) {
            sums.add(
                call.name.as_deref().unwrap_or_default(),
                1,
                run.node(id).failed().into(),
                TimeSum::of(figure(run, id)),
            );
        }
        sums
    }

    pub fn add(&mut self, name: &'a str, calls: usize, failures: usize, time: TimeSum) {
        let sum = self.0.entry(name).or_default();
        (sum.0, sum.1) = (sum.0 + calls, sum.1 + failures);
        sum.2.add(time);
    }

    pub fn longest_first(self) -> Vec<ToolSum> {
        let mut sums: Vec<_> = self
            .0
            .into_iter()
            .map(|(name, (calls, failures, time))| ToolSum { name: name.into(), calls, failures, time })
            .collect();
        sums.sort_by(|first, second| {
            second.time.known.cmp(&first.time.known).then_with(|| first.name.cmp(&second.name))
        });
        sums
    }
}

/// How a session's last turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Completed,
    /// The log does not show whether it still runs.
    Unfinished,
    Stopped,
    Crashed,
    Failed,
}

impl Outcome {
    pub fn of(run: Run) -> Option<Self> {
        let is_begun = |turn: &NodeId| {
            !run.node(*turn).inherited && matches!(run.node(*turn).body, Body::Turn { counted: true, .. })
        };
        let last = run.snapshot.children(None).filter(is_begun).last()?;
        let own = run.members(Some(last)).map(|id| run.node(id));
        match (own.filter(|node| node.is_note(NoteKind::Ending)).last(), run.node(last).span) {
            // Where a request's failure ended the turn, the ending is not counted as another.
            (Some(ending), _) if ending.failed() || ending.note().is_some_and(|note| note.label.raw() == b"error") => {
                Some(Self::Failed)
            }
            (_, Span::Unknown { reason: Reason::Repaired | Reason::NeverSettled, .. }) => Some(Self::Crashed),
            (Some(_), _) => Some(Self::Stopped),
            (_, Span::Running(_)) => Some(Self::Unfinished),
            (_, Span::Measured(_)) if run.bound(last) == Bound::AtLeast => Some(Self::Unfinished),
            (_, span) => span.end().map(|_| Self::Completed),
        }
    }
}
