//! The names of enum values in files, links and attributes. Each enum's serde attributes are its table.

use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

pub fn name_of(value: impl Serialize) -> &'static str {
    serde_variant::to_variant_name(&value).unwrap_or_default()
}

pub fn from_name<'a, T: Deserialize<'a>>(name: &str) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(name)).ok()
}
