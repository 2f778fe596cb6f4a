//! The record of what `build` wrote into a folder. Every other file there is the user's.

use std::{
    collections::BTreeSet,
    fs,
    path::{Component, Path},
};

use anyhow::{Context, Result, ensure};
use faultfinder_release::{
    APP_MANIFEST, EMBED_SCRIPT, ENTRANCES, Files, Listing, NO_THEME, SERVICE_WORKER, THEME_FILE, hash, to_json,
};
use serde::{Deserialize, Serialize};

use crate::files::{read_text, write_whole};

const FILE: &str = "faultfinder-build.json";
const VERSION: u32 = 1;
/// What every build of the first release wrote, besides the entrances and the files that its service worker lists.
const ALWAYS_WRITTEN: [&str; 7] =
    ["app.webmanifest", EMBED_SCRIPT, "embed.d.ts", "studio.html", "studio.css", "studio.js", "studio_bg.wasm"];
/// The same under today's names, for a site whose record was lost.
const WRITTEN_SINCE: [&str; 2] = [APP_MANIFEST, "studio_bg.bin"];
/// What the first release wrote where no theme was given.
const FIRST_NO_THEME: &str =
    "/* For the site's own colours, such as :root { --accent: light-dark(navy, skyblue); } */\n";

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// Addresses with their hashes. While a build is under way, an address may have two.
    files: BTreeSet<(String, String)>,
}

/// `None` if there is no such file.
fn hash_of(site: &Path, address: &str) -> Option<String> {
    fs::read(site.join(address)).ok().map(|bytes| hash(&bytes))
}

impl Record {
    pub fn of(files: &Files) -> Self {
        Self { version: VERSION, files: files.iter().map(|(address, bytes)| (address.clone(), hash(bytes))).collect() }
    }

    /// Those of its files that are still as they were written. `replaces_theme` counts only in a site without a record.
    pub fn read(site: &Path, replaces_theme: bool) -> Result<Self> {
        let file = site.join(FILE);
        let mut record = match file.exists() {
            true => {
                serde_json::from_str(&read_text(&file)?).with_context(|| format!("{} is damaged", file.display()))?
            }
            false => Self::of_first_release(site, replaces_theme),
        };
        ensure!(
            record.version == VERSION,
            "{} has version {}, and this release reads version {VERSION}",
            file.display(),
            record.version
        );
        let is_inside =
            |address: &str| Path::new(address).components().all(|part| matches!(part, Component::Normal(_)));
        record.files.retain(|(address, hash)| is_inside(address) && hash_of(site, address).as_ref() == Some(hash));
        Ok(record)
    }

    /// The first release kept no record, but its service worker lists most files.
    fn of_first_release(site: &Path, replaces_theme: bool) -> Self {
        let mut record = Self { version: VERSION, files: BTreeSet::new() };
        if let Some(listing) = read_text(&site.join(SERVICE_WORKER)).ok().and_then(|script| Listing::read(&script)) {
            record.files.extend(listing.hashed().map(|(address, hash)| (address.clone(), hash.clone())));
            let unlisted = ENTRANCES
                .into_iter()
                .chain(ALWAYS_WRITTEN)
                .chain(WRITTEN_SINCE)
                .chain(replaces_theme.then_some(THEME_FILE));
            record.files.extend(unlisted.filter_map(|address| Some((address.to_owned(), hash_of(site, address)?))));
            record.files.extend([FIRST_NO_THEME, NO_THEME].map(|text| (THEME_FILE.to_owned(), hash(text.as_bytes()))));
        }
        record
    }

    pub fn has(&self, address: &str) -> bool {
        self.addresses().any(|own| own == address)
    }

    pub fn addresses(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(address, _)| address.as_str())
    }

    pub fn forget(&mut self, is_the_users: impl Fn(&str) -> bool) {
        self.files.retain(|(address, _)| !is_the_users(address));
    }

    pub fn with(&self, other: &Self) -> Self {
        Self { version: VERSION, files: &self.files | &other.files }
    }

    pub fn write(&self, site: &Path) -> Result<()> {
        write_whole(&site.join(FILE), &to_json(self))
    }
}
