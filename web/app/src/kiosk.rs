//! A kiosk's clock: it counts the seconds since anybody touched it.

use std::{cell::Cell, rc::Rc};

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Interval;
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

impl IdleClock {
    pub fn start(idle_seconds: u32, on_idle: Callback<Idleness>) -> Self {
        let untouched = Rc::new(Cell::new(0_u32));
        let _listeners = SIGNS_OF_LIFE.map(|event| {
            let (untouched, options) = (untouched.clone(), EventListenerOptions::run_in_capture_phase());
            EventListener::new_with_options(&document(), event, options, move |_| untouched.set(0))
        });
        let _ticks = Interval::new(1000, move || {
            untouched.set(untouched.get() + 1);
            match untouched.get().checked_sub(idle_seconds) {
                Some(warned @ ..WARNING_SECONDS) => {
                    on_idle.emit(Idleness::Warning { seconds_left: WARNING_SECONDS - warned })
                }
                Some(_) => on_idle.emit(Idleness::Over),
                None => {}
            }
        });
        Self { _ticks, _listeners }
    }
}
