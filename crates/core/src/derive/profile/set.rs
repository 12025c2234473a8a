//! The profile of many sessions, which is the sum of theirs.

use super::frames::FrameId;
use super::recurring::{Recurrence, Recurrences};
use super::session::{SessionProfile, WorkSlice};
use super::tree::{ProfileMeasure, Tree};
use crate::derive::calendar::{Day, DayRange};
use crate::derive::totals::Totals;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a set knows of a session beside its profile.
#[derive(Clone, Debug, PartialEq)]
pub struct SetMember {
    pub project: String,
    pub agent: String,
    pub totals: Totals,
}

#[derive(Clone, Debug, PartialEq)]
struct SessionWork {
    member: SetMember,
    /// Those in the set's days.
    slices: Vec<WorkSlice>,
    has_all_slices: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SetProfile {
    days: DayRange,
    pub tree: Arc<Tree>,
    pub totals: Totals,
    sessions: Vec<SessionWork>,
    recurrences: Recurrences,
}

/// What work can be grouped by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WorkKey {
    Day,
    #[default]
    Project,
    Model,
    Agent,
}

/// A group's value for each key that was chosen. The others, and those that are unknown, are `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct WorkLabel {
    pub day: Option<Day>,
    pub project: Option<String>,
    pub model: Option<String>,
    pub agent: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorkGroup {
    pub label: WorkLabel,
    pub sessions: usize,
    pub totals: Totals,
}

impl WorkLabel {
    fn of(keys: &[WorkKey], member: &SetMember, slice: &WorkSlice) -> Self {
        let if_chosen =
            |key: WorkKey, value: &str| (keys.contains(&key) && !value.is_empty()).then(|| value.to_string());
        Self {
            day: slice.day.filter(|_| keys.contains(&WorkKey::Day)),
            project: if_chosen(WorkKey::Project, &member.project),
            model: if_chosen(WorkKey::Model, &slice.model),
            agent: if_chosen(WorkKey::Agent, &member.agent),
        }
    }

    pub fn value(&self, key: WorkKey) -> Option<String> {
        match key {
            WorkKey::Day => self.day.map(|day| day.to_string()),
            WorkKey::Project => self.project.clone(),
            WorkKey::Model => self.model.clone(),
            WorkKey::Agent => self.agent.clone(),
        }
    }
}

impl SessionWork {
    fn totals_by(&self, keys: &[WorkKey]) -> BTreeMap<WorkLabel, Totals> {
        let mut by_label: BTreeMap<WorkLabel, Totals> = BTreeMap::new();
        for slice in &self.slices {
            *by_label.entry(WorkLabel::of(keys, &self.member, slice)).or_default() += slice.totals;
        }
        // A slice may lack tokens that another has, so a whole session has tighter bounds than the sum of its slices.
        if self.has_all_slices && by_label.len() == 1 {
            by_label.values_mut().for_each(|totals| *totals = self.member.totals);
        }
        by_label
    }
}

impl SetProfile {
    pub fn of_days(days: DayRange) -> Self {
        Self { days, ..Self::default() }
    }

    pub fn add(&mut self, member: SetMember, profile: &SessionProfile) {
        let slices: Vec<WorkSlice> =
            profile.slices.iter().filter(|slice| self.days.contains(slice.day)).cloned().collect();
        if slices.is_empty() {
            return;
        }
        let session = self.sessions.len();
        for added in profile.add_to(Arc::make_mut(&mut self.tree), self.days) {
            self.recurrences.add_amount(session, &member.project, &self.tree.frames, &added);
        }
        for error in profile.errors.iter().filter(|error| self.days.contains(error.day)) {
            self.recurrences.add_error(session, error);
        }
        let work = SessionWork { member, has_all_slices: slices.len() == profile.slices.len(), slices };
        self.totals += work.totals_by(&[]).into_values().sum();
        self.sessions.push(work);
    }

    /// A log that cannot be read may hold work of any day, so every figure becomes a lower bound.
    pub fn add_unreadable_log(&mut self) {
        self.totals += Totals::of_unreadable_log();
    }

    /// How many sessions did some work in the set's days.
    pub fn session_count(&self) -> usize {
        self.sessions.len()
    }

    /// In the order of their labels.
    pub fn groups(&self, keys: &[WorkKey]) -> Vec<WorkGroup> {
        let mut by_label: BTreeMap<WorkLabel, WorkGroup> = BTreeMap::new();
        for (label, totals) in self.sessions.iter().flat_map(|session| session.totals_by(keys)) {
            let group = by_label.entry(label).or_default();
            group.sessions += 1;
            group.totals += totals;
        }
        by_label.into_iter().map(|(label, group)| WorkGroup { label, ..group }).collect()
    }

    pub fn recurring(&self) -> Vec<&Recurrence> {
        let totals = ProfileMeasure::ALL.map(|measure| self.tree.total(FrameId::ROOT, measure).value);
        self.recurrences.largest(self.tree.spending_measure(), totals)
    }
}
