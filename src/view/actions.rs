//! What the user can do, whether by key or by button.

use super::Session;
use super::browser::{copy_text, yield_to_browser};
use super::place::{Panel, Tab};
use crate::derive::details::{Section, SectionKind};
use crate::derive::row::RowKind;
use crate::derive::search::{Filters, Search};
use crate::derive::{Key, Run};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;

/// The levels at which all rows can be folded at once.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Level {
    Calls,
    Steps,
    Turns,
}

impl Session {
    pub(super) fn is_folded(self, key: Key) -> bool {
        self.folds.read()[usize::from(self.search.read().is_filtering())].contains(&key)
    }

    pub(super) fn change_folds(self, change: impl FnOnce(&mut rustc_hash::FxHashSet<Key>)) {
        change(&mut self.folds.write()[usize::from(self.search.read_untracked().is_filtering())]);
    }

    pub(super) fn toggle_fold(self, key: Key) {
        self.change_folds(|folds| {
            if !folds.remove(&key) {
                folds.insert(key);
            }
        });
    }

    pub(super) fn fold_all(self, level: Level) {
        let keys = |run: Run| {
            let is_of_level = |id: &&crate::snapshot::NodeId| match level {
                Level::Calls => run.node(**id).dispatches(),
                Level::Steps => RowKind::of(run, **id) == RowKind::Group,
                Level::Turns => run.node(**id).links.parent.is_none(),
            };
            let parents = run.outline().order().iter().filter(|id| run.node(**id).links.first_child.is_some());
            parents.filter(is_of_level).map(|id| run.outline()[*id].key).collect::<Vec<_>>()
        };
        let keys = untrack(|| self.with_run(keys));
        self.change_folds(|folds| folds.extend(keys));
    }

    /// Goes to a row that the user asked for, and drops the filters if they hide it.
    pub(crate) fn go_to(self, key: Key) {
        let is_filtered_out = |run: Run, id| {
            let (search, row) = (self.search.read(), &run.outline()[id]);
            let hits = search.positions(run);
            let next = hits.get(hits.partition_point(|hit| *hit < row.position));
            search.is_filtering() && next.is_none_or(|hit| *hit >= row.end)
        };
        if untrack(|| self.with_node(Some(key), is_filtered_out)) == Some(true) {
            self.place.write().filters = Filters::default();
            // At once, so that the unfolding and scrolling act on the whole list.
            self.search.set(Search::new(&self.place.read_untracked().query, Filters::default()));
        }
        self.unfold_to(key);
    }

    /// Selects a row, unfolds what hides it, and scrolls to it.
    pub(super) fn unfold_to(self, key: Key) {
        let folded_above = |run: Run, id| {
            run.snapshot.ancestors(id).map(|id| run.outline()[id].key).filter(|key| self.is_folded(*key)).collect()
        };
        let folded: Vec<Key> = untrack(|| self.with_node(Some(key), folded_above)).unwrap_or_default();
        for key in folded {
            self.toggle_fold(key);
        }
        self.select(key);
    }

    pub(super) fn select(self, key: Key) {
        self.place.write().selected = Some(key);
        self.reveal.update(|(serial, target)| (*serial, *target) = (*serial + 1, Some(key)));
    }

    /// Goes to the next of some positions after the selection, or the one before it, and wraps round.
    fn go_along(self, forwards: bool, positions: impl FnOnce(Run, &mut dyn FnMut(&[u32]))) {
        let mut target = None;
        untrack(|| {
            self.with_run(|run| {
                let here =
                    self.selected.get().and_then(|key| run.outline().find(key)).map(|id| run.outline()[id].position);
                positions(run, &mut |positions| {
                    let next = if forwards {
                        positions
                            .get(positions.partition_point(|position| Some(*position) <= here))
                            .or(positions.first())
                    } else {
                        positions[..positions.partition_point(|position| Some(*position) < here)]
                            .last()
                            .or(positions.last())
                    };
                    target = next.map(|position| run.outline()[run.outline().at(*position)].key);
                });
            });
        });
        if let Some(key) = target {
            self.go_to(key);
            self.inspect();
        }
    }

    /// If the search is still going through a large log, this waits for it.
    pub(super) fn go_to_hit(self, forwards: bool) {
        spawn_local(async move {
            let is_waiting =
                || self.search.try_with_untracked(|search| untrack(|| self.with_run(|run| !search.is_done(run))));
            while is_waiting() == Some(true) && !self.live.get_untracked() {
                yield_to_browser().await;
            }
            if !self.search.is_disposed() {
                self.go_along(forwards, |run, visit| visit(self.search.read().positions(run)));
            }
        });
    }

    pub(super) fn go_to_failure(self, forwards: bool) {
        if untrack(|| self.with_run(|run| run.outline().failures().is_empty())) {
            self.announce(("Nothing failed.", "没有失败。"));
        }
        self.go_along(forwards, |run, visit| visit(run.outline().failures()));
    }

    /// Opens the inspector, unless the time account is open: that follows the selection too.
    pub(super) fn inspect(self) {
        self.place
            .update(|place| place.panel = place.panel.filter(|panel| *panel == Panel::Time).or(Some(Panel::Inspector)));
    }

    pub(super) fn toggle_panel(self, panel: Panel) {
        match self.place.get_untracked().panel {
            Some(open) if open == panel => self.close_panel(),
            _ if panel == Panel::Time => super::panel::open_account(self),
            _ => self.place.write().panel = Some(panel),
        }
    }

    pub(super) fn close_panel(self) {
        self.place.write().panel = None;
        self.focus("[role=tree]");
    }

    pub(super) fn show_tab(self, tab: Tab) {
        let selected = self.selected.get_untracked().filter(|_| self.place.read_untracked().tab != tab);
        self.place.write().tab = tab;
        selected.into_iter().for_each(|key| self.select(key));
    }

    /// Focuses a part of the view, which may be about to be drawn. Until then the frame takes the keys.
    pub(crate) fn focus(self, selector: &'static str) {
        let Some(frame) = self.frame.try_get_value().flatten() else { return };
        let focus = move || {
            let target = frame.query_selector(selector).ok().flatten().map(JsCast::unchecked_into::<HtmlElement>);
            drop(target.as_ref().unwrap_or(&frame).focus());
        };
        focus();
        spawn_local(async move {
            // Effects run as microtasks, so a few of those later the view is drawn and no key has come between.
            for _ in 0..8 {
                leptos::task::tick().await;
            }
            focus();
        });
    }

    pub(super) fn copy_section(self, kinds: &[SectionKind]) {
        let sections = untrack(|| self.with_node(self.selected.get(), Section::all_of)).unwrap_or_default();
        match sections.iter().find(|section| kinds.contains(&section.kind)) {
            Some(section) => self.copy(&section.as_logged()),
            None => self.announce(("There is nothing to copy.", "没有可复制的内容。")),
        }
    }

    pub(super) fn copy(self, text: &str) {
        let copied = copy_text(text);
        spawn_local(async move {
            self.announce(if copied.await {
                ("Copied", "已复制")
            } else {
                ("The browser refused to copy.", "浏览器拒绝了复制操作。")
            })
        });
    }

    pub(crate) fn announce(self, words: super::controls::Words) {
        self.announcement.try_set(Some(words));
    }
}
