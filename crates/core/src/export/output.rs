//! Where an export goes. The text is handed on a piece at a time, so that no run is too large to write.

use crate::pace::Pace;
use serde::Serialize;

const PIECE_BYTES: usize = 256 << 10;

pub(super) struct ExportOutput<'a> {
    buffer: Vec<u8>,
    /// Each piece is whole characters.
    on_piece: &'a mut dyn FnMut(&[u8]),
    pub pace: &'a Pace<'a>,
}

impl<'a> ExportOutput<'a> {
    pub fn new(on_piece: &'a mut dyn FnMut(&[u8]), pace: &'a Pace<'a>) -> Self {
        Self { buffer: Vec::new(), on_piece, pace }
    }

    pub fn text(&mut self, text: &str) {
        self.buffer.extend(text.as_bytes());
        self.flush_if_full();
    }

    /// Adds a value as JSON, after some text.
    pub fn value(&mut self, before: &str, value: &impl Serialize) {
        self.buffer.extend(before.as_bytes());
        serde_json::to_writer(&mut self.buffer, value)
            .expect("these values have only string keys, and a list takes any write");
        self.flush_if_full();
    }

    /// Adds the items of a list, after some text. Each item is made only when it is written.
    pub async fn list(&mut self, before: &str, before_each: &str, items: impl Iterator<Item: Serialize>) {
        self.text(before);
        for (index, item) in items.enumerate() {
            if index > 0 {
                self.buffer.push(b',');
            }
            self.value(before_each, &item);
            let was_flushed = self.buffer.is_empty();
            if was_flushed {
                self.pace.pause_if_due().await;
            } else {
                self.pace.tick().await;
            }
        }
    }

    pub fn flush(&mut self) {
        (self.on_piece)(&self.buffer);
        self.buffer.clear();
    }

    fn flush_if_full(&mut self) {
        if self.buffer.len() >= PIECE_BYTES {
            self.flush();
        }
    }
}
