//! The intent model: the small NLI model with adapters of its own, and a head with an output for each intent.
//!
//! The head also reads the sentence encoder's embedding. That knows subjects well, and the NLI model knows negation.

use burn::tensor::Tensor;
use faultfinder_engine::interpret::Intent;

use super::{
    deberta::{BLOCKS, Deberta},
    layers::{WIDTH, unit_rows},
    matrix::to_tensor,
    trained::{Layout, Trained},
};

const HEAD: &str = "head";
/// The lengths that the head's two inputs get, so that it learns about as fast as the adapters.
const LENGTHS: [f32; 2] = [14.0, 6.0];
/// Most intents are absent from most messages, so an untrained head starts out saying so.
const PRIOR_LOG_ODDS: f32 = -3.5;

pub fn layout(nli: &Deberta) -> Layout {
    nli.block_adapters(BLOCKS).chain([(HEAD.to_owned(), [Intent::COUNT, 2 * WIDTH])]).collect()
}

/// A row of log-odds for each input. `embeddings` has theirs, one after another. `weights` must have [`layout`].
pub fn forward(nli: &Deberta, inputs: &[&[u32]], embeddings: Vec<f32>, weights: &Trained) -> Tensor<2> {
    let read = unit_rows(nli.token_sums(inputs, weights));
    let embeddings = to_tensor(embeddings, WIDTH, &nli.device);
    let head = weights.get(HEAD).expect("the layout has it").transpose();
    let [for_read, for_embedding] = [0, WIDTH].map(|first| head.clone().narrow(0, first, WIDTH));
    read.matmul(for_read) * LENGTHS[0] + embeddings.matmul(for_embedding) * LENGTHS[1] + PRIOR_LOG_ODDS
}
