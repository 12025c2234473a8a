//! The components in a real browser, through the public API alone.

#![cfg(all(target_arch = "wasm32", feature = "view"))]

mod place;
mod selecting;
mod stack;
mod stage;
mod trajectory;
mod typed;
mod updates;
mod waterfall;
mod work;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
