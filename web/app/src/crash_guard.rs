//! Notices that a load killed the tab last time, by a mark in storage that any orderly end would have removed.

use std::time::Duration;

use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use js_sys::Date;
use web_sys::Storage;

use crate::browser::{document, window};

const RENEW_EVERY_MS: u32 = 500;
const SEVERAL_RENEWALS: Duration = Duration::from_millis(1500);
/// The cause may as well have been a power cut, so it isn't held against the device for ever.
const HEEDED_FOR_MS: f64 = 24.0 * 60.0 * 60.0 * 1000.0;

/// Keeps the mark for as long as it lives.
pub struct CrashGuard {
    mark: Mark,
    _renewal: Interval,
    _listeners: [EventListener; 2],
}

#[derive(Clone, Copy)]
struct Mark(&'static str);

impl CrashGuard {
    /// `stage` names the load, so that one stage's crash doesn't hold back an earlier one.
    pub fn raise(stage: &'static str) -> Self {
        let mark = Mark(stage);
        // A hidden tab may be discarded without a word, which is no crash.
        let renew = move || mark.set((!document().hidden()).then(Date::now));
        renew();
        let _listeners = [
            EventListener::new(&window(), "pagehide", move |_| mark.set(None)),
            EventListener::new(&document(), "visibilitychange", move |_| renew()),
        ];
        Self { mark, _renewal: Interval::new(RENEW_EVERY_MS, renew), _listeners }
    }

    pub async fn has_crashed(stage: &'static str) -> bool {
        let mark = Mark(stage);
        let Some(time) = mark.get().filter(|time| Date::now() - time < HEEDED_FOR_MS) else { return false };
        // A mark that changes belongs to another tab that is loading now.
        yew::platform::time::sleep(SEVERAL_RENEWALS).await;
        mark.get() == Some(time)
    }
}

impl Drop for CrashGuard {
    fn drop(&mut self) {
        self.mark.set(None);
    }
}

impl Mark {
    fn slot(self) -> Option<(Storage, String)> {
        Some((window().local_storage().ok()??, format!("faultfinder-loading:{}", self.0)))
    }

    fn get(self) -> Option<f64> {
        let (storage, key) = self.slot()?;
        storage.get_item(&key).ok()??.parse::<u64>().ok().map(|time| time as f64)
    }

    fn set(self, time: Option<f64>) {
        if let Some((storage, key)) = self.slot() {
            drop(
                time.map_or_else(
                    || storage.remove_item(&key),
                    |time| storage.set_item(&key, &(time as u64).to_string()),
                ),
            );
        }
    }
}
