//! Gets a model file, from an earlier visit or from the site. Only bytes with the right hash are used or kept.

use faultfinder::ModelError;
use faultfinder_wire::{ModelFile, Response};
use gloo_net::http::Request;
use js_sys::{Promise, Uint8Array};
use sha2::{Digest, Sha256};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache};

use crate::shelf;

const CUT_SHORT: &str = "was cut short. Check the connection, then try again";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"])]
    fn digest(algorithm: &str, bytes: &[u8]) -> Result<Promise, JsValue>;
}

/// `on_bytes` is told of each byte of the file once, wherever it comes from.
pub async fn checked(file: &ModelFile, on_bytes: &mut impl FnMut(usize)) -> Result<Vec<u8>, ModelError> {
    if let Ok(bytes) = shelf::take(&file.url).await {
        if sha256(&bytes).await == file.sha256 {
            on_bytes(bytes.len());
            return Ok(bytes);
        }
        drop(shelf::discard(&file.url).await);
    }
    let mut reported = 0;
    let mut on_length = |length: usize| {
        on_bytes(length.saturating_sub(reported));
        reported = reported.max(length);
    };
    let fetched = match fetch(file, RequestCache::ForceCache, &mut on_length).await {
        // A bad copy may be the browser's own, so there is a second try past its cache.
        Err(_) => fetch(file, RequestCache::Reload, &mut on_length).await,
        fetched => fetched,
    };
    let name = file.url.rsplit('/').next().unwrap_or_default();
    let mut bytes = fetched.map_err(|fault| ModelError(format!("{name} {fault}")))?;
    if shelf::exists() && shelf::keep(&file.url, &mut bytes).await.is_err() {
        crate::post(&Response::NotKept);
    }
    Ok(bytes)
}

async fn fetch(file: &ModelFile, cache: RequestCache, on_length: &mut impl FnMut(usize)) -> Result<Vec<u8>, String> {
    let response = Request::get(&file.url).cache(cache).send().await;
    let response = response.map_err(|_| "didn't download. Check the connection, then try again")?;
    let body = response.body().filter(|_| response.ok()).ok_or_else(|| {
        format!("didn't download: the server answered {}. Reload the page, or try again later", response.status())
    })?;
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    let mut bytes = Vec::with_capacity(file.bytes);
    while bytes.len() <= file.bytes {
        let read = JsFuture::from(reader.read()).await.map_err(|_| CUT_SHORT)?;
        let Ok(chunk) = read.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into::<Uint8Array>() else {
            break;
        };
        bytes.extend(chunk.to_vec());
        on_length(bytes.len().min(file.bytes));
    }
    if sha256(&bytes).await == file.sha256 { Ok(bytes) } else { Err(fault_of(&bytes, file).to_owned()) }
}

fn fault_of(bytes: &[u8], file: &ModelFile) -> &'static str {
    if bytes.trim_ascii_start().starts_with(b"<") {
        "arrived damaged: a web page came in its place. If this network wants you to sign in, do that, then try again"
    } else if bytes.len() < file.bytes {
        CUT_SHORT
    } else {
        "arrived damaged. Try again, perhaps on another network"
    }
}

/// The browser's own is several times faster, but plain HTTP lacks it.
async fn sha256(bytes: &[u8]) -> String {
    let by_browser = async { JsFuture::from(digest("SHA-256", bytes)?).await };
    match by_browser.await {
        Ok(hash) => Uint8Array::new(&hash).to_vec().iter().map(|byte| format!("{byte:02x}")).collect(),
        Err(_) => format!("{:x}", Sha256::digest(bytes)),
    }
}
