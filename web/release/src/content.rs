//! The part of a site that depends on its charts.

use faultfinder::{
    Chart,
    internal::{
        Messages,
        author::{self, VIDEOS},
    },
};
use faultfinder_wire::{
    CATALOGUE_FILE, CATALOGUE_VERSION, CatalogueFile, Heading, Language, MANIFEST_FILE, Manifest, Pack,
};

use crate::{Files, add_built, compress::add_part, compressed, compressed_weights, to_json};

/// A pack ends once it is this long. Smaller ones would compress worse, and a larger one is more to lose.
const PACK_BYTES: usize = 400_000;
/// The ending of a pack that is there for other programs. The page reads its compressed twin.
pub const PLAIN_PACK: &str = "pack.json";
pub const PICTURES: [&str; 7] = ["avif", "gif", "jpeg", "jpg", "png", "svg", "webp"];
/// A chart from elsewhere must not be able to publish just any file by naming it as a picture.
pub const MEDIA: [&[&str]; 2] = [&PICTURES, &VIDEOS];

/// The file's ending in lower case. An error follows the file's name.
pub fn ending_among(file: &str, allowed: &[&[&str]]) -> Result<String, String> {
    let (ending, allowed) = (file.rsplit('.').next().unwrap_or_default().to_lowercase(), allowed.concat());
    if allowed.contains(&&*ending) { Ok(ending) } else { Err(format!("is none of {}", allowed.join(", "))) }
}

/// Nobody edits a pack, so it needs no indentation.
fn compact(json: &str) -> String {
    serde_json::from_str::<serde_json::Value>(json).expect("our own JSON is valid").to_string()
}

#[derive(Default)]
pub struct Content {
    pub files: Files,
}

impl Content {
    /// Takes in the chart's pictures and videos, and makes it point to them. `read` gives the file at a `src`.
    pub fn add_media(
        &mut self,
        chart: &mut Chart,
        read: impl Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<(), String> {
        for media in chart.media_mut() {
            let refusal = |cause| format!("shows {:?}, which {cause}", media.src);
            let ending = ending_among(&media.src, &MEDIA).map_err(refusal)?;
            let bytes = read(&media.src).map_err(refusal)?;
            media.src = add_built(&mut self.files, bytes, &ending);
        }
        Ok(())
    }

    /// Puts the charts into a few files, and lists them with the vendor's rules and the messages of their languages.
    pub fn add_catalogue(&mut self, charts: &[Chart], rules: Option<String>, languages: &[Messages]) {
        let (mut packs, mut texts, mut headings) = (Vec::new(), Vec::new(), Vec::new());
        for (index, chart) in charts.iter().enumerate() {
            texts.push(compact(&author::to_json(chart)));
            headings.extend((!chart.about.is_unlisted).then(|| Heading {
                name: chart.name().to_owned(),
                title: chart.title().to_owned(),
                category: chart.category().map(str::to_owned),
            }));
            if texts.iter().map(String::len).sum::<usize>() >= PACK_BYTES || index + 1 == charts.len() {
                let text = format!("[{}]", std::mem::take(&mut texts).join(","));
                let compressed = Some(add_built(&mut self.files, compressed(text.as_bytes()), "bin"));
                packs.push(Pack {
                    file: self.add_text(text, PLAIN_PACK),
                    compressed,
                    charts: std::mem::take(&mut headings),
                });
            }
        }
        let rules = rules.map(|text| self.add_text(text, "txt"));
        let needed = if languages.iter().all(Messages::is_built_in) { &[] } else { languages };
        let language = |each: &Messages| Language {
            tag: each.language().to_owned(),
            messages: self.add_text(each.to_json(), "json"),
        };
        let languages = needed.iter().map(language).collect();
        let catalogue = CatalogueFile { version: CATALOGUE_VERSION, charts: Vec::new(), packs, rules, languages };
        self.files.insert(CATALOGUE_FILE.to_owned(), to_json(&catalogue));
    }

    /// Adds the charts' embeddings, and the manifest that names them and the models.
    pub fn add_manifest(&mut self, models: Manifest, embeddings: Vec<u8>) {
        let embeddings = add_part(&mut self.files, "embeddings", ".bin", compressed_weights(&embeddings));
        self.files.insert(MANIFEST_FILE.to_owned(), to_json(&Manifest { embeddings, ..models }));
    }

    fn add_text(&mut self, text: String, ending: &str) -> String {
        add_built(&mut self.files, text.into_bytes(), ending)
    }
}
