//! What happens once the charts are here.

use std::rc::Rc;

use faultfinder::Session;

use super::{Attempt, Chat, Msg};
use crate::{library::Library, words::word_with};

impl Chat {
    pub(super) fn fetch_the_rest(&mut self) {
        let library = self.library.clone();
        for fault in &library.faults {
            self.notify(&word_with("page.not_all_opened", fault));
        }
        self.send_future(async move { Msg::PicturesFetched(library.fetch_pictures().await) });
    }

    /// Does again, on the real charts, what the user did on their stand-ins.
    pub(super) fn take_real_charts(&mut self, library: Library) {
        self.opening = Session::new(library.catalogue.clone()).with_opening_shown();
        self.restarted = None;
        let earlier = std::mem::replace(&mut self.conversation, self.opening.clone());
        // Without charts or models, the only moves were reports of danger and their withdrawals.
        for said in earlier.transcript().filter_map(|entry| entry.said.as_deref()) {
            match said {
                Session::NO_DANGER => drop(self.conversation.withdraw_danger()),
                report => drop(self.conversation.say_without_models(report)),
            }
        }
        let awaited = self.awaited.take().filter(|_| self.conversation.turn().chart.is_none());
        if let Some(index) =
            self.conversation.turn().options.iter().position(|each| awaited.is_some() && each.to == awaited)
        {
            drop(self.conversation.choose(index));
            self.must_keep_focus = true;
        }
        if !self.is_untouched() {
            self.note_change();
        }
        self.library = Rc::new(library);
        self.fetch_the_rest();
        self.load_models(Attempt::First);
    }
}
