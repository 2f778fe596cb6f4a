//! Not every host compresses, and some refuse large files or unknown endings. So large files are published in the zlib
//! format, with the ending `.bin`, and `web/scripts/download.js` unpacks them.

use faultfinder_wire::{MANIFEST_FILE, ModelFile, Part};
use miniz_oxide::deflate::{
    compress_to_vec_zlib,
    core::{CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params},
};

use crate::{Files, beside, hash};

/// Before compression. A broken download loses at most one part.
pub const PART_BYTES: usize = 4_000_000;
/// `web/scripts/service-worker.js` knows a model's parts by this.
pub const MODEL_ENDING: &str = ".model.bin";
const BEST: u8 = 9;

pub fn compressed(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec_zlib(bytes, BEST)
}

/// Weights repeat only by chance, and a short match takes more bits than its bytes would. A tokenizer has long ones.
pub fn compressed_weights(bytes: &[u8]) -> Vec<u8> {
    const ZLIB_WINDOW_BITS: i32 = 15;
    let [with_matches, without] = [CompressionStrategy::Filtered, CompressionStrategy::HuffmanOnly].map(|strategy| {
        let (flags, mut output) = (create_comp_flags_from_zip_params(6, ZLIB_WINDOW_BITS, strategy as i32), Vec::new());
        compress_to_output(&mut CompressorOxide::new(flags), bytes, TDEFLFlush::Finish, |piece| {
            output.extend(piece);
            true
        });
        output
    });
    std::cmp::min_by_key(with_matches, without, Vec::len)
}

/// Adds compressed bytes beside the manifest. The hash in their name lets a browser keep them for good.
pub fn add_part(files: &mut Files, name: &str, ending: &str, compressed: Vec<u8>) -> Part {
    let sha256 = hash(&compressed);
    let part = Part { url: format!("{name}-{sha256:.12}{ending}"), bytes: compressed.len(), sha256 };
    files.insert(beside(MANIFEST_FILE, &part.url), compressed.into());
    part
}

/// `compress` does what [`compressed_weights`] does, perhaps from a cache.
pub fn add_model_file(files: &mut Files, name: &str, bytes: &[u8], compress: impl Fn(&[u8]) -> Vec<u8>) -> ModelFile {
    let parts = bytes.chunks(PART_BYTES).map(|part| add_part(files, name, MODEL_ENDING, compress(part)));
    ModelFile { bytes: bytes.len(), parts: parts.collect() }
}
