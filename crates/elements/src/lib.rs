//! The WebAssembly exports that all the custom elements share. `src/bin` adds each kind's own, and `js/src/element` is
//! their other half.

mod bookmark;
mod view;

pub use view::{View, ViewProps, promise};
