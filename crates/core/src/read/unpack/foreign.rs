//! Files that are neither a log nor a packing of one, identified by their first bytes.

use crate::phrase::{Phrase, phrase};
use std::ops::Range;

/// Where a tar archive has its signature.
const TAR_SIGNATURE_RANGE: Range<usize> = 257..262;

pub(super) fn refusal(start: &[u8]) -> Option<Phrase> {
    // Only twelve bytes are sure to have come. The tables that would show which agent's it is may lie anywhere in it.
    if start.starts_with(b"SQLite forma") {
        return Some(phrase!(
            "This is an SQLite database, not a log. The `sublane` command reads OpenCode's and OpenClaw's. Here, open what `opencode export SESSION_ID` prints.",
            "这是 SQLite 数据库，不是日志。`sublane` 命令可以读取 OpenCode 和 OpenClaw 的数据库。在这里，请打开 `opencode export SESSION_ID` 的输出。"
        ));
    }
    let Phrase { english, chinese } = file_type(start)?;
    Some(phrase!("This is {english}, not an agent's log.", "这是{chinese}，不是智能体日志。"))
}

/// Names the files that people drop by mistake.
fn file_type(start: &[u8]) -> Option<Phrase> {
    let name = match start {
        [0x89, b'P', b'N', b'G', ..] => phrase!("a PNG picture", "一张 PNG 图片"),
        [0xff, 0xd8, 0xff, ..] => phrase!("a JPEG picture", "一张 JPEG 图片"),
        [b'G', b'I', b'F', b'8', ..] => phrase!("a GIF picture", "一张 GIF 图片"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => phrase!("a WebP picture", "一张 WebP 图片"),
        [b'%', b'P', b'D', b'F', ..] => phrase!("a PDF document", "一份 PDF 文档"),
        [b'P', b'K', 3, 4, ..] => {
            phrase!("a ZIP archive inside another file (unpack it first)", "嵌在其他文件中的 ZIP（请先解压）")
        }
        [0xfd, b'7', b'z', b'X', ..] | [b'7', b'z', 0xbc, 0xaf, ..] | [b'B', b'Z', b'h', b'1'..=b'9', ..] => {
            phrase!("an xz, 7z or bzip2 archive (unpack it first)", "xz、7z 或 bzip2 压缩包（请先解压）")
        }
        _ if start.get(TAR_SIGNATURE_RANGE) == Some(b"ustar") => {
            phrase!("a tar archive (unpack it first)", "tar 归档（请先解包）")
        }
        _ => return None,
    };
    Some(name)
}
