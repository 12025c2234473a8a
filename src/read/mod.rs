//! Bytes to snapshot. One fold serves files, replay and live events: reading a file is appending its events.

mod archive;
mod claude;
mod codex;
pub(crate) mod collection;
mod dsh;
mod fields;
mod format;
pub(crate) mod host;
mod ledger;
pub(crate) mod limits;
mod otel;
mod records;
mod stored;
mod transcript;
mod unpack;

pub(crate) use archive::{entries, is_archive};
pub(crate) use unpack::Stored;

use crate::Error;
use crate::phrase::phrase;
use crate::snapshot::{Instant, Snapshot};
use format::Format;
use records::{Next, Records};
use unpack::Unpacker;

/// How much text one [`Reader::step`] folds: well under a millisecond's worth.
const STEP_BYTES: u64 = 128 << 10;
/// The size of the pieces in which input is best pushed.
pub(crate) const PIECE_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(crate) struct Reader {
    unpacker: Unpacker,
    records: Records,
    format: Option<Box<dyn Format>>,
    /// A record has been found and not yet folded.
    peeked: bool,
    folded: usize,
    strangers: usize,
    /// What the first record looked like, in case no record is of a known format.
    stranger: Option<String>,
    /// The input has ended, and the records have yet to hear of it.
    ending: bool,
}

impl Reader {
    /// Starts another file, whose records follow those so far. `stored` is for a ZIP entry.
    pub fn begin_file(&mut self, stored: Option<Stored>) {
        self.unpacker = stored.map_or_else(Unpacker::default, Unpacker::for_entry);
    }

    /// Takes the next bytes of the file. Call [`Reader::step`] until it returns false before pushing more.
    pub fn push(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        self.unpacker.push(bytes)
    }

    pub fn end_file(&mut self) {
        self.unpacker.end();
        self.ending = true;
    }

    /// Does a small amount of work. False when all that was pushed has been folded.
    pub fn step(&mut self, snapshot: &mut Snapshot) -> Result<bool, Error> {
        let stop = self.records.bytes_passed() + STEP_BYTES;
        loop {
            match self.advance(snapshot)? {
                Next::Exhausted => break,
                Next::Record => self.fold_peeked(snapshot)?,
                Next::Passed => {}
            }
            if self.records.bytes_passed() >= stop {
                return Ok(true);
            }
        }
        limits::check_headroom(2 * PIECE_BYTES + snapshot.len() * 20)?;
        match self.unpacker.pull(&mut snapshot.warnings)? {
            Some(text) => self.records.push(text)?,
            None if std::mem::take(&mut self.ending) => self.records.end(),
            None => return Ok(false),
        }
        Ok(true)
    }

    fn drain(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        while self.step(snapshot)? {}
        Ok(())
    }

    fn advance(&mut self, snapshot: &mut Snapshot) -> Result<Next, Error> {
        if self.peeked {
            return Ok(Next::Record);
        }
        if self.format.is_none() && snapshot.warnings.total > limits::UNRECOGNISED_LINES {
            return Err(limits::nothing_recognised(self.refusal(snapshot)));
        }
        let next = self.records.next(&mut snapshot.warnings)?;
        self.peeked = matches!(next, Next::Record);
        Ok(next)
    }

    fn fold_peeked(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        let (record, line) = (self.records.current(), self.records.line());
        (self.peeked, self.folded) = (false, self.folded + 1);
        if self.format.is_none() {
            self.format = format::recognise(record);
            self.records.skim().take_mistyped().for_each(drop);
        }
        let Some(format) = &mut self.format else {
            let keys = || record.fields().take(6).map(|field| field.key().start(40)).collect::<Vec<_>>().join(", ");
            self.stranger.get_or_insert_with(keys);
            self.strangers += 1;
            let message = || phrase!("A JSON record of no known format; skipped.", "格式未知的 JSON 记录，已跳过。");
            snapshot.warnings.add(Some(line), true, message);
            return Ok(());
        };
        format.read(record, line, snapshot)?;
        if self.records.skim().has_mistyped() {
            format::report_mistyped(self.records.skim(), Some(line), &mut snapshot.warnings);
        }
        if snapshot.len() > limits::NODES {
            return Err(limits::too_many(limits::NODES, "calls and messages", "个调用和消息"));
        }
        Ok(())
    }

    /// Brings the snapshot up to date with all that was pushed, though more may come.
    pub fn pause(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.drain(snapshot)?;
        if !self.unpacker.is_midway() {
            self.records.pause();
            self.drain(snapshot)?;
        }
        if let Some(format) = &mut self.format {
            format.flush(snapshot);
        }
        Ok(())
    }

    /// Like [`Reader::pause`], and refuses the input if nothing in it was of a known format.
    pub fn finish(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.pause(snapshot)?;
        if self.format.is_some() { Ok(()) } else { Err(self.refusal(snapshot)) }
    }

    /// Folds live events: JSON lines, or an array.
    pub fn append(&mut self, text: Vec<u8>, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.records.push(text)?;
        self.pause(snapshot)
    }

    /// A reader that will fold `older` and then all this one's text again, into a new snapshot.
    pub fn again(&self, older: Vec<u8>) -> Result<Self, Error> {
        Ok(Self { records: self.records.again(older)?, ..Self::default() })
    }

    pub fn knows_format(&self) -> bool {
        self.format.is_some()
    }

    pub fn is_event_log(&self) -> bool {
        self.format.as_ref().is_some_and(|format| format.is_event_log())
    }

    /// How many records were of the known format.
    pub fn events_folded(&self) -> usize {
        self.folded - self.strangers
    }

    /// How many bytes of the current file have been pushed.
    pub fn bytes_pushed(&self) -> u64 {
        self.unpacker.packed_bytes()
    }

    /// The line that reading has reached.
    pub fn line(&self) -> u32 {
        self.records.line()
    }

    pub fn records_folded(&self) -> usize {
        self.folded
    }

    /// The stamp of the record that [`Reader::fold_one`] would fold, or `None` if there is no such record.
    pub fn peek_stamp(&mut self, snapshot: &mut Snapshot) -> Result<Option<Option<Instant>>, Error> {
        loop {
            match self.advance(snapshot)? {
                Next::Exhausted => return Ok(None),
                Next::Record => {
                    return Ok(Some(self.format.as_ref().and_then(|format| format.stamp(self.records.current()))));
                }
                Next::Passed => {}
            }
        }
    }

    /// Folds the next record, if there is one.
    pub fn fold_one(&mut self, snapshot: &mut Snapshot) -> Result<bool, Error> {
        let found = self.peek_stamp(snapshot)?.is_some();
        if found {
            self.fold_peeked(snapshot)?;
        }
        Ok(found)
    }

    /// Why nothing could be read.
    pub fn refusal(&self, snapshot: &Snapshot) -> Error {
        let known = "dsh, Claude Code, Codex, OpenTelemetry, Jaeger";
        Error(match (&self.stranger, snapshot.warnings.kept.first()) {
            (Some(keys), _) => phrase!(
                "This is JSON of another kind (its fields: {keys}), not a snapshot or a log that Sublane reads ({known}).",
                "这是另一类 JSON（字段：{keys}），不是快照，也不是 Sublane 能读取的日志（{known}）。"
            ),
            (None, Some(warning)) => {
                let place = warning.line.map_or_else(Default::default, |line| phrase!("Line {line}", "第 {line} 行"));
                let english = warning.message.about(&place.english).english;
                let chinese = warning.message.about(&place.chinese).chinese;
                phrase!("No log could be read from this. {english}", "无法从中读出日志。{chinese}")
            }
            (None, None) if self.unpacker.packed_bytes() == 0 => phrase!("The file is empty.", "文件为空。"),
            (None, None) => phrase!("The file is empty: it holds no records.", "文件为空：其中没有任何记录。"),
        })
    }

    /// Reads one file that is all in memory.
    pub fn read_file(&mut self, bytes: &[u8], stored: Option<Stored>, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.begin_file(stored);
        for piece in bytes.chunks(PIECE_BYTES) {
            self.push(piece.to_vec())?;
            self.drain(snapshot)?;
        }
        self.end_file();
        self.drain(snapshot)
    }
}
