//! All that the page puts around a chat: saving it, the embedding host, the kiosk and the dialogs.

use std::rc::Rc;

use faultfinder::{Act, Session, Turn, internal::Signal};
use faultfinder_wire::Settings;
use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::{
    browser::{self, Dialog},
    chat::{self, Chat, Typing},
    delivery::{Delivery, Progress},
    host::{Command, Event, Fault, Host},
    kiosk::{IdleClock, Idleness, WARNING_SECONDS},
    library::Library,
    panel_history::PanelHistory,
    storage,
    thrift::Appetite,
    words::{word, word_with},
};

/// Nobody presses "Try again" at a kiosk, so it does that itself this often.
const KIOSK_RECOVERY_MS: u32 = 30_000;

pub struct Visit {
    pub link: Callback<Msg>,
    pub chat: Chat,
    pub settings: Rc<Settings>,
    pub host: Option<Rc<Host>>,
    pub panel: Option<Panel>,
    pub dialog: NodeRef,
    delivery: Option<Delivery>,
    /// A kiosk has one while a visitor is at it.
    idle_clock: Option<IdleClock>,
    /// The chat's revision when it was last saved and reported.
    followed: u32,
    /// When the user last typed or made a move.
    touched_second: u64,
    history: PanelHistory,
    _recovery: Option<Interval>,
    told_height: i32,
    must_focus: bool,
    _listeners: Vec<EventListener>,
}

/// What the dialog shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Panel {
    Handover,
    /// The findings alone, without the conversation.
    Note,
    About,
    StillThere {
        seconds_left: u32,
    },
}

pub enum Msg {
    Chat(chat::Msg),
    Command(Result<Command, Fault>),
    Show(Option<Panel>),
    /// The text that the user saw, and what they filled in.
    HandOver(String, Vec<String>),
    Start,
    Finish,
    Idle(Idleness),
    Escape,
    /// The browser has gone back or forward.
    Navigated,
    Resized,
}

impl Visit {
    pub fn open(library: Library, settings: Rc<Settings>, host: Option<Rc<Host>>, link: Callback<Msg>) -> Self {
        let mut chat = Chat::open(library, link.reform(Msg::Chat));
        chat.links_work = !settings.kiosk;
        chat.appetite = Appetite { larger: settings.larger, gpt2: settings.gpt2 };
        let recover = link.reform(|()| Msg::Chat(chat::Msg::Recover));
        let mut visit = Self {
            _recovery: settings.kiosk.then(|| Interval::new(KIOSK_RECOVERY_MS, move || recover.emit(()))),
            touched_second: second(),
            history: PanelHistory::default(),
            _listeners: listeners(&link),
            link,
            chat,
            settings,
            host,
            panel: None,
            dialog: NodeRef::default(),
            delivery: None,
            idle_clock: None,
            followed: 0,
            told_height: 0,
            must_focus: false,
        };
        visit.resume();
        visit
    }

    fn resume(&mut self) {
        let kiosk_limit = u64::from(self.settings.idle_seconds + WARNING_SECONDS);
        match storage::resume(&self.chat.library.catalogue) {
            // A kiosk that was off for a while has a new visitor.
            Some(Ok(resumed))
                if self.settings.kiosk && second().saturating_sub(resumed.touched_second) >= kiosk_limit =>
            {
                storage::erase_all();
            }
            Some(Ok(resumed)) => {
                // A reply to nothing says that the guide has changed, so a waiting message may answer another question.
                let has_changed =
                    resumed.conversation.transcript().skip(1).last().is_some_and(|last| last.said.is_none());
                self.chat.begin(resumed.conversation);
                (self.chat.unchecked, self.touched_second) = (resumed.unchecked, resumed.touched_second);
                let send = if has_changed { Chat::suggest } else { Chat::enqueue };
                resumed.waiting.into_iter().for_each(|text| send(&mut self.chat, text));
                self.chat.returned.extend(Some(resumed.draft).filter(|draft| !draft.is_empty()));
                // A reload is no touch, so it can't keep a conversation on show.
                self.start_idle_clock(second().saturating_sub(self.touched_second) as u32);
            }
            Some(Err(cause)) => self.chat.notify(&word_with("page.start_again", &cause)),
            None => return,
        }
        self.save();
    }

    pub fn shows_start_screen(&self) -> bool {
        self.settings.kiosk && self.idle_clock.is_none()
    }

    /// The host that hears of steps and outcomes.
    pub fn listener(&self) -> Option<&Host> {
        self.host.as_deref().filter(|_| self.settings.events)
    }

    pub fn update(&mut self, message: Msg) {
        let has_failed = |chat: &Chat| matches!(chat.typing, Typing::Failed(_));
        let (had_failed, before) = (has_failed(&self.chat), self.chat.conversation.clone());
        let is_touch = matches!(
            message,
            Msg::Chat(chat::Msg::Drafted | chat::Msg::Send | chat::Msg::Ask(_) | chat::Msg::Press(_))
                | Msg::Command(_)
                | Msg::Show(_)
                | Msg::Start
        );
        match message {
            Msg::Chat(message) => self.chat.update(message),
            Msg::Command(command) => {
                if let Err(fault) = command.and_then(|command| self.obey(command)) {
                    self.tell(Event::Error(fault));
                }
            }
            Msg::Show(panel) => {
                if matches!(std::mem::replace(&mut self.panel, panel), Some(Panel::StillThere { .. })) {
                    self.start_idle_clock(0);
                }
            }
            Msg::HandOver(transcript, values) => self.hand_over(&transcript, &values),
            Msg::Start => {
                self.leave_start_screen();
                self.must_focus = true;
            }
            Msg::Finish | Msg::Idle(Idleness::Over) => self.wipe(),
            Msg::Idle(Idleness::Warning { seconds_left }) => self.panel = Some(Panel::StillThere { seconds_left }),
            Msg::Escape if self.panel.is_some() => {}
            Msg::Escape if browser::collapse(".picture[aria-expanded=true]") => {}
            Msg::Escape if self.chat.path_open => self.chat.update(chat::Msg::TogglePath),
            Msg::Escape => self.tell(Event::Dismiss),
            Msg::Navigated if self.history.note_step() && self.has_open_panel() => {
                (self.panel, self.chat.path_open) = (None, false)
            }
            Msg::Navigated => {}
            // A phone's keyboard, say, has taken its room from the messages.
            Msg::Resized => self.chat.must_scroll = true,
        }
        if has_failed(&self.chat) && !had_failed {
            self.tell(Event::Error(Fault::TypingUnavailable));
        }
        let has_moved = self.followed != self.chat.revision;
        if is_touch {
            self.touched_second = second();
        }
        if has_moved || is_touch {
            self.save();
        }
        if has_moved {
            self.report_move_from(&before);
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), Fault> {
        match command {
            Command::Restart => self.wipe(),
            Command::Choose(name) => {
                let chosen = Session::on_chart(self.chat.library.catalogue.clone(), &name);
                self.chat.begin(chosen.map_err(|_| Fault::UnknownChart)?.with_opening_shown());
                self.panel = None;
                self.leave_start_screen();
            }
            Command::Send(text) => {
                self.chat.suggest(text);
                self.leave_start_screen();
            }
            Command::Confirm(id, has_arrived) => {
                if let Some(delivery) = self.delivery.as_mut().filter(|delivery| delivery.id == id) {
                    delivery.progress = if has_arrived { Progress::Sent } else { Progress::Failed };
                }
            }
        }
        Ok(())
    }

    /// `None` unless the conversation was passed on as it now stands.
    pub fn handover_progress(&self) -> Option<Progress> {
        self.delivery
            .as_ref()
            .filter(|delivery| delivery.revision == self.chat.revision)
            .map(|delivery| delivery.progress)
    }

    fn hand_over(&mut self, transcript: &str, values: &[String]) {
        if matches!(self.handover_progress(), None | Some(Progress::Failed)) {
            let id = format!("{:x}", (js_sys::Math::random() * 2f64.powi(52)) as u64);
            self.tell(Event::Handover { id: &id, transcript, report: &self.chat.conversation.report(), values });
            self.delivery = Some(Delivery { id, revision: self.chat.revision, progress: Progress::Unconfirmed });
        }
    }

    fn leave_start_screen(&mut self) {
        if self.shows_start_screen() {
            self.start_idle_clock(0);
        }
    }

    fn start_idle_clock(&mut self, already: u32) {
        let start = || IdleClock::start(self.settings.idle_seconds, already, self.link.reform(Msg::Idle));
        self.idle_clock = self.settings.kiosk.then(start);
    }

    /// The idle warning isn't one: the user didn't open it.
    fn has_open_panel(&self) -> bool {
        self.chat.path_open || self.panel.is_some_and(|panel| !matches!(panel, Panel::StillThere { .. }))
    }

    fn wipe(&mut self) {
        self.chat.wipe();
        if self.settings.kiosk {
            storage::erase_all();
        }
        (self.panel, self.idle_clock) = (None, None);
        // In a frame, the focus may be the host's by now.
        self.must_focus = self.settings.kiosk && browser::document().has_focus().unwrap_or(false);
    }

    fn save(&mut self) {
        self.followed = self.chat.revision;
        if !storage::save(&self.chat, self.touched_second) {
            self.chat.notify(&word("page.storage_refuses"));
        }
    }

    fn report_move_from(&self, before: &Session) {
        let Some(host) = self.listener() else { return };
        // Going back shows an earlier reply again, whose signals were told then.
        let is_new_reply = self.chat.conversation.transcript().len() > before.transcript().len();
        let (before, now) = (before.turn(), self.chat.conversation.turn());
        let has_moved = (&before.chart, &before.trail) != (&now.chart, &now.trail);
        let signals = Vec::from_iter(now.signals.iter().copied().filter(|_| is_new_reply));
        let tell = |signal, turn: &Turn| {
            host.tell(Event::Signal { signal, chart: turn.chart.as_deref(), node: turn.node.as_deref() })
        };
        // This one is about the advice that the user has just left.
        if signals.contains(&Signal::NotFixed) {
            tell(Signal::NotFixed, before);
        }
        if let (Some(chart), Some(node), true) = (&now.chart, &now.node, has_moved) {
            host.tell(if now.act == Act::Resolve {
                Event::Outcome { chart, node }
            } else {
                Event::Step { chart, node }
            });
        }
        signals.into_iter().filter(|&signal| signal != Signal::NotFixed).for_each(|signal| tell(signal, now));
    }

    fn tell(&self, event: Event) {
        if let Some(host) = &self.host {
            host.tell(event);
        }
    }

    pub fn rendered(&mut self) {
        if let Some(dialog) = self.dialog.get().map(JsCast::unchecked_into::<Dialog>) {
            match (self.panel.is_some(), dialog.open()) {
                (true, false) => dialog.show_modal(),
                (false, true) => dialog.close(),
                // One panel has taken another's place.
                (true, true) if browser::is_focus_lost() => browser::focus_first("dialog button"),
                _ => {}
            }
        }
        if std::mem::take(&mut self.must_focus) {
            browser::focus_first(".start button, .log");
        }
        self.history.follow(self.has_open_panel());
        self.chat.rendered();
        self.tell_height();
        // An update reloads the page, which a host wouldn't expect.
        let may_undo = self.chat.restarted.as_ref().is_some_and(|restarted| restarted.freshness.is_some());
        let is_idle = match self.settings.kiosk {
            true => self.shows_start_screen(),
            false => self.chat.is_fresh() && self.panel.is_none() && !may_undo,
        };
        browser::set_root_data("busy", (!is_idle || self.host.is_some()).then_some(""));
    }

    /// Only the opening is measured, since a later height would give away which replies were shown.
    fn tell_height(&mut self) {
        let Some(scroller) = self.chat.scroller.cast::<HtmlElement>().filter(|_| self.chat.is_fresh()) else { return };
        let (Some(last), Some(body)) = (scroller.last_element_child(), browser::document().body()) else { return };
        let last: HtmlElement = last.unchecked_into();
        let height = body.offset_height() - scroller.offset_height() + last.offset_top() + last.offset_height();
        if scroller.offset_width() > 0 && std::mem::replace(&mut self.told_height, height) != height {
            self.tell(Event::Resize(height));
        }
    }
}

fn second() -> u64 {
    js_sys::Date::now() as u64 / 1000
}

fn listeners(link: &Callback<Msg>) -> Vec<EventListener> {
    let on_window = |event, message: fn() -> Msg| {
        let link = link.clone();
        EventListener::new(&browser::window(), event, move |_| link.emit(message()))
    };
    let for_keys = link.clone();
    vec![
        EventListener::new(&browser::document(), "keydown", move |event| {
            if event.dyn_ref().is_some_and(|event: &KeyboardEvent| event.key() == "Escape") {
                for_keys.emit(Msg::Escape);
            }
        }),
        on_window("resize", || Msg::Resized),
        on_window("popstate", || Msg::Navigated),
        on_window("online", || Msg::Chat(chat::Msg::Recover)),
    ]
}
