//! Reading and writing files, with errors that name them.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| unreadable(path))
}

pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| unreadable(path))
}

/// Sorted by name.
pub fn in_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listed.with_context(|| unreadable(folder))?;
    files.sort();
    Ok(files)
}

pub fn with_extension(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    Ok(in_folder(folder)?.into_iter().filter(|file| file.extension().is_some_and(|own| own == extension)).collect())
}

/// Links are followed, so that a package's program can be linked into a folder on the `PATH`.
pub fn beside_program(name: &str) -> Result<PathBuf> {
    let program = std::env::current_exe().and_then(fs::canonicalize).context("the program can't find itself")?;
    Ok(program.with_file_name(name))
}

fn unreadable(path: &Path) -> String {
    format!("{} can't be read", path.display())
}

/// Another process that reads `path` meanwhile finds all of the bytes or none.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        // Opened the usual way, so that other users of a shared folder can read it.
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("{} can't be written", path.display()))
}
