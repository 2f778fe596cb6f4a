//! Text as the models take it.

use burn::tensor::{Device, Tensor, TensorData};
use tokenizers::{EncodeInput, TruncationParams};

use super::{attention::HIDDEN, failed, matrix::to_tensor, pack::Pack};
use faultfinder_engine::ModelError;

/// The encoders read this many tokens of an input, and no more.
pub const MAX_TOKENS: usize = 128;
/// A GPU compiles shaders for each new length, so there lengths are rounded up to a multiple of this.
const GPU_LENGTH_STEP: usize = 32;
const PADDING_ID: usize = 0;

pub struct Tokenizer(tokenizers::Tokenizer);

impl Tokenizer {
    pub(super) fn load(pack: &Pack) -> Result<Self, ModelError> {
        let unreadable = failed("the model's tokenizer is unreadable");
        let mut tokenizer = tokenizers::Tokenizer::from_bytes(pack.tokenizer()?).map_err(&unreadable)?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(unreadable)?;
        // A typed "[SEP]" is text like any other.
        tokenizer.set_encode_special_tokens(true);
        Ok(Self(tokenizer))
    }

    pub fn without_limit(mut self) -> Result<Self, ModelError> {
        self.0.with_truncation(None).map_err(failed("the model's tokenizer is unreadable"))?;
        Ok(self)
    }

    pub fn decode(&self, ids: &[u32]) -> Result<String, ModelError> {
        self.0.decode(ids, true).map_err(failed("the tokens spell no text"))
    }

    pub fn encode<'a>(&self, input: impl Into<EncodeInput<'a>>) -> Result<Vec<u32>, ModelError> {
        Ok(self.0.encode_fast(input, true).map_err(failed("the text can't be tokenized"))?.get_ids().to_vec())
    }
}

pub fn length_step(device: &Device) -> usize {
    if *device == Device::flex() { 1 } else { GPU_LENGTH_STEP }
}

/// Several inputs, one after another.
pub struct Batch<'a> {
    inputs: &'a [&'a [u32]],
    pub lengths: Vec<usize>,
    /// Burn needs them all of one length. Our kernels don't.
    pub padded_length: Option<usize>,
    device: &'a Device,
}

impl<'a> Batch<'a> {
    pub fn new(inputs: &'a [&'a [u32]], device: &'a Device, by_kernels: bool) -> Self {
        let lengths: Vec<usize> = inputs.iter().map(|input| input.len()).collect();
        let longest = lengths.iter().max().filter(|_| !by_kernels);
        Self {
            inputs,
            padded_length: longest.map(|longest| longest.next_multiple_of(length_step(device))),
            lengths,
            device,
        }
    }

    /// For each row of the activations, its input and its position there.
    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = |(input, &length)| (0..self.padded_length.unwrap_or(length)).map(move |position| (input, position));
        self.lengths.iter().enumerate().flat_map(rows)
    }

    pub fn ids(&self) -> impl Iterator<Item = usize> {
        self.places().map(|(input, position)| self.inputs[input].get(position).map_or(PADDING_ID, |&id| id as usize))
    }

    pub fn positions(&self) -> impl Iterator<Item = usize> {
        self.places().map(|(_, position)| position)
    }

    /// Added to attention logits, this hides the padding. It is `[heads * inputs, 1, length]`.
    pub fn attention_mask(&self, heads: usize) -> Tensor<3> {
        let mask = self.places().map(|(input, position)| if position < self.lengths[input] { 0.0 } else { HIDDEN });
        let mask = mask.collect::<Vec<_>>().repeat(heads);
        let groups = heads * self.inputs.len();
        let shape = [groups, 1, mask.len() / groups];
        Tensor::from_data(TensorData::new(mask, shape), self.device)
    }

    /// Each input's sum, without the padding.
    pub fn sums(&self, activations: Tensor<2>) -> Tensor<2> {
        let row =
            |own| self.places().map(move |(input, position)| f32::from(input == own && position < self.lengths[own]));
        to_tensor((0..self.inputs.len()).flat_map(row).collect(), activations.dims()[0], self.device)
            .matmul(activations)
    }

    pub fn first_tokens(&self, activations: Tensor<2>) -> Tensor<2> {
        let rows: Vec<i32> =
            (0..).zip(self.positions()).filter(|&(_, position)| position == 0).map(|(row, _)| row).collect();
        activations.select(0, Tensor::from_data(rows.as_slice(), self.device))
    }
}
