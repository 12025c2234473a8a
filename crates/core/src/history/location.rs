//! What the command's server needs to know of the logs that it sends.

use crate::present::table::SessionEntry;
use crate::read::source::File;
use crate::snapshot::Instant;
use serde::Serialize;

/// Where a log's bytes lie.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Location {
    /// For an entry of an archive, the archive's path and then the entry's.
    path: String,
    in_archive: Option<PlaceInArchive>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlaceInArchive {
    /// The archive's path.
    archive: String,
    start: u64,
    end: u64,
    /// What the page needs to unpack the entry.
    packing: String,
}

impl Location {
    pub fn of(file: &File) -> Self {
        let in_archive = file.in_archive.as_ref().map(|entry| PlaceInArchive {
            archive: entry.archive_path.clone(),
            start: entry.range.start,
            end: entry.range.end,
            packing: serde_json::to_string(&file.packing).unwrap_or_default(),
        });
        Self { path: file.path.clone(), in_archive }
    }
}

/// A session as the command names it when it starts.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SessionLink {
    title: String,
    /// When its file was last written, in milliseconds since 1970.
    modified: Option<i64>,
    /// The part of the page's address, after the `?`, that opens it.
    page_query: String,
}

impl SessionLink {
    pub fn new(entry: &SessionEntry, modified: Option<Instant>) -> Self {
        Self {
            title: entry.title().into(),
            modified: modified.map(|modified| modified.timestamp().as_millisecond()),
            page_query: entry.page_query(),
        }
    }
}
