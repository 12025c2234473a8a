//! Tests of the layers that need no browser.

mod account;
mod axis;
mod bad_input;
mod corpus;
mod coverage;
mod held;
mod highlight;
mod host;
mod keys;
mod lanes;
mod log;
mod messy;
mod pairing;
mod properties;
mod requests;
mod sample;
mod search;
mod shown;
mod skimmer;
mod support;
mod timing;
mod tools;
mod versions;
mod wording;
mod work;
