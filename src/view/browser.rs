//! Small services of the browser that the components share.

use crate::state::{Focus, Screen};
use gloo_timers::callback::Timeout;
use js_sys::{Array, Reflect, Uint8Array};
use leptos::html::ElementType;
use leptos::prelude::*;
use leptos::task::spawn_local;
use send_wrapper::SendWrapper;
use sublane_core::phrase::{Language, Words};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CssStyleSheet, Element, Event, HtmlElement, Node, Url};

/// The language that a tag names or, with none, the browser's.
pub fn language_of(tag: Option<String>) -> Language {
    tag.or_else(|| window().navigator().language()).and_then(|tag| Language::from_tag(&tag)).unwrap_or_default()
}

pub fn style_sheet(css: &str) -> Option<CssStyleSheet> {
    let sheet = CssStyleSheet::new().ok()?;
    sheet.replace_sync(css).ok().map(|()| sheet)
}

#[wasm_bindgen]
extern "C" {
    /// A document or a shadow root.
    type StyleRoot;

    #[wasm_bindgen(method, getter, js_name = adoptedStyleSheets)]
    fn sheets(this: &StyleRoot) -> Sheets;

    type Sheets;

    #[wasm_bindgen(method)]
    fn push(this: &Sheets, sheet: &CssStyleSheet);

    #[wasm_bindgen(method, js_name = indexOf)]
    fn index_of(this: &Sheets, sheet: &CssStyleSheet) -> i32;

    #[wasm_bindgen(method)]
    fn splice(this: &Sheets, start: i32, count: u32);
}

/// Styles the document or shadow root that a node is in, until the owner is cleaned up. A strict content policy allows
/// this, and not `<style>`.
pub fn adopt(node: &Node, sheet: CssStyleSheet) {
    let root = node
        .get_root_node()
        .dyn_into::<web_sys::ShadowRoot>()
        .map_or_else(|_| JsValue::from(document()), JsValue::from);
    let root: StyleRoot = root.unchecked_into();
    root.sheets().push(&sheet);
    let adopted = SendWrapper::new((root, sheet));
    on_cleanup(move || {
        let (root, sheet) = &*adopted;
        if let place @ 0.. = root.sheets().index_of(sheet) {
            root.sheets().splice(place, 1);
        }
    });
}

/// The nearest element at or above an event's target that matches a selector.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

pub fn pixels(value: f64) -> String {
    format!("{value}px")
}

/// Gives an element the focus whenever its part of the screen is asked for.
pub(crate) fn use_focus<E>(part: Focus, element: NodeRef<E>)
where
    E: ElementType + 'static,
    E::Output: JsCast + Clone + 'static,
{
    use_focus_request(Screen::current().focus, part, element);
}

/// Gives an element the focus whenever `request` names its part, even if that was before it was drawn.
pub fn use_focus_request<Part, E>(request: RwSignal<Option<Part>>, part: Part, element: NodeRef<E>)
where
    Part: Copy + PartialEq + Send + Sync + 'static,
    E: ElementType + 'static,
    E::Output: JsCast + Clone + 'static,
{
    Effect::new(move || {
        if request.get() == Some(part)
            && let Some(element) = element.get()
        {
            request.set(None);
            let _ = element.unchecked_ref::<HtmlElement>().focus();
        }
    });
}

pub(crate) fn copy(screen: Screen, text: &str) {
    // A page that is not served securely has no clipboard.
    let clipboard =
        Reflect::get(&window().navigator(), &"clipboard".into()).and_then(JsCast::dyn_into::<web_sys::Clipboard>);
    let written = clipboard.map(|clipboard| JsFuture::from(clipboard.write_text(text)));
    spawn_local(async move {
        screen.announce(match async { written?.await }.await {
            Ok(_) => Words("Copied", "已复制"),
            Err(_) => Words("The browser refused to copy.", "浏览器拒绝了复制操作。"),
        });
    });
}

pub(crate) fn blob_of(bytes: &[u8]) -> Result<Blob, JsValue> {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))
}

/// Has the browser download a file.
pub(crate) fn save(blob: &Blob, name: &str) -> Result<(), JsValue> {
    let address = Url::create_object_url_with_blob(blob)?;
    let link = document().create_element("a")?.unchecked_into::<web_sys::HtmlAnchorElement>();
    link.set_href(&address);
    link.set_download(name);
    link.click();
    // The download reads the address a moment after the click.
    Timeout::new(30_000, move || drop(Url::revoke_object_url(&address))).forget();
    Ok(())
}
