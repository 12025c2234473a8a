//! Deflate, as gzip and ZIP use it. After damage a stream cannot be picked up again, so the rest of it is lost.

use super::layer::{LayerInput, STEP_BYTES};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus, StreamResult};

/// The room for a piece is so many times the input, plus [`LEAST_ROOM`], up to a whole step.
const ROOM_PER_INPUT_BYTE: usize = 64;
const LEAST_ROOM: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StreamStatus {
    Advanced,
    NeedsInput,
    Ended,
    Damaged,
}

/// What one step of a stream gave.
pub(super) struct StreamStep {
    pub piece: Vec<u8>,
    pub status: StreamStatus,
}

impl StreamStep {
    /// The piece as [`Layer::pull`](super::layer::Layer::pull) gives it.
    pub fn into_piece(self) -> Option<Vec<u8>> {
        if self.status == StreamStatus::NeedsInput { None } else { Some(self.piece) }
    }
}

/// One stream of data, deflated or not, with the checksum of what has come out of it.
pub(super) struct ChecksummedStream {
    inflater: Option<Box<InflateState>>,
    checksum: crc32fast::Hasher,
}

impl ChecksummedStream {
    pub fn deflated() -> Self {
        Self { inflater: Some(InflateState::new_boxed(DataFormat::Raw)), checksum: crc32fast::Hasher::new() }
    }

    pub fn uncompressed() -> Self {
        Self { inflater: None, checksum: crc32fast::Hasher::new() }
    }

    pub fn advance(&mut self, input: &mut LayerInput) -> StreamStep {
        let rest = input.rest();
        let room = rest.len().saturating_mul(ROOM_PER_INPUT_BYTE) + LEAST_ROOM;
        let mut piece = vec![0; room.min(STEP_BYTES)];
        let result = match &mut self.inflater {
            Some(inflater) => inflate(inflater, rest, &mut piece, MZFlush::None),
            None => copy(rest, &mut piece),
        };
        input.consume(result.bytes_consumed);
        piece.truncate(result.bytes_written);
        piece.shrink_to_fit();
        self.checksum.update(&piece);

        let has_advanced = result.bytes_consumed + result.bytes_written > 0;
        let status = match result.status {
            Ok(MZStatus::StreamEnd) => StreamStatus::Ended,
            Ok(_) | Err(MZError::Buf) if has_advanced => StreamStatus::Advanced,
            Ok(_) | Err(MZError::Buf) => StreamStatus::NeedsInput,
            Err(_) => StreamStatus::Damaged,
        };
        StreamStep { piece, status }
    }

    pub fn has_checksum(&self, expected: u32) -> bool {
        self.checksum.clone().finalize() == expected
    }
}

/// Stands in for [`inflate`] where the data is not compressed.
fn copy(input: &[u8], output: &mut [u8]) -> StreamResult {
    let length = input.len().min(output.len());
    output[..length].copy_from_slice(&input[..length]);
    StreamResult { bytes_consumed: length, bytes_written: length, status: Ok(MZStatus::Ok) }
}
