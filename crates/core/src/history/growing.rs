//! Keeps the sessions that are being written, so that only what is added to their files need be read.

use super::session::HistorySession;
use crate::Error;
use crate::pace::Pace;
use crate::read::document::Document;
use crate::read::growth::{Growth, read_added};
use crate::read::read_loop::{read_files, read_relatives};
use crate::read::source::File;
use std::collections::VecDeque;

const MOST_SESSIONS: usize = 16;
/// Past this many bytes of files, only the last session to have grown is kept.
const MOST_BYTES: u64 = 512 << 20;

#[derive(Default)]
pub(super) struct GrowingSessions {
    /// The last to have grown comes first.
    sessions: VecDeque<GrowingSession>,
}

struct GrowingSession {
    /// As they were last listed, in the document's order.
    files: Vec<File>,
    document: Document,
}

impl GrowingSessions {
    /// The session as it is logged. `None` if reading it as finished may give something else, as with a torn last line.
    pub async fn read(&mut self, session: &HistorySession, pace: &Pace<'_>) -> Option<Document> {
        let position = self.sessions.iter().position(|growing| growing.files[0].path == session.path());
        let known = position.and_then(|position| self.sessions.remove(position));
        self.make_room_for(&session.files);
        let growing = GrowingSession::up_to_date(known, &session.files, pace).await.ok()?;
        if growing.document.lacks_unavailable_file {
            return None;
        }
        let is_midway = (0..growing.files.len()).any(|number| growing.document.reader().is_midway(number));
        let mut document = Document::of_snapshot(growing.document.snapshot().clone());
        document.warn(session.warnings.clone());
        self.sessions.push_front(growing);
        (!is_midway).then_some(document)
    }

    fn make_room_for(&mut self, files: &[File]) {
        self.sessions.truncate(MOST_SESSIONS - 1);
        let kept_files = self.sessions.iter().flat_map(|growing| &growing.files);
        let bytes: u64 = kept_files.chain(files).filter_map(|file| file.size).sum();
        if bytes > MOST_BYTES {
            self.sessions.clear();
        }
    }
}

impl GrowingSession {
    async fn up_to_date(known: Option<Self>, files: &[File], pace: &Pace<'_>) -> Result<Self, Error> {
        if let Some(mut known) = known
            && known.read_added(files, pace).await? == Growth::Added
        {
            return Ok(known);
        }
        let mut document = Document::default();
        let may_grow = true;
        read_files(&mut document, files, may_grow, pace).await?;
        Ok(Self { files: files.to_vec(), document })
    }

    async fn read_added(&mut self, files: &[File], pace: &Pace<'_>) -> Result<Growth, Error> {
        for (number, known) in self.files.iter_mut().enumerate() {
            let Some(file) = files.iter().find(|file| file.path == known.path) else { return Ok(Growth::Rewritten) };
            if file.fingerprint == known.fingerprint {
                self.document.end_file_if_midway(number)?;
                continue;
            }
            if file.size <= known.size || read_added(&mut self.document, number, file, pace).await? == Growth::Rewritten
            {
                return Ok(Growth::Rewritten);
            }
            *known = file.clone();
        }
        let is_new = |file: &&File| self.files.iter().all(|known| known.path != file.path);
        let new_files: Vec<File> = files.iter().filter(is_new).cloned().collect();
        let may_grow = true;
        read_relatives(&mut self.document, &new_files, may_grow, pace).await?;
        self.files.extend(new_files);
        Ok(Growth::Added)
    }
}
