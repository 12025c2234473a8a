//! A view is built on the stack, whose overflow ends the host. An unoptimised build, such as this one, takes the most.

use crate::stage::{Stage, wait_for};
use js_sys::{Uint8Array, WebAssembly};
use leptos::prelude::*;
use sublane::{Lang, Sublane};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::HtmlElement;

/// Rust's stack is the first MiB of the memory. It grows downwards, over zeros.
const STACK_BYTES: usize = 1 << 20;

fn deepest_stack_bytes() -> usize {
    // Allocated first, since a memory that grows leaves its old buffer empty.
    let mut stack = vec![0; STACK_BYTES];
    let buffer = wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>().buffer();
    Uint8Array::new(&buffer).subarray(0, STACK_BYTES as u32).copy_to(&mut stack);
    STACK_BYTES - stack.iter().position(|byte| *byte != 0).unwrap()
}

async fn click(stage: &Stage, selector: &str, shown: &str) {
    stage.all(selector)[0].unchecked_ref::<HtmlElement>().click();
    let is_shown = || !stage.all(shown).is_empty();
    wait_for(is_shown).await;
    assert!(is_shown(), "{selector} did not bring {shown}");
}

#[wasm_bindgen_test]
async fn the_views_and_their_panels_leave_most_of_the_stack_to_a_host() {
    let stage = Stage::new(|session| view! { <Sublane session lang=Lang::En /> }.into_any());
    stage.session.append(include_str!("../../src/page/sample.jsonl")).unwrap();
    stage.expect("[role=tab]", "text", &["Trajectory", "Waterfall", "Profile"]).await;
    for (selector, shown) in [
        ("[data-kind=tool]", ".sl-facts"),
        ("[title^=Filter]", ".sl-filters"),
        ("[role=tab]:nth-child(3)", ".sl-frame-name"),
        ("[role=tab]:nth-child(2)", "[data-subspan]"),
        (".sl-view-header .sl-segments button:last-child", ".sl-ruler"),
        (".sl-toolbar [title^=Time]", ".sl-table"),
        (".sl-toolbar [title^=Tokens]", ".sl-chart"),
        (".sl-toolbar [title^=Changes]", ".sl-panel[aria-label=Changes]"),
        (".sl-toolbar [title^=Export]", ".sl-panel[aria-label=Export]"),
        (".sl-toolbar [title^=Keys]", ".sl-panel[aria-label=Keys]"),
    ] {
        click(&stage, selector, shown).await;
    }
    let used = deepest_stack_bytes();
    assert!((1000..STACK_BYTES / 4).contains(&used), "{used} bytes");
}
