//! Replays FloDial's dialogs, and marks each turn as the SA-FloNet paper does.

use anyhow::{Context, Result};
use faultfinder::{Catalogue, Chart, Models, Session, internal::Scorers};
use pollster::block_on;

use crate::{dialogs::Dialog, voice::Voice};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mark {
    /// The agent's turn rests on no document, as a farewell doesn't.
    Ungrounded,
    Right,
    Sibling,
    RandomJump,
    Faq,
    FirstUtterance,
}

pub struct Marked {
    pub mark: Mark,
    pub output: String,
    pub reference: String,
    /// The reference's, and its number of tokens. Only the generator gives one.
    pub log_likelihood: Option<(f32, usize)>,
}

pub fn replay(
    dialog: &Dialog,
    catalogue: &Catalogue,
    scorers: Scorers,
    models: &impl Models,
    voice: &Voice,
) -> Result<Vec<Marked>> {
    let mut conversation = Session::on_chart(catalogue.clone(), &dialog.flowchart)?.ranking_by(scorers);
    let mut turns = Vec::new();
    for [user, agent] in dialog.utterances.as_chunks().0 {
        voice.say(&mut conversation, &user.utterance, models)?;
        let turn = conversation.turn().clone();
        let log_likelihood =
            voice.free_generator().map(|generator| block_on(conversation.log_likelihood(&agent.utterance, generator)));
        let log_likelihood = log_likelihood.transpose()?.flatten();
        voice.heard(&mut conversation, &agent.utterance, models)?;
        let gold = agent.grounded_doc_id.as_ref().map(|id| id.replace("chart-", "node:").replace("faq-", "faq:"));
        let chart = conversation.chart().context("the chart was lost")?;
        let mark = gold
            .filter(|gold| !gold.is_empty())
            .map_or(Mark::Ungrounded, |gold| mark(chart, &gold, &turn.ranked[0], turns.is_empty()));
        turns.push(Marked { mark, output: turn.text, reference: agent.utterance.clone(), log_likelihood });
    }
    Ok(turns)
}

fn mark(chart: &Chart, gold: &str, retrieved: &str, is_first: bool) -> Mark {
    let are_siblings = |nodes: [&str; 2]| {
        chart.outline().any(|(.., options)| {
            nodes.iter().all(|&node| options.iter().any(|option| option.to.as_deref() == Some(node)))
        })
    };
    match (gold.strip_prefix("node:"), retrieved.strip_prefix("node:")) {
        _ if gold == retrieved => Mark::Right,
        _ if is_first => Mark::FirstUtterance,
        (None, _) => Mark::Faq,
        (Some(gold), Some(retrieved)) if are_siblings([gold, retrieved]) => Mark::Sibling,
        _ => Mark::RandomJump,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_miss_falls_into_one_class() {
        let source = r#"{"version": 1, "name": "a", "description": "A.", "start": "1", "nodes": [
            {"id": "1", "kind": "question", "text": "On?", "yes": "2", "no": "3"},
            {"id": "2", "kind": "outcome", "text": "Two."}, {"id": "3", "kind": "outcome", "text": "Three."}]}"#;
        let chart = Chart::parse("a.json", source).unwrap();
        for (gold, retrieved, is_first, expected) in [
            ("node:2", "node:2", true, Mark::Right),
            ("node:2", "node:3", true, Mark::FirstUtterance),
            ("node:2", "node:3", false, Mark::Sibling),
            ("node:2", "node:1", false, Mark::RandomJump),
            ("node:2", "faq:3", false, Mark::RandomJump),
            ("faq:2", "node:2", false, Mark::Faq),
        ] {
            assert_eq!(mark(&chart, gold, retrieved, is_first), expected);
        }
    }
}
