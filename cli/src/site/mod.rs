//! A site: the page that Trunk built, and the charts, pictures, models and embeddings that it fetches.

pub mod build;
mod http;
mod models;
mod page;
mod publisher;
mod record;
pub mod serve;
mod settings;
mod watched;

use std::path::Path;

use anyhow::Result;
use faultfinder::internal::author::to_json;
use faultfinder_release::{Content, ENTRANCES, Files, SERVICE_WORKER, beside, sealed};
use faultfinder_wire::{CATALOGUE_FILE, MANIFEST_FILE};
use include_dir::{Dir, File};

use crate::{
    charts::{self, BUNDLED},
    files::write_whole,
    store::{PinnedModel, SOURCES, Store},
};

/// Whether `build` or `make dist` wrote that folder.
pub fn is_a_site(folder: &Path) -> bool {
    [SERVICE_WORKER, MANIFEST_FILE].iter().any(|file| folder.join(file).is_file())
}

/// The last step of `make dist`: adds the bundled charts and the models to the page.
pub fn stock(site: &Path, store: &Store) -> Result<()> {
    let (options, mut content) = (settings::Options::default(), Content { files: page::finish(site)? });
    let embeddings = charts::embed_bundled(&charts::load(&[])?, store, &store.load_pretrained()?)?;
    let bundled = charts::bundled()?;
    // Each also has a file of its own, for `?chart=charts/NAME.json` and for a catalogue that a vendor has edited.
    for (file, chart) in &bundled {
        content.files.insert(beside(CATALOGUE_FILE, &file.to_string_lossy()), to_json(chart).into_bytes().into());
    }
    let address = |file: &File| beside(CATALOGUE_FILE, &file.path().to_string_lossy());
    content
        .files
        .extend(BUNDLED.dirs().flat_map(Dir::files).map(|picture| (address(picture), picture.contents().into())));
    content.add_catalogue(&Vec::from_iter(bundled.into_iter().map(|(_, chart)| chart)), None, &[]);
    let models = models::publish(store, &options)?;
    content.files.extend(models.files);
    content.add_manifest(models.manifest, embeddings);
    let settings = options.read(&mut content.files)?;
    write(site, &sealed(content.files, settings).map_err(anyhow::Error::msg)?)
}

/// A step of `make package`: copies the models that the program runs into that folder.
pub fn copy_models(folder: &Path, store: &Store) -> Result<()> {
    let copy = |source: &PinnedModel| write_whole(&folder.join(source.shipped_file()), &store.quantized(source)?);
    [&SOURCES.encoder, &SOURCES.nli, &SOURCES.larger, &SOURCES.generator].into_iter().try_for_each(copy)
}

/// A folder may be live while it is written, so the files that name others come last.
fn write(site: &Path, files: &Files) -> Result<()> {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|(address, _)| ENTRANCES.iter().position(|entrance| entrance == address));
    files.into_iter().try_for_each(|(address, bytes)| write_whole(&site.join(address), bytes))
}
