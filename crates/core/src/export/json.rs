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
