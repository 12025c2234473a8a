use std::ops::{Index, IndexMut};

const PAGE: usize = 1024;

/// A list that grows a page at a time. A `Vec` of a million nodes would copy itself and briefly need thrice its size.
#[derive(Clone)]
pub(crate) struct Paged<T> {
    pages: Vec<Vec<T>>,
    length: usize,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), length: 0 }
    }
}

impl<T> Paged<T> {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn push(&mut self, item: T) {
        if self.length.is_multiple_of(PAGE) {
            self.pages.push(Vec::with_capacity(if self.length == 0 { 0 } else { PAGE }));
        }
        self.pages[self.length / PAGE].push(item);
        self.length += 1;
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<T> IndexMut<usize> for Paged<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.pages[index / PAGE][index % PAGE]
    }
}
