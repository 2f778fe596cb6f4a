//! Gives an open panel an entry in the browser's history, so that its Back closes the panel and doesn't leave the page.

use wasm_bindgen::JsValue;

use crate::browser::{self, window};

const MARK: &str = "faultfinder-panel";

#[derive(Default)]
pub struct PanelHistory {
    /// The page itself is going back, which takes a moment.
    is_leaving: bool,
}

impl PanelHistory {
    /// A frame shares its host's history, and so leaves that alone.
    pub fn follow(&mut self, is_open: bool) {
        let Some(history) = window().history().ok().filter(|_| browser::parent().is_none() && !self.is_leaving) else {
            return;
        };
        match (is_open, history.state().is_ok_and(|state| state == MARK)) {
            (true, false) => drop(history.push_state(&JsValue::from(MARK), "")),
            (false, true) => self.is_leaving = history.back().is_ok(),
            _ => {}
        }
    }

    /// For each step through the history. Returns whether it was the user's.
    pub fn note_step(&mut self) -> bool {
        !std::mem::take(&mut self.is_leaving)
    }
}
