//! zstd as dsh writes it: many frames back to back, of which any may be damaged and the last may be torn.

use super::layer::{Input, Layer, STEP_BYTES};
use crate::Error;
use crate::phrase::{Phrase, phrase};
use crate::read::limits;
use crate::snapshot::Warnings;
use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

const MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
const BLOCK_BYTES: usize = 128 << 10;
/// A frame up to this size is held back until its checksum has been seen.
const HELD_BYTES: usize = 1 << 20;
/// An empty last block and a checksum. The decoder gives up the end of a frame only once the frame is closed.
const CLOSING_BLOCK: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];

/// Whether bytes that are not text have a frame soon after their start.
pub(super) fn begins_later_in(start: &[u8]) -> bool {
    let start = &start[..start.len().min(1024)];
    start.first() != Some(&b'{') && memchr::memmem::find(start, &MAGIC).is_some()
}

enum State {
    BetweenFrames,
    /// Inside a frame that holds no data, with this many bytes to go.
    Skipping(usize),
    /// Looking for the next frame after damage.
    Lost,
    InFrame {
        start: u64,
        has_checksum: bool,
        released: bool,
    },
}

pub(super) struct Frames {
    decoder: FrameDecoder,
    state: State,
    held: Vec<u8>,
    damaged: usize,
}

impl Layer for Frames {
    fn pull(&mut self, input: &mut Input, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        let mut piece = Vec::new();
        let mut advanced = false;
        // Room for the block that crosses the mark, so that the piece is not copied as it grows.
        limits::reserve(&mut piece, STEP_BYTES + BLOCK_BYTES)?;
        while piece.len() as u64 + input.wasted < STEP_BYTES as u64 && self.advance(input, &mut piece, warnings)? {
            advanced = true;
        }
        piece.shrink_to_fit();
        Ok(advanced.then_some(piece))
    }

    fn is_midway(&self) -> bool {
        matches!(self.state, State::InFrame { .. })
    }
}

impl Frames {
    pub fn new() -> Self {
        let mut decoder = FrameDecoder::new();
        decoder.set_max_window_size(limits::ZSTD_WINDOW_BYTES);
        Self { decoder, state: State::BetweenFrames, held: Vec::new(), damaged: 0 }
    }

    /// Reads one header or block. False when it needs more input.
    fn advance(&mut self, input: &mut Input, piece: &mut Vec<u8>, warnings: &mut Warnings) -> Result<bool, Error> {
        let rest = input.rest();
        match self.state {
            State::InFrame { start, has_checksum, released } => {
                return self.read_block(input, (start, has_checksum, released), piece, warnings);
            }
            _ if rest.is_empty() => return Ok(false),
            State::BetweenFrames => return self.read_header(input, warnings),
            State::Skipping(left) => {
                let count = left.min(rest.len());
                self.state = if count == left { State::BetweenFrames } else { State::Skipping(left - count) };
                input.consume(count);
            }
            State::Lost => {
                let Some(offset) = memchr::memmem::find(rest, &MAGIC) else {
                    input.consume(rest.len().saturating_sub(MAGIC.len() - 1));
                    return Ok(false);
                };
                input.consume(offset);
                self.state = State::BetweenFrames;
                // Keeps half a line from before the damage apart from the line after it.
                if piece.last() != Some(&b'\n') {
                    piece.push(0x1e);
                }
            }
        }
        Ok(true)
    }

    fn read_header(&mut self, input: &mut Input, warnings: &mut Warnings) -> Result<bool, Error> {
        let rest = input.rest();
        let start = input.dropped + input.at as u64;
        if let [0x50..=0x5f, 0x2a, 0x4d, 0x18, a, b, c, d, ..] = *rest {
            self.state = State::Skipping(u32::from_le_bytes([a, b, c, d]) as usize);
            input.consume(8);
            return Ok(true);
        }
        let mut source = rest;
        let limit = limits::ZSTD_WINDOW_BYTES >> 20;
        let cause = match self.decoder.reset(&mut source) {
            Ok(()) => {
                self.state = State::InFrame { start, has_checksum: rest[4] & 4 != 0, released: false };
                // The frame's bytes are kept: if it is torn, the next frame begins somewhere among them.
                let length = rest.len() - source.len();
                input.consume(1);
                input.at += length - 1;
                return Ok(true);
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                phrase!("needs a window over the limit of {limit} MiB", "所需窗口超过 {limit} MiB 上限")
            }
            // The longest header has 18 bytes.
            Err(_) if rest.len() < 18 && !input.ended => return Ok(false),
            Err(_) => phrase!("has a torn or damaged header", "的帧头被截断或已损坏"),
        };
        input.consume(1);
        self.lose(input, start, &cause, warnings)
    }

    fn read_block(
        &mut self,
        input: &mut Input,
        (start, has_checksum, released): (u64, bool, bool),
        piece: &mut Vec<u8>,
        warnings: &mut Warnings,
    ) -> Result<bool, Error> {
        let block = block_length(input.rest(), has_checksum).and_then(|length| input.rest().get(..length));
        let outcome = match block {
            Some(block) => self.decoder.decode_blocks(block, BlockDecodingStrategy::UptoBlocks(1)).ok(),
            None if input.ended => None,
            None => return Ok(false),
        };
        let is_torn = block.is_none();
        let length = block.map_or(0, <[u8]>::len);
        // Blocks before a tear are whole. Those before damage are kept only from a frame too large to do without.
        if outcome.is_none() && (is_torn || released || start == 0) {
            let _ = self.decoder.decode_blocks(&CLOSING_BLOCK[..], BlockDecodingStrategy::All);
        }
        limits::reserve(&mut self.held, self.decoder.can_collect())?;
        let _ = self.decoder.collect_to_writer(&mut self.held);
        let Some(finished) = outcome else {
            piece.append(&mut self.held);
            let cause = if is_torn { phrase!("is torn", "被截断") } else { phrase!("is damaged", "已损坏") };
            return self.lose(input, start, &cause, warnings);
        };
        input.at += length;
        if finished && has_checksum && self.decoder.get_checksum_from_data() != self.decoder.get_calculated_checksum() {
            // The first frame is the header or else the whole file, and is worth more doubtful than gone.
            if !released && start != 0 && self.held.len() <= HELD_BYTES {
                input.wasted += std::mem::take(&mut self.held).len() as u64;
                return self.lose(input, start, &phrase!("fails its checksum", "校验失败"), warnings);
            }
            let message = phrase!(
                "The zstd frame at byte {start} fails its checksum. Its lines are shown and may be wrong.",
                "第 {start} 字节处的 zstd 帧校验失败。其内容已显示，但可能有误。"
            );
            warnings.doubt(None, message);
        }
        if finished || released || self.held.len() > HELD_BYTES {
            input.consume(0);
            if piece.is_empty() && self.held.len() > piece.capacity() {
                std::mem::swap(piece, &mut self.held);
            }
            piece.append(&mut self.held);
            self.state =
                if finished { State::BetweenFrames } else { State::InFrame { start, has_checksum, released: true } };
        }
        Ok(true)
    }

    fn lose(&mut self, input: &mut Input, start: u64, cause: &Phrase, warnings: &mut Warnings) -> Result<bool, Error> {
        let Phrase { english, chinese } = cause;
        let message = phrase!(
            "The zstd frame at byte {start} {english}. Its lines were skipped.",
            "第 {start} 字节处的 zstd 帧{chinese}，其中的行已跳过。"
        );
        warnings.skip(None, message);
        (input.at, self.state) = (input.keep_from, State::Lost);
        self.damaged += 1;
        if self.damaged > limits::DAMAGED_FRAMES {
            return Err(limits::too_many(limits::DAMAGED_FRAMES, "damaged zstd frames", "个损坏的 zstd 帧"));
        }
        Ok(true)
    }
}

/// The length of the block at the start, with its header and, after a frame's last block, the checksum.
fn block_length(bytes: &[u8], has_checksum: bool) -> Option<usize> {
    let [low, middle, high] = *bytes.first_chunk()?;
    let header = u32::from_le_bytes([low, middle, high, 0]) as usize;
    let is_one_repeated_byte = header >> 1 & 3 == 1;
    // A size past the format's maximum is damage, which the decoder reports without waiting for that many bytes.
    let content =
        if is_one_repeated_byte { 1 } else { Some(header >> 3).filter(|size| *size <= BLOCK_BYTES).unwrap_or(0) };
    Some(3 + content + if has_checksum && header & 1 == 1 { 4 } else { 0 })
}
