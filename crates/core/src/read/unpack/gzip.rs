//! gzip: members back to back, each with a header, a deflated stream and a trailer.

use super::deflate::{ChecksummedStream, StreamStatus, StreamStep};
use super::layer::{Layer, LayerInput, STEP_BYTES};
use crate::Error;
use crate::phrase::phrase;
use crate::read::records::RECORD_SEPARATOR;
use crate::snapshot::Warnings;

const MAGIC: [u8; 3] = [0x1f, 0x8b, 8];
const FIXED_HEADER_BYTES: usize = 10;
/// The checksum, and then the length.
const TRAILER_BYTES: usize = 8;

// The byte of flags in a header says which optional parts follow.
const FLAGS_OFFSET: usize = 3;
const HAS_HEADER_CHECKSUM: u8 = 2;
const HAS_EXTRA_FIELD: u8 = 4;
const HAS_NAME: u8 = 8;
const HAS_COMMENT: u8 = 16;

/// The part of the file that comes next.
#[derive(Default)]
pub(super) enum GzipLayer {
    #[default]
    Header,
    Body(Box<GzipMember>),
    /// Zeros after a member, as tapes and block devices add. If more follows, they overwrote something.
    Padding,
    /// Looking for the next member after damage.
    Searching,
}

pub(super) struct GzipMember {
    stream: ChecksummedStream,
    /// Only the trailer is left.
    has_stream_ended: bool,
}

impl Layer for GzipLayer {
    fn pull(&mut self, input: &mut LayerInput, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        if matches!(self, Self::Searching) {
            if !input.skip_to(&MAGIC) {
                return Ok(None);
            }
            *self = Self::Header;
            // The separator keeps half a line from before the damage apart from the line after it.
            return Ok(Some(vec![RECORD_SEPARATOR]));
        }
        if matches!(self, Self::Header | Self::Padding) {
            self.skip_padding(input);
            if input.rest().is_empty() {
                return Ok(None);
            }
        }

        let step = self.advance(input);
        let is_torn = step.status == StreamStatus::NeedsInput && input.has_ended;
        if is_torn || step.status == StreamStatus::Damaged {
            *self = Self::Searching;
            warn_of_damage(input.position(), warnings);
        }
        if is_torn {
            input.consume_rest();
        }
        Ok(step.into_piece())
    }
}

impl GzipLayer {
    fn skip_padding(&mut self, input: &mut LayerInput) {
        let zeros = input.rest().iter().take_while(|byte| **byte == 0).count();
        if zeros > 0 {
            input.consume(zeros);
            *self = Self::Padding;
        }
    }

    fn advance(&mut self, input: &mut LayerInput) -> StreamStep {
        let status = match self {
            Self::Body(member) if !member.has_stream_ended => {
                let step = member.stream.advance(input);
                member.has_stream_ended = step.status == StreamStatus::Ended;
                return step;
            }
            Self::Body(member) => {
                let status = member.read_trailer(input);
                if status == StreamStatus::Advanced {
                    *self = Self::Header;
                }
                status
            }
            Self::Padding => StreamStatus::Damaged,
            Self::Header | Self::Searching => self.read_header(input),
        };
        StreamStep { piece: Vec::new(), status }
    }

    fn read_header(&mut self, input: &mut LayerInput) -> StreamStatus {
        let rest = input.rest();
        if rest.len() >= MAGIC.len() && !rest.starts_with(&MAGIC) {
            return StreamStatus::Damaged;
        }
        let searched = &rest[..rest.len().min(STEP_BYTES)];
        match header_length(searched) {
            Some(length) => {
                input.consume(length);
                let member = GzipMember { stream: ChecksummedStream::deflated(), has_stream_ended: false };
                *self = Self::Body(Box::new(member));
                StreamStatus::Advanced
            }
            None if rest.len() > STEP_BYTES => {
                input.consume(STEP_BYTES);
                StreamStatus::Damaged
            }
            None => StreamStatus::NeedsInput,
        }
    }
}

impl GzipMember {
    fn read_trailer(&self, input: &mut LayerInput) -> StreamStatus {
        let Some(&[a, b, c, d, ..]) = input.rest().first_chunk::<TRAILER_BYTES>() else {
            return StreamStatus::NeedsInput;
        };
        if !self.stream.has_checksum(u32::from_le_bytes([a, b, c, d])) {
            return StreamStatus::Damaged;
        }
        input.consume(TRAILER_BYTES);
        StreamStatus::Advanced
    }
}

/// The length of the header at the start, once all of it is there.
fn header_length(bytes: &[u8]) -> Option<usize> {
    let flags = *bytes.get(FLAGS_OFFSET)?;
    let mut length = FIXED_HEADER_BYTES;
    if flags & HAS_EXTRA_FIELD != 0 {
        let field_length = u16::from_le_bytes(*bytes.get(length..)?.first_chunk()?);
        length += size_of::<u16>() + usize::from(field_length);
    }
    // The file's name and a comment each end in a zero.
    for flag in [HAS_NAME, HAS_COMMENT] {
        if flags & flag != 0 {
            length += memchr::memchr(0, bytes.get(length..)?)? + 1;
        }
    }
    if flags & HAS_HEADER_CHECKSUM != 0 {
        length += size_of::<u16>();
    }
    (length <= bytes.len()).then_some(length)
}

fn warn_of_damage(at: u64, warnings: &mut Warnings) {
    let message = phrase!(
        "The gzip data is torn or fails its checksum near byte {at}. What came before is shown and may be wrong.",
        "gzip 数据在第 {at} 字节附近被截断或校验失败。此前的内容已显示，但可能有误。"
    );
    warnings.skip(None, message);
}
