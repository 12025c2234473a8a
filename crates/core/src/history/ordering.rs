//! The order in which logs are listed.

use super::copies::LogFile;
use std::cmp::Reverse;

/// A log's index, with that of the log that it is listed under.
#[derive(Clone, Copy)]
pub(super) struct OrderedLog {
    pub index: usize,
    /// `None` also where its parent would close a circle.
    pub parent: Option<usize>,
}

/// The newest log that has no parent here comes first, and each child after its parent, oldest first.
pub(super) fn listing_order(logs: &[LogFile], parents: &[Option<usize>]) -> Vec<OrderedLog> {
    let mut oldest_first: Vec<usize> = (0..logs.len()).rev().collect();
    oldest_first.sort_by_key(|index| logs[*index].head.created);
    let children = child_stacks(logs, parents, &oldest_first);
    let mut stack = initial_stack(logs, parents, &oldest_first);
    let mut order = Vec::new();
    let mut is_listed = vec![false; logs.len()];
    while let Some(log) = stack.pop() {
        if is_listed[log.index] {
            continue;
        }
        is_listed[log.index] = true;
        for &child in &children[log.index] {
            stack.push(OrderedLog { index: child, parent: Some(log.index) });
        }
        order.push(log);
    }
    order
}

/// The children of each log. The one to list first is last.
fn child_stacks(logs: &[LogFile], parents: &[Option<usize>], oldest_first: &[usize]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); logs.len()];
    for &index in oldest_first.iter().rev() {
        if let Some(parent) = parents[index] {
            children[parent].push(index);
        }
    }
    // Fragments come before child sessions, and those of one age are read in the order given.
    for siblings in &mut children {
        siblings.sort_by_key(|&index| {
            let head = &logs[index].head;
            head.is_fragment.then_some(Reverse((head.created, index)))
        });
    }
    children
}

/// The roots are on top. Every log lies beneath them too, because sessions that name each other as parents have no
/// root. Those sessions come last, and each is listed once.
fn initial_stack(logs: &[LogFile], parents: &[Option<usize>], oldest_first: &[usize]) -> Vec<OrderedLog> {
    let fragments = oldest_first.iter().filter(|index| logs[**index].head.is_fragment);
    let sessions = oldest_first.iter().filter(|index| !logs[**index].head.is_fragment);
    let roots = oldest_first.iter().filter(|index| parents[**index].is_none());
    fragments.chain(sessions).chain(roots).map(|&index| OrderedLog { index, parent: None }).collect()
}
