//! Trains the router: adapters on the encoder that move a first message near the texts of the chart that covers it.
//!
//! The charts' texts keep their plain embeddings. So the router has no list of charts, and serves a vendor's too.

use std::ops::Range;

use burn::tensor::Tensor;
use fastrand::Rng;
use faultfinder_engine::{
    Chart, Embedding, ModelError, Models,
    interpret::{
        embeddings::Embeddings,
        pairs::guide,
        route::{EVEN_SIMILARITY, SHARPNESS, fit, landmarks, routing_texts},
        vector::best_first,
    },
};
use serde::Deserialize;

use super::{
    descent::{Descent, Run, SHARDS, in_shards},
    owners::{OwnerLine, split},
    reader::ReaderData,
    syllabus::mistyped,
};
use crate::networks::{Networks, Precision, layers::WIDTH, matrix::to_tensor, trained::Trained};

const STEPS: usize = 1500;
const TEXTS_PER_SHARD: usize = 16;
const LEARNING_RATE: f64 = 2e-3;
/// This share of the messages is shown without its own charts, so that the nearest other one doesn't pass for it.
const WITHOUT_OWN: f32 = 0.15;
/// The loss for each unit of similarity to the plain embedding that is lost. It keeps what the encoder knows of other subjects.
const COST_OF_STRAYING: f32 = 1.0;
/// The larger reader sees each message with this many wrong charts, the nearest ones.
const RIVALS: usize = 2;

/// First messages on the bundled charts.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a line with \"texts\", and \"fits\" or \"category\"")]
pub enum RouteLine {
    /// Any of these charts is right. With none, the messages are beyond the library.
    Fitting { fits: Vec<String>, texts: Vec<String> },
    /// The messages name no symptom, so all charts of the category are as likely.
    Vague { category: String, texts: Vec<String> },
}

/// A first message. Charts are numbered as in [`Atlas::charts`].
struct Labelled<'a> {
    text: &'a str,
    /// The charts that it chooses from.
    among: Range<usize>,
    fits: Vec<usize>,
    is_vague: bool,
}

/// For each of some charts, its landmarks and the share that each of them has in it.
type Shares = Vec<(Range<usize>, f32)>;

struct Example {
    embedding: Embedding,
    offered: Shares,
    fitting: Shares,
}

/// The landmarks of all charts that are trained on.
#[derive(Default)]
struct Atlas {
    /// One after another.
    landmarks: Vec<f32>,
    /// Which of them each chart has.
    charts: Vec<Range<usize>>,
}

impl Atlas {
    /// Returns the chart's number.
    fn add(&mut self, landmarks: impl IntoIterator<Item = impl AsRef<[f32]>>) -> usize {
        let first = self.landmarks.len() / WIDTH;
        landmarks.into_iter().for_each(|each| self.landmarks.extend(each.as_ref()));
        self.charts.push(first..self.landmarks.len() / WIDTH);
        self.charts.len() - 1
    }

    fn example(&self, message: &Labelled, embedding: Embedding, without_own: f32, random: &mut Rng) -> Example {
        let mut fits = message.fits.clone();
        let mut offered: Vec<usize> = message.among.clone().collect();
        if message.is_vague {
            fits = Vec::from_iter(random.choice(fits));
        } else if random.f32() < without_own {
            offered.retain(|chart| !fits.contains(chart));
            fits.clear();
        }
        let shares = |charts: Vec<usize>| {
            charts
                .into_iter()
                .map(|chart| (self.charts[chart].clone(), 1.0 / self.charts[chart].len() as f32))
                .collect()
        };
        Example { embedding, offered: shares(offered), fitting: shares(fits) }
    }
}

/// Returns the file of weights. `networks` must be as published. `encoder` is the same, on the faster kernels.
pub async fn train_router(
    networks: &Networks,
    encoder: &impl Models,
    library: &[Chart],
    lines: &[RouteLine],
    data: &ReaderData<'_>,
    mut run: Run<'_>,
) -> Result<Vec<u8>, ModelError> {
    let (steps, device, mut random) = (run.steps.unwrap_or(STEPS), &networks.device, Rng::with_seed(run.seed));
    let (atlas, messages) = gather(encoder, library, lines, data).await?;
    let [taught, held_out] = split(messages);
    let plain = Embeddings::default();
    plain.prepare(taught.iter().chain(&held_out).map(|message| message.text), encoder).await?;
    let examples = |messages: &[Labelled], without_own: f32, random: &mut Rng| {
        let example = |message: &Labelled| {
            let tokens = networks.encoder.model.tokenizer.encode(mistyped(message.text, random).as_str())?;
            Ok((tokens, atlas.example(message, plain.of(message.text).to_vec(), without_own, random)))
        };
        messages.iter().map(example).collect::<Result<Vec<_>, ModelError>>()
    };
    let mut shards = Vec::new();
    while shards.len() < steps * SHARDS {
        run.journal.note(&format!("An epoch of {} messages", taught.len()));
        shards.extend(in_shards(
            examples(&taught, WITHOUT_OWN, &mut random)?,
            TEXTS_PER_SHARD * run.batch,
            &mut random,
        )?);
    }

    let count = atlas.landmarks.len() / WIDTH;
    let landmarks = to_tensor(atlas.landmarks.clone(), WIDTH, device).transpose();
    // Each message's probability of being routed rightly, and its similarity to its plain embedding.
    let routed = |shard: &[(Vec<u32>, Example)], weights: &Trained| -> (Tensor<2>, Tensor<2>) {
        let inputs: Vec<&[u32]> = shard.iter().map(|(tokens, _)| tokens.as_slice()).collect();
        let placed = networks.encoder.model.forward(&inputs, weights);
        let odds = ((placed.clone().matmul(landmarks.clone()) - EVEN_SIMILARITY) * SHARPNESS).exp();
        let sum_over = |part: fn(&Example) -> &Shares| {
            let mut shares = vec![0.0; shard.len() * count];
            for (row, (_, example)) in shares.chunks_mut(count).zip(shard) {
                part(example).iter().for_each(|(own, share)| row[own.clone()].fill(*share));
            }
            (odds.clone() * to_tensor(shares, count, device)).sum_dim(1)
        };
        let none_fits =
            to_tensor(shard.iter().map(|(_, each)| f32::from(each.fitting.is_empty())).collect(), 1, device);
        let plain = to_tensor(shard.iter().flat_map(|(_, each)| each.embedding.clone()).collect(), WIDTH, device);
        let right = (sum_over(|each| &each.fitting) + none_fits) / (sum_over(|each| &each.offered) + 1.0);
        (right, (placed * plain).sum_dim(1))
    };
    let layout = networks.encoder.model.adapter_layout();
    let descent = Descent { layout, start: None, device, steps, learning_rate: LEARNING_RATE, weight_decay: 0.01 };
    let weights = descent.minimize(&mut run, |weights, shard| {
        let (right, kept) = routed(&shards[shard], weights);
        -(right.log() + (kept - 1.0) * COST_OF_STRAYING).mean()
    })?;

    let checks = examples(&held_out, 0.0, &mut random)?;
    let share_right = |weights: &Trained| {
        let right =
            checks.chunks(TEXTS_PER_SHARD).map(|shard| routed(shard, weights).0.greater_elem(0.5).float().sum());
        right.map(|count| count.into_scalar::<f32>()).sum::<f32>() / checks.len() as f32
    };
    let (count, before, after) = (checks.len(), share_right(&Trained::default()), share_right(&weights));
    run.journal.note(&format!("Held out, {count} messages: {after:.3} routed rightly, and {before:.3} untrained"));
    weights.save(run.base_sha256, Precision::Quantized)
}

/// The routes as examples for the larger reader: each message with its own chart, and with those that it only resembles.
pub async fn as_guides(
    encoder: &impl Models,
    library: &[Chart],
    lines: &[RouteLine],
) -> Result<Vec<OwnerLine>, ModelError> {
    let (embeddings, mut guides) = (Embeddings::default(), Vec::new());
    embeddings.prepare(library.iter().flat_map(routing_texts), encoder).await?;
    for line in lines {
        let RouteLine::Fitting { texts, .. } = line else { continue };
        let own = line.charts_in(library)?;
        for (text, place) in texts.iter().zip(encoder.embed(texts).await?) {
            let fits: Vec<f32> = library.iter().map(|chart| fit(chart, &place, &embeddings)).collect();
            let rivals = best_first(&fits).into_iter().filter(|chart| !own.contains(chart)).take(RIVALS);
            let line =
                |chart: usize, covers, beside| OwnerLine::Guide { guide: guide(&library[chart]), covers, beside };
            guides.extend(own.first().map(|&chart| line(chart, vec![text.clone()], Vec::new())));
            guides.extend(rivals.map(|chart| line(chart, Vec::new(), vec![text.clone()])));
        }
    }
    Ok(guides)
}

/// The library's charts come first, then those of the lessons, then each guide by itself.
async fn gather<'a>(
    encoder: &impl Models,
    library: &[Chart],
    lines: &'a [RouteLine],
    data: &ReaderData<'a>,
) -> Result<(Atlas, Vec<Labelled<'a>>), ModelError> {
    let (mut atlas, embeddings, lessons) = (Atlas::default(), Embeddings::default(), &data.corpus.taught);
    for chart in library.iter().chain(lessons.iter().map(|lesson| &lesson.chart)) {
        embeddings.prepare(routing_texts(chart), encoder).await?;
        atlas.add(landmarks(chart, &embeddings));
    }
    let mut messages = Vec::new();
    let mut add = |texts: &mut dyn Iterator<Item = &'a String>, among: Range<usize>, fits: &[usize], is_vague| {
        messages.extend(texts.map(|text| Labelled { text, among: among.clone(), fits: fits.to_vec(), is_vague }));
    };
    for line in lines {
        let (RouteLine::Fitting { texts, .. } | RouteLine::Vague { texts, .. }) = line;
        add(&mut texts.iter(), 0..library.len(), &line.charts_in(library)?, matches!(line, RouteLine::Vague { .. }));
    }
    for (lesson, chart) in lessons.iter().zip(library.len()..) {
        let among = library.len()..library.len() + lessons.len();
        add(&mut lesson.openings.iter().map(|opening| &opening.text), among, &[chart], false);
    }
    for line in data.owners {
        let OwnerLine::Guide { guide: text, covers, beside } = line else { continue };
        let (chart, among) = match library.iter().position(|chart| guide(chart) == *text) {
            Some(chart) => (chart, 0..library.len()),
            None => {
                let chart = atlas.add(encoder.embed(std::slice::from_ref(text)).await?);
                (chart, chart..chart + 1)
            }
        };
        add(&mut covers.iter(), among, &[chart], false);
        add(&mut beside.iter(), chart..chart + 1, &[], false);
    }
    Ok((atlas, messages))
}

impl RouteLine {
    fn charts_in(&self, library: &[Chart]) -> Result<Vec<usize>, ModelError> {
        let having = |value: &String, field: fn(&Chart) -> Option<&str>| {
            let found: Vec<usize> = (0..library.len()).filter(|&at| field(&library[at]) == Some(value)).collect();
            let missing = || ModelError(format!("the routes name {value:?}, which no bundled chart has"));
            Some(found).filter(|found| !found.is_empty()).ok_or_else(missing)
        };
        match self {
            Self::Vague { category, .. } => having(category, Chart::category),
            Self::Fitting { fits, .. } => {
                let each = fits.iter().map(|name| having(name, |chart| Some(chart.name())));
                Ok(each.collect::<Result<Vec<_>, _>>()?.concat())
            }
        }
    }
}
