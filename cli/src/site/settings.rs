//! The flags of `build` and `serve` that set a site's [`Settings`] and its theme.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, builder::NonEmptyStringValueParser};
use faultfinder_wire::{CATALOGUE_FILE, Scheme, Settings};

use super::{BUILT, Files, PICTURES, add_built, beside, picture_ending};
use crate::files::read_text;

pub const THEME_FILE: &str = "theme.css";
const NO_THEME: &str = "/* For the site's own colours, such as :root { --accent: light-dark(navy, skyblue); } */\n";

#[derive(Args, Default, PartialEq)]
#[group(skip)]
#[command(next_help_heading = "The site's settings")]
pub struct Options {
    /// Shown in the header, the tab and the installed app [default: Faultfinder]
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    name: Option<String>,

    /// A picture to show before the name
    #[arg(long, value_name = "FILE")]
    logo: Option<PathBuf>,

    /// A style sheet that sets the theme's variables
    #[arg(long, value_name = "FILE")]
    theme: Option<PathBuf>,

    /// auto, light or dark [default: auto]
    #[arg(long)]
    scheme: Option<Scheme>,

    /// Large buttons, a start screen, no links, and a reset when idle
    #[arg(long)]
    kiosk: bool,

    /// How long a kiosk may go untouched before it warns of a reset [default: 90]
    #[arg(long, value_name = "SECONDS", value_parser = Settings::parse_idle_seconds)]
    idle: Option<u32>,

    /// Tell an embedding page the ids of steps and outcomes. Users are told of it
    #[arg(long)]
    events: bool,

    /// Leave the larger reader out. The site then asks again more often
    #[arg(long)]
    pub no_larger_reader: bool,

    /// Leave GPT-2 out, so that replies keep their first wording
    #[arg(long)]
    pub no_gpt2: bool,
}

impl Options {
    /// Adds the theme and the logo to `files`.
    pub fn read(&self, files: &mut Files) -> Result<Settings> {
        let theme = self.theme.as_deref().map(read_text).transpose()?;
        files.insert(THEME_FILE.to_owned(), theme.as_deref().unwrap_or(NO_THEME).as_bytes().into());
        let logo = self.logo.as_ref().map(|file| -> Result<String> {
            let ending = picture_ending(file)
                .with_context(|| format!("the logo {} is none of {}", file.display(), PICTURES.join(", ")))?;
            let name = add_built(files, crate::files::read_bytes(file)?, &ending);
            Ok(beside(CATALOGUE_FILE, &format!("{BUILT}/{name}")))
        });
        let default = Settings::default();
        Ok(Settings {
            name: self.name.clone().unwrap_or(default.name),
            logo: logo.transpose()?,
            scheme: self.scheme.unwrap_or(default.scheme),
            kiosk: self.kiosk,
            idle_seconds: self.idle.unwrap_or(default.idle_seconds),
            events: self.events,
        })
    }
}
