//! The rows that one more event draws again, counted in the DOM.

use crate::stage::Stage;
use js_sys::{Array, Reflect};
use serde_json::json;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{Element, Node};

#[wasm_bindgen]
extern "C" {
    type MutationObserver;
    #[wasm_bindgen(constructor)]
    fn new(callback: &JsValue) -> MutationObserver;
    #[wasm_bindgen(method)]
    fn observe(this: &MutationObserver, target: &Element, options: &JsValue);
    #[wasm_bindgen(method)]
    fn disconnect(this: &MutationObserver);
}

fn event(kind: &str, time: u32, number: u32) -> String {
    let id = format!("sub-{number}");
    let data = json!({"callId": "p", "parentCallId": "p", "subCallId": id, "name": id});
    format!("{}\n", json!({"type": kind, "time": time, "data": data}))
}

/// The rows that a mutation adds, removes or changes.
fn rows_of(record: &JsValue) -> Vec<Element> {
    let field = |name: &str| Reflect::get(record, &name.into()).unwrap();
    let nodes = Array::from(&field("addedNodes")).concat(&Array::from(&field("removedNodes")));
    nodes.push(&field("target"));
    let element = |node: Node| node.clone().dyn_into::<Element>().ok().or_else(|| node.parent_element());
    nodes.iter().filter_map(|node| element(node.unchecked_into())?.closest("[role=treeitem]").unwrap()).collect()
}

/// How many rows of the Trajectory and of the Waterfall change, as a sub-call starts and then as it settles.
async fn rows_changed(sub_calls: u32) -> Vec<[usize; 2]> {
    let stage = Stage::both();
    let start = "tool/code-dispatch-start";
    let settle = "tool/code-dispatch";
    let pair = |number: u32| event(start, number * 800, number) + &event(settle, number * 800 + 800, number);
    stage.session.append(&(event("tool/call", 0, 0) + &(0..sub_calls).map(pair).collect::<String>())).unwrap();
    let last = "[data-subspan]:last-of-type title";
    stage.expect(last, "text", &[&format!("sub-{} · 0.80s", sub_calls - 1)]).await;
    let mut counts = Vec::new();
    for (kind, time, state) in [(start, sub_calls * 800, "running"), (settle, sub_calls * 800 + 800, "0.80s")] {
        let watches = [".sl-trajectory", ".sl-waterfall"].map(|view| {
            let rows = Rc::new(RefCell::new(Vec::new()));
            let seen = rows.clone();
            let callback = Closure::<dyn Fn(Array)>::new(move |records: Array| {
                for row in records.iter().flat_map(|record| rows_of(&record)) {
                    if !seen.borrow().contains(&row) {
                        seen.borrow_mut().push(row);
                    }
                }
            });
            let observer = MutationObserver::new(&callback.into_js_value());
            let options = json!({"subtree": true, "childList": true, "attributes": true, "characterData": true});
            observer.observe(&stage.one(view), &js_sys::JSON::parse(&options.to_string()).unwrap());
            (observer, rows)
        });
        stage.session.append(&event(kind, time, sub_calls)).unwrap();
        stage.expect(last, "text", &[&format!("sub-{sub_calls} · {state}")]).await;
        counts.push(watches.map(|(observer, rows)| {
            observer.disconnect();
            rows.take().len()
        }));
    }
    counts
}

#[wasm_bindgen_test]
async fn one_event_changes_a_bounded_number_of_rows() {
    for sub_calls in [200, 5000] {
        for [cells, lanes] in rows_changed(sub_calls).await {
            assert!((1..=4).contains(&cells), "{cells} cells changed among {sub_calls}");
            // The parent's window grows, which may move every lane on the screen, but no more than those.
            assert!((1..=50).contains(&lanes), "{lanes} lanes changed among {sub_calls}");
        }
    }
}
