//! Lets a language model word the latest reply, before the host shows it.

use super::{Conversation, Turn};
use crate::respond::{Task, plain_text};

impl Conversation {
    /// The choice that there is in wording the reply to the latest move.
    #[doc(hidden)]
    pub fn wording(&self) -> Task {
        self.last().draft.task(&self.before_last().draft.remark, self.last().entry.said.as_deref().unwrap_or_default())
    }

    /// `remark` is what decoding that task gave.
    #[doc(hidden)]
    pub fn reword(&mut self, remark: String) -> &Turn {
        let last = self.last_mut();
        last.draft.reword(remark, &mut last.entry.turn.parts);
        last.entry.turn.text = plain_text(&last.entry.turn.parts);
        self.turn()
    }
}
