//! zstd as dsh writes it: many frames back to back, of which any may be damaged and the last may be torn.

use super::layer::{Layer, LayerInput, STEP_BYTES};
use super::zstd_layout::{
    self, CLOSING_BLOCK, LARGEST_BLOCK_BYTES, LONGEST_FRAME_HEADER_BYTES, MAGIC, SKIPPABLE_HEADER_BYTES,
};
use crate::Error;
use crate::phrase::{Phrase, phrase};
use crate::read::limits;
use crate::read::records::RECORD_SEPARATOR;
use crate::snapshot::Warnings;
use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// A frame up to this size is held back until its checksum has been seen.
const HELD_BYTES: usize = 1 << 20;

enum ZstdState {
    BetweenFrames,
    /// Inside a frame that holds no data.
    Skipping {
        bytes_left: usize,
    },
    /// Looking for the next frame after damage.
    Searching,
    InFrame(ZstdFrame),
}

#[derive(Clone, Copy)]
struct ZstdFrame {
    /// Its position in the whole stream.
    start: u64,
    has_checksum: bool,
    /// The frame grew too large to hold back, so its text is handed on as it is decoded.
    is_released: bool,
}

impl ZstdFrame {
    /// Whether the frame's text is shown even if the frame is damaged. The first frame is the log's header or else the
    /// whole file, so doubtful text is better than none.
    fn is_kept_if_damaged(self) -> bool {
        self.is_released || self.start == 0
    }
}

pub(super) struct ZstdLayer {
    decoder: FrameDecoder,
    state: ZstdState,
    /// Text of the current frame that has not been handed on.
    held: Vec<u8>,
    damaged_frames: usize,
}

impl Layer for ZstdLayer {
    fn pull(&mut self, input: &mut LayerInput, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        let mut piece = Vec::new();
        let mut has_advanced = false;
        // Room for the block that goes past the step's size, so that the piece is not copied as it grows.
        limits::reserve(&mut piece, STEP_BYTES + LARGEST_BLOCK_BYTES)?;
        while piece.len() as u64 + input.wasted_bytes < STEP_BYTES as u64 {
            if !self.advance(input, &mut piece, warnings)? {
                break;
            }
            has_advanced = true;
        }
        piece.shrink_to_fit();
        Ok(has_advanced.then_some(piece))
    }

    fn is_midway(&self) -> bool {
        matches!(self.state, ZstdState::InFrame(_))
    }
}

impl ZstdLayer {
    pub fn new() -> Self {
        let mut decoder = FrameDecoder::new();
        decoder.set_max_window_size(limits::ZSTD_WINDOW_BYTES);
        Self { decoder, state: ZstdState::BetweenFrames, held: Vec::new(), damaged_frames: 0 }
    }

    /// Reads one header or block. False when it needs more input, as with each of the functions that it calls.
    fn advance(&mut self, input: &mut LayerInput, piece: &mut Vec<u8>, warnings: &mut Warnings) -> Result<bool, Error> {
        match self.state {
            ZstdState::InFrame(frame) => self.read_block(input, frame, piece, warnings),
            _ if input.rest().is_empty() => Ok(false),
            ZstdState::BetweenFrames => self.read_header(input, warnings),
            ZstdState::Skipping { bytes_left } => {
                self.skip(input, bytes_left);
                Ok(true)
            }
            ZstdState::Searching => Ok(self.find_next_frame(input, piece)),
        }
    }

    fn skip(&mut self, input: &mut LayerInput, bytes_left: usize) {
        let count = bytes_left.min(input.rest().len());
        input.consume(count);
        self.state = match bytes_left - count {
            0 => ZstdState::BetweenFrames,
            bytes_left => ZstdState::Skipping { bytes_left },
        };
    }

    fn find_next_frame(&mut self, input: &mut LayerInput, piece: &mut Vec<u8>) -> bool {
        if !input.skip_to(&MAGIC) {
            return false;
        }
        self.state = ZstdState::BetweenFrames;
        // The separator keeps half a line from before the damage apart from the line after it.
        if piece.last() != Some(&b'\n') {
            piece.push(RECORD_SEPARATOR);
        }
        true
    }

    fn read_header(&mut self, input: &mut LayerInput, warnings: &mut Warnings) -> Result<bool, Error> {
        let rest = input.rest();
        let start = input.position();
        if let Some(bytes_left) = zstd_layout::skippable_length(rest) {
            self.state = ZstdState::Skipping { bytes_left };
            input.consume(SKIPPABLE_HEADER_BYTES);
            return Ok(true);
        }
        let mut after_header = rest;
        let cause = match self.decoder.reset(&mut after_header) {
            Ok(()) => {
                let has_checksum = zstd_layout::has_checksum(rest);
                self.state = ZstdState::InFrame(ZstdFrame { start, has_checksum, is_released: false });
                // The frame's bytes after the first are kept: if it is torn, the next frame begins somewhere among them.
                let header_length = rest.len() - after_header.len();
                input.consume(1);
                input.look_past(header_length - 1);
                return Ok(true);
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                let limit = limits::ZSTD_WINDOW_BYTES / limits::MEBIBYTE;
                phrase!("needs a window over the limit of {limit} MiB", "所需窗口超过 {limit} MiB 上限")
            }
            Err(_) if rest.len() < LONGEST_FRAME_HEADER_BYTES && !input.has_ended => return Ok(false),
            Err(_) => phrase!("has a torn or damaged header", "的帧头被截断或已损坏"),
        };
        input.consume(1);
        self.abandon_frame(input, start, &cause, warnings)?;
        Ok(true)
    }

    fn read_block(
        &mut self,
        input: &mut LayerInput,
        frame: ZstdFrame,
        piece: &mut Vec<u8>,
        warnings: &mut Warnings,
    ) -> Result<bool, Error> {
        let Some(block) = zstd_layout::first_block(input.rest(), frame.has_checksum) else {
            if !input.has_ended {
                return Ok(false);
            }
            // The blocks before a tear are whole.
            self.force_frame_end();
            self.hold_decoded()?;
            piece.append(&mut self.held);
            self.abandon_frame(input, frame.start, &phrase!("is torn", "被截断"), warnings)?;
            return Ok(true);
        };
        let Ok(is_last_block) = self.decoder.decode_blocks(block, BlockDecodingStrategy::UptoBlocks(1)) else {
            if frame.is_kept_if_damaged() {
                self.force_frame_end();
            }
            self.hold_decoded()?;
            piece.append(&mut self.held);
            self.abandon_frame(input, frame.start, &phrase!("is damaged", "已损坏"), warnings)?;
            return Ok(true);
        };
        self.hold_decoded()?;
        input.look_past(block.len());

        if is_last_block {
            self.finish_frame(input, frame, piece, warnings)?;
        } else if frame.is_released || self.held.len() > HELD_BYTES {
            self.release_held(input, piece);
            self.state = ZstdState::InFrame(ZstdFrame { is_released: true, ..frame });
        }
        Ok(true)
    }

    /// After a frame's last block, hands its text on, or drops it if it fails its checksum and can be done without.
    fn finish_frame(
        &mut self,
        input: &mut LayerInput,
        frame: ZstdFrame,
        piece: &mut Vec<u8>,
        warnings: &mut Warnings,
    ) -> Result<(), Error> {
        let start = frame.start;
        if frame.has_checksum && self.decoder.get_checksum_from_data() != self.decoder.get_calculated_checksum() {
            if !frame.is_kept_if_damaged() && self.held.len() <= HELD_BYTES {
                input.wasted_bytes += self.held.len() as u64;
                self.held = Vec::new();
                return self.abandon_frame(input, start, &phrase!("fails its checksum", "校验失败"), warnings);
            }
            let message = phrase!(
                "The zstd frame at byte {start} fails its checksum. Its lines are shown and may be wrong.",
                "第 {start} 字节处的 zstd 帧校验失败。其内容已显示，但可能有误。"
            );
            warnings.add_doubt(None, message);
        }
        self.release_held(input, piece);
        self.state = ZstdState::BetweenFrames;
        Ok(())
    }

    /// The decoder gives up the end of a frame's text only once the frame is closed.
    fn force_frame_end(&mut self) {
        let _ = self.decoder.decode_blocks(&CLOSING_BLOCK[..], BlockDecodingStrategy::All);
    }

    /// Moves the text that the decoder can give up into `held`.
    fn hold_decoded(&mut self) -> Result<(), Error> {
        limits::reserve(&mut self.held, self.decoder.can_collect())?;
        let _ = self.decoder.collect_to_writer(&mut self.held);
        Ok(())
    }

    /// Hands the held text on, after which its input is not needed again.
    fn release_held(&mut self, input: &mut LayerInput, piece: &mut Vec<u8>) {
        input.commit();
        // Swapping saves a copy.
        if piece.is_empty() && self.held.len() > piece.capacity() {
            std::mem::swap(piece, &mut self.held);
        }
        piece.append(&mut self.held);
    }

    /// Warns of the frame at `start`, and goes back to search its bytes for the next frame.
    fn abandon_frame(
        &mut self,
        input: &mut LayerInput,
        start: u64,
        cause: &Phrase,
        warnings: &mut Warnings,
    ) -> Result<(), Error> {
        let Phrase { english, chinese } = cause;
        let message = phrase!(
            "The zstd frame at byte {start} {english}. Its lines were skipped.",
            "第 {start} 字节处的 zstd 帧{chinese}，其中的行已跳过。"
        );
        warnings.skip(None, message);
        input.rewind();
        self.state = ZstdState::Searching;
        self.damaged_frames += 1;
        if self.damaged_frames > limits::DAMAGED_FRAMES {
            return Err(limits::too_many(limits::DAMAGED_FRAMES, "damaged zstd frames", "个损坏的 zstd 帧"));
        }
        Ok(())
    }
}
