//! Starting over, which one slip of a finger can do, and so must be undoable.

use faultfinder::Session;
use gloo_timers::callback::Timeout;

use super::{Chat, Msg};
use crate::browser;

/// For this long, no update reloads the page and takes the chance to undo with it.
const FRESH_MS: u32 = 20_000;

/// What was there before. It is never saved, and goes with the next move.
pub struct Restarted {
    conversation: Session,
    unchecked: Vec<String>,
    /// The draft, and the messages that were waiting.
    unsent: Vec<String>,
    pub freshness: Option<Timeout>,
}

impl Chat {
    /// The waiting messages must have been withdrawn.
    pub(super) fn restart(&mut self) {
        let (mut unsent, link) = (std::mem::take(&mut self.returned), self.link.clone());
        unsent.push(self.take_draft());
        let before = Restarted {
            conversation: std::mem::replace(&mut self.conversation, self.opening.clone()),
            unchecked: std::mem::take(&mut self.unchecked),
            unsent,
            freshness: Some(Timeout::new(FRESH_MS, move || link.emit(Msg::RestartSettled))),
        };
        // At a kiosk, the next visitor could undo it.
        self.restarted = (!browser::is_kiosk()).then_some(before);
    }

    pub(super) fn undo_restart(&mut self, before: Restarted) {
        (self.conversation, self.unchecked) = (before.conversation, before.unchecked);
        self.returned.extend(before.unsent);
    }
}
