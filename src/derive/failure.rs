//! What a failed call says went wrong.

use super::Run;
use crate::json::Encoding;
use crate::snapshot::Call;

/// The first line that is the tool's own or, if there is none, the error's name.
pub(crate) fn first_line(run: Run, call: &Call) -> Option<String> {
    let (preamble, details) = (run.meaning(call).0.preamble, call.details.iter());
    let said = details
        .clone()
        .map(|details| &details.error_reason)
        .chain(call.results().filter(|part| part.encoding != Encoding::Json).take(3));
    said.chain(details.flat_map(|details| [&details.error_name, &details.error_code])).find_map(|part| {
        let text = part.start(2000);
        let mut lines = text.lines().map(without_tags);
        lines.find(|line| !line.is_empty() && !preamble.iter().any(|words| line.starts_with(words))).map(String::from)
    })
}

/// Agents wrap an error in a tag whose name says that it is one.
fn without_tags(line: &str) -> &str {
    let is_wrapper = |tag: &str| tag.ends_with("error") && !tag.contains(' ');
    let inside = line.trim().strip_prefix('<').and_then(|rest| rest.split_once('>')).filter(|(tag, _)| is_wrapper(tag));
    let line = inside.map_or(line.trim(), |(_, rest)| rest);
    line.strip_suffix('>')
        .and_then(|rest| rest.rsplit_once("</"))
        .filter(|(_, tag)| is_wrapper(tag))
        .map_or(line, |(rest, _)| rest)
}
