//! The virtual list under both views: only the rows in view exist.

use super::Session;
use super::browser::{closest, effect, listen, observe_size, pixels};
use super::cell::{Cell, Marks};
use super::controls::{dynamic, unique_id, when};
use super::dom::element;
use super::place::Tab;
use super::reactive::{Derived, State};
use super::scroll::{Move, ROW_HEIGHT, Window};
use crate::derive::Key;
use leptos::html::Div;
use leptos::prelude::*;
use std::sync::Arc;
use web_sys::{MouseEvent, WheelEvent};

/// Draws what a row holds after its label.
pub(super) type Contents = Arc<dyn Fn(Key, Derived<Cell>) -> AnyView + Send + Sync>;

/// `width` is told the rows' width in pixels.
pub(super) fn list(session: Session, tab: Tab, marks: Marks, width: State<f64>, contents: Contents) -> AnyView {
    let (scroller, height, id) = (NodeRef::<Div>::new(), State::new(0.0), StoredValue::new(unique_id()));
    let scrolled = State::new((0_u32, 0.0));
    let window = window_memo(session, tab, scrolled, height);
    let scroll_to = move |offset: f64| scrolled.update(|request| *request = (request.0 + 1, offset));
    // Where this code last put the scroll bar, to tell the user's scrolling from its own.
    let placed = StoredValue::new(0.0);
    // A box that is hidden cannot be scrolled, and one that is moved in the DOM forgets that it was.
    let place_again =
        move || scroller.get_untracked().iter().for_each(|element| element.set_scroll_top(placed.get_value() as i32));
    effect(move || {
        let Some(element) = scroller.get() else { return };
        listen(&element, "sl-moved", move |_: web_sys::Event| place_again());
        let measure = move || {
            if let Some(element) = scroller.try_get_untracked().flatten() {
                if height.get_untracked() == 0.0 {
                    place_again();
                }
                height.set(element.client_height().into());
                width.set(element.client_width().into());
            }
        };
        measure();
        observe_size(&element, measure);
        listen(&element, "wheel", move |event: WheelEvent| {
            // In a geared list the browser's own scrolling would skip rows.
            let window = window.get_untracked();
            if window.gearing() > 1.0 && !event.default_prevented() && !event.ctrl_key() {
                event.prevent_default();
                scroll_to(
                    window.anchor.offset + event.delta_y() * if event.delta_mode() == 0 { 1.0 } else { ROW_HEIGHT },
                );
            }
        });
    });
    let canvas = NodeRef::<Div>::new();
    let layout = Derived::new(move |_| window.with(|window| (window.extent(), window.scroll_top())));
    effect(move || {
        let (Some(element), Some(canvas), (extent, top)) = (scroller.get(), canvas.get(), layout.get()) else { return };
        let _ = web_sys::HtmlElement::style(&canvas).set_property("height", &pixels(extent));
        if (placed.get_value() - top).abs() > 1.0 {
            element.set_scroll_top(top as i32);
            placed.set_value(top);
        }
    });
    let on_scroll = move |_: web_sys::Event| {
        let Some(element) = scroller.get_untracked() else { return };
        let top = f64::from(element.scroll_top());
        if (placed.get_value() - top).abs() >= 1.0 {
            placed.set_value(top);
            if top <= 0.0 {
                session.reached_top.notify();
            }
            let at_end = element.scroll_height() - element.client_height() - element.scroll_top() <= 1;
            scroll_to(if at_end { f64::MAX } else { top * window.read_untracked().gearing() });
        }
    };
    let row_id = move |key: Key| format!("{}-{}", id.read_value(), key.to_text());
    let active = move || session.selected.get().filter(|key| window.read().keys.contains(key)).map(row_id);
    let keys = Derived::new(move |_| window.read().keys.clone());
    let turn = Derived::new(move |_| window.read().turn);
    let sticky_contents = contents.clone();
    let sticky = move || {
        turn.get().map(|key| {
            let cell = Derived::new(move |_| Cell::describe(session, tab, key, marks));
            element("div", "sl-row sl-sticky")
                .set("data-row", "turn")
                .set("data-key", key.to_text())
                .set("aria-hidden", "true")
                .child(sticky_contents(key, cell))
                .into_any()
        })
    };
    let row = move |key: Key| {
        let cell = Derived::new(move |_| Cell::describe(session, tab, key, marks));
        row(key, row_id(key), tab, cell, contents(key, cell))
    };
    let label = move || {
        if tab == Tab::Trajectory {
            session.pick("Trajectory rows", "轨迹行")
        } else {
            session.pick("Waterfall lanes", "瀑布图泳道")
        }
    };
    element("div", "sl-list")
        .bind("style:--_rows", move || pixels(width.get()))
        .on("click", move |event: web_sys::MouseEvent| on_click(session, &event))
        .child(
            element("div", "sl-scroller")
                .node_ref(scroller)
                .set("role", "tree")
                .set("tabindex", "0")
                .bind("aria-label", label)
                .bind("aria-activedescendant", active)
                .on("scroll", on_scroll)
                .child(
                    element("div", "sl-canvas").node_ref(canvas).set("role", "none").child(
                        element("div", "")
                            .set("role", "none")
                            .bind("style:transform", move || format!("translateY({})", pixels(window.read().shift())))
                            .child(view! { <For each=move || keys.get() key=|key| *key children=row /> }),
                    ),
                ),
        )
        .child(dynamic(sticky))
        .child(when(
            move || window.read().length == 0,
            move || element("p", "sl-empty").text(move || why_empty(session)).into_any(),
        ))
        .into_any()
}

fn why_empty(session: Session) -> &'static str {
    match () {
        () if session.progress.read().is_some() => "",
        () if session.snapshot.read().about.format.is_empty() => "",
        () if session.search.read().is_filtering() => {
            session.pick("No row here passes the filters.", "此视图中没有符合筛选条件的行。")
        }
        () => session.pick("Nothing has happened in this session yet.", "此会话尚无任何内容。"),
    }
}

fn window_memo(session: Session, tab: Tab, scrolled: State<(u32, f64)>, height: State<f64>) -> Derived<Window> {
    // The last scroll request and revision that were acted on.
    let seen = StoredValue::new((0, None));
    Derived::new(move |last: Option<&Window>| {
        let ((scroll, offset), (reveal, target), height) = (scrolled.get(), session.reveal.get(), height.get());
        let is_live = session.live.get();
        session.with_list(tab, |list| {
            let mut anchor = session.anchors.read_value()[tab as usize].clone();
            let revision = list.run.snapshot.revision();
            let (last_scroll, last_revision) = std::mem::replace(&mut *seen.write_value(), (scroll, Some(revision)));
            // A row that a link names may not have been read yet, so the request stands until it has.
            let wanted = (anchor.revealed != reveal && height > 0.0)
                .then(|| target.map_or(Some(0), |key| list.nearest(key)))
                .flatten();
            // A panel that opens beneath the list must not push the selected row out of sight.
            let shrank = last.is_some_and(|last| height < last.height);
            let squeezed = session
                .selected
                .get_untracked()
                .filter(|key| shrank && anchor.shows(*key))
                .and_then(|key| list.row_of(key));
            let movement = match wanted.or(squeezed) {
                _ if scroll != last_scroll => Move::To(offset),
                Some(_) if wanted.is_some() && target.is_none() && is_live => Move::Tail,
                Some(row) => Move::Reveal(row),
                None if is_live && !anchor.left_tail && last_revision != Some(revision) => Move::Tail,
                None => Move::Stay { by_cell: last_revision != Some(revision) },
            };
            if wanted.is_some() || scroll != last_scroll {
                anchor.revealed = reveal;
            }
            if height == 0.0 {
                seen.write_value().1 = None;
                return Window { anchor, length: list.len(), ..Window::default() };
            }
            let window = Window::new(list, anchor, &movement, height);
            session.anchors.write_value()[tab as usize] = window.anchor.clone();
            window
        })
    })
}

fn on_click(session: Session, event: &MouseEvent) {
    let key = closest(event, "[data-key]").and_then(|row| Key::from_text(&row.get_attribute("data-key")?));
    let Some(key) = key.filter(|_| !event.default_prevented()) else { return };
    if closest(event, ".sl-twisty").is_some() {
        return session.toggle_fold(key);
    }
    session.place.write().selected = Some(key);
    session.inspect();
}

fn row(key: Key, id: String, tab: Tab, cell: Derived<Cell>, contents: AnyView) -> AnyView {
    let row = element("div", "sl-row").set("role", "treeitem").set("id", id).set("data-key", key.to_text());
    row.bind_all(Box::new(move || cell.read().attributes(tab).into())).child(contents).into_any()
}
