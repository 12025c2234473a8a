//! Pieces of written JSON that several exports share.

use serde::{Serialize, Serializer};

/// Writes a number without a fraction when it has none.
pub(super) fn compact_number<S: Serializer>(number: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *number {
        Some(whole) if whole as i64 as f64 == whole => serializer.serialize_i64(whole as i64),
        _ => number.serialize(serializer),
    }
}

pub(super) fn compact_value<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    compact_number(&Some(*number), serializer)
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
