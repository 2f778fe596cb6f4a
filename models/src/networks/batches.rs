//! Running many inputs through a network, and reading the results back.

use burn::tensor::{Device, Tensor};
use faultfinder_engine::ModelError;

use super::{failed, tokens};

/// A batch on the CPU shares the reading of each weight. Larger ones fall out of the processor's cache.
const CPU_BATCH_TOKENS: usize = 2 * tokens::MAX_TOKENS;

/// Runs inputs of like length together, and returns their rows in the order given.
pub async fn in_batches(
    inputs: &[Vec<u32>],
    device: &Device,
    by_kernels: bool,
    forward: impl Fn(&[&[u32]]) -> Tensor<2>,
) -> Result<Vec<Vec<f32>>, ModelError> {
    let mut order: Vec<usize> = (0..inputs.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(inputs[index].len()));
    let sorted: Vec<&[u32]> = order.iter().map(|&index| inputs[index].as_slice()).collect();

    let (mut rest, mut results) = (&sorted[..], Vec::new());
    while let Some(longest) = rest.first().map(|input| input.len()) {
        // A GPU keeps to one input at a time, so that it meets few shapes.
        let most = if *device == Device::flex() { CPU_BATCH_TOKENS / longest } else { 1 };
        let needs_little_padding = |input: &&&[u32]| by_kernels || 4 * input.len() >= 3 * longest;
        let alike = rest.iter().take(most).take_while(needs_little_padding).count();
        let (batch, after) = rest.split_at(alike);
        results.push(forward(batch));
        rest = after;
    }
    let mut rows: Vec<_> = order.into_iter().zip(read_rows(results).await?).collect();
    rows.sort_by_key(|(index, _)| *index);
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}

/// Reads all results in one transfer, since each transfer waits for the device.
pub async fn read_rows(rows: Vec<Tensor<2>>) -> Result<Vec<Vec<f32>>, ModelError> {
    let Some([_, width]) = rows.first().map(Tensor::dims) else {
        return Ok(Vec::new());
    };
    let data = Tensor::cat(rows, 0).into_data_async().await.map_err(failed("the device failed"))?;
    let values: Vec<f32> = data.try_into_vec().map_err(failed("the device's result is unreadable"))?;
    if !values.iter().all(|value| value.is_finite()) {
        return Err(ModelError("the device computed a value that is not a number".into()));
    }
    Ok(values.chunks(width).map(<[f32]>::to_vec).collect())
}
