//! The read loop: pieces of a file into a document, in slices.

use super::document::Document;
use super::limits;
use super::source::{File, Pieces, WHOLE};
use crate::pace::Pace;
use crate::snapshot::{NodeId, Warnings};
use crate::{Error, ErrorKind};

/// Wherever a document is kept while it is read. It is borrowed for one step at a time.
pub trait Desk {
    fn with<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T, Error>) -> Result<T, Error>;

    /// Called after each step. False stops the reading there.
    async fn wants_more(&mut self) -> bool {
        true
    }
}

impl Desk for Document {
    fn with<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T, Error>) -> Result<T, Error> {
        work(self)
    }
}

/// Folds the pieces into the file of that number. False if the desk wanted no more.
pub(crate) async fn pour(
    desk: &mut impl Desk,
    file: usize,
    mut pieces: Pieces<'_>,
    pace: &Pace<'_>,
) -> Result<bool, Error> {
    let mut has_ended = false;
    loop {
        let has_more = desk.with(|document| document.step(file))?;
        if !desk.wants_more().await {
            return Ok(false);
        }
        pace.breathe().await;
        if has_more {
            continue;
        }
        if has_ended {
            return Ok(true);
        }
        let piece = pieces.next().await?;
        has_ended = piece.is_none();
        desk.with(|document| match piece {
            Some(piece) => document.push(file, piece),
            None if document.marks_mut(file).is_some() => Ok(()),
            None => {
                document.end_file(file);
                Ok(())
            }
        })?;
    }
}

/// Reads a session's own file, which has been opened, and then what its source knows of its subagents and of the
/// sessions that it copied from.
pub(crate) async fn read_opened(
    desk: &mut impl Desk,
    file: &File,
    pieces: Pieces<'_>,
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<(), Error> {
    if read_main(desk, file, pieces, may_grow, pace).await? {
        read_relatives(desk, &file.source.relatives().await?, may_grow, pace).await?;
        read_outside_facts(desk, file).await?;
    }
    Ok(())
}

/// Asks the source of a session's own file once. A log that has only just been begun has copied nothing yet, so it waits.
pub(crate) async fn read_outside_facts(desk: &mut impl Desk, file: &File) -> Result<(), Error> {
    let is_due = desk.with(|document| {
        let snapshot = document.snapshot();
        let has_request = || (0..snapshot.len()).any(|index| snapshot[NodeId::from_index(index)].request().is_some());
        Ok(!document.has_outside_facts && has_request())
    })?;
    if !is_due {
        return Ok(());
    }
    let facts = file.source.outside_facts().await?;
    desk.with(|document| {
        document.warn(facts.warnings);
        document.inherit(facts.inheritance);
        document.has_outside_facts = true;
        Ok(())
    })
}

/// False if the desk wanted no more.
pub(crate) async fn read_main(
    desk: &mut impl Desk,
    file: &File,
    pieces: Pieces<'_>,
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<bool, Error> {
    let is_whole = read_one(desk, file, pieces, may_grow, pace).await?;
    if is_whole { desk.with(Document::catch_up).map(|()| true) } else { Ok(false) }
}

async fn read_one(
    desk: &mut impl Desk,
    file: &File,
    pieces: Pieces<'_>,
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<bool, Error> {
    limits::check_size(pieces.size.unwrap_or(0))?;
    let file = File { stored: pieces.stored.or(file.stored), ..file.clone() };
    let number = desk.with(|document| Ok(document.add_file(&file, pieces.size, may_grow)))?;
    pour(desk, number, pieces, pace).await
}

/// A subagent's file that cannot be had costs only that subagent.
pub(crate) async fn read_relatives(
    desk: &mut impl Desk,
    files: &[File],
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<(), Error> {
    for file in files {
        let read = async { read_one(desk, file, file.source.open(WHOLE).await?, may_grow, pace).await };
        match read.await.map_err(|error| error.about(&file.path)) {
            Err(error) if error.kind() == ErrorKind::Unavailable => desk.with(|document| {
                let mut warnings = Warnings::default();
                warnings.skip(None, error.message);
                document.warn(warnings);
                document.lacks_unavailable_file = true;
                Ok(())
            })?,
            outcome => drop(outcome?),
        }
    }
    if files.is_empty() { Ok(()) } else { desk.with(Document::catch_up) }
}

/// Reads the files of one session: its own, and then its subagents'. An error does not name its own file.
pub(crate) async fn read_files(
    desk: &mut impl Desk,
    files: &[File],
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<(), Error> {
    let Some((own, relatives)) = files.split_first() else { return Ok(()) };
    read_main(desk, own, own.source.open(WHOLE).await?, may_grow, pace).await?;
    read_relatives(desk, relatives, may_grow, pace).await
}
