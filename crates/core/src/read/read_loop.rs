//! The read loop: pieces of a file into a document, in slices.

use super::document::Document;
use super::limits;
use super::source::{File, Pieces, WHOLE};
use crate::pace::Pace;
use crate::snapshot::{Snapshot, Warnings};
use crate::{Error, ErrorKind};

/// Wherever a document is kept while it is read. The document is borrowed for one step at a time.
pub trait DocumentHolder {
    fn with<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T, Error>) -> Result<T, Error>;

    /// Called after each step. False stops the reading there.
    async fn wants_more(&mut self) -> bool {
        true
    }
}

impl DocumentHolder for Document {
    fn with<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T, Error>) -> Result<T, Error> {
        work(self)
    }
}

/// Folds the pieces into the file of that number. False if the holder wanted no more.
pub(crate) async fn fold_pieces(
    holder: &mut impl DocumentHolder,
    file: usize,
    mut pieces: Pieces<'_>,
    pace: &Pace<'_>,
) -> Result<bool, Error> {
    let mut has_ended = false;
    loop {
        let has_more_to_fold = holder.with(|document| document.step(file))?;
        if !holder.wants_more().await {
            return Ok(false);
        }
        pace.pause_if_due().await;
        if has_more_to_fold {
            continue;
        }
        if has_ended {
            return Ok(true);
        }
        if let Some(piece) = pieces.next().await? {
            holder.with(|document| document.push(file, piece))?;
        } else {
            has_ended = true;
            holder.with(|document| {
                document.end_file_unless_growing(file);
                Ok(())
            })?;
        }
    }
}

/// Reads a session's own file, which has been opened, and then what its source knows of its subagents and of the
/// sessions that it copied from.
pub(crate) async fn read_opened(
    holder: &mut impl DocumentHolder,
    file: &File,
    pieces: Pieces<'_>,
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<(), Error> {
    limits::grow_memory_for_log(pieces.size.unwrap_or(0));
    let is_whole = read_main(holder, file, pieces, may_grow, pace).await?;
    if is_whole {
        let relatives = file.source.relatives().await?;
        read_relatives(holder, &relatives, may_grow, pace).await?;
        read_outside_facts(holder, file).await?;
    }
    Ok(())
}

/// Asks the source of a session's own file, once. A log with no request has copied nothing yet, so asking is put off.
pub(crate) async fn read_outside_facts(holder: &mut impl DocumentHolder, file: &File) -> Result<(), Error> {
    let is_due = holder.with(|document| Ok(!document.has_outside_facts && has_request(document.snapshot())))?;
    if !is_due {
        return Ok(());
    }
    let facts = file.source.outside_facts().await?;
    holder.with(|document| {
        document.warn(facts.warnings);
        document.inherit(facts.inheritance);
        document.has_outside_facts = true;
        Ok(())
    })
}

fn has_request(snapshot: &Snapshot) -> bool {
    snapshot.ids().any(|id| snapshot[id].request().is_some())
}

/// Reads a session's own file. False if the holder wanted no more.
pub(crate) async fn read_main(
    holder: &mut impl DocumentHolder,
    file: &File,
    pieces: Pieces<'_>,
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<bool, Error> {
    let is_whole = add_and_read(holder, file, pieces, may_grow, pace).await?;
    if is_whole {
        holder.with(Document::catch_up)?;
    }
    Ok(is_whole)
}

/// False if the holder wanted no more.
async fn add_and_read(
    holder: &mut impl DocumentHolder,
    file: &File,
    pieces: Pieces<'_>,
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<bool, Error> {
    limits::check_size(pieces.size.unwrap_or(0))?;
    let file = File { packing: pieces.packing.or(file.packing), ..file.clone() };
    let number = holder.with(|document| Ok(document.add_file(&file, pieces.size, may_grow)))?;
    fold_pieces(holder, number, pieces, pace).await
}

/// Reads the files of a session's subagents. A file that is unavailable costs only its own subagent.
pub(crate) async fn read_relatives(
    holder: &mut impl DocumentHolder,
    files: &[File],
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<(), Error> {
    if files.is_empty() {
        return Ok(());
    }
    for file in files {
        let Err(error) = read_relative(holder, file, may_grow, pace).await else { continue };
        let error = error.about(&file.path);
        if error.kind() != ErrorKind::Unavailable {
            return Err(error);
        }
        holder.with(|document| {
            let mut warnings = Warnings::default();
            warnings.skip(None, error.message);
            document.warn(warnings);
            document.lacks_unavailable_file = true;
            Ok(())
        })?;
    }
    holder.with(Document::catch_up)
}

async fn read_relative(
    holder: &mut impl DocumentHolder,
    file: &File,
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<(), Error> {
    let pieces = file.source.open(WHOLE).await?;
    add_and_read(holder, file, pieces, may_grow, pace).await?;
    Ok(())
}

/// Reads the files of one session: its own, and then its subagents'. An error in its own file does not name that file.
pub(crate) async fn read_files(
    holder: &mut impl DocumentHolder,
    files: &[File],
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<(), Error> {
    let Some((main_file, relatives)) = files.split_first() else { return Ok(()) };
    let pieces = main_file.source.open(WHOLE).await?;
    limits::grow_memory_for_log(pieces.size.unwrap_or(0));
    read_main(holder, main_file, pieces, may_grow, pace).await?;
    read_relatives(holder, relatives, may_grow, pace).await
}
