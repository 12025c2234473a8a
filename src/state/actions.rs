//! What the user can do to a session's folds, filters, tabs, panels and prices, whether by key or by button.

use super::view_state::{FoldedRows, ViewState};
use leptos::prelude::*;
use sublane_core::Error;
use sublane_core::derive::cost::Prices;
use sublane_core::derive::search::Filters;
use sublane_core::derive::{Key, Run};
use sublane_core::export::{Export, ExportKind};
use sublane_core::phrase::Language;
use sublane_core::present::commands::FoldLevel;
use sublane_core::present::details::has_account;
use sublane_core::present::place::Panel;
use sublane_core::present::row::RowKind;
use sublane_core::read::source::{File, WHOLE};
use sublane_core::secrets::Secrets;
use sublane_core::snapshot::{Body, NodeId};

impl ViewState {
    pub fn toggle_fold(self, key: Key) {
        self.update_folds(|folds| {
            let was_folded = folds.remove(&key);
            if !was_folded {
                folds.insert(key);
            }
        });
    }

    pub fn fold_all(self, level: FoldLevel) {
        let keys = self.run.with(|run| foldable_keys(run, level));
        self.update_folds(|folds| folds.extend(keys));
    }

    pub fn unfold_all(self) {
        self.update_folded_rows(|folded| *folded = FoldedRows::default());
    }

    /// Unfolds every row above this one in the tree.
    pub fn unfold_to(self, key: Key) {
        let ancestors = self.run.with_node(Some(key), ancestor_keys).unwrap_or_default();
        self.update_folds(|folds| {
            for ancestor in ancestors {
                folds.remove(&ancestor);
            }
        });
    }

    pub fn update_filters(self, change: impl FnOnce(&mut Filters)) {
        self.update_place(|place| change(&mut place.filters));
        self.update_folded_rows(|folded| folded.folds_under_filter.clear());
    }

    /// Opens the inspector, unless a panel is open that follows the selection too.
    pub fn inspect(self) {
        self.update_place(|place| {
            if !matches!(place.panel, Some(Panel::Time | Panel::Tokens)) {
                place.panel = Some(Panel::Inspector);
            }
        });
    }

    pub fn open_panel(self, panel: Option<Panel>) {
        let selected_scope = self.selected_scope();
        self.update_place(|place| {
            place.panel = panel;
            place.scope = if panel == Some(Panel::Time) { selected_scope } else { None };
        });
    }

    /// The selected row, if it can have a time account.
    pub fn selected_scope(self) -> Option<Key> {
        let selected = self.selected.get()?;
        let can_have_account = self.run.with_node(Some(selected), has_account)?;
        can_have_account.then_some(selected)
    }

    pub fn set_prices(self, json: Option<&str>) -> Result<(), Error> {
        let prices = Prices::with_users_table(json.map(str::as_bytes))?;
        self.prices.try_set(prices);
        Ok(())
    }

    /// Returns the table. One that is refused leaves the prices as they were, and a message says why.
    pub async fn read_prices(self, file: File) -> Option<Vec<u8>> {
        match prices_in(&file).await {
            Ok((prices, table)) => {
                self.prices.try_set(prices);
                Some(table)
            }
            Err(error) => {
                self.run.loader().set_refusal(Some(error.about(&file.path)));
                None
            }
        }
    }

    /// What becomes of this run's secrets in what the user exports, or copies as Markdown.
    pub fn secrets(self) -> Secrets {
        Secrets::kept_if(self.unmasked_run.get() == Some(self.run.id.get()))
    }

    pub fn set_secrets(self, secrets: Secrets) {
        let run = self.run.id.get_untracked();
        self.unmasked_run.set((secrets == Secrets::Kept).then_some(run));
    }

    /// A picture is exported on the scale on show.
    pub fn export_of(self, kind: ExportKind, language: Language) -> Export {
        let is_disposed = self.tab.try_get_untracked().is_none();
        let scale = if is_disposed { None } else { untrack(|| self.chosen_scale()) };
        Export::of_kind(kind, None, scale, language)
    }
}

/// The rows of a level that have rows beneath them.
fn foldable_keys(run: Run, level: FoldLevel) -> Vec<Key> {
    let mut keys = Vec::new();
    for &id in run.outline().order() {
        let has_children = run.node(id).links.first_child.is_some();
        if has_children && is_of_level(run, id, level) {
            keys.push(run.outline()[id].key);
        }
    }
    keys
}

fn is_of_level(run: Run, id: NodeId, level: FoldLevel) -> bool {
    match level {
        FoldLevel::Calls => run.node(id).can_have_sub_calls(),
        FoldLevel::Steps => matches!(run.node(id).body, Body::Step { .. }),
        FoldLevel::Turns => RowKind::of(run, id) == RowKind::Turn,
    }
}

fn ancestor_keys(run: Run, id: NodeId) -> Vec<Key> {
    run.snapshot.ancestors(id).map(|ancestor| run.outline()[ancestor].key).collect()
}

/// The prices, and the table as it was written.
async fn prices_in(file: &File) -> Result<(Prices, Vec<u8>), Error> {
    let pieces = file.source.open(WHOLE).await?;
    let json = pieces.into_bytes().await?;
    Ok((Prices::parse(&json)?, json))
}
