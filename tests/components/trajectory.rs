//! Sub cells in the ledger.

use crate::stage::{Stage, computed, running, settled};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::Element;

#[wasm_bindgen_test]
async fn sub_cells_follow_their_parent_and_push_later_numbers_up() {
    let first = [settled("bash", 1000, 1800), settled("read", 1800, 3000)];
    let stage = Stage::trajectory(json!({"first": first, "second": [settled("grep", 10_000, 10_012)]})).await;
    let kinds = ["user", "tool", "subtool", "subtool", "message", "tool", "subtool"];
    stage.expect("[data-kind]", "data-kind", &kinds).await;
    stage.expect("[data-kind]", "data-index", &["1", "2", "3", "4", "5", "6", "7"]).await;
    stage.expect("[data-kind] .sl-number", "text", &["#1", "#2", "#3", "#4", "#5", "#6", "#7"]).await;
    stage.expect("[data-tag]", "text", &["User", "Tool", "Sub", "Sub", "Message", "Tool", "Sub"]).await;
    stage.expect("[data-kind=subtool] .sl-name", "text", &["bash", "read", "grep"]).await;
    stage.expect("[data-kind=subtool] .sl-duration", "text", &["+0.8s", "+1.2s", "+12ms"]).await;
    assert!(
        stage.all("[data-kind]").iter().map(|cell| cell.get_bounding_client_rect().top()).is_sorted_by(|a, b| a < b)
    );
}

#[wasm_bindgen_test]
async fn what_is_not_measured_reads_as_a_dash_and_a_held_call_as_a_bound() {
    let first =
        [settled("slow", 1000, 3000), settled("held", 1001, 3001), settled("read", (), 4000), running("grep", 4000)];
    let stage = Stage::trajectory(json!({"first": first})).await;
    stage.expect("[data-kind=subtool]", "data-timing", &["measured", "measured", "unknown", "running"]).await;
    stage.expect("[data-kind=subtool] .sl-duration", "text", &["+2s", "≤2s", "—", "—"]).await;
}

#[wasm_bindgen_test]
async fn a_sub_tag_begins_28px_right_of_its_parents_at_each_level() {
    let stage =
        Stage::trajectory(json!({"first": [settled("outer", 1000, 2000)], "outer": [settled("inner", 1100, 1200)]}))
            .await;
    let left = |index| stage.one(&format!("[data-index='{index}'] [data-tag]")).get_bounding_client_rect().left();
    assert_eq!([left(3) - left(2), left(4) - left(3), left(6) - left(2)], [28.0, 28.0, 0.0]);
}

fn channels(tag: &Element, property: &str) -> [f64; 3] {
    let colour = computed(tag, property);
    let numbers = colour.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')).expect(&colour);
    numbers.split(", ").map(|number| number.parse().unwrap()).collect::<Vec<_>>().try_into().unwrap()
}

/// Relative luminance, as WCAG defines it.
fn luminance(channels: [f64; 3]) -> f64 {
    let linear = |share: f64| if share <= 0.04045 { share / 12.92 } else { ((share + 0.055) / 1.055).powf(2.4) };
    let [red, green, blue] = channels.map(|channel| linear(channel / 255.0));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

#[wasm_bindgen_test]
async fn the_sub_tag_is_a_legible_blue_in_both_themes() {
    let stage = Stage::trajectory(json!({"first": [settled("bash", 1000, 1800)]})).await;
    let tag = stage.one("[data-kind=subtool] [data-tag]");
    let tool = stage.one("[data-index='2'] [data-tag]");
    for theme in ["light", "dark"] {
        stage.one("[data-theme]").set_attribute("data-theme", theme).unwrap();
        let text = channels(&tag, "color");
        let ground = channels(&tag, "background-color");
        for [red, green, blue] in [text, ground] {
            assert!(red < green && green < blue, "{theme}: {text:?} on {ground:?}");
        }
        let (lighter, darker) = if theme == "dark" { (text, ground) } else { (ground, text) };
        assert!((luminance(lighter) + 0.05) / (luminance(darker) + 0.05) >= 4.5, "{theme}: {text:?} on {ground:?}");
        assert_ne!(computed(&tag, "color"), computed(&tool, "color"));
    }
}

#[wasm_bindgen_test]
async fn the_sub_tag_takes_the_hosts_business_tone() {
    let stage = Stage::trajectory(json!({"first": [settled("bash", 1000, 1800)]})).await;
    let tone = "--dsw-alias-state-business-primary: rgb(1, 2, 3); --dsw-alias-state-business-tertiary: rgb(4, 5, 6)";
    stage.host.set_attribute("style", &format!("{}; {tone}", stage.host.get_attribute("style").unwrap())).unwrap();
    let tag = stage.one("[data-kind=subtool] [data-tag]");
    assert_eq!([computed(&tag, "color"), computed(&tag, "background-color")], ["rgb(1, 2, 3)", "rgb(4, 5, 6)"]);
}
