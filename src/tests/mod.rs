//! Tests of the layers that need no browser.

mod bad_input;
mod corpus;
mod held;
mod host;
mod keys;
mod lanes;
mod log;
mod messy;
mod pairing;
mod properties;
mod requests;
mod sample;
mod skimmer;
mod support;
mod timing;
mod versions;
mod wording;
