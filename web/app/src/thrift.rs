//! Whether a model that the page can do without is worth this visitor's data and memory.

use faultfinder_wire::Fetching;
use js_sys::{Date, Function, Reflect};
use wasm_bindgen::{JsCast, JsValue};

use crate::browser::{self, window};

/// On a line that brings fewer bytes in a second, the larger reader would take over a minute.
const SLOW_BYTES_A_SECOND: f64 = 1e6;
/// A later visit finds the first models kept, and so can't time the line.
const SLOW_LINE: &str = "faultfinder-slow-line";
const SLOW_LINE_HEEDED_MS: f64 = 24.0 * 60.0 * 60.0 * 1000.0;
const OFFER_TAKEN: &str = "faultfinder-larger-reader";
const LITTLE_MEMORY_GB: f64 = 2.0;

/// The vendor's settings for the two models.
#[derive(Clone, Copy, Default)]
pub struct Appetite {
    pub larger: Fetching,
    pub gpt2: Fetching,
}

impl Appetite {
    /// For this device, and so without `Auto`.
    pub fn settled(self) -> Self {
        let settle = |setting| match setting {
            Fetching::Auto if !browser::is_kiosk() && is_constrained() => Fetching::Offer,
            // This is the user's own wish, so it outranks the vendor's.
            Fetching::Auto | Fetching::Always if look_up("navigator.connection.saveData").is_truthy() => {
                Fetching::Offer
            }
            Fetching::Auto => Fetching::Always,
            other => other,
        };
        let larger = match settle(self.larger) {
            Fetching::Offer if noted_at(OFFER_TAKEN).is_some() => Fetching::Always,
            other => other,
        };
        Self { larger, gpt2: settle(self.gpt2) }
    }
}

pub fn note_download(bytes: usize, ms: f64) {
    if (bytes as f64) < SLOW_BYTES_A_SECOND * ms / 1000.0 && !browser::is_kiosk() {
        browser::set_root_data("slow-line", Some(""));
        note(SLOW_LINE);
    }
}

/// Later visits then load the larger reader without asking.
pub fn note_offer_taken() {
    note(OFFER_TAKEN);
}

fn is_constrained() -> bool {
    let is_one_of = |path, values: &[&str]| look_up(path).as_string().is_some_and(|own| values.contains(&&*own));
    let match_media = look_up("matchMedia").unchecked_into::<Function>();
    let touch_only = match_media.call1(&window(), &"(any-hover: none) and (pointer: coarse)".into());
    touch_only.and_then(|query| Reflect::get(&query, &"matches".into())).is_ok_and(|matches| matches.is_truthy())
        || look_up("navigator.userAgent").as_string().is_some_and(|agent| agent.contains("Mobi"))
        || look_up("navigator.deviceMemory").as_f64().is_some_and(|gigabytes| gigabytes <= LITTLE_MEMORY_GB)
        || is_one_of("navigator.connection.type", &["cellular"])
        || is_one_of("navigator.connection.effectiveType", &["slow-2g", "2g", "3g"])
        || browser::root_data("slow-line").is_some()
        || noted_at(SLOW_LINE).is_some_and(|time| Date::now() - time < SLOW_LINE_HEEDED_MS)
}

/// Undefined in a browser that lacks any part of the path.
fn look_up(path: &str) -> JsValue {
    path.split('.').fold(window().into(), |object, name| Reflect::get(&object, &name.into()).unwrap_or_default())
}

fn note(key: &str) {
    drop(browser::local_storage().map(|storage| storage.set_item(key, &(Date::now() as u64).to_string())));
}

fn noted_at(key: &str) -> Option<f64> {
    browser::local_storage()?.get_item(key).ok()??.parse::<u64>().ok().map(|time| time as f64)
}
