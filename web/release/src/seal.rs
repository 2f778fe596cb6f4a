//! Makes a site's files one release: adds its settings, the app's manifest, and the service worker's list.

use std::collections::BTreeMap;

use faultfinder::internal::author::VIDEOS;
use faultfinder_wire::{CATALOGUE_FILE, FOLLOW_ATTRIBUTE, MANIFEST_FILE, SETTINGS_FILE, Settings, SettingsFile};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    BUILT, CODE, CODE_HASH_LENGTH, Files, ICON, INDEX, MODEL_ENDING, THEME_FILE, beside, content::PLAIN_PACK,
    ending_among, hash, to_json,
};

pub const SERVICE_WORKER: &str = "faultfinder-sw.js";
pub const APP_MANIFEST: &str = "faultfinder-manifest.json";
/// The files that lead a browser to the others, in the order of their writing.
pub const ENTRANCES: [&str; 5] = [MANIFEST_FILE, CATALOGUE_FILE, SETTINGS_FILE, INDEX, SERVICE_WORKER];
const BEFORE_LISTING: &str = "const SITE = ";

/// `SITE` in `web/scripts/globals.d.ts`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Listing {
    release: String,
    pub code: String,
    files: BTreeMap<String, Option<String>>,
    on_demand: BTreeMap<String, String>,
    models: BTreeMap<String, String>,
    follows_saves: bool,
}

/// With its closing slash.
pub fn code_folder(index: &[u8]) -> Result<String, String> {
    let index = String::from_utf8_lossy(index);
    let named = index.split("data-code=\"").nth(1).and_then(|rest| rest.split('"').next());
    let is_hash = |hash: &str| hash.len() == CODE_HASH_LENGTH && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_ours = |name: &&str| name.trim_end_matches('/').strip_prefix(CODE).is_some_and(is_hash);
    named.filter(is_ours).map(str::to_owned).ok_or("its page is not of this release".to_owned())
}

pub fn sealed(mut files: Files, settings: Settings) -> Result<Files, String> {
    files.insert(APP_MANIFEST.to_owned(), to_json(&app_manifest(&settings)));
    let hashes = BTreeMap::from_iter(files.iter().map(|(address, bytes)| (address.clone(), hash(bytes))));
    let (release, code) = (format!("{:.16}", hash(&to_json(&(&hashes, &settings)))), code_folder(&files[INDEX])?);
    let follows_saves = String::from_utf8_lossy(&files[INDEX]).contains(FOLLOW_ATTRIBUTE);
    let listing = json!(Listing { follows_saves, ..Listing::of(hashes, release.clone(), code.clone()) });
    let script = format!("{BEFORE_LISTING}{listing};\nimportScripts(\"{code}service-worker.js\");\n");
    files.insert(SERVICE_WORKER.to_owned(), script.into_bytes().into());
    files.insert(SETTINGS_FILE.to_owned(), to_json(&SettingsFile { release, code, settings }));
    Ok(files)
}

impl Listing {
    /// Bundled charts are left out: a vendor may delete them, so the catalogue and the page say which are needed.
    fn of(hashes: BTreeMap<String, String>, release: String, code: String) -> Self {
        let mut listing = Self { release, code, files: [(SETTINGS_FILE.to_owned(), None)].into(), ..Self::default() };
        let unchanging =
            [listing.code.clone(), beside(MANIFEST_FILE, ""), beside(CATALOGUE_FILE, &format!("{BUILT}/"))];
        for (address, hash) in hashes {
            if address.ends_with(MODEL_ENDING) {
                listing.models.insert(address, hash);
            } else if address.contains("/worker-webgpu")
                || address.ends_with(PLAIN_PACK)
                || ending_among(&address, &[&VIDEOS]).is_ok()
            {
                listing.on_demand.insert(address, hash);
            } else if unchanging.iter().any(|folder| address.starts_with(folder)) {
                listing.files.insert(address, Some(hash));
            } else if [INDEX, ICON, APP_MANIFEST, THEME_FILE, CATALOGUE_FILE].contains(&address.as_str()) {
                listing.files.insert(address, None);
            }
        }
        listing
    }

    /// From the text of a site's [`SERVICE_WORKER`].
    pub fn read(script: &str) -> Option<Self> {
        serde_json::from_str(script.lines().next()?.strip_prefix(BEFORE_LISTING)?.strip_suffix(';')?).ok()
    }

    /// The addresses of the files that nobody is to edit, with their hashes.
    pub fn hashed(&self) -> impl Iterator<Item = (&String, &String)> {
        let files = self.files.iter().filter_map(|(address, hash)| Some((address, hash.as_ref()?)));
        files.chain(&self.on_demand).chain(&self.models)
    }
}

fn app_manifest(settings: &Settings) -> serde_json::Value {
    json!({
        "name": settings.name,
        "start_url": "./",
        "display": if settings.kiosk { "fullscreen" } else { "standalone" },
        "icons": [{"src": ICON, "sizes": "any", "type": "image/svg+xml"}],
    })
}
