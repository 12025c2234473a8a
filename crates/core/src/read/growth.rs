//! Reads what has been added to a file that is still being written.

use super::read_loop::{DocumentHolder, fold_pieces};
use super::source::File;
use crate::Error;
use crate::pace::Pace;

#[derive(PartialEq)]
pub(crate) enum Growth {
    /// The document has all that the file has.
    Added,
    /// What was read before has changed, or cannot be added to.
    Rewritten,
}

/// `number` is the file's in the document.
pub(crate) async fn read_added(
    holder: &mut impl DocumentHolder,
    number: usize,
    file: &File,
    pace: &Pace<'_>,
) -> Result<Growth, Error> {
    // A file that was read as finished has nothing to go on from.
    let Some(marks) = holder.with(|document| Ok(document.checksums_mut(number).cloned()))? else {
        return Ok(Growth::Rewritten);
    };
    let mut pieces = file.source.open(marks.tail().start..u64::MAX).await?;
    let version = pieces.version.clone();
    let is_whole_file = pieces.start == 0;
    if !marks.is_unchanged_up_to(&mut pieces, marks.tail().end).await? {
        return Ok(Growth::Rewritten);
    }
    fold_pieces(holder, number, pieces, pace).await?;
    finish_file(holder, number, file, version, is_whole_file).await
}

/// Brings the document up to date with a file's new bytes, and checks again the earlier ranges whose turn it is. If the
/// source sent the whole file, all of those have just been checked.
async fn finish_file(
    holder: &mut impl DocumentHolder,
    number: usize,
    file: &File,
    version: Option<String>,
    is_whole_file: bool,
) -> Result<Growth, Error> {
    let review = holder.with(|document| {
        document.catch_up()?;
        if is_whole_file {
            return Ok(None);
        }
        let Some(marks) = document.checksums_mut(number) else { return Ok(None) };
        let ranges = marks.ranges_to_recheck(version);
        Ok(Some((ranges, marks.clone())))
    })?;
    let Some((ranges, marks)) = review else { return Ok(Growth::Added) };
    for range in ranges {
        let mut pieces = file.source.open(range.clone()).await?;
        if !marks.is_unchanged_up_to(&mut pieces, range.end).await? {
            return Ok(Growth::Rewritten);
        }
    }
    Ok(Growth::Added)
}
