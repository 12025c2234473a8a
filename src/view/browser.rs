//! Small services of the browser that the components share.

use crate::state::{FocusTarget, Screen};
use gloo_timers::callback::Timeout;
use js_sys::{Array, Reflect, Uint8Array};
use leptos::html::ElementType;
use leptos::prelude::*;
use leptos::task::spawn_local;
use send_wrapper::SendWrapper;
use sublane_core::phrase::{Language, Phrase, Words};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, Clipboard, CssStyleSheet, Element, Event, HtmlAnchorElement, HtmlElement, MouseEvent, Node, ShadowRoot, Url,
};

/// A download reads its address a moment after the click, so the address is kept for this long.
const DOWNLOAD_ADDRESS_MILLISECONDS: u32 = 30_000;

/// The language that a tag names or, with none, the browser's.
pub fn language_of(tag: Option<String>) -> Language {
    let tag = tag.or_else(|| window().navigator().language());
    tag.and_then(|tag| Language::from_tag(&tag)).unwrap_or_default()
}

pub fn style_sheet(css: &str) -> Option<CssStyleSheet> {
    let sheet = CssStyleSheet::new().ok()?;
    sheet.replace_sync(css).ok()?;
    Some(sheet)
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

    #[wasm_bindgen(method, js_name = splice)]
    fn splice_in(this: &Sheets, start: i32, count: u32, sheet: &CssStyleSheet);
}

fn style_root_of(node: &Node) -> StyleRoot {
    match node.get_root_node().dyn_into::<ShadowRoot>() {
        Ok(shadow_root) => shadow_root.unchecked_into(),
        Err(_) => document().unchecked_into(),
    }
}

/// Styles the document or shadow root that a node is in, until the owner is cleaned up. A strict content policy allows
/// an adopted sheet, but not `<style>`.
pub fn adopt_style_sheet(node: &Node, sheet: CssStyleSheet) {
    let root = style_root_of(node);
    // A sheet that is there already keeps its rank, or it would come to override those after it.
    match root.sheets().index_of(&sheet) {
        index @ 0.. => root.sheets().splice_in(index, 0, &sheet),
        _ => root.sheets().push(&sheet),
    }
    let adopted = SendWrapper::new((root, sheet));
    on_cleanup(move || {
        let (root, sheet) = &*adopted;
        let index = root.sheets().index_of(sheet);
        if index >= 0 {
            root.sheets().splice(index, 1);
        }
    });
}

/// The nearest element at or above an event's target that matches a selector.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    let target: Element = event.target()?.dyn_into().ok()?;
    target.closest(selector).ok().flatten()
}

/// Whether an event is of the mouse's main button, or of a touch.
pub(crate) fn is_main_button(event: &MouseEvent) -> bool {
    event.button() == 0
}

pub fn pixels(value: f64) -> String {
    format!("{value}px")
}

/// A share from 0 to 1, as a length in CSS.
pub fn percent(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

/// Gives an element the focus whenever its part of the screen is asked for.
pub(crate) fn use_focus<E>(part: FocusTarget, element: NodeRef<E>)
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

/// Copies text, and announces whether that worked.
pub(crate) fn copy_to_clipboard(screen: Screen, text: &str) {
    copy_and_announce(screen, text, Words("Copied", "已复制").into());
}

pub(crate) fn copy_and_announce(screen: Screen, text: &str, message: Phrase) {
    let writing = clipboard().map(|clipboard| JsFuture::from(clipboard.write_text(text)));
    spawn_local(async move {
        let is_copied = match writing {
            Some(writing) => writing.await.is_ok(),
            None => false,
        };
        if is_copied {
            screen.announce(message);
        } else {
            screen.announce(Words("The browser refused to copy.", "浏览器拒绝了复制操作。"));
        }
    });
}

/// A page that is not served securely has no clipboard.
fn clipboard() -> Option<Clipboard> {
    let clipboard = Reflect::get(&window().navigator(), &"clipboard".into()).ok()?;
    clipboard.dyn_into().ok()
}

pub(crate) fn blob_of(bytes: &[u8]) -> Result<Blob, JsValue> {
    let parts = Array::of1(&Uint8Array::from(bytes));
    Blob::new_with_u8_array_sequence(&parts)
}

/// Has the browser download a file.
pub(crate) fn save_file(blob: &Blob, name: &str) -> Result<(), JsValue> {
    let address = Url::create_object_url_with_blob(blob)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&address);
    link.set_download(name);
    link.click();
    let revoke_address = move || {
        let _ = Url::revoke_object_url(&address);
    };
    Timeout::new(DOWNLOAD_ADDRESS_MILLISECONDS, revoke_address).forget();
    Ok(())
}
