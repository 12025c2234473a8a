//! Any bytes give a report or a message. Formats are told by content, so the seeds choose the reader.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match sublane_core::analyze::analyze(input) {
        Ok(report) => assert!(report.starts_with('{') && report.ends_with('}')),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
