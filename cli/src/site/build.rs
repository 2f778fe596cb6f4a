//! `build`: a static site for a vendor's charts.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use clap::Args;
use faultfinder_release::{Files, ICON, INDEX, THEME_FILE, sealed};
use same_file::is_same_file;

use super::{
    page::Page,
    publisher::{Guides, Parts, Publisher},
    record::Record,
    settings, write,
};
use crate::{
    library::{Library, Reach},
    store::Store,
};

/// Cloudflare Pages and uploads to GitHub stop at 25. Only a vendor's own video or picture can be this large.
const LARGEST_FILE_MIB: usize = 20;

#[derive(Args)]
pub struct Options {
    /// Guides, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The site's folder. What an earlier build wrote there is replaced, and other files stay
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    reach: Reach,

    #[command(flatten)]
    page: Page,

    #[command(flatten)]
    settings: settings::Options,
}

pub fn run(options: &Options, store: &Store) -> Result<()> {
    let (out, library) = (&options.out, Library::read(&options.files, &options.reach).usable()?);
    let (guides, page) = (Guides::of(&library)?, options.page.files()?);
    let (count, tally) = (guides.catalogue.charts().len(), guides.tally);
    let Parts { frame: mut files, content, settings } = Publisher::new(page, &options.settings, store).parts(guides)?;
    files.extend(content);

    let mut earlier = Record::read(out, options.settings.theme.is_some())?;
    let inputs =
        library.charts.iter().map(|member| &member.file).chain(&options.settings.theme).chain(&options.settings.logo);
    earlier.forget(|address| inputs.clone().any(|input| is_same_file(input, out.join(address)).unwrap_or(false)));
    // Vendors are invited to put their own in the place of these.
    for address in [ICON].into_iter().chain(options.settings.theme.is_none().then_some(THEME_FILE)) {
        if let (false, Ok(own)) = (earlier.has(address), fs::read(out.join(address))) {
            files.insert(address.to_owned(), own.into());
        }
    }
    let files = sealed(files, settings).map_err(anyhow::Error::msg)?;
    let megabytes = files.values().map(|bytes| bytes.len()).sum::<usize>() / 1_000_000;
    for (address, _) in files.iter().filter(|(_, bytes)| bytes.len() > LARGEST_FILE_MIB << 20) {
        eprintln!(
            "warning: {} is over {LARGEST_FILE_MIB} MiB, and some hosts refuse that",
            out.join(address).display()
        );
    }
    replace(out, &earlier, files)?;

    eprintln!("Built {} (charts: {count}, size: {megabytes} MB). Any static web server can host it.", out.display());
    if !tally.is_clean() {
        eprintln!("{tally} `faultfinder check` lists them all.");
    }
    Ok(())
}

/// Nothing is written if a file of the user's is in the way.
fn replace(site: &Path, earlier: &Record, mut files: Files) -> Result<()> {
    let is_the_users = |address: &str| !earlier.has(address) && site.join(address).symlink_metadata().is_ok();
    let in_the_way = files.iter().filter(|(address, bytes)| {
        is_the_users(address) && (*address == INDEX || fs::read(site.join(address)).ok().as_deref() != Some(bytes))
    });
    let in_the_way = Vec::from_iter(in_the_way.map(|(address, _)| site.join(address).display().to_string()));
    if !in_the_way.is_empty() {
        bail!(
            "a file that isn't Faultfinder's, or that you have edited, is in the way: {}. Move it, or name another folder",
            in_the_way.join(", ")
        );
    }
    files.retain(|address, _| !is_the_users(address));

    // If this build is cut short, the next must know both builds' files.
    let record = Record::of(&files);
    record.with(earlier).write(site)?;
    write(site, &files)?;
    // A chart that was withdrawn must not stay in reach by its address.
    for file in earlier.addresses().filter(|address| !files.contains_key(*address)).map(|address| site.join(address)) {
        fs::remove_file(&file).with_context(|| format!("{} can't be removed", file.display()))?;
        // This fails, as it should, while the folder holds anything.
        drop(fs::remove_dir(file.with_file_name("")));
    }
    record.write(site)
}
