//! A pack's matrix in host memory, still rounded as the file has it.

use std::borrow::Cow;

use burn::tensor::{Device, Tensor, TensorData};

use super::quantize;

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    None,
    Bytes,
    Nibbles,
}

pub struct Matrix<'a> {
    pub height: usize,
    pub columns: usize,
    pub rounding: Rounding,
    /// Row after row.
    pub data: Cow<'a, [u8]>,
    /// One for each row, unless it is unrounded.
    pub scales: Vec<f32>,
}

impl Matrix<'_> {
    pub fn into_owned(self) -> Matrix<'static> {
        Matrix { data: self.data.into_owned().into(), ..self }
    }

    /// Looks rows up on the host, so that a vocabulary's table never has to fit on the device.
    pub fn rows(&self, rows: impl Iterator<Item = usize>, device: &Device) -> Tensor<2> {
        to_tensor(self.floats(rows), self.columns, device)
    }

    pub fn floats(&self, rows: impl Iterator<Item = usize>) -> Vec<f32> {
        let mut picked = Vec::new();
        for row in rows {
            match (self.rounding, self.row(row)) {
                (Rounding::None, data) => picked.extend(floats(data)),
                (Rounding::Bytes, data) => {
                    picked.extend(data.iter().map(|byte| f32::from(byte.cast_signed()) * self.scales[row]));
                }
                (Rounding::Nibbles, data) => picked.extend(quantize::from_nibbles(data, self.scales[row])),
            }
        }
        picked
    }

    /// Writes a row as signed bytes, and returns their scale.
    pub fn bytes(&self, row: usize, into: &mut [i8]) -> f32 {
        match (self.rounding, self.row(row)) {
            (Rounding::None, data) => {
                let (bytes, scales) = quantize::to_bytes(&floats(data), self.columns);
                into.copy_from_slice(&bytes);
                scales[0]
            }
            (Rounding::Bytes, data) => {
                into.iter_mut().zip(data).for_each(|(to, byte)| *to = byte.cast_signed());
                self.scales[row]
            }
            (Rounding::Nibbles, data) => quantize::nibbles_to_bytes(data, into) * self.scales[row],
        }
    }

    pub fn packed(&self) -> faultfinder_kernels::Packed {
        faultfinder_kernels::Packed::new(self.height, self.columns, &mut |row, into| self.bytes(row, into))
    }

    fn row(&self, row: usize) -> &[u8] {
        let length = self.data.len() / self.height;
        &self.data[row * length..][..length]
    }
}

pub fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
}

pub fn transpose<T: Copy>(matrix: &[T], columns: usize) -> Vec<T> {
    let mut transposed = Vec::with_capacity(matrix.len());
    for column in 0..columns {
        transposed.extend(matrix.chunks_exact(columns).map(|row| row[column]));
    }
    transposed
}

pub fn to_tensor(values: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let shape = [values.len() / columns, columns];
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// For a tensor on the CPU. It copies nothing unless the tensor is shared.
pub fn on_host<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().try_into_vec().expect("activations are f32")
}
