//! One file that holds the viewer and a run, and opens offline from disk.

use super::output::ExportOutput;
use super::stored::{self, Payloads};
use crate::derive::Run;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// The id of the element that holds the run.
pub const RUN_ELEMENT: &str = "sublane-run";

/// The id of the element that holds a link to what the sender had on screen.
pub const PLACE_ELEMENT: &str = "sublane-place";

/// Base64 can be cut after any multiple of this many bytes.
const BASE64_GROUP_BYTES: usize = 3;
const MODULE_PIECE_BYTES: usize = BASE64_GROUP_BYTES << 16;

/// The built page's own two files.
pub struct PageFiles {
    pub script: Vec<u8>,
    pub module: Vec<u8>,
}

/// Everything embedded is base64, so no text of the log can end a script. The policy forbids every request. The file
/// opens at `link`.
pub(super) async fn write(
    page_files: &PageFiles,
    run: Run<'_>,
    payloads: Payloads,
    link: &str,
    output: &mut ExportOutput<'_>,
) {
    let link = STANDARD.encode(link);
    output.text(&format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:">
<title>Sublane</title>
<script type="text/plain" id="{PLACE_ELEMENT}">{link}</script>
<script type="text/plain" id="{RUN_ELEMENT}">"#
    ));
    write_snapshot_as_base64(run, payloads, output).await;
    let script = STANDARD.encode(&page_files.script);
    output.text(&format!(
        r#"</script>
<script type="module">
import start from "data:text/javascript;base64,{script}";
start({{ module_or_path: Uint8Array.from(atob(""#
    ));
    for piece in page_files.module.chunks(MODULE_PIECE_BYTES) {
        output.text(&STANDARD.encode(piece));
        output.pace.pause_if_due().await;
    }
    output.text(
        r#""), byte => byte.charCodeAt(0)) });
</script>
<body><noscript>Sublane needs JavaScript and WebAssembly.</noscript></body>
</html>
"#,
    );
}

async fn write_snapshot_as_base64(run: Run<'_>, payloads: Payloads, output: &mut ExportOutput<'_>) {
    let pace = output.pace;
    let mut unwritten = Vec::new();
    let mut encode = |piece: &[u8]| {
        unwritten.extend_from_slice(piece);
        let ready_bytes = unwritten.len() / BASE64_GROUP_BYTES * BASE64_GROUP_BYTES;
        let ready = unwritten.drain(..ready_bytes);
        output.text(&STANDARD.encode(ready));
    };
    let mut json_output = ExportOutput::new(&mut encode, pace);
    stored::write(run, payloads, &mut json_output).await;
    json_output.flush();
    output.text(&STANDARD.encode(unwritten));
}
