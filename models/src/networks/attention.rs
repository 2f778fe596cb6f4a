//! Attention, by our kernel or by Burn. Queries, keys and values are `[tokens, width]`, all heads side by side.

use burn::tensor::{Tensor, activation::softmax};
use faultfinder_kernels::{Attention, Distances};

use super::{
    matrix::{on_host, to_tensor},
    tokens::{Batch, MAX_TOKENS},
};

/// Added to a score, this hides a token.
pub const HIDDEN: f32 = -1e9;
/// The tables of relative positions reach this far either way. The kernel reads a little past the longest input.
pub const FARTHEST: usize = MAX_TOKENS + 12;

/// DeBERTa's projections of relative positions: keys by falling distance, and queries by rising.
pub enum Positions {
    /// As [`Distances`] has them.
    Kernel([Vec<f32>; 2]),
    /// `[heads, distances, width / heads]`.
    Burn([Tensor<3>; 2]),
}

impl Positions {
    /// Both have a row for each distance from `-FARTHEST` to `FARTHEST`.
    pub fn new(keys: Tensor<2>, queries: Tensor<2>, heads: usize, by_kernel: bool) -> Self {
        let tables = [keys.flip([0]), queries];
        match by_kernel {
            true => Self::Kernel(tables.map(|table| on_host(table.transpose()))),
            false => Self::Burn(tables.map(|table| by_head(table, heads, 2 * FARTHEST + 1))),
        }
    }
}

/// Each token sees its own input.
pub fn within_inputs(
    batch: &Batch,
    heads: usize,
    projected: [Tensor<2>; 3],
    positions: Option<&Positions>,
) -> Tensor<2> {
    let width = projected[0].dims()[1];
    let scale = ((width / heads * if positions.is_some() { 3 } else { 1 }) as f32).sqrt().recip();
    let Some(length) = batch.padded_length else {
        let distances = match positions {
            Some(Positions::Kernel([keys, queries])) => Some(Distances { zero: FARTHEST, keys, queries }),
            _ => None,
        };
        let sight = faultfinder_kernels::Sight::Inputs(&batch.lengths, distances);
        return by_kernel(Attention { heads, width, scale, sight }, projected);
    };
    let [queries, keys, values] = projected.map(|each| by_head(each, heads, length));
    let mut scores = queries.clone().matmul(keys.clone().transpose());
    if let Some(Positions::Burn([position_keys, position_queries])) = positions {
        scores =
            scores + against_distances(queries, position_keys) + against_distances(keys, position_queries).transpose();
    }
    mixed(scores * scale + batch.attention_mask(heads), values, heads)
}

/// What each query may see of the keys: zero or [`HIDDEN`] for each.
pub enum Mask {
    Kernel(Vec<f32>),
    Burn(Tensor<2>),
}

pub fn masked(mask: &Mask, heads: usize, projected: [Tensor<2>; 3]) -> Tensor<2> {
    let width = projected[0].dims()[1];
    let scale = ((width / heads) as f32).sqrt().recip();
    match mask {
        Mask::Kernel(mask) => {
            by_kernel(Attention { heads, width, scale, sight: faultfinder_kernels::Sight::Masked(mask) }, projected)
        }
        Mask::Burn(mask) => {
            let [queries, keys, values] = projected.map(|each| by_head(each.clone(), heads, each.dims()[0]));
            mixed(queries.matmul(keys.transpose()) * scale + mask.clone().unsqueeze(), values, heads)
        }
    }
}

fn by_kernel(attention: Attention, projected: [Tensor<2>; 3]) -> Tensor<2> {
    let device = projected[0].device();
    let [queries, keys, values] = projected.map(on_host);
    to_tensor(attention.forward(&queries, &keys, &values), attention.width, &device)
}

/// `[heads * inputs, length, width / heads]`, one head after another.
fn by_head(projected: Tensor<2>, heads: usize, length: usize) -> Tensor<3> {
    let [tokens, width] = projected.dims();
    let by_head = projected.reshape([tokens, heads, width / heads]).swap_dims(0, 1);
    by_head.reshape([heads * tokens / length, length, width / heads])
}

fn mixed(scores: Tensor<3>, values: Tensor<3>, heads: usize) -> Tensor<2> {
    let attended = softmax(scores, 2).matmul(values);
    let [groups, length, depth] = attended.dims();
    let tokens = groups / heads * length;
    attended.reshape([heads, tokens, depth]).swap_dims(0, 1).reshape([tokens, heads * depth])
}

/// For each head of each input, `result[i][j]` is `content[i] · distances[head][FARTHEST + j - i]`.
fn against_distances(content: Tensor<3>, distances: &Tensor<3>) -> Tensor<3> {
    let ([groups, tokens, width], [heads, ..]) = (content.dims(), distances.dims());
    let span = 2 * tokens;
    let by_head = content.reshape([heads, groups / heads * tokens, width]);
    let scores = by_head.matmul(distances.clone().narrow(1, FARTHEST - tokens, span).transpose());
    // Reading the rows back one column narrower shifts each by one more, which saves a gather.
    scores
        .reshape([groups, tokens * span])
        .narrow(1, tokens, tokens * (span - 1))
        .reshape([groups, tokens, span - 1])
        .narrow(2, 0, tokens)
}
