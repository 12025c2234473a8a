//! Long work in slices. The clock is passed in, so the same code runs in a browser, in one piece, or under a test's control.

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use std::cell::Cell;

pub trait Clock {
    fn milliseconds(&self) -> f64;

    /// Lets other work run.
    fn pause(&self) -> LocalBoxFuture<'_, ()>;

    fn sleep(&self, milliseconds: u32) -> LocalBoxFuture<'_, ()>;
}

/// How long a slice of work may hold the thread, in milliseconds.
const SLICE: f64 = 12.0;
/// The same, for work that nobody is waiting for. A click or an event is held up by no more than this.
const SHORT_SLICE: f64 = 3.0;

pub struct Pace<'a> {
    clock: Option<&'a dyn Clock>,
    slice: f64,
    slice_began: Cell<f64>,
    ticks: Cell<u32>,
}

impl<'a> Pace<'a> {
    pub fn by(clock: &'a dyn Clock) -> Self {
        Self { clock: Some(clock), slice: SLICE, slice_began: Cell::new(clock.milliseconds()), ticks: Cell::default() }
    }

    pub fn in_background(clock: &'a dyn Clock) -> Self {
        Self { slice: SHORT_SLICE, ..Self::by(clock) }
    }

    /// Never pauses.
    pub fn unbroken() -> Self {
        Self { clock: None, slice: SLICE, slice_began: Cell::default(), ticks: Cell::default() }
    }

    pub fn is_due(&self) -> bool {
        self.clock.is_some_and(|clock| (clock.milliseconds() - self.slice_began.get()).abs() >= self.slice)
    }

    pub async fn pause(&self) {
        if let Some(clock) = self.clock {
            clock.pause().await;
            self.slice_began.set(clock.milliseconds());
        }
    }

    /// [`Pace::breathe`], for a loop whose turns cost less than a look at the clock.
    pub async fn tick(&self) {
        if self.ticks.replace(self.ticks.get().wrapping_add(1)).is_multiple_of(256) {
            self.breathe().await;
        }
    }

    /// Pauses if the slice is used up.
    pub async fn breathe(&self) {
        if self.is_due() {
            self.pause().await;
        }
    }
}

/// Does paced work in one piece. Its sources must be ones that never make it wait.
pub fn at_once<T>(work: impl AsyncFnOnce(&Pace) -> T) -> T {
    work(&Pace::unbroken()).now_or_never().expect("unbroken work on ready sources never waits")
}
