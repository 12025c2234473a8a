//! Which row each element of the DOM draws.

use crate::derive::Key;

/// One row element of the DOM. A slot keeps its row while that row is drawn. On a jump the slot is given another row,
/// which is cheaper than making a new element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowSlot {
    pub number: usize,
    pub key: Key,
}

/// The slots that draw `keys`, given those that drew the last rows.
pub(super) fn slots_for(last: &[RowSlot], keys: &[Key]) -> Vec<RowSlot> {
    let vacated_slots = last.iter().filter(|slot| !keys.contains(&slot.key));
    let mut reusable: Vec<usize> = vacated_slots.map(|slot| slot.number).collect();
    // Reusing an element from the other end of the list makes the DOM move all those between, so elements are
    // reused only on a jump.
    let is_jump = reusable.len() * 2 > last.len();
    if !is_jump {
        reusable.clear();
    }
    let first_unused = last.iter().map(|slot| slot.number + 1).max().unwrap_or(0);
    let mut free_numbers = reusable.into_iter().chain(first_unused..);
    let slot_for = |key: &Key| {
        let number = match last.iter().find(|slot| slot.key == *key) {
            Some(slot) => slot.number,
            None => free_numbers.next()?,
        };
        Some(RowSlot { number, key: *key })
    };
    keys.iter().filter_map(slot_for).collect()
}
