//! The state of the view, as far as it bears on one row.

use crate::derive::Key;
use crate::derive::search::Search;
use crate::present::row_lookup::RowLookup;
use crate::snapshot::NodeId;
use rustc_hash::FxHashSet;

/// What the user has done to the run, which a cell is described against.
#[derive(Clone, Copy)]
pub struct CellContext<'a> {
    pub folds: &'a FxHashSet<Key>,
    pub selected: Option<Key>,
    pub is_on_chain: bool,
    pub is_lit: bool,
    /// The row stands above the list, away from the rows beneath it.
    pub is_sticky: bool,
    pub hits: &'a Search,
}

/// What the user has done to one row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RowFlags {
    pub is_folded: bool,
    pub is_selected: bool,
    pub is_on_chain: bool,
    pub is_lit: bool,
}

impl RowFlags {
    pub(super) fn of(list: RowLookup, id: NodeId, context: CellContext) -> Self {
        let selected_row = context.selected.and_then(|selected| list.node_showing(selected));
        Self {
            is_folded: context.folds.contains(&list.run.outline()[id].key),
            is_selected: selected_row == Some(id),
            is_on_chain: context.is_on_chain,
            is_lit: context.is_lit,
        }
    }
}
