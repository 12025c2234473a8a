//! Typed values for the `theme` and `lang` props, which also take text.

use crate::names::name_of;
use leptos::prelude::*;
use serde::Serialize;

/// The components' colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Theme {
    /// Dark on light.
    Light,
    /// Light on dark.
    Dark,
}

/// The components' language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Lang {
    /// English.
    En,
    /// Simplified Chinese.
    Zh,
}

/// Tells Leptos's conversion of props that a signal holds one of these.
pub struct Typed;

macro_rules! props {
    ($($choice:ty),+) => {$(
        impl From<$choice> for MaybeProp<String> {
            fn from(choice: $choice) -> Self {
                name_of(choice).into()
            }
        }
        props!($choice: Signal, ReadSignal, RwSignal, Memo);
    )+};
    ($choice:ty: $($signal:ident),+) => {$(
        impl IntoReactiveValue<MaybeProp<String>, Typed> for $signal<$choice> {
            fn into_reactive_value(self) -> MaybeProp<String> {
                MaybeProp::derive(move || Some(name_of(self.get()).into()))
            }
        }
    )+};
}

props!(Theme, Lang);
