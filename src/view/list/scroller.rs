//! The rows of one view, in the element that scrolls.

use super::clicks::use_row_clicks;
use super::row::Row;
use crate::state::{Focus, Screen};
use crate::view::browser::{pixels, use_focus};
use crate::view::virtual_scroll::{UserScroll, ViewportSize, VirtualScroll, drawn_rows_transform, use_virtual_scroll};
use leptos::html::Div;
use leptos::prelude::*;
use rustc_hash::FxHashMap;
use sublane_core::phrase::Words;
use sublane_core::present::place::Tab;
use sublane_core::present::scroll::Goal;

/// Is told when the user scrolls a list to its top.
#[derive(Clone, Copy)]
pub(crate) struct ReachedTop(pub Callback<()>);

#[component]
pub(crate) fn List(tab: Tab) -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let viewport = screen.viewport(tab);
    let window = viewport.window;
    let ReachedTop(reached_top) = expect_context();
    let scroller = NodeRef::<Div>::new();
    let canvas = NodeRef::<Div>::new();
    use_focus(Focus::Rows(tab), scroller);

    let geometry = Signal::derive(move || window.read().geometry());
    let on_resize = Callback::new(move |size: ViewportSize| viewport.resize(size.width, size.height));
    let on_scroll = Callback::new(move |scroll: UserScroll| {
        // The end may have moved on by the time that this is served.
        let offset = if scroll.is_at_end { f64::MAX } else { scroll.offset };
        viewport.scroll_to(Goal::Offset(offset));
        if offset <= 0.0 {
            reached_top.run(());
        }
    });
    use_virtual_scroll(VirtualScroll { scroller, canvas, geometry, on_resize, on_scroll });
    let on_click = use_row_clicks(view);

    let slots = Memo::new(move |_| window.read().slots.clone());
    let rows = Memo::new(move |_| {
        let (numbers, keys): (Vec<_>, Vec<_>) = slots.read().iter().map(|slot| (slot.number, slot.key)).unzip();
        numbers.into_iter().zip(screen.rows(tab, &keys, false)).collect::<FxHashMap<_, _>>()
    });
    let row_in = move |number: usize| Memo::new(move |_| rows.read().get(&number).cloned());
    let active = move || view.selected.get().filter(|key| slots.read().iter().any(|slot| slot.key == *key));
    let turn = Memo::new(move |_| window.read().turn);
    let is_empty = Memo::new(move |_| window.read().length == 0);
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
            >
                <div class="sl-canvas" node_ref=canvas role="none">
                    <div role="none" style:transform=move || drawn_rows_transform(geometry.get())>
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
