//! Trains SA-FloNet's generator and its retriever on one loss: minus the logarithm of Σ p(z | history) p(reply | history, z).
//!
//! They take turns, since the retriever needs many cheap steps and the generator few dear ones.

use burn::tensor::{Tensor, TensorData, activation::log_softmax};
use fastrand::Rng;

use super::{
    descent::{Descent, Run, SHARDS, in_epochs},
    scorer::document_logits,
    transcripts::Turns,
};
use crate::networks::{Generator, Networks, Precision, gpt2::Cache, hred};
use faultfinder_engine::ModelError;

const GENERATOR_STEPS: usize = 200;
const GENERATOR_RATE: f64 = 2e-3;
const RETRIEVER_STEPS: usize = 60;
/// Any more, and a few charts' dialogs undo what it knew of others.
const RETRIEVER_RATE: f64 = 1e-4;
const RETRIEVER_TURNS_PER_SHARD: usize = 32;
/// The log-likelihood under a document that is not among the k.
const LEFT_OUT: f32 = -1e4;

/// Returns the file of GPT-2's adapters.
pub fn train_generator(generator: &Generator, turns: &Turns, mut run: Run<'_>) -> Result<Vec<u8>, ModelError> {
    let (model, steps) = (&generator.model, run.steps.unwrap_or(GENERATOR_STEPS));
    let order = in_epochs(&turns.turns, steps * SHARDS, &mut Rng::with_seed(run.seed));
    let device = &model.device;
    let descent = Descent {
        layout: model.adapter_layout(),
        start: None,
        device,
        steps,
        learning_rate: GENERATOR_RATE,
        weight_decay: 0.01,
    };
    let weights = descent.minimize(&mut run, |weights, shard| {
        let (turn, readings) = (order[shard], &order[shard].readings);
        let scores = model.log_probabilities(&mut Cache::default(), &readings.tokens, &readings.wanted, weights);
        let by_document =
            scores.expect("its texts were clipped").reshape([turn.documents.len(), readings.reply_length]).sum_dim(1);
        let priors = Tensor::<1>::from_data(turn.priors.as_slice(), device).log().unsqueeze();
        marginal_loss(by_document.transpose() + priors) / readings.reply_length as f32
    })?;
    weights.save(run.base_sha256, Precision::Quantized)
}

/// Returns the file of HRED's weights, which start from those of `networks`.
pub fn train_retriever(
    networks: &Networks,
    turns: &Turns,
    log_likelihoods: &[Vec<f32>],
    mut run: Run<'_>,
) -> Result<Vec<u8>, ModelError> {
    let mut by_chart = vec![Vec::new(); turns.charts.len()];
    for (turn, logs) in turns.turns.iter().zip(log_likelihoods).filter(|(turn, _)| turn.is_grounded) {
        by_chart[turn.chart].push((turn, logs));
    }
    by_chart.retain(|turns| !turns.is_empty());

    let (device, seed, steps) = (&networks.device, run.seed, run.steps.unwrap_or(RETRIEVER_STEPS));
    let start = Some(networks.encoder.recurrent.clone());
    let descent =
        Descent { layout: hred::layout(), start, device, steps, learning_rate: RETRIEVER_RATE, weight_decay: 0.1 };
    let weights = descent.minimize(&mut run, |weights, shard| {
        let mut random = Rng::with_seed(seed ^ (shard as u64) << 32);
        let batch = random.choose_multiple(&by_chart[shard % by_chart.len()], RETRIEVER_TURNS_PER_SHARD);
        let documents = &turns.documents[batch[0].0.chart];
        let mut likelihoods = vec![LEFT_OUT; batch.len() * documents.len()];
        for (row, (turn, logs)) in likelihoods.chunks_mut(documents.len()).zip(&batch) {
            turn.documents.iter().zip(*logs).for_each(|(&document, &log)| row[document] = log);
        }
        let histories: Vec<_> = batch.iter().map(|(turn, _)| turn.history.clone()).collect();
        let retrieved = log_softmax(document_logits(&histories, documents, weights, device), 1);
        marginal_loss(
            retrieved + Tensor::<2>::from_data(TensorData::new(likelihoods, [batch.len(), documents.len()]), device),
        )
    })?;
    weights.save(run.base_sha256, Precision::Quantized)
}

/// `joint` has a row of log-probabilities for each turn.
fn marginal_loss(joint: Tensor<2>) -> Tensor<1> {
    let top = joint.clone().max_dim(1).detach();
    -((joint - top.clone()).exp().sum_dim(1).log() + top).mean()
}
