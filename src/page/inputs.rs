//! The ways in: the chooser, a drop, a paste, `?src=` and the sample.

use super::address::{parameter, set_parameter};
use super::{Opened, Page, folders};
use crate::view::browser::{closest, listen};
use crate::view::controls::{button, dynamic, group, icon, several};
use crate::view::dom::element;
use crate::view::load::{File, Options};
use crate::view::reactive::State;
use crate::view::source::Source;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent};

const SAMPLE: &[u8] = include_bytes!("sample.jsonl");

impl Page {
    /// Opens files, and says whether they are now on show.
    async fn open(self, files: Vec<File>, opened: Opened, options: Options) -> bool {
        let is_open = self.session.open_all(files, options).await == Ok(true);
        if is_open {
            self.opened.set(opened);
        }
        is_open
    }

    pub(super) fn open_from_address(self) {
        let (address, growing) = (parameter("src"), parameter("follow").is_some());
        let options = Options { keep_place: true, growing: growing && address.is_some(), member: None };
        self.following.set(options.growing);
        spawn_local(async move {
            if let Some(address) = address {
                let file = File { path: address.clone(), source: Source::Address(address.clone()) };
                let is_open = self.open(vec![file], Opened::Address(address.clone()), options).await;
                // An archive does not grow.
                if is_open && growing && self.session.library.read_untracked().members.is_empty() {
                    self.follow(&address).await;
                }
            } else {
                let (bytes, opened) = super::report::embedded_run()
                    .map_or((SAMPLE.into(), Opened::Sample), |run| (run, Opened::File(String::new())));
                self.open(vec![File { path: String::new(), source: Source::bytes(bytes) }], opened, options).await;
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

    pub(super) fn choose(self, wants_folder: bool) {
        if let Some(chooser) = self.chooser.get_untracked() {
            chooser.set_webkitdirectory(wants_folder);
            chooser.click();
        }
    }

    fn open_local(self, files: Vec<File>) {
        spawn_local(async move {
            let opened = Opened::File(files.first().map(|file| file.path.clone()).unwrap_or_default());
            if self.open(files, opened, Options::default()).await {
                set_parameter("src", None);
                set_parameter("follow", None);
            }
        });
    }

    fn open_transfer(self, transfer: Option<DataTransfer>) {
        let Some(transfer) = transfer else { return };
        let files = folders::listed(transfer.files());
        if let Some(entries) = folders::dropped_with_folder(&transfer) {
            spawn_local(async move { self.open_local(folders::walk(entries).await) });
        } else if !files.is_empty() {
            self.open_local(files);
        } else if let Some(text) = transfer.get_data("text/plain").ok().filter(|text| !text.is_empty()) {
            let path = untrack(|| self.session.pick("Pasted text", "粘贴的文本")).into();
            self.open_local(vec![File { path, source: Source::bytes(text.into()) }]);
        }
    }

    pub(super) fn open_buttons(self) -> AnyView {
        let (session, chooser) = (self.session, self.chooser);
        let on_change = move |_: web_sys::Event| {
            let Some(chooser) = chooser.get_untracked() else { return };
            let files = folders::listed(chooser.files());
            // So that choosing the same file again is a change too.
            chooser.set_value("");
            if !files.is_empty() {
                self.open_local(files);
            }
        };
        several(vec![
            button(session, "Open a folder", "打开文件夹")
                .icon(icon::FOLDER)
                .class("sl-button sl-icon sl-wide-only")
                .key("O")
                .on(move || self.choose(true)),
            button(session, "Open", "打开").class("sl-button sl-primary").key("o").on(move || self.choose(false)),
            element("input", "")
                .set("type", "file")
                .set("multiple", true)
                .set("hidden", true)
                .node_ref(chooser)
                .on("change", on_change)
                .into_any(),
        ])
    }

    pub(super) fn accept_drops_and_pastes(self) -> AnyView {
        let (target, is_hovering) = (document(), State::new(false));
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
