use std::{collections::HashSet, rc::Rc};

use crate::{
    chart::Chart,
    interpret::{
        content::{ContentScorer, document_texts},
        embeddings::Embeddings,
        models::{ModelError, Models},
        route::routing_texts,
    },
    respond::{Responder, Rules},
    session::Error,
};

/// The charts on offer. Clones share them, and the embeddings of their texts.
#[derive(Debug, Clone)]
pub struct Catalogue {
    charts: Rc<[Chart]>,
    #[doc(hidden)]
    pub embeddings: Rc<Embeddings>,
    rules: Option<Rc<Rules>>,
}

impl Catalogue {
    /// There must be at least one chart, and no two of the same name.
    pub fn new(charts: Vec<Chart>) -> Result<Self, Error> {
        let mut names = HashSet::new();
        match charts.iter().find(|chart| !names.insert(chart.name())) {
            Some(repeated) => Err(Error::RepeatedChart(repeated.name().to_owned())),
            None if charts.is_empty() => Err(Error::NoCharts),
            None => Ok(Self { charts: charts.into(), embeddings: Rc::default(), rules: None }),
        }
    }

    /// Words replies by a vendor's rules.
    #[doc(hidden)]
    pub fn worded_by(self, rules: Rules) -> Self {
        Self { rules: Some(Rc::new(rules)), ..self }
    }

    pub(super) fn responder(&self) -> Responder<'_> {
        Responder { charts: &self.charts, rules: self.rules.as_deref().unwrap_or_else(|| Rules::built_in()) }
    }

    pub fn charts(&self) -> &[Chart] {
        &self.charts
    }

    #[doc(hidden)]
    pub fn index_of(&self, name: &str) -> Result<usize, Error> {
        self.charts.iter().position(|chart| chart.name() == name).ok_or_else(|| Error::UnknownChart {
            name: name.to_owned(),
            known: self.charts.iter().map(|chart| chart.name().to_owned()).collect(),
        })
    }

    /// Does now what the first message on each chart would wait for.
    #[doc(hidden)]
    pub async fn prepare(&self, models: &impl Models) -> Result<(), ModelError> {
        for chart in self.charts() {
            ContentScorer::prepare(chart, &self.embeddings, models).await?;
        }
        Ok(())
    }

    /// Embeds every chart's texts now, so that another process needn't. `encoder` is the model's hash.
    #[doc(hidden)]
    pub async fn export_embeddings(&self, encoder: &str, models: &impl Models) -> Result<Vec<u8>, ModelError> {
        for chart in self.charts() {
            self.embeddings.prepare(routing_texts(chart).chain(document_texts(chart)), models).await?;
        }
        Ok(self.embeddings.export(encoder))
    }

    #[doc(hidden)]
    pub fn import_embeddings(&self, encoder: &str, file: &[u8]) -> Result<(), ModelError> {
        self.embeddings.import(encoder, file)
    }
}
