//! Pieces of written JSON that several exports share.

use serde::{Serialize, Serializer};

/// Writes a number without a fraction when it has none.
pub(super) fn plain<S: Serializer>(number: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *number {
        Some(number) if number.fract() == 0.0 => serializer.serialize_i64(number as i64),
        number => number.serialize(serializer),
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Adds a value to the text.
pub(super) fn write(text: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(text, value).expect("these values have only string keys, and a list takes any write");
}

/// Adds the items of a list, with `between` after each comma. They are made as they are written.
pub(super) fn write_items(text: &mut Vec<u8>, between: &str, items: impl Iterator<Item: Serialize>) {
    for (place, item) in items.enumerate() {
        text.extend(if place > 0 { &b","[..] } else { b"" }.iter().chain(between.as_bytes()));
        write(text, &item);
    }
}
