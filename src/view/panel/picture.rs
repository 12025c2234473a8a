//! A picture in the log, decoded from its bytes onto a canvas. It gets no address, so nothing can be fetched or run.

use crate::state::Screen;
use crate::view::browser::blob_of;
use leptos::html::Canvas;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, ImageBitmap};

#[component]
pub(super) fn PictureCanvas(bytes: Vec<u8>) -> impl IntoView {
    let screen = Screen::current();
    let canvas = NodeRef::<Canvas>::new();
    let has_failed = RwSignal::new(false);
    spawn_local(async move {
        let outcome = draw_picture(&bytes, canvas).await;
        has_failed.try_set(outcome.is_err());
    });
    view! {
        <canvas
            class="sl-picture"
            role="img"
            node_ref=canvas
            aria-label=screen.words("Picture in the log", "日志中的图片")
            hidden=has_failed
        />
        <Show when=move || has_failed.get()>
            <p class="sl-remark">{screen.words("This picture's bytes are damaged.", "此图片的数据已损坏。")}</p>
        </Show>
    }
    .into_any()
}

async fn draw_picture(bytes: &[u8], canvas: NodeRef<Canvas>) -> Result<(), JsValue> {
    let blob = blob_of(bytes)?;
    let decoding = window().create_image_bitmap_with_blob(&blob)?;
    let bitmap: ImageBitmap = JsFuture::from(decoding).await?.unchecked_into();
    let canvas = canvas.try_get_untracked().flatten().ok_or(JsValue::NULL)?;
    canvas.set_width(bitmap.width());
    canvas.set_height(bitmap.height());
    let context = canvas.get_context("2d")?.ok_or(JsValue::NULL)?;
    let context: CanvasRenderingContext2d = context.unchecked_into();
    context.draw_image_with_image_bitmap(&bitmap, 0.0, 0.0)
}
