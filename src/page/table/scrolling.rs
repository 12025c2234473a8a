//! Keeps the table's scroll position while its rows change, and across a reload.

use super::source::TableSource;
use super::storage;
use crate::page::virtual_rows::{TABLE_ROW_HEIGHT, VirtualRows};
use leptos::prelude::*;
use sublane::state::timing::Task;
use sublane_core::present::table::{TableChoices, TableLine};

struct ChoicesAndLines {
    choices: TableChoices,
    lines: Vec<TableLine>,
}

/// Rows that arrive above those in view do not move them. A new sort, filter or search begins at the top.
pub(super) fn keep_rows_still(rows: VirtualRows, choices: RwSignal<TableChoices>, lines: Memo<Vec<TableLine>>) {
    let on_change = move |new: &ChoicesAndLines, old: Option<&ChoicesAndLines>, _| {
        let Some(old) = old else { return };
        if new.choices != old.choices {
            rows.offset.set(0.0);
            return;
        }
        let offset = rows.offset.get_untracked();
        let old_index = (offset / TABLE_ROW_HEIGHT) as usize;
        if offset > 0.0
            && let Some(top_line) = old.lines.get(old_index)
            && let Some(new_index) = new.lines.iter().position(|line| line.is_same_as(top_line))
            && new_index != old_index
        {
            let rows_moved = new_index as f64 - old_index as f64;
            rows.offset.set(offset + rows_moved * TABLE_ROW_HEIGHT);
        }
    };
    Effect::watch(move || ChoicesAndLines { choices: choices.get(), lines: lines.get() }, on_change, true);
}

/// After a reload the table scrolls to where it was, once all its rows are here, unless it has been scrolled since.
pub(super) fn keep_offset_across_reloads(rows: VirtualRows, source: TableSource) {
    let offset_to_restore = StoredValue::new(storage::load::<f64>(storage::OFFSET_KEY));
    Effect::new(move |_: Option<Option<Task>>| {
        let is_ready = source.has_all_rows() && rows.geometry.get().viewport_height > 0.0 && !source.is_local();
        let offset = offset_to_restore.get_value()?;
        is_ready.then(|| Task::after_paint(move || rows.offset.set(offset)))
    });
    let offset = Memo::new(move |_| rows.offset.get());
    let save_offset = move |offset: &f64, _: Option<&f64>, _| {
        offset_to_restore.set_value(None);
        if !source.is_local_untracked() {
            storage::save(storage::OFFSET_KEY, offset);
        }
    };
    Effect::watch(move || offset.get(), save_offset, false);
}
