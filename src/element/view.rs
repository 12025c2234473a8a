//! The WebAssembly half of `<sublane-view>`: one mounted session. Its JavaScript half gives it one input at a time.

use super::bookmark;
use crate::derive::Key;
use crate::derive::report::row_report;
use crate::export::Export;
use crate::phrase::{Language, phrase};
use crate::view::browser;
use crate::view::components::tabbed;
use crate::view::controls::{button, group, when};
use crate::view::load::{File, Options, Progress};
use crate::view::place::{Scale, Tab};
use crate::view::source::{Source, fetch, succeeded};
use crate::{Error, Session};
use js_sys::{Function, Promise};
use leptos::prelude::*;
use std::any::Any;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{AbortController, Blob, HtmlElement};

/// Resolves once what has been given so far is drawn.
#[wasm_bindgen]
pub async fn painted() {
    browser::painted().await;
}

/// A session and its components. Freeing it frees all that they hold.
#[wasm_bindgen]
pub struct View {
    owner: Owner,
    mounted: Option<Box<dyn Any>>,
    session: Session,
    lang: RwSignal<Option<String>>,
    theme: RwSignal<Option<String>>,
    has_more: RwSignal<bool>,
    /// The selection that the host knows of.
    reported: StoredValue<Option<Key>>,
}

#[wasm_bindgen]
impl View {
    /// `on_select` is given a row of the report as JSON. Neither callback may call back into the view at once.
    #[wasm_bindgen(constructor)]
    pub fn new(parent: HtmlElement, on_select: Function, on_need_older: Function) -> Self {
        let owner = Owner::new();
        owner.clone().with(|| {
            let (session, reported) = (Session::new(), StoredValue::new(None));
            let (lang, theme, has_more) = (RwSignal::new(None), RwSignal::new(None), RwSignal::new(false));
            report_selection(session, reported, on_select);
            let banner = older_history(session, has_more, on_need_older);
            let mounted = mount_to(parent, move || tabbed(session, lang.into(), theme.into(), banner));
            Self { owner, mounted: Some(Box::new(mounted)), session, lang, theme, has_more, reported }
        })
    }

    /// Applies an attribute whose value has been checked.
    pub fn configure(&self, name: &str, value: Option<String>) {
        let (place, is) = (self.session.place, |name: &str| value.as_deref() == Some(name));
        match name {
            "tab" => place.write().tab = Tab::ALL.into_iter().find(|tab| is(tab.name())).unwrap_or_default(),
            "scale" => place.write().scale = Scale::ALL.into_iter().find(|scale| is(scale.name())),
            "theme" => self.theme.set(value),
            _ if *self.lang.read_untracked() == value => {}
            _ => {
                // The components would do this a moment later, too late for an export that follows at once.
                let tag = value.clone().or(window().navigator().language()).unwrap_or_default();
                self.session.language.set(Language::from_tag(&tag).unwrap_or_default());
                self.lang.set(value);
            }
        }
    }

    /// The name of the tab on show.
    pub fn tab(&self) -> String {
        self.session.place.read_untracked().tab.name().into()
    }

    /// The name of the scale, once one has been chosen.
    pub fn scale(&self) -> Option<String> {
        self.session.place.read_untracked().scale.map(|scale| scale.name().into())
    }

    /// Offers older history, whatever the snapshot says.
    #[wasm_bindgen(js_name = setHasMore)]
    pub fn set_has_more(&self, has_more: bool) {
        self.has_more.set(has_more);
    }

    /// See [`Session::set_snapshot`].
    #[wasm_bindgen(js_name = setSnapshot)]
    pub fn set_snapshot(&self, json: &str, is_another_run: bool) -> Result<(), JsError> {
        self.session.set_snapshot(json)?;
        if is_another_run {
            self.session.forget_place();
        }
        Ok(())
    }

    /// See [`Session::append`].
    pub fn append(&self, events: &str) -> Result<(), JsError> {
        Ok(self.session.append(events)?)
    }

    /// See [`Session::prepend`].
    pub fn prepend(&self, events: &str) -> Result<(), JsError> {
        Ok(self.session.prepend(events)?)
    }

    /// Resolves to whether the file is now on show.
    pub fn open(&self, blob: Blob, path: String) -> Promise {
        let opened = self.session.open(File { path, source: Source::Blob(blob) }, Options::default());
        future_to_promise(async move { Ok(opened.await.map_err(JsError::from)?.into()) })
    }

    /// Resolves to a `Blob`, which the element can keep, or to nothing if the download was stopped.
    pub fn download(&self, address: String) -> Promise {
        let (session, input, abort) = (self.session, self.session.next_input(), AbortController::new().ok());
        session.progress.set(Some(Progress::default()));
        session.abort.set_value(abort.clone());
        future_to_promise(async move {
            let outcome = download(&address, abort).await;
            if !input.is_some_and(|input| session.is_current(input))
                || session.progress.write().take().is_some_and(|progress| progress.cancelled)
            {
                return Ok(JsValue::UNDEFINED);
            }
            outcome.map_err(|error| {
                let error = Error(error.0.about(&address));
                session.refusal.set(Some(error.clone()));
                JsError::from(error).into()
            })
        })
    }

    /// The run as text, in a kind that has been checked.
    #[wasm_bindgen(js_name = exportAs)]
    pub fn export_as(&self, kind: &str) -> Result<String, JsError> {
        Ok(self.session.export(&match kind {
            "chrome" => Export::Chrome,
            "svg" => self.session.picture(false),
            _ => Export::Snapshot,
        })?)
    }

    /// Stops a download.
    pub fn stop(&self) {
        self.session.next_input();
    }

    /// The user's place, for [`View::restore`].
    pub fn bookmark(&self) -> String {
        bookmark::write(self.session)
    }

    /// Returns to a bookmark of the same run.
    pub fn restore(&self, bookmark: String) -> Promise {
        let (session, place) = (self.session, bookmark::place(&bookmark));
        self.reported.set_value(place.selected);
        session.place.set(place);
        future_to_promise(async move {
            // The place's own effects go first: a new search drops the folds made under the last one.
            for _ in 0..8 {
                leptos::task::tick().await;
            }
            if !session.place.is_disposed() {
                bookmark::restore_layout(session, &bookmark);
            }
            Ok(JsValue::UNDEFINED)
        })
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.session.next_input();
        // An effect that is already due would otherwise run, and read signals that are gone.
        self.owner.pause();
        self.mounted = None;
        self.owner.cleanup();
    }
}

async fn download(address: &str, abort: Option<AbortController>) -> Result<JsValue, Error> {
    let response = succeeded(fetch(address, None, abort).await?)?;
    let blob = async { JsFuture::from(response.blob()?).await };
    blob.await.map_err(|_| phrase!("The download broke off.", "下载已中断。").into())
}

fn report_selection(session: Session, reported: StoredValue<Option<Key>>, on_select: Function) {
    Effect::new(move || {
        let selected = session.selected.get();
        if std::mem::replace(&mut *reported.write_value(), selected) != selected {
            let row =
                untrack(|| session.with_node(selected, |run, id| serde_json::to_string(&row_report(run, id)).ok()));
            let _ = on_select.call1(&JsValue::NULL, &row.flatten().as_deref().unwrap_or("null").into());
        }
    });
}

/// The "Load older" control. Scrolling to the top asks too.
fn older_history(session: Session, has_more: RwSignal<bool>, on_need: Function) -> AnyView {
    let is_offered = move || has_more.get() || session.snapshot.read().about.has_more;
    let on_need = StoredValue::new_local(on_need);
    let ask = move || drop(on_need.read_value().call0(&JsValue::NULL));
    Effect::new(move |earlier: Option<()>| {
        session.reached_top.track();
        if earlier.is_some() && untrack(is_offered) {
            ask();
        }
    });
    when(is_offered, move || group("sl-older", vec![button(session, "Load older", "加载更早的记录").on(ask)]))
}
