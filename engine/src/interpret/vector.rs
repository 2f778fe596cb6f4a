//! Arithmetic on embeddings and distributions.

use crate::interpret::models::Embedding;

/// The cosine, since embeddings have unit length.
pub fn similarity(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The Euclidean distance between two embeddings.
pub fn distance(a: &[f32], b: &[f32]) -> f32 {
    (2.0 - 2.0 * similarity(a, b)).max(0.0).sqrt()
}

/// The direction of the sum, in which each embedding counts `decay` times as much as the one before it.
pub fn pool(embeddings: impl IntoIterator<Item = impl AsRef<[f32]>>, decay: f32) -> Embedding {
    let (mut sum, mut weight) = (Vec::new(), 1.0);
    for embedding in embeddings {
        sum.resize(embedding.as_ref().len(), 0.0);
        sum.iter_mut().zip(embedding.as_ref()).for_each(|(sum, value)| *sum += weight * value);
        weight *= decay;
    }
    let length = similarity(&sum, &sum).sqrt().max(f32::MIN_POSITIVE);
    sum.into_iter().map(|value| value / length).collect()
}

/// Scales `weights` to sum to one.
pub fn normalized(mut weights: Vec<f32>) -> Vec<f32> {
    let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

/// Indices by falling value. Equal values keep their order.
pub fn best_first(values: &[f32]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..values.len()).collect();
    indices.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    indices
}

/// A probability for each of `odds`. What is left over belongs to "none of these".
pub fn probabilities_beside(mut odds: Vec<f32>, odds_of_none: f32) -> Vec<f32> {
    odds.push(odds_of_none);
    let mut probabilities = normalized(odds);
    probabilities.pop();
    probabilities
}

/// The probability that has these log-odds.
pub fn sigmoid(log_odds: f32) -> f32 {
    (1.0 + (-log_odds).exp()).recip()
}
