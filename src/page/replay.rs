//! The player that drives a replay, and its controls.

use leptos::ev::Event;
use leptos::prelude::*;
use leptos_use_interval_fn::use_interval_fn;
use sublane::state::Screen;
use sublane::state::timing::BrowserClock;
use sublane::view::controls::{Button, Icon};
use sublane_core::loader::ReplayCommand;
use sublane_core::pace::Clock;
use sublane_core::phrase::{Words, group_digits};
use sublane_core::present::commands::{Command, MoveDirection, PageCommand};
use sublane_core::present::scroll::ScrollGoal;

const FRAME_MILLISECONDS: u64 = 25;
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0, 64.0];
const NORMAL_SPEED_INDEX: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct ReplayPlayer {
    screen: Screen,
    /// Where the user was when the replay began.
    goal_to_return: StoredValue<Option<ScrollGoal>>,
    is_on: Memo<bool>,
    is_playing: RwSignal<bool>,
    /// An index into [`SPEEDS`].
    speed_index: RwSignal<usize>,
    /// How many records have been replayed, or are about to be.
    position: RwSignal<usize>,
    record_count: RwSignal<usize>,
}

impl ReplayPlayer {
    pub fn new(screen: Screen) -> Self {
        Self {
            screen,
            goal_to_return: StoredValue::default(),
            is_on: screen.view.run.is_replaying,
            is_playing: RwSignal::default(),
            speed_index: RwSignal::new(NORMAL_SPEED_INDEX),
            position: RwSignal::default(),
            record_count: RwSignal::default(),
        }
    }

    pub fn is_on(self) -> bool {
        self.is_on.get()
    }

    pub fn toggle(self) {
        if self.is_on() { self.stop() } else { self.begin() }
    }

    fn begin(self) {
        let view = self.screen.view;
        let goal_to_return = self.screen.goal_to_return();
        let Some(record_count) = view.run.loader().begin_replay() else { return };
        self.goal_to_return.set_value(goal_to_return);
        view.scroll_to(ScrollGoal::Tail);
        self.record_count.set(record_count);
        self.position.set(0);
        self.is_playing.set(true);
    }

    /// A replay that is stopped early returns to the place from before.
    fn stop(self) {
        let view = self.screen.view;
        view.run.loader().end_replay();
        if let Some(goal) = self.goal_to_return.get_value()
            && self.position.get() < self.record_count.get()
        {
            view.scroll_to(goal);
        }
    }

    pub fn play_or_pause(self) {
        if self.position.get() >= self.record_count.get() {
            self.position.set(0);
        }
        self.is_playing.update(|is_playing| *is_playing = !*is_playing);
    }

    pub fn change_speed(self, way: MoveDirection) {
        self.speed_index.update(|index| *index = step_within(*index, way, SPEEDS.len() - 1));
    }

    /// Pauses, and moves by one record.
    pub fn step(self, way: MoveDirection) {
        self.is_playing.set(false);
        self.position.update(|position| *position = step_within(*position, way, self.record_count.get()));
    }

    fn advance(self, elapsed_milliseconds: f64) {
        let position = self.position.get();
        let speed = self.is_playing.get().then(|| SPEEDS[self.speed_index.get()]);
        let cue = ReplayCommand { position, speed, elapsed: elapsed_milliseconds };
        let Some(playhead) = self.screen.view.run.loader().advance_replay(cue) else { return };
        self.screen.view.run.set_playhead(playhead.time);
        if playhead.position > position {
            self.position.set(playhead.position);
        }
        if playhead.position >= self.record_count.get() && speed.is_some() {
            self.is_playing.set(false);
        }
    }

    /// Advances the replay frame by frame, for as long as the calling component lives.
    fn use_frame_timer(self) {
        let last_frame = StoredValue::new(BrowserClock.milliseconds());
        let on_frame = move || {
            let now = BrowserClock.milliseconds();
            let elapsed = now - last_frame.get_value();
            last_frame.set_value(now);
            self.advance(elapsed.max(0.0));
        };
        use_interval_fn(on_frame, FRAME_MILLISECONDS);
    }
}

/// One more or one less, but no less than 0 and no more than `max`.
fn step_within(value: usize, way: MoveDirection, max: usize) -> usize {
    value.saturating_add_signed(way.sign()).min(max)
}

/// The replay runs for as long as these controls are on the page.
#[component]
pub(super) fn ReplayControls(player: ReplayPlayer) -> impl IntoView {
    let screen = Screen::current();
    player.use_frame_timer();
    let ReplayPlayer { is_playing, speed_index, position, record_count, .. } = player;
    let play_words = move || if is_playing.get() { Words("Pause", "暂停") } else { Words("Play", "播放") };
    let play_icon = Signal::derive(move || if is_playing.get() { Icon::Pause } else { Icon::Play });
    let seek = move |event: Event| {
        position.set(event_target_value(&event).parse().unwrap_or(0));
        player.advance(0.0);
    };
    let progress =
        move || format!("{} / {}", group_digits(position.get() as u64), group_digits(record_count.get() as u64));
    view! {
        <section class="sl-root sl-replay" aria-label=screen.words("Playback", "回放控制")>
            <Button words=play_words icon=play_icon command=Command::Page(PageCommand::Play) />
            <input
                type="range"
                min="0"
                max=record_count
                aria-label=screen.words("Position", "位置")
                prop:value=position
                on:input=seek
            />
            <span class="sl-aside">{progress}</span>
            <SpeedSelect speed_index />
            <Button words=Words("Stop", "停止") icon=Icon::Close command=Command::Page(PageCommand::Replay) />
        </section>
    }
    .into_any()
}

#[component]
fn SpeedSelect(speed_index: RwSignal<usize>) -> impl IntoView {
    let screen = Screen::current();
    let choose = move |event: Event| speed_index.set(event_target_value(&event).parse().unwrap_or(NORMAL_SPEED_INDEX));
    let option = move |(index, speed): (usize, f64)| {
        let is_selected = move || speed_index.get() == index;
        view! { <option value=index prop:selected=is_selected>{format!("{speed}×")}</option> }
    };
    view! {
        <select aria-label=screen.words("Speed", "速度") on:change=choose>
            {SPEEDS.into_iter().enumerate().map(option).collect_view()}
        </select>
    }
    .into_any()
}
