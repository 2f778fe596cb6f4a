//! Reads messages: each as soon as the models that it needs are there, and a draft while the user pauses.

use std::rc::Rc;

use faultfinder::{Error, Session};
use faultfinder_wire::{Request, Response};
use gloo_timers::callback::Timeout;

use super::{Chat, Msg, Typing};
use crate::{extra::ExtraModel, later_code, readers::Readers};

const WORDING_LIMIT_MS: u32 = 1000;
/// Longer than the time between two keys, so that few readings are wasted.
const PAUSE_MS: u32 = 250;

/// The conversation after the text, or `None` if that stays as it is.
pub type Outcome = Result<Option<Session>, String>;

/// One text's way through the models. Dropping it stops the work.
pub struct Reading {
    text: String,
    purpose: Purpose,
    outcome: Option<Outcome>,
    interest: Rc<()>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Reply,
    /// Before the small reader is there.
    PickChart,
    /// For a message that picked its chart so.
    FindDanger,
}

impl Chat {
    /// A danger in plain words is taken at once, even while the models are loading or have failed.
    pub(super) fn send(&mut self, text: String) {
        if text.is_empty() {
            return;
        }
        let [is_ready, has_failed] =
            [matches!(self.typing, Typing::Ready(_)), matches!(self.typing, Typing::Failed(_))];
        if !is_ready && self.conversation.say_without_models(&text).is_some() || has_failed && self.say_plainly(&text) {
            self.interrupt();
        } else if has_failed {
            self.returned.push(text);
        } else {
            self.enqueue(text);
        }
    }

    pub fn enqueue(&mut self, text: String) {
        if !self.conversation.is_read_by_models() {
            self.conversation.say_without_models(&text);
            return self.interrupt();
        }
        self.waiting.push_back(text);
        self.note_change();
        self.read_on();
    }

    /// A message that isn't the user's may open a conversation. It mustn't answer a later question for them.
    pub fn suggest(&mut self, text: String) {
        if self.is_untouched() && !matches!(self.typing, Typing::Failed(_)) {
            self.enqueue(text);
        } else {
            self.returned.push(text);
        }
    }

    /// Whether the first waiting message is with the models now.
    pub fn is_reading(&self) -> bool {
        self.reading.as_ref().is_some_and(|reading| reading.outcome.is_none())
    }

    pub(super) fn await_pause(&mut self) {
        let link = self.link.clone();
        self.pause = Some(Timeout::new(PAUSE_MS, move || link.emit(Msg::Paused)));
    }

    /// Nothing is shown of it unless the user sends just this text.
    pub(super) fn read_draft(&mut self) {
        let draft = self.draft().trim().to_owned();
        let is_free = self.waiting.is_empty() && self.unchecked.is_empty() && self.conversation.is_read_by_models();
        if is_free && !draft.is_empty() && matches!(self.typing, Typing::Ready(_)) {
            self.ensure_reading(draft, Purpose::Reply);
        }
    }

    pub(super) fn take_outcome(&mut self, interest: *const (), outcome: Outcome) {
        if let Some(reading) = self.reading.as_mut().filter(|reading| Rc::as_ptr(&reading.interest) == interest) {
            reading.outcome = Some(outcome);
        }
    }

    /// Does all that can be done now for the waiting messages.
    pub(super) fn read_on(&mut self) {
        while self.advance() {}
    }

    /// Returns whether one text is done with.
    fn advance(&mut self) -> bool {
        let is_ready = matches!(self.typing, Typing::Ready(_));
        let (text, purpose) = match (self.unchecked.first().cloned(), self.waiting.front().cloned()) {
            (Some(text), _) if is_ready => (text, Purpose::FindDanger),
            (_, Some(text)) if is_ready => (text, Purpose::Reply),
            (_, Some(text)) if self.say_plainly(&text) => return self.note_answered(),
            (_, Some(text)) => (text, Purpose::PickChart),
            (_, None) => return false,
        };
        match (self.ensure_reading(text.clone(), purpose), purpose) {
            (None, _) | (Some(Ok(None)), Purpose::PickChart | Purpose::Reply) => false,
            // The encoder's failure shows again once the reader is there.
            (Some(Err(_)), Purpose::PickChart) => false,
            (Some(Err(cause)), _) => {
                self.recover(cause);
                false
            }
            (Some(Ok(warned)), Purpose::FindDanger) => {
                self.unchecked.remove(0);
                (self.reading, self.revision) = (None, self.revision + 1);
                if let Some(warned) = warned {
                    self.conversation = warned;
                    self.interrupt();
                }
                true
            }
            (Some(Ok(Some(conversation))), _) => {
                self.conversation = conversation;
                self.unchecked.extend((purpose == Purpose::PickChart).then_some(text));
                self.loader.note_success();
                self.note_answered()
            }
        }
    }

    fn note_answered(&mut self) -> bool {
        self.waiting.pop_front();
        self.reading = None;
        self.note_change();
        true
    }

    fn say_plainly(&mut self, text: &str) -> bool {
        !self.library.is_stand_in
            && (answer_if_fixed(&mut self.conversation, text) || self.conversation.say_plainly(text).is_some())
    }

    /// Begins that reading unless it has begun, and returns its outcome if it has ended.
    fn ensure_reading(&mut self, text: String, purpose: Purpose) -> Option<Outcome> {
        if let Some(reading) = self.reading.as_ref().filter(|own| own.text == text && own.purpose == purpose) {
            return reading.outcome.clone();
        }
        let readers = match &self.typing {
            Typing::Ready(understanding) => Readers {
                small: Some(understanding.reader.clone()),
                // One that arrives meanwhile waits for the next message.
                larger: self.larger_reader.is_ready().then(|| self.larger_reader.clone()),
                ..Readers::encoder_only(understanding.encoder.clone())
            },
            _ => Readers::encoder_only(self.loader.encoder.clone()?),
        };
        let interest = Rc::new(());
        let (weak, gpt2) = (Rc::downgrade(&interest), self.gpt2.clone());
        let readers = Readers { interest: Some(weak.clone()), ..readers };
        let work = read(self.conversation.clone(), text.clone(), purpose, readers, gpt2);
        self.send_future(later_code::run(
            async move { Msg::Read(work.await.map_err(|error| error.to_string()), weak) },
        ));
        self.reading = Some(Reading { text, purpose, outcome: None, interest });
        None
    }
}

async fn read(
    mut conversation: Session,
    text: String,
    purpose: Purpose,
    readers: Readers,
    gpt2: Rc<ExtraModel>,
) -> Result<Option<Session>, Error> {
    let has_moved = match purpose {
        Purpose::PickChart => conversation.route_early(&text, &readers).await?,
        Purpose::FindDanger => conversation.check_for_danger(&text, &readers).await?,
        Purpose::Reply => {
            answer_if_fixed(&mut conversation, &text) || conversation.say(&text, &readers).await.map(|_| true)?
        }
    };
    readers.ensure_wanted()?;
    let request = Request::Word { task: conversation.wording_task(), most_ms: WORDING_LIMIT_MS };
    if has_moved
        && conversation.may_be_reworded()
        && let Some(Response::Text(Some(remark))) = gpt2.ask(request, WORDING_LIMIT_MS).await
    {
        conversation.reword(remark);
    }
    Ok(has_moved.then_some(conversation))
}

/// "Did that fix it?" is the page's own question, which the engine doesn't know of.
fn answer_if_fixed(conversation: &mut Session, text: &str) -> bool {
    match conversation.bare_answer(text).filter(|_| conversation.asks_if_fixed()) {
        Some(true) => conversation.solved().is_ok(),
        Some(false) => conversation.not_fixed().is_ok(),
        None => false,
    }
}
