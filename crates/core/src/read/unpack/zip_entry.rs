//! Unpacks one file of a ZIP archive, and checks it against its checksum.

use super::deflate::{ChecksummedStream, StreamStatus};
use super::layer::{Layer, LayerInput};
use crate::Error;
use crate::phrase::phrase;
use crate::snapshot::Warnings;

/// How a ZIP entry is packed, with the checksum of its contents.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct ZipPacking {
    pub deflated: bool,
    pub checksum: u32,
    /// How many more files the archive holds.
    pub other_files: usize,
}

pub(super) struct ZipEntryLayer {
    /// `None` once the stream has ended.
    stream: Option<ChecksummedStream>,
    expected_checksum: u32,
}

impl ZipEntryLayer {
    pub fn new(packing: ZipPacking) -> Self {
        let stream = if packing.deflated { ChecksummedStream::deflated() } else { ChecksummedStream::uncompressed() };
        Self { stream: Some(stream), expected_checksum: packing.checksum }
    }
}

impl Layer for ZipEntryLayer {
    fn pull(&mut self, input: &mut LayerInput, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        let Some(stream) = &mut self.stream else {
            input.consume_rest();
            return Ok(None);
        };
        let step = stream.advance(input);
        let is_over = match step.status {
            StreamStatus::Advanced => false,
            StreamStatus::NeedsInput => input.has_ended,
            StreamStatus::Ended | StreamStatus::Damaged => true,
        };
        if is_over {
            if !stream.has_checksum(self.expected_checksum) {
                let message = phrase!(
                    "The archive's copy of this log is torn or fails its checksum. What could be unpacked may be wrong.",
                    "压缩包中的这份日志被截断或校验失败。已解压的内容可能有误。"
                );
                warnings.skip(None, message);
            }
            self.stream = None;
        }
        Ok(step.into_piece())
    }
}
