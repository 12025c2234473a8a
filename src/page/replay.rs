//! The player that drives a replay, and its controls.

use leptos::prelude::*;
use leptos_use_interval_fn::use_interval_fn;
use sublane::state::timing::BrowserClock;
use sublane::state::{OpenRun, Screen};
use sublane::view::controls::{Button, Icon};
use sublane_core::loader::Cue;
use sublane_core::pace::Clock;
use sublane_core::phrase::{Words, grouped};
use sublane_core::present::commands::{Command, PageCommand, Way};

const FRAME_MILLISECONDS: u64 = 25;
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0, 64.0];
const NORMAL_SPEED: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Replay {
    run: OpenRun,
    is_on: Memo<bool>,
    is_playing: RwSignal<bool>,
    /// A place in [`SPEEDS`].
    speed: RwSignal<usize>,
    /// How many records are folded or are to be, and how many there are.
    position: RwSignal<usize>,
    length: RwSignal<usize>,
}

impl Replay {
    pub fn new(run: OpenRun) -> Self {
        Self {
            run,
            is_on: run.watch(|published| published.is_replaying),
            is_playing: RwSignal::default(),
            speed: RwSignal::new(NORMAL_SPEED),
            position: RwSignal::default(),
            length: RwSignal::default(),
        }
    }

    pub fn is_on(self) -> bool {
        self.is_on.get()
    }

    pub fn toggle(self) {
        if self.is_on() {
            self.run.loader().end_replay();
        } else if let Some(length) = self.run.loader().begin_replay() {
            self.length.set(length);
            self.position.set(0);
            self.is_playing.set(true);
        }
    }

    pub fn play_or_pause(self) {
        if self.position.get() >= self.length.get() {
            self.position.set(0);
        }
        self.is_playing.update(|playing| *playing = !*playing);
    }

    pub fn change_speed(self, way: Way) {
        self.speed.update(|speed| *speed = speed.saturating_add_signed(way.sign()).min(SPEEDS.len() - 1));
    }

    /// Pauses, and moves by one record.
    pub fn step(self, way: Way) {
        self.is_playing.set(false);
        self.position.update(|position| *position = position.saturating_add_signed(way.sign()).min(self.length.get()));
    }

    fn advance(self, elapsed: f64) {
        let position = self.position.get();
        let speed = self.is_playing.get().then(|| SPEEDS[self.speed.get()]);
        let Some(playhead) = self.run.loader().advance_replay(Cue { position, speed, elapsed }) else { return };
        self.run.set_playhead(playhead.time);
        if playhead.position > position {
            self.position.set(playhead.position);
        }
        if playhead.position >= self.length.get() && speed.is_some() {
            self.is_playing.set(false);
        }
    }
}

/// The replay runs for as long as these are on the page.
#[component]
pub(super) fn ReplayControls(replay: Replay) -> impl IntoView {
    let screen = Screen::current();
    let last_frame = StoredValue::new(BrowserClock.milliseconds());
    let frame = move || {
        let now = BrowserClock.milliseconds();
        let elapsed = now - std::mem::replace(&mut *last_frame.write_value(), now);
        replay.advance(elapsed.max(0.0));
    };
    use_interval_fn(frame, FRAME_MILLISECONDS);
    let Replay { is_playing, speed, position, length, .. } = replay;
    let option = move |(place, factor): (usize, f64)| view! { <option value=place prop:selected=move || speed.get() == place>{format!("{factor}×")}</option> };
    view! {
        <section class="sl-root sl-replay" aria-label=screen.words("Playback", "回放控制")>
            <Button
                words=move || if is_playing.get() { Words("Pause", "暂停") } else { Words("Play", "播放") }
                icon=Signal::derive(move || if is_playing.get() { Icon::Pause } else { Icon::Play })
                command=Command::Page(PageCommand::Play)
            />
            <input
                type="range"
                min="0"
                max=length
                aria-label=screen.words("Position", "位置")
                prop:value=position
                on:input=move |event| {
                    position.set(event_target_value(&event).parse().unwrap_or(0));
                    replay.advance(0.0);
                }
            />
            <span class="sl-aside">{move || format!("{} / {}", grouped(position.get() as u64), grouped(length.get() as u64))}</span>
            <select aria-label=screen.words("Speed", "速度") on:change=move |event| speed.set(event_target_value(&event).parse().unwrap_or(NORMAL_SPEED))>
                {SPEEDS.into_iter().enumerate().map(option).collect_view()}
            </select>
            <Button words=Words("Stop", "停止") icon=Icon::Close command=Command::Page(PageCommand::Replay) />
        </section>
    }
    .into_any()
}
