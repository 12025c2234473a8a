//! Where an export goes. It is handed on a piece at a time, so that no run is too large to write.

use crate::pace::Pace;
use serde::Serialize;

const PIECE_BYTES: usize = 256 << 10;

pub struct Output<'a> {
    piece: Vec<u8>,
    /// Each piece is whole characters.
    take: &'a mut dyn FnMut(&[u8]),
    pub(super) pace: &'a Pace<'a>,
}

impl<'a> Output<'a> {
    pub fn new(take: &'a mut dyn FnMut(&[u8]), pace: &'a Pace<'a>) -> Self {
        Self { piece: Vec::new(), take, pace }
    }

    pub(super) fn text(&mut self, text: &str) {
        self.piece.extend(text.as_bytes());
        self.flush_from(PIECE_BYTES);
    }

    /// Adds a value as JSON, after some text.
    pub(super) fn value(&mut self, before: &str, value: &impl Serialize) {
        self.piece.extend(before.as_bytes());
        serde_json::to_writer(&mut self.piece, value)
            .expect("these values have only string keys, and a list takes any write");
        self.flush_from(PIECE_BYTES);
    }

    /// Adds the items of a list, with `between` after each comma. They are made as they are written.
    pub(super) async fn list(&mut self, before: &str, between: &str, items: impl Iterator<Item: Serialize>) {
        self.text(before);
        for (place, item) in items.enumerate() {
            self.piece.extend((place > 0).then_some(b','));
            self.value(between, &item);
            if self.piece.is_empty() { self.pace.breathe().await } else { self.pace.tick().await }
        }
    }

    pub(super) fn flush_from(&mut self, size: usize) {
        if self.piece.len() >= size {
            (self.take)(&self.piece);
            self.piece.clear();
        }
    }
}
