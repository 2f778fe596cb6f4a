//! Fine-tunes an NLI model through low-rank adapters, and calibrates its probabilities.

use burn::tensor::Tensor;
use fastrand::Rng;
use faultfinder_engine::{
    Entailment, ModelError, Pair,
    interpret::vector::{best_first, normalized},
};

use super::{
    answers::{Answered, Label},
    descent::{Descent, Run, SHARDS, cross_entropy, in_shards},
    examples::Corpus,
    owners::{OwnerLine, split},
    syllabus::{Example, Form, draw, draw_owners},
};
use crate::networks::{
    LargerReader, Networks, Precision,
    deberta::{CONFIDENCE, Deberta},
    trained::Trained,
};

/// Some labels are wrong, so none is taken as certain.
const LABEL_SMOOTHING: f32 = 0.02;

pub struct ReaderData<'a> {
    pub corpus: &'a Corpus,
    pub answers: &'a [Answered],
    pub owners: &'a [OwnerLine],
}

/// What sets one run apart from another.
struct Course<'a> {
    nli: &'a Deberta,
    start: Option<Trained>,
    steps: usize,
    pairs_per_shard: usize,
    learning_rate: f64,
    /// The example as this reader is asked it, or `None` if it never is.
    worded: fn(&Example) -> Option<&Pair>,
    /// With this, an epoch is all the owners' examples and this many of the others. Without, it is all the others.
    beside_owners: Option<usize>,
    /// How many more of the others it then has on what a message tells. Most of those teach that it tells nothing.
    more_telling: usize,
    /// A teacher's verdicts, which every epoch has too.
    distilled: &'a [(Pair, Entailment)],
}

/// The probabilities that a label stands for, in the order of the model's outputs.
fn smoothed(label: Label) -> [f32; 3] {
    [0, 1, 2].map(|each| f32::from(each == label as usize) * (1.0 - LABEL_SMOOTHING) + LABEL_SMOOTHING / 3.0)
}

fn for_small(example: &Example) -> Option<&Pair> {
    (example.form != Form::Covering).then_some(&example.query.small)
}

fn for_larger(example: &Example) -> Option<&Pair> {
    (example.form != Form::Asking).then_some(&example.query.larger)
}

/// The small reader's file of weights. With `start`, such a file, it goes on from there with the owners' examples.
/// `networks` must be as published.
pub async fn train_reader(
    networks: &Networks,
    data: &ReaderData<'_>,
    start: Option<&[u8]>,
    distilled: &[(Pair, Entailment)],
    run: Run<'_>,
) -> Result<Vec<u8>, ModelError> {
    let nli = &networks.small.nli;
    let first = Course {
        nli,
        start: None,
        steps: 1800,
        pairs_per_shard: 16,
        learning_rate: 1e-3,
        worded: for_small,
        beside_owners: None,
        more_telling: 0,
        distilled,
    };
    let Some(start) = start else { return first.train(data, run).await };
    Course { steps: 440, beside_owners: Some(6500), ..first }.starting_from(start, &run)?.train(data, run).await
}

/// The larger reader's file of weights. With `start`, such a file, it goes on from there in longer strides.
/// `reader` must be as published.
pub async fn train_larger(
    reader: &LargerReader,
    data: &ReaderData<'_>,
    start: Option<&[u8]>,
    run: Run<'_>,
) -> Result<Vec<u8>, ModelError> {
    let first = Course {
        nli: &reader.nli,
        start: None,
        steps: 500,
        pairs_per_shard: 12,
        learning_rate: 8e-4,
        worded: for_larger,
        beside_owners: Some(1200),
        more_telling: 3600,
        distilled: &[],
    };
    let Some(start) = start else { return first.train(data, run).await };
    Course { steps: 400, learning_rate: 1.3e-3, ..first }.starting_from(start, &run)?.train(data, run).await
}

impl Course<'_> {
    fn starting_from(self, file: &[u8], run: &Run) -> Result<Self, ModelError> {
        let mut start = Trained::load(file, run.base_sha256, &self.nli.adapter_layout(), &self.nli.device)?;
        // It is fitted anew at the end.
        start.matrices.remove(CONFIDENCE);
        Ok(Self { start: Some(start), ..self })
    }

    async fn train(&self, data: &ReaderData<'_>, mut run: Run<'_>) -> Result<Vec<u8>, ModelError> {
        let (steps, device, mut random) = (run.steps.unwrap_or(self.steps), &self.nli.device, Rng::with_seed(run.seed));
        let ([taught, held_out], corpus) = (split(data.owners), data.corpus);
        let checks = match self.beside_owners {
            Some(_) => draw_owners(corpus, &held_out, &mut random),
            None => draw(corpus, &corpus.held_out, &[], &mut random),
        };
        let mut shards = Vec::new();
        while shards.len() < steps * SHARDS {
            let mut examples = draw(corpus, &corpus.taught, data.answers, &mut random);
            if let Some(others) = self.beside_owners {
                random.shuffle(&mut examples);
                let rest = examples.split_off(others.min(examples.len()));
                examples.extend(rest.into_iter().filter(|each| each.form == Form::Telling).take(self.more_telling));
                examples.extend(draw_owners(corpus, &taught, &mut random));
            }
            let labelled = self.tokenized(&examples)?.into_iter().map(|(tokens, each)| (tokens, smoothed(each.label)));
            let mut labelled: Vec<_> = labelled.collect();
            for (pair, verdict) in self.distilled {
                labelled.push((self.nli.tokenize(pair)?, [verdict.contradiction, verdict.entailment, verdict.neutral]));
            }
            run.journal.note(&format!("An epoch of {} pairs", labelled.len()));
            shards.extend(in_shards(labelled, self.pairs_per_shard * run.batch, &mut random)?);
        }

        let mut layout = self.nli.adapter_layout();
        layout.retain(|(name, _)| name != CONFIDENCE);
        let (start, learning_rate) = (self.start.clone(), self.learning_rate);
        let descent = Descent { layout, start, device, steps, learning_rate, weight_decay: 0.01 };
        let nli = self.nli;
        let mut weights = descent.minimize(&mut run, |weights, shard| {
            let inputs: Vec<&[u32]> = shards[shard].iter().map(|(tokens, _)| tokens.as_slice()).collect();
            let targets = shards[shard].iter().flat_map(|&(_, target)| target).collect();
            cross_entropy(nli.forward(&inputs, weights), targets, device)
        })?;

        if let Some(start) = self.start.as_ref().filter(|_| run.ends_halfway) {
            let mean = |(name, own): (String, Tensor<2>)| (name.clone(), (own + start.matrices[&name].clone()) / 2.0);
            weights = weights.matrices.into_iter().map(mean).collect();
        }
        let confidence = self.calibrate(&weights, &checks, &mut run).await?;
        weights.matrices.insert(CONFIDENCE.to_owned(), Tensor::full([1, 1], confidence, device));
        weights.save(run.base_sha256, Precision::Quantized)
    }

    fn tokenized<'a>(&self, examples: &'a [Example]) -> Result<Vec<(Vec<u32>, &'a Example)>, ModelError> {
        let asked = examples.iter().filter_map(|example| Some(((self.worded)(example)?, example)));
        asked.map(|(pair, example)| Ok((self.nli.tokenize(pair)?, example))).collect()
    }

    /// The factor on the logits that gives the held-out labels the greatest likelihood.
    async fn calibrate(&self, weights: &Trained, checks: &[Example], run: &mut Run<'_>) -> Result<f32, ModelError> {
        let (inputs, checks): (Vec<_>, Vec<_>) = self.tokenized(checks)?.into_iter().unzip();
        let logits = self.nli.in_batches(&inputs, |batch| self.nli.forward(batch, weights)).await?;
        let probabilities =
            |row: &[f32], confidence: f32| normalized(row.iter().map(|logit| (confidence * logit).exp()).collect());
        let loss = |confidence: f32| -> f32 {
            let judged = checks.iter().zip(&logits);
            judged.map(|(example, row)| -probabilities(row, confidence)[example.label as usize].ln()).sum()
        };
        let factors = (20..=150).map(|percent| percent as f32 / 100.0);
        let confidence = factors.min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(1.0);
        run.journal.note(&format!("Calibrated: the logits are multiplied by {confidence}"));

        let forms = [Form::Answering, Form::Telling, Form::Asking, Form::Covering];
        for form in forms.into_iter().filter(|&form| checks.iter().any(|example| example.form == form)) {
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
}
