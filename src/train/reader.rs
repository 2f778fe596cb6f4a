//! Fine-tunes the NLI model through low-rank adapters, and calibrates its probabilities.

use burn::tensor::Tensor;
use fastrand::Rng;

use super::{
    answers::Answered,
    descent::{Descent, Run, SHARDS, cross_entropy},
    examples::Corpus,
    syllabus::{Example, Form, draw},
};
use crate::{
    ModelError,
    neural::{Networks, Precision, deberta::CONFIDENCE, trained::Trained},
    understand::vector::{best_first, normalized},
};

const STEPS: usize = 1800;
const PAIRS_PER_SHARD: usize = 16;
const LEARNING_RATE: f64 = 1e-3;
/// Some labels are wrong, so none is taken as certain.
const LABEL_SMOOTHING: f32 = 0.02;

/// Returns the file of weights. `networks` must be as published.
pub async fn train_reader(
    networks: &Networks,
    corpus: &Corpus,
    answers: &[Answered],
    mut run: Run<'_>,
) -> Result<Vec<u8>, ModelError> {
    let (steps, device) = (run.steps.unwrap_or(STEPS), &networks.device);
    let mut random = Rng::with_seed(run.seed);
    let checks = draw(corpus, &corpus.held_out, &[], &mut random);
    let mut shards = Vec::new();
    while shards.len() < steps * SHARDS {
        let examples = draw(corpus, &corpus.taught, answers, &mut random);
        run.journal.note(&format!("An epoch of {} pairs", examples.len()));
        shards.extend(epoch(networks, &examples, &mut random)?);
    }

    let mut layout = networks.nli.adapter_layout();
    layout.retain(|(name, _)| name != CONFIDENCE);
    let descent = Descent { layout, start: None, device, steps, learning_rate: LEARNING_RATE, weight_decay: 0.01 };
    let mut weights = descent.minimize(&mut run, |weights, shard| {
        let inputs: Vec<&[u32]> = shards[shard].iter().map(|(tokens, _)| tokens.as_slice()).collect();
        let target = |label: usize| {
            [0, 1, 2].map(|each| f32::from(each == label) * (1.0 - LABEL_SMOOTHING) + LABEL_SMOOTHING / 3.0)
        };
        let targets = shards[shard].iter().flat_map(|&(_, label)| target(label)).collect();
        cross_entropy(networks.nli.forward(&inputs, weights), targets, device)
    })?;

    let confidence = calibrate(networks, &weights, &checks, &mut run).await?;
    weights.matrices.insert(CONFIDENCE.to_owned(), Tensor::full([1, 1], confidence, device));
    weights.save(run.base_sha256, Precision::Quantized)
}

type Shard = Vec<(Vec<u32>, usize)>;

/// Pairs of about one length share a shard, so that little of it is padding.
fn epoch(networks: &Networks, examples: &[Example], random: &mut Rng) -> Result<Vec<Shard>, ModelError> {
    let tokenized = examples.iter().map(|example| Ok((networks.tokenize(&example.pair)?, example.label as usize)));
    let mut tokenized: Shard = tokenized.collect::<Result<_, ModelError>>()?;
    if tokenized.len() < SHARDS * PAIRS_PER_SHARD {
        return Err(ModelError(format!("the examples give {} pairs, too few for one step", tokenized.len())));
    }
    tokenized.sort_by_cached_key(|(tokens, _)| tokens.len() * 100 + random.usize(..400));
    // A step's shards are alike too, so that no thread waits for another.
    let mut steps: Vec<_> = tokenized.chunks_exact(SHARDS * PAIRS_PER_SHARD).collect();
    random.shuffle(&mut steps);
    Ok(steps.into_iter().flat_map(|step| step.chunks(PAIRS_PER_SHARD)).map(<[_]>::to_vec).collect())
}

/// The factor on the logits that gives the held-out charts' labels the greatest likelihood.
async fn calibrate(
    networks: &Networks,
    weights: &Trained,
    checks: &[Example],
    run: &mut Run<'_>,
) -> Result<f32, ModelError> {
    let inputs = checks.iter().map(|example| networks.tokenize(&example.pair)).collect::<Result<Vec<_>, _>>()?;
    let logits = networks.in_batches(&inputs, |batch| networks.nli.forward(batch, weights)).await?;
    let probabilities =
        |row: &[f32], confidence: f32| normalized(row.iter().map(|logit| (confidence * logit).exp()).collect());
    let loss = |confidence: f32| -> f32 {
        checks
            .iter()
            .zip(&logits)
            .map(|(example, row)| -probabilities(row, confidence)[example.label as usize].ln())
            .sum()
    };
    let confidence =
        (20..=150).map(|percent| percent as f32 / 100.0).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(1.0);
    run.journal.note(&format!("Calibrated: the logits are multiplied by {confidence}"));

    for form in [Form::Answering, Form::Telling, Form::Asking] {
        let (mut count, mut right, mut sureness) = (0.0, 0.0, 0.0);
        for (example, row) in checks.iter().zip(&logits).filter(|(example, _)| example.form == form) {
            let best = best_first(row)[0];
            count += 1.0;
            right += f32::from(best == example.label as usize);
            sureness += probabilities(row, confidence)[best];
        }
        let (right, sureness) = (right / count, sureness / count);
        run.journal.note(&format!(
            "Held out, {form:?}: {count} pairs, {right:.3} right at a mean probability of {sureness:.3}"
        ));
    }
    Ok(confidence)
}
