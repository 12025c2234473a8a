//! The ways to take a run elsewhere.

use crate::state::Screen;
use crate::view::browser::{blob_of, save};
use crate::view::controls::Button;
use futures::future::LocalBoxFuture;
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sublane_core::Error;
use sublane_core::error::error;
use sublane_core::export::{Export, ExportKind, Viewer};
use sublane_core::phrase::Words;
use web_sys::Blob;

/// The page gives this as context, if it can fetch its own files to put in a report.
#[derive(Clone, Copy)]
pub struct ViewerFiles(pub fn() -> LocalBoxFuture<'static, Result<Viewer, Error>>);

fn download(screen: Screen, export: impl Future<Output = Result<Export, Error>> + 'static) {
    let run = screen.view.run;
    screen.announce(Words("Writing the file…", "正在写入文件…"));
    spawn_local(async move {
        let write = async {
            // Each piece becomes a blob at once, which the browser may keep outside the page's memory.
            let pieces = Array::new();
            let name = run
                .stream(export.await?, &mut |piece| {
                    _ = pieces.push(&blob_of(piece).map_or_else(|cause| cause, Into::into))
                })
                .await?;
            let saved = Blob::new_with_blob_sequence(&pieces).and_then(|blob| save(&blob, &name));
            saved.map_err(|_| {
                error!(TooLarge, "The browser has no room for this export.", "浏览器没有足够空间保存此导出。")
            })
        };
        if let Err(refusal) = write.await {
            run.loader().set_refusal(Some(refusal));
        }
    });
}

#[component]
fn Choice(name: Words, about: Words, #[prop(into)] on_press: Callback<()>) -> impl IntoView {
    let screen = Screen::current();
    view! {
        <div class="sl-session">
            <Button words=name look="sl-link" on_press />
            <p class="sl-remark">{screen.label(about)}</p>
        </div>
    }
    .into_any()
}

#[component]
pub(super) fn Exports() -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let save = move |export: Export| download(screen, async { Ok(export) });
    let whole = move |kind| move || save(view.export_of(kind, screen.language.get()));
    let turn = move || {
        save(Export::Svg { turn: view.selected.get(), scale: Some(view.scale.get()), language: screen.language.get() })
    };
    let reports = use_context().map(|ViewerFiles(fetch)| {
        let report = move |with_payloads| move || {
            let link = screen.link().for_report(with_payloads).to_text();
            download(screen, async move { Ok(Export::Html { viewer: fetch().await?, with_payloads, link }) });
        };
        view! {
            <Choice
                name=Words("Report as HTML", "报告（HTML）")
                about=Words("The viewer and the run in one file, which opens offline.", "查看器与运行合为一个文件，可离线打开。")
                on_press=report(true)
            />
            <Choice
                name=Words("Report without payloads", "不含内容的报告")
                about=Words(
                    "The same, with only kinds, tool names, nesting, times, counts and error flags.",
                    "同上，但只保留类型、工具名、嵌套、时间、计数和错误标记。",
                )
                on_press=report(false)
            />
        }
    });
    view! {
        <Choice name=Words("Chrome trace events", "Chrome 跟踪事件") about=Words("For Perfetto.", "可用 Perfetto 打开。") on_press=whole(ExportKind::Chrome) />
        <Choice
            name=Words("Waterfall as SVG", "瀑布图（SVG）")
            about=Words("A stand-alone picture, on the present scale.", "独立的图片，使用当前刻度。")
            on_press=whole(ExportKind::Svg)
        />
        <Show when=move || view.selected.get().is_some()>
            <Choice
                name=Words("Selected turn as SVG", "所选轮次（SVG）")
                about=Words("The same, of the turn that holds the selection.", "同上，但只含所选行所在的轮次。")
                on_press=turn
            />
        </Show>
        <Choice
            name=Words("Snapshot as JSON", "快照（JSON）")
            about=Words("Opens again to the same views.", "可再次打开，得到相同的视图。")
            on_press=whole(ExportKind::Snapshot)
        />
        {reports}
    }
    .into_any()
}
