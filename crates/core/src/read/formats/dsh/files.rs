//! How dsh names a session's files, and where it keeps them.

use crate::read::format::NearbyFolder;
use crate::read::source::file_name;

/// How many levels of folders are searched beneath an export's `subagents`.
const SUBAGENT_FOLDER_DEPTH: u32 = 32;

/// Ranks a log by the version in its name. Of two forms of one version, the packed one is dsh's own.
pub(super) fn rank(name: &str) -> Option<u64> {
    let (version, packing) = name.strip_prefix("session")?.split_once(".jsonl")?;
    let version: u32 = if version.is_empty() { 0 } else { version.strip_prefix(".v")?.parse().ok()? };
    let is_packed = !packing.is_empty();
    Some(u64::from(version) * 2 + u64::from(is_packed))
}

fn is_log_name(name: &str) -> bool {
    rank(name).is_some()
}

/// dsh keeps each session in a folder beside its parent's, and an export has them beneath it. Logs under other names
/// were copied out, and lie side by side.
pub(super) fn relatives(path: &str) -> Vec<NearbyFolder> {
    if !is_log_name(file_name(path)) {
        return Vec::new();
    }
    vec![NearbyFolder::new("..", 1), NearbyFolder::new("subagents", SUBAGENT_FOLDER_DEPTH)]
}

pub(super) fn attachments(name: &str) -> &'static [&'static str] {
    if is_log_name(name) { &["files", "media"] } else { &[] }
}
