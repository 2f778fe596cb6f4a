//! Fine-tunes GPT-2's adapters on preferred wordings.

use fastrand::Rng;
use serde::Deserialize;

use super::descent::{Descent, Run, SHARDS, in_epochs};
use crate::networks::{
    Generator, Precision,
    gpt2::{Cache, POSITIONS},
};
use faultfinder_engine::{
    ModelError,
    respond::{END, LanguageModel, Token},
};

const STEPS: usize = 450;
const EXAMPLES_PER_SHARD: usize = 3;
const LEARNING_RATE: f64 = 2e-3;

#[derive(Deserialize)]
struct Line {
    prompt: String,
    reply: String,
}

/// Returns the file of weights. `source` has a prompt and its reply on each line, and `file` names it in errors.
pub fn train_wording(generator: &Generator, file: &str, source: &str, mut run: Run<'_>) -> Result<Vec<u8>, ModelError> {
    let example = |line: &str| -> Result<_, Box<dyn std::error::Error>> {
        let Line { prompt, reply } = serde_json::from_str(line)?;
        let space = if reply.is_empty() { "" } else { " " };
        let [prompt, reply] = [generator.tokenize(&prompt)?, generator.tokenize(&format!("{space}{reply}{END}"))?];
        match !prompt.is_empty() && prompt.len() + reply.len() <= POSITIONS {
            true => Ok((prompt.len(), [prompt, reply].concat())),
            false => Err(format!("the prompt must not be empty, nor exceed {POSITIONS} tokens with its reply").into()),
        }
    };
    let lines = source.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let examples =
        lines.map(|(line, number)| example(line).map_err(|cause| ModelError(format!("{file}:{number}: {cause}"))));
    let examples: Vec<_> = examples.collect::<Result<_, _>>()?;
    if examples.is_empty() {
        return Err(ModelError(format!("{file} holds no examples")));
    }

    let (model, steps) = (&generator.model, run.steps.unwrap_or(STEPS));
    let order = in_epochs(&examples, steps * SHARDS * EXAMPLES_PER_SHARD, &mut Rng::with_seed(run.seed));
    let descent = Descent {
        layout: model.adapter_layout(),
        start: None,
        device: &model.device,
        steps,
        learning_rate: LEARNING_RATE,
        weight_decay: 0.01,
    };
    let weights = descent.minimize(&mut run, |weights, shard| {
        let (mut tokens, mut wanted) = (Vec::new(), Vec::new());
        for (prompt_length, ids) in &order[shard * EXAMPLES_PER_SHARD..][..EXAMPLES_PER_SHARD] {
            let chain = Token::chain(ids, None, tokens.len());
            wanted.extend(&chain[*prompt_length..]);
            tokens.extend(&chain[..chain.len() - 1]);
        }
        let scores = model.log_probabilities(&mut Cache::default(), &tokens, &wanted, weights);
        // Not the mean of the tokens: the choices lie in a few of them, however long the reply is.
        -scores.expect("the lengths were checked").sum() / EXAMPLES_PER_SHARD as f32
    })?;
    weights.save(run.base_sha256, Precision::Quantized)
}
