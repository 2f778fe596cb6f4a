//! Attention in one pass over each head, with no tensor in between.

use crate::{
    float::{Strided, add_product, softmax},
    simd::Instructions,
};

/// Rows of scores are padded to a multiple of this, which keeps their product in whole vectors.
const PADDING: usize = 8;
/// This many tokens share one window of the table of distances.
const BAND: usize = 4;

pub struct Attention<'a> {
    pub heads: usize,
    /// Of a row of queries, keys or values: all heads, side by side.
    pub width: usize,
    pub scale: f32,
    pub sight: Sight<'a>,
}

#[derive(Clone, Copy)]
pub enum Sight<'a> {
    /// Inputs of these lengths follow each other, and a token sees its own input.
    Inputs(&'a [usize], Option<Distances<'a>>),
    /// For each query, what is added to its score of each key.
    Masked(&'a [f32]),
}

/// DeBERTa's projections of relative positions. Each has a row for each dimension, and a column for each distance
/// from `-zero` on. The columns go on for a dozen beyond the longest input.
#[derive(Clone, Copy)]
pub struct Distances<'a> {
    pub zero: usize,
    /// Scored by a query, at the key's position minus its own.
    pub keys: &'a [f32],
    /// Scored by a key, at the query's position minus its own.
    pub queries: &'a [f32],
}

#[derive(Default)]
struct Scratch {
    turned_keys: Vec<f32>,
    scores: Vec<f32>,
    band: Vec<f32>,
}

impl Attention<'_> {
    pub fn forward(&self, queries: &[f32], keys: &[f32], values: &[f32]) -> Vec<f32> {
        let (mut output, mut scratch) = (vec![0.0; queries.len()], Scratch::default());
        let sizes: Vec<[usize; 2]> = match self.sight {
            Sight::Inputs(lengths, _) => lengths.iter().map(|&length| [length; 2]).collect(),
            Sight::Masked(_) => vec![[queries.len() / self.width, keys.len() / self.width]],
        };
        Instructions::fastest().vectorized(
            #[inline(always)]
            || {
                let mut start = 0;
                for size in sizes {
                    for head in 0..self.heads {
                        let at = start + head * self.width / self.heads;
                        self.attend(
                            head,
                            [&queries[at..], &keys[at..], &values[at..]],
                            size,
                            &mut output[at..],
                            &mut scratch,
                        );
                    }
                    start += size[0] * self.width;
                }
            },
        );
        output
    }

    #[inline(always)]
    fn attend(
        &self,
        head: usize,
        [queries, keys, values]: [&[f32]; 3],
        [asking, seen]: [usize; 2],
        output: &mut [f32],
        Scratch { turned_keys, scores, band }: &mut Scratch,
    ) {
        let (depth, padded) = (self.width / self.heads, seen.next_multiple_of(PADDING));
        turned_keys.resize(depth * padded, 0.0);
        for (token, key) in keys.chunks(self.width).take(seen).enumerate() {
            turned_keys.chunks_exact_mut(padded).zip(&key[..depth]).for_each(|(row, &value)| row[token] = value);
        }
        scores.clear();
        scores.resize(asking * padded, 0.0);
        add_product(
            Strided(queries, self.width),
            Strided(turned_keys, padded),
            [asking, depth, padded],
            scores,
            padded,
        );

        match self.sight {
            Sight::Masked(mask) => {
                for (scores, mask) in scores.chunks_exact_mut(padded).zip(mask.chunks_exact(seen)) {
                    scores.iter_mut().zip(mask).for_each(|(score, mask)| *score += mask);
                }
            }
            Sight::Inputs(_, Some(distances)) => {
                for (content, table, steps) in
                    [(queries, distances.keys, [padded, 1]), (keys, distances.queries, [1, padded])]
                {
                    let (span, window) = (table.len() / self.width, (seen + BAND - 1).next_multiple_of(PADDING));
                    for first in (0..seen).step_by(BAND) {
                        let rows = BAND.min(seen - first);
                        let table = Strided(&table[head * depth * span + distances.zero + 1 - first - rows..], span);
                        band.clear();
                        band.resize(rows * window, 0.0);
                        add_product(
                            Strided(&content[first * self.width..], self.width),
                            table,
                            [rows, depth, window],
                            band,
                            window,
                        );
                        for (row, band) in band.chunks_exact(window).enumerate() {
                            for (other, score) in band[rows - 1 - row..][..seen].iter().enumerate() {
                                scores[(first + row) * steps[0] + other * steps[1]] += score;
                            }
                        }
                    }
                }
            }
            Sight::Inputs(_, None) => {}
        }
        for scores in scores.chunks_exact_mut(padded) {
            softmax(&mut scores[..seen], self.scale);
        }
        add_product(Strided(scores, padded), Strided(values, self.width), [asking, seen, depth], output, self.width);
    }
}
