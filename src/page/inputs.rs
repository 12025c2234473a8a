//! The ways in: the chooser, a drop, a paste, `?src=` and the sample.

use super::address::{parameter, set_parameter};
use super::{Opened, Page};
use crate::view::browser::{closest, listen};
use crate::view::controls::{button, dynamic, group};
use crate::view::load::{File, Options};
use crate::view::source::Source;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, FileList};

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
        let (address, growing) = (parameter("src"), parameter("follow").is_some());
        let options = Options { keep_place: true, growing: growing && address.is_some() };
        self.following.set(options.growing);
        spawn_local(async move {
            if let Some(address) = address {
                let file = File { path: address.clone(), source: Source::Address(address.clone()) };
                if self.open(file, Opened::Address(address.clone()), options).await && growing {
                    self.follow(&address).await;
                }
            } else {
                self.open(File { path: String::new(), source: Source::bytes(SAMPLE.into()) }, Opened::Sample, options)
                    .await;
            }
        });
    }

    /// Either way the log is read again: a last line that is unfinished in a growing file is torn in a finished one.
    pub(super) fn toggle_following(self) {
        if matches!(self.opened.get_untracked(), Opened::Address(_)) {
            set_parameter("follow", (!self.following.get_untracked()).then_some("1"));
            self.open_from_address();
        }
    }

    pub(super) fn choose_files(self) {
        self.chooser.get_untracked().iter().for_each(|chooser| chooser.click());
    }

    fn open_local(self, file: File) {
        spawn_local(async move {
            let opened = Opened::File(file.path.clone());
            if self.open(file, opened, Options::default()).await {
                set_parameter("src", None);
                set_parameter("follow", None);
            }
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
        let chooser = self.chooser;
        let on_change = move |_| {
            if let Some(chooser) = chooser.get_untracked() {
                self.open_files(chooser.files());
                // So that choosing the same file again is a change too.
                chooser.set_value("");
            }
        };
        let open =
            button(self.session, "Open", "打开").class("sl-button sl-primary").key("o").on(move || self.choose_files());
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
