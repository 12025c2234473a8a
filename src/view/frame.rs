//! The root element of each public component.

use super::browser::pixels;
use super::commands::handle_shortcut;
use crate::state::Screen;
use leptos::html::Div;
use leptos::prelude::*;
use sublane_core::present::scroll::ROW_HEIGHT;

/// The frame is empty until it is mounted, so a server has nothing to draw, and hydration nothing to disagree with.
#[component]
pub(super) fn Frame(
    theme: MaybeProp<String>,
    /// Styles the document or shadow root that the frame is in.
    adopt_styles: fn(&web_sys::Node),
    children: ChildrenFn,
) -> impl IntoView {
    let screen = Screen::current();
    let root = NodeRef::<Div>::new();
    let (is_mounted, set_mounted) = signal(false);
    Effect::new(move || {
        let Some(root) = root.get() else { return };
        adopt_styles(&root);
        set_mounted.set(true);
    });
    view! {
        <div
            class="sublane sl-root"
            node_ref=root
            tabindex="-1"
            style=("--_row", move || is_mounted.get().then(|| pixels(ROW_HEIGHT)))
            lang=move || is_mounted.get().then(|| screen.language.get().tag())
            data-theme=move || theme.get()
            aria-busy=move || screen.view.run.is_loading.get().to_string()
            on:keydown=move |event| handle_shortcut(screen, &event)
        >
            <Show when=move || is_mounted.get()>{children()}</Show>
        </div>
    }
    .into_any()
}
