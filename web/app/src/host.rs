//! The page that embeds this one through `embed.js`. Nothing reaches it except as an [`Event`].

use gloo_events::EventListener;
use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Url, Window};
use yew::Callback;

use crate::{
    browser::{self, window},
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
    _listener: EventListener,
}

pub enum Command {
    Restart,
    Choose(String),
    Send(String),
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
    Handover(&'a str),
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
}

impl Fault {
    fn code_and_message(self) -> (&'static str, &'static str) {
        match self {
            Self::LoadFailed => ("load-failed", "The guide can't be opened. The widget shows the cause."),
            Self::TypingUnavailable => ("typing-unavailable", "The models aren't running. The buttons still work."),
            Self::UnknownChart => ("unknown-chart", "The site has no chart of that name."),
            Self::BadCommand => ("bad-command", "The command is unknown, or its argument isn't text."),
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
        Some(Self { parent, origin, takes_handover: site::parameter("handover").as_deref() == Some("1"), _listener })
    }

    /// As the user is told it. The browser delivers to no other.
    pub fn name(&self) -> &str {
        self.origin.rsplit('/').next().unwrap_or_default()
    }

    pub fn tell(&self, event: Event) {
        let ids = |chart: &str, node: &str| vec![("chart", chart.into()), ("node", node.into())];
        let (kind, detail): (_, Vec<(_, JsValue)>) = match event {
            Event::Ready => ("ready", vec![("version", VERSION.into())]),
            Event::Resize(height) => ("resize", vec![("height", height.into())]),
            Event::Dismiss => ("dismiss", Vec::new()),
            Event::Step { chart, node } => ("step", ids(chart, node)),
            Event::Outcome { chart, node } => ("outcome", ids(chart, node)),
            Event::Handover(transcript) => ("handover", vec![("transcript", transcript.into())]),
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
        _ => Err(Fault::BadCommand),
    })
}
