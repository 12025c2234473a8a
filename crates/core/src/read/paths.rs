//! What a file's path tells: whether it may be a log, and whether it is an older version of another.

use super::formats::FORMATS;
use super::source::{File, file_name};
use rustc_hash::{FxHashMap, FxHashSet};

const SYSTEM_FILE_NAMES: [&str; 3] = [".ds_store", "thumbs.db", "desktop.ini"];
const NON_LOG_ENDINGS: [&str; 7] = [".png", ".jpg", ".jpeg", ".gif", ".webp", ".lock", ".meta.json"];
const PACKED_ENDINGS: [&str; 4] = [".gz", ".zst", ".zstd", ".zip"];
const LOG_ENDINGS: [&str; 4] = [".jsonl", ".jsonl.gz", ".jsonl.zst", ".jsonl.zstd"];

/// Whether a path is worth opening: not a folder, not media, and not what macOS or Windows leave behind.
pub fn may_be_log(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let is_system_file = name.starts_with("._")
        || SYSTEM_FILE_NAMES.contains(&name.as_str())
        || path.split('/').any(|folder| folder == "__MACOSX");
    let has_non_log_ending = NON_LOG_ENDINGS.iter().any(|ending| name.ends_with(ending));
    !name.is_empty() && !is_system_file && !has_non_log_ending
}

/// Whether an agent would give a log this name. Such a file that cannot be read is a damaged log.
pub(crate) fn is_named_as_log(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let is_archived = name.contains(".jsonl.reset.") || name.contains(".jsonl.deleted.");
    is_archived || LOG_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

pub(crate) fn is_named_as_packed(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    PACKED_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// An archive or a JSON document is written once, and cannot be read in part.
pub(crate) fn is_read_whole(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let unpacked = name.strip_suffix(".gz").unwrap_or(&name);
    unpacked.ends_with(".zip") || unpacked.ends_with(".json")
}

/// Whether a file lies where `sublane record` or the dsh plugin keeps times. Damage there costs no work.
pub(crate) fn is_among_saved_times(path: &str) -> bool {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    folder.ends_with("/sublane/times") || folder.ends_with("/sublane/timings")
}

/// What was attached to a session is no session, even if it is a log.
pub(crate) fn drop_attachments(files: &mut Vec<File>) {
    let mut attachment_folders = FxHashSet::default();
    for file in files.iter() {
        let name = file_name(&file.path);
        for folder_name in FORMATS.iter().flat_map(|format| (format.attachments)(name)) {
            attachment_folders.insert(sibling_path(&file.path, folder_name));
        }
    }
    files.retain(|file| {
        let mut ancestors = file.path.match_indices('/').map(|(slash, _)| &file.path[..slash]);
        !ancestors.any(|folder| attachment_folders.contains(folder))
    });
}

/// A folder that an agent has migrated holds older versions too. Only the latest is kept.
pub fn keep_current<T>(files: &mut Vec<T>, path_of: impl Fn(&T) -> String) {
    drop_outranked(files, &path_of);
    drop_succeeded(files, &path_of);
}

/// Drops each file that has a lower rank than another in its folder.
fn drop_outranked<T>(files: &mut Vec<T>, path_of: &impl Fn(&T) -> String) {
    let mut highest_by_folder: FxHashMap<String, u64> = FxHashMap::default();
    for path in files.iter().map(path_of) {
        if let Some(rank) = rank_of(&path) {
            let highest = highest_by_folder.entry(folder_of(&path).to_string()).or_insert(rank);
            *highest = rank.max(*highest);
        }
    }
    files.retain(|file| {
        let path = path_of(file);
        rank_of(&path).is_none_or(|rank| rank == highest_by_folder[folder_of(&path)])
    });
}

/// Drops each file whose successor is in the same folder.
fn drop_succeeded<T>(files: &mut Vec<T>, path_of: &impl Fn(&T) -> String) {
    let paths: FxHashSet<String> = files.iter().map(path_of).collect();
    files.retain(|file| {
        let path = path_of(file);
        let name = file_name(&path);
        let mut successors = FORMATS.iter().filter_map(|format| (format.successor)(name));
        !successors.any(|successor| paths.contains(&sibling_path(&path, &successor)))
    });
}

fn rank_of(path: &str) -> Option<u64> {
    let name = file_name(path);
    FORMATS.iter().find_map(|format| (format.rank)(name))
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The path with another name as its last part.
fn sibling_path(path: &str, name: &str) -> String {
    let prefix = &path[..path.len() - file_name(path).len()];
    format!("{prefix}{name}")
}
