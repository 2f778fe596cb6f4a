//! Dialogs without labels: which document an agent's turn rests on is latent.

use super::examples::{Lesson, Meaning};
use faultfinder_engine::{
    Catalogue, Chart, Embedding, ModelError, Models,
    interpret::{
        content::{ContentScorer, REMEMBERED, UNRELATED_DISTANCE, documents},
        models::Side,
        vector::{best_first, normalized},
    },
    respond::LanguageModel,
    session::generated::{Readings, TOP_K, document_text, history_prompt, posterior},
};

/// A chart's examples give at most this many dialogs.
const SIMULATED: usize = 12;

pub struct Transcript {
    pub chart: String,
    /// The user's and the agent's in turn, from the user's on.
    pub utterances: Vec<String>,
}

impl Lesson {
    /// Short dialogs in which the agent reads the chart aloud.
    pub fn transcripts(&self) -> Vec<Transcript> {
        let chart = &self.chart;
        let replies = self.replies.iter().step_by(self.replies.len().div_ceil(SIMULATED).max(1));
        let transcripts = replies.zip(self.openings.iter().cycle()).filter_map(|(reply, opening)| {
            let document = match reply.meaning {
                Meaning::Option(option) => chart.nodes[reply.node].branches[option].to?,
                Meaning::Faq(index) => chart.nodes.len() + index,
                _ => return None,
            };
            let utterances =
                [&opening.text, &chart.nodes[reply.node].text, &reply.text, document_text(chart, document)];
            Some(Transcript { chart: chart.name().to_owned(), utterances: utterances.map(str::to_owned).into() })
        });
        transcripts.collect()
    }

    pub fn chart(&self) -> &Chart {
        &self.chart
    }
}

pub struct Turns<'a> {
    pub(super) charts: &'a [Chart],
    /// For each chart, what HRED reads of each document.
    pub(super) documents: Vec<Vec<Vec<Embedding>>>,
    /// Dialog after dialog.
    pub(super) turns: Vec<Turn<'a>>,
}

pub(super) struct Turn<'a> {
    pub chart: usize,
    /// The agent's turn before it, unless it opens a dialog.
    pub asked: Option<&'a str>,
    pub message: &'a str,
    /// From the message back.
    pub history: Vec<Embedding>,
    /// The k documents that the sum runs over, and the retriever's probabilities among them.
    pub documents: Vec<usize>,
    pub priors: Vec<f32>,
    /// A farewell rests on no document.
    pub is_grounded: bool,
    pub readings: Readings,
}

impl<'a> Turns<'a> {
    /// An untrained retriever's own top k seldom hold the true document, so likeness to the reply helps to pick them.
    pub async fn of(
        catalogue: &'a Catalogue,
        transcripts: &'a [Transcript],
        models: &impl Models,
        generator: &impl LanguageModel,
    ) -> Result<Self, ModelError> {
        let (charts, embeddings) = (catalogue.charts(), &catalogue.embeddings);
        catalogue.prepare(models).await?;
        let mut turns = Vec::new();
        for Transcript { chart, utterances } in transcripts {
            let chart = catalogue.index_of(chart).map_err(|error| ModelError(error.to_string()))?;
            let scorer = ContentScorer::prepare(&charts[chart], embeddings, models).await?;
            let embedded = models.embed(utterances).await?;
            for at in (1..utterances.len()).step_by(2) {
                let history: Vec<Embedding> = embedded[..at].iter().rev().take(REMEMBERED).cloned().collect();
                let retrieved =
                    scorer.scores(&models.summarize(Side::History, std::slice::from_ref(&history)).await?.concat());
                let joint: Vec<f32> =
                    retrieved.iter().zip(scorer.reply_likelihoods(&embedded[at])).map(|(a, b)| a * b).collect();
                let documents: Vec<usize> = best_first(&joint).into_iter().take(TOP_K).collect();
                let (asked, message, reply) =
                    (at.checked_sub(2).map(|at| utterances[at].as_str()), &utterances[at - 1], &utterances[at]);
                turns.push(Turn {
                    chart,
                    asked,
                    message,
                    history,
                    priors: normalized(documents.iter().map(|&document| retrieved[document]).collect()),
                    is_grounded: scorer.reply_distance(&embedded[at]) < UNRELATED_DISTANCE,
                    readings: Readings::new(
                        &history_prompt(asked.unwrap_or_default(), message),
                        &charts[chart],
                        &documents,
                        reply,
                        generator,
                    )?,
                    documents,
                });
            }
        }
        match turns.iter().any(|turn| turn.is_grounded) {
            true => {
                Ok(Self { charts, documents: charts.iter().map(|chart| documents(chart, embeddings)).collect(), turns })
            }
            false => Err(ModelError("no agent's turn in the transcripts is about its chart".into())),
        }
    }

    /// For each turn, its reply's log-likelihood under each of its documents.
    pub async fn log_likelihoods(&self, generator: &impl LanguageModel) -> Result<Vec<Vec<f32>>, ModelError> {
        let mut all = Vec::new();
        for turn in &self.turns {
            all.push(turn.readings.log_likelihoods(generator).await?);
        }
        Ok(all)
    }

    /// NLI pairs by the paper's distant supervision, as a file that [`super::read_answers`] reads.
    pub fn answer_pairs(&self, log_likelihoods: &[Vec<f32>]) -> Result<Vec<u8>, ModelError> {
        let used = self.turns.iter().zip(log_likelihoods).map(|(turn, logs)| {
            turn.is_grounded.then(|| turn.documents[best_first(&posterior(&turn.priors, logs).0)[0]])
        });
        let used: Vec<Option<usize>> = used.collect();
        let pairs = self.turns[1..].iter().zip(used.array_windows()).filter_map(|(turn, &[before, after])| {
            Some([turn.asked?, turn.message, distant_label(&self.charts[turn.chart], before?, after?)?])
        });
        let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
        let written = std::iter::once(["sentence1", "sentence2", "label"])
            .chain(pairs)
            .try_for_each(|row| writer.write_record(row));
        written.ok().and(writer.into_inner().ok()).ok_or_else(|| ModelError("the pairs can't be written".into()))
    }
}

/// What an answer meant, by the documents of the agent's turns before and after it.
fn distant_label(chart: &Chart, before: usize, after: usize) -> Option<&'static str> {
    let node = chart.nodes.get(before).filter(|node| node.kind == faultfinder_engine::chart::Kind::Question)?;
    match [0, 1].map(|branch| node.branches[branch].to == Some(after)) {
        [true, false] => Some("entailment"),
        [false, true] => Some("contradiction"),
        _ => (after >= chart.nodes.len()).then_some("neutral"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::train::chart_with;

    #[test]
    fn the_next_document_labels_an_answer() {
        let chart = chart_with(
            json!([
                {"id": "0", "kind": "question", "text": "A?", "yes": "1", "no": "2"},
                {"id": "1", "kind": "question", "text": "B?", "yes": "2", "no": "2"},
                {"id": "2", "kind": "outcome", "text": "C."},
            ]),
            json!([{"id": "3", "question": "F?", "answer": "F."}]),
        );
        let labels = [(0, 1), (0, 2), (0, 3), (0, 0), (1, 2), (2, 3), (3, 1)]
            .map(|(before, after)| distant_label(&chart, before, after));
        assert_eq!(labels, [Some("entailment"), Some("contradiction"), Some("neutral"), None, None, None, None]);
    }
}
