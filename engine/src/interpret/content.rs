//! The content scorer: how near each of a chart's documents is to the conversation so far.
//! The documents are its nodes, followed by its FAQ entries.

use std::rc::Rc;

use super::{
    embeddings::Embeddings,
    models::{DECAY, Side},
    vector::{distance, normalized, pool, similarity},
};
use crate::{
    chart::{Chart, Faq, Node},
    interpret::models::{Embedding, ModelError, Models},
};

/// How many utterances of a history, or nodes of a path, HRED reads.
pub const REMEMBERED: usize = 4;
/// Distances between unit vectors differ by little, so HRED is trained with them stretched by this.
pub const SHARPNESS: f32 = 20.0;
/// Beside the structure-aware scorer it counts for less, since siblings' documents are nearly alike.
const RANKING_SHARPNESS: f32 = 5.0;
/// HRED is trained to put a message nearer than this to an FAQ entry only if the entry covers it.
pub const NO_ENTRY_DISTANCE: f32 = 0.95;
/// A reply farther than this from every document, such as a farewell, words none of them.
pub const UNRELATED_DISTANCE: f32 = 1.15;
/// A reply is a rewording of one document, which makes its distance far better evidence.
const REPLY_SHARPNESS: f32 = 20.0;

#[derive(Debug, Clone)]
pub enum Utterance {
    /// One of the chart's texts. It is embedded when needed, as buttons work without the models.
    Quoted(String),
    Embedded(Rc<[f32]>),
}

/// The last few utterances, the latest first.
#[derive(Debug, Clone, Default)]
pub struct History(Vec<Rc<Utterance>>);

impl History {
    pub fn after(&self, utterance: Utterance) -> Self {
        Self([Rc::new(utterance)].into_iter().chain(self.0.iter().cloned()).take(REMEMBERED).collect())
    }
}

/// Every text of the chart that a message is compared with.
pub fn document_texts(chart: &Chart) -> impl Iterator<Item = &str> {
    let statements = chart.nodes.iter().filter_map(|node| node.extras.statement.as_ref());
    let labels = chart.nodes.iter().flat_map(|node| &node.branches).map(|branch| &branch.label);
    let faqs = chart.faqs.iter().flat_map(|faq| [&faq.question, &faq.answer]);
    chart.nodes.iter().map(|node| &node.text).chain(statements).chain(labels).chain(faqs).map(String::as_str)
}

/// The embeddings that make up each document. A node's is its text with a shortest path to it.
pub fn documents(chart: &Chart, embeddings: &Embeddings) -> Vec<Vec<Embedding>> {
    let embedded = |text: &String| embeddings.of(text).to_vec();
    let paths = chart.paths_from(chart.start);
    let node = |node| paths.back_from(node).take(REMEMBERED).map(|node| embedded(&chart.nodes[node].text)).collect();
    let faqs = chart.faqs.iter().map(|faq| vec![embedded(&faq.question), embedded(&faq.answer)]);
    (0..chart.nodes.len()).map(node).chain(faqs).collect()
}

pub struct ContentScorer<'a> {
    chart: &'a Chart,
    pub embeddings: &'a Embeddings,
    documents: Rc<[Embedding]>,
}

impl<'a> ContentScorer<'a> {
    pub async fn prepare(
        chart: &'a Chart,
        embeddings: &'a Embeddings,
        models: &impl Models,
    ) -> Result<Self, ModelError> {
        let known = embeddings.documents.borrow().get(chart.name()).cloned();
        let documents = match known {
            Some(documents) => documents,
            None => {
                embeddings.prepare(document_texts(chart), models).await?;
                models.summarize(Side::Document, &documents(chart, embeddings)).await?.into()
            }
        };
        embeddings.documents.borrow_mut().insert(chart.name().to_owned(), documents.clone());
        Ok(Self { chart, embeddings, documents })
    }

    /// HRED's summary of a history on this chart.
    pub async fn summary(&self, history: &History, models: &impl Models) -> Result<Embedding, ModelError> {
        let embedded = |utterance: &Rc<Utterance>| match &**utterance {
            Utterance::Quoted(text) => self.embeddings.of(text).to_vec(),
            Utterance::Embedded(embedding) => embedding.to_vec(),
        };
        let summary = models.summarize(Side::History, &[history.0.iter().map(embedded).collect()]).await?.pop();
        summary.ok_or_else(|| ModelError("HRED returned nothing".into()))
    }

    /// A distribution over the documents, given HRED's summary of a history.
    pub fn scores(&self, context: &[f32]) -> Vec<f32> {
        normalized(
            self.documents.iter().map(|document| (-RANKING_SHARPNESS * distance(document, context)).exp()).collect(),
        )
    }

    /// For each FAQ entry, HRED's log-odds that it covers the last message.
    pub fn faq_log_odds(&self, context: &[f32]) -> impl Iterator<Item = f32> {
        let entries = self.documents[self.chart.nodes.len()..].iter();
        entries.map(|entry| SHARPNESS * (NO_ENTRY_DISTANCE - distance(entry, context)))
    }

    pub fn faq_similarity(&self, faq: &Faq, embedding: &[f32]) -> f32 {
        similarity(&self.faq(faq), embedding)
    }

    pub fn node_similarity(&self, node: &Node, embedding: &[f32]) -> f32 {
        similarity(&self.embeddings.of(&node.text), embedding)
    }

    /// For each document, how likely it is to be worded as `reply`, up to a common factor.
    pub fn reply_likelihoods(&self, reply: &[f32]) -> Vec<f32> {
        self.reply_distances(reply).map(|distance| (-REPLY_SHARPNESS * distance).exp()).collect()
    }

    /// How far `reply` is from the document that is nearest to it.
    pub fn reply_distance(&self, reply: &[f32]) -> f32 {
        self.reply_distances(reply).fold(f32::INFINITY, f32::min)
    }

    fn reply_distances(&self, reply: &[f32]) -> impl Iterator<Item = f32> {
        let to = move |text| distance(&self.embeddings.of(text), reply);
        let faqs = self.chart.faqs.iter().map(move |faq| to(&faq.answer).min(distance(&self.faq(faq), reply)));
        self.chart.nodes.iter().map(move |node| to(&node.text)).chain(faqs)
    }

    fn faq(&self, faq: &Faq) -> Embedding {
        pool([&faq.question, &faq.answer].map(|text| self.embeddings.of(text)), DECAY)
    }
}
