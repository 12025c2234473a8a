//! Many files at once, from an archive, a folder or a drop: which are sessions, and how they belong together.

use super::{Reader, Stored, entries, is_archive, limits};
use crate::Error;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{About, Snapshot, Warnings};
use crate::sort::Sort;
use rustc_hash::{FxHashMap, FxHashSet};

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

/// Whether enough of a file has been read to know whose it is. A child's label comes a few events after the header.
pub(crate) fn is_identified(reader: &Reader, snapshot: &Snapshot) -> bool {
    let about = &snapshot.about;
    let has_id = !about.id.is_empty() || reader.events_folded() > 50;
    reader.knows_format()
        && has_id
        && (about.parent_session.is_empty() || !about.label.is_empty() || reader.events_folded() > 2000)
}

/// Takes the files that hold only a subagent's lines out of a list, and returns those of each file that stays.
fn take_fragments<T>(files: &mut Vec<T>, about: impl Fn(&T) -> &About) -> Vec<Vec<T>> {
    let ids: FxHashSet<u64> =
        files.iter().map(&about).filter(|about| !about.is_fragment).map(|about| about.id.hash()).collect();
    let mut fragments: Vec<T> =
        files.extract_if(.., |file| about(file).is_fragment && ids.contains(&about(file).id.hash())).collect();
    fragments.order_by(|file| about(file).created);
    files
        .iter()
        .map(|file| fragments.extract_if(.., |fragment| about(fragment).id.hash() == about(file).id.hash()).collect())
        .collect()
}

/// Sessions in the order to list them: the newest that has no parent here first, and each child after its parent. Each is
/// given by its place among `sessions`, with its parent's place in the result.
pub(crate) fn in_order(sessions: &[&About]) -> Vec<(usize, Option<usize>)> {
    let mut newest_last: Vec<usize> = (0..sessions.len()).rev().collect();
    newest_last.order_by(|place| sessions[*place].created);
    let ids: FxHashSet<u64> =
        sessions.iter().filter(|about| !about.id.is_empty()).map(|about| about.id.hash()).collect();
    let mut children: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for place in newest_last.iter().rev() {
        children.entry(sessions[*place].parent_session.hash()).or_default().push(*place);
    }
    // Sessions that name each other as parents have no root. They come last, and each is listed once.
    let roots = newest_last.iter().filter(|place| !ids.contains(&sessions[**place].parent_session.hash()));
    let mut pending: Vec<(usize, Option<usize>)> =
        newest_last.iter().chain(roots).map(|place| (*place, None)).collect();
    let (mut order, mut is_listed) = (Vec::new(), vec![false; sessions.len()]);
    while let Some((place, parent)) = pending.pop() {
        if !std::mem::replace(&mut is_listed[place], true) {
            let id = &sessions[place].id;
            let own = (!id.is_empty()).then(|| children.remove(&id.hash())).flatten();
            pending.extend(own.into_iter().flatten().map(|child| (child, Some(order.len()))));
            order.push((place, parent));
        }
    }
    order
}

/// One session among many files.
pub(crate) struct Found<T> {
    /// Its own file, and then those of its subagents, for a format that keeps them apart.
    pub files: Vec<T>,
    pub about: About,
    /// The place in the list of the session that started it.
    pub parent: Option<usize>,
}

/// Groups files into sessions, in the order to list them. `skipped` is why other files are not among them.
pub(crate) fn sessions<T: Clone>(mut files: Vec<(T, About)>, skipped: &Warnings) -> Result<Vec<Found<T>>, Error> {
    let fragments = take_fragments(&mut files, |(_, about)| about);
    let order = in_order(&files.iter().map(|(_, about)| about).collect::<Vec<_>>());
    let session = |(place, parent): (usize, Option<usize>)| Found {
        files: [&files[place]].into_iter().chain(&fragments[place]).map(|(file, _)| file.clone()).collect(),
        about: files[place].1.clone(),
        parent,
    };
    if order.is_empty() { Err(no_log_among(skipped)) } else { Ok(order.into_iter().map(session).collect()) }
}

/// Skips the files of a collection that cannot be read.
#[derive(Default)]
pub(crate) struct Skipper {
    over_ratio: usize,
}

impl Skipper {
    /// An error refuses the whole collection.
    pub fn skip(&mut self, path: &str, error: Error, warnings: &mut Warnings) -> Result<(), Error> {
        self.over_ratio += usize::from(error == limits::over_ratio());
        warnings.skip(None, error.0.about(path));
        if self.over_ratio > limits::FILES_OVER_RATIO { Err(error) } else { Ok(()) }
    }
}

/// The refusal for files among which there is no log. It gives the first file's own cause.
fn no_log_among(skipped: &Warnings) -> Error {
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
    let (mut files, mut skipper) = (Vec::new(), Skipper::default());
    for entry in entries {
        let (mut reader, mut snapshot, bytes) = (Reader::default(), Snapshot::default(), &archive[entry.range]);
        reader.begin_file(Some(entry.stored));
        let mut identify = || {
            limits::check_size(entry.unpacked)?;
            for piece in bytes.chunks(super::PIECE_BYTES) {
                reader.push(piece.to_vec())?;
                while reader.step(&mut snapshot)? {
                    if is_identified(&reader, &snapshot) {
                        return Ok(());
                    }
                }
            }
            reader.end_file();
            reader.finish(&mut snapshot)
        };
        match identify() {
            Ok(()) => files.push(((bytes, Some(entry.stored)), snapshot.about)),
            Err(error) => skipper.skip(&entry.path, error, warnings)?,
        }
    }
    Ok(sessions(files, warnings)?.swap_remove(0).files)
}
