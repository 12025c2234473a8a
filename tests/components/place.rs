//! Folds, the selection and the top row stay when the session grows at either end.

use crate::stage::{Stage, settled};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use serde_json::{Map, json};
use std::ops::Range;
use sublane::{Lang, Session, Trajectory};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::HtmlElement;

/// Four events for each program: it starts, its one sub-call starts and settles, and it ends.
fn events(programs: Range<u32>) -> String {
    let program = |number: u32| {
        let id = format!("p{number}");
        let sub = format!("s{number}");
        let call = json!({"turn": 1, "step": 1, "callId": id, "name": id, "arguments": ""});
        let dispatch = json!({"parentCallId": id, "subCallId": sub, "name": sub});
        let result = json!({"turn": 1, "step": 1, "message": {"source": {"callId": id}, "content": []}});
        let kinds = ["tool/call", "tool/code-dispatch-start", "tool/code-dispatch", "tool/result"];
        let events = kinds.into_iter().zip([call, dispatch.clone(), dispatch, result]).zip(number * 4..);
        events.map(|((kind, data), seq)| {
            json!({"type": kind, "seq": seq, "time": 1000 + seq, "data": data}).to_string() + "\n"
        })
    };
    programs.flat_map(program).collect()
}

fn snapshot(programs: Range<u32>) -> String {
    let mut nodes = Vec::new();
    let mut dispatches = Map::new();
    for number in programs {
        let id = format!("p{number}");
        let time = 1000 + number * 4;
        let blocks = json!([{"kind": "tool-call", "callId": id, "name": id, "argsRaw": ""}]);
        nodes.push(json!({"kind": "assistant", "turn": 1, "step": number + 1, "blocks": blocks}));
        nodes.push(settled(&id, time, time + 3));
        dispatches.insert(id, json!([settled(&format!("s{number}"), time + 1, time + 2)]));
    }
    json!({"nodes": nodes, "codeDispatches": dispatches}).to_string()
}

/// Each row that matches, by its key and its place on the screen.
fn places(stage: &Stage, selector: &str) -> Vec<(Option<String>, f64)> {
    stage
        .all(selector)
        .iter()
        .map(|row| (row.get_attribute("data-key"), row.get_bounding_client_rect().top()))
        .collect()
}

async fn assert_place_stays(fill: fn(Session), changes: &[fn(Session)]) {
    let stage = Stage::new(|session| view! { <Trajectory session lang=Lang::En /> }.into_any());
    fill(stage.session);
    stage.expect("[role=tree]", "tabindex", &["0"]).await;
    TimeoutFuture::new(200).await;
    let scroller = stage.one("[role=tree]");
    scroller.set_scroll_top(scroller.scroll_height() / 2);
    TimeoutFuture::new(200).await;
    let calls = stage.all("[data-kind=tool]");
    calls[4].query_selector(".sl-twisty").unwrap().unwrap().unchecked_into::<HtmlElement>().click();
    calls[5].unchecked_ref::<HtmlElement>().click();
    stage.expect("[role=treeitem][aria-expanded=false]", "data-kind", &["tool"]).await;
    stage.expect("[role=treeitem][aria-selected=true]", "data-kind", &["tool"]).await;
    TimeoutFuture::new(200).await;
    assert!(scroller.scroll_top() > 1000);
    let look = || {
        let edge = scroller.get_bounding_client_rect().top();
        let top = places(&stage, "[role=treeitem]").into_iter().find(|(_, top)| *top >= edge).unwrap();
        (
            top,
            places(&stage, "[role=treeitem][aria-expanded=false]"),
            places(&stage, "[role=treeitem][aria-selected=true]"),
        )
    };
    let before = look();
    for change in changes {
        let height = scroller.scroll_height();
        change(stage.session);
        for _ in 0..250 {
            if scroller.scroll_height() == height {
                TimeoutFuture::new(20).await;
            }
        }
        TimeoutFuture::new(100).await;
        assert!(scroller.scroll_height() > height);
        assert_eq!(look(), before);
    }
}

#[wasm_bindgen_test]
async fn the_place_stays_when_events_are_prepended_and_appended() {
    assert_place_stays(
        |session| session.append(&events(50..150)).unwrap(),
        &[|session| session.prepend(&events(0..50)).unwrap(), |session| session.append(&events(150..175)).unwrap()],
    )
    .await;
}

#[wasm_bindgen_test]
async fn the_place_stays_when_a_snapshot_grows_at_either_end() {
    assert_place_stays(
        |session| session.set_snapshot(&snapshot(50..150)).unwrap(),
        &[
            |session| session.set_snapshot(&snapshot(50..175)).unwrap(),
            |session| session.set_snapshot(&snapshot(0..175)).unwrap(),
        ],
    )
    .await;
}
