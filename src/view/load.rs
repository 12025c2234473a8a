//! Opens a file in slices. Its first rows show while the rest loads, and if it is refused, what was open stays open.

use super::Session;
use super::browser::{Slice, painted, yield_to_browser};
use super::library::{self, Library};
use super::place::{Panel, Place};
use super::source::{Pieces, Source};
use crate::Error;
use crate::phrase::phrase;
use crate::read::{Reader, limits};
use crate::snapshot::{Snapshot, Warnings};
use leptos::prelude::*;
use std::collections::VecDeque;

/// Enough nodes to fill a screen.
const FIRST_SCREEN: usize = 100;
/// In milliseconds. Longer than other slices, since each is followed by drawing the views again.
const LOADING_SLICE: f64 = 22.0;
const LARGEST_BATCH: u64 = 12 << 20;
/// A larger session is let go once another is on show, so that two huge ones are never in memory together.
const LARGEST_KEPT: usize = 50_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Progress {
    pub read: u64,
    pub size: Option<u64>,
    pub cancelled: bool,
    /// It is a move within the library that is open.
    pub is_member: bool,
}

#[derive(Clone)]
pub(crate) struct File {
    /// For messages. May be empty.
    pub path: String,
    pub source: Source,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    /// The user's place is meant for this file, as when it came with a link.
    pub keep_place: bool,
    /// The file is still being written, so its end is no tear.
    pub growing: bool,
    /// The files are this member of the library that is open.
    pub member: Option<usize>,
}

pub(crate) enum Stop {
    Refused(Error),
    Cancelled,
    /// Another input took over, or the session is gone.
    Superseded,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

pub(super) struct Loading {
    session: Session,
    input: u32,
    options: Options,
    reader: Reader,
    /// The new snapshot, until it has enough to be shown.
    staged: Option<Snapshot>,
    replaced: Option<(Snapshot, Reader, Place)>,
    /// The sessions that came with this one.
    library: Library,
    /// Which member of the open library was on show before.
    member_before: usize,
    /// Since the browser last had its turn.
    unbroken: Slice,
}

impl Session {
    /// Opens a log or a snapshot from its bytes, plain or packed. Its first rows show while the rest is read.
    ///
    /// # Errors
    ///
    /// If nothing in it can be read, or it is over a limit. What was open stays open, under the same message.
    pub async fn load(&self, bytes: Vec<u8>) -> Result<(), Error> {
        self.open(File { path: String::new(), source: Source::bytes(bytes) }, Options::default()).await.map(drop)
    }

    pub(super) fn cancel_loading(self) {
        self.progress.write().iter_mut().for_each(|progress| progress.cancelled = true);
        self.abort.read_value().iter().for_each(web_sys::AbortController::abort);
    }

    /// True if the file is now on show, and false if it was cancelled or another took its place.
    pub(crate) async fn open(self, file: File, options: Options) -> Result<bool, Error> {
        self.open_all(vec![file], options).await
    }

    /// Opens the root session among some files, and lists the others.
    pub(crate) async fn open_all(self, files: Vec<File>, options: Options) -> Result<bool, Error> {
        let Some(input) = self.next_input() else { return Ok(false) };
        self.progress.set(Some(Progress { is_member: options.member.is_some(), ..Progress::default() }));
        self.abort.set_value(web_sys::AbortController::new().ok());
        let (reader, staged, library) = (Reader::default(), Some(Snapshot::default()), Library::default());
        let mut loading = Loading {
            session: self,
            input,
            options,
            reader,
            staged,
            replaced: None,
            library,
            member_before: self.library.read_untracked().current,
            unbroken: Slice::begin(),
        };
        let named = files.first().filter(|_| files.len() == 1 || options.member.is_some());
        let path = named.map(|file| file.path.trim_start_matches('/').to_string()).unwrap_or_default();
        let outcome = loading.read_files(files).await.map_err(|stop| match stop {
            Stop::Refused(error) => Stop::Refused(error.0.about(&path).into()),
            stop => stop,
        });
        loading.conclude(outcome)
    }
}

impl Loading {
    async fn read_files(&mut self, mut files: Vec<File>) -> Result<(), Stop> {
        let (session, mut warnings) = (self.session, Warnings::default());
        if self.options.member.is_some() {
            let warnings = session.library.read_untracked().warnings.clone();
            return self.read_session(&files, warnings).await;
        }
        if let [file] = &files[..] {
            let mut pieces = file.source.open(session.abort.get_value()).await?;
            if !pieces.is_archive().await? {
                self.read_pieces(pieces, &file.source).await?;
                return self.finish(warnings);
            }
            files = library::unpack(pieces, "", &mut warnings).await?;
        }
        self.library = Library::of(files, warnings, self.input, &|| self.check().is_ok()).await?;
        self.check()?;
        self.library.current =
            self.library.find(session.place.read_untracked().session.filter(|_| self.options.keep_place));
        self.options.growing = false;
        let files = self.library.members[self.library.current].files.clone();
        self.read_session(&files, self.library.warnings.clone()).await
    }

    async fn read_session(&mut self, files: &[File], warnings: Warnings) -> Result<(), Stop> {
        for File { source, .. } in files {
            self.read_pieces(source.open(None).await?, source).await?;
        }
        self.finish(warnings)
    }

    /// `warnings` are those of the files that it came with.
    fn finish(&mut self, warnings: Warnings) -> Result<(), Stop> {
        let growing = self.options.growing;
        self.work(|reader, snapshot| {
            if growing {
                reader.pause(snapshot)?
            } else {
                reader.finish(snapshot)?
            }
            snapshot.warnings.append(warnings);
            Ok(())
        })
    }

    async fn read_pieces(&mut self, mut pieces: Pieces, source: &Source) -> Result<(), Stop> {
        self.check()?;
        limits::check_size(pieces.size.unwrap_or(0))?;
        self.reader.begin_file(source.stored());
        let (mut progress, mut wanted, mut has_ended) =
            (Progress { size: pieces.size, is_member: self.options.member.is_some(), ..Progress::default() }, 1, false);
        while !has_ended {
            // The views are drawn again at every await, so a slice's worth is fetched before any of it is folded.
            let (mut batch, before, fetching) = (VecDeque::new(), progress.read, Slice::begin());
            while !has_ended && progress.read - before < wanted && (batch.is_empty() || !fetching.is_over()) {
                let piece = pieces.next().await?;
                progress.read += piece.as_ref().map_or(0, Vec::len) as u64;
                has_ended = piece.is_none();
                batch.extend(piece.map(Some).or((!self.options.growing).then_some(None)));
            }
            let folding = Slice::begin();
            self.fold(batch, progress).await?;
            let pace = (progress.read - before) as f64 / folding.elapsed().max(1.0);
            wanted = ((pace * LOADING_SLICE * 0.8) as u64).clamp(1, LARGEST_BATCH);
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Stop> {
        if !self.session.is_current(self.input) {
            return Err(Stop::Superseded);
        }
        if self.session.progress.get_untracked().is_some_and(|progress| progress.cancelled) {
            Err(Stop::Cancelled)
        } else {
            Ok(())
        }
    }

    fn work<T>(&mut self, work: impl FnOnce(&mut Reader, &mut Snapshot) -> Result<T, Error>) -> Result<T, Stop> {
        self.check()?;
        Ok(match &mut self.staged {
            Some(staged) => work(&mut self.reader, staged)?,
            None => work(&mut self.reader, &mut self.session.snapshot.write())?,
        })
    }

    /// Folds pieces, of which `None` ends the file, and lets the browser in after each slice.
    async fn fold(&mut self, mut batch: VecDeque<Option<Vec<u8>>>, progress: Progress) -> Result<(), Stop> {
        loop {
            let (slice, is_staged) = (Slice::begin(), self.staged.is_some());
            let is_done = self.work(|reader, snapshot| {
                while slice.elapsed() < LOADING_SLICE && !(is_staged && snapshot.len() >= FIRST_SCREEN) {
                    if !reader.step(snapshot)? {
                        match batch.pop_front() {
                            Some(Some(piece)) => reader.push(piece)?,
                            Some(None) => reader.end_file(),
                            None => return Ok(true),
                        }
                    }
                }
                Ok(false)
            })?;
            self.session.progress.set(Some(progress));
            if self.staged.as_ref().is_some_and(|staged| staged.len() >= FIRST_SCREEN) {
                // Drawing the first screen is a long enough task without the reading that came before it.
                yield_to_browser().await;
                self.check()?;
                self.show();
                painted().await;
            } else if !is_done || self.unbroken.elapsed() >= LOADING_SLICE / 2.0 {
                yield_to_browser().await;
                self.unbroken = Slice::begin();
            }
            if is_done {
                return Ok(());
            }
        }
    }

    fn show(&mut self) {
        let (session, Some(staged)) = (self.session, self.staged.take()) else { return };
        let snapshot = std::mem::replace(&mut *session.snapshot.write(), staged);
        let reader = std::mem::take(&mut *session.reader.write_value());
        self.replaced = (snapshot.len() <= LARGEST_KEPT).then(|| (snapshot, reader, session.place.get_untracked()));
        session.live.set(false);
        if !self.options.keep_place {
            session.forget_place();
        }
        if let Some(member) = self.options.member {
            session.library.write().current = member;
            session.forget_rows();
        }
    }

    fn conclude(mut self, outcome: Result<(), Stop>) -> Result<bool, Error> {
        let session = self.session;
        if !session.is_current(self.input) {
            return Ok(false);
        }
        // Cancelling aborts the download, which is no failure.
        let outcome = self.check().and(outcome);
        session.progress.set(None);
        match outcome {
            Ok(()) => self.show(),
            Err(Stop::Cancelled) if self.staged.is_none() => {
                let message = phrase!(
                    "Loading was cancelled here; the rest of the log is not shown.",
                    "加载在此处被取消，日志的其余部分未显示。"
                );
                session.snapshot.write().warnings.skip(Some(self.reader.line()), message);
            }
            Err(Stop::Refused(error)) => {
                if self.staged.is_none() {
                    let (snapshot, reader, place) = self.replaced.unwrap_or_default();
                    session.snapshot.set(snapshot);
                    session.reader.set_value(reader);
                    session.place.set(place);
                }
                if self.options.member.is_some() {
                    session.stay_on_member(self.member_before);
                }
                session.refusal.set(Some(error.clone()));
                return Err(error);
            }
            Err(_) => {
                if self.options.member.is_some() {
                    session.stay_on_member(self.member_before);
                }
                return Ok(false);
            }
        }
        session.reader.set_value(self.reader);
        if self.options.member.is_none() {
            let has_many = self.library.members.iter().filter(|member| member.parent.is_none()).count() > 1;
            session.library.set(self.library);
            session.survey_library();
            session.place.maybe_update(|place| {
                has_many && place.panel.is_none() && place.panel.replace(Panel::Sessions).is_none()
            });
        }
        let queued = std::mem::take(&mut *session.queued.write_value());
        if queued.is_empty() { Ok(true) } else { session.append_bytes(queued).map(|()| true) }
    }
}
