//! A host selects a row, and hears only of the user's selections.

use crate::stage::{Stage, settled, snapshot};
use leptos::prelude::*;
use serde_json::json;
use sublane::report::Row;
use sublane::{Inspector, Lang, Session, Trajectory, Waterfall};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::HtmlElement;

const SELECTED: &str = "[aria-selected=true] .sl-number";

fn client(session: Session) -> AnyView {
    let heard = RwSignal::new(Vec::new());
    let on_select = move |row: Option<Row>| heard.write().push(row.map(|row| row.index));
    view! {
        <div style="display: grid; grid-template: 500px / 340px 340px 320px">
            <Trajectory session on_select lang=Lang::En />
            <Waterfall session lang=Lang::En />
            <Inspector session lang=Lang::En />
        </div>
        <output>{move || format!("{:?}", heard.get())}</output>
    }
    .into_any()
}

#[wasm_bindgen_test]
async fn the_hosts_selection_shows_in_every_part_and_is_not_reported() {
    let stage = Stage::new(client);
    stage.session.select("grep");
    let sub_calls = json!({"first": [settled("bash", 2000, 2800), settled("grep", 2800, 3600)]});
    stage.session.set_snapshot(&snapshot(sub_calls)).unwrap();
    stage.expect(SELECTED, "text", &["#4", "#4"]).await;
    stage.expect(".sl-panel .sl-exact", "text", &["800 ms"]).await;

    stage.session.select(3);
    stage.expect(SELECTED, "text", &["#3", "#3"]).await;
    stage.one("[data-index='4']").unchecked_into::<HtmlElement>().click();
    stage.expect(SELECTED, "text", &["#4", "#4"]).await;
    stage.session.select(None);
    stage.expect(SELECTED, "text", &[]).await;
    stage.expect("output", "text", &["[Some(4)]"]).await;
    assert!(stage.all("[role=tab], .sl-toolbar").is_empty());
}
