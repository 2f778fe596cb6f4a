//! Distillation: the larger reader labels pairs that nobody has labelled, for the small one to learn from.

use fastrand::Rng;
use faultfinder_engine::{
    Entailment, ModelError, Models, Pair,
    chart::Node,
    interpret::{
        pairs::{Query, answering, claim, reconsider, telling},
        vector::{best_first, similarity},
    },
};

use super::{owners::split, reader::ReaderData};

/// A message is paired with one of this many nearest questions, since those are what the engine reads it against.
const NEAREST: usize = 6;

/// Pairs `count` of the owners' messages with the charts' questions, and gives the teacher's verdict on each pair.
pub async fn teach(
    teacher: &impl Models,
    data: &ReaderData<'_>,
    count: usize,
    seed: u64,
) -> Result<Vec<(Pair, Entailment)>, ModelError> {
    let (mut random, [lines, _held_out]) = (Rng::with_seed(seed), split(data.owners));
    let all = data.corpus.taught.iter().flat_map(|lesson| &lesson.chart.nodes);
    let nodes: Vec<&Node> = all.filter(|node| node.kind.asks()).collect();
    let questions: Vec<_> = nodes.iter().map(|node| data.corpus.embeddings.of(&node.text)).collect();
    let messages = random.choose_multiple(lines.iter().flat_map(|line| line.messages()).cloned(), count);

    let mut queries: Vec<Query> = Vec::new();
    for (message, embedding) in messages.iter().zip(teacher.embed(&messages).await?) {
        let ranked = best_first(&Vec::from_iter(questions.iter().map(|each| similarity(each, &embedding))));
        let Some(node) = random.choice(&ranked[..ranked.len().min(NEAREST)]).map(|&at| nodes[at]) else { break };
        let claim = claim(node, random.usize(..node.branches.len()));
        let is_reply = random.bool();
        queries.push(if is_reply { answering(&node.text, message, &claim) } else { telling(message, &claim).into() });
    }
    let (for_small, for_larger): (Vec<_>, Vec<_>) = queries.into_iter().map(|each| (each.small, each.larger)).unzip();
    Ok(for_small.into_iter().zip(reconsider(&for_larger, teacher).await?.unwrap_or_default()).collect())
}
