//! The fold: the records of one session's files, through its format, into a snapshot. It stops and resumes anywhere.

use super::child_links::ROOT;
use super::family::SessionFamily;
use super::fold::{RecordToFold, fold_record};
use super::format::Format;
use super::reader_input::{ReaderInput, ReaderInputKind};
use super::recorded::{self, RecordedTimes};
use super::records::NextRecord;
use super::unpack::{Unpacker, ZipPacking};
use super::{limits, unrecognised};
use crate::Error;
use crate::json::Value;
use crate::snapshot::{Instant, Snapshot, Warning, Warnings};

/// How much text one [`Reader::step`] folds: well under a millisecond's worth.
const STEP_BYTES: u64 = 128 << 10;
/// The memory that must be free before more text is unpacked: so much, and so much more for each node.
const HEADROOM_BYTES: usize = 2 * limits::PIECE_BYTES;
const HEADROOM_BYTES_PER_NODE: usize = 20;

#[derive(Default)]
pub struct Reader {
    /// A file's number is its index here.
    inputs: Vec<ReaderInput>,
    format: Option<Box<dyn Format>>,
    /// Set at the first record of a child session.
    family: Option<SessionFamily>,
    /// The input that the format's last record was from.
    current_file: usize,
    /// The warning that most records were not understood, while it holds.
    unknown_types_warning: Option<Warning>,
    text_bytes: u64,
    records_folded: usize,
    /// The keys of the first record of no known format, in case no record is of a known one.
    unknown_keys: Option<String>,
    /// The warnings that folding the text again would not give again.
    lasting_warnings: Warnings,
    times: RecordedTimes,
}

impl Reader {
    /// Adds a file, and returns its number. `packing` is for a ZIP entry.
    pub fn add_file(&mut self, name: &str, packing: Option<ZipPacking>) -> usize {
        let kind = if self.inputs.is_empty() { ReaderInputKind::MainFile } else { ReaderInputKind::SubagentFile };
        let unpacker = Unpacker::for_file(packing);
        self.inputs.push(ReaderInput { name: name.into(), kind, unpacker, ..ReaderInput::default() });
        self.inputs.len() - 1
    }

    /// Takes a file's next bytes. Call [`Reader::step`] until it returns false before pushing more.
    pub fn push(&mut self, file: usize, bytes: Vec<u8>) -> Result<(), Error> {
        self.inputs[file].unpacker.push(bytes)
    }

    pub fn end_file(&mut self, file: usize) {
        let input = &mut self.inputs[file];
        input.unpacker.end();
        input.is_ending = true;
    }

    /// Does a small amount of work. False when all that was pushed has been folded.
    pub fn step(&mut self, file: usize, snapshot: &mut Snapshot) -> Result<bool, Error> {
        let earlier_warnings = snapshot.warnings.kept.len();
        let is_exhausted = self.fold_some(file, snapshot)?;
        snapshot.warnings.prefix_with_file(earlier_warnings, &self.inputs[file].name);
        if is_exhausted { self.unpack_more(file, snapshot) } else { Ok(true) }
    }

    /// False if the unpacker has nothing more for the records.
    fn unpack_more(&mut self, file: usize, snapshot: &mut Snapshot) -> Result<bool, Error> {
        limits::check_headroom(HEADROOM_BYTES + snapshot.len() * HEADROOM_BYTES_PER_NODE)?;
        let mut warnings = Warnings::default();
        // The warnings are kept even if unpacking fails.
        let pulled = self.inputs[file].unpacker.pull(&mut warnings);
        warnings.prefix_with_file(0, &self.inputs[file].name);
        self.warn(warnings, snapshot);

        let input = &mut self.inputs[file];
        match pulled? {
            Some(text) => self.push_text(file, text)?,
            None if input.is_ending => {
                input.is_ending = false;
                input.records.end();
            }
            None => return Ok(false),
        }
        Ok(true)
    }

    /// Adds warnings that do not come from the text, and so must be kept when it is folded again.
    pub fn warn(&mut self, warnings: Warnings, snapshot: &mut Snapshot) {
        self.lasting_warnings.append(warnings.clone());
        snapshot.warnings.append(warnings);
    }

    fn push_text(&mut self, file: usize, text: Vec<u8>) -> Result<(), Error> {
        self.text_bytes += text.len() as u64;
        limits::check_size(self.text_bytes)?;
        self.inputs[file].records.push(text)
    }

    /// True if it came to the end of the text so far.
    fn fold_some(&mut self, file: usize, snapshot: &mut Snapshot) -> Result<bool, Error> {
        let stop = self.inputs[file].records.bytes_passed() + STEP_BYTES;
        while self.inputs[file].records.bytes_passed() < stop {
            match self.advance(file, snapshot)? {
                NextRecord::Exhausted => return Ok(true),
                NextRecord::Found => self.fold_current(file, snapshot)?,
                NextRecord::Skipped => {}
            }
        }
        Ok(false)
    }

    /// Looks for a file's next record, unless the last one found has not been folded.
    fn advance(&mut self, file: usize, snapshot: &mut Snapshot) -> Result<NextRecord, Error> {
        if self.inputs[file].has_unfolded_record {
            return Ok(NextRecord::Found);
        }
        if self.format.is_none() && snapshot.warnings.total > limits::UNRECOGNISED_LINES {
            return Err(limits::nothing_recognised(self.refusal(snapshot)));
        }
        let input = &mut self.inputs[file];
        let mut damage_to_times = Warnings::default();
        let is_times = input.kind == ReaderInputKind::Times;
        let next = input.records.next(if is_times { &mut damage_to_times } else { &mut snapshot.warnings })?;
        if damage_to_times.total > 0 {
            RecordedTimes::warn_of_damage(input.records.line(), &mut snapshot.warnings);
        }
        input.has_unfolded_record = matches!(next, NextRecord::Found);
        Ok(next)
    }

    /// Folds the record that [`Reader::advance`] found, into the session that it belongs to.
    fn fold_current(&mut self, file: usize, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.inputs[file].has_unfolded_record = false;
        if self.inputs[file].holds_times() {
            let records = &self.inputs[file].records;
            self.times.read(records.current(), file, records.line(), &mut snapshot.warnings);
            records.skim().forget_mistyped();
            return Ok(());
        }
        self.records_folded += 1;
        self.enter_file(file);
        let mut child = self.child_session_of_file(file, snapshot);

        let input = &self.inputs[file];
        let records = &input.records;
        let mut record = RecordToFold { value: records.current(), skim: records.skim(), line: records.line() };
        if input.is_events()
            && let Some(format) = &self.format
            && let Some(forwarded) = format.forwarded(record.value)
        {
            let family = self.family.get_or_insert_with(|| SessionFamily::of(snapshot));
            child = Some(family.member_with_id(forwarded.session_id.hash()));
            record.value = forwarded.event;
        }

        let Some(family) = &mut self.family else {
            return fold_record(&mut self.format, &mut self.unknown_keys, record, snapshot);
        };
        let member = &mut family.members[child.unwrap_or(ROOT)];
        let format = if child.is_some() { &mut member.format } else { &mut self.format };
        member.snapshot.expects_repeats = snapshot.expects_repeats;
        // A family has one list of warnings, which is lent to the member for this record.
        std::mem::swap(&mut member.snapshot.warnings, &mut snapshot.warnings);
        let result = fold_record(format, &mut self.unknown_keys, record, &mut member.snapshot);
        std::mem::swap(&mut member.snapshot.warnings, &mut snapshot.warnings);
        result
    }

    /// Tells the format if its next record is from another file than its last.
    fn enter_file(&mut self, file: usize) {
        if self.current_file != file
            && let Some(format) = &mut self.format
        {
            self.current_file = file;
            format.enter(&self.inputs[file].name);
        }
    }

    /// The file's index in the family, if it is a session of its own. It joins the family when this is first asked.
    fn child_session_of_file(&mut self, file: usize, snapshot: &Snapshot) -> Option<usize> {
        let input = &mut self.inputs[file];
        let format = self.format.as_ref()?;
        if input.kind != ReaderInputKind::SubagentFile || format.reads_subagents_itself() {
            return None;
        }
        let family = self.family.get_or_insert_with(|| SessionFamily::of(snapshot));
        Some(*input.member.get_or_insert_with(|| family.add_member()))
    }

    /// Brings the snapshot up to date with all that was pushed, though more may come.
    pub fn pause(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        for file in 0..self.inputs.len() {
            while self.step(file, snapshot)? {}
            let input = &mut self.inputs[file];
            if input.unpacker.is_midway() {
                continue;
            }
            let has_taken_last_line = input.records.pause();
            if has_taken_last_line {
                while self.step(file, snapshot)? {}
            }
        }
        self.flush(snapshot);
        limits::check_node_count(snapshot.len())
    }

    pub fn flush(&mut self, snapshot: &mut Snapshot) {
        if let Some(family) = &mut self.family {
            for member in &mut family.members {
                if let Some(format) = &mut member.format {
                    format.flush(&mut member.snapshot);
                }
            }
            if let Some(format) = &mut self.format {
                format.flush(&mut family.members[ROOT].snapshot);
            }
            let root_id = family.members[ROOT].snapshot.about.id.hash();
            for member in &mut family.members {
                recorded::apply(&self.times, root_id, &mut member.snapshot);
            }
            family.copy_into(snapshot);
        } else if let Some(format) = &mut self.format {
            format.flush(snapshot);
            recorded::apply(&self.times, snapshot.about.id.hash(), snapshot);
        }
        self.update_unknown_types_warning(&mut snapshot.warnings);
    }

    fn update_unknown_types_warning(&mut self, warnings: &mut Warnings) {
        if let Some(outdated) = &self.unknown_types_warning {
            warnings.withdraw(outdated);
        }
        self.unknown_types_warning = unrecognised::unknown_types_warning(self.records_folded, warnings);
        if let Some(warning) = &self.unknown_types_warning {
            warnings.add_first(warning.clone());
        }
    }

    /// Like [`Reader::pause`], and refuses the input if nothing in it was of a known format.
    pub fn finish(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.pause(snapshot)?;
        if self.format.is_none() {
            return Err(self.refusal(snapshot));
        }
        unrecognised::check_has_known_type(self.records_folded, snapshot)
    }

    /// Folds live events: JSON lines, or an array.
    pub fn append(&mut self, text: Vec<u8>, snapshot: &mut Snapshot) -> Result<(), Error> {
        if !self.inputs.last().is_some_and(ReaderInput::is_events) {
            self.inputs.push(ReaderInput::default());
        }
        self.push_text(self.inputs.len() - 1, text)?;
        self.pause(snapshot)
    }

    /// A reader that will fold `older` and then all this one's text again, and the snapshot to fold it into.
    pub fn rewound(&self, older: Vec<u8>) -> Result<(Self, Snapshot), Error> {
        let lasting_warnings = self.lasting_warnings.clone();
        let mut reader = Self { text_bytes: self.text_bytes, lasting_warnings, ..Self::default() };
        if !older.is_empty() {
            let first = reader.add_file("", None);
            reader.push_text(first, older)?;
            reader.inputs[first].records.end();
        }
        reader.inputs.extend(self.inputs.iter().map(ReaderInput::rewound));
        let mut snapshot = Snapshot::default();
        snapshot.warnings = self.lasting_warnings.clone();
        Ok((reader, snapshot))
    }

    /// The first answer that `ask` gives for a record of the text so far. Nothing is folded.
    pub fn find_record<T>(&self, ask: impl Fn(Value) -> Option<T>) -> Option<T> {
        self.inputs.iter().find_map(|input| input.records.rewound().find(&ask, &mut Warnings::default()))
    }

    /// Whether a record goes on from those folded. `None` if the record does not show either way.
    pub fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        self.format.as_ref()?.goes_on_with(record, snapshot)
    }

    /// The sessions that the main file names, if it holds recorded times and is no log.
    pub fn timed_sessions(&self) -> Option<&[String]> {
        let holds_times = self.inputs.first()?.kind == ReaderInputKind::Times;
        holds_times.then_some(&self.times.session_ids)
    }

    pub fn knows_format(&self) -> bool {
        self.format.is_some()
    }

    /// Whether there were records, and none was of a known format.
    pub fn has_only_unknown_records(&self) -> bool {
        self.format.is_none() && self.unknown_keys.is_some()
    }

    pub fn is_event_log(&self) -> bool {
        self.format.as_ref().is_some_and(|format| format.is_event_log())
    }

    /// Whether the events appended so far stop in the middle of a record.
    pub fn is_mid_event(&self) -> bool {
        self.inputs.last().is_some_and(|input| input.is_events() && input.records.is_midway())
    }

    /// Whether a file stops in the middle of a record, or of its packing.
    pub fn is_midway(&self, file: usize) -> bool {
        let input = &self.inputs[file];
        input.unpacker.is_midway() || input.records.is_midway()
    }

    /// The line that reading has reached in the main file.
    pub fn line(&self) -> Option<u32> {
        self.inputs.first().map(|input| input.records.line())
    }

    pub fn records_folded(&self) -> usize {
        self.records_folded
    }

    /// Of the files' next records, the one written first: its stamp, and its file. `None` if there are no more.
    pub fn peek(&mut self, snapshot: &mut Snapshot) -> Result<Option<(Option<Instant>, usize)>, Error> {
        let mut candidates = Vec::new();
        for file in 0..self.inputs.len() {
            while matches!(self.advance(file, snapshot)?, NextRecord::Skipped) {}
            let input = &self.inputs[file];
            if input.has_unfolded_record {
                let stamp = self.format.as_ref().and_then(|format| format.stamp(input.records.current()));
                candidates.push((stamp, file));
            }
        }
        Ok(candidates.into_iter().min())
    }

    /// Folds the record that [`Reader::peek`] gives. False if there is none.
    pub fn fold_one(&mut self, snapshot: &mut Snapshot) -> Result<bool, Error> {
        let Some((_, file)) = self.peek(snapshot)? else { return Ok(false) };
        self.fold_current(file, snapshot)?;
        if let Some(family) = &mut self.family {
            family.copy_into(snapshot);
        }
        Ok(true)
    }

    /// Why nothing could be read.
    pub fn refusal(&self, snapshot: &Snapshot) -> Error {
        if self.timed_sessions().is_some() {
            return unrecognised::only_times();
        }
        match &self.unknown_keys {
            Some(keys) => unrecognised::other_json(keys),
            None => unrecognised::no_records(self.text_bytes, &snapshot.warnings),
        }
    }
}
