//! The transformer parts that the models share. Activations are `[tokens, width]`, one input after another.

use burn::tensor::{Tensor, module::layer_norm};

use super::{
    attention::{Positions, within_inputs},
    linear::{Activation, Linear},
    matrix::{on_host, to_tensor},
    pack::Pack,
    tokens::Batch,
    trained::{Layout, Trained},
};
use faultfinder_engine::ModelError;

/// Of the sentence encoder, and of the small NLI model.
pub const WIDTH: usize = 384;

pub fn unit_rows(rows: Tensor<2>) -> Tensor<2> {
    rows.clone() / rows.square().sum_dim(1).sqrt()
}

pub struct Norm {
    gain_and_bias: Affine,
    epsilon: f64,
}

enum Affine {
    Kernel([Vec<f32>; 2]),
    Burn([Tensor<1>; 2]),
}

impl Norm {
    pub fn load(pack: &Pack, name: &str, width: usize, epsilon: f64) -> Result<Self, ModelError> {
        let vector = |part| pack.vector(&format!("{name}.{part}"), width);
        let vectors = [vector("weight")?, vector("bias")?];
        let gain_and_bias = match pack.uses_kernels() {
            true => Affine::Kernel(vectors),
            false => Affine::Burn(vectors.map(|vector| Tensor::from_data(vector.as_slice(), pack.device))),
        };
        Ok(Self { gain_and_bias, epsilon })
    }

    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        match &self.gain_and_bias {
            Affine::Kernel([gain, bias]) => {
                let (device, mut rows) = (input.device(), on_host(input));
                faultfinder_kernels::normalize(&mut rows, gain, bias, self.epsilon as f32);
                to_tensor(rows, gain.len(), &device)
            }
            Affine::Burn([gain, bias]) => layer_norm(input, gain.clone(), Some(bias.clone()), self.epsilon),
        }
    }
}

/// What sets one encoder's blocks apart from another's.
pub struct BlockShape {
    pub width: usize,
    pub heads: usize,
    pub epsilon: f64,
    /// Follows "query", "key" and "value" in the weights' names.
    pub projection_suffix: &'static str,
}

impl BlockShape {
    pub fn norm(&self, pack: &Pack, parent: &str) -> Result<Norm, ModelError> {
        Norm::load(pack, &format!("{parent}.LayerNorm"), self.width, self.epsilon)
    }
}

/// Self-attention and a feed-forward network, each followed by a norm.
pub struct Block {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    /// Neither inputs nor adapters change them.
    positions: Option<Positions>,
    mix: Linear,
    mix_norm: Norm,
    expand: Linear,
    shrink: Linear,
    shrink_norm: Norm,
}

impl Block {
    /// `distances` embeds the relative positions, in a model that has them.
    pub fn load(
        pack: &Pack,
        name: &str,
        shape: &BlockShape,
        distances: Option<&Tensor<2>>,
    ) -> Result<Self, ModelError> {
        let linear = |part: &str| Linear::load(pack, &format!("{name}.{part}"));
        let projection = |part| linear(&format!("attention.self.{part}{}", shape.projection_suffix));
        let (query, key) = (projection("query")?, projection("key")?);
        let positions = distances.map(|distances| {
            let [keys, queries] = [&key, &query].map(|each| each.forward(distances.clone(), &Trained::default()));
            Positions::new(keys, queries, shape.heads, pack.uses_kernels())
        });
        Ok(Self {
            heads: shape.heads,
            query,
            key,
            value: projection("value")?,
            positions,
            mix: linear("attention.output.dense")?,
            mix_norm: shape.norm(pack, &format!("{name}.attention.output"))?,
            expand: linear("intermediate.dense")?,
            shrink: linear("output.dense")?,
            shrink_norm: shape.norm(pack, &format!("{name}.output"))?,
        })
    }

    pub fn adapter_layout(&self, rank: usize) -> Layout {
        let linears = [&self.query, &self.key, &self.value, &self.mix, &self.expand, &self.shrink];
        linears.iter().flat_map(|linear| linear.adapter_layout(rank)).collect()
    }

    pub fn forward(&self, input: Tensor<2>, batch: &Batch, adapters: &Trained) -> Tensor<2> {
        let attended = self.attend(&input, batch, adapters);
        self.finish(input, attended, adapters)
    }

    /// The same for each input's first token alone, which is all that a classifier reads of the last block.
    pub fn first_tokens(&self, input: Tensor<2>, batch: &Batch, adapters: &Trained) -> Tensor<2> {
        let attended = self.attend(&input, batch, adapters);
        self.finish(batch.first_tokens(input), batch.first_tokens(attended), adapters)
    }

    fn attend(&self, input: &Tensor<2>, batch: &Batch, adapters: &Trained) -> Tensor<2> {
        let projected = [&self.query, &self.key, &self.value].map(|each| each.forward(input.clone(), adapters));
        within_inputs(batch, self.heads, projected, self.positions.as_ref())
    }

    fn finish(&self, input: Tensor<2>, attended: Tensor<2>, adapters: &Trained) -> Tensor<2> {
        let mixed = self.mix_norm.forward(self.mix.forward(attended, adapters) + input);
        let expanded = self.expand.activated(mixed.clone(), adapters, Activation::Gelu);
        self.shrink_norm.forward(self.shrink.forward(expanded, adapters) + mixed)
    }
}
