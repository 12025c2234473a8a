//! Where the user is in a run. All of it goes by keys and instants, so it survives a changed snapshot.

use super::scroll::{ListTop, ScrollGoal};
use crate::derive::profile::{FrameKey, ProfileMeasure};
use crate::derive::search::Filters;
use crate::derive::{Key, Shape};
use crate::secrets::Masker;
use crate::snapshot::{Interval, SubagentId};
use serde::{Deserialize, Serialize};

/// What the viewer shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tab {
    /// The numbered ledger.
    #[default]
    Trajectory,
    /// The time lanes.
    Waterfall,
    /// Time, cost and tokens by their causes.
    Profile,
}

/// What the Waterfall's lanes are measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Scale {
    /// Each parent's sub-calls fill the same width.
    Dispatch,
    /// Every row is on one time axis.
    Clock,
}

/// What stands beside the view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Panel {
    Inspector,
    Time,
    Keys,
    Sessions,
    Export,
    Changes,
    Tokens,
}

/// What the user has selected, searched for and opened in one run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// `None` until the Waterfall first shows the run.
    pub scale: Option<Scale>,
    pub selected: Option<Key>,
    /// `None` fits the clock to the rows in view.
    pub zoom: Option<Interval>,
    pub query: String,
    pub filters: Filters,
    pub panel: Option<Panel>,
    /// The turn or call that the time account is of.
    pub scope: Option<Key>,
    pub profile: ProfilePlace,
    /// In the page, the run that this one is compared with: its key among those opened together, or its address.
    pub base: Option<String>,
    /// In the page, the table of sessions stands in place of the run.
    pub shows_table: bool,
}

/// What the Profile shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ProfilePlace {
    pub measure: ProfileMeasure,
    /// `None` is the whole run.
    pub turn: Option<Key>,
    /// The frame that is zoomed to.
    pub frame: FrameKey,
}

/// All that the page's address says after its `#`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Link {
    /// Which of several sessions opened together. `None` is the first.
    pub session: Option<Key>,
    /// The subagent that is shown alone.
    pub subagent: Option<SubagentId>,
    pub tab: Tab,
    /// `None` leaves it to the selection, or to the run.
    pub top: Option<ListTop>,
    pub place: Place,
}

impl Link {
    /// The link that a report opens at.
    pub fn for_report(self, with_payloads: bool) -> Self {
        if with_payloads {
            let panel = self.place.selected.map(|_| Panel::Inspector);
            let place = Place { panel, base: None, shows_table: false, ..self.place };
            return Self { session: None, subagent: None, place, ..self };
        }
        // Without payloads a row has another key, and what the user typed must be left out too.
        let profile = ProfilePlace { measure: self.place.profile.measure, ..ProfilePlace::default() };
        let place = Place { scale: self.place.scale, zoom: self.place.zoom, profile, ..Place::default() };
        Self { tab: self.tab, place, ..Self::default() }
    }

    /// The link with no secret in what the user typed or picked.
    pub fn masked(mut self) -> Self {
        let mut masker = Masker::default();
        let filters = &mut self.place.filters;
        // A search for a secret would find nothing in the masked run.
        filters.tool.take_if(|tool| masker.masked(tool).is_some());
        filters.model.take_if(|model| masker.masked(model).is_some());
        if masker.masked(&self.place.query).is_some() {
            self.place.query.clear();
        }
        self
    }

    /// Where the link scrolls the list to.
    pub fn goal(&self) -> Option<ScrollGoal> {
        match self.top {
            Some(ListTop::Row(top)) => Some(ScrollGoal::Top(top)),
            Some(ListTop::Tail) => Some(ScrollGoal::Tail),
            None => self.place.selected.map(ScrollGoal::Row),
        }
    }
}

impl Tab {
    /// The tabs that are lists of rows.
    #[doc(hidden)]
    pub const LISTS: [Self; 2] = [Self::Trajectory, Self::Waterfall];

    /// The tab's place in [`Self::LISTS`]. The Profile has no list, and goes with the Trajectory's.
    #[doc(hidden)]
    pub fn list_index(self) -> usize {
        usize::from(self == Self::Waterfall)
    }

    /// The rows that the tab lists.
    #[doc(hidden)]
    pub fn shape(self, scale: Scale) -> Shape {
        match (self, scale) {
            (Self::Trajectory | Self::Profile, _) => Shape::TRAJECTORY,
            (Self::Waterfall, Scale::Dispatch) => Shape::DISPATCH,
            (Self::Waterfall, Scale::Clock) => Shape::CLOCK,
        }
    }
}
