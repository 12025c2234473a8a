//! Lanes on the dispatch scale.

use crate::stage::{Stage, computed, running, settled};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

const BARS: &str = "[data-subspan] rect[data-timing]";

/// Each bar's left and right on screen, in hundredths of its lane.
fn extents(stage: &Stage) -> Vec<(f64, f64)> {
    let extent = |bar: &web_sys::Element| {
        let lane = bar.closest("svg").unwrap().unwrap().get_bounding_client_rect();
        let bar = bar.get_bounding_client_rect();
        let share = |edge: f64| ((edge - lane.left()) / lane.width() * 100.0).round();
        (share(bar.left()), share(bar.right()))
    };
    stage.all(BARS).iter().map(extent).collect()
}

async fn one_of_each() -> Stage {
    let first =
        [settled("bash", 1000, 1800), settled("nap", 1001, 1801), running("grep", 2000), settled("read", (), 3000)];
    Stage::waterfall(json!({"first": first})).await
}

#[wasm_bindgen_test]
async fn lanes_lie_beneath_their_turns_row() {
    let first = [settled("bash", 1000, 1800), settled("read", 1800, 3000)];
    let stage = Stage::waterfall(json!({"first": first, "second": [settled("grep", 10_000, 10_012)]})).await;
    let names = ["Turn 1", "run_code", "bash", "read", "Turn 2", "run_code", "grep"];
    stage.expect("[role=treeitem] .sl-name", "text", &names).await;
    stage.expect("[data-subspan] .sl-name", "text", &["bash", "read", "grep"]).await;
    let rows: Vec<_> = stage.all("[role=treeitem]").iter().map(|row| row.get_bounding_client_rect()).collect();
    assert!(rows.is_sorted_by(|above, below| above.height() > 0.0 && above.bottom() <= below.top()));
}

#[wasm_bindgen_test]
async fn parallel_lanes_overlap_and_sequential_ones_meet_in_one_budget() {
    let first = [settled("bash", 6200, 7000), settled("read", 7000, 8200)];
    let second = [settled("left", 10_000, 10_060), settled("right", 10_020, 10_100)];
    let stage = Stage::waterfall(json!({"first": first, "second": second})).await;
    assert_eq!(extents(&stage), [(0.0, 40.0), (40.0, 100.0), (0.0, 60.0), (20.0, 100.0)]);
    let bars: Vec<_> = stage.all(BARS).iter().map(|bar| bar.get_bounding_client_rect()).collect();
    assert!((bars[0].left() - bars[2].left()).abs() < 0.1 && (bars[1].right() - bars[3].right()).abs() < 0.1);
}

#[wasm_bindgen_test]
async fn measured_is_solid_running_is_faint_unknown_is_hollow_and_held_is_hatched() {
    let stage = one_of_each().await;
    stage.expect(BARS, "data-timing", &["measured", "measured", "running", "unknown"]).await;
    let [measured, held, running, unknown] = stage.all(BARS).try_into().unwrap();
    assert!(computed(&measured, "fill").starts_with("rgb("));
    assert_eq!([computed(&measured, "opacity"), computed(&running, "opacity")], ["1", "0.45"]);
    assert_eq!(computed(&running, "fill"), computed(&measured, "fill"));
    assert_eq!(extents(&stage)[2], (50.0, 100.0), "a running lane reaches the window's end");
    assert_eq!(computed(&unknown, "fill"), "none");
    assert_ne!(computed(&unknown, "stroke"), "none");
    assert_ne!(computed(&unknown, "stroke-dasharray"), "none");
    assert!(unknown.get_bounding_client_rect().width() >= 4.0);
    assert_eq!(stage.one("rect[data-at-most]"), held);
    let pattern = stage.one("pattern[id$=-tools]").id();
    assert_eq!(computed(&held, "fill"), format!("url(\"#{pattern}\")"));
}

#[wasm_bindgen_test]
async fn titles_are_in_the_svg_namespace() {
    let stage = one_of_each().await;
    let titles = ["bash · 0.80s", "nap · 0.80s at most, held behind #3", "grep · running", "read · duration unknown"];
    stage.expect(&format!("{BARS} > title"), "text", &titles).await;
    assert_eq!(stage.all("[data-turn] rect > title").len(), 2);
    for title in stage.all("title") {
        assert_eq!(title.namespace_uri().unwrap(), "http://www.w3.org/2000/svg");
    }
}
