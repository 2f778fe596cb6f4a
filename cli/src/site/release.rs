//! Makes a site's files one release: adds its settings, the app's manifest, and the service worker's list.

use std::collections::BTreeMap;

use anyhow::Result;
use faultfinder_wire::{CATALOGUE_FILE, MANIFEST_FILE, SETTINGS_FILE, Settings, SettingsFile};
use serde::Serialize;
use serde_json::json;

use super::{
    BUILT, Files, beside,
    page::{INDEX, code_folder},
    settings::{self, THEME_FILE},
};
use crate::store::hash;

const SERVICE_WORKER: &str = "faultfinder-sw.js";
const APP_MANIFEST: &str = "app.webmanifest";
pub const ICON: &str = "icon.svg";
/// The files that lead a browser to the others, in the order of their writing.
pub const ENTRANCES: [&str; 5] = [MANIFEST_FILE, CATALOGUE_FILE, SETTINGS_FILE, INDEX, SERVICE_WORKER];

/// `SITE` in `web/scripts/globals.d.ts`.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Listing {
    release: String,
    code: String,
    files: BTreeMap<String, Option<String>>,
    on_demand: BTreeMap<String, String>,
    models: BTreeMap<String, String>,
}

pub fn sealed(mut files: Files, options: &settings::Options) -> Result<Files> {
    // The page may have come from another site, with these in it.
    files.retain(|address, _| ![SERVICE_WORKER, SETTINGS_FILE].contains(&address.as_str()));
    let settings = options.read(&mut files)?;
    files.insert(APP_MANIFEST.to_owned(), app_manifest(&settings)?.into());

    let hashes: BTreeMap<String, String> =
        files.iter().map(|(address, bytes)| (address.clone(), hash(bytes))).collect();
    let release = format!("{:.16}", hash(&serde_json::to_vec(&(&hashes, &settings))?));
    let code = code_folder(&files[INDEX])?;
    let listing = serde_json::to_string(&Listing::of(hashes, release.clone(), code.clone()))?;
    let script = format!("const SITE = {listing};\nimportScripts(\"{code}service-worker.js\");\n");
    files.insert(SERVICE_WORKER.to_owned(), script.into_bytes().into());
    files
        .insert(SETTINGS_FILE.to_owned(), serde_json::to_vec_pretty(&SettingsFile { release, code, settings })?.into());
    Ok(files)
}

impl Listing {
    /// Bundled charts are left out: a vendor may delete them, so the catalogue and the page say which are needed.
    fn of(hashes: BTreeMap<String, String>, release: String, code: String) -> Self {
        let mut listing = Self { release, code, files: [(SETTINGS_FILE.to_owned(), None)].into(), ..Self::default() };
        let unchanging =
            [listing.code.clone(), beside(MANIFEST_FILE, ""), beside(CATALOGUE_FILE, &format!("{BUILT}/"))];
        for (address, hash) in hashes {
            if address.ends_with(".safetensors") {
                listing.models.insert(address, hash);
            } else if address.contains("/worker-webgpu") {
                listing.on_demand.insert(address, hash);
            } else if unchanging.iter().any(|folder| address.starts_with(folder)) {
                listing.files.insert(address, Some(hash));
            } else if [INDEX, ICON, APP_MANIFEST, THEME_FILE, CATALOGUE_FILE].contains(&address.as_str()) {
                listing.files.insert(address, None);
            }
        }
        listing
    }
}

fn app_manifest(settings: &Settings) -> Result<Vec<u8>> {
    Ok(serde_json::to_vec_pretty(&json!({
        "name": settings.name,
        "start_url": "./",
        "display": if settings.kiosk { "fullscreen" } else { "standalone" },
        "icons": [{"src": ICON, "sizes": "any", "type": "image/svg+xml"}],
    }))?)
}
