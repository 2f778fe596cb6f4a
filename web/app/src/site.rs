//! The page's address, and requests for the site's own files.

use faultfinder_wire::Part;
use futures::channel::oneshot;
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{RequestCache, Response, Url, UrlSearchParams};

use crate::browser::set_root_data;

// From `web/scripts/download.js`.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = downloadFile)]
    async fn download_file(address: &str, cache: RequestCache) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = isKept)]
    pub async fn is_kept(address: &str) -> JsValue;
    #[wasm_bindgen(catch, js_name = downloadPacked)]
    async fn download_packed(part: JsValue, on_bytes: &Closure<dyn Fn(usize)>) -> Result<JsValue, JsValue>;
}

pub fn parameter(name: &str) -> Option<String> {
    let query = Url::new(&page_address()).ok()?.search();
    UrlSearchParams::new_with_str(&query).ok()?.get(name).filter(|value| !value.is_empty())
}

/// The other parameters stay, so that a kiosk or a widget remains one.
pub fn address_without_chart() -> String {
    let url = Url::new(&page_address()).unwrap_throw();
    url.search_params().delete("chart");
    url.href()
}

pub fn open_in_language(tag: &str) {
    let url = Url::new(&page_address()).unwrap_throw();
    url.search_params().set("lang", tag);
    drop(crate::browser::window().location().replace(&url.href()));
}

pub fn page_address() -> String {
    web_sys::window().and_then(|window| window.location().href().ok()).unwrap_throw()
}

/// Sets `<html data-state data-device>`.
pub fn show_state(state: &str, device: &str) {
    set_root_data("state", Some(state));
    set_root_data("device", Some(device));
}

/// Refuses other sites, since whatever this page shows appears under its host's name.
pub fn resolve(address: &str, base: &str) -> Result<String, String> {
    let url = Url::new_with_base(address, base).map_err(|_| format!("{address:?} is not an address"))?;
    let page = Url::new(&page_address()).unwrap_throw();
    match url.origin() == page.origin() && url.protocol() == page.protocol() {
        true => Ok(url.href()),
        false => Err(format!("{address:?} was refused, because it is not on this site (another origin)")),
    }
}

/// Starts now, so that several requests overlap. `join_all` would add a scheduler to the page's download.
pub fn started<T: 'static>(work: impl Future<Output = T> + 'static) -> oneshot::Receiver<T> {
    let (sender, result) = oneshot::channel();
    spawn_local(async { drop(sender.send(work.await)) });
    result
}

/// The message of an error that a script threw.
pub fn cause_of(error: JsValue) -> String {
    error.unchecked_into::<js_sys::Error>().message().into()
}

pub async fn get(address: &str, cache: RequestCache) -> Result<Response, String> {
    let response = download_file(address, cache).await;
    response.map(JsCast::unchecked_into).map_err(|error| format!("{address} didn't load: {}", cause_of(error)))
}

pub async fn fetch_bytes(address: &str, cache: RequestCache) -> Result<Vec<u8>, String> {
    let body = JsFuture::from(get(address, cache).await?.array_buffer().unwrap_throw()).await;
    Ok(Uint8Array::new(&body.map_err(cause_of)?).to_vec())
}

/// The part's address is a whole one. An error names no file.
pub async fn fetch_packed(part: &Part, on_bytes: impl Fn(usize) + 'static) -> Result<Vec<u8>, String> {
    let bytes = download_packed(serde_wasm_bindgen::to_value(part).unwrap_throw(), &Closure::new(on_bytes)).await;
    Ok(bytes.map_err(cause_of)?.unchecked_into::<Uint8Array>().to_vec())
}

pub async fn fetch_text(address: &str) -> Result<String, String> {
    String::from_utf8(fetch_bytes(address, RequestCache::NoCache).await?)
        .map_err(|error| format!("{address} is not UTF-8: {error}"))
}

pub async fn fetch_json<T: DeserializeOwned>(address: &str) -> Result<T, String> {
    serde_json::from_str(&fetch_text(address).await?).map_err(|error| format!("{address} is not valid: {error}"))
}

/// What a switch in the page's address may be set to.
pub fn switch(text: &str) -> Result<bool, String> {
    match text {
        "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        _ => Err(format!("{text:?} is neither 1 nor 0")),
    }
}
