//! Reads charts from files, or from those built into the program.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use faultfinder::{
    Catalogue, Chart, Models,
    internal::{
        Rules,
        author::{Imported, MAX_FILE_BYTES, NOTES_ENDING, Source, import},
    },
};
use include_dir::{Dir, File, include_dir};

use crate::{
    files::read_text,
    store::{SOURCES, Store, hash},
    terminal::printable,
};

pub static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/../charts");

pub fn bundled_files() -> impl Iterator<Item = &'static File<'static>> {
    BUNDLED.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "json"))
}

/// With no charts among the files, the bundled ones.
pub fn load(files: &[PathBuf]) -> Result<Catalogue> {
    let mut charts = Vec::new();
    for file in bundled_files().filter(|_| chart_files(files).next().is_none()) {
        charts.push(Chart::parse(&file.path().to_string_lossy(), str::from_utf8(file.contents())?)?);
    }
    for file in chart_files(files) {
        charts.extend(read(file)?);
    }
    let catalogue = Catalogue::new(charts)?;
    Ok(match rules(files)? {
        Some((rules, _)) => catalogue.worded_by(rules),
        None => catalogue,
    })
}

pub fn is_rules(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(Rules::EXTENSION))
}

/// The rules among `files`, with their text.
pub fn rules(files: &[PathBuf]) -> Result<Option<(Rules, String)>> {
    match files.iter().filter(|file| is_rules(file)).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [file] => {
            let text = read_text(file)?;
            Ok(Some((Rules::parse(&file.to_string_lossy(), &text)?, text)))
        }
        [first, second, ..] => {
            bail!("{} and {} both hold rules: put them in one file", first.display(), second.display())
        }
    }
}

/// Warns of the mistakes that reading went past.
pub fn read(file: &Path) -> Result<Vec<Chart>> {
    let imported = import_file(file)?;
    for slip in imported.iter().flat_map(|imported| &imported.slips) {
        eprintln!("warning: {}", printable(&slip.to_string()));
    }
    Ok(imported.into_iter().map(|imported| imported.chart).collect())
}

/// An error is a [`faultfinder::internal::author::Finding`], unless the file couldn't be read at all.
pub fn import_file(file: &Path) -> Result<Vec<Imported>> {
    let notes = Some(notes_of(file)).filter(|notes| notes != file && notes.exists());
    Ok(import(source(file)?, notes.as_deref().map(source).transpose()?).map_err(|finding| *finding)?)
}

pub fn notes_of(file: &Path) -> PathBuf {
    file.with_extension(NOTES_ENDING.trim_start_matches('.'))
}

/// A pattern such as `guides/*` names the notes files too, which are read with their charts.
pub fn chart_files(files: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
    files.iter().filter(|&file| !is_rules(file) && !files.iter().any(|chart| chart != file && notes_of(chart) == *file))
}

pub fn source(file: &Path) -> Result<Source> {
    let is_too_large = fs::metadata(file).is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES as u64);
    ensure!(!is_too_large, "{} is larger than the limit of {} MB", file.display(), MAX_FILE_BYTES / 1_000_000);
    Ok(Source::new(&file.to_string_lossy(), &read_text(file)?))
}

/// Gives the bundled charts' catalogue its embeddings, and returns them as a file. The store keeps them for next time.
pub fn embed_bundled(catalogue: &Catalogue, store: &Store, models: &impl Models) -> Result<Vec<u8>> {
    let encoder = &SOURCES.encoder.pack_sha256;
    let inputs: Vec<&[u8]> = bundled_files().map(File::contents).chain([encoder.as_bytes()]).collect();
    let name = format!("embeddings-{:.12}.bin", hash(&inputs.concat()));

    let kept = store.recall(&name).filter(|file| catalogue.import_embeddings(encoder, file).is_ok());
    if kept.is_none() {
        eprintln!("Reading the bundled charts (only this once)");
    }
    let file = pollster::block_on(catalogue.export_embeddings(encoder, models))?;
    if kept.as_ref() != Some(&file) {
        store.remember(&name, &file);
    }
    Ok(file)
}
