//! The folder of models: downloads them, checks them against their pinned hashes, and quantizes them.

use std::{
    fs,
    io::{Read, Seek},
    path::{Path, PathBuf},
    sync::LazyLock,
};

use crate::networks::{Device, LargerReader, Networks, Precision, TrainedFiles, compact, pack, pack_gpt2};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::{
    download::Downloader,
    files::{read_bytes, write_whole},
};

pub const READER_FILE: &str = "reader.safetensors";
pub const SCORER_FILE: &str = "scorer.safetensors";
pub const INTENTS_FILE: &str = "intents.safetensors";
pub const ROUTER_FILE: &str = "router.safetensors";
pub const LARGER_FILE: &str = "larger.safetensors";
pub const WORDING_FILE: &str = "wording.safetensors";
pub const GENERATOR_FILE: &str = "generator.safetensors";
const HUB: &str = "https://huggingface.co";

pub static SOURCES: LazyLock<PinnedModels> =
    LazyLock::new(|| serde_json::from_str(include_str!("../sources.json")).expect("every test reads this file"));

#[derive(Deserialize)]
pub struct PinnedModels {
    pub encoder: PinnedModel,
    pub nli: PinnedModel,
    pub larger: PinnedModel,
    pub generator: PinnedModel,
    pub full_generator: PinnedModel,
}

#[derive(Deserialize)]
pub struct PinnedModel {
    repository: String,
    revision: String,
    weights_sha256: String,
    tokenizer_sha256: String,
    /// The hash of what our quantizer makes of the two. Trained weights name their model by it.
    pub pack_sha256: String,
    /// The hash of that pack once it is rounded by its plan, if it has one.
    compact_sha256: Option<String>,
}

impl PinnedModel {
    pub fn name(&self) -> &str {
        self.repository.rsplit('/').next().unwrap_or_default()
    }

    /// That of the pack which is run.
    pub fn shipped_sha256(&self) -> &str {
        self.compact_sha256.as_ref().unwrap_or(&self.pack_sha256)
    }

    pub fn shipped_file(&self) -> String {
        self.file(self.shipped_sha256())
    }

    /// The hash in the name lets releases share a folder.
    fn file(&self, sha256: &str) -> String {
        format!("{}-{sha256:.12}.safetensors", self.name())
    }

    fn plan(&self) -> Option<&'static [u8]> {
        let plans: [(&Self, &[u8]); 4] = [
            (&SOURCES.encoder, include_bytes!("../rounding/encoder.safetensors")),
            (&SOURCES.nli, include_bytes!("../rounding/nli.safetensors")),
            (&SOURCES.larger, include_bytes!("../rounding/larger.safetensors")),
            (&SOURCES.generator, include_bytes!("../rounding/generator.safetensors")),
        ];
        plans.into_iter().find(|(model, _)| model.repository == self.repository).map(|(_, plan)| plan)
    }
}

pub struct Store {
    folder: PathBuf,
    hub: String,
    downloader: Downloader,
}

impl Store {
    pub fn new(folder: Option<PathBuf>) -> Result<Self> {
        let default = || Some(dirs::cache_dir()?.join("faultfinder").join("models"));
        let packaged = || crate::files::beside_program("faultfinder-models").ok().filter(|folder| folder.is_dir());
        let folder = folder
            .or_else(packaged)
            .or_else(default)
            .context("there is no cache folder for the models: name one with --models DIR")?;
        let mirror = std::env::var("HF_ENDPOINT").ok().filter(|mirror| !mirror.is_empty());
        let hub = mirror.as_deref().unwrap_or(HUB).trim_end_matches('/').to_owned();
        Ok(Self { folder, hub, downloader: Downloader::default() })
    }

    /// For work behind a conversation.
    pub fn quiet(&self) -> Self {
        let downloader = Downloader { is_quiet: true, ..self.downloader };
        Self { folder: self.folder.clone(), hub: self.hub.clone(), downloader }
    }

    /// All but the larger reader, with the trained weights in that folder, and the shipped ones for those that it lacks.
    pub fn load(&self, trained: Option<&Path>) -> Result<Networks> {
        if let Some(folder) = trained {
            let names =
                [READER_FILE, SCORER_FILE, INTENTS_FILE, ROUTER_FILE, LARGER_FILE, WORDING_FILE, GENERATOR_FILE];
            ensure!(
                names.iter().any(|name| folder.join(name).exists()),
                "{} has none of {}",
                folder.display(),
                names.join(", ")
            );
        }
        let read = |name| own_weights(trained, name);
        let (reader, scorer, intents) = (read(READER_FILE)?, read(SCORER_FILE)?, read(INTENTS_FILE)?);
        let router = read(ROUTER_FILE)?;
        let files = TrainedFiles {
            reader: reader.as_deref().unwrap_or(TrainedFiles::SHIPPED.reader),
            scorer: scorer.as_deref().unwrap_or(TrainedFiles::SHIPPED.scorer),
            intents: intents.as_deref().unwrap_or(TrainedFiles::SHIPPED.intents),
            router: router.as_deref().unwrap_or(TrainedFiles::SHIPPED.router),
        };
        Ok(self.load_pretrained()?.trained(files, &SOURCES.encoder.pack_sha256, &SOURCES.nli.pack_sha256)?)
    }

    /// The larger reader, with its weights from that folder if they are there.
    pub fn load_larger(&self, trained: Option<&Path>) -> Result<LargerReader> {
        let (own, source) = (own_weights(trained, LARGER_FILE)?, &SOURCES.larger);
        let published = LargerReader::load(&self.quantized(source)?, &Device::flex())?;
        Ok(published.trained(own.as_deref().unwrap_or(LargerReader::SHIPPED), &source.pack_sha256)?)
    }

    pub fn load_pretrained(&self) -> Result<Networks> {
        Ok(Networks::load(&self.quantized(&SOURCES.encoder)?, &self.quantized(&SOURCES.nli)?, &Device::flex())?)
    }

    pub fn has(&self, source: &PinnedModel) -> bool {
        [source.shipped_sha256(), &source.pack_sha256].iter().any(|hash| self.folder.join(source.file(hash)).is_file())
    }

    /// The pack that the program and the page run. It is made from the fine one, which an earlier release's folder has.
    pub fn quantized(&self, source: &PinnedModel) -> Result<Vec<u8>> {
        let Some(plan) = source.plan() else { return self.finely_quantized(source) };
        self.kept(&source.shipped_file(), source.shipped_sha256(), || {
            let fine = self.finely_quantized(source)?;
            self.announce("Rounding", source);
            Ok(compact(&fine, &plan)?)
        })
    }

    pub fn finely_quantized(&self, source: &PinnedModel) -> Result<Vec<u8>> {
        self.kept(&source.file(&source.pack_sha256), &source.pack_sha256, || self.packed(source, Precision::Quantized))
    }

    fn announce(&self, work: &str, source: &PinnedModel) {
        if !self.downloader.is_quiet {
            eprintln!("{work} {}", source.name());
        }
    }

    pub fn packed(&self, source: &PinnedModel, precision: Precision) -> Result<Vec<u8>> {
        let published = |file: &str, sha256| {
            let url = format!("{}/{}/resolve/{}/{file}", self.hub, source.repository, source.revision);
            let hint = || {
                format!(
                    "{url} can't be downloaded; without a network, pass --models DIR with a copy of another machine's models"
                )
            };
            let name = format!("published/{}/{file}", source.name());
            self.kept(&name, sha256, || self.download(&url, &name).with_context(hint))
        };
        let weights = published("model.safetensors", &source.weights_sha256)?;
        let tokenizer = published("tokenizer.json", &source.tokenizer_sha256)?;
        self.announce("Packing", source);
        let pack = if source.name().ends_with("gpt2") { pack_gpt2 } else { pack };
        Ok(pack(&weights, &tokenizer, precision)?)
    }

    /// What has arrived stays in the folder until all has, so that the next run goes on from there.
    fn download(&self, url: &str, name: &str) -> Result<Vec<u8>> {
        let (path, mut bytes) = (self.folder.join(format!("{name}.partial")), Vec::new());
        let opened = fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::File::options().read(true).append(true).create(true).open(&path));
        let mut file = opened.with_context(|| format!("{} can't be written", path.display()))?;
        // Another run may want the same file.
        file.lock()?;
        self.downloader.complete(&mut file, url)?;
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        drop(fs::remove_file(path));
        Ok(bytes)
    }

    /// A file that only saves time, and so may be missing. One that doesn't end with its own hash is damaged.
    pub fn recall(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.folder.join(name);
        let mut bytes = fs::read(&path).ok()?;
        let digest = bytes.split_off(bytes.len().saturating_sub(Sha256::output_size()));
        if digest != Sha256::digest(&bytes)[..] {
            eprintln!("warning: {} is damaged, and will be made again", path.display());
            return None;
        }
        Some(bytes)
    }

    pub fn remember(&self, name: &str, bytes: &[u8]) {
        keep_or_warn(&self.folder.join(name), &[bytes, &Sha256::digest(bytes)].concat());
    }

    /// The file's bytes, from the folder if they are right there, and otherwise from `make`.
    fn kept(&self, name: &str, sha256: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let path = self.folder.join(name);
        match fs::read(&path) {
            Ok(bytes) if hash(&bytes) == sha256 => return Ok(bytes),
            Ok(_) => eprintln!("warning: {} is damaged, and will be replaced", path.display()),
            Err(_) => {}
        }
        let bytes = make()?;
        let actual = hash(&bytes);
        ensure!(actual == sha256, "{name} has the SHA-256 hash {actual}, but {sha256} is pinned; it was not kept");
        keep_or_warn(&path, &bytes);
        Ok(bytes)
    }
}

/// The bytes can be made again, so a folder that can only be read costs time and stops nothing.
fn keep_or_warn(path: &Path, bytes: &[u8]) {
    if let Err(error) = write_whole(path, bytes) {
        eprintln!("warning: {error:#}, so the next start is slow too");
    }
}

pub fn own_weights(folder: Option<&Path>, name: &str) -> Result<Option<Vec<u8>>> {
    folder.map(|folder| folder.join(name)).filter(|file| file.exists()).as_deref().map(read_bytes).transpose()
}

pub fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::download::tests::{IMPATIENT, hub};

    fn store_with_hub(folder: &Path, response: &str) -> Store {
        Store { folder: folder.to_owned(), hub: hub(&[response]).0, downloader: IMPATIENT }
    }

    #[test]
    fn a_bad_download_is_named_and_never_kept() {
        for (response, cause) in [
            ("HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>", "is pinned; it was not kept"),
            ("HTTP/1.1 200 OK\r\nContent-Length: 600\r\n\r\ncut short", "can't be downloaded"),
            ("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n", "404"),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let error = store_with_hub(folder.path(), response).quantized(&SOURCES.encoder).unwrap_err();
            let message = format!("{error:#}");
            assert!(message.contains(cause) && message.contains("model.safetensors"), "{message}");
            let kept = crate::files::in_folder(&folder.path().join("published/all-MiniLM-L6-v2")).unwrap();
            assert!(kept.iter().all(|file| file.ends_with("model.safetensors.partial")), "{kept:?}");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }

    #[test]
    fn the_next_run_goes_on_with_a_broken_download() {
        let folder = tempfile::tempdir().unwrap();
        let (url, ranges) = hub(&[
            "HTTP/1.1 206 Partial Content|Content-Length: 4||ab",
            "HTTP/1.1 404 Not Found|Content-Length: 0||",
            "HTTP/1.1 206 Partial Content|Content-Length: 2||cd",
        ]);
        let store = Store { folder: folder.path().to_owned(), hub: String::new(), downloader: IMPATIENT };
        assert!(store.download(&url, "file").is_err());
        assert_eq!(store.download(&url, "file").unwrap(), b"abcd");
        assert_eq!(Vec::from_iter(ranges.try_iter()), ["0-", "2-", "2-"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn any_damage_to_a_remembered_file_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let (store, path) = (Store::new(Some(folder.path().to_owned())).unwrap(), folder.path().join("file"));
        store.remember("file", b"sound");
        assert_eq!(store.recall("file").unwrap(), b"sound");
        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped, &whole[..at]] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(store.recall("file"), None);
            }
        }
    }

    #[test]
    fn what_was_made_is_used_even_if_it_cannot_be_kept() {
        let in_the_way = tempfile::NamedTempFile::new().unwrap();
        let store = Store::new(Some(in_the_way.path().to_owned())).unwrap();
        assert_eq!(store.kept("file", &hash(b"sound"), || Ok(b"sound".to_vec())).unwrap(), b"sound");
    }

    #[test]
    fn a_damaged_file_is_replaced_and_a_sound_one_is_reused() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(Some(folder.path().to_owned())).unwrap();
        fs::write(folder.path().join("file"), "damaged").unwrap();
        assert_eq!(store.kept("file", &hash(b"sound"), || Ok(b"sound".to_vec())).unwrap(), b"sound");
        assert_eq!(store.kept("file", &hash(b"sound"), || anyhow::bail!("offline")).unwrap(), b"sound");
    }
}
