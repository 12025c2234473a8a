//! The WebAssembly half of `<sublane-view>`: one mounted session, whose loader takes the element's inputs in order.

use crate::bookmark::Bookmark;
use js_sys::{Function, Promise};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use std::any::Any;
use sublane::state::sources::{BlobSource, UrlSource};
use sublane::state::{Screen, Session, timing};
use sublane::view::browser::language_of;
use sublane::view::frame::{Frame, FrameHooks};
use sublane_core::Error;
use sublane_core::derive::Key;
use sublane_core::error::error;
use sublane_core::loader::{OpenRequest, PendingLoad};
use sublane_core::names::{from_name, name_of};
use sublane_core::read::EventSide;
use sublane_core::read::RunId;
use sublane_core::read::formats::host::{HostChange, HostMirror};
use sublane_core::read::source::File;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::{Blob, HtmlElement};

/// Resolves once what has been given so far is drawn.
#[wasm_bindgen]
pub async fn painted() {
    timing::next_paint().await;
}

/// A session and its components. Freeing the view frees all that they hold.
#[wasm_bindgen]
pub struct View {
    owner: Owner,
    mounted: Option<Box<dyn Any>>,
    screen: Screen,
    lang: RwSignal<Option<String>>,
    theme: RwSignal<Option<String>>,
    has_more: RwSignal<bool>,
    /// The selection that the host knows of.
    reported_selection: StoredValue<Option<Key>>,
    /// The run of the latest download, so that the download can be stopped.
    download: StoredValue<Option<RunId>>,
    /// The entries of the host's snapshot, which each change is applied to.
    mirror: HostMirror,
}

fn promise<T: Into<JsValue>>(outcome: impl Future<Output = Result<T, Error>> + 'static) -> Promise {
    future_to_promise(async {
        let value = outcome.await.map_err(JsError::from)?;
        Ok(value.into())
    })
}

/// Calls `on_select` whenever the selection comes to differ from the one that the host knows of.
fn report_selection_changes(
    session: Session,
    screen: Screen,
    reported_selection: StoredValue<Option<Key>>,
    on_select: Function,
) {
    Effect::new(move || {
        let selected = screen.view.selected.get();
        if reported_selection.get_value() == selected {
            return;
        }
        reported_selection.set_value(selected);
        let row = untrack(|| session.selected());
        let json = serde_json::to_string(&row).unwrap_or_default();
        let _ = on_select.call1(&JsValue::NULL, &json.into());
    });
}

fn callback_of(function: Function) -> Callback<()> {
    let function = SendWrapper::new(function);
    Callback::new(move |()| {
        let _ = function.call0(&JsValue::NULL);
    })
}

#[wasm_bindgen]
impl View {
    /// `on_select` is given a row of the report as JSON. Neither callback may call back into the view at once.
    #[wasm_bindgen(constructor)]
    pub fn new(parent: HtmlElement, on_select: Function, on_need_older: Function) -> Self {
        let owner = Owner::new();
        owner.clone().with(|| {
            let session = Session::new();
            let reported_selection = StoredValue::new(None);
            let lang = RwSignal::new(None);
            let theme = RwSignal::new(None);
            let has_more = RwSignal::new(false);
            let screen = session.screen(Signal::derive(move || language_of(lang.get())), None);
            report_selection_changes(session, screen, reported_selection, on_select);
            let hooks = FrameHooks { on_need_older: Some(callback_of(on_need_older)), has_more: has_more.into() };
            let mounted = mount_to(parent, move || view! { <Frame screen theme hooks /> });
            Self {
                owner,
                mounted: Some(Box::new(mounted)),
                screen,
                lang,
                theme,
                has_more,
                reported_selection,
                download: StoredValue::default(),
                mirror: HostMirror::default(),
            }
        })
    }

    /// Sets the look of the view. The caller has checked the values.
    #[wasm_bindgen(js_name = setLook)]
    pub fn set_look(&self, theme: Option<String>, lang: Option<String>, has_more: bool) {
        self.theme.set(theme);
        self.lang.set(lang);
        self.has_more.set(has_more);
    }

    /// See [`Session::set_prices`].
    #[wasm_bindgen(js_name = setPrices)]
    pub fn set_prices(&self, json: Option<String>) -> Result<(), JsError> {
        Ok(self.screen.view.set_prices(json.as_deref())?)
    }

    /// The tab on show.
    #[wasm_bindgen(getter)]
    pub fn tab(&self) -> Option<String> {
        Some(name_of(self.screen.view.tab.get_untracked()).into())
    }

    #[wasm_bindgen(setter)]
    pub fn set_tab(&self, tab: Option<String>) {
        let tab = tab.as_deref().and_then(from_name).unwrap_or_default();
        self.screen.view.set_tab(tab);
    }

    /// The scale, once one has been chosen.
    #[wasm_bindgen(getter)]
    pub fn scale(&self) -> Option<String> {
        let scale = untrack(|| self.screen.view.chosen_scale())?;
        Some(name_of(scale).into())
    }

    #[wasm_bindgen(setter)]
    pub fn set_scale(&self, scale: Option<String>) {
        self.screen.view.ask_for_scale(scale.as_deref().and_then(from_name));
    }

    /// See [`Session::set_snapshot`].
    #[wasm_bindgen(js_name = setSnapshot)]
    pub fn set_snapshot(&self, json: &str, is_another_run: bool) -> Result<(), JsError> {
        Ok(self.screen.view.run.loader().set_snapshot(json, is_another_run)?)
    }

    /// Shows a snapshot that is given by how it differs from the last.
    #[wasm_bindgen(js_name = changeSnapshot)]
    pub fn change_snapshot(&mut self, change: String) -> Result<(), JsError> {
        let change = HostChange::from_json(change).ok_or_else(|| JsError::new("It nests too deeply."))?;
        let loader = self.screen.view.run.loader();
        let snapshot = self.mirror.apply(&change)?;
        loader.show_snapshot(snapshot);
        Ok(())
    }

    /// Lets go of the entries that [`View::change_snapshot`] keeps.
    #[wasm_bindgen(js_name = forgetEntries)]
    pub fn forget_entries(&mut self) {
        self.mirror = HostMirror::default();
    }

    /// Resolves once the inputs given so far have had their turn.
    pub fn settled(&self) -> Promise {
        let settled = self.screen.view.run.loader().settled();
        promise(async {
            settled.await;
            Ok(JsValue::UNDEFINED)
        })
    }

    /// Resolves to whether the events were applied, as opposed to dropped with their run.
    #[wasm_bindgen(js_name = addEvents)]
    pub fn add_events(&self, events: String, are_older: bool) -> Promise {
        let side = if are_older { EventSide::Older } else { EventSide::Newer };
        let added = self.screen.view.run.loader().add_events(side, events.into());
        promise(async {
            let Ok(outcome) = added?.await else { return Ok(false) };
            outcome?;
            Ok(true)
        })
    }

    /// Resolves to whether the file is now on show.
    pub fn open(&self, blob: Blob, path: String) -> Promise {
        let file = File::new(path, BlobSource::from(blob));
        let opening = OpenRequest { cannot_be_overtaken: true, ..OpenRequest::of(file) };
        let reading = self.screen.view.run.loader().open(opening).reading;
        promise(reading)
    }

    /// Like [`View::open`]. `on_response` may keep a copy of the response.
    pub fn download(&self, url: String, on_response: Function) -> Promise {
        let source = UrlSource { on_response: Some(SendWrapper::new(on_response)), ..UrlSource::of(&url) };
        let opening = OpenRequest::of(File::new(url, source));
        let PendingLoad { run, reading } = self.screen.view.run.loader().open(opening);
        self.download.set_value(Some(run));
        promise(reading)
    }

    /// Stops a download, and drops the inputs that wait for it.
    #[wasm_bindgen(js_name = stopDownload)]
    pub fn stop_download(&self) {
        if let Some(run) = self.download.write_value().take() {
            self.screen.view.run.loader().withdraw(run);
        }
    }

    /// Notes that a run was given and refused, so that its events are not taken for the last one's.
    #[wasm_bindgen(js_name = refuseRun)]
    pub fn refuse_run(&self) {
        let refusal = error!(Invalid, "The run's start was refused.", "运行的开头已被拒绝。");
        self.screen.view.run.loader().refuse_run(refusal);
    }

    /// Resolves to the run as text. The caller has checked `kind`.
    #[wasm_bindgen(js_name = exportAs)]
    pub fn export_as(&self, kind: &str) -> Result<Promise, JsError> {
        let view = self.screen.view;
        let kind = from_name(kind).ok_or_else(|| JsError::new(kind))?;
        let export = view.export_of(kind, self.screen.language.get_untracked());
        Ok(promise(view.run.export(export)))
    }

    /// The user's place, for [`View::restore`].
    pub fn bookmark(&self) -> Result<String, JsError> {
        let bookmark = untrack(|| Bookmark::of(self.screen));
        Ok(serde_json::to_string(&bookmark)?)
    }

    /// Returns to a bookmark of the same run.
    pub fn restore(&self, bookmark: &str) -> Result<(), JsError> {
        let bookmark: Bookmark = serde_json::from_str(bookmark)?;
        untrack(|| bookmark.restore(self.screen));
        self.reported_selection.set_value(self.screen.view.selected.get_untracked());
        Ok(())
    }
}

impl Drop for View {
    fn drop(&mut self) {
        // An effect that is already due would otherwise run, and read signals that are gone.
        self.owner.pause();
        self.mounted = None;
        self.owner.cleanup();
    }
}
