//! The models' files in a site.

use anyhow::Result;
use faultfinder::internal::{Generator, LargerReader, TrainedFiles};
use faultfinder_release::{Files, add_model_file, compressed_weights};
use faultfinder_wire::{Manifest, Model, Part};

use super::settings;
use crate::store::{PinnedModel, SOURCES, Store, hash};

#[derive(Clone)]
pub struct Published {
    pub files: Files,
    /// It names no embeddings yet.
    pub manifest: Manifest,
}

pub fn publish(store: &Store, settings: &settings::Options) -> Result<Published> {
    let (mut files, shipped) = (Files::new(), TrainedFiles::SHIPPED);
    let encoder = add(&mut files, store, &SOURCES.encoder, &[shipped.scorer, shipped.router])?;
    let nli = add(&mut files, store, &SOURCES.nli, &[shipped.reader, shipped.intents])?;
    let mut extra = |is_left_out: bool, name, source, adapters| {
        let added = (!is_left_out).then(|| add(&mut files, store, source, &[adapters]))?;
        added.inspect_err(|error| eprintln!("warning: the site goes without {name}: {error:#}")).ok()
    };
    let larger = extra(settings.no_larger_reader, "the larger reader", &SOURCES.larger, LargerReader::SHIPPED);
    let generator = extra(settings.no_gpt2, "GPT-2", &SOURCES.generator, Generator::WORDING);
    Ok(Published { files, manifest: Manifest { encoder, nli, larger, generator, embeddings: Part::default() } })
}

/// `trained` is in the order in which `web/worker/src/load.rs` takes it.
fn add(files: &mut Files, store: &Store, source: &PinnedModel, trained: &[&[u8]]) -> Result<Model> {
    // Compressing all the models takes about ten seconds, so the store keeps the result.
    let compress = |part: &[u8]| {
        let name = format!("compressed/{:.16}.bin", hash(part));
        store.recall(&name).unwrap_or_else(|| {
            let compressed = compressed_weights(part);
            store.remember(&name, &compressed);
            compressed
        })
    };
    let pack = store.quantized(source)?;
    let all = [&pack[..]].into_iter().chain(trained.iter().copied());
    let added = all.map(|bytes| add_model_file(files, source.name(), bytes, compress));
    Ok(Model { base: source.pack_sha256.clone(), files: added.collect() })
}
