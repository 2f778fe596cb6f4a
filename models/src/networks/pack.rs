//! The pack: one safetensors file with a model's quantized weights and its tokenizer.
//!
//! A matrix `NAME` is stored as signed bytes, or the word table as pairs of nibbles, with a factor for
//! each row in `NAME.scale`.

use std::{borrow::Cow, collections::HashMap, ops::Range};

use burn::tensor::Device;
use safetensors::{
    Dtype, SafeTensors,
    tensor::{Metadata, TensorInfo, TensorView},
};

use super::{
    failed,
    matrix::{Matrix, Rounding, floats},
    quantize, vocabulary,
};
use faultfinder_engine::ModelError;

const VERSION_KEY: &str = "faultfinder_pack";
const VERSION: &str = "1";
const DAMAGED: &str = "the model file is damaged";
const TOKENIZER: &str = "tokenizer.json";
const WORD_TABLE: &str = "word_embeddings.weight";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// Unrounded, for checkpoints, and for telling a fault in a model's code from the cost of quantizing.
    F32,
    Quantized,
}

/// Makes a pack from a published `model.safetensors` and `tokenizer.json`.
/// The same input gives the same bytes.
pub fn pack(weights: &[u8], tokenizer: &[u8], precision: Precision) -> Result<Vec<u8>, ModelError> {
    let published = SafeTensors::deserialize(weights).map_err(failed("the weights are unreadable"))?;
    let pruned = if precision == Precision::Quantized { vocabulary::pruned(tokenizer)? } else { None };
    let mut writer = Writer::default();
    writer.add_bytes(TOKENIZER, pruned.as_ref().map_or(tokenizer, |(tokenizer, _)| tokenizer));
    for (name, tensor) in published.iter().filter(|(_, tensor)| tensor.dtype() == Dtype::F32) {
        let values = floats(tensor.data());
        match (tensor.shape(), &pruned) {
            (&[_, columns], Some((_, kept))) if name.ends_with(WORD_TABLE) => {
                let rows: Vec<&[f32]> = kept.iter().map(|id| &values[id * columns..][..columns]).collect();
                writer.add_matrix(name, &rows.concat(), columns, precision);
            }
            (&[_, columns], _) => writer.add_matrix(name, &values, columns, precision),
            _ => writer.add_vector(name, &values),
        }
    }
    writer.finish()
}

#[derive(Default)]
pub(super) struct Writer(Vec<(String, Dtype, Vec<usize>, Vec<u8>)>);

impl Writer {
    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.0.push((name.to_owned(), Dtype::U8, vec![bytes.len()], bytes.to_vec()));
    }

    pub fn add_vector(&mut self, name: &str, values: &[f32]) {
        self.0.push((name.to_owned(), Dtype::F32, vec![values.len()], float_bytes(values)));
    }

    pub fn add_matrix(&mut self, name: &str, values: &[f32], columns: usize, precision: Precision) {
        let rows = values.len() / columns;
        let (dtype, bytes, scales) = match precision {
            Precision::F32 => {
                return self.0.push((name.to_owned(), Dtype::F32, vec![rows, columns], float_bytes(values)));
            }
            Precision::Quantized if name.ends_with(WORD_TABLE) => {
                let (bytes, scales) = quantize::to_nibbles(values, columns);
                (Dtype::U8, bytes, scales)
            }
            Precision::Quantized => {
                let (bytes, scales) = quantize::to_bytes(values, columns);
                (Dtype::I8, bytes.into_iter().map(i8::cast_unsigned).collect(), scales)
            }
        };
        self.add_rounded(name, dtype, bytes, &scales);
    }

    pub fn add_rounded(&mut self, name: &str, dtype: Dtype, bytes: Vec<u8>, scales: &[f32]) {
        self.0.push((name.to_owned(), dtype, vec![scales.len(), bytes.len() / scales.len()], bytes));
        self.add_vector(&format!("{name}.scale"), scales);
    }

    pub fn copy(&mut self, pack: &Pack, name: &str) -> Result<(), ModelError> {
        let tensor = pack.tensor(name)?;
        self.0.push((name.to_owned(), tensor.dtype, tensor.shape.clone(), pack.bytes(name)?.into_owned()));
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>, ModelError> {
        let views =
            self.0.iter().map(|(name, dtype, shape, data)| Ok((name, TensorView::new(*dtype, shape.clone(), data)?)));
        let metadata = HashMap::from([(VERSION_KEY.to_owned(), VERSION.to_owned())]);
        views
            .collect::<Result<Vec<_>, _>>()
            .and_then(|views| safetensors::serialize(views, Some(metadata)))
            .map_err(failed("the pack can't be written"))
    }
}

fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().copied().flat_map(f32::to_le_bytes).collect()
}

/// A pack's bytes. WebAssembly's memory never shrinks, so a worker keeps them outside it, and reads a piece at a time.
pub trait PackFile {
    /// `None` beyond its end.
    fn read(&self, range: Range<usize>) -> Option<Cow<'_, [u8]>>;
}

impl<T: AsRef<[u8]>> PackFile for T {
    fn read(&self, range: Range<usize>) -> Option<Cow<'_, [u8]>> {
        self.as_ref().get(range).map(Cow::from)
    }
}

/// A pack, opened for loading onto `device`.
pub(crate) struct Pack<'a> {
    file: &'a dyn PackFile,
    header: Metadata,
    /// Where the header ends.
    data_start: usize,
    pub device: &'a Device,
    /// Whether the weights become floats and Burn does all the arithmetic, as gradients need.
    pub unpacked: bool,
}

impl<'a> Pack<'a> {
    pub fn open(file: &'a dyn PackFile, device: &'a Device) -> Result<Self, ModelError> {
        const LENGTH_BYTES: usize = size_of::<u64>();
        let length = file
            .read(0..LENGTH_BYTES)
            .and_then(|bytes| usize::try_from(u64::from_le_bytes(*bytes.first_chunk()?)).ok());
        let header = length.and_then(|length| file.read(LENGTH_BYTES..LENGTH_BYTES.checked_add(length)?));
        let header = header.ok_or_else(|| ModelError(format!("{DAMAGED}: it has no header")))?;
        let data_start = LENGTH_BYTES + header.len();
        let header: Metadata = serde_json::from_slice(&header).map_err(failed(DAMAGED))?;
        match header.metadata().as_ref().and_then(|metadata| metadata.get(VERSION_KEY)) {
            Some(version) if version == VERSION => Ok(Self { file, header, data_start, device, unpacked: false }),
            _ => Err(ModelError(format!("the model file is not a Faultfinder pack of version {VERSION}"))),
        }
    }

    pub fn unpacked(self) -> Self {
        Self { unpacked: true, ..self }
    }

    pub fn uses_kernels(&self) -> bool {
        !self.unpacked && *self.device == Device::flex()
    }

    pub fn tokenizer(&self) -> Result<Cow<'a, [u8]>, ModelError> {
        self.bytes(TOKENIZER)
    }

    pub fn bytes(&self, name: &str) -> Result<Cow<'a, [u8]>, ModelError> {
        let (start, end) = self.tensor(name)?.data_offsets;
        let range = self.data_start.saturating_add(start)..self.data_start.saturating_add(end);
        self.file.read(range).ok_or_else(|| ModelError(format!("{DAMAGED}: it ends before {name} does")))
    }

    pub fn has(&self, name: &str) -> bool {
        self.header.info(name).is_some()
    }

    pub fn names(&self) -> Vec<String> {
        self.header.offset_keys()
    }

    pub fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>, ModelError> {
        match floats(&self.bytes(name)?) {
            vector if vector.len() == length => Ok(vector),
            vector => Err(ModelError(format!("{name} in the model file has {} values, not {length}", vector.len()))),
        }
    }

    pub fn matrix(&self, name: &str) -> Result<Matrix<'a>, ModelError> {
        let tensor = self.tensor(name)?;
        let &[height @ (1..), width @ (1..)] = &tensor.shape[..] else {
            return Err(ModelError(format!("{name} in the model file has the shape {:?}", tensor.shape)));
        };
        let scales = || self.vector(&format!("{name}.scale"), height);
        let (columns, rounding, scales) = match tensor.dtype {
            Dtype::F32 => (width, Rounding::None, Vec::new()),
            Dtype::I8 => (width, Rounding::Bytes, scales()?),
            Dtype::U8 => (2 * width, Rounding::Nibbles, scales()?),
            other => return Err(ModelError(format!("{name} in the model file has the type {other}"))),
        };
        Ok(Matrix { height, columns, rounding, data: self.bytes(name)?, scales })
    }

    fn tensor(&self, name: &str) -> Result<&TensorInfo, ModelError> {
        self.header
            .info(name)
            .ok_or_else(|| ModelError(format!("the model file is for another model: it lacks {name}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_no_pack_is_refused() {
        let device = Device::flex();
        let plain = safetensors::serialize(Vec::<(&str, TensorView)>::new(), None).unwrap();
        let cause = |bytes: &[u8]| Pack::open(&bytes, &device).err().unwrap().0;
        assert!(cause(b"<!doctype html>").contains("damaged"));
        assert!(cause(&plain).contains("not a Faultfinder pack of version 1"));
    }
}
