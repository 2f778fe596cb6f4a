//! Gets a model's files, from an earlier visit or from the site.

use std::{borrow::Cow, ops::Range};

use faultfinder::{ModelError, internal::PackFile};
use faultfinder_wire::{MANIFEST_FILE, Model, ModelFile, Part, Response};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::Url;

use crate::{post, scope};

#[wasm_bindgen]
extern "C" {
    /// From `web/scripts/download.js`.
    #[wasm_bindgen(catch, js_name = downloadAndKeep)]
    async fn download_and_keep(
        part: JsValue,
        on_bytes: &Closure<dyn Fn(usize)>,
        on_not_kept: &Closure<dyn Fn()>,
    ) -> Result<JsValue, JsValue>;
}

/// Its bytes stay outside WebAssembly's memory, so they are freed with it.
pub struct File(Uint8Array);

impl File {
    pub fn to_vec(&self) -> Vec<u8> {
        self.0.to_vec()
    }
}

impl PackFile for File {
    fn read(&self, range: Range<usize>) -> Option<Cow<'_, [u8]>> {
        let bytes = || self.0.subarray(range.start as u32, range.end as u32).to_vec().into();
        (range.end <= self.0.length() as usize).then(bytes)
    }
}

pub async fn files<const COUNT: usize>(model: &Model) -> Result<[File; COUNT], ModelError> {
    let mut files = Vec::new();
    for file in &model.files {
        let failed = |error: JsValue| ModelError(error.unchecked_into::<js_sys::Error>().message().into());
        files.push(joined(file).await.map_err(failed)?);
    }
    files.try_into().map_err(|_| ModelError("the site has been updated. Reload the page".into()))
}

/// One part after another, so that a slow line has finished some when it breaks.
async fn joined(file: &ModelFile) -> Result<File, JsValue> {
    let on_bytes = Closure::new(|count| post(&Response::Progress(count)));
    let on_not_kept = Closure::new(|| post(&Response::NotKept));
    // The worker's script is in a folder at the top of the site.
    let manifest = Url::new_with_base(&format!("../{MANIFEST_FILE}"), &scope().location().href())?.href();
    let (whole, mut filled) = (Uint8Array::new_with_length(file.bytes as u32), 0);
    for part in &file.parts {
        let located = Part { url: Url::new_with_base(&part.url, &manifest)?.href(), ..part.clone() };
        let piece = download_and_keep(serde_wasm_bindgen::to_value(&located)?, &on_bytes, &on_not_kept).await?;
        whole.set(&piece, filled);
        filled += piece.unchecked_into::<Uint8Array>().length();
    }
    Ok(File(whole))
}
