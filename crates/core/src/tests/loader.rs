//! A loader for tests, which decide when its timers fire and when its bytes arrive.

use super::support::report_of;
use crate::derive::{Index, Run};
use crate::error::error;
use crate::loader::{Loader, LoaderHost, OpenRequest, PendingLoad, PublishedState, Workspace};
use crate::pace::Clock;
use crate::read::RunId;
use crate::read::source::{File, Pieces, Source};
use crate::snapshot::Snapshot;
use crate::{Error, read::EventSide};
use futures::channel::oneshot;
use futures::executor::LocalPool;
use futures::future::LocalBoxFuture;
use futures::task::LocalSpawnExt;
use futures::{FutureExt, StreamExt, stream};
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

const PIECE_BYTES: usize = 20_000;

/// Holds up whatever passes it, until it is opened.
#[derive(Clone, Default)]
pub struct Gate(Arc<Mutex<Vec<oneshot::Sender<()>>>>);

impl Gate {
    fn pass(&self) -> LocalBoxFuture<'static, ()> {
        let (sender, opened) = oneshot::channel();
        self.0.lock().unwrap().push(sender);
        opened.map(drop).boxed_local()
    }

    /// True if something was waiting.
    pub fn open(&self) -> bool {
        let senders = std::mem::take(&mut *self.0.lock().unwrap());
        let mut was_waiting = false;
        for sender in senders {
            was_waiting |= sender.send(()).is_ok();
        }
        was_waiting
    }
}

#[derive(Clone, Default)]
pub struct TestHost {
    workspace: Rc<RefCell<Workspace>>,
    timers: Gate,
}

impl Clock for TestHost {
    fn milliseconds(&self) -> f64 {
        0.0
    }

    fn pause(&self) -> LocalBoxFuture<'_, ()> {
        async {}.boxed_local()
    }

    fn sleep(&self, _: u32) -> LocalBoxFuture<'_, ()> {
        self.timers.pass()
    }
}

impl LoaderHost for TestHost {
    fn write<T>(&self, change: impl FnOnce(&mut Workspace) -> T) -> Option<T> {
        Some(change(&mut self.workspace.borrow_mut()))
    }

    async fn wait_until_drawn(&self) {}
}

/// A file that can be changed, and that gives one piece each time its gate is opened.
#[derive(Clone, Default)]
pub struct Disk {
    /// `None` while the file is missing.
    pub bytes: Arc<Mutex<Option<Vec<u8>>>>,
    pub gate: Gate,
    /// Reading fails after the last piece.
    pub breaks: bool,
}

impl Disk {
    pub fn of(bytes: impl Into<Vec<u8>>) -> Self {
        let disk = Self::default();
        disk.write(bytes);
        disk
    }

    pub fn write(&self, bytes: impl Into<Vec<u8>>) {
        *self.bytes.lock().unwrap() = Some(bytes.into());
    }
}

impl Source for Disk {
    fn open(&self, range: Range<u64>) -> LocalBoxFuture<'_, Result<Pieces<'static>, Error>> {
        let open = async move {
            let contents = self.bytes.lock().unwrap();
            let bytes = contents.as_ref().ok_or_else(|| error!(Unavailable, "Missing.", "Missing."))?;
            let end = bytes.len().min(range.end as usize);
            let start = end.min(range.start as usize);
            let mut pieces: Vec<_> = bytes[start..end].chunks(PIECE_BYTES).map(|piece| Ok(piece.to_vec())).collect();
            if self.breaks {
                pieces.push(Err(error!(Unavailable, "Broken.", "Broken.")));
            }
            let gate = self.gate.clone();
            let gated = stream::iter(pieces).then(move |piece| gate.pass().map(|()| piece));
            let mut pieces = Pieces::new(gated, None);
            pieces.start = range.start;
            Ok(pieces)
        };
        open.boxed_local()
    }
}

/// A loader, with the executor that runs its tasks and the files that it has opened.
pub struct Bench {
    pub loader: Loader<TestHost>,
    pool: LocalPool,
    disks: Vec<Disk>,
}

impl Bench {
    pub fn new() -> Self {
        Self { loader: Loader(TestHost::default()), pool: LocalPool::new(), disks: Vec::new() }
    }

    pub fn spawn(&mut self, work: impl Future<Output = ()> + 'static) {
        self.pool.spawner().spawn_local(work).unwrap();
        self.pool.run_until_stalled();
    }

    /// Begins a load. If the file may grow, it is then followed.
    pub fn open(&mut self, disk: &Disk, may_grow: bool) -> RunId {
        self.disks.push(disk.clone());
        let loader = self.loader.clone();
        let opening = OpenRequest { may_grow, ..OpenRequest::of(File::new("log", disk.clone())) };
        let PendingLoad { run, reading } = loader.open(opening);
        self.spawn(async move {
            if reading.await == Ok(true) && may_grow {
                loader.follow(run).await;
            }
        });
        run
    }

    /// Lets one piece of a file through. True if a read was waiting for it.
    pub fn feed(&mut self, disk: &Disk) -> bool {
        let was_waiting = disk.gate.open();
        self.pool.run_until_stalled();
        was_waiting
    }

    /// Lets every file be read to its end.
    pub fn finish(&mut self) {
        self.pool.run_until_stalled();
        let mut was_waiting = true;
        while was_waiting {
            was_waiting = false;
            for disk in self.disks.clone() {
                was_waiting |= self.feed(&disk);
            }
        }
    }

    /// Fires the timers so many times, and lets every file be read after each.
    pub fn poll(&mut self, times: usize) {
        for _ in 0..times {
            self.loader.0.timers.open();
            self.finish();
        }
    }

    pub fn add(&mut self, side: EventSide, text: &str) -> Result<oneshot::Receiver<Result<(), Error>>, Error> {
        self.loader.add_events(side, text.into())
    }

    pub fn published(&self) -> PublishedState {
        self.loader.0.workspace.borrow().published()
    }

    /// The snapshot on show.
    pub fn snapshot(&self) -> Snapshot {
        self.loader.0.workspace.borrow().snapshot().clone()
    }

    pub fn report(&self) -> serde_json::Value {
        let snapshot = self.snapshot();
        serde_json::from_str(&report_of(Run { snapshot: &snapshot, index: &Index::of(&snapshot) })).unwrap()
    }
}
