//! Sublane's core: it reads agents' logs, works out their figures, and says what is to be drawn. It needs no browser.
//!
//! Depend on `sublane`, which re-exports the public names. The modules here change from release to release.

// Nothing here leaves its thread, so no future needs to be `Send`.
#![allow(async_fn_in_trait)]

pub mod analyze;
pub mod derive;
pub mod error;
pub mod export;
mod hash;
pub mod history;
pub mod json;
pub mod loader;
pub mod names;
pub mod pace;
pub mod phrase;
pub mod present;
pub mod read;
pub mod secrets;
pub mod snapshot;
#[cfg(test)]
mod tests;

pub use error::{Error, ErrorKind};
