//! Memos for values that are too large to compare.

use leptos::prelude::*;
use std::sync::Arc;

/// A memo whose value is brought up to date in place, at a cost that follows the change.
pub(super) fn incremental_memo<T: Default + Send + Sync + 'static>(
    update: impl Fn(&mut T) + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new_owning(move |last: Option<T>| {
        let mut value = last.unwrap_or_default();
        update(&mut value);
        let has_changed = true;
        (value, has_changed)
    })
}

/// A memo that changes only when it points to another allocation.
pub fn pointer_memo<T: Send + Sync + 'static>(
    read: impl Fn() -> Option<Arc<T>> + Send + Sync + 'static,
) -> Memo<Option<Arc<T>>> {
    Memo::new_with_compare(move |_| read(), |old, new| old.map(pointer_of) != new.map(pointer_of))
}

fn pointer_of<T>(value: &Option<Arc<T>>) -> Option<*const T> {
    value.as_ref().map(Arc::as_ptr)
}
