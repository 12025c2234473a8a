//! Deflate, as gzip and ZIP use it. After damage it cannot find its place again, so the rest is lost.

use super::{Input, Layer, STEP_BYTES, Stored};
use crate::Error;
use crate::phrase::phrase;
use crate::snapshot::Warnings;
use flate2::write::MultiGzDecoder;
use flate2::{Crc, Decompress, FlushDecompress, Status};
use std::io::Write;

pub(super) struct Gzip {
    decoder: MultiGzDecoder<Vec<u8>>,
    done: bool,
}

impl Gzip {
    pub fn new() -> Self {
        Self { decoder: MultiGzDecoder::new(Vec::new()), done: false }
    }

    fn advance(&mut self, input: &mut Input) -> std::io::Result<()> {
        while !input.rest().is_empty() && self.decoder.get_ref().len() < STEP_BYTES {
            match self.decoder.write(input.rest())? {
                0 => return Err(std::io::ErrorKind::WriteZero.into()),
                written => input.consume(written),
            }
        }
        self.done = input.ended && input.rest().is_empty();
        if self.done { self.decoder.try_finish() } else { self.decoder.flush() }
    }
}

impl Layer for Gzip {
    fn pull(&mut self, input: &mut Input, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        if self.done {
            input.consume(input.rest().len());
        }
        if self.done || (input.rest().is_empty() && !input.ended) {
            return Ok(None);
        }
        if self.advance(input).is_err() {
            self.done = true;
            let at = input.dropped + input.at as u64;
            let message = phrase!(
                "The gzip data is torn or fails its checksum near byte {at}. What came before is shown and may be wrong.",
                "gzip 数据在第 {at} 字节附近被截断或校验失败。此前的内容已显示，但可能有误。"
            );
            warnings.skip(None, message);
        }
        Ok(Some(std::mem::take(self.decoder.get_mut())))
    }
}

/// One file of a ZIP archive.
pub(super) struct Entry {
    inflater: Option<Decompress>,
    expected: u32,
    checksum: Crc,
    done: bool,
}

impl Entry {
    pub fn new(stored: Stored) -> Self {
        let inflater = stored.deflated.then(|| Decompress::new(false));
        Self { inflater, expected: stored.checksum, checksum: Crc::new(), done: false }
    }
}

impl Layer for Entry {
    fn pull(&mut self, input: &mut Input, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        if self.done {
            input.consume(input.rest().len());
            return Ok(None);
        }
        let (mut piece, mut stopped) = (Vec::with_capacity(STEP_BYTES), false);
        let consumed = match &mut self.inflater {
            Some(inflater) => {
                let before = inflater.total_in();
                let status = inflater.decompress_vec(input.rest(), &mut piece, FlushDecompress::None);
                stopped = !matches!(status, Ok(Status::Ok | Status::BufError));
                (inflater.total_in() - before) as usize
            }
            None => {
                piece.extend_from_slice(&input.rest()[..input.rest().len().min(STEP_BYTES)]);
                piece.len()
            }
        };
        input.consume(consumed);
        piece.shrink_to_fit();
        self.checksum.update(&piece);
        let starved = consumed == 0 && piece.is_empty();
        self.done = stopped || (starved && input.ended);
        if self.done && self.checksum.sum() != self.expected {
            let message = phrase!(
                "The archive's copy of this log is torn or fails its checksum. What could be unpacked may be wrong.",
                "压缩包中的这份日志被截断或校验失败。已解压的内容可能有误。"
            );
            warnings.skip(None, message);
        }
        Ok((!starved).then_some(piece))
    }
}
