//! Writes a JSON object without the fields that say nothing.

use crate::snapshot::Instant;
use serde::Serialize;
use serde::ser::SerializeMap;

pub(super) struct SparseObject<M> {
    map: M,
}

impl<M: SerializeMap> SparseObject<M> {
    pub fn new(map: M) -> Self {
        Self { map }
    }

    pub fn put(&mut self, name: &str, value: impl Serialize) -> Result<(), M::Error> {
        self.map.serialize_entry(name, &value)
    }

    pub fn optional(&mut self, name: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
        match value {
            Some(value) => self.put(name, value),
            None => Ok(()),
        }
    }

    pub fn flag(&mut self, name: &str, is_set: bool) -> Result<(), M::Error> {
        if is_set { self.put(name, true) } else { Ok(()) }
    }

    pub fn positive<N: Serialize + Default + PartialOrd>(&mut self, name: &str, number: N) -> Result<(), M::Error> {
        if number > N::default() { self.put(name, number) } else { Ok(()) }
    }

    pub fn list(&mut self, name: &str, items: impl Iterator<Item: Serialize>) -> Result<(), M::Error> {
        let items: Vec<_> = items.collect();
        if items.is_empty() { Ok(()) } else { self.put(name, items) }
    }

    /// Nanoseconds since 1970, quoted because they are past what JavaScript's numbers hold.
    pub fn stamp(&mut self, name: &str, instant: Option<Instant>) -> Result<(), M::Error> {
        self.optional(name, instant.map(|instant| instant.nanoseconds().to_string()))
    }

    pub fn end(self) -> Result<M::Ok, M::Error> {
        self.map.end()
    }
}
