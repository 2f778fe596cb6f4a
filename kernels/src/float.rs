//! Loops over floats, written so that the compiler vectorizes them.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LN_2, LOG2_E};

use crate::simd::Instructions;

const LANES: usize = 8;
/// Adding this leaves a small float's nearest integer in the low bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Activation {
    None,
    Gelu,
    /// GPT-2's, which has tanh in place of the error function.
    TanhGelu,
}

impl Activation {
    #[inline(always)]
    pub(crate) fn apply(self, values: &mut [f32]) {
        match self {
            Self::None => {}
            Self::Gelu => {
                for value in values {
                    // A polynomial that was fitted to the 16th root of the normal distribution's tail, from 0 to 5.
                    let a = smaller(value.abs(), 5.0);
                    let root =
                        0.957_594_2 + a * (-0.047_565_93 + a * (-0.018_413_57 + a * (-7.005_153e-4 + a * 3.886_13e-4)));
                    let tail = (0..4).fold(root, |power, _| power * power);
                    *value = larger(*value, 0.0) - a * tail;
                }
            }
            Self::TanhGelu => {
                for x in values {
                    let inner = FRAC_2_SQRT_PI * FRAC_1_SQRT_2 * (*x + 0.044_715 * *x * *x * *x);
                    *x /= 1.0 + exp(-larger(2.0 * inner, -80.0));
                }
            }
        }
    }
}

/// Unlike `f32::max`, one instruction everywhere.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

#[inline(always)]
pub fn rounded(value: f32) -> i32 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()).cast_signed()
}

/// For `x` up to 80.
#[inline(always)]
fn exp(x: f32) -> f32 {
    let halvings = larger(x, -80.0) * LOG2_E;
    let whole = rounded(halvings);
    let r = (halvings - whole as f32) * LN_2;
    let near_one = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    f32::from_bits(near_one.to_bits().wrapping_add_signed(whole << 23))
}

/// In lanes, since the compiler may not reorder a sum of floats.
#[inline(always)]
fn reduce(values: &[f32], start: f32, map: impl Fn(f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        lanes = std::array::from_fn(|lane| join(lanes[lane], map(chunk[lane])));
    }
    // Hidden from the optimizer, which would otherwise shape the loop above after this scalar fold.
    let lanes = std::hint::black_box(lanes);
    lanes.into_iter().chain(rest.iter().map(|&value| map(value))).fold(start, &join)
}

#[inline(always)]
fn sum(values: &[f32], map: impl Fn(f32) -> f32) -> f32 {
    reduce(values, 0.0, map, |a, b| a + b)
}

#[inline(always)]
pub fn peak(values: &[f32]) -> f32 {
    reduce(values, 0.0, f32::abs, larger)
}

#[inline(always)]
pub fn softmax(values: &mut [f32], scale: f32) {
    let top = reduce(values, f32::MIN, |value| value, larger);
    values.iter_mut().for_each(|value| *value = exp((*value - top) * scale));
    let factor = sum(values, |value| value).recip();
    values.iter_mut().for_each(|value| *value *= factor);
}

pub fn log_sum_exp(values: &[f32]) -> f32 {
    Instructions::fastest().vectorized(
        #[inline(always)]
        || {
            let top = reduce(values, f32::MIN, |value| value, larger);
            top + sum(values, |value| exp(value - top)).ln()
        },
    )
}

/// Layer normalization, of rows as long as `gain`.
pub fn normalize(rows: &mut [f32], gain: &[f32], bias: &[f32], epsilon: f32) {
    Instructions::fastest().vectorized(
        #[inline(always)]
        || {
            for row in rows.chunks_exact_mut(gain.len()) {
                let mean = sum(row, |value| value) / gain.len() as f32;
                let variance = sum(row, |value| (value - mean) * (value - mean)) / gain.len() as f32;
                let factor = (variance + epsilon).sqrt().recip();
                row.iter_mut()
                    .zip(gain)
                    .zip(bias)
                    .for_each(|((x, gain), bias)| *x = (*x - mean) * factor * gain + bias);
            }
        },
    );
}

/// A matrix within a wider one: its values, and the distance from one row to the next.
#[derive(Clone, Copy)]
pub struct Strided<'a>(pub &'a [f32], pub usize);

/// Adds `left` times `right` to `output`, whose rows are `stride` apart.
#[inline(always)]
pub fn add_product(
    left: Strided,
    right: Strided,
    [rows, depth, columns]: [usize; 3],
    output: &mut [f32],
    stride: usize,
) {
    let mut row = 0;
    while row < rows {
        let (left, output) = (Strided(&left.0[row * left.1..], left.1), &mut output[row * stride..]);
        row += match rows - row {
            4.. => add_rows::<4>(left, right, depth, columns, output, stride),
            _ => add_rows::<1>(left, right, depth, columns, output, stride),
        };
    }
}

#[inline(always)]
fn add_rows<const ROWS: usize>(
    left: Strided,
    right: Strided,
    depth: usize,
    columns: usize,
    output: &mut [f32],
    stride: usize,
) -> usize {
    let left: [&[f32]; ROWS] = std::array::from_fn(|row| &left.0[row * left.1..][..depth]);
    let whole = columns - columns % LANES;
    for column in (0..whole).step_by(LANES) {
        add_block::<ROWS, LANES>(left, Strided(&right.0[column..], right.1), depth, &mut output[column..], stride);
    }
    for column in whole..columns {
        add_block::<ROWS, 1>(left, Strided(&right.0[column..], right.1), depth, &mut output[column..], stride);
    }
    ROWS
}

#[inline(always)]
fn add_block<const ROWS: usize, const COLUMNS: usize>(
    left: [&[f32]; ROWS],
    right: Strided,
    depth: usize,
    output: &mut [f32],
    stride: usize,
) {
    let at = |values: &[f32], at: usize| -> [f32; COLUMNS] { *values[at..].first_chunk().expect("the shape fits") };
    let mut sums: [_; ROWS] = std::array::from_fn(|row| at(output, row * stride));
    let left = left.map(|row| &row[..depth]);
    for step in 0..depth {
        let right = at(right.0, step * right.1);
        for (sums, left) in sums.iter_mut().zip(left) {
            *sums = std::array::from_fn(|column| sums[column] + left[step] * right[column]);
        }
    }
    for (row, sums) in sums.iter().enumerate() {
        output[row * stride..][..COLUMNS].copy_from_slice(sums);
    }
}
