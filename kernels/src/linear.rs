//! A linear layer with 8-bit weights. Its input is rounded to 16 bits, which no model here notices.

use std::cell::RefCell;

use crate::{
    Activation,
    float::{Strided, add_product, peak, rounded},
    simd::{Instructions, TILE},
};

thread_local! {
    static SCRATCH: RefCell<Rounded> = RefCell::default();
}

/// Weights in the order in which [`Instructions::tile`] reads them.
pub struct Packed {
    instructions: Instructions,
    inputs: usize,
    panels: Vec<i8>,
    /// One for each output.
    scales: Vec<f32>,
    /// No sum overflows while the inputs stay within this.
    reach: f32,
}

impl Packed {
    /// `fill` writes one output's weights, and returns their scale.
    pub fn new(outputs: usize, inputs: usize, fill: &mut dyn FnMut(usize, &mut [i8]) -> f32) -> Self {
        Self::for_set(Instructions::fastest(), outputs, inputs, fill)
    }

    pub(crate) fn for_set(
        instructions: Instructions,
        outputs: usize,
        inputs: usize,
        fill: &mut dyn FnMut(usize, &mut [i8]) -> f32,
    ) -> Self {
        let (columns, depth) = (instructions.columns(), inputs.next_multiple_of(2));
        let mut panels = vec![0; outputs.next_multiple_of(columns) * depth];
        let (mut row, mut scales, mut heaviest) = (vec![0; depth], Vec::with_capacity(outputs), 1);
        for output in 0..outputs {
            scales.push(fill(output, &mut row[..inputs]));
            heaviest = row.iter().map(|weight| i32::from(weight.unsigned_abs())).sum::<i32>().max(heaviest);
            let panel = panels[output / columns * columns * depth..][..columns * depth].as_chunks_mut::<2>().0;
            for (pairs, pair) in panel.chunks_exact_mut(columns).zip(row.as_chunks().0) {
                pairs[output % columns] = *pair;
            }
        }
        Self { instructions, inputs, panels, scales, reach: (i32::MAX / heaviest).min(i16::MAX.into()) as f32 }
    }

    /// Adds `input` times the weights to `output`.
    #[inline(always)]
    fn add_product(&self, input: &Rounded, output: &mut [f32]) {
        let (columns, outputs) = (self.instructions.columns(), self.scales.len());
        for (index, panel) in self.panels.chunks_exact(self.inputs.next_multiple_of(2) * columns).enumerate() {
            let scales = &self.scales[index * columns..outputs.min((index + 1) * columns)];
            self.add_panel(input, panel, scales, &mut output[index * columns..]);
        }
    }

    #[inline(always)]
    fn add_panel(&self, input: &Rounded, panel: &[i8], scales: &[f32], output: &mut [f32]) {
        let tiles = input.pairs.chunks(TILE.0 * self.inputs.div_ceil(2)).zip(input.scales.chunks(TILE.0));
        for (index, (rows, row_scales)) in tiles.enumerate() {
            let output = &mut output[index * TILE.0 * self.scales.len()..];
            match row_scales.len() {
                1 => self.add_tile::<1>(rows, row_scales, panel, scales, output),
                2 => self.add_tile::<2>(rows, row_scales, panel, scales, output),
                3 => self.add_tile::<3>(rows, row_scales, panel, scales, output),
                _ => self.add_tile::<{ TILE.0 }>(rows, row_scales, panel, scales, output),
            }
        }
    }

    /// In the browser, this is the unit of compilation. V8 would inline the bare loop, which is under its limit of 500
    /// bytes, into the whole layer, where it runs slower.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn add_tile<const ROWS: usize>(
        &self,
        rows: &[[i16; 2]],
        row_scales: &[f32],
        panel: &[i8],
        scales: &[f32],
        output: &mut [f32],
    ) {
        let mut sums = [[0; TILE.1]; ROWS];
        self.instructions.tile(rows.as_chunks().0, panel, &mut sums);
        for (row, (sums, row_scale)) in sums.iter().zip(row_scales).enumerate() {
            let output = &mut output[row * self.scales.len()..];
            let added = |out: f32, sum: i32, scale: f32| out + sum as f32 * scale * row_scale;
            // A whole panel's length is known to the compiler, which a last one's isn't.
            match (output.first_chunk_mut::<{ TILE.1 }>(), <&[f32; TILE.1]>::try_from(scales)) {
                (Some(output), Ok(scales)) => {
                    *output = std::array::from_fn(|at| added(output[at], sums[at], scales[at]))
                }
                _ => output
                    .iter_mut()
                    .zip(sums)
                    .zip(scales)
                    .for_each(|((out, &sum), &scale)| *out = added(*out, sum, scale)),
            }
        }
    }
}

/// Rows in the order in which [`Instructions::tile`] reads them, with a scale for each.
#[derive(Default)]
struct Rounded {
    pairs: Vec<[i16; 2]>,
    scales: Vec<f32>,
    row: Vec<i16>,
}

impl Rounded {
    #[inline(always)]
    fn set(&mut self, input: &[f32], width: usize, reach: f32) {
        let pairs = width.div_ceil(2);
        self.pairs.resize(input.len() / width * pairs, [0; 2]);
        self.row.resize(2 * pairs, 0);
        self.scales.clear();
        for (rows, tile) in input.chunks(TILE.0 * width).zip(self.pairs.chunks_mut(TILE.0 * pairs)) {
            for (index, row) in rows.chunks_exact(width).enumerate() {
                let factor = reach / peak(row).max(1e-30);
                self.scales.push(factor.recip());
                self.row.iter_mut().zip(row).for_each(|(to, value)| *to = rounded(value * factor) as i16);
                for (to, pair) in tile.chunks_exact_mut(rows.len() / width).zip(self.row.as_chunks().0) {
                    to[index] = *pair;
                }
            }
        }
    }
}

/// An adapter: the input through `down`, and then through `up`, which has a row for each output of `down`.
pub struct LowRank {
    pub down: Packed,
    pub up: Vec<f32>,
}

pub struct Linear<'a> {
    pub weights: &'a Packed,
    pub bias: &'a [f32],
    pub adapter: Option<&'a LowRank>,
    pub activation: Activation,
}

impl Linear<'_> {
    pub fn forward(&self, input: &[f32]) -> Vec<f32> {
        let Packed { instructions, inputs, reach, .. } = *self.weights;
        let rows = input.len() / inputs;
        let mut output = self.bias.repeat(rows);
        SCRATCH.with_borrow_mut(|rounded| {
            instructions.vectorized(
                #[inline(always)]
                || {
                    rounded.set(input, inputs, self.adapter.map_or(reach, |adapter| adapter.down.reach.min(reach)));
                    self.weights.add_product(rounded, &mut output);
                    if let Some(LowRank { down, up }) = self.adapter {
                        let (rank, outputs) = (down.scales.len(), self.bias.len());
                        let mut narrow = vec![0.0; rows * rank];
                        down.add_product(rounded, &mut narrow);
                        let shape = [rows, rank, outputs];
                        add_product(Strided(&narrow, rank), Strided(up, outputs), shape, &mut output, outputs);
                    }
                    self.activation.apply(&mut output);
                },
            );
        });
        output
    }
}
