//! The page's own files, which are the same on every site. `make dist` leaves a copy beside the program, so that
//! `build` and `serve` need no wasm toolchain.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use clap::Args;

use faultfinder_release::{CODE, CODE_HASH_LENGTH, Files, INDEX, code_folder, compressed};

use super::write;
use crate::{
    files::{beside_program, in_folder, read_bytes},
    store::hash,
};

const FOLDER: &str = "faultfinder-page";
/// The page's files whose names start so stay at the top of a site, since people link to them.
const LINKED_TO: [&str; 4] = [INDEX, "icon", "embed", STUDIO];
pub const STUDIO: &str = "studio";

#[derive(Args)]
pub struct Page {
    /// Take the page from this site, built by the same release [default: the copy that `make dist` left beside the program]
    #[arg(long = "page", value_name = "DIR", env = "FAULTFINDER_PAGE")]
    folder: Option<PathBuf>,
}

impl Page {
    pub fn files(&self) -> Result<Files> {
        let folder = self.folder.clone().map_or_else(|| beside_program(FOLDER), Ok)?;
        if !folder.join(INDEX).is_file() {
            bail!(
                "there is no page in {}: run `make dist` once in Faultfinder's source folder, or pass --page with a built site\n\
                 If `cargo install` built this program, run this once instead: {}",
                folder.display(),
                command_that_installs_it()?
            );
        }
        let mut files = read(&folder, "")?;
        // It may be another site, with files of its own.
        files.retain(|name, _| is_linked_to(name));
        let code = code_folder(&files[INDEX])
            .map_err(anyhow::Error::msg)
            .with_context(|| format!("{} can't be used", folder.display()))?;
        files.extend(read(&folder, &code)?);
        Ok(files)
    }
}

/// `cargo install` builds only the program, but keeps its source.
fn command_that_installs_it() -> Result<String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).parent().filter(|source| source.join("Makefile").is_file());
    Ok(format!("make -C {:?} page BESIDE={:?}", source.unwrap_or(Path::new("SOURCE_FOLDER")), beside_program("")?))
}

fn is_linked_to(name: &str) -> bool {
    LINKED_TO.iter().any(|start| name.starts_with(start))
}

/// Takes the files that Trunk left in `site`, returns them as they are published, and keeps a copy for `build`.
pub fn finish(site: &Path) -> Result<Files> {
    let built = read(site, "")?;
    let everything: Vec<&[u8]> = built.values().map(|bytes| &**bytes).collect();
    let code = format!("{CODE}{:.CODE_HASH_LENGTH$}/", hash(&everything.concat()));
    let mut files = Files::new();
    for (name, bytes) in built {
        fs::remove_file(site.join(&name)).with_context(|| format!("{name} can't be moved"))?;
        let (name, bytes) = match name.rsplit_once('.') {
            Some((stem, "wasm")) => (format!("{stem}.bin"), compressed(&bytes).into()),
            Some((_, "html")) => {
                let text = String::from_utf8_lossy(&bytes).replace("\"code/", &format!("\"{code}"));
                (name, text.into_bytes().into())
            }
            _ => (name, bytes),
        };
        files.insert(if is_linked_to(&name) { name } else { format!("{code}{name}") }, bytes);
    }

    let copy = beside_program(FOLDER)?;
    if copy.exists() {
        fs::remove_dir_all(&copy).with_context(|| format!("{} can't be replaced", copy.display()))?;
    }
    write(&copy, &files)?;
    Ok(files)
}

/// The files directly in that folder of the site.
fn read(site: &Path, folder: &str) -> Result<Files> {
    let file = |path: PathBuf| {
        Ok((format!("{folder}{}", path.file_name().unwrap_or_default().to_string_lossy()), read_bytes(&path)?.into()))
    };
    in_folder(&site.join(folder))?.into_iter().filter(|path| path.is_file()).map(file).collect()
}
