//! Which rows are in view. The place is held by a row's key, so nothing moves when rows come or go above it.

mod anchor;

pub use anchor::{Anchor, ROW_HEIGHT, RowInView};

use super::lane::within;
use super::list_geometry::ListGeometry;
use super::listed::Listed;
use crate::derive::{Key, Shape};
use crate::read::RunId;
use crate::snapshot::Revision;
use std::sync::atomic::{AtomicU32, Ordering};

/// Where a list is asked to scroll.
#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Offset(f64),
    /// Anywhere in view.
    Row(Key),
    /// At the top.
    Top(Key),
    Tail,
    Anchor(Anchor),
}

/// Of two requests the later one counts, and each is served once.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub serial: u32,
    goal: Goal,
}

impl From<Goal> for Request {
    fn from(goal: Goal) -> Self {
        static LAST: AtomicU32 = AtomicU32::new(0);
        Self { serial: LAST.fetch_add(1, Ordering::Relaxed) + 1, goal }
    }
}

/// All that a window depends on, besides its list.
pub struct Conditions {
    pub run: RunId,
    pub height: f64,
    pub request: Option<Request>,
    pub is_live: bool,
    pub selected: Option<Key>,
}

/// One row of the DOM. It keeps its row while that is drawn. On a jump it is given another, which is cheaper than a new one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub number: usize,
    pub key: Key,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Window {
    pub anchor: Anchor,
    pub length: usize,
    pub slots: Vec<Slot>,
    /// The turn whose header has scrolled out above.
    pub turn: Option<Key>,
    height: f64,
    run: RunId,
    revision: Revision,
    served: u32,
}

impl Window {
    /// The window that follows this one.
    pub fn next(&self, list: Listed, now: Conditions) -> Self {
        if self.run != now.run {
            return Self { run: now.run, slots: self.slots.clone(), ..Self::default() }.next(list, now);
        }
        if now.height == 0.0 {
            return Self { length: list.len(), slots: Vec::new(), ..self.clone() };
        }
        let furthest = geometry_of(list.len(), now.height, 0.0).furthest_offset();
        let reveal = |row: usize| revealing(row as f64 * ROW_HEIGHT, self.anchor.kept_in(list, false), now.height);
        // A row that a link names may not have been read yet, so the request stands until it has.
        let asked = now.request.as_ref().filter(|request| request.serial > self.served).and_then(|request| {
            let offset = match &request.goal {
                Goal::Offset(offset) => *offset,
                Goal::Row(key) => reveal(list.nearest(*key)?),
                Goal::Top(key) => list.nearest(*key)? as f64 * ROW_HEIGHT,
                Goal::Tail => furthest,
                Goal::Anchor(anchor) => anchor.kept_in(list, false),
            };
            Some((offset, request.serial))
        });
        let has_changed = self.revision != list.run.snapshot.revision();
        let wants_tail = now.is_live || now.request.is_some_and(|request| request.goal == Goal::Tail);
        // A panel that opens beneath the list must not push the selected row out of sight.
        let squeezed =
            now.selected.filter(|key| now.height < self.height && self.shows(*key)).and_then(|key| list.row_of(key));
        let offset = match (asked, squeezed) {
            (Some((offset, _)), _) => offset,
            (_, Some(row)) => reveal(row),
            _ if wants_tail && has_changed && (self.anchor.is_at_end || self.anchor.rows.is_empty()) => furthest,
            _ => self
                .anchor
                .with_first(now.selected.filter(|_| list.len() != self.length && !has_changed))
                .kept_in(list, has_changed),
        };
        let offset = within(offset, 0.0, furthest);
        let outline = list.run.outline();
        let geometry = geometry_of(list.len(), now.height, offset);
        let in_view = geometry.rows_in_view();
        let describe = |row| {
            list.node_at(row).map(|id| RowInView {
                key: outline[id].key,
                row,
                is_cell: outline[id].shape.has(Shape::NUMBERED),
            })
        };
        let drawn = geometry.drawn_rows();
        let top = list.node_at(in_view.start).filter(|top| outline[*top].turn != *top);
        Self {
            anchor: Anchor { offset, rows: in_view.map_while(describe).collect(), is_at_end: offset >= furthest - 2.0 },
            length: list.len(),
            slots: self.slots_for(&drawn.map_while(|row| list.key_at(row)).collect::<Vec<_>>()),
            turn: top.map(|top| outline[outline[top].turn].key),
            height: now.height,
            run: now.run,
            revision: list.run.snapshot.revision(),
            served: asked.map_or(self.served, |(_, serial)| serial),
        }
    }

    fn slots_for(&self, keys: &[Key]) -> Vec<Slot> {
        let unused = self.slots.iter().map(|slot| slot.number + 1).max().unwrap_or(0)..;
        let left: Vec<_> = self.slots.iter().filter(|slot| !keys.contains(&slot.key)).map(|slot| slot.number).collect();
        // Taking a row from one end to the other moves all those between, so it pays only on a jump.
        let is_jump = left.len() * 2 > self.slots.len();
        let mut free = left.into_iter().filter(|_| is_jump).chain(unused);
        let slot = |key: &Key| {
            let kept = self.slots.iter().find(|slot| slot.key == *key).map(|slot| slot.number);
            Some(Slot { number: kept.or_else(|| free.next())?, key: *key })
        };
        keys.iter().filter_map(slot).collect()
    }

    pub fn shows(&self, key: Key) -> bool {
        self.anchor.rows.iter().any(|row| row.key == key)
    }

    /// The first row that is wholly in view.
    pub fn top_row(&self) -> usize {
        (self.anchor.offset / ROW_HEIGHT).ceil() as usize
    }

    /// The row to put at the top to come back here. `None` at either end, where a list goes by itself.
    pub fn top_key(&self, is_live: bool) -> Option<Key> {
        let row = self.anchor.rows.iter().find(|row| row.row == self.top_row());
        row.filter(|row| row.row > 0 && !(is_live && self.anchor.is_at_end)).map(|row| row.key)
    }

    /// How many rows a page key moves by.
    pub fn page(&self) -> isize {
        self.anchor.rows.len().saturating_sub(2).max(1) as isize
    }

    pub fn geometry(&self) -> ListGeometry {
        geometry_of(self.length, self.height, self.anchor.offset)
    }
}

fn geometry_of(row_count: usize, viewport_height: f64, offset: f64) -> ListGeometry {
    ListGeometry { row_count, row_height: ROW_HEIGHT, viewport_height, lead: 0.0, offset }
}

/// The offset that shows a row: the least move if it is near, else a third of the way down.
fn revealing(top: f64, offset: f64, height: f64) -> f64 {
    // The sticky turn header covers one row.
    let least = offset.max(top + ROW_HEIGHT - height).min(top - ROW_HEIGHT);
    if (least - offset).abs() <= 3.0 * ROW_HEIGHT {
        least
    } else {
        top - (height / 3.0 / ROW_HEIGHT).floor().max(1.0) * ROW_HEIGHT
    }
}
