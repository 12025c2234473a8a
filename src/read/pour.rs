//! The read loop: pieces of a file into a document, in slices.

use super::document::Document;
use super::limits;
use super::source::{File, Pieces, WHOLE};
use crate::Error;
use crate::pace::Pace;

/// Wherever a document is kept while it is read. It is borrowed for one step at a time.
pub(super) trait Desk {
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
pub(super) async fn pour(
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

/// Reads a file that has been opened, as more of the desk's document.
pub(super) async fn read_opened(
    desk: &mut impl Desk,
    file: &File,
    pieces: Pieces<'_>,
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<(), Error> {
    limits::check_size(pieces.size.unwrap_or(0))?;
    let number = desk.with(|document| Ok(document.add_file(file, pieces.size, may_grow)))?;
    if pour(desk, number, pieces, pace).await? { desk.with(Document::catch_up) } else { Ok(()) }
}

/// Reads the files of one session.
pub(super) async fn read_files(
    desk: &mut impl Desk,
    files: &[File],
    may_grow: bool,
    pace: &Pace<'_>,
) -> Result<(), Error> {
    for file in files {
        let read = async { read_opened(desk, file, file.source.open(WHOLE).await?, may_grow, pace).await };
        read.await.map_err(|error| error.about(&file.path))?;
    }
    Ok(())
}
