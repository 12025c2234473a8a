//! The flame graph: a row of boxes for each level of the tree, with the root at the top.

use super::words::{amount_text, branch_label, percent};
use crate::derive::profile::{Branch, BranchLimits, FrameId, FrameKey, FrameKind, ProfileMeasure, Tree};
use crate::phrase::{Language, say};

const LEVELS: usize = 6;
const MOST_CHILDREN: usize = 40;
/// Narrower boxes are drawn as one.
const NARROWEST_SHARE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct FlameBox {
    /// What a press zooms to. A box that is no frame leads to its parent.
    pub key: FrameKey,
    pub level: usize,
    /// As shares of the graph's width.
    pub left: f64,
    pub width: f64,
    pub name: String,
    pub amount: String,
    pub title: String,
    /// The kind that gives the box its colour.
    pub colour: FrameKind,
    pub is_estimate: bool,
}

/// The boxes beneath a frame, which has the whole width. That frame has none.
pub fn flame_boxes(tree: &Tree, top: FrameId, measure: ProfileMeasure, language: Language) -> Vec<FlameBox> {
    let top_value = tree.total(top, measure).value;
    let limits = BranchLimits { depth: LEVELS, children: MOST_CHILDREN, smallest: top_value * NARROWEST_SHARE };
    let mut painter = FlamePainter { tree, measure, language, top_value, boxes: Vec::new() };
    painter.add_children(&tree.branch(top, measure, limits), 0, 0.0);
    painter.boxes
}

/// A target, and what is left over beside some targets, has the colour of its group.
pub(super) fn colour_of(branch: &Branch) -> FrameKind {
    match (branch.kind, branch.parent_kind) {
        (FrameKind::Target | FrameKind::Own | FrameKind::More, Some(parent)) | (_, Some(parent @ FrameKind::Setup)) => {
            parent
        }
        (kind, _) => kind,
    }
}

struct FlamePainter<'a> {
    tree: &'a Tree,
    measure: ProfileMeasure,
    language: Language,
    top_value: f64,
    boxes: Vec<FlameBox>,
}

impl FlamePainter<'_> {
    fn add_children(&mut self, parent: &Branch, level: usize, mut left: f64) {
        for branch in &parent.children {
            let width = branch.amount.value / self.top_value;
            let name = branch_label(branch, self.language);
            let amount = amount_text(branch.amount, self.measure);
            let share = percent(branch.amount.value / self.tree.total(FrameId::ROOT, self.measure).value);
            let estimated =
                if branch.amount.is_estimate { self.language.pick(", estimated", "，估计值") } else { "" };
            self.boxes.push(FlameBox {
                key: if branch.frame.is_some() { branch.key } else { parent.key },
                level,
                left,
                width,
                title: say!(
                    self.language,
                    "{name}: {amount}, {share}{estimated}",
                    "{name}：{amount}，{share}{estimated}"
                ),
                name: name_in_box(branch, &name).into(),
                amount,
                colour: colour_of(branch),
                is_estimate: branch.amount.is_estimate,
            });
            if width >= NARROWEST_SHARE {
                self.add_children(branch, level + 1, left);
            }
            left += width;
        }
    }
}

/// A box is narrow, so a file goes by its name alone.
fn name_in_box<'a>(branch: &Branch, name: &'a str) -> &'a str {
    let is_one_file = matches!(branch.parent_kind, Some(FrameKind::Read | FrameKind::Edit)) && !name.contains(", ");
    if is_one_file { name.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(name) } else { name }
}
