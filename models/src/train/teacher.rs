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

#[cfg(test)]
mod tests {
    use faultfinder_engine::Embedding;
    use pollster::block_on;
    use serde_json::json;

    use super::*;
    use crate::train::{Corpus, Lesson, chart_with, read_lines};

    /// Finds a claim true just if it is shown the question.
    struct Teacher;

    impl Models for Teacher {
        async fn embed(&self, texts: &[String]) -> Result<Vec<Embedding>, ModelError> {
            Ok(vec![vec![1.0]; texts.len()])
        }

        async fn entail(&self, _: &[Pair]) -> Result<Vec<Entailment>, ModelError> {
            Err(ModelError("the small reader was asked".into()))
        }

        async fn reconsider(&self, pairs: &[Pair]) -> Result<Option<Vec<Entailment>>, ModelError> {
            let holds = pairs.iter().map(|pair| f32::from(pair.premise.contains("Is it on?")));
            Ok(Some(holds.map(|yes| Entailment { entailment: yes, contradiction: 0.0, neutral: 1.0 - yes }).collect()))
        }
    }

    #[test]
    fn each_verdict_goes_with_the_small_readers_form_of_the_same_pair() {
        let nodes = json!([
            {"id": "on", "kind": "question", "text": "Is it on?", "yes": "end"}, {"id": "end", "kind": "outcome", "text": "End."}]);
        let lesson =
            || Lesson::parse(chart_with(nodes.clone(), json!([])), "a.jsonl", r#"{"opening": "off"}"#).unwrap();
        let corpus = block_on(Corpus::embed(vec![lesson(), lesson()], &Teacher)).unwrap();
        let line = json!({"guide": "Lamps.", "covers": vec!["it is dark"; 30], "beside": []});
        let owners = read_lines("b.jsonl", &line.to_string()).unwrap();

        let taught = block_on(teach(&Teacher, &ReaderData { corpus: &corpus, answers: &[], owners: &owners }, 20, 1));
        let (replies, told): (Vec<_>, Vec<_>) =
            taught.unwrap().into_iter().partition(|(_, verdict)| verdict.entailment == 1.0);
        assert!(replies.len() + told.len() == 20 && !replies.is_empty() && !told.is_empty());
        assert!(replies.iter().all(|(pair, _)| pair.premise == "Answer: it is dark"));
        assert!(told.iter().all(|(pair, _)| pair.premise == "it is dark"));
    }
}
