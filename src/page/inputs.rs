//! The ways in: the chooser, a drop, a paste, `?src=` and the sample.

use super::{Opened, Page};
use crate::view::browser::{closest, listen};
use crate::view::controls::{button, dynamic, group};
use crate::view::load::{File, Options};
use crate::view::source::Source;
use leptos::html::Input;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, FileList, UrlSearchParams};

const SAMPLE: &[u8] = include_bytes!("sample.jsonl");

impl Page {
    /// Opens a file, and says whether it is now on show.
    async fn open(self, file: File, opened: Opened, options: Options) -> bool {
        self.replay.stop();
        let is_open = self.session.open(file, options).await == Ok(true);
        if is_open {
            self.opened.set(opened);
        }
        is_open
    }

    pub(super) fn open_from_address(self) {
        let parameters = UrlSearchParams::new_with_str(&location().search().unwrap_or_default()).ok();
        let address = parameters.and_then(|parameters| parameters.get("src")).filter(|address| !address.is_empty());
        let options = Options { keep_place: true, ..Options::default() };
        spawn_local(async move {
            if let Some(address) = address {
                let file = File { path: address.clone(), source: Source::Address(address.clone()) };
                self.open(file, Opened::Address(address), options).await;
            } else {
                self.open(File { path: String::new(), source: Source::bytes(SAMPLE.into()) }, Opened::Sample, options)
                    .await;
            }
        });
    }

    fn open_local(self, file: File) {
        spawn_local(async move {
            let opened = Opened::File(file.path.clone());
            self.open(file, opened, Options::default()).await;
        });
    }

    /// False if the list is empty.
    fn open_files(self, files: Option<FileList>) -> bool {
        let first = files.and_then(|files| files.get(0));
        first.map(|file| self.open_local(File { path: file.name(), source: Source::Blob(file.into()) })).is_some()
    }

    fn open_transfer(self, transfer: Option<DataTransfer>) {
        let Some(transfer) = transfer.filter(|transfer| !self.open_files(transfer.files())) else { return };
        if let Some(text) = transfer.get_data("text/plain").ok().filter(|text| !text.is_empty()) {
            let path = untrack(|| self.session.pick("Pasted text", "粘贴的文本")).into();
            self.open_local(File { path, source: Source::bytes(text.into()) });
        }
    }

    pub(super) fn open_button(self) -> AnyView {
        let chooser = NodeRef::<Input>::new();
        let on_change = move |_| {
            if let Some(chooser) = chooser.get_untracked() {
                self.open_files(chooser.files());
                // So that choosing the same file again is a change too.
                chooser.set_value("");
            }
        };
        let choose = move || chooser.get_untracked().iter().for_each(|chooser| chooser.click());
        let open = button(self.session, "Open", "打开").class("sl-button sl-primary").key("o").on(choose);
        view! { {open} <input type="file" hidden node_ref=chooser on:change=on_change /> }.into_any()
    }

    pub(super) fn accept_drops_and_pastes(self) -> AnyView {
        let (target, is_hovering) = (document(), RwSignal::new(false));
        listen(&target, "dragover", move |event: DragEvent| {
            event.prevent_default();
            is_hovering.set(true);
        });
        listen(&target, "dragleave", move |event: DragEvent| is_hovering.set(event.related_target().is_some()));
        listen(&target, "drop", move |event: DragEvent| {
            event.prevent_default();
            is_hovering.set(false);
            self.open_transfer(event.data_transfer());
        });
        listen(&target, "paste", move |event: ClipboardEvent| {
            if closest(&event, "input").is_none() {
                self.open_transfer(event.clipboard_data());
            }
        });
        dynamic(move || {
            is_hovering
                .get()
                .then(|| group("sl-root sl-drop", vec![self.session.pick("Drop to open", "松开即可打开").into_any()]))
        })
    }
}
