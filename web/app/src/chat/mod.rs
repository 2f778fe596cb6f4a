//! A conversation's state on the screen, and what each event does to it.

mod arrival;
mod extras;
mod reading;
mod restart;
mod scrolling;
mod typing;

use std::{
    collections::VecDeque,
    rc::{Rc, Weak},
};

use faultfinder::{Session, internal::Part};
use gloo_timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::{
    browser,
    extra::ExtraModel,
    library::{Library, Pictures},
    site,
    thrift::Appetite,
    understanding::Understanding,
    words::{self, word_with},
    worker::Worker,
};
pub use extras::{Offer, OfferState};
use reading::{Outcome, Reading};
use restart::Restarted;
pub use typing::Typing;
use typing::{Attempt, Loader};

pub struct Chat {
    /// Reaches [`Self::update`] by way of the component that owns the chat.
    pub link: Callback<Msg>,
    pub library: Rc<Library>,
    pub pictures: Pictures,
    pub conversation: Session,
    /// Where starting over leads.
    opening: Session,
    /// Goes up whenever the conversation or the waiting messages change.
    pub revision: u32,
    pub typing: Typing,
    loader: Loader,
    larger_reader: Rc<ExtraModel>,
    gpt2: Rc<ExtraModel>,
    pub(crate) appetite: Appetite,
    pub offer: Option<Offer>,
    /// Sent, and not yet answered.
    pub waiting: VecDeque<String>,
    /// First messages that were answered before the model that notices dangers was there.
    pub unchecked: Vec<String>,
    /// Of the first waiting message, or of the draft. It began on the conversation as it stands.
    reading: Option<Reading>,
    /// Runs from each key that the user presses.
    pause: Option<Timeout>,
    pub(crate) restarted: Option<Restarted>,
    /// The chart that was pressed while it was still on its way.
    pub awaited: Option<String>,
    /// Messages on their way back into the text box.
    pub(crate) returned: Vec<String>,
    /// What went wrong but stops nothing, with whether it was dismissed.
    pub notices: Vec<(String, bool)>,
    /// For screen readers, when the reply to answer is an earlier one again.
    pub reminder: String,
    /// Otherwise links are shown as text.
    pub links_work: bool,
    pub path_open: bool,
    pub text_box: NodeRef,
    pub scroller: NodeRef,
    pub latest: NodeRef,
    pub(crate) must_scroll: bool,
    /// The user pressed a button that may now be gone.
    must_keep_focus: bool,
}

pub enum Msg {
    /// The real charts, after their stand-ins.
    Arrived(Library),
    PicturesFetched(Pictures),
    Typing(Typing),
    /// With the models on the faster device.
    Raced(Rc<Understanding>),
    EncoderLoaded(Weak<Worker>),
    Retry,
    /// Loads the models again if they have failed, without the user's asking.
    Recover,
    TakeOffer,
    Offer(Option<OfferState>),
    /// The text in the box has changed.
    Drafted,
    Paused,
    Send,
    /// One of the FAQ's questions was pressed.
    Ask(String),
    /// With what tells that reading from a later one.
    Read(Outcome, Weak<()>),
    Press(Press),
    RestartSettled,
    TogglePath,
    DismissNotices,
}

#[derive(Clone, Copy)]
pub enum Press {
    Option(usize),
    Change { step: usize, option: usize },
    Fixed,
    NotFixed,
    WithdrawDanger,
    Back,
    Restart,
}

impl Chat {
    pub fn open(library: Library, link: Callback<Msg>) -> Self {
        let library = Rc::new(library);
        let opening = Session::new(library.catalogue.clone()).with_opening_shown();
        let mut chat = Self {
            link,
            conversation: opening.clone(),
            opening,
            revision: 0,
            loader: Loader::default(),
            larger_reader: ExtraModel::new("larger"),
            gpt2: ExtraModel::new("wording"),
            appetite: Appetite::default(),
            offer: None,
            unchecked: Vec::new(),
            reading: None,
            pause: None,
            restarted: None,
            returned: Vec::new(),
            notices: Vec::new(),
            reminder: String::new(),
            links_work: true,
            must_keep_focus: false,
            library: library.clone(),
            pictures: Pictures::new(),
            typing: if library.is_stand_in { Typing::Loading(0.0) } else { Typing::Literal },
            waiting: VecDeque::new(),
            awaited: None,
            path_open: false,
            text_box: NodeRef::default(),
            scroller: NodeRef::default(),
            latest: NodeRef::default(),
            must_scroll: true,
        };
        chat.follow_language();
        if !library.is_stand_in {
            chat.fetch_the_rest();
        }
        chat
    }

    /// Goes on with another conversation on other charts, and keeps the models.
    pub fn replace(&mut self, library: Library, conversation: Session) {
        self.opening = Session::new(library.catalogue.clone()).with_opening_shown();
        self.library = Rc::new(library);
        self.begin(conversation);
    }

    pub fn begin(&mut self, conversation: Session) {
        self.interrupt();
        self.conversation = conversation;
        self.unchecked.clear();
        self.follow_language();
    }

    /// The page speaks the chart's language, and fetches the models once that is English.
    fn follow_language(&mut self) {
        words::speak(&self.conversation.turn().messages);
        if matches!(self.typing, Typing::Literal) && self.conversation.is_read_by_models() {
            self.load_models(Attempt::First);
        }
    }

    /// Starts over for another person, so not even a draft is left.
    pub fn wipe(&mut self) {
        self.begin(self.opening.clone());
        self.returned.clear();
        self.notices.clear();
        self.take_draft();
        self.update(Msg::Recover);
    }

    /// Whether the user has made no move, and sent no message.
    pub fn is_untouched(&self) -> bool {
        self.conversation.transcript().len() == 1 && self.waiting.is_empty()
    }

    /// Whether a reload would lose nothing.
    pub fn is_fresh(&self) -> bool {
        self.is_untouched() && self.conversation.turn().chart == self.opening.turn().chart
    }

    /// Each text is shown once.
    pub fn notify(&mut self, text: &str) {
        if self.notices.iter().all(|(given, _)| given != text) {
            self.notices.push((text.to_owned(), false));
        }
    }

    pub fn update(&mut self, message: Msg) {
        self.must_keep_focus |= matches!(message, Msg::Press(_) | Msg::Retry | Msg::TakeOffer | Msg::DismissNotices);
        match message {
            Msg::Arrived(library) => self.take_real_charts(library),
            Msg::PicturesFetched(pictures) => self.pictures = pictures,
            Msg::Typing(typing) => self.set_typing(typing),
            Msg::Raced(winner) => self.settle_on(winner),
            Msg::Retry => self.load_models(Attempt::Retry),
            Msg::EncoderLoaded(encoder) if matches!(self.typing, Typing::Loading(_)) => {
                self.loader.encoder = encoder.upgrade();
            }
            Msg::Recover if matches!(self.typing, Typing::Failed(_)) => self.load_models(Attempt::First),
            Msg::EncoderLoaded(_) | Msg::Recover => {}
            Msg::TakeOffer => self.take_offer(),
            Msg::Offer(state) => self.update_offer(state),
            Msg::Drafted => self.await_pause(),
            Msg::Paused => self.read_draft(),
            Msg::Send => self.send(self.take_draft().trim().to_owned()),
            Msg::Ask(question) => self.enqueue(question),
            Msg::Read(outcome, interest) => self.take_outcome(interest.as_ptr(), outcome),
            Msg::Press(press) => self.press(press),
            Msg::RestartSettled => self.restarted.iter_mut().for_each(|restarted| restarted.freshness = None),
            Msg::TogglePath => self.path_open = !self.path_open,
            Msg::DismissNotices => self.notices.iter_mut().for_each(|(_, is_dismissed)| *is_dismissed = true),
        }
        self.read_on();
        self.follow_language();
    }

    fn send_future(&self, message: impl Future<Output = Msg> + 'static) {
        let link = self.link.clone();
        spawn_local(async move { link.emit(message.await) });
    }

    pub fn draft(&self) -> String {
        self.text_box.cast::<HtmlInputElement>().map(|text_box| text_box.value()).unwrap_or_default()
    }

    fn take_draft(&self) -> String {
        let draft = self.draft();
        self.text_box.cast::<HtmlInputElement>().inspect(|text_box| text_box.set_value(""));
        draft
    }

    fn press(&mut self, press: Press) {
        let (had_waiting, restarted) = (!self.waiting.is_empty(), self.restarted.take());
        self.interrupt();
        // The buttons on show are those of the latest turn, so the engine refuses none of them.
        match press {
            Press::Option(index) if self.library.is_stand_in => {
                self.awaited = self.conversation.turn().options.get(index).and_then(|option| option.to.clone());
            }
            Press::Option(index) => drop(self.conversation.choose(index)),
            Press::Change { step, option } => drop(self.conversation.change(step, option)),
            Press::Fixed => drop(self.conversation.solved()),
            Press::NotFixed => drop(self.conversation.not_fixed()),
            Press::WithdrawDanger => drop(self.conversation.withdraw_danger()),
            Press::Back if had_waiting => {}
            Press::Back => match restarted {
                Some(before) => self.undo_restart(before),
                None => drop(self.conversation.back()),
            },
            Press::Restart => self.restart(),
        }
        let conversation = &self.conversation;
        self.unchecked.retain(|text| conversation.transcript().any(|entry| entry.said.as_ref() == Some(text)));
        if matches!(press, Press::Back | Press::Restart) {
            let turn = self.conversation.turn();
            // The remark was about an earlier move.
            let prompt = match &turn.parts[..] {
                [Part::Remark(remark), _, ..] => turn.text[remark.len()..].trim_start(),
                _ => &turn.text,
            };
            self.reminder = word_with("page.back_at", prompt);
        }
    }

    fn interrupt(&mut self) {
        self.reading = None;
        self.awaited = None;
        self.path_open = false;
        self.withdraw_waiting();
        self.note_change();
    }

    fn note_change(&mut self) {
        self.revision += 1;
        self.must_scroll = true;
        self.reminder.clear();
        self.restarted = None;
    }

    /// Unread messages go back into the text box: read later, they would answer another question.
    fn withdraw_waiting(&mut self) {
        if !self.waiting.is_empty() {
            self.returned.extend(self.waiting.drain(..));
            self.note_change();
        }
    }

    /// For the owner to call after each rendering.
    pub fn rendered(&mut self) {
        if let Some(text_box) = self.text_box.cast::<HtmlInputElement>().filter(|_| !self.returned.is_empty()) {
            let texts: Vec<String> = self.returned.drain(..).chain([text_box.value()]).collect();
            text_box.set_value(texts.join(" ").trim());
        }
        // From there, Tab leads to the first of the new buttons.
        if std::mem::take(&mut self.must_keep_focus) && browser::is_focus_lost() {
            browser::focus_first(".offer");
        }
        if std::mem::take(&mut self.must_scroll) {
            self.scroll_to_latest();
        }
        browser::set_root_data("typing", Some(self.typing_stage()));
        match &self.typing {
            Typing::Ready(understanding) => site::show_state("ready", understanding.device),
            Typing::Literal => site::show_state("ready", ""),
            _ => site::show_state("buttons", ""),
        }
    }

    fn typing_stage(&self) -> &'static str {
        match self.typing {
            Typing::Literal => "literal",
            Typing::Loading(_) if self.loader.encoder.is_some() => "first-message",
            Typing::Loading(_) => "loading",
            Typing::Ready(_) => "ready",
            Typing::Failed(_) => "failed",
        }
    }
}
