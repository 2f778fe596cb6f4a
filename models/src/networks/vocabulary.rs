//! Shrinks the NLI model's vocabulary of 128,000 pieces to fit the download. A dropped word is still
//! read, as the shorter pieces that spell it.

use serde_json::Value;

use super::failed;
use faultfinder_engine::ModelError;

/// The pieces are listed by falling frequency. All of this many are kept…
const COMMON: usize = 16_000;
/// …and up to here those in lower case, since the rest are mostly names.
const UNCOMMON: usize = 48_000;

/// The smaller tokenizer, and the former id of each of its pieces.
type Pruned = (Vec<u8>, Vec<usize>);

/// `None` for a tokenizer of another kind.
pub fn pruned(tokenizer: &[u8]) -> Result<Option<Pruned>, ModelError> {
    let mut tokenizer: Value = serde_json::from_slice(tokenizer).map_err(failed("the tokenizer is unreadable"))?;
    let Some(pieces) = tokenizer["model"]["vocab"].as_array_mut() else { return Ok(None) };
    let is_kept = |&id: &usize| {
        let piece = pieces[id][0].as_str().unwrap_or_default();
        let is_lower_case = piece.trim_start_matches('▁').bytes().all(|letter| letter.is_ascii_lowercase());
        let is_letter = matches!(piece.chars().collect::<Vec<_>>()[..], [..'\u{250}']);
        id < COMMON || id < UNCOMMON && is_lower_case || is_letter
    };
    let kept: Vec<usize> = (0..pieces.len()).filter(is_kept).collect();
    *pieces = kept.iter().map(|&id| pieces[id].take()).collect();
    if let Some(added) = tokenizer["added_tokens"].as_array_mut() {
        added.retain(|token| token["id"].as_u64().is_some_and(|id| id < COMMON as u64));
    }
    // Sorted, so that no feature of the JSON crate changes the pack's hash.
    tokenizer.sort_all_objects();
    Ok(Some((tokenizer.to_string().into_bytes(), kept)))
}
