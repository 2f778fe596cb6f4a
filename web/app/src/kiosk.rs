//! A kiosk's clock: it counts the seconds since anybody touched it.

use std::{cell::Cell, rc::Rc};

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Interval;
use js_sys::Date;
use yew::Callback;

use crate::browser::document;

/// WCAG asks for at least this long to extend a time limit.
pub const WARNING_SECONDS: u32 = 20;
const SIGNS_OF_LIFE: [&str; 5] = ["pointerdown", "keydown", "input", "wheel", "click"];

#[derive(Clone, Copy, PartialEq)]
pub enum Idleness {
    Warning { seconds_left: u32 },
    Over,
}

/// Runs from the start screen until the reset.
pub struct IdleClock {
    _ticks: Interval,
    _listeners: [EventListener; SIGNS_OF_LIFE.len()],
}

/// Timers stop while a device sleeps, so the time of day makes up for the ticks that are missing.
#[derive(Clone, Copy)]
struct Untouched {
    seconds: u32,
    counted_at: f64,
}

impl Untouched {
    fn after(seconds: u32) -> Self {
        Self { seconds, counted_at: Date::now() }
    }

    fn seconds_by_now(self) -> u32 {
        self.seconds.saturating_add(((Date::now() - self.counted_at) / 1000.0) as u32)
    }
}

impl IdleClock {
    /// `already` counts as untouched. Once the warning is on, touches don't count: only an answer to it does.
    pub fn start(idle_seconds: u32, already: u32, on_idle: Callback<Idleness>) -> Self {
        let (untouched, limit) = (Rc::new(Cell::new(Untouched::after(already))), idle_seconds + WARNING_SECONDS);
        let _listeners = SIGNS_OF_LIFE.map(|event| {
            let (untouched, on_idle) = (untouched.clone(), on_idle.clone());
            let options = EventListenerOptions::run_in_capture_phase();
            EventListener::new_with_options(&document(), event, options, move |_| {
                // The touch that wakes the device may be the next visitor's.
                if untouched.get().seconds_by_now() >= limit {
                    on_idle.emit(Idleness::Over);
                } else if untouched.get().seconds < idle_seconds {
                    untouched.set(Untouched::after(0));
                }
            })
        });
        let _ticks = Interval::new(1000, move || {
            let seconds = untouched.get().seconds_by_now().max(untouched.get().seconds + 1);
            untouched.set(Untouched::after(seconds));
            if seconds >= limit {
                on_idle.emit(Idleness::Over);
            } else if seconds >= idle_seconds {
                on_idle.emit(Idleness::Warning { seconds_left: limit - seconds });
            }
        });
        Self { _ticks, _listeners }
    }
}
