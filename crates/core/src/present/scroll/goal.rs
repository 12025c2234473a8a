//! Where a list is asked to scroll.

use super::anchor::ScrollAnchor;
use crate::derive::Key;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU32, Ordering};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScrollGoal {
    Offset(f64),
    /// Anywhere in view.
    Row(Key),
    /// At the top.
    Top(Key),
    /// Where the row is now, whatever is folded or unfolded with this request. A list that follows its tail goes on.
    Still(Key),
    Tail,
    /// Once the run has loaded: its tail if it is unfinished, and otherwise its top.
    TailIfUnfinished,
    Anchor(ScrollAnchor),
}

/// A list's position, as a link holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListTop {
    /// The first row in view.
    Row(Key),
    Tail,
}

/// A request to scroll. Of two requests the later one counts, and each is served once.
#[derive(Clone, Debug, PartialEq)]
pub struct ScrollRequest {
    pub serial: u32,
    pub(super) goal: ScrollGoal,
}

impl From<ScrollGoal> for ScrollRequest {
    fn from(goal: ScrollGoal) -> Self {
        static LAST_SERIAL: AtomicU32 = AtomicU32::new(0);
        let serial = LAST_SERIAL.fetch_add(1, Ordering::Relaxed) + 1;
        Self { serial, goal }
    }
}
