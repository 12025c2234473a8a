//! A change to the session reaches every view of it.

use crate::stage::{Stage, running, settled, snapshot};
use leptos::prelude::*;
use serde_json::json;
use sublane::{Lang, Sublane};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;

const DURATIONS: &str = "[data-kind=subtool] .sl-duration";
const TITLES: &str = "[data-subspan] title";

#[wasm_bindgen_test]
async fn a_change_to_code_dispatches_reaches_both_views() {
    let stage = Stage::both();
    for (first, durations, titles) in [
        (json!([running("bash", 1000)]), &["—"][..], &["bash · running"][..]),
        (
            json!([settled("bash", 1000, 1800), running("read", 1800)]),
            &["+0.8s", "—"],
            &["bash · 0.80s", "read · running"],
        ),
        (json!([]), &[], &[]),
    ] {
        stage.session.set_snapshot(&snapshot(json!({"first": first}))).unwrap();
        stage.expect(DURATIONS, "text", durations).await;
        stage.expect(TITLES, "text", titles).await;
    }
}

#[wasm_bindgen_test]
async fn an_appended_sub_call_appears_running_and_settles_in_place() {
    let stage = Stage::both();
    let data = json!({"callId": "p", "parentCallId": "p", "subCallId": "s", "name": "bash"});
    let append = |kind: &str, time: u32| {
        stage.session.append(&json!({"type": kind, "time": time, "data": data}).to_string()).unwrap();
    };
    append("tool/call", 1000);
    append("tool/code-dispatch-start", 1000);
    stage.expect(DURATIONS, "text", &["—"]).await;
    stage.expect(TITLES, "text", &["bash · running"]).await;
    let rows = stage.all("[data-kind=subtool], [data-subspan]");
    append("tool/code-dispatch", 1800);
    stage.expect(DURATIONS, "text", &["+0.8s"]).await;
    stage.expect(TITLES, "text", &["bash · 0.80s"]).await;
    assert_eq!(stage.all("[data-kind=subtool], [data-subspan]"), rows);
}

#[wasm_bindgen_test]
async fn the_tabs_show_one_session_and_a_refused_snapshot_leaves_it_open() {
    let stage = Stage::new(|session| view! { <Sublane session lang=Lang::En /> }.into_any());
    let stage = stage.showing(json!({"first": [settled("bash", 1000, 1800)]})).await;
    assert!(stage.session.set_snapshot(r#"{"nodes": 3}"#).unwrap_err().to_string().contains("`nodes`"));
    stage.expect(DURATIONS, "text", &["+0.8s"]).await;
    stage.one("[role=tab]:nth-child(2)").unchecked_into::<web_sys::HtmlElement>().click();
    stage.expect(TITLES, "text", &["bash · 0.80s"]).await;
    stage.expect(DURATIONS, "text", &[]).await;
}
