//! The site's two index files, and the messages between the page and its worker.
//! All three sides ship together, so only the catalogue, which a vendor may edit, is a released format.

#![doc(hidden)]

mod settings;

use faultfinder::{
    Embedding, Entailment, Pair,
    internal::{Side, Task},
};
use serde::{Deserialize, Serialize};

pub use settings::{Fetching, SETTINGS_FILE, Scheme, Settings, SettingsFile};

pub const CATALOGUE_FILE: &str = "charts/catalogue.json";
/// Version 2 adds `packs` and `languages`.
pub const CATALOGUE_VERSION: u32 = 2;
pub const MANIFEST_FILE: &str = "models/manifest.json";

#[derive(Debug, Serialize, Deserialize)]
pub struct CatalogueFile {
    pub version: u32,
    /// Addresses, relative to the catalogue.
    pub charts: Vec<String>,
    /// Their charts come before those of `charts`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packs: Vec<Pack>,
    /// The address of the vendor's wording rules, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    /// The first is for a browser that asks for none of them. Without any, the site has the built-in English.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub languages: Vec<Language>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Language {
    pub tag: String,
    /// The address of its messages, relative to the catalogue.
    pub messages: String,
}

/// A file with a JSON list of charts.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pack {
    /// Its address, relative to the catalogue.
    pub file: String,
    /// That of the same file in the zlib format, since not every host compresses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compressed: Option<String>,
    /// Those of its charts that are on offer, so that the first screen needn't wait for the file.
    pub charts: Vec<Heading>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Heading {
    pub name: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
}

/// Its addresses are relative to it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub encoder: Model,
    pub nli: Model,
    /// The vendor may have left these two out.
    pub larger: Option<Model>,
    pub generator: Option<Model>,
    /// The embeddings of the charts' texts.
    pub embeddings: Part,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    /// The hash by which trained weights and embeddings name the model.
    pub base: String,
    /// Its pack, and then the weights that were trained for it.
    pub files: Vec<ModelFile>,
}

impl Model {
    pub fn download_bytes(&self) -> usize {
        self.files.iter().flat_map(|file| &file.parts).map(|part| part.bytes).sum()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ModelFile {
    /// Once its parts are unpacked and joined.
    pub bytes: usize,
    pub parts: Vec<Part>,
}

/// A file in the zlib format, as `web/scripts/download.js` takes it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Part {
    pub url: String,
    pub bytes: usize,
    pub sha256: String,
}

/// A worker serves these one at a time. Each model gets a worker of its own, so that nothing waits for a later one.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    LoadEncoder(Model),
    Embed(Vec<String>),
    Locate(String),
    Summarize(Side, Vec<Vec<Embedding>>),
    LoadReader(Model),
    Entail(Vec<Pair>),
    /// The response is `Embeddings`, with the intents as its one row.
    Classify(Pair, Embedding),
    LoadLarger(Model),
    Reconsider(Vec<Pair>),
    LoadGenerator(Model),
    Word {
        task: Task,
        most_ms: u32,
    },
    /// The likeliest tokens, free of any grammar. Only the benchmark and the tests ask for them.
    Continue {
        prompt: String,
        tokens: usize,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    /// Sent once, unasked. Earlier requests would be lost.
    Listening,
    /// This many more bytes of the worker's code or of its model have arrived. More responses follow.
    Progress(usize),
    /// Storage refused a model, so the next visit downloads it again. More responses follow.
    NotKept,
    Loaded,
    Embeddings(Vec<Embedding>),
    Entailments(Vec<Entailment>),
    /// `None` if the time ran out.
    Text(Option<String>),
    Failed(String),
}

/// `faultfinder serve` puts this on `<html>`, and the page then keeps looking at [`REVISION_FILE`].
pub const FOLLOW_ATTRIBUTE: &str = "data-follow-saves";
pub const REVISION_FILE: &str = "revision.json";

/// What became of the author's last save.
#[derive(Serialize, Deserialize)]
pub enum Revision {
    /// With a hash of the charts.
    Sound(String),
    /// With the cause.
    Refused(String),
}
