//! Elements as one Leptos view type. `view!` compiles a new type for each piece of markup, which came to a tenth of the
//! whole download.

use super::controls::dynamic;
use leptos::attr::Attribute;
use leptos::attr::any_attribute::AnyAttribute;
use leptos::prelude::*;
use leptos::tachys::hydration::Cursor;
use leptos::tachys::view::any_view::AnyViewState;
use leptos::tachys::view::{Position, PositionState};
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlElement, Node};

const SVG: &str = "http://www.w3.org/2000/svg";
/// `title` is here because only SVG's own shows a tooltip on a shape.
const SVG_TAGS: [&str; 6] = ["svg", "path", "rect", "text", "pattern", "title"];

/// Names with their values, where `None` removes. A name may begin with `style:` or `prop:`.
pub(crate) type Attributes = Vec<(&'static str, Option<String>)>;

pub(crate) trait Value {
    fn written(self) -> Option<String>;
}

impl Value for String {
    fn written(self) -> Option<String> {
        Some(self)
    }
}

impl Value for &str {
    fn written(self) -> Option<String> {
        Some(self.into())
    }
}

impl Value for bool {
    fn written(self) -> Option<String> {
        self.then(String::new)
    }
}

impl<T: Value> Value for Option<T> {
    fn written(self) -> Option<String> {
        self?.written()
    }
}

type Handler = Box<dyn Fn(Event)>;
type Hook = Box<dyn FnOnce(&web_sys::Element)>;

#[derive(Default)]
struct Parts {
    tag: &'static str,
    attributes: Attributes,
    bound: Vec<Box<dyn Fn() -> Attributes>>,
    handlers: Vec<(&'static str, Handler)>,
    children: Vec<AnyView>,
    hook: Option<Hook>,
}

pub(crate) struct Element(SendWrapper<Box<Parts>>);

#[inline(never)]
pub(crate) fn element(tag: &'static str, class: &'static str) -> Element {
    Element(SendWrapper::new(Box::new(Parts { tag, ..Parts::default() })))
        .set_written("class", (!class.is_empty()).then(|| class.into()))
}

impl Element {
    #[inline(never)]
    pub fn set(self, name: &'static str, value: impl Value) -> Self {
        self.set_written(name, value.written())
    }

    fn set_written(mut self, name: &'static str, value: Option<String>) -> Self {
        self.0.attributes.push((name, value));
        self
    }

    /// An attribute that follows the signals it reads.
    pub fn bind<T: Value>(self, name: &'static str, value: impl Fn() -> T + 'static) -> Self {
        self.bind_one(name, Box::new(move || value().written()))
    }

    fn bind_one(self, name: &'static str, value: Box<dyn Fn() -> Option<String>>) -> Self {
        self.bind_all(Box::new(move || vec![(name, value())]))
    }

    /// Many attributes under one effect. The names must come in the same order each time.
    pub fn bind_all(mut self, attributes: Box<dyn Fn() -> Attributes>) -> Self {
        self.0.bound.push(attributes);
        self
    }

    pub fn on<E: JsCast>(self, name: &'static str, handler: impl Fn(E) + 'static) -> Self {
        self.on_any(name, Box::new(move |event| handler(event.unchecked_into())))
    }

    fn on_any(mut self, name: &'static str, handler: Handler) -> Self {
        self.0.handlers.push((name, handler));
        self
    }

    pub fn node_ref<E>(mut self, reference: impl leptos::tachys::html::node_ref::NodeRefContainer<E>) -> Self
    where
        E: leptos::html::ElementType,
    {
        self.0.hook = Some(Box::new(move |element| reference.load(element)));
        self
    }

    #[inline(never)]
    pub fn child(mut self, child: impl IntoAny) -> Self {
        self.0.children.push(child.into_any());
        self
    }

    /// Adds nothing for `None`, where [`Element::child`] would add a placeholder node.
    pub fn child_if(mut self, child: Option<AnyView>) -> Self {
        self.0.children.extend(child);
        self
    }

    pub fn children(mut self, children: Vec<AnyView>) -> Self {
        self.0.children.extend(children);
        self
    }

    /// Text that follows the signals it reads.
    pub fn text<T: Value>(self, text: impl Fn() -> T + Send + Sync + 'static) -> Self {
        self.child(dynamic(move || text().written().map(IntoAny::into_any)))
    }
}

fn write(element: &web_sys::Element, old: &Attributes, new: &Attributes) {
    for (place, (name, value)) in new.iter().enumerate() {
        let text = value.as_deref().unwrap_or_default();
        let _ = match (name.split_once(':'), value) {
            // A property may have been changed by the user since it was last written.
            (Some(("prop", "selected")), _) => {
                js_sys::Reflect::set(element, &"selected".into(), &value.is_some().into()).map(drop)
            }
            (Some(("prop", name)), _) => js_sys::Reflect::set(element, &name.into(), &text.into()).map(drop),
            _ if old.get(place).map_or(value.is_none(), |(_, old)| old == value) => Ok(()),
            // Through the style object, which a strict content policy allows.
            (Some((_, name)), _) => HtmlElement::style(element.unchecked_ref()).set_property(name, text),
            (None, Some(_)) => element.set_attribute(name, text),
            (None, None) => element.remove_attribute(name),
        };
    }
}

struct Listener {
    target: web_sys::Element,
    name: &'static str,
    closure: Closure<dyn Fn(Event)>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.target.remove_event_listener_with_callback(self.name, self.closure.as_ref().unchecked_ref());
    }
}

pub(crate) struct State {
    element: web_sys::Element,
    tag: &'static str,
    attributes: Attributes,
    effects: Vec<RenderEffect<Attributes>>,
    listeners: Vec<Listener>,
    children: Vec<AnyViewState>,
}

impl State {
    fn apply(&mut self, parts: Parts) {
        let (element, count) = (&self.element, parts.children.len());
        for (place, child) in parts.children.into_iter().enumerate() {
            if let Some(old) = self.children.get_mut(place) {
                child.rebuild(old);
            } else {
                self.children.push(child.build());
                self.children[place].mount(element, None);
            }
        }
        self.children.drain(count..).for_each(|mut child| child.unmount());
        for bound in self.effects.drain(..).filter_map(|effect| effect.take_value()) {
            write(element, &bound, &bound.iter().map(|(name, _)| (*name, None)).collect());
        }
        write(element, &self.attributes, &parts.attributes);
        self.attributes = parts.attributes;
        let follow = |attributes: Box<dyn Fn() -> Attributes>| {
            let element = element.clone();
            RenderEffect::new(move |old: Option<Attributes>| {
                let new = attributes();
                write(&element, &old.unwrap_or_default(), &new);
                new
            })
        };
        self.effects = parts.bound.into_iter().map(follow).collect();
        let listen = |(name, handler): (&'static str, Handler)| {
            let closure = Closure::wrap(handler);
            let _ = element.add_event_listener_with_callback(name, closure.as_ref().unchecked_ref());
            Listener { target: element.clone(), name, closure }
        };
        self.listeners = parts.handlers.into_iter().map(listen).collect();
        parts.hook.into_iter().for_each(|hook| hook(element));
    }
}

impl Render for Element {
    type State = State;

    fn build(self) -> State {
        let (parts, document) = (*self.0.take(), document());
        let made = if SVG_TAGS.contains(&parts.tag) {
            document.create_element_ns(Some(SVG), parts.tag)
        } else {
            document.create_element(parts.tag)
        };
        let element = made.unwrap_throw();
        let mut state = State {
            element,
            tag: parts.tag,
            attributes: Vec::new(),
            effects: Vec::new(),
            listeners: Vec::new(),
            children: Vec::new(),
        };
        state.apply(parts);
        state
    }

    /// Keeps the element, and with it the focus, when it is the same sort as before.
    fn rebuild(self, state: &mut State) {
        let names = |attributes: &Attributes| attributes.iter().map(|(name, _)| *name).collect::<Vec<_>>();
        if self.0.tag == state.tag && names(&self.0.attributes) == names(&state.attributes) {
            return state.apply(*self.0.take());
        }
        let mut fresh = self.build();
        state.insert_before_this(&mut fresh);
        std::mem::replace(state, fresh).unmount();
    }
}

impl Mountable for State {
    fn unmount(&mut self) {
        self.element.unmount();
    }

    fn mount(&mut self, parent: &web_sys::Element, marker: Option<&Node>) {
        self.element.mount(parent, marker);
    }

    fn insert_before_this(&self, child: &mut dyn Mountable) -> bool {
        self.element.insert_before_this(child)
    }

    fn elements(&self) -> Vec<web_sys::Element> {
        vec![self.element.clone()]
    }
}

// Leptos asks these of every view. The views are drawn only in a browser, and take no attributes from outside.

impl AddAnyAttr for Element {
    type Output<Added: Attribute> = Self;

    fn add_any_attr<Added: Attribute>(self, _: Added) -> Self {
        self
    }
}

impl RenderHtml for Element {
    type AsyncOutput = Self;
    type Owned = Self;
    const MIN_LENGTH: usize = 0;

    fn dry_resolve(&mut self) {}

    async fn resolve(self) -> Self {
        self
    }

    fn to_html_with_buf(self, _: &mut String, _: &mut Position, _: bool, _: bool, _: Vec<AnyAttribute>) {}

    fn hydrate<const FROM_SERVER: bool>(self, _: &Cursor, _: &PositionState) -> State {
        self.build()
    }

    fn into_owned(self) -> Self {
        self
    }
}
