//! Where the user is in a session. All of it goes by keys and instants, so it survives a changed snapshot.

use crate::derive::Key;
use crate::derive::search::Filters;
use crate::snapshot::Interval;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tab {
    #[default]
    Trajectory,
    Waterfall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    Dispatch,
    Clock,
}

/// What stands beside the view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Panel {
    Inspector,
    Time,
    Keys,
    Sessions,
    Export,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Place {
    /// Which of several sessions opened together. `None` is the root.
    pub session: Option<Key>,
    pub tab: Tab,
    /// `None` until the Waterfall first shows the session.
    pub scale: Option<Scale>,
    pub selected: Option<Key>,
    pub zoom: Option<Interval>,
    pub query: String,
    pub filters: Filters,
    pub panel: Option<Panel>,
    /// The turn or call that the time account is of.
    pub scope: Option<Key>,
}

impl Tab {
    pub const ALL: [Self; 2] = [Self::Trajectory, Self::Waterfall];

    pub fn name(self) -> &'static str {
        ["trajectory", "waterfall"][self as usize]
    }
}

impl Scale {
    pub const ALL: [Self; 2] = [Self::Dispatch, Self::Clock];

    pub fn name(self) -> &'static str {
        ["dispatch", "clock"][self as usize]
    }
}

impl Key {
    pub(crate) fn to_text(self) -> String {
        format!("{:016x}", self.0)
    }

    pub(crate) fn from_text(text: &str) -> Option<Self> {
        u64::from_str_radix(text, 16).ok().map(Self)
    }
}
