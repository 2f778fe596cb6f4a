//! The page that embeds this one through `embed.js`. Nothing reaches it except as an [`Event`].

use faultfinder::internal::{Report, Signal};
use gloo_events::EventListener;
use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Url, Window};
use yew::Callback;

use crate::{
    browser::{self, window},
    delivery::Field,
    site,
};

const VERSION: u32 = 1;
/// Every message has the version under this name, which tells it from other scripts' messages.
const TAG: &str = "faultfinder";

pub struct Host {
    parent: Window,
    origin: String,
    /// Whether it offers to receive a transcript.
    pub takes_handover: bool,
    pub fields: Vec<Field>,
    _listener: EventListener,
}

pub enum Command {
    Restart,
    Choose(String),
    Send(String),
    /// Whether the handover with that id has reached the help desk.
    Confirm(String, bool),
}

pub enum Event<'a> {
    Ready,
    Resize(i32),
    /// The user pressed Escape.
    Dismiss,
    Step {
        chart: &'a str,
        node: &'a str,
    },
    Outcome {
        chart: &'a str,
        node: &'a str,
    },
    Signal {
        signal: Signal,
        chart: Option<&'a str>,
        node: Option<&'a str>,
    },
    Handover {
        id: &'a str,
        transcript: &'a str,
        report: &'a Report,
        /// In the order of the host's fields.
        values: &'a [String],
    },
    Error(Fault),
}

/// The messages are fixed, since a cause might quote the user.
#[derive(Clone, Copy)]
pub enum Fault {
    LoadFailed,
    TypingUnavailable,
    UnknownChart,
    BadCommand,
    UnsupportedVersion,
    BadFields,
}

impl Fault {
    fn code_and_message(self) -> (&'static str, &'static str) {
        match self {
            Self::LoadFailed => ("load-failed", "The guide can't be opened. The widget shows the cause."),
            Self::TypingUnavailable => ("typing-unavailable", "The models aren't running. The buttons still work."),
            Self::UnknownChart => ("unknown-chart", "The site has no chart of that name."),
            Self::BadCommand => ("bad-command", "The command is unknown, or its argument isn't text."),
            Self::BadFields => ("bad-fields", "The fields aren't a list of objects, each with a name."),
            Self::UnsupportedVersion => {
                ("unsupported-version", "The embed script and the site are of different releases.")
            }
        }
    }
}

impl Host {
    /// `None` unless this page is framed, and `?host=` names the origin to talk to.
    pub fn find(on_command: Callback<Result<Command, Fault>>) -> Option<Self> {
        let parent = browser::parent()?;
        let origin = site::parameter("host").filter(|host| Url::new(host).is_ok_and(|url| url.origin() == *host))?;
        let (source, expected) = (parent.clone(), origin.clone());
        let _listener = EventListener::new(&window(), "message", move |event| {
            let event: &MessageEvent = event.unchecked_ref();
            if event.origin() == expected
                && event.source().is_some_and(|sender| Object::is(&sender, &source))
                && let Some(command) = command(&event.data())
            {
                on_command.emit(command);
            }
        });
        let takes_handover = site::parameter("handover").is_some_and(|value| site::switch(&value) == Ok(true));
        let fields = Field::asked_for();
        let is_faulty = fields.is_err();
        let host = Self { parent, origin, takes_handover, fields: fields.unwrap_or_default(), _listener };
        if is_faulty {
            host.tell(Event::Error(Fault::BadFields));
        }
        Some(host)
    }

    /// As the user is told it. The browser delivers to no other.
    pub fn name(&self) -> &str {
        self.origin.rsplit('/').next().unwrap_or_default()
    }

    pub fn tell(&self, event: Event) {
        let id = |id: Option<&str>| id.map_or(JsValue::NULL, JsValue::from);
        let ids = |chart, node| vec![("chart", id(chart)), ("node", id(node))];
        let (kind, detail): (_, Vec<(_, JsValue)>) = match event {
            Event::Ready => ("ready", vec![("version", VERSION.into())]),
            Event::Resize(height) => ("resize", vec![("height", height.into())]),
            Event::Dismiss => ("dismiss", Vec::new()),
            Event::Step { chart, node } => ("step", ids(Some(chart), Some(node))),
            Event::Outcome { chart, node } => ("outcome", ids(Some(chart), Some(node))),
            Event::Signal { signal, chart, node } => (signal.name(), ids(chart, node)),
            Event::Handover { id, transcript, report, values } => {
                let texts = |texts: &[String]| Array::from_iter(texts.iter().map(JsValue::from)).into();
                let path = report.path.iter().map(|step| {
                    let words = vec![("question", (&step.question).into()), ("answer", (&step.answer).into())];
                    object([ids(Some(&step.chart), Some(&step.node)), words].concat())
                });
                let fields = self.fields.iter().zip(values).map(|(field, value)| (&*field.name, value.into()));
                let mut detail = vec![("id", id.into()), ("transcript", transcript.into())];
                detail.extend(ids(report.chart.as_deref(), report.node.as_deref()));
                detail.extend([
                    ("path", Array::from_iter(path).into()),
                    ("findings", texts(&report.findings)),
                    ("tried", texts(&report.tried)),
                    ("fields", object(fields.collect())),
                ]);
                ("handover", detail)
            }
            Event::Error(fault) => {
                let (code, message) = fault.code_and_message();
                ("error", vec![("code", code.into()), ("message", message.into())])
            }
        };
        let message = object(vec![(TAG, VERSION.into()), ("type", kind.into()), ("detail", object(detail))]);
        drop(self.parent.post_message(&message, &self.origin));
    }
}

fn object(fields: Vec<(&str, JsValue)>) -> JsValue {
    let object = Object::new().into();
    fields.iter().for_each(|(name, value)| drop(Reflect::set(&object, &(*name).into(), value)));
    object
}

/// `None` for a message that isn't meant for us.
fn command(message: &JsValue) -> Option<Result<Command, Fault>> {
    let field = |name: &str| Reflect::get(message, &name.into()).ok().filter(|value| !value.is_undefined());
    let text = |name| field(name)?.as_string();
    if field(TAG)? != VERSION {
        return Some(Err(Fault::UnsupportedVersion));
    }
    Some(match (text("type").as_deref(), text("value")) {
        (Some("restart"), _) => Ok(Command::Restart),
        (Some("choose"), Some(chart)) => Ok(Command::Choose(chart)),
        (Some("send"), Some(text)) => Ok(Command::Send(text)),
        (Some("delivered"), Some(id)) => Ok(Command::Confirm(id, true)),
        (Some("undelivered"), Some(id)) => Ok(Command::Confirm(id, false)),
        _ => Err(Fault::BadCommand),
    })
}
