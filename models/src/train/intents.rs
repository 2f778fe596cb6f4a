//! Trains the intent model: adapters on the small NLI model, and a head with an output for each intent.

use burn::tensor::{Tensor, TensorData, activation::log_sigmoid};
use fastrand::Rng;
use faultfinder_engine::{
    ModelError, Models, Pair,
    chart::Node,
    interpret::{
        Intent,
        english::{dangers, label, shape, statement::yes_claim, words::sentences},
        intent::Setting,
    },
};
use serde::Deserialize;

use super::{
    answers::Label,
    descent::{Descent, Run, SHARDS, in_shards},
    examples::Meaning,
    owners::{OwnerLine, split},
    reader::ReaderData,
    syllabus::mistyped,
};
use crate::networks::{Networks, Precision, intents, trained::Trained};

const STEPS: usize = 1300;
const TEXTS_PER_SHARD: usize = 16;
const LEARNING_RATE: f64 = 2e-3;
/// How many messages an epoch borrows from the readers' examples, to show what plain answers and complaints look like.
const BORROWED: usize = 2600;
/// Each intent is rare, so missing it counts this many times as much as finding it where it isn't.
const COST_OF_A_MISS: f32 = 3.0;
/// This share of the questions, doubts and objections is also shown after a step or after the advice.
const MOVED: f32 = 0.3;
/// What a message does that was written for another setting is anyone's guess, as far as these go.
const BOUND_TO_SETTING: [Intent; 8] = [
    Intent::Pending,
    Intent::Unable,
    Intent::NotFixed,
    Intent::Unsure,
    Intent::Disagrees,
    Intent::Corrects,
    Intent::Objects,
    Intent::OtherProblem,
];

/// Messages that all do the same things.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IntentLine {
    /// Without it, they mean the same anywhere.
    at: Option<At>,
    /// The step that they follow.
    prompt: Option<String>,
    intents: Vec<Intent>,
    /// Only their dangers were labelled.
    #[serde(default)]
    dangers_only: bool,
    texts: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum At {
    Start,
    Question,
    Confirmation,
    Step,
    Advice,
}

/// A message before it is given a setting.
struct Labelled<'a> {
    text: &'a str,
    at: Option<At>,
    prompt: Option<&'a str>,
    holds: Vec<Intent>,
    /// Its source doesn't say whether these hold, so they aren't trained on it.
    unknown: Vec<Intent>,
}

struct Example {
    pair: Pair,
    embedding: Vec<f32>,
    /// For each intent, whether it holds, if that is known.
    targets: Vec<Option<bool>>,
}

/// Returns the file of weights. With `start`, such a file, it goes on from there. `networks` must be as published.
/// `encoder` is the same, on the faster kernels.
pub async fn train_intents(
    networks: &Networks,
    encoder: &impl Models,
    lines: &[IntentLine],
    data: &ReaderData<'_>,
    start: Option<&[u8]>,
    mut run: Run<'_>,
) -> Result<Vec<u8>, ModelError> {
    let (steps, device, mut random) = (run.steps.unwrap_or(STEPS), &networks.device, Rng::with_seed(run.seed));
    let [taught, held_out] = split(lines.iter().flat_map(IntentLine::messages));
    let borrowed = data.borrowed();
    let prompts: Vec<&str> = lines.iter().filter_map(|line| line.prompt.as_deref()).collect();
    let examples = async |messages: Vec<&Labelled>, random: &mut Rng| {
        let (pairs, targets): (Vec<_>, Vec<_>) = messages.iter().map(|each| each.placed(&prompts, random)).unzip();
        let embeddings = encoder.embed(&Vec::from_iter(pairs.iter().map(|pair: &Pair| pair.premise.clone()))).await?;
        let all = pairs.into_iter().zip(embeddings).zip(targets);
        all.map(|((pair, embedding), targets)| {
            Ok((networks.small.nli.tokenize(&pair)?, Example { pair, embedding, targets }))
        })
        .collect::<Result<Vec<_>, ModelError>>()
    };
    let checks = examples(held_out.iter().collect(), &mut random).await?;
    let mut shards = Vec::new();
    while shards.len() < steps * SHARDS {
        let messages: Vec<&Labelled> = taught.iter().chain(random.choose_multiple(&borrowed, BORROWED)).collect();
        run.journal.note(&format!("An epoch of {} messages", messages.len()));
        shards.extend(in_shards(examples(messages, &mut random).await?, TEXTS_PER_SHARD * run.batch, &mut random)?);
    }

    let logits = |shard: &[(Vec<u32>, Example)], weights: &_| {
        let inputs: Vec<&[u32]> = shard.iter().map(|(tokens, _)| tokens.as_slice()).collect();
        let embeddings = shard.iter().flat_map(|(_, example)| example.embedding.iter().copied()).collect();
        intents::forward(&networks.small.nli, &inputs, embeddings, weights)
    };
    let layout = intents::layout(&networks.small.nli);
    let start = start.map(|file| Trained::load(file, run.base_sha256, &layout, device)).transpose()?;
    let descent = Descent { layout, start, device, steps, learning_rate: LEARNING_RATE, weight_decay: 0.01 };
    let weights = descent.minimize(&mut run, |weights, shard| {
        let shard = &shards[shard];
        let where_it = |holds: bool| {
            let marks =
                shard.iter().flat_map(|(_, example)| &example.targets).map(|&each| f32::from(each == Some(holds)));
            Tensor::<2>::from_data(TensorData::new(marks.collect(), [shard.len(), Intent::COUNT]), device)
        };
        let logits = logits(shard, weights);
        -(log_sigmoid(logits.clone()) * where_it(true) * COST_OF_A_MISS + log_sigmoid(-logits) * where_it(false)).sum()
            / shard.len() as f32
    })?;

    let mut found: Vec<f32> = Vec::new();
    for shard in checks.chunks(TEXTS_PER_SHARD) {
        found.extend(logits(shard, &weights).into_data().iter::<f32>());
    }
    report(&checks, &found, &mut run);
    weights.save(run.base_sha256, Precision::Quantized)
}

fn report(checks: &[(Vec<u32>, Example)], logits: &[f32], run: &mut Run) {
    let (mut right, mut missed, mut needless) = (0, 0, 0);
    for ((_, example), row) in checks.iter().zip(logits.chunks(Intent::COUNT)) {
        for ((intent, target), &logit) in Intent::all().zip(&example.targets).zip(row) {
            match (*target, logit > 0.0) {
                (Some(true), true) => right += 1,
                (Some(true), false) => missed += 1,
                (Some(false), true) => needless += 1,
                _ => continue,
            }
            if *target != Some(logit > 0.0) {
                run.journal.note(&format!("Held out, {intent:?} is wrong on {:?}", example.pair.premise));
            }
        }
    }
    let count = checks.len();
    run.journal
        .note(&format!("Held out, {count} messages: {right} intents found, {missed} missed, {needless} needless"));
}

impl IntentLine {
    fn messages(&self) -> impl Iterator<Item = Labelled<'_>> {
        let (at, prompt) = (self.at, self.prompt.as_deref());
        let is_unknown = |intent: &Intent| self.dangers_only && !matches!(intent, Intent::Reports(_));
        self.texts.iter().map(move |text| Labelled {
            text,
            at,
            prompt,
            holds: self.intents.clone(),
            unknown: Intent::all().filter(is_unknown).collect(),
        })
    }
}

impl<'a> Labelled<'a> {
    /// A message from the readers' examples. Nobody labelled its intents, so those that it may well have are unknown.
    fn borrowed(text: &'a str, at: At, node: Option<&Node>, may_be: &[Intent]) -> Self {
        let mut unknown = [may_be, &[Intent::Fixed, Intent::NotFixed]].concat();
        if sentences(text).any(shape::is_question) {
            unknown.push(Intent::Asks);
        }
        let asked_about = node.map(yes_claim).unwrap_or_default();
        if [text, &asked_about].iter().any(|each| !dangers::named_in(each).is_empty()) {
            unknown.extend(Intent::all().filter(|intent| matches!(intent, Intent::Reports(_))));
        }
        Self { text, at: Some(at), prompt: None, holds: Vec::new(), unknown }
    }

    fn answer(text: &'a str, node: &Node, option: Option<usize>) -> Self {
        let is_way_out = |label: &str| label::is_for_the_rest(label) || label::is_for_the_unsure(label);
        let may_be: &[Intent] = match option {
            Some(option) if !is_way_out(&node.branches[option].label) => &[],
            _ => &[Intent::Unsure, Intent::NoneFits],
        };
        Self::borrowed(text, At::Question, Some(node), may_be)
    }

    /// The model's input, and its targets there.
    fn placed(&self, prompts: &[&str], random: &mut Rng) -> (Pair, Vec<Option<bool>>) {
        let travels = |intent: &Intent| *intent == Intent::Asks || BOUND_TO_SETTING[3..].contains(intent);
        let (mut holds, mut unknown) = (self.holds.clone(), self.unknown.clone());
        let at = match self.at {
            None => [At::Start, At::Start, At::Question, At::Question, At::Step, At::Advice, At::Confirmation]
                [random.usize(..7)],
            Some(At::Question) if holds.is_empty() && random.f32() < MOVED / 2.0 => {
                holds.extend(
                    shape::leading_answer(self.text).map(|yes| if yes { Intent::Agrees } else { Intent::Disagrees }),
                );
                At::Confirmation
            }
            Some(At::Question) if !holds.is_empty() && holds.iter().all(travels) && random.f32() < MOVED => {
                [At::Step, At::Advice][random.usize(..2)]
            }
            Some(at) => at,
        };
        if self.at != Some(at) && (at != At::Confirmation || self.at.is_none()) {
            unknown.extend(BOUND_TO_SETTING);
        }
        let setting = match at {
            At::Start => Setting::Start,
            At::Question => Setting::Question,
            At::Confirmation => Setting::Confirmation,
            At::Step => Setting::Step(self.prompt.or(random.choice(prompts).copied()).unwrap_or_default()),
            At::Advice => Setting::Advice,
        };
        let target = |intent| {
            let is_known = holds.contains(&intent) || !unknown.contains(&intent);
            (is_known && setting.allows(intent)).then(|| holds.contains(&intent))
        };
        (setting.with(&mistyped(self.text, random)), Intent::all().map(target).collect())
    }
}

impl ReaderData<'_> {
    fn borrowed(&self) -> Vec<Labelled<'_>> {
        let opening = |text| Labelled::borrowed(text, At::Start, None, &[Intent::Unsure]);
        let mut all = Vec::new();
        for lesson in &self.corpus.taught {
            all.extend(lesson.openings.iter().map(|each| opening(&each.text)));
            // Owners' words count for more than these tidy ones.
            all.extend(lesson.replies.iter().step_by(4).map(|reply| {
                let node = &lesson.chart.nodes[reply.node];
                match reply.meaning {
                    Meaning::Option(option) => Labelled::answer(&reply.text, node, Some(option)),
                    Meaning::NoAnswer => Labelled::answer(&reply.text, node, None),
                    _ if shape::sounds_unsure(&reply.text) => Labelled::answer(&reply.text, node, None),
                    _ => Labelled { holds: vec![Intent::Asks], ..Labelled::answer(&reply.text, node, None) },
                }
            }));
        }
        for line in self.owners {
            if let Some((node, replies)) = line.replies() {
                all.extend(replies.into_iter().map(|(text, option)| Labelled::answer(text, &node, option)));
            } else if let OwnerLine::Guide { covers, beside, .. } = line {
                all.extend(covers.iter().chain(beside).map(|text| opening(text)));
            }
        }
        let answers = self.answers.iter().filter(|row| row.troubleshoots && row.label != Label::Neutral);
        all.extend(answers.map(|row| Labelled::borrowed(&row.answer, At::Question, None, &[])));
        all
    }
}
