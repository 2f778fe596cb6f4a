//! Keeps the conversation through a reload. Session storage belongs to one tab and ends with it.

use faultfinder::{Catalogue, Session};
use serde::Deserialize;
use web_sys::Storage;

use crate::{browser::window, chat::Chat, site};

const PREFIX: &str = "faultfinder:";

/// The conversation in its own versioned form, the waiting messages, the second of the user's last move, the draft, and
/// the messages that are still to be checked for dangers. The first release wrote the first three.
#[derive(Deserialize)]
struct Stored(String, Vec<String>, u64, #[serde(default)] String, #[serde(default)] Vec<String>);

pub struct Resumed {
    pub conversation: Session,
    /// Sent, and not yet answered.
    pub waiting: Vec<String>,
    pub touched_second: u64,
    pub draft: String,
    pub unchecked: Vec<String>,
}

fn slot() -> Option<(Storage, String)> {
    let (path, chart) = (window().location().pathname().ok()?, site::parameter("chart").unwrap_or_default());
    let marked = |mark, name| site::parameter(name).map(|value| format!("{mark}{value}")).unwrap_or_default();
    let (language, instance) = (marked(':', "lang"), marked('#', "instance"));
    let key = format!("{PREFIX}{}:{chart}{language}{instance}", path.trim_end_matches("index.html"));
    Some((window().session_storage().ok()??, key))
}

/// Returns false if storage refuses a conversation. An earlier state is then gone too, as resuming it would mislead.
pub fn save(chat: &Chat, touched_second: u64) -> bool {
    let Some((storage, key)) = slot() else { return chat.is_fresh() };
    drop(storage.remove_item(&key));
    let draft = [chat.returned.join(" "), chat.draft()].join(" ");
    if chat.is_fresh() && draft.trim().is_empty() {
        return true;
    }
    let stored = (chat.conversation.save(), &chat.waiting, touched_second, draft.trim(), &chat.unchecked);
    serde_json::to_string(&stored).is_ok_and(|text| storage.set_item(&key, &text).is_ok()) || chat.is_fresh()
}

/// Also those that were held at other addresses in this tab, which the browser's Back leads to.
pub fn erase_all() {
    let Some((storage, _)) = slot() else { return };
    let keys = (0..storage.length().unwrap_or_default()).rev().filter_map(|index| storage.key(index).ok()?);
    for key in Vec::from_iter(keys.filter(|key| key.starts_with(PREFIX))) {
        drop(storage.remove_item(&key));
    }
}

pub fn has_saved() -> bool {
    slot().is_some_and(|(storage, key)| storage.get_item(&key).is_ok_and(|saved| saved.is_some()))
}

pub fn resume(catalogue: &Catalogue) -> Option<Result<Resumed, String>> {
    let (storage, key) = slot()?;
    let stored = serde_json::from_str(&storage.get_item(&key).ok()??);
    Some(stored.map_err(|_| "the saved conversation is damaged".to_owned()).and_then(
        |Stored(saved, waiting, touched_second, draft, unchecked)| {
            let conversation = Session::resume(catalogue.clone(), &saved).map_err(|error| error.to_string())?;
            Ok(Resumed { conversation, waiting, touched_second, draft, unchecked })
        },
    ))
}
