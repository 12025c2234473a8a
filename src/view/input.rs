//! What a session is given directly: a host's snapshot, and live or older events.

use super::Session;
use super::library::Library;
use crate::Error;
use crate::read::{self, Reader};
use crate::snapshot::Snapshot;
use leptos::prelude::*;

impl Session {
    /// Shows a host's snapshot, given as JSON. Folds, selection and scroll position are kept.
    ///
    /// # Errors
    ///
    /// If a field is of the wrong type. The error names it, and the last good snapshot stays on show.
    pub fn set_snapshot(&self, json: &str) -> Result<(), Error> {
        let snapshot = read::host::read_strictly(json)?;
        if self.next_input().is_some() {
            self.live.set(snapshot.about.running);
            self.library.set(Library::default());
            self.reader.set_value(Reader::default());
            self.snapshot.set(snapshot);
        }
        Ok(())
    }

    /// Adds live events, as JSON lines or a JSON array, after those so far. An event seen before is skipped.
    ///
    /// # Errors
    ///
    /// If none of the text is an event, or the session shows a snapshot, which events cannot extend.
    pub fn append(&self, events: &str) -> Result<(), Error> {
        self.snapshot.try_update_untracked(|snapshot| snapshot.expects_repeats = true);
        self.append_bytes(events.into())
    }

    pub(crate) fn append_bytes(&self, events: Vec<u8>) -> Result<(), Error> {
        match self.progress.try_with_untracked(Option::is_some) {
            None => return Ok(()),
            Some(true) => {
                self.queued.write_value().extend(events);
                return Ok(());
            }
            Some(false) => self.check_takes_events()?,
        }
        let (mut reader, mut snapshot) = (self.reader.write_value(), self.snapshot.write());
        let before = (reader.events_folded(), snapshot.warnings.total);
        reader.append(events, &mut snapshot)?;
        if reader.events_folded() == before.0 && snapshot.warnings.total > before.1 {
            return Err(snapshot
                .warnings
                .kept
                .last()
                .map(|warning| warning.message.about("events"))
                .unwrap_or_default()
                .into());
        }
        if !self.live.get_untracked() {
            self.live.set(true);
        }
        Ok(())
    }

    /// Adds older events before those so far. The row at the top of the view stays where it is.
    ///
    /// # Errors
    ///
    /// If the session shows a snapshot, which events cannot extend.
    pub fn prepend(&self, events: &str) -> Result<(), Error> {
        if self.reader.is_disposed() {
            return Ok(());
        }
        self.check_takes_events()?;
        let (mut reader, mut snapshot) =
            (self.reader.read_value().again(format!("{events}\n").into())?, Snapshot::default());
        snapshot.expects_repeats = true;
        reader.pause(&mut snapshot)?;
        self.reader.set_value(reader);
        self.snapshot.set(snapshot);
        Ok(())
    }

    fn check_takes_events(&self) -> Result<(), Error> {
        if self.reader.read_value().is_event_log() || self.snapshot.read_untracked().is_empty() {
            return Ok(());
        }
        Err(crate::phrase::phrase!(
            "`events` cannot be added to a snapshot. Set a new snapshot instead.",
            "无法向快照添加 `events`，请设置新的快照。"
        )
        .into())
    }

    /// Stops the work for earlier inputs, and returns the number of the new one.
    pub(crate) fn next_input(self) -> Option<u32> {
        let input = self.input.try_update_value(|input| {
            *input += 1;
            *input
        })?;
        self.stop_replay();
        self.progress.set(None);
        self.refusal.set(None);
        self.abort.write_value().take().iter().for_each(web_sys::AbortController::abort);
        self.queued.set_value(Vec::new());
        Some(input)
    }

    pub(crate) fn stop_replay(self) {
        if let Some(whole) = self.set_aside.try_maybe_update(|whole| (whole.is_some(), whole.take())).flatten() {
            self.snapshot.set(whole);
            self.playhead.set(None);
            self.live.set(false);
        }
    }

    pub(crate) fn is_current(self, input: u32) -> bool {
        self.input.try_get_value() == Some(input)
    }
}
