//! The fold: the records of one session's files, through its format, into a snapshot. It stops and resumes anywhere.

use super::family::Family;
use super::format::{Format, identify_new_work, report_mistyped};
use super::formats::{self, FORMATS};
use super::limits;
use super::records::{Next, Records};
use super::unpack::{Stored, Unpacker};
use crate::error::error;
use crate::json::{Skim, Value};
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{Instant, Snapshot, Warning, Warnings};
use crate::{Error, ErrorKind};

/// How much text one [`Reader::step`] folds: well under a millisecond's worth.
const STEP_BYTES: u64 = 128 << 10;

/// One file, or the events that a host added.
#[derive(Default)]
struct Input {
    /// What its warnings call it. Empty for a session's main file.
    name: String,
    is_file: bool,
    /// It is a file of one of the session's subagents.
    is_relative: bool,
    /// Its place in the family, if it is a session of its own.
    member: Option<usize>,
    unpacker: Unpacker,
    records: Records,
    /// A record has been found and not yet folded.
    peeked: bool,
    /// The bytes have ended, and the records have yet to hear of it.
    ending: bool,
}

#[derive(Default)]
pub struct Reader {
    inputs: Vec<Input>,
    format: Option<Box<dyn Format>>,
    /// There is one from the first record of a child session.
    family: Option<Family>,
    /// The input that the last record was from.
    entered: usize,
    /// The warning that most records were not understood, while it holds.
    misgiving: Option<Warning>,
    text_bytes: u64,
    folded: usize,
    /// What the first record looked like, in case no record is of a known format.
    stranger: Option<String>,
    /// The warnings that folding the text again would not give again.
    lasting: Warnings,
}

impl Reader {
    /// Adds a file, and returns its number. `stored` is for a ZIP entry.
    pub fn add_file(&mut self, name: &str, stored: Option<Stored>) -> usize {
        let unpacker = stored.map_or_else(Unpacker::default, Unpacker::for_entry);
        self.inputs.push(Input {
            name: name.into(),
            is_file: true,
            is_relative: !self.inputs.is_empty(),
            unpacker,
            ..Input::default()
        });
        self.inputs.len() - 1
    }

    /// Takes a file's next bytes. Call [`Reader::step`] until it returns false before pushing more.
    pub fn push(&mut self, file: usize, bytes: Vec<u8>) -> Result<(), Error> {
        self.inputs[file].unpacker.push(bytes)
    }

    pub fn end_file(&mut self, file: usize) {
        self.inputs[file].unpacker.end();
        self.inputs[file].ending = true;
    }

    /// Does a small amount of work. False when all that was pushed has been folded.
    pub fn step(&mut self, file: usize, snapshot: &mut Snapshot) -> Result<bool, Error> {
        let known = snapshot.warnings.kept.len();
        let is_exhausted = self.fold_some(file, snapshot)?;
        snapshot.warnings.attribute(known, &self.inputs[file].name);
        if !is_exhausted {
            return Ok(true);
        }
        limits::check_headroom(2 * limits::PIECE_BYTES + snapshot.len() * 20)?;
        let mut warnings = Warnings::default();
        let text = self.inputs[file].unpacker.pull(&mut warnings);
        warnings.attribute(0, &self.inputs[file].name);
        self.warn(warnings, snapshot);
        match text? {
            Some(text) => self.push_text(file, text)?,
            None if std::mem::take(&mut self.inputs[file].ending) => self.inputs[file].records.end(),
            None => return Ok(false),
        }
        Ok(true)
    }

    /// Adds warnings that do not come from the text, and so must be kept when it is folded again.
    pub fn warn(&mut self, warnings: Warnings, snapshot: &mut Snapshot) {
        self.lasting.append(warnings.clone());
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
                Next::Exhausted => return Ok(true),
                Next::Record => self.fold_peeked(file, snapshot)?,
                Next::Passed => {}
            }
        }
        Ok(false)
    }

    fn advance(&mut self, file: usize, snapshot: &mut Snapshot) -> Result<Next, Error> {
        if self.inputs[file].peeked {
            return Ok(Next::Record);
        }
        if self.format.is_none() && snapshot.warnings.total > limits::UNRECOGNISED_LINES {
            return Err(limits::nothing_recognised(self.refusal(snapshot)));
        }
        let next = self.inputs[file].records.next(&mut snapshot.warnings)?;
        self.inputs[file].peeked = matches!(next, Next::Record);
        Ok(next)
    }

    fn fold_peeked(&mut self, file: usize, snapshot: &mut Snapshot) -> Result<(), Error> {
        let input = &mut self.inputs[file];
        let mut record = input.records.current();
        let line = input.records.line();
        let mut member = None;
        (input.peeked, self.folded) = (false, self.folded + 1);
        if let Some(format) = &mut self.format {
            if std::mem::replace(&mut self.entered, file) != file {
                format.enter(&input.name);
            }
            if input.is_relative && !format.reads_subagents_itself() {
                let family = self.family.get_or_insert_with(|| Family::of(snapshot));
                member = Some(*input.member.get_or_insert_with(|| family.add_member()));
            } else if !input.is_file
                && let Some((id, event)) = format.forwarded(record)
            {
                let family = self.family.get_or_insert_with(|| Family::of(snapshot));
                (member, record) = (Some(family.member_with_id(id.hash())), event);
            }
        }
        let Some(family) = &mut self.family else {
            return fold(&mut self.format, &mut self.stranger, (record, input.records.skim(), line), snapshot);
        };
        let own = &mut family.members[member.unwrap_or(0)];
        let format = if member.is_some() { &mut own.format } else { &mut self.format };
        // A family has one list of warnings.
        own.snapshot.expects_repeats = snapshot.expects_repeats;
        std::mem::swap(&mut own.snapshot.warnings, &mut snapshot.warnings);
        let outcome = fold(format, &mut self.stranger, (record, input.records.skim(), line), &mut own.snapshot);
        std::mem::swap(&mut own.snapshot.warnings, &mut snapshot.warnings);
        outcome
    }

    /// Brings the snapshot up to date with all that was pushed, though more may come.
    pub fn pause(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        for file in 0..self.inputs.len() {
            while self.step(file, snapshot)? {}
            if !self.inputs[file].unpacker.is_midway() && self.inputs[file].records.pause() {
                while self.step(file, snapshot)? {}
            }
        }
        self.flush(snapshot);
        check_length(snapshot)
    }

    pub fn flush(&mut self, snapshot: &mut Snapshot) {
        match &mut self.family {
            None => self.format.iter_mut().for_each(|format| format.flush(snapshot)),
            Some(family) => {
                for member in &mut family.members {
                    if let Some(format) = member.format.as_mut() {
                        format.flush(&mut member.snapshot);
                    }
                }
                self.format.iter_mut().for_each(|format| format.flush(&mut family.members[0].snapshot));
                family.join(snapshot);
            }
        }
        if let Some(outdated) = self.misgiving.take() {
            snapshot.warnings.withdraw(&outdated);
        }
        let (count, types) = passed_over(&snapshot.warnings);
        let all = self.folded;
        if count > all / 2 {
            let message = phrase!(
                "{count} of {all} records are of types that are not known, and are not shown: {types}.",
                "{all} 条记录中有 {count} 条类型未知，未予显示：{types}。"
            );
            snapshot.warnings.lead(self.misgiving.insert(Warning { message, line: None, skipped: true }).clone());
        }
    }

    /// Like [`Reader::pause`], and refuses the input if nothing in it was of a known format.
    pub fn finish(&mut self, snapshot: &mut Snapshot) -> Result<(), Error> {
        self.pause(snapshot)?;
        match (&self.format, passed_over(&snapshot.warnings)) {
            (None, _) => Err(self.refusal(snapshot)),
            (_, (count, types)) if count == self.folded => {
                let format = &snapshot.about.format;
                Err(error!(
                    Unrecognised,
                    "This looks like a log of {format}, but none of its records is of a known type: {types}.",
                    "这看起来是 {format} 的日志，但其中没有任何已知类型的记录：{types}。"
                ))
            }
            _ => Ok(()),
        }
    }

    /// Folds live events: JSON lines, or an array.
    pub fn append(&mut self, text: Vec<u8>, snapshot: &mut Snapshot) -> Result<(), Error> {
        if self.inputs.last().is_none_or(|input| input.is_file) {
            self.inputs.push(Input::default());
        }
        self.push_text(self.inputs.len() - 1, text)?;
        self.pause(snapshot)
    }

    /// A reader that will fold `older` and then all this one's text again, and the snapshot to fold it into.
    pub fn again(&self, older: Vec<u8>) -> Result<(Self, Snapshot), Error> {
        let mut reader = Self { text_bytes: self.text_bytes, lasting: self.lasting.clone(), ..Self::default() };
        if !older.is_empty() {
            let first = reader.add_file("", None);
            reader.push_text(first, older)?;
            reader.inputs[first].records.end();
        }
        reader.inputs.extend(self.inputs.iter().map(|input| Input {
            name: input.name.clone(),
            is_file: input.is_file,
            is_relative: input.is_relative,
            records: input.records.again(),
            ..Input::default()
        }));
        let mut snapshot = Snapshot::default();
        snapshot.warnings = self.lasting.clone();
        Ok((reader, snapshot))
    }

    /// The first answer that `ask` gives for a record of the text so far. Nothing is folded.
    pub fn find_record<T>(&self, ask: impl Fn(Value) -> Option<T>) -> Option<T> {
        self.inputs.iter().find_map(|input| input.records.again().find(&ask, &mut Warnings::default()))
    }

    /// Whether a record goes on from those folded. `None` if it does not show.
    pub fn goes_on_with(&self, record: Value, snapshot: &Snapshot) -> Option<bool> {
        self.format.as_ref()?.goes_on_with(record, snapshot)
    }

    pub fn knows_format(&self) -> bool {
        self.format.is_some()
    }

    pub fn has_only_strangers(&self) -> bool {
        self.format.is_none() && self.stranger.is_some()
    }

    pub fn is_event_log(&self) -> bool {
        self.format.as_ref().is_some_and(|format| format.is_event_log())
    }

    /// Whether the events appended so far stop in the middle of a record.
    pub fn is_mid_event(&self) -> bool {
        self.inputs.last().is_some_and(|input| !input.is_file && input.records.is_midway())
    }

    /// The line that reading has reached in the main file.
    pub fn line(&self) -> Option<u32> {
        self.inputs.first().map(|input| input.records.line())
    }

    pub fn records_folded(&self) -> usize {
        self.folded
    }

    /// Of the files' next records, the one written first: its stamp, and its file. `None` if there are no more.
    pub fn peek(&mut self, snapshot: &mut Snapshot) -> Result<Option<(Option<Instant>, usize)>, Error> {
        let mut next = Vec::new();
        for file in 0..self.inputs.len() {
            while matches!(self.advance(file, snapshot)?, Next::Passed) {}
            let Input { records, peeked, .. } = &self.inputs[file];
            next.extend(
                peeked.then(|| (self.format.as_ref().and_then(|format| format.stamp(records.current())), file)),
            );
        }
        Ok(next.into_iter().min())
    }

    /// Folds the record that [`Reader::peek`] gives, if there is one.
    pub fn fold_one(&mut self, snapshot: &mut Snapshot) -> Result<bool, Error> {
        let Some((_, file)) = self.peek(snapshot)? else { return Ok(false) };
        self.fold_peeked(file, snapshot)?;
        if let Some(family) = &mut self.family {
            family.join(snapshot);
        }
        Ok(true)
    }

    /// Why nothing could be read.
    pub fn refusal(&self, snapshot: &Snapshot) -> Error {
        let names = FORMATS.iter().flat_map(|format| [format.name].into_iter().chain(format.other_name));
        let names = names.filter(|name| !name.is_empty());
        let known = names.collect::<Vec<_>>().join(", ");
        match (&self.stranger, snapshot.warnings.kept.first()) {
            (Some(keys), _) => error!(
                Unrecognised,
                "This is JSON of another kind (its fields: {keys}), not a snapshot or a log that Sublane reads ({known}).",
                "这是另一类 JSON（字段：{keys}），不是快照，也不是 Sublane 能读取的日志（{known}）。"
            ),
            (None, Some(warning)) => {
                let Phrase { english, chinese } = warning.with_line();
                ErrorKind::Unrecognised
                    .saying(phrase!("No log could be read from this. {english}", "无法从中读出日志。{chinese}"))
            }
            (None, None) if self.text_bytes == 0 => error!(Empty, "The file is empty.", "文件为空。"),
            (None, None) => error!(Empty, "The file is empty: it holds no records.", "文件为空：其中没有任何记录。"),
        }
    }
}

/// Folds a record, which is given with its skim and its line. The first that is of a known format settles the format.
fn fold(
    format: &mut Option<Box<dyn Format>>,
    stranger: &mut Option<String>,
    (record, skim, line): (Value, &Skim, u32),
    snapshot: &mut Snapshot,
) -> Result<(), Error> {
    let keys = || record.fields().take(6).map(|field| field.key().start(40)).collect::<Vec<_>>().join(", ");
    if format.is_none() {
        if let Some(refusal) = formats::look_alike(record) {
            stranger.get_or_insert_with(keys);
            return Err(ErrorKind::Unrecognised.saying(refusal));
        }
        *format = formats::recognise(record);
        skim.take_mistyped().for_each(drop);
    }
    let Some(format) = format else {
        stranger.get_or_insert_with(keys);
        let message = || phrase!("A JSON record of no known format; skipped.", "格式未知的 JSON 记录，已跳过。");
        snapshot.warnings.add(Some(line), true, message);
        return Ok(());
    };
    let known_nodes = snapshot.len();
    format.read(record, line, snapshot)?;
    identify_new_work(&**format, record, known_nodes, snapshot);
    if skim.has_mistyped() {
        report_mistyped(skim, Some(line), &mut snapshot.warnings);
    }
    check_length(snapshot)
}

fn check_length(snapshot: &Snapshot) -> Result<(), Error> {
    if snapshot.len() > limits::NODES {
        return Err(limits::too_many(limits::NODES, "calls and messages", "个调用和消息"));
    }
    Ok(())
}

/// How many records were of types that are not known, and the commonest of those types with their counts.
fn passed_over(warnings: &Warnings) -> (usize, String) {
    let mut types: Vec<_> = warnings.passed_over.iter().collect();
    types.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let listed: Vec<_> = types.iter().take(6).map(|(kind, count)| format!("`{kind}` ×{count}")).collect();
    (types.iter().map(|(_, count)| **count).sum(), listed.join(", ") + if types.len() > 6 { ", …" } else { "" })
}
