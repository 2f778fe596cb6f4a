//! Reads charts from files, or from those built into the program.

use std::path::{Path, PathBuf};

use anyhow::Result;
use faultfinder::{
    Catalogue, Chart, Models,
    internal::author::{Source, is_shared, share},
};
use include_dir::{Dir, include_dir};

use crate::{
    library::{Kind, Library, Reach},
    store::{SOURCES, Store, hash},
};

pub static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../charts");

/// The bundled charts, each with its file's name and with what the shared files add.
pub fn bundled() -> Result<Vec<(&'static Path, Chart)>> {
    let (mut charts, mut shared) = (Vec::new(), Vec::new());
    for file in BUNDLED.files() {
        let (name, text) = (file.path().to_string_lossy(), str::from_utf8(file.contents())?);
        match is_shared(&name) {
            true => shared.push(Source::new(&name, text)),
            false => charts.push((file.path(), Chart::parse(&name, text)?)),
        }
    }
    for source in shared {
        share(&source, &mut Vec::from_iter(charts.iter_mut().map(|(_, chart)| chart)), |_| false)?;
    }
    Ok(charts)
}

/// Whether the files name no chart, so that the bundled ones are meant.
pub fn means_bundled(files: &[PathBuf]) -> bool {
    files.iter().all(|file| Kind::of_named(file) == Kind::Rules)
}

pub fn load(files: &[PathBuf]) -> Result<Catalogue> {
    load_within(files, &Reach::default())
}

pub fn load_within(files: &[PathBuf], reach: &Reach) -> Result<Catalogue> {
    let library = Library::read(files, reach).usable()?;
    library.warn();
    let charts = match means_bundled(files) {
        true => bundled()?.into_iter().map(|(_, chart)| chart).collect(),
        false => library.all_charts(),
    };
    library.catalogue_of(charts, library.rules()?.map(|(rules, _)| rules))
}

/// Gives the bundled charts' catalogue its embeddings, and returns them as a file. The store keeps them for next time.
pub fn embed_bundled(catalogue: &Catalogue, store: &Store, models: &impl Models) -> Result<Vec<u8>> {
    let encoder = &SOURCES.encoder.pack_sha256;
    let inputs: Vec<&str> = catalogue.embedded_texts().chain([SOURCES.encoder.shipped_sha256()]).collect();
    let name = format!("embeddings-{:.12}.bin", hash(inputs.join("\0").as_bytes()));

    if let Some(kept) = store.recall(&name).filter(|file| catalogue.import_embeddings(encoder, file).is_ok()) {
        return Ok(kept);
    }
    eprintln!("Reading the bundled charts (only this once)");
    let file = pollster::block_on(catalogue.export_embeddings(encoder, models))?;
    // The file is rounded, and this run is to read messages as the next will.
    catalogue.import_embeddings(encoder, &file)?;
    store.remember(&name, &file);
    Ok(file)
}
