//! The flags of `build` and `serve` that set a site's [`Settings`] and its theme.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::{Args, builder::NonEmptyStringValueParser};
use faultfinder_release::{Files, NO_THEME, PICTURES, THEME_FILE, add_built, beside, ending_among};
use faultfinder_wire::{CATALOGUE_FILE, Fetching, Scheme, Settings};

use crate::files::{read_bytes, read_text};

#[derive(Args, Default, PartialEq)]
#[group(skip)]
#[command(next_help_heading = "The site's settings")]
pub struct Options {
    /// Shown in the header, the tab and the installed app [default: Faultfinder]
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    name: Option<String>,

    /// A picture to show before the name
    #[arg(long, value_name = "FILE")]
    pub logo: Option<PathBuf>,

    /// A style sheet that sets the theme's variables
    #[arg(long, value_name = "FILE")]
    pub theme: Option<PathBuf>,

    /// auto, light or dark [default: auto]
    #[arg(long)]
    scheme: Option<Scheme>,

    /// Large buttons, a start screen, no links, and a reset when idle
    #[arg(long)]
    kiosk: bool,

    /// How long a kiosk may go untouched before it warns of a reset [default: 90]
    #[arg(long, value_name = "SECONDS", value_parser = Settings::parse_idle_seconds)]
    idle: Option<u32>,

    /// Tell an embedding page the ids of steps and outcomes, and how they went. Users are told of it
    #[arg(long)]
    events: bool,

    /// Leave the larger reader out. The site then asks again more often
    #[arg(long)]
    pub no_larger_reader: bool,

    /// Leave GPT-2 out, so that replies keep their first wording
    #[arg(long)]
    pub no_gpt2: bool,

    /// auto, always, offer or never. With auto, a phone, a slow line or little memory gets an offer [default: auto]
    #[arg(long, value_name = "WHEN", conflicts_with = "no_larger_reader")]
    fetch_larger_reader: Option<Fetching>,

    /// auto, always or never. With auto, a phone, a slow line or little memory goes without [default: auto]
    #[arg(long, value_name = "WHEN", conflicts_with = "no_gpt2", value_parser = fetching_without_offer)]
    fetch_gpt2: Option<Fetching>,

    /// Leave the studio out
    #[arg(long)]
    pub no_studio: bool,
}

fn fetching_without_offer(text: &str) -> Result<Fetching, String> {
    text.parse()
        .ok()
        .filter(|&when| when != Fetching::Offer)
        .ok_or(format!("{text:?} is none of auto, always and never"))
}

impl Options {
    /// Adds the theme and the logo to `files`.
    pub fn read(&self, files: &mut Files) -> Result<Settings> {
        let theme = self.theme.as_deref().map(read_text).transpose()?;
        files.insert(THEME_FILE.to_owned(), theme.as_deref().unwrap_or(NO_THEME).as_bytes().into());
        let logo = self.logo.as_ref().map(|file| -> Result<String> {
            let ending = ending_among(&file.to_string_lossy(), &[&PICTURES]);
            let ending = ending.map_err(|cause| anyhow!("the logo {} {cause}", file.display()))?;
            Ok(beside(CATALOGUE_FILE, &add_built(files, read_bytes(file)?, &ending)))
        });
        let default = Settings::default();
        Ok(Settings {
            name: self.name.clone().unwrap_or(default.name),
            logo: logo.transpose()?,
            scheme: self.scheme.unwrap_or(default.scheme),
            kiosk: self.kiosk,
            idle_seconds: self.idle.unwrap_or(default.idle_seconds),
            events: self.events,
            larger: self.fetch_larger_reader.unwrap_or_default(),
            gpt2: self.fetch_gpt2.unwrap_or_default(),
        })
    }
}
