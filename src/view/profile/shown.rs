//! What is on show of a profile.

use std::sync::Arc;
use sublane_core::derive::profile::{BranchLimits, FrameId, FrameKey, ProfileMeasure, Tree};
use sublane_core::derive::totals::Totals;
use sublane_core::phrase::Language;
use sublane_core::present::profile::{amount_text, branch_label, percent, total_text};

#[derive(Clone)]
pub struct ShownTree {
    pub tree: Arc<Tree>,
    pub totals: Totals,
    pub measure: ProfileMeasure,
    /// The frame that is zoomed to.
    pub top: FrameId,
}

impl ShownTree {
    /// A frame that has nothing in the measure gives way to the nearest around it that has.
    pub fn new(tree: Arc<Tree>, totals: Totals, measure: ProfileMeasure, wanted: FrameKey) -> Self {
        let wanted = tree.frames.find(wanted).unwrap_or(FrameId::ROOT);
        let top = tree.frames.outwards(wanted).find(|frame| tree.total(*frame, measure).value > 0.0);
        Self { top: top.unwrap_or(FrameId::ROOT), tree, totals, measure }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tree.total(FrameId::ROOT, self.measure).value == 0.0
    }

    /// The top's amount, with its share if it is not the root.
    pub(super) fn top_figure(&self) -> String {
        if self.top == FrameId::ROOT {
            return total_text(&self.totals, self.measure);
        }
        let amount = self.tree.total(self.top, self.measure);
        let share = amount.value / self.tree.total(FrameId::ROOT, self.measure).value;
        format!("{} · {}", amount_text(amount, self.measure), percent(share))
    }

    pub(super) fn name_of(&self, frame: FrameId, language: Language) -> String {
        let without_children = BranchLimits { depth: 0, children: 0, smallest: 0.0 };
        branch_label(&self.tree.branch(frame, self.measure, without_children), language)
    }
}

impl PartialEq for ShownTree {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tree, &other.tree) && self.measure == other.measure && self.top == other.top
    }
}
