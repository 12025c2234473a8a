//! Keeps the keyboard's focus in the table, while rows move and while a session is open.

use crate::page::page_state::{PagePart, PageState};
use leptos::ev::FocusEvent;
use leptos::html::Div;
use leptos::prelude::*;
use sublane::view::browser::closest;
use wasm_bindgen::JsCast;
use web_sys::{FocusOptions, HtmlElement};

#[derive(Clone, Copy)]
pub(super) struct TableFocus {
    scroller: NodeRef<Div>,
    /// The `data-control` of what last had the focus.
    last_control_id: StoredValue<Option<String>>,
}

impl TableFocus {
    pub fn new(scroller: NodeRef<Div>) -> Self {
        let page = PageState::current();
        let focus = Self { scroller, last_control_id: StoredValue::default() };
        Effect::new(move || {
            if page.focus.get() == Some(PagePart::Table) && scroller.get().is_some() {
                page.focus.set(None);
                focus.restore();
            }
        });
        focus
    }

    pub fn remember_target(self, event: &FocusEvent) {
        let control = closest(event, "[data-control]");
        self.last_control_id.set_value(control.and_then(|control| control.get_attribute("data-control")));
    }

    /// A browser takes the focus from a row that is moved or removed.
    pub fn restore_if_lost(self) {
        let is_lost = document().active_element() == document().body().map(Into::into);
        if is_lost && self.last_control_id.read_value().is_some() {
            self.restore();
        }
    }

    /// The table itself takes the focus if the last control's row is not in view.
    fn restore(self) {
        let Some(scroller) = self.scroller.get_untracked() else { return };
        let element = self.last_control(&scroller).unwrap_or_else(|| scroller.into());
        let options = FocusOptions::new();
        options.set_prevent_scroll(true);
        let _ = element.focus_with_options(&options);
    }

    fn last_control(self, scroller: &HtmlElement) -> Option<HtmlElement> {
        let id = self.last_control_id.get_value()?;
        let controls = scroller.query_selector_all("[data-control]").ok()?;
        let element_at = |index| controls.get(index)?.dyn_into::<HtmlElement>().ok();
        let mut elements = (0..controls.length()).filter_map(element_at);
        elements.find(|element| element.get_attribute("data-control").as_ref() == Some(&id))
    }
}
