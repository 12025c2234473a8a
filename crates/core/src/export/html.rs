//! One file that holds the viewer and a run, and opens offline from disk.

use super::output::Output;
use super::stored;
use crate::derive::Run;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// The id of the element that holds the run.
pub const RUN_ELEMENT: &str = "sublane-run";

/// The id of the element that holds the sender's place.
pub const PLACE_ELEMENT: &str = "sublane-place";

/// The built page's own two files.
pub struct Viewer {
    pub script: Vec<u8>,
    pub module: Vec<u8>,
}

/// Everything embedded is base64, so no text of the log can end a script. The policy forbids every request. `link` is the
/// place that it opens at.
pub(super) async fn write(viewer: &Viewer, run: Run<'_>, with_payloads: bool, link: &str, output: &mut Output<'_>) {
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
    let pace = output.pace;
    let mut unwritten = Vec::new();
    let mut encode = |piece: &[u8]| {
        unwritten.extend_from_slice(piece);
        let whole_groups = unwritten.len() / 3 * 3;
        output.text(&STANDARD.encode(unwritten.drain(..whole_groups)));
    };
    let mut snapshot = Output::new(&mut encode, pace);
    stored::write(run, with_payloads, &mut snapshot).await;
    snapshot.flush_from(0);
    let [rest, script] = [&unwritten, &viewer.script].map(|bytes| STANDARD.encode(bytes));
    output.text(&format!(
        r#"{rest}</script>
<script type="module">
import start from "data:text/javascript;base64,{script}";
start({{ module_or_path: Uint8Array.from(atob(""#
    ));
    // Base64 can be cut after any multiple of three bytes.
    for piece in viewer.module.chunks(3 << 16) {
        output.text(&STANDARD.encode(piece));
        pace.breathe().await;
    }
    output.text(
        r#""), byte => byte.charCodeAt(0)) });
</script>
<body><noscript>Sublane needs JavaScript and WebAssembly.</noscript></body>
</html>
"#,
    );
}
