//! The table beneath the flame graph: a line for each frame that is open, with its figures in all three measures.

use super::flame::colour_of;
use super::words::{amount_text, branch_label, percent};
use crate::derive::profile::{Amount, Branch, BranchLimits, FrameId, FrameKey, FrameKind, ProfileMeasure, Tree};
use crate::phrase::{Language, group_digits};
use crate::present::payload::fitted_name;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

const FIRST_CHILDREN: usize = 10;
/// A frame that begins open lists fewer, so that the frames after it stay in view.
const UNASKED_CHILDREN: usize = 5;
const NAME_CHARACTERS: usize = 48;
/// Each press on "more" lists this many times as many.
const MORE_FACTOR: usize = 5;
/// The table ends here. Zooming in lists what lies beyond.
const MOST_LINES: usize = 300;
/// A frame with this share of the table's top begins open, down to so many levels.
const OPEN_SHARE: f64 = 0.1;
const OPEN_LEVELS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProfileColumn {
    Name,
    Count,
    Amount(ProfileMeasure),
}

/// How the user has sorted the table, and what they have opened in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableLayout {
    /// `None` sorts by the measure on show.
    sorted_by: Option<ProfileColumn>,
    pub is_rising: bool,
    /// How many children each frame lists, where the user has chosen. 0 is closed.
    listed_children: FxHashMap<FrameKey, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProfileLine {
    pub key: FrameKey,
    pub parent: FrameKey,
    pub kind: FrameKind,
    pub level: usize,
    pub name: String,
    /// Of a long path, this keeps the end.
    pub short_name: String,
    pub colour: FrameKind,
    /// `None` if there is nothing beneath it.
    pub is_open: Option<bool>,
    pub count: String,
    /// By measure. Empty where the frame has none.
    pub amounts: [String; ProfileMeasure::ALL.len()],
    /// Of the whole profile, in the measure on show.
    pub share: f64,
    pub percent: String,
}

impl TableLayout {
    pub fn sorted_column(&self, measure: ProfileMeasure) -> ProfileColumn {
        self.sorted_by.unwrap_or(ProfileColumn::Amount(measure))
    }

    /// Names sort upwards at first, and figures downwards. Choosing the same column again reverses the order.
    pub fn sort_by(&mut self, column: ProfileColumn, measure: ProfileMeasure) {
        self.is_rising =
            if self.sorted_column(measure) == column { !self.is_rising } else { column == ProfileColumn::Name };
        self.sorted_by = Some(column).filter(|column| *column != ProfileColumn::Amount(measure));
    }

    pub fn set_open(&mut self, key: FrameKey, is_open: bool) {
        self.listed_children.insert(key, if is_open { FIRST_CHILDREN } else { 0 });
    }

    pub fn list_more(&mut self, parent: FrameKey) {
        let listed = self.listed_children.entry(parent).or_default();
        *listed = ((*listed).max(FIRST_CHILDREN) * MORE_FACTOR).min(MOST_LINES);
    }

    pub fn lines(&self, tree: &Tree, top: FrameId, measure: ProfileMeasure, language: Language) -> Vec<ProfileLine> {
        let mut lister = LineLister { layout: self, tree, top, measure, language, lines: Vec::new() };
        let listed = self.listed_children.get(&tree.frames[top].key).copied().unwrap_or(0);
        lister.add_children(top, listed.max(FIRST_CHILDREN), 0);
        lister.lines
    }
}

struct LineLister<'a> {
    layout: &'a TableLayout,
    tree: &'a Tree,
    top: FrameId,
    measure: ProfileMeasure,
    language: Language,
    lines: Vec<ProfileLine>,
}

impl LineLister<'_> {
    fn add_children(&mut self, frame: FrameId, listed: usize, level: usize) {
        let children = listed.min(MOST_LINES.saturating_sub(self.lines.len()));
        let mut parent = self.tree.branch(frame, self.measure, BranchLimits { depth: 1, children, smallest: 0.0 });
        let is_more = |branch: &Branch| branch.kind == FrameKind::More;
        parent
            .children
            .sort_by(|first, second| is_more(first).cmp(&is_more(second)).then_with(|| self.compare(first, second)));
        for branch in &parent.children {
            let listed = self.listed_children(branch, level);
            self.lines.push(self.line(branch, parent.key, level, listed > 0));
            if let Some(frame) = branch.frame.filter(|_| branch.has_children && listed > 0) {
                self.add_children(frame, listed, level + 1);
            }
        }
    }

    fn listed_children(&self, branch: &Branch, level: usize) -> usize {
        let is_large = branch.amount.value >= self.tree.total(self.top, self.measure).value * OPEN_SHARE;
        let at_first = if is_large && level < OPEN_LEVELS { UNASKED_CHILDREN } else { 0 };
        self.layout.listed_children.get(&branch.key).copied().unwrap_or(at_first)
    }

    fn compare(&self, first: &Branch, second: &Branch) -> Ordering {
        let name = |branch: &Branch| branch_label(branch, self.language).to_lowercase();
        let value = |branch: &Branch, measure| self.amount_in(branch, measure).map_or(0.0, |amount| amount.value);
        let rising = match self.layout.sorted_column(self.measure) {
            ProfileColumn::Name => name(first).cmp(&name(second)),
            ProfileColumn::Count => first.count.cmp(&second.count),
            ProfileColumn::Amount(measure) => value(first, measure).total_cmp(&value(second, measure)),
        };
        if self.layout.is_rising { rising } else { rising.reverse() }
    }

    fn amount_in(&self, branch: &Branch, measure: ProfileMeasure) -> Option<Amount> {
        if measure == self.measure {
            return Some(branch.amount);
        }
        Some(self.tree.total(branch.frame?, measure)).filter(|amount| amount.value > 0.0)
    }

    fn line(&self, branch: &Branch, parent: FrameKey, level: usize, is_open: bool) -> ProfileLine {
        let share = branch.amount.value / self.tree.total(FrameId::ROOT, self.measure).value;
        let has_count = branch.frame.is_some() && branch.count > 0;
        let amount_text = |measure| self.amount_in(branch, measure).map(|amount| amount_text(amount, measure));
        let name = branch_label(branch, self.language);
        ProfileLine {
            key: branch.key,
            parent,
            kind: branch.kind,
            level,
            short_name: fitted_name(&name, NAME_CHARACTERS),
            name,
            colour: colour_of(branch),
            is_open: branch.has_children.then_some(is_open),
            count: if has_count { group_digits(branch.count.into()) } else { String::new() },
            amounts: ProfileMeasure::ALL.map(|measure| amount_text(measure).unwrap_or_default()),
            share,
            percent: percent(share),
        }
    }
}
