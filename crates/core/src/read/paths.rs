//! What a file's path tells: whether it may be a log, and whether it is an older version of another.

use super::formats::FORMATS;
use super::source::{File, file_name};
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether a path is worth opening: not a folder, not media, and not what macOS or Windows leave behind.
pub fn may_be_log(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let is_litter = name.starts_with("._")
        || [".ds_store", "thumbs.db", "desktop.ini"].contains(&&*name)
        || path.split('/').any(|folder| folder == "__MACOSX");
    let is_media =
        [".png", ".jpg", ".jpeg", ".gif", ".webp", ".lock", ".meta.json"].iter().any(|ending| name.ends_with(ending));
    !name.is_empty() && !is_litter && !is_media
}

/// What was attached to a session is no session, even if it is a log.
pub(crate) fn drop_attachments(files: &mut Vec<File>) {
    let mut folders = FxHashSet::default();
    for path in files.iter().map(|file| &file.path) {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let names = FORMATS.iter().flat_map(|format| (format.attachments)(name));
        folders.extend(names.map(|attachments| format!("{folder}{attachments}")));
    }
    files.retain(|file| !file.path.match_indices('/').any(|(slash, _)| folders.contains(&file.path[..slash])));
}

/// Whether an agent would give a log this name. Such a file that cannot be read is a damaged log.
pub(crate) fn is_named_as_log(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let is_archived = name.contains(".jsonl.reset.") || name.contains(".jsonl.deleted.");
    is_archived || [".jsonl", ".jsonl.gz", ".jsonl.zst", ".jsonl.zstd"].iter().any(|ending| name.ends_with(ending))
}

/// A folder that an agent has migrated holds older versions too. Only the latest is kept.
pub fn keep_current<T>(files: &mut Vec<T>, path: impl Fn(&T) -> String) {
    let ranked = |file: &T| {
        let path = path(file);
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        Some((folder.to_string(), FORMATS.iter().find_map(|format| (format.rank)(name))?))
    };
    let mut highest: FxHashMap<String, u64> = FxHashMap::default();
    for (folder, rank) in files.iter().filter_map(ranked) {
        highest.entry(folder).and_modify(|known| *known = rank.max(*known)).or_insert(rank);
    }
    files.retain(|file| ranked(file).is_none_or(|(folder, rank)| highest[&folder] == rank));

    let paths: FxHashSet<String> = files.iter().map(&path).collect();
    files.retain(|file| {
        let path = path(file);
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let mut successors = FORMATS.iter().filter_map(|format| (format.successor)(name));
        !successors.any(|successor| paths.contains(&format!("{folder}{successor}")))
    });
}
