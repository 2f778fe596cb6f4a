//! Holds each kernel to a scalar reference in double precision.

use fastrand::Rng;

use super::{simd::Instructions, *};

fn floats(random: &mut Rng, count: usize, size: f32) -> Vec<f32> {
    (0..count).map(|_| size * (2.0 * random.f32() - 1.0)).collect()
}

fn dot(a: impl IntoIterator<Item = f32>, b: impl IntoIterator<Item = f32>) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| f64::from(a) * f64::from(b)).sum()
}

#[track_caller]
fn assert_near(actual: &[f32], expected: &[f64], margin: f64) {
    assert_eq!(actual.len(), expected.len());
    for (at, (&actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((f64::from(actual) - expected).abs() <= margin, "at {at}: {actual}, not {expected}");
    }
}

fn packed(set: Instructions, weights: &[i8], inputs: usize) -> Packed {
    Packed::for_set(set, weights.len() / inputs, inputs, &mut |output, row| {
        row.copy_from_slice(&weights[output * inputs..][..inputs]);
        scale(output)
    })
}

fn scale(output: usize) -> f32 {
    0.002 + 0.001 * (output % 7) as f32
}

fn through(weights: &[i8], row: &[f32]) -> Vec<f64> {
    let outputs = weights.chunks(row.len()).enumerate();
    outputs
        .map(|(output, weights)| dot(weights.iter().map(|&each| f32::from(each) * scale(output)), row.to_vec()))
        .collect()
}

#[test]
fn every_instruction_set_gives_the_same_product_and_it_is_right() {
    let mut random = Rng::with_seed(1);
    for _ in 0..200 {
        let [rows, inputs, outputs, rank] = [20, 70, 70, 10].map(|most| random.usize(1..most));
        let [weights, down] =
            [outputs, rank].map(|count| (0..count * inputs).map(|_| random.i8(..)).collect::<Vec<_>>());
        let size = [0.0, 1e-3, 1.0, 500.0][random.usize(..4)];
        let [input, bias] = [rows * inputs, outputs].map(|count| floats(&mut random, count, size));
        let up = floats(&mut random, rank * outputs, 0.3);
        let mut expected = Vec::new();
        for row in input.chunks(inputs) {
            let narrow: Vec<f32> = through(&down, row).into_iter().map(|value| value as f32).collect();
            let adapted = |output| dot(narrow.clone(), up.iter().copied().skip(output).step_by(outputs));
            expected.extend(
                through(&weights, row).iter().enumerate().map(|(at, sum)| sum + f64::from(bias[at]) + adapted(at)),
            );
        }
        let results: Vec<_> = Instructions::available()
            .map(|set| {
                let (weights, adapter) =
                    (&packed(set, &weights, inputs), LowRank { down: packed(set, &down, inputs), up: up.clone() });
                Linear { weights, bias: &bias, adapter: Some(&adapter), activation: Activation::None }.forward(&input)
            })
            .collect();
        assert_near(&results[0], &expected, 5e-4 * f64::from(size));
        assert!(results.iter().all(|result| *result == results[0]));
    }
}

#[test]
fn the_largest_weights_and_inputs_overflow_no_sum() {
    let (weights, input) = ([i8::MIN; 4096], [-3.0; 4096]);
    for set in Instructions::available() {
        let weights_packed = &packed(set, &weights, 4096);
        let output = Linear { weights: weights_packed, bias: &[0.0], adapter: None, activation: Activation::None }
            .forward(&input);
        assert_near(&output, &through(&weights, &input), 0.01);
    }
}

#[test]
fn the_activations_follow_their_definitions() {
    let inputs: Vec<f32> = (-600..600).map(|step| step as f32 / 50.0).chain([-1e4, 1e4]).collect();
    let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let gelu = |x: f64| {
        let step = x.clamp(-8.0, 8.0) / 2000.0;
        x * (0.5 + (0..2000).map(|at| density((f64::from(at) + 0.5) * step) * step).sum::<f64>())
    };
    let by_tanh = |x: f64| x / 2.0 * (1.0 + ((2.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh());
    for (activation, definition) in [(Activation::Gelu, &gelu as &dyn Fn(f64) -> f64), (Activation::TanhGelu, &by_tanh)]
    {
        let mut values = inputs.clone();
        activation.apply(&mut values);
        assert_near(&values, &inputs.iter().map(|&x| definition(x.into())).collect::<Vec<_>>(), 4e-5);
    }
}

#[test]
fn rows_are_normalized_and_summed_at_any_length() {
    let mut random = Rng::with_seed(2);
    for width in 2..40 {
        let [mut row, gain, bias] = [100.0, 1.0, 1.0].map(|size| floats(&mut random, width, size));
        let exact: Vec<f64> = row.iter().map(|&value| value.into()).collect();
        assert_near(&[log_sum_exp(&row)], &[exact.iter().map(|value| value.exp()).sum::<f64>().ln()], 1e-4);
        let mean = exact.iter().sum::<f64>() / width as f64;
        let spread = (exact.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / width as f64 + 0.5).sqrt();
        let expected = (0..width).map(|at| (exact[at] - mean) / spread * f64::from(gain[at]) + f64::from(bias[at]));
        normalize(&mut row, &gain, &bias, 0.5);
        assert_near(&row, &expected.collect::<Vec<_>>(), 1e-5);
    }
}

#[test]
fn attention_sees_what_it_may() {
    let mut random = Rng::with_seed(3);
    for case in 0..90 {
        let (heads, depth, zero, span) = (random.usize(1..4), random.usize(1..20), 20, 52);
        let lengths: Vec<usize> = (0..random.usize(1..4)).map(|_| random.usize(1..=zero)).collect();
        let input_of: Vec<usize> =
            lengths.iter().enumerate().flat_map(|(input, &length)| vec![input; length]).collect();
        let (width, seen) = (heads * depth, input_of.len());
        let asking = if case % 3 == 2 { random.usize(1..=seen) } else { seen };
        let [queries, keys, values, to_keys, to_queries] =
            [asking, seen, seen, span, span].map(|rows| floats(&mut random, rows * width, 1.0));
        let mask: Vec<f32> =
            (0..asking * seen).map(|at| if at % seen == 0 || random.bool() { 0.0 } else { -1e9 }).collect();
        let sight = [
            Sight::Inputs(&lengths, None),
            Sight::Inputs(&lengths, Some(Distances { zero, keys: &to_keys, queries: &to_queries })),
            Sight::Masked(&mask),
        ][case % 3];

        let mut expected = Vec::new();
        for (query, head) in (0..asking).flat_map(|query| (0..heads).map(move |head| (query, head))) {
            let part = |matrix: &[f32], row: usize| matrix[row * width + head * depth..][..depth].to_vec();
            let column = |table: &[f32], at: usize| {
                Vec::from_iter((0..depth).map(|row| table[(head * depth + row) * span + at]))
            };
            let added = |key: usize| match sight {
                Sight::Masked(_) => f64::from(mask[query * seen + key]),
                _ if input_of[query] != input_of[key] => f64::MIN,
                Sight::Inputs(_, None) => 0.0,
                Sight::Inputs(..) => {
                    dot(part(&queries, query), column(&to_keys, zero + key - query))
                        + dot(part(&keys, key), column(&to_queries, zero + query - key))
                }
            };
            let odds: Vec<f64> = (0..seen)
                .map(|key| (0.4 * (dot(part(&queries, query), part(&keys, key)) + added(key))).exp())
                .collect();
            let mixed = |at: usize| (0..seen).map(|key| odds[key] * f64::from(part(&values, key)[at])).sum::<f64>();
            expected.extend((0..depth).map(|at| mixed(at) / odds.iter().sum::<f64>()));
        }
        assert_near(&Attention { heads, width, scale: 0.4, sight }.forward(&queries, &keys, &values), &expected, 2e-5);
    }
}
