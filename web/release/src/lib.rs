//! Puts a site's files together. It touches no disk or network, so the program and the studio publish alike.

#![doc(hidden)]

mod compress;
mod content;
mod seal;
mod words;

use std::{collections::BTreeMap, sync::Arc};

pub use compress::{MODEL_ENDING, add_model_file, compressed, compressed_weights};
pub use content::{Content, MEDIA, PICTURES, ending_among};
use faultfinder_wire::CATALOGUE_FILE;
pub use seal::{APP_MANIFEST, ENTRANCES, Listing, SERVICE_WORKER, code_folder, sealed};
use sha2::{Digest, Sha256};
pub use words::put_words_into_page;

pub const INDEX: &str = "index.html";
pub const ICON: &str = "icon.svg";
pub const THEME_FILE: &str = "theme.css";
pub const NO_THEME: &str =
    "/* For the site's own colours, such as :root { --accent: var(--if-light, navy) var(--if-dark, skyblue); } */\n";
pub const EMBED_SCRIPT: &str = "embed.js";
/// With a hash after it. So a page that has long been open can never load another release's worker.
pub const CODE: &str = "code-";
pub const CODE_HASH_LENGTH: usize = 12;
/// Beside the catalogue. Its files are named by their hashes.
const BUILT: &str = "built";

/// By their addresses within the site.
pub type Files = BTreeMap<String, Arc<[u8]>>;

pub fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Adds a file under a name made of its hash, and returns its address relative to the catalogue.
pub fn add_built(files: &mut Files, bytes: Vec<u8>, ending: &str) -> String {
    let address = format!("{BUILT}/{:.12}.{ending}", hash(&bytes));
    files.insert(beside(CATALOGUE_FILE, &address), bytes.into());
    address
}

/// Whether it is a model or a worker, which a site without an English chart leaves out.
pub fn is_for_models(address: &str) -> bool {
    address.ends_with(MODEL_ENDING) || address.contains("/worker-")
}

pub fn beside(file: &str, name: &str) -> String {
    format!("{}/{name}", file.rsplit_once('/').map_or(".", |(folder, _)| folder))
}

pub fn to_json(value: &impl serde::Serialize) -> Arc<[u8]> {
    serde_json::to_vec_pretty(value).expect("every key is text").into()
}
