//! One of a reader's inputs, on its way from bytes to records.

use super::recorded;
use super::records::Records;
use super::unpack::Unpacker;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum ReaderInputKind {
    MainFile,
    SubagentFile,
    /// Recorded times, which are no part of the log.
    Times,
    /// Events that a host added.
    #[default]
    Events,
}

#[derive(Default)]
pub(super) struct ReaderInput {
    /// What its warnings call it. Empty for a session's main file.
    pub name: String,
    pub kind: ReaderInputKind,
    /// Its index in the family, if it is a session of its own.
    pub member: Option<usize>,
    pub unpacker: Unpacker,
    pub records: Records,
    /// Its first record has been seen, which shows whether it holds recorded times.
    pub has_begun: bool,
    /// A record has been found and not yet folded.
    pub has_unfolded_record: bool,
    /// The bytes have ended. `records` is ended in turn once the unpacker has given all its text.
    pub is_ending: bool,
}

impl ReaderInput {
    pub fn is_events(&self) -> bool {
        self.kind == ReaderInputKind::Events
    }

    /// Call this with a record found.
    pub fn holds_times(&mut self) -> bool {
        if !self.has_begun && !self.is_events() && recorded::is_first_record(self.records.current()) {
            self.kind = ReaderInputKind::Times;
        }
        self.has_begun = true;
        self.kind == ReaderInputKind::Times
    }

    /// The same text, to be read from its start.
    pub fn rewound(&self) -> Self {
        Self { name: self.name.clone(), kind: self.kind, records: self.records.rewound(), ..Self::default() }
    }
}
