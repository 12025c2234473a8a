//! The element that scrolls, kept in step with the window of rows.

use super::row::Row;
use crate::state::{Focus, Screen};
use crate::view::browser::{closest, pixels, use_focus};
use gloo_timers::callback::Timeout;
use leptos::ev::{Custom, MouseEvent, WheelEvent};
use leptos::html::Div;
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use leptos_use_resize_observer::use_resize_observer;
use rustc_hash::FxHashMap;
use sublane_core::derive::Key;
use sublane_core::phrase::Words;
use sublane_core::present::place::{Scale, Tab};
use sublane_core::present::scroll::{Goal, ROW_HEIGHT};

const DOUBLE_CLICK_MILLISECONDS: u32 = 300;
const LONGEST_DOUBLE_CLICK_MILLISECONDS: f64 = 1000.0;

/// Is told when the user scrolls a list to its top.
#[derive(Clone, Copy)]
pub(crate) struct ReachedTop(pub Callback<()>);

#[component]
pub(crate) fn List(tab: Tab) -> impl IntoView {
    let screen = Screen::current();
    let (view, viewport, ReachedTop(reached_top)) = (screen.view, screen.viewport(tab), expect_context());
    let (window, scroller, canvas) = (viewport.window, NodeRef::<Div>::new(), NodeRef::<Div>::new());
    use_focus(Focus::Rows(tab), scroller);

    // Where this code last put the scroll bar, to tell the user's scrolling from its own.
    let placed = StoredValue::new(0.0);
    // A box that is hidden cannot be scrolled, and one that is moved in the DOM forgets that it was.
    let measure = move || {
        if let Some(element) = scroller.try_get_untracked().flatten() {
            if element.scroll_top() == 0 {
                element.set_scroll_top(placed.get_value() as i32);
            }
            viewport.resize(element.client_width().into(), element.client_height().into());
        }
    };
    scroller.on_load(move |_| measure());
    use_resize_observer(scroller, move |_, _| measure());
    let _ = use_event_listener(scroller, Custom::<web_sys::Event>::new("sl-moved"), move |_| measure());

    let layout = Memo::new(move |_| window.with(|window| (window.extent(), window.scroll_top())));
    Effect::new(move || {
        let (Some(element), Some(canvas), (extent, top)) = (scroller.get(), canvas.get(), layout.get()) else { return };
        // The height must be there before the bar can be put.
        canvas.style(("height", pixels(extent)));
        if (placed.get_value() - top).abs() > 1.0 {
            element.set_scroll_top(top as i32);
            placed.set_value(top);
        }
    });
    let on_scroll = move |_| {
        let Some(element) = scroller.get_untracked() else { return };
        let top = f64::from(element.scroll_top());
        if (placed.get_value() - top).abs() >= 1.0 {
            placed.set_value(top);
            let is_at_end = element.scroll_height() - element.client_height() - element.scroll_top() <= 1;
            viewport.scroll_to(Goal::Offset(if is_at_end { f64::MAX } else { top * window.read().gearing() }));
            if top <= 0.0 {
                reached_top.run(());
            }
        }
    };
    // In a geared list the browser's own scrolling would skip rows.
    let on_wheel = move |event: WheelEvent| {
        let (gearing, offset) = window.with(|window| (window.gearing(), window.anchor.offset));
        if gearing > 1.0 && !event.default_prevented() && !event.ctrl_key() && !event.shift_key() {
            event.prevent_default();
            let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { ROW_HEIGHT };
            viewport.scroll_to(Goal::Offset(offset + event.delta_y() * unit));
        }
    };
    let opening = StoredValue::new_local(None);
    let last_click_at = StoredValue::new(f64::NEG_INFINITY);
    let on_click = move |event: MouseEvent| {
        // A double click whose first half opened the run from elsewhere selects nothing.
        if event.detail() > 1 && event.time_stamp() - last_click_at.get_value() > LONGEST_DOUBLE_CLICK_MILLISECONDS {
            return;
        }
        last_click_at.set_value(event.time_stamp());
        let row = closest(&event, "[data-key]").filter(|_| !event.default_prevented());
        let Some(key) = row.and_then(|row| Key::from_text(&row.get_attribute("data-key")?)) else { return };
        if closest(&event, ".sl-twisty, .sl-step-twisty").is_some() {
            return view.toggle_fold(key);
        }
        view.note_jump();
        view.update_place(|place| place.selected = Some(key));
        // A panel that opened at once could come under the second click of a double click.
        let may_be_doubled = event.detail() == 1
            && view.panel.get().is_none()
            && view.scale.get() == Scale::Clock
            && closest(&event, ".sl-lane").is_some();
        opening.set_value(may_be_doubled.then(|| Timeout::new(DOUBLE_CLICK_MILLISECONDS, move || view.inspect())));
        if !may_be_doubled {
            view.inspect();
        }
    };

    let slots = Memo::new(move |_| window.read().slots.clone());
    let rows = Memo::new(move |_| {
        let (numbers, keys): (Vec<_>, Vec<_>) = slots.read().iter().map(|slot| (slot.number, slot.key)).unzip();
        numbers.into_iter().zip(screen.rows(tab, &keys, false)).collect::<FxHashMap<_, _>>()
    });
    let row_in = move |number: usize| Memo::new(move |_| rows.read().get(&number).cloned());
    let active = move || view.selected.get().filter(|key| slots.read().iter().any(|slot| slot.key == *key));
    let (turn, is_empty) = (Memo::new(move |_| window.read().turn), Memo::new(move |_| window.read().length == 0));
    let label = if tab == Tab::Trajectory {
        screen.words("Trajectory rows", "轨迹行")
    } else {
        screen.words("Waterfall lanes", "瀑布图泳道")
    };
    view! {
        <div class="sl-list" style=("--_rows", move || pixels(viewport.width.get())) on:click=on_click>
            <div
                class="sl-scroller"
                node_ref=scroller
                role="tree"
                tabindex="0"
                aria-label=label
                aria-activedescendant=move || active().map(|key| format!("{}-{key}", screen.id))
                on:scroll=on_scroll
                on:wheel=on_wheel
            >
                <div class="sl-canvas" node_ref=canvas role="none">
                    <div role="none" style:transform=move || format!("translateY({}px)", window.read().shift())>
                        <For each=move || slots.get() key=|slot| slot.number let:slot>
                            <Row tab shown=row_in(slot.number) is_item=true />
                        </For>
                    </div>
                </div>
            </div>
            <Row tab shown=Memo::new(move |_| screen.rows(tab, &[turn.get()?], true).pop()) />
            <Show when=move || is_empty.get()>
                <p class="sl-empty">{move || why_empty(screen).map(|words| screen.say(words))}</p>
            </Show>
        </div>
    }
    .into_any()
}

fn why_empty(screen: Screen) -> Option<Words> {
    let run = screen.view.run;
    let has_run = !run.is_loading.get() && run.with(|run| !run.snapshot.about.format.is_empty());
    has_run.then(|| match screen.view.is_filtering.get() {
        true => Words("No row here passes the filters.", "此视图中没有符合筛选条件的行。"),
        false => Words("Nothing has happened in this session yet.", "此会话尚无任何内容。"),
    })
}
