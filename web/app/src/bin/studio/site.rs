//! A whole site as a ZIP file: the page and the models of the site that the studio is part of, with the author's charts.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use faultfinder::{Catalogue, Chart, internal::Messages};
use faultfinder_app::{
    browser,
    readers::Readers,
    site::{fetch_bytes, fetch_json, fetch_text},
    understanding::Understanding,
};
use faultfinder_release::{
    Content, EMBED_SCRIPT, Files, ICON, INDEX, Listing, NO_THEME, SERVICE_WORKER, THEME_FILE, hash, is_for_models,
    put_words_into_page, sealed,
};
use faultfinder_wire::{FOLLOW_ATTRIBUTE, MANIFEST_FILE, Manifest, Settings};
use js_sys::{Array, Uint8Array};
use web_sys::{Blob, RequestCache};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

/// Without `models`, each visitor's browser embeds the charts' texts itself.
pub async fn download(
    mut charts: Vec<Chart>,
    media: &HashMap<String, Vec<u8>>,
    models: Option<&Understanding>,
) -> Result<(), String> {
    let (mut content, languages) = (Content::default(), Messages::for_charts(&charts, &[]));
    let read = |src: &str| {
        let name = src.rsplit('/').next().unwrap_or_default();
        let bytes = media.get(name).or(media.get(&name.replace("%20", " ")));
        bytes.cloned().ok_or("isn't open. Drop it here, and try again.".to_owned())
    };
    for chart in &mut charts {
        content.add_media(chart, read).map_err(|cause| format!("The chart {cause}"))?;
    }
    content.add_catalogue(&charts, None, &languages);
    let catalogue = Catalogue::new(charts).map_err(|error| error.to_string())?;
    if catalogue.needs_models() {
        let manifest: Manifest = fetch_json(MANIFEST_FILE).await?;
        let embeddings = match models {
            Some(ready) => {
                catalogue.export_embeddings(&manifest.encoder.base, &Readers::encoder_only(ready.encoder.clone())).await
            }
            None => Ok(catalogue.embeddings.export(&manifest.encoder.base)),
        };
        content.add_manifest(manifest, embeddings.map_err(|error| error.to_string())?);
    }

    let first = &catalogue.charts()[0];
    let settings = Settings { name: first.category().unwrap_or(first.title()).to_owned(), ..Settings::default() };
    let mut files = fetch_page(catalogue.needs_models()).await?;
    put_words_into_page(&mut files, &settings.name, &languages);
    files.extend(content.files);
    let archive = zipped(sealed(files, settings)?).map_err(|error| format!("The site couldn't be packed: {error}"))?;
    let offered = Blob::new_with_u8_array_sequence(&archive)
        .and_then(|blob| browser::download_blob(&format!("{}-site.zip", first.name()), &blob));
    offered.map_err(|_| "This browser refused the download.".to_owned())
}

async fn fetch_page(with_models: bool) -> Result<Files, String> {
    let listing = Listing::read(&fetch_text(SERVICE_WORKER).await?).ok_or("This site's list of files is damaged.")?;
    let mut files = Files::from([(THEME_FILE.to_owned(), NO_THEME.as_bytes().into())]);
    for address in [INDEX, ICON, EMBED_SCRIPT, "embed.d.ts"] {
        let text = fetch_text(address).await?.replacen(&format!(" {FOLLOW_ATTRIBUTE}"), "", 1);
        files.insert(address.to_owned(), text.into_bytes().into());
    }
    for (address, expected) in listing.hashed() {
        let is_wanted = if is_for_models(address) { with_models } else { address.starts_with(&listing.code) };
        if is_wanted {
            let bytes =
                Some(fetch_bytes(address, RequestCache::Default).await?).filter(|bytes| hash(bytes) == *expected);
            files
                .insert(address.clone(), bytes.ok_or_else(|| format!("{address} arrived damaged. Try again."))?.into());
        }
    }
    Ok(files)
}

/// Hands each piece to the browser, so that the models are never in WebAssembly's memory twice.
struct Pieces(Array);

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(&Uint8Array::from(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn zipped(files: Files) -> io::Result<Array> {
    let pieces = Array::new();
    let mut archive = ZipWriter::new_stream(Pieces(pieces.clone()));
    for (address, bytes) in files {
        archive.start_file(address, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        archive.write_all(&bytes)?;
    }
    archive.finish()?;
    Ok(pieces)
}
