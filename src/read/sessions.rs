//! Many files at once, from an archive, a folder or a drop: which are sessions, and how they belong together.

use super::archive::{entries, is_archive};
use super::document::Document;
use super::format::Vicinity;
use super::formats::FORMATS;
use super::grouping::{Found, group, keep_current};
use super::limits;
use super::pour::{Desk, read_files, read_main, read_opened};
use super::source::{File, Memory, Pieces, WHOLE};
use crate::json::Block;
use crate::pace::Pace;
use crate::phrase::{Phrase, phrase};
use crate::snapshot::{About, Warnings};
use crate::{Error, ErrorKind};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The sessions among some files. There is at least one.
pub(crate) struct Library {
    /// The newest that has no parent here comes first, and each child after its parent.
    pub sessions: Vec<Found>,
    /// What was wrong with the files as a whole.
    pub warnings: Warnings,
    /// The files that are no log, each with why. They say nothing of any session.
    pub strangers: Vec<Error>,
}

/// What some files turned out to be.
pub(super) enum Contents {
    /// A lone file, opened and not yet read.
    Log(File, Pieces<'static>),
    Library(Library),
}

impl Contents {
    pub async fn of(files: Vec<File>, pace: &Pace<'_>) -> Result<Self, Error> {
        let [file] = &files[..] else {
            return Library::gather(files, Warnings::default(), pace).await.map(Self::Library);
        };
        let look = async {
            let (mut pieces, mut warnings) = (file.source.open(WHOLE).await?, Warnings::default());
            if !is_archive(pieces.peek(4).await?) {
                return Ok(Self::Log(file.clone(), pieces));
            }
            let files = unpack(pieces, "", &mut warnings).await?;
            Library::gather(files, warnings, pace).await.map(Self::Library)
        };
        look.await.map_err(|error: Error| error.about(&file.path))
    }
}

/// Reads a log or, of an archive or several files, the first session.
pub(crate) async fn read_first(files: Vec<File>, pace: &Pace<'_>) -> Result<Document, Error> {
    let mut document = Document::default();
    match Contents::of(files, pace).await? {
        Contents::Log(file, pieces) => read_opened(&mut document, &file, pieces, false, pace).await?,
        Contents::Library(library) => library.read_into(&mut document, 0, pace).await?,
    }
    Ok(document)
}

/// [`read_first`], for bytes that are all here. Only an archive is copied whole.
pub(crate) async fn read_bytes(bytes: &[u8], pace: &Pace<'_>) -> Result<Document, Error> {
    limits::check_size(bytes.len() as u64)?;
    if is_archive(bytes) {
        return read_first(vec![File::in_memory("", bytes.to_vec())], pace).await;
    }
    let (mut document, pieces) =
        (Document::default(), bytes.chunks(limits::PIECE_BYTES).map(|piece| Ok(piece.to_vec())));
    let pieces = Pieces::new(futures::stream::iter(pieces), None);
    read_opened(&mut document, &File::in_memory("", Vec::new()), pieces, false, pace).await.map(|()| document)
}

impl Library {
    async fn gather(files: Vec<File>, mut warnings: Warnings, pace: &Pace<'_>) -> Result<Self, Error> {
        let (logs, strangers) = identify(files, &mut warnings, pace).await?;
        if logs.is_empty() {
            let cause =
                warnings.kept.first().map(|warning| &warning.message).or(strangers.first().map(|error| &error.message));
            return Err(no_log_among(cause.cloned().unwrap_or_default()));
        }
        Ok(Self { sessions: group(logs), warnings, strangers })
    }

    /// The session that a link names, or else the first.
    pub fn find(&self, key: Option<u64>) -> usize {
        self.sessions.iter().position(|session| Some(session.key) == key).unwrap_or(0)
    }

    pub(super) async fn read_into(&self, desk: &mut impl Desk, session: usize, pace: &Pace<'_>) -> Result<(), Error> {
        read_files(desk, &self.sessions[session].files, false, pace).await?;
        desk.with(|document| {
            document.warn(self.warnings.clone());
            Ok(())
        })
    }

    /// Reads a session out of sight.
    pub async fn read(&self, session: usize, pace: &Pace<'_>) -> Result<Document, Error> {
        let mut document = Document::default();
        self.read_into(&mut document, session, pace).await.map(|()| document)
    }
}

/// The logs among some files, each with what its start says, and why the others are none.
async fn identify(
    mut pending: Vec<File>,
    warnings: &mut Warnings,
    pace: &Pace<'_>,
) -> Result<(Vec<(File, About)>, Vec<Error>), Error> {
    if pending.len() > limits::ARCHIVE_ENTRIES {
        return Err(limits::too_many(limits::ARCHIVE_ENTRIES, "files", "个文件"));
    }
    let (mut logs, mut strangers, mut over_ratio) = (Vec::new(), Vec::new(), 0);
    drop_attachments(&mut pending);
    pending.reverse();
    while let Some(file) = pending.pop() {
        let look = async {
            let mut pieces = file.source.open(WHOLE).await?;
            if file.stored.is_none() && is_archive(pieces.peek(4).await?) {
                pending.extend(unpack(pieces, &file.path, warnings).await?.into_iter().rev());
            } else {
                let mut start = Start(Document::default());
                read_main(&mut start, &file, pieces, false, pace).await?;
                logs.push((file.clone(), start.0.into_snapshot().about));
            }
            Ok::<(), Error>(())
        };
        if may_be_log(&file.path)
            && let Err(error) = look.await
        {
            // A file that an agent would name so is a damaged log, and no stranger.
            let name = file.path.rsplit('/').next().unwrap_or_default();
            let is_named_as_log = FORMATS.iter().any(|format| (format.rank)(name).is_some());
            if matches!(error.kind(), ErrorKind::Unrecognised | ErrorKind::Empty) && !is_named_as_log {
                strangers.push(error.about(&file.path));
                continue;
            }
            over_ratio += usize::from(error == limits::over_ratio());
            warnings.skip(None, error.message.about(&file.path));
            if over_ratio > limits::FILES_OVER_RATIO {
                return Err(error);
            }
        }
    }
    // Files picked one by one have no folder. Versions of one session are then told by its id.
    keep_current(&mut logs, |(file, about)| {
        if file.path.contains('/') { file.path.clone() } else { format!("{}/{}", about.id.hash(), file.path) }
    });
    Ok((logs, strangers))
}

/// What a file's start says of its session. `None` if it is JSON of another kind.
pub(crate) async fn start_of(file: &File, pace: &Pace<'_>) -> Result<Option<About>, Error> {
    let (mut start, mut pieces) = (Start(Document::default()), file.source.open(WHOLE).await?);
    // An archive holds its own family.
    if is_archive(pieces.peek(4).await?) {
        return match read_first(vec![file.clone()], pace).await {
            Err(error) if error.kind() == ErrorKind::Unrecognised => Ok(None),
            read => read.map(|_| Some(About::default())),
        };
    }
    match read_main(&mut start, file, pieces, false, pace).await {
        Err(_) if start.0.reader().has_only_strangers() => Ok(None),
        read => read.map(|_| Some(start.0.into_snapshot().about)),
    }
}

/// Where the files of a session's subagents may lie.
pub(crate) async fn vicinities(own: &File, pace: &Pace<'_>) -> Vec<Vicinity> {
    let (mut start, name) = (Start(Document::default()), own.path.rsplit('/').next().unwrap_or_default());
    let look = async { read_main(&mut start, own, own.source.open(WHOLE).await?, false, pace).await };
    let about = look.await.ok().map(|_| &start.0.snapshot().about).filter(|about| !about.is_fragment);
    FORMATS
        .iter()
        .filter(|format| about.is_some_and(|about| about.format == format.name))
        .flat_map(|format| (format.relatives)(name))
        .collect()
}

/// Of some files, those of a session's subagents, in the order to read them.
pub(crate) async fn relatives_among(own: File, others: Vec<File>, pace: &Pace<'_>) -> Result<Vec<File>, Error> {
    let (mut warnings, path) = (Warnings::default(), own.path.clone());
    let (mut logs, _) = identify(vec![own], &mut warnings, pace).await?;
    let id = logs.first().map(|(_, about)| about.id.hash());
    for some in others.chunks(limits::ARCHIVE_ENTRIES) {
        let (found, _) = identify(some.to_vec(), &mut warnings, pace).await?;
        // A copy of the session must not take its subagents.
        logs.extend(found.into_iter().filter(|(_, about)| about.is_fragment || Some(about.id.hash()) != id));
    }
    let session = group(logs).into_iter().find(|session| session.files[0].path == path);
    Ok(session.map_or_else(Vec::new, |mut session| session.files.split_off(1)))
}

/// Just enough of a file to know whose it is.
struct Start(Document);

impl Desk for Start {
    fn with<T>(&mut self, work: impl FnOnce(&mut Document) -> Result<T, Error>) -> Result<T, Error> {
        work(&mut self.0)
    }

    /// A child's label comes a few events after the header.
    async fn wants_more(&mut self) -> bool {
        let (reader, about) = (self.0.reader(), &self.0.snapshot().about);
        let lacks_id = about.id.is_empty() && reader.records_folded() <= 50;
        let lacks_label = !about.parent_session.is_empty() && about.label.is_empty() && reader.records_folded() <= 2000;
        !reader.knows_format() || lacks_id || lacks_label
    }
}

/// An archive's files, as if in `folder`. The archive stays in memory, packed.
async fn unpack(pieces: Pieces<'_>, folder: &str, warnings: &mut Warnings) -> Result<Vec<File>, Error> {
    let bytes = Block::new(pieces.into_bytes().await?);
    let mut files = Vec::new();
    for entry in entries(&bytes, warnings)? {
        let path = if folder.is_empty() { entry.path } else { format!("{folder}/{}", entry.path) };
        let source = Arc::new(Memory { bytes: bytes.clone(), range: entry.range });
        match limits::check_size(entry.unpacked) {
            Ok(()) => files.push(File { path, source, stored: Some(entry.stored), size: Some(entry.unpacked) }),
            Err(error) => warnings.skip(None, error.message.about(&path)),
        }
    }
    keep_current(&mut files, |file| file.path.clone());
    drop_attachments(&mut files);
    Ok(files)
}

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

/// What was attached to a session is no session, even if it is a log.
fn drop_attachments(files: &mut Vec<File>) {
    let mut folders = FxHashSet::default();
    for path in files.iter().map(|file| &file.path) {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let names = FORMATS.iter().flat_map(|format| (format.attachments)(name));
        folders.extend(names.map(|attachments| format!("{folder}{attachments}")));
    }
    files.retain(|file| !file.path.match_indices('/').any(|(slash, _)| folders.contains(&file.path[..slash])));
}

/// The refusal for files among which there is no log. It gives the first file's own cause.
fn no_log_among(Phrase { english, chinese }: Phrase) -> Error {
    let Phrase { english, chinese } =
        phrase!("There is no log among these files. {english}", "这些文件中没有日志。{chinese}");
    ErrorKind::Unrecognised.saying(Phrase { english: english.trim_end().into(), chinese })
}
