//! Replay: the log's events are folded again, at the pace at which they were written.

use crate::Session;
use crate::json::hundredths;
use crate::phrase::grouped;
use crate::read::Reader;
use crate::snapshot::{Instant, Snapshot};
use crate::view::browser::Slice;
use crate::view::cell::span;
use crate::view::controls::{button, dynamic, icon};
use crate::view::dom::element;
use crate::view::reactive::State;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;

/// However long the log was silent, replay waits no longer than this, in milliseconds.
const LONGEST_WAIT: f64 = 2000.0;
/// The wait between events that have no times.
const UNTIMED_WAIT: f64 = 120.0;
const FRAME_MILLISECONDS: u32 = 25;
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0, 64.0];
const NORMAL_SPEED: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Replay {
    session: Session,
    /// Counts the replays begun. An older one's loop ends.
    run: StoredValue<u32>,
    playing: State<bool>,
    speed: State<usize>,
    /// How many records are folded, or are to be.
    position: State<usize>,
}

#[derive(Default)]
struct Player {
    reader: Reader,
    /// A snapshot being built out of sight, after a move backwards.
    staged: Option<Snapshot>,
    last_stamp: Option<Instant>,
    /// Milliseconds waited since the last record.
    waited: f64,
}

impl Replay {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            run: StoredValue::default(),
            playing: State::default(),
            speed: State::new(NORMAL_SPEED),
            position: State::default(),
        }
    }

    pub fn is_on(self) -> bool {
        self.session.set_aside.read().is_some()
    }

    pub fn is_possible(self) -> bool {
        self.session.snapshot.track();
        self.session.progress.read().is_none() && self.session.reader.read_value().is_event_log()
    }

    fn length(self) -> usize {
        self.session.reader.read_value().records_folded()
    }

    pub fn toggle(self) {
        if untrack(|| self.is_on() || !self.is_possible()) {
            return self.session.stop_replay();
        }
        let session = self.session;
        session.set_aside.set(Some(std::mem::take(&mut *session.snapshot.write())));
        self.position.set(0);
        self.playing.set(true);
        session.live.set(true);
        session.anchors.set_value(Default::default());
        *self.run.write_value() += 1;
        let run = self.run.get_value();
        wasm_bindgen_futures::spawn_local(async move {
            let (mut player, mut last) = (self.rewound(), js_sys::Date::now());
            while self.run.get_value() == run && untrack(|| self.is_on()) {
                let now = js_sys::Date::now();
                let is_behind =
                    untrack(|| self.advance(&mut player, (now - std::mem::replace(&mut last, now)).max(0.0)));
                TimeoutFuture::new(if is_behind { 0 } else { FRAME_MILLISECONDS }).await;
            }
        });
    }

    pub fn play_or_pause(self) {
        if self.position.get_untracked() >= self.length() {
            self.position.set(0);
        }
        self.playing.update(|playing| *playing = !*playing);
    }

    pub fn change_speed(self, steps: isize) {
        self.speed.update(|speed| *speed = speed.saturating_add_signed(steps).min(SPEEDS.len() - 1));
    }

    /// Pauses, and moves by some records.
    pub fn step(self, records: isize) {
        self.playing.set(false);
        self.position.update(|position| *position = position.saturating_add_signed(records).min(self.length()));
    }

    fn rewound(self) -> Player {
        let reader = self.session.reader.read_value().again(Vec::new()).unwrap_or_default();
        Player { reader, staged: Some(Snapshot::default()), ..Player::default() }
    }

    /// Folds what is due after `elapsed` more milliseconds. True if the slice ran out first.
    fn advance(self, player: &mut Player, elapsed: f64) -> bool {
        let (session, target) = (self.session, self.position.get());
        if target < player.reader.records_folded() {
            *player = self.rewound();
        }
        let speed = self.playing.get().then(|| SPEEDS[self.speed.get()]);
        player.waited += speed.map_or(0.0, |_| elapsed);
        let (before, mut staged) = (player.reader.records_folded(), player.staged.take());
        let playhead = match &mut staged {
            Some(staged) => player.fold(staged, target, speed),
            None => session
                .snapshot
                .try_maybe_update(|snapshot| {
                    let playhead = player.fold(snapshot, target, speed);
                    (player.reader.records_folded() != before, playhead)
                })
                .flatten(),
        };
        let folded = player.reader.records_folded();
        if folded < target {
            player.staged = staged;
            return true;
        }
        staged.into_iter().for_each(|staged| session.snapshot.set(staged));
        session.playhead.maybe_update(|known| std::mem::replace(known, playhead) != playhead);
        if folded != target {
            self.position.set(folded);
        }
        if folded >= self.length() && speed.is_some() {
            self.playing.set(false);
        }
        false
    }

    pub fn controls(self) -> AnyView {
        let (session, length) = (self.session, self.length());
        let play = move || {
            let (english, chinese, icon) =
                if self.playing.get() { ("Pause", "暂停", icon::PAUSE) } else { ("Play", "播放", icon::PLAY) };
            Some(button(session, english, chinese).icon(icon).key("p").on(move || self.play_or_pause()))
        };
        let seek = move |event: web_sys::Event| self.position.set(event_target_value(&event).parse().unwrap_or(0));
        let set_speed =
            move |event: web_sys::Event| self.speed.set(event_target_value(&event).parse().unwrap_or(NORMAL_SPEED));
        let speeds = SPEEDS.iter().enumerate().map(|(index, speed)| {
            element("option", "")
                .set("value", index.to_string())
                .set("selected", index == NORMAL_SPEED)
                .child(hundredths(*speed) + "×")
        });
        let count = move || {
            Some(span("sl-aside", format!("{} / {}", grouped(self.position.get() as u64), grouped(length as u64))))
        };
        element("section", "sl-root sl-replay")
            .bind("aria-label", move || session.pick("Playback", "回放控制"))
            .child(dynamic(play))
            .child(
                element("input", "")
                    .set("type", "range")
                    .set("min", "0")
                    .set("max", length.to_string())
                    .bind("aria-label", move || session.pick("Position", "位置"))
                    .bind("prop:value", move || self.position.get().to_string())
                    .on("input", seek),
            )
            .child(dynamic(count))
            .child(
                element("select", "")
                    .bind("aria-label", move || session.pick("Speed", "速度"))
                    .bind("prop:value", move || self.speed.get().to_string())
                    .on("change", set_speed)
                    .child(speeds.collect::<Vec<_>>()),
            )
            .child(button(session, "Stop", "停止").icon(icon::CLOSE).key("r").on(move || session.stop_replay()))
            .into_any()
    }
}

impl Player {
    /// Folds up to `target` at once, and at a `speed` what is due after that. Returns the playhead.
    fn fold(&mut self, snapshot: &mut Snapshot, target: usize, speed: Option<f64>) -> Option<Instant> {
        let slice = Slice::begin();
        while let Ok(Some(stamp)) = self.reader.peek_stamp(snapshot) {
            if self.reader.records_folded() < target {
                self.waited = 0.0;
            } else {
                let gap = stamp.zip(self.last_stamp).map(|(stamp, last)| stamp.since(last).unwrap_or_default());
                let silence = gap.map_or(if stamp.is_some() { 0.0 } else { UNTIMED_WAIT }, |gap| gap.milliseconds());
                let wait = (silence / speed.unwrap_or(1.0)).min(LONGEST_WAIT);
                if speed.is_none() || self.waited < wait {
                    let share = (self.waited / wait.max(1.0)).min(1.0);
                    return self
                        .last_stamp
                        .map(|last| last.shifted((gap.unwrap_or_default().nanoseconds() as f64 * share) as i64));
                }
                self.waited -= wait;
            }
            self.last_stamp = stamp.or(self.last_stamp);
            if self.reader.fold_one(snapshot) != Ok(true)
                || (self.reader.records_folded().is_multiple_of(64) && slice.is_over())
            {
                break;
            }
        }
        self.last_stamp
    }
}
