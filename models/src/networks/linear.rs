//! The seam that every product with a weight matrix goes through: to our kernel, or to Burn's.

use std::f32::consts::FRAC_2_PI;

use burn::tensor::{Tensor, TensorData, activation::gelu, quantization::QuantValue};
pub use faultfinder_kernels::Activation;
use faultfinder_kernels::Packed;

use super::{
    matrix::{Matrix, Rounding, on_host, to_tensor, transpose},
    pack::Pack,
    trained::{Layout, Trained, low_rank_layout},
};
use faultfinder_engine::ModelError;

/// GPT-2's head in one piece would exceed the 128 MB that WebGPU grants a buffer.
const MOST_OUTPUTS: usize = 8192;
/// A GPU packs this many bytes of a row into a word.
const WORD: usize = 4;

pub struct Linear {
    name: String,
    /// Inputs and outputs.
    shape: [usize; 2],
    weights: Weights,
}

enum Weights {
    Kernel { weights: Packed, bias: Vec<f32> },
    Burn { parts: Vec<Part>, bias: Tensor<2> },
}

/// Some of the outputs, as `[inputs, outputs]`.
enum Part {
    Floats(Tensor<2>),
    /// Burn is fast only with one scale per tensor, so each output's own is applied afterwards.
    Bytes {
        weights: Tensor<2>,
        scales: Tensor<2>,
    },
}

impl Linear {
    pub fn load(pack: &Pack, name: &str) -> Result<Self, ModelError> {
        let matrix = pack.matrix(&format!("{name}.weight"))?;
        Ok(Self::new(pack, name, &matrix, pack.vector(&format!("{name}.bias"), matrix.height)?))
    }

    pub fn new(pack: &Pack, name: &str, matrix: &Matrix, bias: Vec<f32>) -> Self {
        let weights = if pack.uses_kernels() && matrix.rounding != Rounding::None {
            Weights::Kernel { weights: matrix.packed(), bias }
        } else {
            let parts = (0..matrix.height).step_by(MOST_OUTPUTS).map(|first| Part::new(pack, matrix, first));
            Weights::Burn { parts: parts.collect(), bias: to_tensor(bias, matrix.height, pack.device) }
        };
        Self { name: name.to_owned(), shape: [matrix.columns, matrix.height], weights }
    }

    pub fn adapter_layout(&self, rank: usize) -> Layout {
        low_rank_layout(&self.name, self.shape[0], rank, self.shape[1]).into()
    }

    pub fn forward(&self, input: Tensor<2>, adapters: &Trained) -> Tensor<2> {
        self.activated(input, adapters, Activation::None)
    }

    pub fn activated(&self, input: Tensor<2>, adapters: &Trained, activation: Activation) -> Tensor<2> {
        match &self.weights {
            Weights::Kernel { weights, bias } => {
                let (device, adapter) = (input.device(), adapters.packed(&self.name));
                let output =
                    faultfinder_kernels::Linear { weights, bias, adapter, activation }.forward(&on_host(input));
                to_tensor(output, bias.len(), &device)
            }
            Weights::Burn { parts, bias } => {
                let product = match &parts[..] {
                    [whole] => whole.times(&input),
                    _ => Tensor::cat(parts.iter().map(|part| part.times(&input)).collect(), 1),
                };
                let output = adapters.adapt(product + bias.clone(), &self.name, input);
                match activation {
                    Activation::None => output,
                    Activation::Gelu => gelu(output),
                    Activation::TanhGelu => tanh_gelu(output),
                }
            }
        }
    }
}

/// Unlike Burn's, it bounds the argument of tanh, which some GPUs compute from powers that overflow.
fn tanh_gelu(x: Tensor<2>) -> Tensor<2> {
    let bounded = x.clone().clamp(-6.0, 6.0);
    let inner = bounded.clone() * (bounded.square() * 0.044_715 + 1.0) * FRAC_2_PI.sqrt();
    x * (inner.tanh() + 1.0) * 0.5
}

impl Part {
    fn new(pack: &Pack, matrix: &Matrix, first: usize) -> Self {
        let (rows, inputs) = (first..matrix.height.min(first + MOST_OUTPUTS), matrix.columns);
        let outputs = rows.len();
        if pack.unpacked || matrix.rounding == Rounding::None {
            return Self::Floats(to_tensor(transpose(&matrix.floats(rows), inputs), outputs, pack.device));
        }
        let shape = [inputs, outputs.next_multiple_of(WORD)];
        let mut bytes = vec![0; shape[0] * shape[1]];
        let scales = rows.zip(bytes.chunks_mut(inputs)).map(|(row, into)| matrix.bytes(row, into)).collect();
        let scheme = pack.device.settings().quantization.scheme.with_value(QuantValue::Q8S);
        let weights = TensorData::quantized(transpose(&bytes, inputs), shape, scheme, &[1.0], None);
        Self::Bytes {
            weights: Tensor::from_data(weights, pack.device),
            scales: to_tensor(scales, outputs, pack.device),
        }
    }

    fn times(&self, input: &Tensor<2>) -> Tensor<2> {
        match self {
            Self::Floats(weights) => input.clone().matmul(weights.clone()),
            Self::Bytes { weights, scales } => {
                input.clone().matmul(weights.clone().dequantize()).narrow(1, 0, scales.dims()[1]) * scales.clone()
            }
        }
    }
}
