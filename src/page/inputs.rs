//! The ways to give the page a local file: the chooser, a drop and a paste.

use super::folders;
use super::opener::Opener;
use leptos::ev;
use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_use_event_listener::use_event_listener;
use sublane::state::Screen;
use sublane::view::browser::closest;
use sublane_core::phrase::Words;
use sublane_core::read::source::File;
use web_sys::DataTransfer;

#[derive(Clone, Copy)]
pub(super) struct Chooser {
    opener: Opener,
    input: NodeRef<Input>,
}

impl Chooser {
    pub fn new(opener: Opener) -> Self {
        Self { opener, input: NodeRef::new() }
    }

    pub fn open(self, wants_folder: bool) {
        if let Some(input) = self.input.get_untracked() {
            input.set_webkitdirectory(wants_folder);
            input.click();
        }
    }

    pub fn input(self) -> impl IntoView {
        let on_change = move |_| {
            let Some(input) = self.input.get_untracked() else { return };
            let files = folders::listed(input.files());
            // So that choosing the same file again is a change too.
            input.set_value("");
            if !files.is_empty() {
                self.opener.open_local(files);
            }
        };
        view! { <input type="file" multiple hidden node_ref=self.input on:change=on_change /> }
    }
}

/// Takes drops and pastes anywhere on the page.
#[component]
pub(super) fn DropTarget(opener: Opener) -> impl IntoView {
    let screen = Screen::current();
    let is_hovering = RwSignal::new(false);
    let open = move |transfer: Option<DataTransfer>| {
        let Some(transfer) = transfer else { return };
        let files = folders::listed(transfer.files());
        if let Some(entries) = folders::dropped_with_folder(&transfer) {
            spawn_local(async move { opener.open_local(folders::walk(entries).await) });
        } else if !files.is_empty() {
            opener.open_local(files);
        } else if let Some(text) = transfer.get_data("text/plain").ok().filter(|text| !text.is_empty()) {
            opener.open_local(vec![File::in_memory(screen.say(Words("Pasted text", "粘贴的文本")), text.into())]);
        }
    };
    let _ = use_event_listener(document(), ev::dragover, move |event| {
        event.prevent_default();
        is_hovering.set(true);
    });
    let _ =
        use_event_listener(document(), ev::dragleave, move |event| is_hovering.set(event.related_target().is_some()));
    let _ = use_event_listener(document(), ev::drop, move |event| {
        event.prevent_default();
        is_hovering.set(false);
        open(event.data_transfer());
    });
    let _ = use_event_listener(document(), ev::paste, move |event| {
        if closest(&event, "input").is_none() {
            open(event.clipboard_data());
        }
    });
    view! {
        <Show when=move || is_hovering.get()>
            <div class="sl-root sl-drop">{screen.words("Drop to open", "松开即可打开")}</div>
        </Show>
    }
    .into_any()
}
