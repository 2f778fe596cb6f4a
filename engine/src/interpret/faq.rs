//! Which FAQ entry a message asks for, if any. HRED shortlists entries, and the NLI model checks each.

use super::{
    content::ContentScorer,
    english::{
        shape::subject_words,
        words::{Words, sentences},
    },
    message::Message,
    pairs::{asking, judge, log_odds},
    vector::{best_first, probabilities_beside},
};
use crate::{
    chart::{Chart, Node},
    interpret::models::{ModelError, Models},
};

// An entry's log-odds are the mean of HRED's and the NLI model's, plus this much for each unit of similarity.
const SIMILARITY_WEIGHT: f32 = 4.0;
const USUAL_SIMILARITY: f32 = 0.5;
/// Each costs a pass of the NLI model.
const SHORTLISTED: usize = 3;
/// The log-odds that an entry gains if only its answer names what the message is about.
const NAMED_IN_ANSWER: f32 = 7.0;

/// A probability for each entry. With `is_stuck`, the subject is the pending node. What is left over is "no entry covers it".
pub async fn weigh(
    chart: &Chart,
    node: &Node,
    message: &Message,
    is_stuck: bool,
    context: &[f32],
    scorer: &ContentScorer<'_>,
    models: &impl Models,
) -> Result<Vec<f32>, ModelError> {
    // "How do I check that?" resembles no entry. It is about the pending question.
    let subjects = subject_words(&message.text);
    let subject =
        if is_stuck || subjects.is_empty() { scorer.embeddings.of(&node.text) } else { message.embedding.clone() };
    let entries = chart.faqs.iter().zip(scorer.faq_log_odds(context));
    let by_content = entries
        .map(|(faq, hred)| 0.5 * hred + SIMILARITY_WEIGHT * (scorer.faq_similarity(faq, &subject) - USUAL_SIMILARITY));
    let mut by_content: Vec<f32> = by_content.collect();
    if let Some(entry) = sole_entry_naming(chart, &subjects).filter(|_| !is_stuck) {
        by_content[entry] += NAMED_IN_ANSWER;
    }

    let mut shortlist = best_first(&by_content);
    shortlist.truncate(SHORTLISTED);
    let pairs: Vec<_> = shortlist.iter().map(|&index| asking(&message.text, node, &chart.faqs[index])).collect();
    let mut odds = vec![0.0; chart.faqs.len()];
    for (index, verdict) in shortlist.into_iter().zip(judge(&pairs, models).await?) {
        odds[index] = (by_content[index] + 0.5 * log_odds(verdict.entailment)).exp();
    }
    Ok(probabilities_beside(odds, 1.0))
}

/// The models compare a message with an entry's question. "Can I use bleach?" may be settled by a line of its answer.
fn sole_entry_naming(chart: &Chart, subjects: &[String]) -> Option<usize> {
    let has_all = |sentence: &str| subjects.iter().all(|word| Words::of(sentence).any_in(word));
    let mut naming = (0..chart.faqs.len()).filter(|&entry| sentences(&chart.faqs[entry].answer).any(has_all));
    let is_asked_about =
        chart.faqs.iter().any(|faq| has_all(&faq.question)) || chart.nodes.iter().any(|node| has_all(&node.text));
    naming.next().filter(|_| naming.next().is_none() && !is_asked_about)
}
