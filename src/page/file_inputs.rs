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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ChooserMode {
    Files,
    Folder,
}

/// The browser's dialogue for choosing files, which a hidden `<input>` opens.
#[derive(Clone, Copy)]
pub(super) struct FileChooser {
    opener: Opener,
    input: NodeRef<Input>,
}

impl FileChooser {
    pub fn new(opener: Opener) -> Self {
        Self { opener, input: NodeRef::new() }
    }

    pub fn open(self, mode: ChooserMode) {
        if let Some(input) = self.input.get_untracked() {
            input.set_webkitdirectory(mode == ChooserMode::Folder);
            input.click();
        }
    }

    pub fn hidden_input(self) -> impl IntoView {
        let on_change = move |_| {
            let Some(input) = self.input.get_untracked() else { return };
            let files = folders::files_in(input.files());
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
    let _ = use_event_listener(document(), ev::dragover, move |event| {
        event.prevent_default();
        is_hovering.set(true);
    });
    let _ = use_event_listener(document(), ev::dragleave, move |event| {
        let is_still_on_page = event.related_target().is_some();
        is_hovering.set(is_still_on_page);
    });
    let _ = use_event_listener(document(), ev::drop, move |event| {
        event.prevent_default();
        is_hovering.set(false);
        open_transfer(screen, opener, event.data_transfer());
    });
    let _ = use_event_listener(document(), ev::paste, move |event| {
        if closest(&event, "input").is_none() {
            open_transfer(screen, opener, event.clipboard_data());
        }
    });
    view! {
        <Show when=move || is_hovering.get()>
            <div class="sl-root sl-drop">{screen.words("Drop to open", "松开即可打开")}</div>
        </Show>
    }
    .into_any()
}

/// Opens what was dropped or pasted: folders, files or text.
fn open_transfer(screen: Screen, opener: Opener, transfer: Option<DataTransfer>) {
    let Some(transfer) = transfer else { return };
    let files = folders::files_in(transfer.files());
    if let Some(entries) = folders::entries_if_any_folder(&transfer) {
        spawn_local(async move {
            let files = folders::files_beneath(entries).await;
            opener.open_local(files);
        });
    } else if !files.is_empty() {
        opener.open_local(files);
    } else if let Ok(text) = transfer.get_data("text/plain")
        && !text.is_empty()
    {
        let name = screen.say(Words("Pasted text", "粘贴的文本"));
        opener.open_local(vec![File::in_memory(name, text.into())]);
    }
}
