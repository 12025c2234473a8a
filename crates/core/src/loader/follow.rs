//! Follows a log that is still being written, by asking for the bytes after those already read.

use super::host::LoaderHost;
use super::inputs::Loader;
use super::open::{is_temporary, until_stopped};
use super::target::RunTarget;
use super::workspace::WorkspaceRun;
use crate::Error;
use crate::read::RunId;
use crate::read::document::{Document, DocumentFile};
use crate::read::growth::{Growth, read_added};
use crate::read::read_loop::{DocumentHolder, read_files, read_outside_facts, read_relatives};
use crate::read::source::File;
use futures::channel::oneshot::{self, Receiver};

const POLL_MILLISECONDS: u32 = 500;

#[derive(Clone, Copy, PartialEq)]
enum Following {
    On,
    Off,
}

impl<H: LoaderHost> Loader<H> {
    /// Runs until the run is closed, following is turned off, or the log has been read to its final end.
    pub async fn follow(&self, run: RunId) {
        let must_stop = self.set_following(run, Following::On);
        let mut target = RunTarget::for_following(self.host().clone(), run);
        let keep_polling = async {
            loop {
                // Only a poll that begins after the log has finished is sure to bring all of it.
                let is_last_poll = has_finished(&mut target);
                let outcome = self.bring_up_to_date(&mut target).await;
                let is_answered = outcome.is_ok();
                if is_last_poll && is_answered {
                    self.update_run(run, end_following);
                    return;
                }
                self.update_run(run, |run| record_poll(run, outcome));
                // The server of a finished log is about to close.
                if !(is_answered && has_finished(&mut target)) {
                    self.host().sleep(POLL_MILLISECONDS).await;
                }
            }
        };
        until_stopped(must_stop, keep_polling).await;
    }

    /// Reads the files once more, as finished. An unfinished last line is expected in a growing file, but is damage in
    /// a finished one.
    pub async fn stop_following(&self, run: RunId) {
        let must_stop = self.set_following(run, Following::Off);
        let mut target = RunTarget::for_following(self.host().clone(), run);
        let read = self.read_again(&mut target, Following::Off);
        let Some(outcome) = until_stopped(must_stop, read).await else { return };
        self.update_run(run, |run| {
            run.waiting_cause = None;
            run.document.end_loading(false);
            if let Err(cause) = outcome {
                run.document.cut_short(cause);
            }
        });
    }

    /// Stops whatever else is reading the run's files. Returns the signal by which the caller is stopped in its turn.
    fn set_following(&self, run: RunId, following: Following) -> Receiver<()> {
        let (stop_on_drop, must_stop) = oneshot::channel();
        self.update_run(run, |run| {
            run.stop_on_drop = Some(stop_on_drop);
            run.is_followed = following == Following::On;
        });
        must_stop
    }

    async fn bring_up_to_date(&self, target: &mut RunTarget<H>) -> Result<(), Error> {
        match self.poll(target).await? {
            Growth::Added => Ok(()),
            Growth::Rewritten => self.read_again(target, Following::On).await,
        }
    }

    /// Reads what has been added to the run's files, and then the relatives that are new.
    async fn poll(&self, target: &mut RunTarget<H>) -> Result<Growth, Error> {
        let files = target.with(|document| Ok(document.files().to_vec()))?;
        for known in &files {
            known.file.source.expect_polls();
        }
        // As the own file's source lists them. Each that the document already has is taken out.
        let mut relatives = Vec::new();
        for (number, DocumentFile { file, checksums }) in files.into_iter().enumerate() {
            let is_own_file = number == 0;
            if !is_own_file {
                let Some(relative) = take_file(&mut relatives, &file.path) else { continue };
                if checksums.is_some_and(|marks| relative.size == Some(marks.length())) {
                    continue;
                }
            }
            let growth = read_added(target, number, &file, &self.new_pace()).await;
            if growth.map_err(|error| error.about(&file.path))? == Growth::Rewritten {
                return Ok(Growth::Rewritten);
            }
            if is_own_file {
                relatives = file.source.relatives().await?;
                read_outside_facts(target, &file).await?;
            }
        }
        let may_grow = true;
        read_relatives(target, &relatives, may_grow, &self.new_pace()).await?;
        Ok(Growth::Added)
    }

    /// Reads the files into a new document, which replaces the run's once it is whole.
    async fn read_again(&self, target: &mut RunTarget<H>, following: Following) -> Result<(), Error> {
        let may_grow = following == Following::On;
        let files: Vec<File> = target.with(|document| {
            let files = document.files().iter().map(|known| known.file.clone());
            Ok(files.collect())
        })?;
        let own_path = files.first().map_or("", |file| &file.path);
        let mut fresh = Document::default();
        let outcome = read_files(&mut fresh, &files, may_grow, &self.new_pace()).await;
        outcome.map_err(|error| error.about(own_path))?;
        if let Some(own_file) = files.first() {
            read_outside_facts(&mut fresh, own_file).await?;
        }
        fresh.end_loading(may_grow);
        target.with(|document| {
            *document = fresh;
            Ok(())
        })
    }
}

/// An error that trying again cannot mend ends the following.
fn record_poll(run: &mut WorkspaceRun, outcome: Result<(), Error>) {
    match outcome {
        Ok(()) => run.waiting_cause = None,
        Err(cause) if is_temporary(&cause) => run.waiting_cause = Some(cause),
        Err(cause) => {
            run.document.cut_short(cause);
            end_following(run);
        }
    }
}

fn end_following(run: &mut WorkspaceRun) {
    run.waiting_cause = None;
    run.document.end_loading(false);
    run.stop_on_drop = None;
    run.is_followed = false;
}

fn has_finished(target: &mut impl DocumentHolder) -> bool {
    let answer = target.with(|document| Ok(document.files().first().is_some_and(|own| own.file.source.has_finished())));
    answer.unwrap_or(false)
}

fn take_file(files: &mut Vec<File>, path: &str) -> Option<File> {
    let index = files.iter().position(|file| file.path == path)?;
    Some(files.remove(index))
}
