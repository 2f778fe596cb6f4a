//! The site's settings, with the page's address laid over them.

use faultfinder_wire::{SETTINGS_FILE, Settings, SettingsFile};

use crate::{browser, site};

pub async fn fetch() -> Result<Settings, String> {
    let SettingsFile { release, code, mut settings } = site::fetch_json(SETTINGS_FILE).await?;
    // Without a service worker, a browser may keep an old page after the site was replaced.
    if browser::root_data("code").is_some_and(|own| own != code) {
        if !browser::was_reloaded() {
            drop(browser::window().location().reload());
            return std::future::pending().await;
        }
        return Err("This site is being updated. Reload the page in a moment.".to_owned());
    }
    browser::set_root_data("release", Some(&release));
    // The name and the logo aren't among these, or a link could dress the site up as another.
    override_with("scheme", &mut settings.scheme, str::parse)?;
    override_with("idle", &mut settings.idle_seconds, Settings::parse_idle_seconds)?;
    override_with("kiosk", &mut settings.kiosk, site::switch)?;
    override_with("events", &mut settings.events, site::switch)?;
    // These two have always let any other value pass.
    drop(override_with("larger", &mut settings.larger, str::parse));
    drop(override_with("gpt2", &mut settings.gpt2, str::parse));
    Ok(settings)
}

fn override_with<T>(name: &str, setting: &mut T, parse: fn(&str) -> Result<T, String>) -> Result<(), String> {
    if let Some(value) = site::parameter(name) {
        *setting = parse(&value).map_err(|cause| format!("The address has a wrong ?{name}=: {cause}."))?;
    }
    Ok(())
}

pub fn apply(settings: &Settings) {
    browser::document().set_title(&settings.name);
    browser::set_root_data("scheme", Some(settings.scheme.name()));
    browser::set_root_data("kiosk", settings.kiosk.then_some(""));
}
