//! Many files at once, from an archive, a folder or a drop: which are sessions, and how they belong together.

use super::{Reader, Stored, entries, is_archive, limits};
use crate::Error;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{About, Snapshot, Warnings};
use crate::sort::Sort;
use rustc_hash::FxHashMap;

/// Whether a path is worth opening: not a folder, not media, and not what macOS or Windows leave behind.
pub(crate) fn may_be_log(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let is_litter = name.starts_with("._")
        || [".ds_store", "thumbs.db", "desktop.ini"].contains(&&*name)
        || path.split('/').any(|folder| folder == "__MACOSX");
    let is_media =
        [".png", ".jpg", ".jpeg", ".gif", ".webp", ".lock", ".meta.json"].iter().any(|ending| name.ends_with(ending));
    !name.is_empty() && !is_litter && !is_media
}

/// The folder and version of a file that dsh named. Of two forms of one version, the packed one is dsh's own.
fn dsh_version(path: &str) -> Option<(&str, (u32, bool))> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (version, packing) = name.strip_prefix("session")?.split_once(".jsonl")?;
    let number = if version.is_empty() { 0 } else { version.strip_prefix(".v")?.parse().ok()? };
    Some((folder, (number, !packing.is_empty())))
}

/// Keeps the files that may be logs. A folder that dsh has migrated holds older versions too: only the highest is kept.
pub(crate) fn keep_current<T>(files: &mut Vec<T>, path: impl Fn(&T) -> &str) {
    files.retain(|file| may_be_log(path(file)));
    let mut highest: FxHashMap<String, (u32, bool)> = FxHashMap::default();
    for (folder, version) in files.iter().filter_map(|file| dsh_version(path(file))) {
        let known = highest.entry(folder.into()).or_insert(version);
        *known = version.max(*known);
    }
    files.retain(|file| dsh_version(path(file)).is_none_or(|(folder, version)| highest[folder] == version));
}

/// Reads just far enough into a file to know whose it is. True once it has.
pub(crate) fn peek(reader: &mut Reader, snapshot: &mut Snapshot) -> Result<bool, Error> {
    let is_known = |reader: &Reader, snapshot: &Snapshot| {
        reader.knows_format() && !(snapshot.about.id.is_empty() && reader.records_folded() < 20)
    };
    while !is_known(reader, snapshot) && reader.step(snapshot)? {}
    Ok(is_known(reader, snapshot))
}

/// Groups files into sessions, as lists of their places. A subagent's own file follows its session's. The root session
/// is first, and then the newest.
pub(crate) fn sessions(files: &[About]) -> Vec<Vec<usize>> {
    let whole = || files.iter().enumerate().filter(|(_, about)| !about.is_fragment);
    let by_id: FxHashMap<u64, usize> =
        whole().filter(|(_, about)| !about.id.is_empty()).map(|(place, about)| (about.id.hash(), place)).collect();
    let mut sessions: Vec<Vec<usize>> = (0..files.len()).map(|place| vec![place]).collect();
    for (place, about) in files.iter().enumerate().filter(|(_, about)| about.is_fragment) {
        if let Some(&owner) = by_id.get(&about.id.hash()) {
            sessions[place].clear();
            sessions[owner].push(place);
        }
    }
    sessions.retain(|files| !files.is_empty());
    sessions.order_by(|places| {
        let about = &files[places[0]];
        (about.is_fragment || by_id.contains_key(&about.parent_session.hash()), std::cmp::Reverse(about.created))
    });
    sessions
}

/// The refusal for files among which there is no log. It gives the first file's own cause.
pub(crate) fn no_log_among(skipped: &Warnings) -> Error {
    let Phrase { english, chinese } = skipped.kept.first().map(|warning| warning.message.clone()).unwrap_or_default();
    let Phrase { english, chinese } =
        phrase!("There is no log among these files. {english}", "这些文件中没有日志。{chinese}");
    Phrase { english: english.trim_end().into(), chinese }.into()
}

/// Reads a file that is all in memory, or of an archive its root session.
pub(crate) fn read_root(bytes: &[u8]) -> Result<Snapshot, Error> {
    let (mut reader, mut snapshot) = (Reader::default(), Snapshot::default());
    let files = if is_archive(bytes) { root_files(bytes, &mut snapshot.warnings)? } else { vec![(bytes, None)] };
    for (bytes, stored) in files {
        limits::check_size(bytes.len() as u64)?;
        reader.read_file(bytes, stored, &mut snapshot)?;
    }
    reader.finish(&mut snapshot)?;
    Ok(snapshot)
}

type File<'a> = (&'a [u8], Option<Stored>);

fn root_files<'a>(archive: &'a [u8], warnings: &mut Warnings) -> Result<Vec<File<'a>>, Error> {
    let mut entries = entries(archive, warnings)?;
    keep_current(&mut entries, |entry| &entry.path);
    let (mut files, mut abouts) = (Vec::new(), Vec::new());
    for entry in entries {
        let (mut reader, mut snapshot, bytes) = (Reader::default(), Snapshot::default(), &archive[entry.range]);
        reader.begin_file(Some(entry.stored));
        let mut identify = || {
            limits::check_size(entry.unpacked)?;
            for piece in bytes.chunks(super::PIECE_BYTES) {
                reader.push(piece.to_vec())?;
                if peek(&mut reader, &mut snapshot)? {
                    return Ok(());
                }
            }
            reader.end_file();
            reader.finish(&mut snapshot)
        };
        match identify() {
            Ok(()) => {
                files.push((bytes, Some(entry.stored)));
                abouts.push(snapshot.about);
            }
            Err(error) => warnings.skip(None, error.0.about(&entry.path)),
        }
    }
    let root = sessions(&abouts).into_iter().next().ok_or_else(|| no_log_among(warnings))?;
    Ok(root.into_iter().map(|place| files[place]).collect())
}
