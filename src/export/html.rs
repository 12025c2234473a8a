//! One file that holds the viewer and a run, and opens offline from disk.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// The id of the element that holds the run.
pub(crate) const RUN_ELEMENT: &str = "sublane-run";

/// The built page's own two files.
pub(crate) struct Viewer {
    pub script: Vec<u8>,
    pub module: Vec<u8>,
}

/// Everything embedded is base64, so no text of the log can end a script. The policy forbids every request.
pub(super) fn write(viewer: &Viewer, snapshot: &[u8]) -> String {
    let [script, module, run] = [&viewer.script, &viewer.module, snapshot].map(|bytes| STANDARD.encode(bytes));
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:">
<title>Sublane</title>
<script type="text/plain" id="{RUN_ELEMENT}">{run}</script>
<script type="module">
import start from "data:text/javascript;base64,{script}";
start({{ module_or_path: Uint8Array.from(atob("{module}"), byte => byte.charCodeAt(0)) }});
</script>
<body><noscript>Sublane needs JavaScript and WebAssembly.</noscript></body>
</html>
"#
    )
}
