//! Cuts long work into slices, with pauses between them.
//!
//! The clock is passed in, so the same code runs in a browser, in one piece, or under a test's control.

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use std::cell::Cell;

pub trait Clock {
    fn milliseconds(&self) -> f64;

    /// Lets other work run.
    fn pause(&self) -> LocalBoxFuture<'_, ()>;

    fn sleep(&self, milliseconds: u32) -> LocalBoxFuture<'_, ()>;
}

/// How long a slice of work may hold the thread.
const SLICE_MILLISECONDS: f64 = 12.0;
/// The slice for work that nobody is waiting for. A click or an event is held up by no more than this.
const BACKGROUND_SLICE_MILLISECONDS: f64 = 3.0;
const TICKS_PER_CLOCK_READING: u32 = 256;

/// Tells long work when to pause, so that other work can run.
pub struct Pace<'a> {
    /// `None` for work that never pauses.
    clock: Option<&'a dyn Clock>,
    slice_milliseconds: f64,
    slice_start: Cell<f64>,
    ticks: Cell<u32>,
}

impl<'a> Pace<'a> {
    pub fn with_clock(clock: &'a dyn Clock) -> Self {
        Self {
            clock: Some(clock),
            slice_milliseconds: SLICE_MILLISECONDS,
            slice_start: Cell::new(clock.milliseconds()),
            ticks: Cell::default(),
        }
    }

    pub fn in_background(clock: &'a dyn Clock) -> Self {
        Self { slice_milliseconds: BACKGROUND_SLICE_MILLISECONDS, ..Self::with_clock(clock) }
    }

    pub fn without_pauses() -> Self {
        Self {
            clock: None,
            slice_milliseconds: SLICE_MILLISECONDS,
            slice_start: Cell::default(),
            ticks: Cell::default(),
        }
    }

    /// Whether the slice is used up.
    pub fn is_due(&self) -> bool {
        let Some(clock) = self.clock else { return false };
        let elapsed = clock.milliseconds() - self.slice_start.get();
        elapsed.abs() >= self.slice_milliseconds
    }

    pub async fn pause(&self) {
        if let Some(clock) = self.clock {
            clock.pause().await;
            self.slice_start.set(clock.milliseconds());
        }
    }

    /// Pauses if the slice is used up, but seldom checks. For a loop whose rounds cost less than reading the clock.
    pub async fn tick(&self) {
        let ticks = self.ticks.get();
        self.ticks.set(ticks.wrapping_add(1));
        if ticks.is_multiple_of(TICKS_PER_CLOCK_READING) {
            self.pause_if_due().await;
        }
    }

    /// Pauses if the slice is used up.
    pub async fn pause_if_due(&self) {
        if self.is_due() {
            self.pause().await;
        }
    }
}

/// Does paced work in one piece. The work must read only sources that never make it wait.
pub fn run_without_pauses<T>(work: impl AsyncFnOnce(&Pace) -> T) -> T {
    let pace = Pace::without_pauses();
    work(&pace).now_or_never().expect("unbroken work on ready sources never waits")
}
