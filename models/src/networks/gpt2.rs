//! GPT-2, of any depth. It reads a tree of tokens, so texts that begin alike share their beginning in the KV cache.

use burn::tensor::{Device, Int, Tensor, TensorData, activation::log_softmax};

use super::{
    attention::{HIDDEN, Mask, masked},
    gpt2_pack::{LOUD, PICKER, WORDS},
    layers::Norm,
    linear::{Activation, Linear},
    matrix::{Matrix, on_host, to_tensor},
    pack::Pack,
    tokens::{Tokenizer, length_step},
    trained::{Layout, Trained},
};
use faultfinder_engine::{ModelError, respond::Token};

pub const WIDTH: usize = 768;
/// A text may have this many tokens.
pub const POSITIONS: usize = 1024;
const HEADS: usize = 12;
const EPSILON: f64 = 1e-5;
const ADAPTER_RANK: usize = 4;

pub struct Gpt2 {
    pub device: Device,
    by_kernels: bool,
    pub tokenizer: Tokenizer,
    words: Table,
    loud: Table,
    /// Puts the loud dimensions in their places.
    picker: Tensor<2>,
    positions: Matrix<'static>,
    blocks: Vec<Block>,
    norm: Norm,
}

/// GPT-2 embeds words and scores them by the same matrix.
struct Table {
    rows: Matrix<'static>,
    head: Linear,
}

struct Block {
    attention_norm: Norm,
    projections: Linear,
    mix: Linear,
    norm: Norm,
    expand: Linear,
    shrink: Linear,
}

/// The tokens that have been read.
#[derive(Default)]
pub struct Cache {
    tokens: Vec<Cached>,
    /// On a GPU, some hold padding.
    slots: usize,
    /// For each block.
    keys_and_values: Vec<[Tensor<2>; 2]>,
}

struct Cached {
    after: Option<usize>,
    position: usize,
    slot: usize,
}

impl Cache {
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Returns the mask for the `rows` that hold `tokens`: each sees itself, and those that it follows.
    fn add(&mut self, tokens: &[Token], rows: usize) -> Result<Vec<f32>, ModelError> {
        let first = self.slots;
        self.slots += rows;
        let mut mask = vec![HIDDEN; rows * self.slots];
        for ((&Token { after, .. }, mask), slot) in tokens.iter().zip(mask.chunks_mut(self.slots)).zip(first..) {
            let position = after.map_or(0, |after| self.tokens[after].position + 1);
            if position == POSITIONS {
                return Err(ModelError(format!("the text is longer than GPT-2's limit of {POSITIONS} tokens")));
            }
            self.tokens.push(Cached { after, position, slot });
            let seen = std::iter::successors(self.tokens.last(), |token| token.after.map(|after| &self.tokens[after]));
            seen.for_each(|token| mask[token.slot] = 0.0);
        }
        Ok(mask)
    }
}

impl Gpt2 {
    pub(super) fn load(pack: &Pack) -> Result<Self, ModelError> {
        // First, so that the weights can reuse the memory that its parsing takes.
        let tokenizer = Tokenizer::load(pack)?.without_limit()?;
        let table = |name| {
            let rows = pack.matrix(name)?.into_owned();
            Ok(Table { head: Linear::new(pack, name, &rows, vec![0.0; rows.height]), rows })
        };
        let block = |name: String| {
            let linear = |part| Linear::load(pack, &format!("{name}.{part}"));
            let norm = |part| Norm::load(pack, &format!("{name}.{part}"), WIDTH, EPSILON);
            Ok(Block {
                attention_norm: norm("ln_1")?,
                projections: linear("attn.c_attn")?,
                mix: linear("attn.c_proj")?,
                norm: norm("ln_2")?,
                expand: linear("mlp.c_fc")?,
                shrink: linear("mlp.c_proj")?,
            })
        };
        let names = (0..).map(|index| format!("h.{index}"));
        let picker = pack.matrix(PICKER)?;
        Ok(Self {
            device: pack.device.clone(),
            by_kernels: pack.uses_kernels(),
            tokenizer,
            words: table(WORDS)?,
            loud: table(LOUD)?,
            picker: picker.rows(0..picker.height, pack.device),
            positions: pack.matrix("wpe.weight")?.into_owned(),
            blocks: names
                .take_while(|name| pack.has(&format!("{name}.ln_1.bias")))
                .map(block)
                .collect::<Result<_, _>>()?,
            norm: Norm::load(pack, "ln_f", WIDTH, EPSILON)?,
        })
    }

    pub fn adapter_layout(&self) -> Layout {
        let linears =
            self.blocks.iter().flat_map(|block| [&block.projections, &block.mix, &block.expand, &block.shrink]);
        linears.flat_map(|linear| linear.adapter_layout(ADAPTER_RANK)).collect()
    }

    /// Reads `tokens`, and returns the logits of what follows each one of `predicting`, which counts among them.
    /// On a GPU, rows of padding follow. The logits of a row are GPT-2's up to a constant.
    pub fn logits(
        &self,
        cache: &mut Cache,
        tokens: &[Token],
        predicting: &[usize],
        adapters: &Trained,
    ) -> Result<Tensor<2>, ModelError> {
        let (step, first) = (length_step(&self.device), cache.len());
        let padded = |mut indices: Vec<usize>| {
            indices.resize(indices.len().next_multiple_of(step), 0);
            indices.into_iter()
        };
        let ids = padded(tokens.iter().map(|token| token.id as usize).collect());
        let mask = cache.add(tokens, ids.len())?;
        let mask =
            if self.by_kernels { Mask::Kernel(mask) } else { Mask::Burn(to_tensor(mask, cache.slots, &self.device)) };
        let positions = padded(cache.tokens[first..].iter().map(|token| token.position).collect());
        let loud = self.loud.rows.rows(ids.clone(), &self.device).matmul(self.picker.clone());
        let mut hidden = self.words.rows.rows(ids, &self.device) + loud + self.positions.rows(positions, &self.device);

        let mut earlier = std::mem::take(&mut cache.keys_and_values).into_iter();
        for block in &self.blocks {
            let projected = block.projections.forward(block.attention_norm.forward(hidden.clone()), adapters);
            let [queries, mut keys, mut values] =
                [0, 1, 2].map(|part| projected.clone().narrow(1, part * WIDTH, WIDTH));
            if let Some([earlier_keys, earlier_values]) = earlier.next() {
                (keys, values) =
                    (Tensor::cat(vec![earlier_keys, keys], 0), Tensor::cat(vec![earlier_values, values], 0));
            }
            cache.keys_and_values.push([keys.clone(), values.clone()]);
            let mut attended = masked(&mask, HEADS, [queries, keys, values]);
            if cache.keys_and_values.len() == self.blocks.len() {
                let kept = self.indices(padded(predicting.to_vec()));
                (hidden, attended) = (hidden.select(0, kept.clone()), attended.select(0, kept));
            }
            hidden = hidden + block.mix.forward(attended, adapters);
            let expanded = block.expand.activated(block.norm.forward(hidden.clone()), adapters, Activation::TanhGelu);
            hidden = hidden + block.shrink.forward(expanded, adapters);
        }
        let hidden = self.norm.forward(hidden);
        let loud = hidden.clone().matmul(self.picker.clone().transpose());
        // No nibble stands for zero, so the word table must not meet the loud dimensions.
        let quiet = hidden - loud.clone().matmul(self.picker.clone());
        Ok(self.words.head.forward(quiet, adapters) + self.loud.head.forward(loud, adapters))
    }

    /// Reads `tokens`, and returns the log-probability of each of `wanted`, which follow tokens among them.
    /// It is normalized over the whole vocabulary, so that a token that has no rival in a grammar is still judged.
    pub fn log_probabilities(
        &self,
        cache: &mut Cache,
        tokens: &[Token],
        wanted: &[Token],
        adapters: &Trained,
    ) -> Result<Tensor<1>, ModelError> {
        let first = cache.len();
        let before = |token: &Token| token.after.expect("nothing predicts the first token") - first;
        let mut predicting: Vec<usize> = wanted.iter().map(before).collect();
        predicting.sort_unstable();
        predicting.dedup();
        let logits = self.logits(cache, tokens, &predicting, adapters)?;
        let [rows, words] = logits.dims();
        let picked =
            wanted.iter().map(|token| (predicting.partition_point(|&row| row < before(token)), token.id as usize));
        if !self.by_kernels {
            let picked = self.indices(picked.map(|(row, id)| row * words + id));
            return Ok(log_softmax(logits, 1).reshape([rows * words]).select(0, picked));
        }
        let logits = on_host(logits);
        let totals: Vec<f32> = logits.chunks(words).map(faultfinder_kernels::log_sum_exp).collect();
        let picked: Vec<f32> = picked.map(|(row, id)| logits[row * words + id] - totals[row]).collect();
        Ok(Tensor::from_data(picked.as_slice(), &self.device))
    }

    fn indices(&self, indices: impl Iterator<Item = usize>) -> Tensor<1, Int> {
        let indices: Vec<i32> = indices.map(|index| index as i32).collect();
        Tensor::from_data(TensorData::from(indices.as_slice()), &self.device)
    }
}
