//! Notices that a chart was saved.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use crate::charts;

/// Files with their times and sizes when they were last read. Looking again also notices an editor that saves by
/// renaming, and a notes file that is new.
pub struct Watched {
    stamps: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
    pub pictures: Vec<PathBuf>,
}

impl Watched {
    pub fn of(sources: &[PathBuf], pictures: &[PathBuf]) -> Self {
        let files = sources.iter().flat_map(|source| [source.clone(), charts::notes_of(source)]);
        let mut watched =
            Self { stamps: files.map(|file| (file.clone(), stamp(&file))).collect(), pictures: Vec::new() };
        watched.add_pictures(pictures);
        watched
    }

    pub fn add_pictures(&mut self, pictures: &[PathBuf]) {
        self.stamps.extend(pictures.iter().map(|file| (file.clone(), stamp(file))));
        self.pictures = pictures.to_vec();
    }

    pub fn has_changed(&self) -> bool {
        self.stamps.iter().any(|(file, then)| stamp(file) != *then)
    }
}

fn stamp(file: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(file).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
