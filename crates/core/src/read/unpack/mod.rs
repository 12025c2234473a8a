//! Takes the wrapping off a stream of bytes, told by content: zstd, gzip, UTF-16 and a byte-order mark.

mod deflate;
mod foreign;
mod layer;
mod utf16;
mod zstd;

pub use deflate::Stored;

use super::limits;
use crate::snapshot::Warnings;
use crate::{Error, ErrorKind};
use layer::{Input, Layer};

#[derive(Default)]
pub struct Unpacker {
    layers: Vec<(Box<dyn Layer>, Input)>,
    /// What has come out of the last layer.
    output: Input,
    /// Whether the output is known to be text, with no wrapping left.
    is_text: bool,
    packed: u64,
    unpacked: u64,
    other_files: usize,
}

const SIGNATURE_BYTES: usize = 12;

impl Unpacker {
    pub fn for_entry(stored: Stored) -> Self {
        let layer: Box<dyn Layer> = Box::new(deflate::Entry::new(stored));
        Self { layers: vec![(layer, Input::default())], other_files: stored.other_files, ..Self::default() }
    }

    fn input_of(&mut self, layer: usize) -> &mut Input {
        self.layers.get_mut(layer).map_or(&mut self.output, |(_, input)| input)
    }

    pub fn push(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        self.packed += bytes.len() as u64;
        self.input_of(0).push(bytes)
    }

    pub fn end(&mut self) {
        self.input_of(0).ended = true;
    }

    pub fn is_midway(&self) -> bool {
        self.layers.iter().any(|(layer, _)| layer.is_midway())
    }

    /// The next piece of UTF-8 text, as [`Layer::pull`] gives it.
    pub fn pull(&mut self, warnings: &mut Warnings) -> Result<Option<Vec<u8>>, Error> {
        if !self.is_text && (self.output.bytes.len() >= SIGNATURE_BYTES || self.output.ended) {
            self.identify()?;
        }
        if self.is_text && !self.output.bytes.is_empty() {
            return Ok(Some(std::mem::take(&mut self.output.bytes)));
        }
        for index in (0..self.layers.len()).rev() {
            let (layer, input) = &mut self.layers[index];
            let piece = layer.pull(input, warnings)?;
            let ended = input.ended;
            self.unpacked += std::mem::take(&mut input.wasted) + piece.as_ref().map_or(0, Vec::len) as u64;
            limits::check_ratio(self.packed, self.unpacked, self.other_files)?;
            let next = self.input_of(index + 1);
            match piece {
                Some(piece) => next.push(piece)?,
                None if ended && !next.ended => next.ended = true,
                None => continue,
            }
            return Ok(Some(Vec::new()));
        }
        Ok(None)
    }

    fn identify(&mut self) -> Result<(), Error> {
        let layer: Box<dyn Layer> = match self.output.bytes[..] {
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Box::new(zstd::Frames::new()),
            [0x1f, 0x8b, ..] => Box::new(deflate::Gzip::default()),
            [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Box::new(utf16::Utf16(u16::from_le_bytes)),
            [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Box::new(utf16::Utf16(u16::from_be_bytes)),
            // A first frame whose signature is damaged must not cost the frames after it.
            ref start if zstd::begins_later_in(start) && foreign::refusal(start).is_none() => {
                Box::new(zstd::Frames::new())
            }
            ref start => {
                self.is_text = true;
                return foreign::refusal(start).map_or(Ok(()), |refusal| Err(ErrorKind::Unrecognised.saying(refusal)));
            }
        };
        if self.layers.len() == limits::PACKING_LAYERS {
            return Err(limits::too_many(limits::PACKING_LAYERS, "layers of packing", "层压缩"));
        }
        self.layers.push((layer, std::mem::take(&mut self.output)));
        Ok(())
    }
}
