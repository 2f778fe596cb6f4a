//! HRED's upper level: a GRU over the sentence encoder's embeddings. One reads histories, another documents.
//!
//! Its matrices are low-rank changes to a GRU that computes a decaying mean. So it starts out as the
//! pooled scorer, and learns from few charts when to keep the past and when to let go of it.

use burn::tensor::{Device, Tensor, TensorData, activation::sigmoid};

use super::{
    layers::{WIDTH, unit_rows},
    trained::{Layout, Trained, low_rank_layout},
};
use faultfinder_engine::{
    Embedding,
    interpret::models::{DECAY, Side},
};

const RANK: usize = 8;
/// The inverse of a unit vector's typical component, which is about one over the root of its width.
const TO_UNIT_VARIANCE: f32 = 19.6;

pub fn layout() -> Layout {
    let gates = [Side::History, Side::Document].map(|side| ["keep", "reset", "new"].map(|gate| name(side, gate)));
    gates.iter().flatten().flat_map(|gate| low_rank_layout(gate, 2 * WIDTH + 1, RANK, WIDTH)).collect()
}

fn name(side: Side, gate: &str) -> String {
    format!("{side:?}.{gate}").to_lowercase()
}

/// A row of unit length for each sequence. Each runs from its latest embedding back, and none is empty.
pub fn forward(weights: &Trained, side: Side, sequences: &[Vec<Embedding>], device: &Device) -> Tensor<2> {
    let count = sequences.len();
    let ones = Tensor::<2>::ones([count, 1], device);
    let mut state = Tensor::<2>::zeros([count, WIDTH], device);
    for age in (0..sequences.iter().map(Vec::len).max().unwrap_or(0)).rev() {
        let rows = sequences.iter().map(|sequence| sequence.get(age).map_or(&[0.0; WIDTH][..], Vec::as_slice));
        let input = Tensor::<2>::from_data(TensorData::new(rows.collect::<Vec<_>>().concat(), [count, WIDTH]), device);
        let begun: Vec<f32> = sequences.iter().map(|sequence| f32::from(age < sequence.len())).collect();
        let begun = Tensor::<2>::from_data(TensorData::new(begun, [count, 1]), device);

        let gate = |gate: &str, state: Tensor<2>| {
            let joined = Tensor::cat(vec![input.clone() * TO_UNIT_VARIANCE, state * TO_UNIT_VARIANCE, ones.clone()], 1);
            weights.adapt(input.zeros_like(), &name(side, gate), joined)
        };
        let keep = sigmoid(gate("keep", state.clone()) + (DECAY / (1.0 - DECAY)).ln());
        let reset = sigmoid(gate("reset", state.clone()));
        let new = (input.clone() + gate("new", reset * state.clone()) / TO_UNIT_VARIANCE).tanh();
        state = (new.clone() + keep * (state - new)) * begun;
    }
    unit_rows(state)
}

#[cfg(test)]
mod tests {
    use super::*;
    use faultfinder_engine::interpret::vector::{pool, similarity};

    #[test]
    fn untrained_it_is_the_pooled_scorer_whatever_shares_its_batch() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut embedding = |_| pool([(0..WIDTH).map(|_| random.f32() - 0.5).collect::<Vec<_>>()], 1.0);
        let sequences: Vec<Vec<Embedding>> = [1, 4, 2].map(|length| (0..length).map(&mut embedding).collect()).into();
        let rows = forward(&Trained::default(), Side::History, &sequences, &Device::flex());
        let rows: Vec<f32> = rows.into_data().try_into_vec().unwrap();
        for (row, sequence) in rows.chunks(WIDTH).zip(&sequences) {
            assert!(similarity(row, &pool(sequence, DECAY)) > 0.9999);
        }
    }
}
