//! The studio's state, and what each event does to it.

use std::{collections::HashMap, rc::Rc, time::Duration};

use faultfinder::{
    Catalogue, Chart, ModelError, Session, Turn,
    internal::{
        Messages,
        author::{Finding, Imported, to_json},
    },
};
use faultfinder_app::{
    browser,
    chat::{self, Chat, Typing},
    library::Library,
    readers::Readers,
};
use web_sys::File;
use yew::prelude::*;

use crate::{
    editor::{self, Editor},
    files::{self, Opened},
    reading::Reading,
    site, view,
};

/// The pause in typing after which the source is read.
const PAUSE: Duration = Duration::from_millis(350);

pub struct Studio {
    pub editor: Editor,
    pub reading: Reading,
    /// Why the source can't be read, in which case `reading` is outdated.
    pub refusal: Option<Box<Finding>>,
    /// What went wrong outside the source, as with a file that wouldn't open.
    pub mishap: Option<String>,
    /// The node of the finding that was chosen since the last turn.
    pub spotted: Option<String>,
    pub chat: Chat,
    pub is_packing: bool,
    /// The pictures and videos that were opened, by their names.
    media: HashMap<String, Vec<u8>>,
    edits: u32,
    /// One comparison at a time, so that edits can't pile up work for the models.
    is_comparing: bool,
}

pub enum Msg {
    Open(Vec<File>),
    Opened(Result<Opened, String>),
    Edited,
    Paused { edits: u32 },
    Select(usize),
    Compared(Rc<Imported>, Result<Vec<Finding>, ModelError>),
    Show(Box<Finding>),
    Download,
    DownloadSite,
    Packed(Result<(), String>),
    Chat(chat::Msg),
}

impl Component for Studio {
    type Message = Msg;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let reading = Reading::new(editor::example().into_iter().map(Rc::new).collect(), 0);
        Self {
            editor: Editor::default(),
            chat: Chat::open(library_of(&reading), context.link().callback(Msg::Chat)),
            reading,
            refusal: None,
            mishap: None,
            spotted: None,
            is_packing: false,
            media: HashMap::new(),
            edits: 0,
            is_comparing: false,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Msg) -> bool {
        match message {
            Msg::Open(files) if files.is_empty() => {}
            Msg::Open(files) => context.link().send_future(async { Msg::Opened(files::open(files).await) }),
            Msg::Opened(Ok(Opened { diagram, notes, media })) => {
                let is_another = diagram.is_some();
                self.editor.fill(diagram, notes);
                self.media.extend(media);
                self.read(is_another);
            }
            Msg::Opened(Err(cause)) => self.mishap = Some(cause),
            Msg::Edited => self.await_pause(context),
            Msg::Paused { edits } if edits == self.edits => self.read(false),
            Msg::Paused { .. } => return false,
            Msg::Select(index) => self.present(Reading::new(self.reading.charts.clone(), index), true),
            Msg::Compared(imported, findings) => self.take_comparison(&imported, findings),
            Msg::Show(finding) => {
                self.editor.select_line_of(&finding);
                self.spotted = finding.node;
            }
            Msg::Download => self.download(),
            Msg::DownloadSite => self.download_site(context),
            Msg::Packed(result) => (self.is_packing, self.mishap) = (false, result.err()),
            Msg::Chat(message) => {
                if matches!(message, chat::Msg::Press(_) | chat::Msg::Send) {
                    self.spotted = None;
                }
                self.chat.update(message);
            }
        }
        self.compare_options_if_due(context);
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        view::page(self, context.link())
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if is_first {
            self.editor.restore();
            context.link().send_message(Msg::Paused { edits: 0 });
        }
        self.chat.rendered();
    }
}

impl Studio {
    fn await_pause(&mut self, context: &Context<Self>) {
        // A reload may come before the pause.
        self.editor.save();
        self.edits += 1;
        let edits = self.edits;
        context.link().send_future(async move {
            yew::platform::time::sleep(PAUSE).await;
            Msg::Paused { edits }
        });
    }

    /// `afresh` is for another diagram, as against an edit of the same one.
    fn read(&mut self, afresh: bool) {
        self.mishap = (!self.editor.save())
            .then(|| "This browser's storage is full or blocked, so a reload would lose your text.".to_owned());
        match self.editor.import() {
            Ok(charts) => {
                let selected = if afresh { 0 } else { self.reading.selected };
                self.refusal = None;
                self.present(Reading::new(charts.into_iter().map(Rc::new).collect(), selected), afresh);
            }
            Err(refusal) => self.refusal = Some(refusal),
        }
    }

    fn present(&mut self, reading: Reading, afresh: bool) {
        if afresh || reading.all_charts().ne(self.reading.all_charts()) {
            let library = library_of(&reading);
            let mut conversation = Session::new(library.catalogue.clone()).with_opening_shown();
            if afresh {
                self.spotted = None;
            } else {
                retrace(self.chat.conversation.turn(), &mut conversation);
            }
            self.chat.replace(library, conversation);
        }
        self.reading = reading;
    }

    fn compare_options_if_due(&mut self, context: &Context<Self>) {
        let Typing::Ready(understanding) = &self.chat.typing else { return };
        if self.reading.awaits_models && !self.is_comparing {
            self.is_comparing = true;
            let (understanding, imported) = (understanding.clone(), self.reading.imported().clone());
            context.link().send_future(async move {
                let findings = imported.alike_options(&Readers::encoder_only(understanding.encoder.clone())).await;
                Msg::Compared(imported, findings)
            });
        }
    }

    fn take_comparison(&mut self, imported: &Rc<Imported>, findings: Result<Vec<Finding>, ModelError>) {
        self.is_comparing = false;
        match findings {
            Ok(findings) if Rc::ptr_eq(imported, self.reading.imported()) => {
                self.reading.add_findings_of_models(findings);
            }
            Ok(_) => {}
            Err(error) => self.chat.update(chat::Msg::Typing(Typing::Failed(error.to_string()))),
        }
    }

    fn download(&mut self) {
        // The latest keys may not have been read yet.
        self.read(false);
        let chart = self.reading.chart();
        if self.refusal.is_none() && browser::download(&format!("{}.json", chart.name()), &to_json(chart)).is_err() {
            self.mishap = Some("This browser refused the download.".to_owned());
        }
    }

    fn download_site(&mut self, context: &Context<Self>) {
        self.read(false);
        if self.refusal.is_none() {
            self.is_packing = true;
            let (charts, media) = (self.reading.all_charts().cloned().collect(), self.media.clone());
            let models =
                if let Typing::Ready(understanding) = &self.chat.typing { Some(understanding.clone()) } else { None };
            context
                .link()
                .send_future(async move { Msg::Packed(site::download(charts, &media, models.as_deref()).await) });
        }
    }
}

/// Gives the earlier answers again for as long as they fit, so that an edit doesn't cost the author their place.
fn retrace(earlier: &Turn, conversation: &mut Session) {
    for given in &earlier.answers {
        let turn = conversation.turn();
        let is_same_node = turn.node.as_ref() == earlier.trail.get(given.step);
        match turn.options.iter().position(|option| option.label == given.answer) {
            Some(index) if is_same_node => drop(conversation.choose(index)),
            _ => return,
        }
    }
}

/// The file's other charts are there for the selected one's links.
fn library_of(reading: &Reading) -> Library {
    let mut charts: Vec<Chart> = reading.all_charts().cloned().collect();
    charts.iter_mut().enumerate().for_each(|(index, chart)| chart.about.is_unlisted = index != reading.selected);
    let languages = Messages::for_charts(&charts, &[]);
    let catalogue = Catalogue::new(charts).expect("one file's charts have different names");
    Library::of(languages.into_iter().fold(catalogue, Catalogue::speaking))
}
