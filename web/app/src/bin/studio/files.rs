//! Files from the user's device.

use faultfinder::internal::author::{MAX_FILE_BYTES, NOTES_ENDING};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList};

pub struct Opened {
    /// Its name and text.
    pub diagram: Option<(String, String)>,
    pub notes: Option<String>,
}

/// A copy, since the browser empties its list once the event is over.
pub fn listed(list: Option<FileList>) -> Vec<File> {
    list.map(|list| (0..list.length()).filter_map(|index| list.get(index)).collect()).unwrap_or_default()
}

pub async fn open(files: Vec<File>) -> Result<Opened, String> {
    let (notes, diagrams): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.name().to_lowercase().ends_with(NOTES_ENDING));
    if notes.len() > 1 || diagrams.len() > 1 {
        return Err(format!("Open one diagram at a time, with its NAME{NOTES_ENDING} if it has one."));
    }
    let mut opened = Opened { diagram: None, notes: None };
    if let Some(file) = diagrams.first() {
        opened.diagram = Some((file.name(), text_of(file).await?));
    }
    if let Some(file) = notes.first() {
        opened.notes = Some(text_of(file).await?);
    }
    Ok(opened)
}

async fn text_of(file: &File) -> Result<String, String> {
    let name = file.name();
    if file.size() > MAX_FILE_BYTES as f64 {
        return Err(format!("{name} is larger than the limit of {} MB.", MAX_FILE_BYTES / 1_000_000));
    }
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| format!("{name} couldn't be read."))?;
    String::from_utf8(js_sys::Uint8Array::new(&buffer).to_vec())
        .map_err(|_| format!("{name} is not UTF-8 text. Open the diagram's source, not a picture of it."))
}
