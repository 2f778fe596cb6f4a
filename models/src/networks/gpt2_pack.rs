//! Rearranges GPT-2's published weights so that they round well.
//!
//! The last norm amplifies a few dimensions over tenfold, and with them any error in the word table. So those *loud*
//! dimensions get a finer table of their own. The mean word, which changes no probability, moves to the positions.

use safetensors::{Dtype, SafeTensors};

use super::{
    failed,
    gpt2::{POSITIONS, WIDTH},
    matrix::{floats, transpose},
    pack::{Precision, Writer},
};
use faultfinder_engine::{ModelError, interpret::vector::best_first};

pub const WORDS: &str = "word_embeddings.weight";
pub const LOUD: &str = "loud.weight";
pub const PICKER: &str = "loud.picker";
const LOUD_DIMENSIONS: usize = 16;

/// Makes a pack from GPT-2's `model.safetensors` and `tokenizer.json`. The same input gives the same bytes.
pub fn pack_gpt2(weights: &[u8], tokenizer: &[u8], precision: Precision) -> Result<Vec<u8>, ModelError> {
    let unreadable = failed("the weights are unreadable");
    let published = SafeTensors::deserialize(weights).map_err(&unreadable)?;
    let prefix = if published.tensor("wte.weight").is_ok() { "" } else { "transformer." };
    let values = |name: &str| published.tensor(&format!("{prefix}{name}")).map(|tensor| floats(tensor.data()));
    let mut writer = Writer::default();
    writer.add_bytes("tokenizer.json", tokenizer);
    for (name, tensor) in published.iter().filter(|(_, tensor)| tensor.dtype() == Dtype::F32) {
        let name = name.trim_start_matches(prefix);
        match *tensor.shape() {
            [_] => writer.add_vector(name, &floats(tensor.data())),
            [inputs, outputs] if name.starts_with("h.") => {
                writer.add_matrix(name, &transpose(&floats(tensor.data()), outputs), inputs, precision);
            }
            _ => {}
        }
    }

    let mut words = values("wte.weight").map_err(&unreadable)?;
    let (count, mut mean) = ((words.len() / WIDTH) as f32, [0.0; WIDTH]);
    words.iter().enumerate().for_each(|(at, value)| mean[at % WIDTH] += value / count);
    words.iter_mut().zip(mean.iter().cycle()).for_each(|(value, mean)| *value -= mean);
    let positions = values("wpe.weight").map_err(&unreadable)?.into_iter().take(POSITIONS * WIDTH);
    let positions: Vec<f32> = positions.zip(mean.iter().cycle()).map(|(value, mean)| value + mean).collect();
    writer.add_matrix("wpe.weight", &positions, WIDTH, precision);

    let dimensions = &best_first(&values("ln_f.weight").map_err(&unreadable)?)[..LOUD_DIMENSIONS];
    let mut loud = Vec::new();
    for word in words.chunks_mut(WIDTH) {
        loud.extend(dimensions.iter().map(|&dimension| std::mem::take(&mut word[dimension])));
    }
    let picker = dimensions.iter().flat_map(|&dimension| (0..WIDTH).map(move |at| f32::from(at == dimension)));
    writer.add_matrix(PICKER, &picker.collect::<Vec<_>>(), WIDTH, Precision::F32);
    writer.add_matrix(LOUD, &loud, LOUD_DIMENSIONS, precision);
    writer.add_matrix(WORDS, &words, WIDTH, precision);
    writer.finish()
}
