//! Mounts components, feeds them snapshots and looks at what they drew.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use serde_json::{Value, json};
use std::any::Any;
use sublane::{Lang, Session, Theme, Trajectory, Waterfall};
use wasm_bindgen::JsCast;
use web_sys::Element;

/// A result whose name is its id.
pub fn settled(id: &str, start: impl Into<Value>, end: u32) -> Value {
    let call = json!({"name": id, "argsRaw": ""});
    json!({"kind": "tool-result", "callId": id, "call": call, "callTime": start.into(), "time": end})
}

pub fn running(id: &str, start: u32) -> Value {
    json!({"callId": id, "name": id, "argsRaw": "", "turn": 1, "step": 1, "time": start})
}

/// Two turns, each with one program: `first` is #2, after a prompt, and `second` comes after a message.
pub fn snapshot(code_dispatches: Value) -> String {
    let program = |id: &str| json!({"kind": "tool-call", "callId": id, "name": "run_code", "argsRaw": id});
    let reply = |turn: u32, blocks: Value| json!({"kind": "assistant", "turn": turn, "step": 1, "blocks": blocks});
    let nodes = json!([
        {"kind": "user", "seq": 1, "time": 500, "content": [{"type": "text", "text": "go"}]},
        reply(1, json!([program("first")])),
        settled("first", 1000, 9000),
        reply(2, json!([{"kind": "text", "text": "again"}, program("second")])),
        settled("second", 10_000, 19_000),
    ]);
    json!({"nodes": nodes, "codeDispatches": code_dispatches}).to_string()
}

/// A mounted view. Dropping it takes it off the page.
pub struct Stage {
    pub session: Session,
    pub host: Element,
    _mounted: Box<dyn Any>,
}

impl Stage {
    pub fn new(view: fn(Session) -> AnyView) -> Self {
        let host = document().create_element("div").unwrap();
        host.set_attribute("style", "position: fixed; inset: 0; width: 1000px; height: 600px").unwrap();
        document().body().unwrap().append_child(&host).unwrap();
        let owner = Owner::new();
        let session = owner.with(Session::new);
        let mounted = leptos::mount::mount_to(host.clone().unchecked_into(), move || view(session));
        Self { session, host, _mounted: Box::new((mounted, owner)) }
    }

    /// Both views side by side, over one session.
    pub fn both() -> Self {
        Self::new(|session| {
            view! {
                <div style="display: grid; grid-template: 600px / 500px 500px">
                    <Trajectory session lang=Lang::En />
                    <Waterfall session lang=Lang::En />
                </div>
            }
            .into_any()
        })
    }

    pub async fn trajectory(code_dispatches: Value) -> Self {
        let view = |session| view! { <Trajectory session lang=Lang::En theme=Theme::Light /> }.into_any();
        Self::new(view).showing(code_dispatches).await
    }

    pub async fn waterfall(code_dispatches: Value) -> Self {
        let view = |session| view! { <Waterfall session lang=Lang::En theme=Theme::Light /> }.into_any();
        Self::new(view).showing(code_dispatches).await
    }

    /// Sets a snapshot, and waits until its last turn is drawn.
    pub async fn showing(self, code_dispatches: Value) -> Self {
        self.session.set_snapshot(&snapshot(code_dispatches)).unwrap();
        self.expect("[data-turn]", "data-turn", &["1", "2"]).await;
        self
    }

    pub fn all(&self, selector: &str) -> Vec<Element> {
        let found = self.host.query_selector_all(selector).unwrap();
        (0..found.length()).map(|index| found.item(index).unwrap().unchecked_into()).collect()
    }

    #[track_caller]
    pub fn one(&self, selector: &str) -> Element {
        let mut found = self.all(selector);
        assert_eq!(found.len(), 1, "{selector}");
        found.remove(0)
    }

    /// Waits until the matching elements have these values of an attribute, or with `"text"`, these texts.
    pub async fn expect(&self, selector: &str, attribute: &str, expected: &[&str]) {
        let read = |element: &Element| {
            if attribute == "text" { element.text_content() } else { element.get_attribute(attribute) }
        };
        let actual = || self.all(selector).iter().map(|found| read(found).unwrap_or_default()).collect::<Vec<_>>();
        wait_for(|| actual() == expected).await;
        assert_eq!(actual(), expected, "{attribute} of {selector}");
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.host.remove();
    }
}

/// Gives up after five seconds, and leaves it to the caller to say what is wrong.
pub async fn wait_for(is_done: impl Fn() -> bool) {
    for _ in 0..250 {
        TimeoutFuture::new(20).await;
        if is_done() {
            return;
        }
    }
}

pub fn computed(element: &Element, property: &str) -> String {
    window().get_computed_style(element).unwrap().unwrap().get_property_value(property).unwrap()
}
