//! Notices that a load killed the tab last time, by a mark in storage that any orderly end would have removed.

use std::time::Duration;

use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use js_sys::Date;

use crate::browser::{self, document, window};

const RENEW_EVERY_MS: u32 = 500;
const SEVERAL_RENEWALS: Duration = Duration::from_millis(1500);
/// The cause may as well have been a power cut, so it isn't held against the device for ever.
const HEEDED_FOR_MS: f64 = 24.0 * 60.0 * 60.0 * 1000.0;
/// Kiosks are switched off at the wall, and have nobody to press "Try again". So it takes this many ends in a row there.
const CRASHES_OF_A_KIOSK: u32 = 3;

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
        let tries = mark.get().map_or(1, |(_, earlier)| earlier + 1);
        // A hidden tab may be discarded without a word, which is no crash.
        let renew = move || mark.set((!document().hidden()).then(|| (Date::now() as u64, tries)));
        renew();
        let _listeners = [
            EventListener::new(&window(), "pagehide", move |_| mark.set(None)),
            EventListener::new(&document(), "visibilitychange", move |_| renew()),
        ];
        Self { mark, _renewal: Interval::new(RENEW_EVERY_MS, renew), _listeners }
    }

    pub async fn has_crashed(stage: &'static str) -> bool {
        let (mark, needed) = (Mark(stage), if browser::is_kiosk() { CRASHES_OF_A_KIOSK } else { 1 });
        let Some(found) = mark.get().filter(|&(_, tries)| tries >= needed) else { return false };
        // A mark that changes belongs to another tab that is loading now.
        yew::platform::time::sleep(SEVERAL_RENEWALS).await;
        mark.get() == Some(found)
    }
}

impl Drop for CrashGuard {
    fn drop(&mut self) {
        self.mark.set(None);
    }
}

impl Mark {
    fn key(self) -> String {
        format!("faultfinder-loading:{}", self.0)
    }

    /// When it was last renewed, and how many loads in a row have begun and not ended.
    fn get(self) -> Option<(u64, u32)> {
        let text = browser::local_storage()?.get_item(&self.key()).ok()??;
        let (time, tries) = text.split_once(' ')?;
        time.parse().ok().zip(tries.parse().ok()).filter(|&(time, _)| Date::now() - (time as f64) < HEEDED_FOR_MS)
    }

    fn set(self, value: Option<(u64, u32)>) {
        let Some(storage) = browser::local_storage() else { return };
        drop(match value {
            Some((time, tries)) => storage.set_item(&self.key(), &format!("{time} {tries}")),
            None => storage.remove_item(&self.key()),
        });
    }
}
