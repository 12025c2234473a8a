//! The WebAssembly exports behind the custom elements. `js/src/element` is their other half.

#![recursion_limit = "256"]

mod bookmark;
mod view;
