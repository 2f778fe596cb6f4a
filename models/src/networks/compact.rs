//! Rounds a pack more coarsely, so that it compresses to little more than half. Its format stays the same.
//!
//! A *plan* from `models/rounding` says where errors cost least. Only IEEE arithmetic in a fixed order is used here, so
//! the same input gives the same bytes on every machine.

use burn::tensor::Device;
use faultfinder_engine::ModelError;
use safetensors::Dtype;

use super::{
    matrix::Matrix,
    pack::{Pack, PackFile, Writer},
    quantize,
};

/// What the plan doesn't name is copied.
pub fn compact(pack: &dyn PackFile, plan: &dyn PackFile) -> Result<Vec<u8>, ModelError> {
    let device = Device::flex();
    let (pack, plan, mut writer) = (Pack::open(pack, &device)?, Pack::open(plan, &device)?, Writer::default());
    let is_planned = |name: &str, part| plan.has(&format!("{name}.{part}"));
    for name in pack.names() {
        let owner = name.trim_end_matches(".scale");
        if is_planned(&name, "step") {
            let matrix = pack.matrix(&name)?;
            let (bytes, scales) = Rounder::read(&plan, &name, matrix.columns)?.round(&matrix);
            writer.add_rounded(&name, Dtype::I8, bytes, &scales);
        } else if is_planned(&name, "coarseness") {
            let table = pack.matrix(&name)?;
            let (bytes, scales) = coarsened(&table, &plan.vector(&format!("{name}.coarseness"), table.height)?);
            writer.add_rounded(&name, Dtype::U8, bytes, &scales);
        } else if !is_planned(owner, "step") && !is_planned(owner, "coarseness") {
            writer.copy(&pack, &name)?;
        }
    }
    writer.finish()
}

/// A word with a larger scale uses only the inner levels. With a factor of one, it stays as it is.
fn coarsened(table: &Matrix, factors: &[f32]) -> (Vec<u8>, Vec<f32>) {
    let scales = Vec::from_iter(table.scales.iter().zip(factors).map(|(scale, factor)| scale * factor));
    let row = |(row, &scale): (usize, &f32)| quantize::nibbles_at(&table.floats(row..=row), scale);
    (scales.iter().enumerate().flat_map(row).collect(), scales)
}

/// Rounds a row's weights one by one, each so as to undo the errors of those before it. This is GPTQ (Frantar and
/// others, 2022) for a cost of each input's own part plus a few shared directions.
struct Rounder {
    step: f32,
    /// The costliest first, since the later ones can make up for those.
    columns: Vec<Column>,
}

struct Column {
    index: usize,
    /// How an error here moves the result, in the shared directions.
    effect: Vec<f32>,
    /// How far this weight should move for each unit of the error so far.
    correction: Vec<f32>,
}

impl Rounder {
    fn read(plan: &Pack, name: &str, columns: usize) -> Result<Self, ModelError> {
        let (own, shared) = (plan.vector(&format!("{name}.own"), columns)?, plan.matrix(&format!("{name}.shared"))?);
        if shared.height != columns {
            return Err(ModelError(format!("the plan for {name} is another model's")));
        }
        let effects = Vec::from_iter((0..columns).map(|column| shared.floats(column..=column)));
        Ok(Self::new(plan.vector(&format!("{name}.step"), 1)?[0], &own, &effects))
    }

    fn new(step: f32, own: &[f32], effects: &[Vec<f32>]) -> Self {
        let cost = |index: usize| own[index] + dot(&effects[index], &effects[index]);
        let mut cheapest_first = Vec::from_iter(0..own.len());
        cheapest_first.sort_by(|&one, &other| cost(one).total_cmp(&cost(other)));

        // What an error in each direction costs once all later columns have made up for it. It starts as the identity.
        let rank = effects[0].len();
        let mut left = Vec::from_iter((0..rank).map(|row| Vec::from_iter((0..rank).map(|at| f32::from(at == row)))));
        let mut columns = Vec::new();
        for index in cheapest_first {
            let effect = effects[index].clone();
            let felt = Vec::from_iter(left.iter().map(|row| dot(row, &effect)));
            let correction = Vec::from_iter(felt.iter().map(|each| each / (own[index] + dot(&felt, &effect))));
            left.iter_mut().zip(&correction).for_each(|(row, share)| add_scaled(row, -share, &felt));
            columns.push(Column { index, effect, correction });
        }
        columns.reverse();
        Self { step, columns }
    }

    fn round(&self, matrix: &Matrix) -> (Vec<u8>, Vec<f32>) {
        let mut bytes = vec![0; matrix.height * matrix.columns];
        let rows = bytes.chunks_mut(matrix.columns).enumerate();
        let scales = rows.map(|(row, into)| self.round_row(&matrix.floats(row..=row), into)).collect();
        (bytes, scales)
    }

    /// Returns the row's step, which is the plan's unless a weight would then not fit a byte.
    fn round_row(&self, row: &[f32], into: &mut [u8]) -> f32 {
        const MOST_STEPS: f32 = i8::MAX as f32;
        let step = self.step.max(quantize::peak(row) / MOST_STEPS);
        let mut error = vec![0.0; self.columns[0].effect.len()];
        for Column { index, effect, correction } in &self.columns {
            let steps = ((row[*index] + dot(correction, &error)) / step).round().clamp(-MOST_STEPS, MOST_STEPS);
            into[*index] = (steps as i8).cast_unsigned();
            add_scaled(&mut error, row[*index] - steps * step, effect);
        }
        step
    }
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

fn add_scaled(sum: &mut [f32], factor: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_cancel_in_the_shared_directions_and_stay_small_each() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut values = |count| Vec::from_iter((0..count).map(|_| 2.0 * random.f32() - 1.0));
        let (effects, none) = (Vec::from_iter((0..400).map(|_| values(4))), vec![vec![0.0; 4]; 400]);
        let rows = Vec::from_iter((0..50).map(|_| values(400)));
        let [planned, plain] = [&effects, &none].map(|known| {
            let (rounder, mut own, mut shared) = (Rounder::new(0.1, &[1.0; 400], known), 0.0, 0.0);
            for row in &rows {
                let (mut bytes, mut moved) = ([0; 400], [0.0; 4]);
                let step = rounder.round_row(row, &mut bytes);
                for ((weight, byte), effect) in row.iter().zip(bytes).zip(&effects) {
                    let error = weight - f32::from(byte.cast_signed()) * step;
                    own += error * error;
                    add_scaled(&mut moved, error, effect);
                }
                shared += dot(&moved, &moved);
            }
            (own, shared)
        });
        assert!(planned.0 < 1.1 * plain.0 && planned.1 < 0.05 * plain.1, "{planned:?}, {plain:?}");
    }

    #[test]
    fn a_row_with_an_outlier_keeps_it() {
        let mut bytes = [0; 2];
        let step = Rounder::new(0.01, &[1.0; 2], &[vec![0.0], vec![0.0]]).round_row(&[-50.8, 0.8], &mut bytes);
        assert_eq!((bytes.map(u8::cast_signed), step), ([-127, 2], 0.4));
    }
}
