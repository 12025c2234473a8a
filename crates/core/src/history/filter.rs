//! The days and the project that the command is asked about.

use super::newest::is_within_folder;
use crate::derive::calendar::{Day, DayRange, Zone};
use crate::present::overview::Overview;
use crate::present::project::has_name;

#[derive(Clone)]
pub struct SessionFilter {
    pub days: DayRange,
    pub project: Option<WantedProject>,
    pub zone: Zone,
}

/// A project as a person names it: by its name, or by its folder.
#[derive(Clone)]
pub struct WantedProject {
    pub name: String,
    /// The name taken as a path.
    pub folder: String,
}

impl SessionFilter {
    pub fn none() -> Self {
        Self { days: DayRange::default(), project: None, zone: |_| 0 }
    }

    pub fn is_of_project(&self, folder: &str) -> bool {
        self.project
            .as_ref()
            .is_none_or(|project| has_name(folder, &project.name) || is_within_folder(folder, &project.folder))
    }

    /// Whether a session is of the project, and went on during some of the days.
    pub fn accepts(&self, overview: &Overview) -> bool {
        let [first, last] = [overview.date, overview.last_active].map(|stamp| Day::of(stamp?, self.zone));
        self.is_of_project(&overview.project) && self.days.overlaps(first.or(last), last)
    }
}
