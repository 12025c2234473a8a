//! The report: this page and a run in one HTML file.

use crate::export::{Export, RUN_ELEMENT, Viewer};
use crate::view::controls::several;
use crate::view::panel::export::choice;
use crate::view::source::Source;
use crate::{Error, Session};
use base64::Engine;
use leptos::prelude::*;

/// The run that this page carries, if it is a report.
pub(super) fn embedded_run() -> Option<Vec<u8>> {
    let text = document().get_element_by_id(RUN_ELEMENT)?.text_content()?;
    Some(base64::engine::general_purpose::STANDARD.decode(text.trim()).unwrap_or_default())
}

async fn own_file(name: &str) -> Result<Vec<u8>, Error> {
    let (mut pieces, mut bytes) =
        (Source::Address(name.into()).open(None).await.map_err(|error| error.0.about(name))?, Vec::new());
    while let Some(piece) = pieces.next().await? {
        bytes.extend(piece);
    }
    Ok(bytes)
}

pub(super) fn choices(session: Session) -> AnyView {
    let save = move |with_payloads: bool| {
        let write = move || async move {
            let (script, module) = (own_file("sublane-page.js").await?, own_file("sublane-page_bg.wasm").await?);
            session.download(&Export::Html { viewer: Viewer { script: &script, module: &module }, with_payloads });
            Ok(())
        };
        Box::new(move || {
            wasm_bindgen_futures::spawn_local(async move {
                write().await.unwrap_or_else(|error| session.refusal.set(Some(error)))
            })
        })
    };
    let whole = ("The viewer and the run in one file, which opens offline.", "查看器与运行合为一个文件，可离线打开。");
    let bare = (
        "The same, with only kinds, tool names, nesting, times, counts and error flags.",
        "同上，但只保留类型、工具名、嵌套、时间、计数和错误标记。",
    );
    several(vec![
        choice(session, ("Report as HTML", "报告（HTML）"), whole, save(true)),
        choice(session, ("Report without payloads", "不含内容的报告"), bare, save(false)),
    ])
}
