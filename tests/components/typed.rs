//! The typed API, and what each component has of its own.

use crate::stage::{Stage, settled, snapshot};
use leptos::prelude::*;
use serde_json::json;
use sublane::host::{RunningCall, SubCall};
use sublane::{ErrorKind, ExportKind, HostSnapshot, Lang, Scale, Session, Status, Sublane, Tab, Theme, Trajectory};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::HtmlElement;

fn click(stage: &Stage, selector: &str) {
    stage.one(selector).unchecked_into::<HtmlElement>().click();
}

#[wasm_bindgen_test]
async fn two_components_on_one_session_differ_in_language() {
    let stage = Stage::new(|session| {
        view! {
            <div style="display: grid; grid-template: 600px / 500px 500px">
                <Trajectory session lang=Lang::En />
                <Trajectory session lang=RwSignal::new(Lang::Zh) theme=Theme::Dark />
            </div>
        }
        .into_any()
    });
    stage.session.set_snapshot(&snapshot(json!({}))).unwrap();
    stage.expect("[data-turn='1'] .sl-name", "text", &["Turn 1", "第 1 轮"]).await;
    stage.expect(".sublane", "data-theme", &["", "dark"]).await;
}

#[wasm_bindgen_test]
async fn a_signal_of_a_typed_snapshot_is_followed_and_the_selection_is_told() {
    let stage = Stage::new(|_| {
        let run = RwSignal::new(HostSnapshot { has_more: true, ..serde_json::from_str(&snapshot(json!({}))).unwrap() });
        let session = Session::from_signal(run);
        let told = RwSignal::new(None);
        let dispatch = move || {
            let result = RunningCall::new(1000.0, "s", "bash", "").result(1800.0, "ok");
            run.write().code_dispatches.insert("first".into(), vec![SubCall::Settled(result).into()]);
        };
        let on_select = Callback::new(move |row: Option<sublane::report::Row>| told.set(row.map(|row| row.index)));
        view! {
            <output>{move || format!("{:?} {:?}", told.get(), session.selected().and_then(|row| row.call?.duration_ms))}</output>
            <Sublane session lang=Lang::En tab=Tab::Waterfall scale=Scale::Dispatch on_select on_need_older=dispatch />
        }
        .into_any()
    });
    stage.expect(".sl-older", "text", &["Load older"]).await;
    click(&stage, ".sl-older button");
    stage.expect("[data-subspan] title", "text", &["bash · 0.80s"]).await;
    click(&stage, "[data-subspan]");
    stage.expect("output", "text", &["Some(3) Some(800.0)"]).await;
}

#[wasm_bindgen_test]
async fn the_status_and_an_export_follow_the_inputs() {
    let stage = Stage::both();
    let session = stage.session;
    assert_eq!(session.load(b"Dear diary".into()).await.unwrap_err().kind(), ErrorKind::Unrecognised);
    session.load(snapshot(json!({"first": [settled("bash", 1000, 1800)]})).into()).await.unwrap();
    assert_eq!(session.status(), Status::Complete);
    assert!(session.export(ExportKind::Chrome).await.unwrap().contains(r#""name":"bash""#));
    assert_eq!(session.append(r#"{"type":"turn/start","data":{}}"#).unwrap_err().kind(), ErrorKind::Invalid);
}
