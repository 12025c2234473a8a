//! Tests of the layers that need no browser.

mod corpus;
mod support;
