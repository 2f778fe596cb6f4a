use crate::interpret::models::ModelError;

/// A request that can't be served. It leaves the conversation as it was.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("there are no charts")]
    NoCharts,
    #[error("two charts are named {0:?}")]
    RepeatedChart(String),
    #[error("there is no chart named {name:?}; the charts are: {}", known.join(", "))]
    UnknownChart { name: String, known: Vec<String> },
    #[error("there is no option {index}: the question has {count}, numbered from 0")]
    NoSuchOption { index: usize, count: usize },
    #[error("there is no answer at step {step}: the trail has {count}, numbered from 0")]
    NoSuchStep { step: usize, count: usize },
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error("there is no advice to report on")]
    NoAdvice,
    #[error("there is no danger to withdraw")]
    NoDanger,
    #[error("the saved conversation {0}")]
    Unresumable(String),
    #[error(transparent)]
    Models(#[from] ModelError),
}
