//! A list that is cheap to grow and to clone, however long it is.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

const PAGE_LENGTH: usize = 1024;

/// A list that grows a page at a time. A `Vec` of a million nodes would copy itself and briefly need thrice its size.
/// Clones share each page until one of them changes it.
#[derive(Clone)]
pub struct PagedVec<T> {
    pages: Vec<Arc<Vec<T>>>,
    length: usize,
}

impl<T> Default for PagedVec<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), length: 0 }
    }
}

impl<T: Clone> PagedVec<T> {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn push(&mut self, item: T) {
        if self.length.is_multiple_of(PAGE_LENGTH) {
            // The first page grows as it fills, so that a short list stays small.
            let capacity = if self.pages.is_empty() { 0 } else { PAGE_LENGTH };
            self.pages.push(Arc::new(Vec::with_capacity(capacity)));
        }
        let page = Arc::make_mut(&mut self.pages[self.length / PAGE_LENGTH]);
        page.push(item);
        self.length += 1;
    }
}

impl<T> Index<usize> for PagedVec<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE_LENGTH][index % PAGE_LENGTH]
    }
}

impl<T: Clone> IndexMut<usize> for PagedVec<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let page = Arc::make_mut(&mut self.pages[index / PAGE_LENGTH]);
        &mut page[index % PAGE_LENGTH]
    }
}
