//! Follows a log that is still being written, by asking for the bytes after those already read.

use super::open::{Held, Host, Loader, is_passing, unless};
use crate::Error;
use crate::pace::Pace;
use crate::read::RunId;
use crate::read::document::Document;
use crate::read::pour::{Desk, pour, read_files, read_outside_facts, read_relatives};
use crate::read::source::File;
use futures::channel::oneshot::{self, Receiver};

const POLL_MILLISECONDS: u32 = 500;

impl<H: Host> Loader<H> {
    /// Runs until the run is closed, or following is turned off.
    pub async fn follow(&self, run: RunId) {
        let (mut desk, must_stop) = self.take_over(run, true);
        let keep_polling = async {
            loop {
                let outcome = match self.poll(&mut desk).await {
                    Ok(false) => self.read_again(&mut desk, true).await,
                    polled => polled.map(drop),
                };
                self.0.write(|workspace| {
                    let Ok(run) = workspace.run_mut(run) else { return };
                    run.waiting = outcome.clone().err().filter(is_passing);
                    if let Some(cause) = outcome.err().filter(|cause| !is_passing(cause)) {
                        run.document.cut_short(cause);
                        run.document.end_loading(false);
                        (run.reading, run.is_followed) = (None, false);
                    }
                });
                self.0.sleep(POLL_MILLISECONDS).await;
            }
        };
        unless(must_stop, keep_polling).await;
    }

    /// Reads the files once more, as finished: a last line that is unfinished in a growing file is torn in such a one.
    pub async fn stop_following(&self, run: RunId) {
        let (mut desk, must_stop) = self.take_over(run, false);
        if let Some(outcome) = unless(must_stop, self.read_again(&mut desk, false)).await {
            self.0.write(|workspace| {
                let Ok(run) = workspace.run_mut(run) else { return };
                run.waiting = None;
                run.document.end_loading(false);
                if let Err(cause) = outcome {
                    run.document.cut_short(cause);
                }
            });
        }
    }

    /// Stops whatever else is reading the run's files.
    fn take_over(&self, run: RunId, is_followed: bool) -> (Held<H>, Receiver<()>) {
        let (reading, must_stop) = oneshot::channel();
        self.0.write(|workspace| {
            workspace.run_mut(run).map(|run| (run.reading, run.is_followed) = (Some(reading), is_followed))
        });
        (Held { host: self.0.clone(), run, told_at: Some(f64::INFINITY) }, must_stop)
    }

    /// Reads what has been added. False if what was read before has changed.
    async fn poll(&self, desk: &mut Held<H>) -> Result<bool, Error> {
        let files = desk.with(|document| Ok(document.files().to_vec()))?;
        let mut listed = Vec::new();
        for (number, (file, marks)) in files.into_iter().enumerate() {
            // A file that was read as finished has nothing to go on from.
            let Some(marks) = marks else { return Ok(false) };
            let place = listed.iter().position(|relative: &File| relative.path == file.path);
            if number > 0 && place.is_none_or(|place| listed.remove(place).size == Some(marks.length())) {
                continue;
            }
            let read = async {
                let mut pieces = file.source.open(marks.tail().start..u64::MAX).await?;
                let version = pieces.version.clone();
                let has_all = pieces.start == 0;
                if !marks.confirm(&mut pieces, marks.tail().end).await? {
                    return Ok(false);
                }
                pour(desk, number, pieces, &Pace::by(&self.0)).await?;
                let (review, marks) = desk.with(|document| {
                    document.catch_up()?;
                    let marks = document.marks_mut(number).filter(|_| !has_all);
                    Ok(marks.map(|marks| (marks.review(version), marks.clone())).unwrap_or_default())
                })?;
                for stretch in review {
                    if !marks.confirm(&mut file.source.open(stretch.clone()).await?, stretch.end).await? {
                        return Ok(false);
                    }
                }
                Ok::<bool, Error>(true)
            };
            if !read.await.map_err(|error| error.about(&file.path))? {
                return Ok(false);
            }
            if number == 0 {
                listed = file.source.relatives().await?;
                read_outside_facts(desk, &file).await?;
            }
        }
        read_relatives(desk, &listed, true, &Pace::by(&self.0)).await.map(|()| true)
    }

    /// Reads the files afresh, out of sight, and swaps the whole document.
    async fn read_again(&self, desk: &mut Held<H>, may_grow: bool) -> Result<(), Error> {
        let files: Vec<File> =
            desk.with(|document| Ok(document.files().iter().map(|(file, _)| file.clone()).collect()))?;
        let mut fresh = Document::default();
        let name = files.first().map_or("", |file| &file.path);
        read_files(&mut fresh, &files, may_grow, &Pace::by(&self.0)).await.map_err(|error| error.about(name))?;
        if let Some(own) = files.first() {
            read_outside_facts(&mut fresh, own).await?;
        }
        fresh.end_loading(may_grow);
        desk.with(|document| {
            *document = fresh;
            Ok(())
        })
    }
}
