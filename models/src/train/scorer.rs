//! Trains HRED's recurrent layer on dialogs that are simulated from the charts and their examples.

use burn::tensor::{Device, Tensor};
use fastrand::Rng;

use super::{
    descent::{Descent, Run, cross_entropy},
    examples::{Corpus, Lesson, Meaning},
};
use crate::networks::{Networks, Precision, hred, trained::Trained};
use faultfinder_engine::{
    Embedding, ModelError,
    chart::NodeIndex,
    interpret::{
        content::{NO_ENTRY_DISTANCE, REMEMBERED, SHARPNESS, documents},
        models::Side,
    },
};

const STEPS: usize = 400;
const TURNS_PER_SHARD: usize = 48;
const LEARNING_RATE: f64 = 2e-3;
/// This share of side questions has its entry hidden, to teach that the next best is no answer.
const ENTRY_HIDDEN: f32 = 0.25;
const HIDDEN: f32 = -1e4;

/// A simulated history, and the document that should follow it.
struct Turn {
    /// From the latest utterance back.
    history: Vec<Embedding>,
    kind: TurnKind,
    /// `None` if the chart has none.
    document: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum TurnKind {
    Opening,
    Answer,
    SideQuestion,
}

/// Returns the file of weights.
pub fn train_scorer(networks: &Networks, corpus: &Corpus, mut run: Run<'_>) -> Result<Vec<u8>, ModelError> {
    let (device, seed) = (&networks.device, run.seed);
    let mut random = Rng::with_seed(seed);
    let mut simulate = |lessons: &[Lesson]| -> Vec<_> {
        lessons.iter().map(|lesson| Dialogs::simulate(corpus, lesson, &mut random)).collect()
    };
    let (held_out, taught) = (simulate(&corpus.held_out), simulate(&corpus.taught));

    let steps = run.steps.unwrap_or(STEPS);
    let descent =
        Descent { layout: hred::layout(), start: None, device, steps, learning_rate: LEARNING_RATE, weight_decay: 0.5 };
    let weights = descent.minimize(&mut run, |weights, shard| {
        let mut random = Rng::with_seed(seed ^ (shard as u64) << 32);
        taught[shard % taught.len()].loss(weights, &mut random, device)
    })?;

    for (name, weights) in [("pooled", &Trained::default()), ("HRED", &weights)] {
        let marks: Vec<(TurnKind, bool)> = held_out.iter().flat_map(|dialogs| dialogs.marks(weights, device)).collect();
        let share = |kind| {
            let marks: Vec<f32> = marks.iter().filter(|mark| mark.0 == kind).map(|mark| f32::from(mark.1)).collect();
            format!("{kind:?} {:.3} of {}", marks.iter().sum::<f32>() / marks.len() as f32, marks.len())
        };
        let shares = [TurnKind::Opening, TurnKind::Answer, TurnKind::SideQuestion].map(share);
        run.journal.note(&format!("Held out, R@1 of the {name} scorer: {}", shares.join(", ")));
    }
    weights.save(run.base_sha256, Precision::Quantized)
}

/// A row for each history, and a column for each document.
pub(super) fn document_logits(
    histories: &[Vec<Embedding>],
    documents: &[Vec<Embedding>],
    weights: &Trained,
    device: &Device,
) -> Tensor<2> {
    let documents = hred::forward(weights, Side::Document, documents, device);
    let cosines = hred::forward(weights, Side::History, histories, device).matmul(documents.transpose());
    (cosines * -2.0 + 2.0).clamp_min(1e-4).sqrt() * -SHARPNESS
}

struct Dialogs {
    nodes: usize,
    documents: Vec<Vec<Embedding>>,
    turns: Vec<Turn>,
}

impl Dialogs {
    /// Each example is the last turn of a dialog that took a shortest way to its node.
    fn simulate(corpus: &Corpus, Lesson { chart, replies, openings }: &Lesson, random: &mut Rng) -> Self {
        let embedded =
            |texts: &[&str]| texts.iter().take(REMEMBERED).map(|text| corpus.embeddings.of(text).to_vec()).collect();
        let paths = chart.paths_from(chart.start);
        let target = |node: NodeIndex, option: usize| chart.nodes[node].branches[option].to;
        let mut turns = Vec::new();
        for reply in replies {
            let mut texts = vec![reply.text.as_str(), &chart.nodes[reply.node].text];
            for [node, before] in paths.back_from(reply.node).collect::<Vec<_>>().array_windows() {
                let leads_here = |option| target(*before, option) == Some(*node);
                let typed = replies.iter().filter(|reply| {
                    reply.node == *before && matches!(reply.meaning, Meaning::Option(option) if leads_here(option))
                });
                let pressed = chart.nodes[*before].branches.iter().filter(|branch| branch.to == Some(*node));
                let answers: Vec<&str> =
                    typed.map(|reply| reply.text.as_str()).chain(pressed.map(|branch| branch.label.as_str())).collect();
                texts.extend(random.choice(answers).into_iter().chain([chart.nodes[*before].text.as_str()]));
            }
            texts.extend(random.choice(openings).map(|opening| opening.text.as_str()));
            let (kind, document) = match reply.meaning {
                Meaning::Option(option) => (TurnKind::Answer, target(reply.node, option)),
                Meaning::NoAnswer => (TurnKind::Answer, None),
                Meaning::Faq(index) => (TurnKind::SideQuestion, Some(chart.nodes.len() + index)),
                Meaning::Uncovered => (TurnKind::SideQuestion, None),
            };
            turns.push(Turn { history: embedded(&texts), kind, document });
        }
        for opening in openings {
            let way = std::iter::successors(Some(chart.start), |&node| target(node, *opening.tells.get(&node)?));
            let document = way.take(opening.tells.len() + 1).last();
            turns.push(Turn { history: embedded(&[&opening.text]), kind: TurnKind::Opening, document });
        }
        Self { nodes: chart.nodes.len(), documents: documents(chart, &corpus.embeddings), turns }
    }

    fn logits(&self, turns: &[&Turn], weights: &Trained, device: &Device) -> Tensor<2> {
        let histories: Vec<_> = turns.iter().map(|turn| turn.history.clone()).collect();
        document_logits(&histories, &self.documents, weights, device)
    }

    /// Two lessons from each turn: which document follows, and which FAQ entry answers it, if any.
    fn loss(&self, weights: &Trained, random: &mut Rng, device: &Device) -> Tensor<1> {
        // The paper's weak spots get as many turns as the far commoner answers.
        let kinds = [
            TurnKind::Opening,
            TurnKind::Answer,
            TurnKind::Answer,
            TurnKind::SideQuestion,
            TurnKind::SideQuestion,
            TurnKind::SideQuestion,
        ];
        let of_kind = |&kind| random.choice(self.turns.iter().filter(|turn| turn.kind == kind).collect::<Vec<_>>());
        let turns: Vec<&Turn> = kinds.iter().cycle().take(TURNS_PER_SHARD).filter_map(of_kind).collect();
        let (logits, count) = (self.logits(&turns, weights, device), self.documents.len());

        let (mut follows, mut answers, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        for turn in &turns {
            let entry = turn.document.filter(|&document| document >= self.nodes);
            let lost = entry.filter(|_| random.f32() < ENTRY_HIDDEN);
            let answer = entry.filter(|_| lost.is_none()).unwrap_or(count);
            follows.extend((0..count).map(|document| f32::from(Some(document) == turn.document)));
            answers.extend((0..=count).map(|document| f32::from(document == answer && turn.kind != TurnKind::Opening)));
            hidden
                .extend((0..count).map(|document| HIDDEN * f32::from(document < self.nodes || Some(document) == lost)));
        }
        let entries = logits.clone() + Tensor::<1>::from_data(hidden.as_slice(), device).reshape([turns.len(), count]);
        let no_entry = Tensor::full([turns.len(), 1], -SHARPNESS * NO_ENTRY_DISTANCE, device);
        cross_entropy(logits, follows, device) + cross_entropy(Tensor::cat(vec![entries, no_entry], 1), answers, device)
    }

    /// For each turn that has a document, whether that is the nearest.
    fn marks(&self, weights: &Trained, device: &Device) -> Vec<(TurnKind, bool)> {
        let turns: Vec<&Turn> = self.turns.iter().filter(|turn| turn.document.is_some()).collect();
        let nearest = self.logits(&turns, weights, device).argmax(1).into_data();
        turns
            .iter()
            .zip(nearest.iter::<i64>())
            .map(|(turn, nearest)| (turn.kind, turn.document == Some(nearest as usize)))
            .collect()
    }
}
