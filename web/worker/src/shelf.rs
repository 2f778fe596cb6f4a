//! Keeps checked model files in the browser's Cache API. The service worker stocks and prunes the same cache.

use js_sys::{Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

const CACHE_NAME: &str = "faultfinder-models";

// Bound here with `catch`, since any of these may be missing or throw.
#[wasm_bindgen]
extern "C" {
    type Cache;

    #[wasm_bindgen(catch, js_namespace = caches, js_name = open)]
    fn open_cache(name: &str) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, method, js_name = "match")]
    fn find(this: &Cache, address: &str) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn put(this: &Cache, address: &str, response: &Response) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn delete(this: &Cache, address: &str) -> Result<Promise, JsValue>;
}

/// Plain HTTP has no Cache API, and there the browser's ordinary cache serves.
pub fn exists() -> bool {
    Reflect::has(&js_sys::global(), &"caches".into()).unwrap_or(false)
}

async fn open() -> Result<Cache, JsValue> {
    Ok(JsFuture::from(open_cache(CACHE_NAME)?).await?.unchecked_into())
}

pub async fn take(address: &str) -> Result<Vec<u8>, JsValue> {
    let response: Response = JsFuture::from(open().await?.find(address)?).await?.dyn_into()?;
    Ok(Uint8Array::new(&JsFuture::from(response.array_buffer()?).await?).to_vec())
}

pub async fn keep(address: &str, bytes: &mut [u8]) -> Result<(), JsValue> {
    let cache = open().await?;
    JsFuture::from(cache.put(address, &Response::new_with_opt_u8_array(Some(bytes))?)?).await.map(drop)
}

pub async fn discard(address: &str) -> Result<(), JsValue> {
    JsFuture::from(open().await?.delete(address)?).await.map(drop)
}
