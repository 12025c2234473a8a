//! The ways to take a run elsewhere.

use crate::state::{OpenRun, Screen, Viewer};
use crate::view::browser::{blob_of, save_file};
use crate::view::controls::Button;
use futures::future::LocalBoxFuture;
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::future::ready;
use sublane_core::Error;
use sublane_core::error::error;
use sublane_core::export::{Export, ExportKind, PageFiles};
use sublane_core::phrase::{Words, phrase};
use sublane_core::secrets::Secrets;
use web_sys::Blob;

/// The page gives this as context, if it can fetch its own files to put in a report.
#[derive(Clone, Copy)]
pub struct FetchPageFiles(pub fn() -> LocalBoxFuture<'static, Result<PageFiles, Error>>);

#[derive(Clone, Copy, PartialEq)]
enum ReportPayloads {
    Included,
    LeftOut,
}

#[component]
pub(super) fn ExportList() -> impl IntoView {
    let screen = Screen::current();
    let fetch_page_files = use_context::<FetchPageFiles>();
    view! {
        <ExportItem
            name=Words("Chrome trace events", "Chrome 跟踪事件")
            about=Words("For Perfetto.", "可用 Perfetto 打开。")
            on_press=move || download_run(screen, ExportKind::Chrome)
        />
        <ExportItem
            name=Words("Waterfall as SVG", "瀑布图（SVG）")
            about=Words("A stand-alone picture, on the present scale.", "独立的图片，使用当前刻度。")
            on_press=move || download_run(screen, ExportKind::Svg)
        />
        <Show when=move || screen.view.selected.get().is_some()>
            <ExportItem
                name=Words("Selected turn as SVG", "所选轮次（SVG）")
                about=Words("The same, of the turn that holds the selection.", "同上，但只含所选行所在的轮次。")
                on_press=move || download_selected_turn(screen)
            />
        </Show>
        <ExportItem
            name=Words("Snapshot as JSON", "快照（JSON）")
            about=Words("Opens again to the same views.", "可再次打开，得到相同的视图。")
            on_press=move || download_run(screen, ExportKind::Snapshot)
        />
        {fetch_page_files.map(|fetch_page_files| report_items(screen, fetch_page_files))}
        <KeepSecretsBox />
    }
    .into_any()
}

#[component]
fn KeepSecretsBox() -> impl IntoView {
    let screen = Screen::current();
    let view = screen.view;
    let is_kept = move || view.secrets() == Secrets::Kept;
    let choose = move |event| view.set_secrets(Secrets::kept_if(event_target_checked(&event)));
    let about = Words(
        "Without this, keys and passwords of known shapes are masked, here and in Copy as Markdown.",
        "不勾选时，导出和“复制为 Markdown”会遮蔽已知形式的密钥和密码。",
    );
    view! {
        <div class="sl-session">
            <label class="sl-choice">
                <input type="checkbox" prop:checked=is_kept on:change=choose />
                {screen.words("Keep secrets", "保留机密")}
            </label>
            <p class="sl-remark">{screen.label(about)}</p>
        </div>
    }
    .into_any()
}

fn report_items(screen: Screen, fetch_page_files: FetchPageFiles) -> impl IntoView {
    view! {
        <ExportItem
            name=Words("Report as HTML", "报告（HTML）")
            about=Words(
                "The viewer and the run in one file, which opens offline.",
                "查看器与运行合为一个文件，可离线打开。",
            )
            on_press=move || download_report(screen, fetch_page_files, ReportPayloads::Included)
        />
        <ExportItem
            name=Words("Report without payloads", "不含内容的报告")
            about=Words(
                "The same, with only kinds, tool names, nesting, times, counts and error flags.",
                "同上，但只保留类型、工具名、嵌套、时间、计数和错误标记。",
            )
            on_press=move || download_report(screen, fetch_page_files, ReportPayloads::LeftOut)
        />
    }
}

#[component]
fn ExportItem(name: Words, about: Words, #[prop(into)] on_press: Callback<()>) -> impl IntoView {
    let screen = Screen::current();
    view! {
        <div class="sl-session">
            <Button words=name class="sl-link" on_press />
            <p class="sl-remark">{screen.label(about)}</p>
        </div>
    }
    .into_any()
}

fn download_run(screen: Screen, kind: ExportKind) {
    let export = screen.view.export_of(kind, screen.language.get());
    download(screen, ready(Ok(export)));
}

fn download_selected_turn(screen: Screen) {
    let turn = screen.view.selected.get();
    let scale = Some(screen.view.scale.get());
    let export = Export::Svg { turn, scale, language: screen.language.get() };
    download(screen, ready(Ok(export)));
}

fn download_report(screen: Screen, FetchPageFiles(fetch_page_files): FetchPageFiles, payloads: ReportPayloads) {
    let with_payloads = payloads == ReportPayloads::Included;
    let link = Viewer::current().link(screen).for_report(with_payloads);
    let link = if screen.view.secrets() == Secrets::Masked { link.masked() } else { link };
    let link = link.to_text();
    download(screen, async move {
        let page_files = fetch_page_files().await?;
        Ok(Export::Html { page_files, with_payloads, link })
    });
}

/// A failure is shown as a refusal.
fn download(screen: Screen, export: impl Future<Output = Result<Export, Error>> + 'static) {
    let run = screen.view.run;
    let secrets = screen.view.secrets();
    screen.announce(Words("Writing the file…", "正在写入文件…"));
    spawn_local(async move {
        let outcome = match export.await {
            Ok(export) => write_and_save(run, export, secrets).await,
            Err(refusal) => Err(refusal),
        };
        match outcome {
            Ok(0) => {}
            Ok(1) => screen.announce(Words("Saved, with 1 secret masked", "已保存，遮蔽了 1 个机密")),
            Ok(count) => {
                screen.announce(phrase!("Saved, with {count} secrets masked", "已保存，遮蔽了 {count} 个机密"))
            }
            Err(refusal) => run.loader().set_refusal(Some(refusal)),
        }
    });
}

/// Returns how many secrets were masked.
async fn write_and_save(run: OpenRun, export: Export, secrets: Secrets) -> Result<usize, Error> {
    // Each piece becomes a blob at once, which the browser may keep outside the page's memory.
    let pieces = Array::new();
    let mut has_every_piece = Ok(());
    let mut add_piece = |bytes: &[u8]| match blob_of(bytes) {
        Ok(blob) => {
            pieces.push(&blob);
        }
        Err(cause) => has_every_piece = Err(cause),
    };
    let written = run.stream(export, secrets, &mut add_piece).await?;
    let whole = has_every_piece.and_then(|()| Blob::new_with_blob_sequence(&pieces));
    let saved = whole.and_then(|blob| save_file(&blob, &written.file_name));
    saved
        .map_err(|_| error!(TooLarge, "The browser has no room for this export.", "浏览器没有足够空间保存此导出。"))?;
    Ok(written.masked_secrets)
}
