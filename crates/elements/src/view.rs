//! The WebAssembly half of an element: one mounted session, whose loader takes the element's inputs in order.

use crate::bookmark::Bookmark;
use js_sys::{Function, Promise};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use std::any::Any;
use sublane::state::{Screen, Session, timing};
use sublane::view::browser::language_of;
use sublane::view::older::OlderHistory;
use sublane_core::Error;
use sublane_core::error::error;
use sublane_core::names::{from_name, name_of};
use sublane_core::present::place::Tab;
use sublane_core::present::selection::Selection;
use sublane_core::read::RunId;
use sublane_core::read::formats::host::{HostChange, HostMirror};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::HtmlElement;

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
    session: Session,
    #[wasm_bindgen(skip)]
    pub screen: Screen,
    /// The run of the latest download, so that the download can be stopped.
    #[wasm_bindgen(skip)]
    pub download: StoredValue<Option<RunId>>,
    lang: RwSignal<Option<String>>,
    theme: RwSignal<Option<String>>,
    has_more: RwSignal<bool>,
    /// The entries of the host's snapshot, which each change is applied to.
    mirror: HostMirror,
}

/// What a view's components are made from.
pub struct ViewProps {
    pub screen: Screen,
    pub theme: MaybeProp<String>,
    pub older: OlderHistory,
}

pub fn promise<T: Into<JsValue>>(outcome: impl Future<Output = Result<T, Error>> + 'static) -> Promise {
    future_to_promise(async {
        let value = outcome.await.map_err(JsError::from)?;
        Ok(value.into())
    })
}

fn callback_of(function: Function) -> Callback<()> {
    let function = SendWrapper::new(function);
    Callback::new(move |()| {
        let _ = function.call0(&JsValue::NULL);
    })
}

impl View {
    /// `only_tab` is the view of an element that has no tabs. `on_select` is given a row of the report as JSON. Neither
    /// callback may call back into the view at once.
    pub fn mount(
        parent: HtmlElement,
        on_select: Function,
        on_need_older: Function,
        only_tab: Option<Tab>,
        draw: fn(ViewProps) -> AnyView,
    ) -> Self {
        let owner = Owner::new();
        owner.clone().with(|| {
            let session = Session::new();
            let lang = RwSignal::new(None);
            let theme = RwSignal::new(None);
            let has_more = RwSignal::new(false);
            let language = Signal::derive(move || language_of(lang.get()));
            let tab = only_tab.map_or(session.view().tab.into(), Signal::stored);
            let screen = Screen::new(session.view(), language, tab);
            session.on_user_selection(move |row| {
                let json = serde_json::to_string(&row).unwrap_or_default();
                let _ = on_select.call1(&JsValue::NULL, &json.into());
            });
            let older = OlderHistory { on_need_older: Some(callback_of(on_need_older)), has_more: has_more.into() };
            let mounted = mount_to(parent, move || draw(ViewProps { screen, theme: theme.into(), older }));
            Self {
                owner,
                mounted: Some(Box::new(mounted)),
                session,
                screen,
                download: StoredValue::default(),
                lang,
                theme,
                has_more,
                mirror: HostMirror::default(),
            }
        })
    }
}

#[wasm_bindgen]
impl View {
    /// Sets the look of the view. The caller has checked the values.
    #[wasm_bindgen(js_name = setLook)]
    pub fn set_look(&self, theme: Option<String>, lang: Option<String>, has_more: bool) {
        self.theme.set(theme);
        self.lang.set(lang);
        self.has_more.set(has_more);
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

    /// See [`Session::select`]. With neither a call's id nor a row's number, nothing is selected.
    pub fn select(&self, call_id: Option<String>, number: Option<u32>) {
        let selection = call_id.map(Selection::Call).or(number.map(Selection::Row));
        self.session.select(selection.unwrap_or(Selection::Nothing));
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

    /// The user's place, for [`View::restore`].
    pub fn bookmark(&self) -> Result<String, JsError> {
        let bookmark = untrack(|| Bookmark::of(self.session, self.screen));
        Ok(serde_json::to_string(&bookmark)?)
    }

    /// Returns to a bookmark of the same run.
    pub fn restore(&self, bookmark: &str) -> Result<(), JsError> {
        let bookmark: Bookmark = serde_json::from_str(bookmark)?;
        untrack(|| bookmark.restore(self.session, self.screen));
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
