//! Which of the models read the user's messages.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use faultfinder::internal::Networks;

use crate::store::{LARGER_FILE, SOURCES, Store};

#[derive(Args, Clone, Copy)]
#[group(id = "readers")]
pub struct Options {
    /// Read with the small model alone. That is quicker and asks again more often
    #[arg(long)]
    pub no_larger_reader: bool,
}

impl Options {
    /// A machine that has only an earlier release's models, and no network, goes on without the larger reader.
    pub fn load(self, store: &Store, trained: Option<&Path>) -> Result<Networks> {
        let mut networks = store.load(trained)?;
        if self.no_larger_reader {
            return Ok(networks);
        }
        let is_wanted = store.has(&SOURCES.larger) || trained.is_some_and(|folder| folder.join(LARGER_FILE).exists());
        match store.load_larger(trained) {
            Ok(larger) => networks.larger = Some(larger),
            Err(error) if is_wanted => return Err(error),
            Err(error) => eprintln!("warning: the small reader works alone, as with --no-larger-reader: {error:#}"),
        }
        Ok(networks)
    }
}
