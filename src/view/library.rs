//! Several sessions opened together, from an archive, a folder or a drop.

use super::Session;
use super::browser::{Slice, effect, yield_to_browser};
use super::load::{File, Options};
use super::place::{Panel, Place};
use super::reactive::Derived;
use super::source::{Pieces, Source};
use crate::Error;
use crate::derive::overview::{self, Origin, Overview};
use crate::derive::{Index, Key, Run};
use crate::hash;
use crate::json::Block;
use crate::read::{self, Reader, collection, limits};
use crate::snapshot::{About, Snapshot, Warnings};
use leptos::prelude::*;

pub(crate) struct Member {
    pub key: Key,
    /// See [`collection::Found::files`].
    pub files: Vec<File>,
    pub about: About,
    /// `None` until it has been read through.
    pub overview: Option<Result<Overview, Error>>,
    /// The member that started this one, and by which call.
    pub parent: Option<usize>,
    pub origin: Option<Origin>,
}

#[derive(Default)]
pub(crate) struct Library {
    /// The root session first, and each child after its parent.
    pub members: Vec<Member>,
    pub current: usize,
    /// What was wrong with the files as a whole.
    pub warnings: Warnings,
    /// The input that it came with.
    pub input: u32,
}

/// Unpacks an archive's list of files. The archive stays in memory, packed.
pub(super) async fn unpack(mut pieces: Pieces, folder: &str, warnings: &mut Warnings) -> Result<Vec<File>, Error> {
    let mut archive = Vec::new();
    limits::check_size(pieces.size.unwrap_or(0))?;
    limits::reserve(&mut archive, pieces.size.unwrap_or(0) as usize)?;
    while let Some(piece) = pieces.next().await? {
        limits::check_size((archive.len() + piece.len()) as u64)?;
        limits::reserve(&mut archive, piece.len())?;
        archive.extend_from_slice(&piece);
    }
    let (entries, bytes) = (read::entries(&archive, warnings)?, Block::new(archive));
    let mut files = Vec::new();
    for entry in entries {
        let path = format!("{folder}/{}", entry.path);
        match limits::check_size(entry.unpacked) {
            Ok(()) => files.push(File {
                path,
                source: Source::Memory { bytes: bytes.clone(), range: entry.range, stored: Some(entry.stored) },
            }),
            Err(error) => warnings.skip(None, error.0.about(path.trim_start_matches('/'))),
        }
    }
    Ok(files)
}

/// Reads a session's files out of sight: all of them, or just enough to know whose they are. `None` if it is no
/// longer wanted.
async fn read_aside(files: &[File], wholly: bool, is_wanted: &dyn Fn() -> bool) -> Result<Option<Snapshot>, Error> {
    let (mut reader, mut snapshot, mut slice) = (Reader::default(), Snapshot::default(), Slice::begin());
    for File { source, .. } in files {
        let (mut pieces, mut has_ended) = (source.open(None).await?, false);
        limits::check_size(pieces.size.unwrap_or(0))?;
        reader.begin_file(source.stored());
        while !has_ended {
            match pieces.next().await? {
                Some(piece) => reader.push(piece)?,
                None => {
                    reader.end_file();
                    has_ended = true;
                }
            }
            while reader.step(&mut snapshot)? {
                if !wholly && collection::is_identified(&reader, &snapshot) {
                    return Ok(Some(snapshot));
                }
                if slice.is_over() {
                    yield_to_browser().await;
                    slice = Slice::begin();
                    if !is_wanted() {
                        return Ok(None);
                    }
                }
            }
        }
    }
    reader.finish(&mut snapshot).map(|()| Some(snapshot))
}

impl Library {
    /// Finds the sessions among some files. It stops early, with what it has, once `is_wanted` says no.
    pub(super) async fn of(
        files: Vec<File>,
        mut warnings: Warnings,
        input: u32,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<Self, Error> {
        if files.len() > limits::ARCHIVE_ENTRIES {
            return Err(limits::too_many(limits::ARCHIVE_ENTRIES, "files", "个文件"));
        }
        let (mut found, mut pending, mut skipper) = (Vec::new(), files, collection::Skipper::default());
        pending.reverse();
        while let Some(file) = pending.pop().filter(|_| is_wanted()) {
            let mut identify = async || {
                if !collection::may_be_log(&file.path) {
                    return Ok(None);
                }
                let mut pieces = file.source.open(None).await?;
                if file.source.stored().is_some() || !pieces.is_archive().await? {
                    return read_aside(std::slice::from_ref(&file), false, is_wanted).await;
                }
                pending.extend(unpack(pieces, &file.path, &mut warnings).await?.into_iter().rev());
                Ok(None)
            };
            match identify().await {
                Ok(snapshot) => {
                    found.extend(snapshot.map(|snapshot| (version_path(&file, &snapshot.about), file, snapshot.about)))
                }
                Err(error) => skipper.skip(file.path.trim_start_matches('/'), error, &mut warnings)?,
            }
            yield_to_browser().await;
        }
        collection::keep_current(&mut found, |(path, ..)| path);
        let found = found.into_iter().map(|(_, file, about)| (file, about)).collect();
        let member = |collection::Found { files, about, parent }: collection::Found<File>| {
            // The folder that was dropped may have any name, so the key goes by the id where there is one.
            let key = Key(if about.id.is_empty() { hash::of_bytes(files[0].path.as_bytes()) } else { about.id.hash() });
            Member { key, files, about, overview: None, parent, origin: None }
        };
        let mut members: Vec<Member> = collection::sessions(found, &warnings)?.into_iter().map(member).collect();
        let mut keys = rustc_hash::FxHashSet::default();
        for (place, member) in members.iter_mut().enumerate().filter(|(_, member)| !keys.insert(member.key)) {
            member.key = Key(hash::mix(member.key.0, place as u64));
        }
        Ok(Self { members, current: 0, warnings, input })
    }

    /// The member that a place names, or else the root.
    pub(super) fn find(&self, key: Option<Key>) -> usize {
        self.members.iter().position(|member| Some(member.key) == key).unwrap_or(0)
    }

    /// How many sessions stand between a member and its root, the root included.
    pub fn depth(&self, place: usize) -> usize {
        std::iter::successors(Some(place), |place| self.members.get(*place)?.parent).count() - 1
    }

    /// The sessions that a call of the current one started.
    pub fn children_of(&self, call: Key) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| {
            member.parent == Some(self.current) && member.origin.is_some_and(|origin| origin.call == call)
        })
    }

    fn learn(&mut self, place: usize, run: Run) {
        let children: Vec<usize> =
            (0..self.members.len()).filter(|child| self.members[*child].parent == Some(place)).collect();
        let origins =
            overview::origins(run, &children.iter().map(|child| &self.members[*child].about).collect::<Vec<_>>());
        for (child, origin) in children.into_iter().zip(origins) {
            self.members[child].origin = origin;
        }
        self.members[place].overview = Some(Ok(Overview::of(run)));
    }
}

/// Files picked one by one have no folder. Versions of one session are then told by its id.
fn version_path(file: &File, about: &About) -> String {
    if file.path.contains('/') { file.path.clone() } else { format!("{}/{}", about.id.hash(), file.path) }
}

impl Member {
    pub fn title(&self) -> String {
        let read = self.overview.as_ref().and_then(|overview| Some(overview.as_ref().ok()?.title.clone()));
        let title = Some(read.unwrap_or_else(|| overview::title(&self.about))).filter(|title| !title.is_empty());
        title.unwrap_or_else(|| crate::derive::payload::inert(self.files[0].path.trim_start_matches('/')))
    }
}

impl Session {
    /// Reads the library's other sessions one at a time, and keeps only what the list says of them.
    pub(super) fn survey_library(self) {
        let (input, current, count) =
            self.library.with_untracked(|library| (library.input, library.current, library.members.len()));
        if count < 2 {
            return;
        }
        untrack(|| self.with_run(|run| self.library.write().learn(current, run)));
        wasm_bindgen_futures::spawn_local(async move {
            let is_wanted = move || self.library.try_with_untracked(|library| library.input) == Some(input);
            for place in (0..count).filter(|place| *place != current).take_while(|_| is_wanted()) {
                let files = self.library.read_untracked().members[place].files.clone();
                match read_aside(&files, true, &is_wanted).await {
                    Ok(Some(snapshot)) if is_wanted() => {
                        self.library.write().learn(place, Run { snapshot: &snapshot, index: &Index::of(&snapshot) })
                    }
                    Err(error) if is_wanted() => self.library.write().members[place].overview = Some(Err(error)),
                    _ => return,
                }
                yield_to_browser().await;
            }
        });
    }

    /// The place names the session, so that links and Back cover moves between sessions too.
    pub(super) fn keep_showing_member(self) {
        let wanted = Derived::new(move |_| self.place.read().session);
        effect(move || {
            let (key, library) = (wanted.get(), self.library.read_untracked());
            let place = library.find(key);
            if let Some(member) = library.members.get(place).filter(|_| {
                place != library.current || self.progress.read_untracked().is_some_and(|progress| progress.is_member)
            }) {
                let (files, options) =
                    (member.files.clone(), Options { keep_place: true, member: Some(place), ..Options::default() });
                wasm_bindgen_futures::spawn_local(async move { drop(self.open_all(files, options).await) });
            }
        });
    }

    pub(super) fn show_member(self, key: Key, selected: Option<Key>) {
        let Place { tab, panel, .. } = self.place.get_untracked();
        let panel =
            if selected.is_some() { Some(Panel::Inspector) } else { panel.filter(|panel| *panel == Panel::Sessions) };
        self.move_to(Place { tab, panel, selected, session: Some(key), ..Place::default() });
        // A link goes with the session that it was in, and only the list's entries stay.
        if panel != Some(Panel::Sessions) {
            self.focus("[role=tree]");
        }
    }

    /// After a move that failed or was cancelled, the list and the address name the session that is still on show.
    pub(super) fn stay_on_member(self, place: usize) {
        self.library.write().current = place;
        let key = self.library.read_untracked().members.get(place).map(|member| member.key);
        self.place.write().session = key;
    }

    /// Goes to the child that the selected call started or, failing that, back to the call that started this session.
    pub(super) fn follow_link(self) {
        let child = self
            .selected
            .get_untracked()
            .and_then(|call| self.library.read_untracked().children_of(call).next().map(|child| child.key));
        child.map_or_else(|| self.show_parent(), |child| self.show_member(child, None));
    }

    pub(super) fn show_parent(self) {
        let parent = self.library.with_untracked(|library| {
            let member = library.members.get(library.current)?;
            Some((library.members[member.parent?].key, member.origin.map(|origin| origin.call)))
        });
        parent.into_iter().for_each(|(parent, call)| self.show_member(parent, call));
    }
}
