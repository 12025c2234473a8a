//! Deflate, as gzip and ZIP use it. After damage it cannot find its place again, so the rest of that stream is lost.

use super::layer::{Input, Layer, STEP_BYTES};
use crate::Error;
use crate::phrase::phrase;
use crate::snapshot::Warnings;
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

#[derive(PartialEq)]
enum Outcome {
    Going,
    Starved,
    Ended,
    Damaged,
}

/// One stream of data, deflated or merely stored.
struct Stream {
    inflater: Option<Box<InflateState>>,
    checksum: crc32fast::Hasher,
}

impl Stream {
    fn new(deflated: bool) -> Self {
        Self {
            inflater: deflated.then(|| InflateState::new_boxed(DataFormat::Raw)),
            checksum: crc32fast::Hasher::new(),
        }
    }

    fn advance(&mut self, input: &mut Input) -> (Vec<u8>, Outcome) {
        let mut piece = vec![0; STEP_BYTES.min(input.rest().len().saturating_mul(64) + 1024)];
        let rest = input.rest();
        let (consumed, written, status) = if let Some(inflater) = &mut self.inflater {
            let result = inflate(inflater, rest, &mut piece, MZFlush::None);
            (result.bytes_consumed, result.bytes_written, result.status)
        } else {
            let length = rest.len().min(piece.len());
            piece[..length].copy_from_slice(&rest[..length]);
            (length, length, Ok(MZStatus::Ok))
        };
        input.consume(consumed);
        piece.truncate(written);
        piece.shrink_to_fit();
        self.checksum.update(&piece);
        let outcome = match status {
            Ok(MZStatus::StreamEnd) => Outcome::Ended,
            Ok(_) | Err(MZError::Buf) if consumed + written > 0 => Outcome::Going,
            Ok(_) | Err(MZError::Buf) => Outcome::Starved,
            Err(_) => Outcome::Damaged,
        };
        (piece, outcome)
    }

    fn has_checksum(&self, expected: u32) -> bool {
        self.checksum.clone().finalize() == expected
    }
}

/// A gzip file: members back to back, each with a header, a stream and a trailer.
#[derive(Default)]
pub(super) enum Gzip {
    #[default]
    Header,
    Body(Box<Member>),
    /// Zeros after a member, as tapes and block devices add. If more follows, they overwrote something.
    Padding,
    /// Looking for the next member after damage.
    Lost,
}

const GZIP_MAGIC: [u8; 3] = [0x1f, 0x8b, 8];

pub(super) struct Member {
    stream: Stream,
    has_ended: bool,
}

/// The length of the header at the start, once all of it is there.
fn header_length(bytes: &[u8]) -> Option<usize> {
    let flags = *bytes.get(3)?;
    let mut length = 10;
    if flags & 4 != 0 {
        length += 2 + usize::from(u16::from_le_bytes(*bytes.get(length..)?.first_chunk()?));
    }
    // The file's name and a comment each end in a zero.
    for _ in [8, 16].into_iter().filter(|flag| flags & flag != 0) {
        length += 1 + memchr::memchr(0, bytes.get(length..)?)?;
    }
    Some(length + usize::from(flags & 2)).filter(|length| *length <= bytes.len())
}

impl Gzip {
    fn advance(&mut self, input: &mut Input) -> (Vec<u8>, Outcome) {
        let rest = input.rest();
        let outcome = match self {
            Self::Body(member) if !member.has_ended => {
                let (piece, outcome) = member.stream.advance(input);
                member.has_ended = outcome == Outcome::Ended;
                return (piece, outcome);
            }
            Self::Body(member) => match rest.first_chunk::<8>() {
                Some([a, b, c, d, ..]) if member.stream.has_checksum(u32::from_le_bytes([*a, *b, *c, *d])) => {
                    input.consume(8);
                    *self = Self::Header;
                    Outcome::Going
                }
                Some(_) => Outcome::Damaged,
                None => Outcome::Starved,
            },
            Self::Padding => Outcome::Damaged,
            _ if rest.len() >= 3 && !rest.starts_with(&GZIP_MAGIC) => Outcome::Damaged,
            _ => match header_length(&rest[..rest.len().min(STEP_BYTES)]) {
                Some(length) => {
                    input.consume(length);
                    *self = Self::Body(Box::new(Member { stream: Stream::new(true), has_ended: false }));
                    Outcome::Going
                }
                None if rest.len() > STEP_BYTES => {
                    input.consume(STEP_BYTES);
                    Outcome::Damaged
                }
                None => Outcome::Starved,
            },
        };
        (Vec::new(), outcome)
    }
}

impl Layer for Gzip {
    fn pull(&mut self, input: &mut Input, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        if matches!(self, Self::Lost) {
            let next = memchr::memmem::find(input.rest(), &GZIP_MAGIC);
            input.consume(next.unwrap_or(input.rest().len().saturating_sub(GZIP_MAGIC.len() - 1)));
            // The separator keeps half a line from before the damage apart from the line after it.
            return Ok(next.map(|_| {
                *self = Self::Header;
                vec![0x1e]
            }));
        }
        if matches!(self, Self::Header | Self::Padding) {
            let zeros = input.rest().iter().take_while(|byte| **byte == 0).count();
            if zeros > 0 {
                input.consume(zeros);
                *self = Self::Padding;
            }
            if input.rest().is_empty() {
                return Ok(None);
            }
        }
        let (piece, outcome) = self.advance(input);
        if outcome == Outcome::Damaged || (outcome == Outcome::Starved && input.ended) {
            *self = Self::Lost;
            let at = input.dropped + input.at as u64;
            let message = phrase!(
                "The gzip data is torn or fails its checksum near byte {at}. What came before is shown and may be wrong.",
                "gzip 数据在第 {at} 字节附近被截断或校验失败。此前的内容已显示，但可能有误。"
            );
            warnings.skip(None, message);
            if outcome == Outcome::Starved {
                input.consume(input.rest().len());
            }
        }
        Ok((outcome != Outcome::Starved).then_some(piece))
    }
}

/// How a ZIP entry is stored, with the checksum of its contents.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Stored {
    pub deflated: bool,
    pub checksum: u32,
    /// How many more the archive holds.
    pub other_files: usize,
}

/// One file of a ZIP archive.
pub(super) struct Entry {
    /// `None` once it has ended.
    stream: Option<Stream>,
    expected: u32,
}

impl Entry {
    pub fn new(stored: Stored) -> Self {
        Self { stream: Some(Stream::new(stored.deflated)), expected: stored.checksum }
    }
}

impl Layer for Entry {
    fn pull(&mut self, input: &mut Input, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        let Some(stream) = &mut self.stream else {
            input.consume(input.rest().len());
            return Ok(None);
        };
        let (piece, outcome) = stream.advance(input);
        let is_over = outcome != Outcome::Going && (outcome != Outcome::Starved || input.ended);
        if self.stream.take_if(|_| is_over).is_some_and(|stream| !stream.has_checksum(self.expected)) {
            let message = phrase!(
                "The archive's copy of this log is torn or fails its checksum. What could be unpacked may be wrong.",
                "压缩包中的这份日志被截断或校验失败。已解压的内容可能有误。"
            );
            warnings.skip(None, message);
        }
        Ok((outcome != Outcome::Starved).then_some(piece))
    }
}
