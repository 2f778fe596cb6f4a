//! What a vendor can set for a site. `build` and `serve` write it, and the page's address overrides some of it.

use std::{ops::RangeInclusive, str::FromStr};

use serde::{Deserialize, Serialize};

pub const SETTINGS_FILE: &str = "settings.json";

#[derive(Serialize, Deserialize)]
pub struct SettingsFile {
    /// A hash of the whole site, by which the service worker knows whether the server has moved on.
    pub release: String,
    /// The folder of the code that goes with the site's files.
    pub code: String,
    pub settings: Settings,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub name: String,
    /// An address within the site.
    pub logo: Option<String>,
    pub scheme: Scheme,
    pub kiosk: bool,
    /// How long a kiosk may go untouched before it warns of a reset.
    pub idle_seconds: u32,
    /// Whether an embedding page hears the ids of steps and outcomes.
    pub events: bool,
    pub larger: Fetching,
    pub gpt2: Fetching,
}

impl Settings {
    pub const IDLE_SECONDS: RangeInclusive<u32> = 5..=86_400;

    pub fn parse_idle_seconds(text: &str) -> Result<u32, String> {
        let (least, most) = Self::IDLE_SECONDS.into_inner();
        let seconds = text.parse().ok().filter(|seconds| Self::IDLE_SECONDS.contains(seconds));
        seconds.ok_or_else(|| format!("{text:?} is not a number of seconds from {least} to {most}"))
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "Faultfinder".into(),
            logo: None,
            scheme: Scheme::Auto,
            kiosk: false,
            idle_seconds: 90,
            events: false,
            larger: Fetching::Auto,
            gpt2: Fetching::Auto,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scheme {
    Auto,
    Light,
    Dark,
}

impl Scheme {
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }
}

impl FromStr for Scheme {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = [Self::Auto, Self::Light, Self::Dark].into_iter().find(|scheme| scheme.name() == text);
        named.ok_or_else(|| format!("{text:?} is none of auto, light and dark"))
    }
}

/// When the page fetches a model that it can do without.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fetching {
    /// Unless data or memory may be scarce. It is then offered.
    #[default]
    Auto,
    Always,
    /// If the user asks for it. Only the larger reader is worth their attention, so GPT-2 is then never fetched.
    Offer,
    Never,
}

impl FromStr for Fetching {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "auto" => Ok(Self::Auto),
            "always" | "1" | "true" => Ok(Self::Always),
            "offer" => Ok(Self::Offer),
            "never" | "0" | "false" => Ok(Self::Never),
            _ => Err(format!("{text:?} is none of auto, always, offer and never")),
        }
    }
}
