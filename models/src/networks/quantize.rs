//! Rounds a matrix to few bits, with a factor for each row.

/// Trained weights name the hash of a pack that was rounded so.
const STEPS_EACH_WAY: f32 = 63.0;

/// Rounds each row to even steps between minus and plus its largest magnitude.
pub fn to_bytes(matrix: &[f32], columns: usize) -> (Vec<i8>, Vec<f32>) {
    let (mut values, mut scales) = (Vec::with_capacity(matrix.len()), Vec::new());
    for row in matrix.chunks(columns) {
        let peak = peak(row);
        values.extend(row.iter().map(|value| (value / peak * STEPS_EACH_WAY).round() as i8));
        scales.push(peak / STEPS_EACH_WAY);
    }
    (values, scales)
}

/// What each nibble stands for. The steps widen outwards, since most weights are small and a few are large.
const LEVELS: [f32; 16] =
    [-1.0, -0.68, -0.49, -0.355, -0.25, -0.166, -0.095, -0.03, 0.03, 0.095, 0.166, 0.25, 0.355, 0.49, 0.68, 1.0];
/// Each row takes whichever of these shares of its peak rounds it best.
const REACHES: [f32; 5] = [1.0, 0.9, 0.8, 0.7, 0.6];

/// Two weights to a byte, the first in the low half. `columns` is even.
pub fn to_nibbles(matrix: &[f32], columns: usize) -> (Vec<u8>, Vec<f32>) {
    let (mut bytes, mut scales) = (Vec::with_capacity(matrix.len() / 2), Vec::new());
    for row in matrix.chunks(columns) {
        let error = |scale: f32| -> f32 {
            let misses = row.iter().map(|value| value - scale * LEVELS[usize::from(nibble(value / scale))]);
            misses.map(|miss| miss * miss).sum()
        };
        let tried = REACHES.map(|reach| reach * peak(row)).map(|scale| (error(scale), scale));
        let (_, scale) = tried.into_iter().fold(tried[0], |best, each| if each.0 < best.0 { each } else { best });
        bytes.extend(nibbles_at(row, scale));
        scales.push(scale);
    }
    (bytes, scales)
}

pub fn nibbles_at(row: &[f32], scale: f32) -> Vec<u8> {
    row.chunks(2).map(|pair| nibble(pair[0] / scale) | nibble(pair[1] / scale) << 4).collect()
}

pub fn from_nibbles(row: &[u8], scale: f32) -> impl Iterator<Item = f32> {
    row.iter().flat_map(|byte| [byte & 15, byte >> 4]).map(move |nibble| LEVELS[usize::from(nibble)] * scale)
}

/// Returns what the bytes are to be multiplied by, besides the row's scale.
pub fn nibbles_to_bytes(row: &[u8], into: &mut [i8]) -> f32 {
    const REACH: f32 = i8::MAX as f32;
    let levels = LEVELS.map(|level| (level * REACH).round() as i8);
    for (pair, byte) in into.as_chunks_mut().0.iter_mut().zip(row) {
        *pair = [levels[usize::from(byte & 15)], levels[usize::from(byte >> 4)]];
    }
    REACH.recip()
}

fn nibble(value: f32) -> u8 {
    LEVELS.windows(2).filter(|pair| 2.0 * value > pair[0] + pair[1]).count() as u8
}

pub fn peak(row: &[f32]) -> f32 {
    row.iter().fold(1e-30, |peak, value| peak.max(value.abs()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rows of very different sizes, and their length.
    fn matrices() -> impl Iterator<Item = (Vec<f32>, usize)> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..100).map(move |_| {
            let columns = 2 * random.usize(1..40);
            let sizes = [0.0, 1e-6, 0.3, 900.0].into_iter().flat_map(|size| std::iter::repeat_n(size, columns));
            (sizes.map(|size| size * (random.f32() + random.f32() - 1.0)).collect(), columns)
        })
    }

    #[test]
    fn a_byte_is_within_half_a_step_of_its_own_row() {
        for (matrix, columns) in matrices() {
            let (values, scales) = to_bytes(&matrix, columns);
            for (index, (&value, weight)) in values.iter().zip(&matrix).enumerate() {
                let scale = scales[index / columns];
                assert!((f32::from(value) * scale - weight).abs() <= 0.501 * scale);
            }
        }
    }

    #[test]
    fn nibbles_keep_nearly_all_of_each_row() {
        for (matrix, columns) in matrices() {
            let (bytes, scales) = to_nibbles(&matrix, columns);
            for ((row, bytes), &scale) in matrix.chunks(columns).zip(bytes.chunks(columns / 2)).zip(&scales) {
                let lost: f32 = from_nibbles(bytes, scale).zip(row).map(|(ours, value)| (ours - value).powi(2)).sum();
                assert!(lost <= 0.04 * row.iter().map(|value| value * value).sum::<f32>(), "{row:?}");
            }
        }
    }
}
