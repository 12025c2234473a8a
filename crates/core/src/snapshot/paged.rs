use std::ops::{Index, IndexMut};
use std::sync::Arc;

const PAGE: usize = 1024;

/// A list that grows a page at a time. A `Vec` of a million nodes would copy itself and briefly need thrice its size.
/// Clones share each page until one of them changes it.
#[derive(Clone)]
pub struct Paged<T> {
    pages: Vec<Arc<Vec<T>>>,
    length: usize,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), length: 0 }
    }
}

impl<T: Clone> Paged<T> {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn push(&mut self, item: T) {
        if self.length.is_multiple_of(PAGE) {
            self.pages.push(Arc::new(Vec::with_capacity(if self.length == 0 { 0 } else { PAGE })));
        }
        Arc::make_mut(&mut self.pages[self.length / PAGE]).push(item);
        self.length += 1;
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for Paged<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE]
    }
}
