//! One subagent of a run, shown as if it were a run of its own.

use super::published::SubagentLineage;
use crate::read::RunId;
use crate::snapshot::{NodeId, Revision, Snapshot, SubagentId};
use rustc_hash::FxHashMap;

pub(super) struct SubagentView {
    pub view_id: RunId,
    pub lineage: SubagentLineage,
    pub snapshot: Snapshot,
    /// The subagent in the whole run.
    node: NodeId,
}

/// Which of one run's subagents is shown alone.
#[derive(Default)]
pub(super) struct SubagentViews {
    /// Each subagent keeps its id, so that the user's place in it is still there on coming back.
    view_ids: FxHashMap<SubagentId, RunId>,
    chosen: Option<SubagentId>,
    /// `None` while the run does not have the chosen subagent.
    on_show: Option<SubagentView>,
    /// The run's revision when the chosen subagent was last looked for.
    refreshed_at: Option<Revision>,
}

impl SubagentViews {
    pub fn on_show(&self) -> Option<&SubagentView> {
        self.on_show.as_ref()
    }

    pub fn has_view(&self, view_id: RunId) -> bool {
        self.view_ids.values().any(|known| *known == view_id)
    }

    /// Returns the subagent's id as a run, which is `unused_id` the first time.
    pub fn choose(&mut self, subagent: Option<SubagentId>, unused_id: RunId) -> Option<RunId> {
        if subagent != self.chosen {
            self.chosen = subagent;
            self.refreshed_at = None;
        }
        Some(*self.view_ids.entry(subagent?).or_insert(unused_id))
    }

    pub fn refresh(&mut self, whole: &Snapshot) {
        let is_current = match (self.refreshed_at, &self.on_show) {
            (Some(revision), Some(view)) => !whole.has_changed_within(view.node, revision),
            (revision, _) => revision == Some(whole.revision()),
        };
        self.refreshed_at = Some(whole.revision());
        if !is_current {
            self.on_show = self.extract_chosen(whole);
        }
    }

    fn extract_chosen(&self, whole: &Snapshot) -> Option<SubagentView> {
        let id = self.chosen?;
        let node = whole.find_subagent(id)?;
        let parent = whole.ancestors(node).find_map(|ancestor| whole.subagent_id(ancestor));
        let lineage = SubagentLineage { id, parent };
        Some(SubagentView { view_id: self.view_ids[&id], lineage, snapshot: whole.extract_subagent(node), node })
    }
}
