//! Small services of the browser.

use std::time::Duration;

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, Document, Element, FocusOptions, HtmlElement, Storage, Url, Window};

/// Some browsers read a download's address well after the click.
const ADDRESS_LIFE: Duration = Duration::from_secs(60);
const RELOAD: u16 = 1;

// Each of these would take a feature of web-sys, or lacks `catch` there.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = Element)]
    pub type Dialog;
    #[wasm_bindgen(method, getter)]
    pub fn open(this: &Dialog) -> bool;
    #[wasm_bindgen(method, js_name = showModal)]
    pub fn show_modal(this: &Dialog);
    #[wasm_bindgen(method)]
    pub fn close(this: &Dialog);

    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn execute(command: &str) -> bool;

    type Selection;
    #[wasm_bindgen(js_name = getSelection)]
    fn selection() -> Selection;
    #[wasm_bindgen(method, js_name = selectAllChildren)]
    fn select_all_children(this: &Selection, element: &Element);

    #[wasm_bindgen(thread_local_v2, js_namespace = ["performance", "navigation"], js_name = "type")]
    static NAVIGATION_TYPE: JsValue;
}

pub fn window() -> Window {
    web_sys::window().unwrap_throw()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

/// A `data-` attribute of `<html>`.
pub fn root_data(name: &str) -> Option<String> {
    document().document_element()?.get_attribute(&format!("data-{name}"))
}

pub fn set_root_data(name: &str, value: Option<&str>) {
    if let Some(root) = document().document_element().filter(|_| root_data(name).as_deref() != value) {
        let name = format!("data-{name}");
        drop(value.map_or_else(|| root.remove_attribute(&name), |value| root.set_attribute(&name, value)));
    }
}

pub fn window_height() -> f64 {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default()
}

pub fn is_kiosk() -> bool {
    root_data("kiosk").is_some()
}

pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// The window that has this page in a frame.
pub fn parent() -> Option<Window> {
    window().parent().ok()?.filter(|parent| *parent != window())
}

pub fn was_reloaded() -> bool {
    NAVIGATION_TYPE.with(|kind| *kind == RELOAD)
}

pub fn select_all_in(element: &Element) {
    selection().select_all_children(element);
}

/// Unlike the Clipboard API, this works over plain HTTP and in a frame that was granted nothing.
pub fn copy_selection() -> bool {
    execute("copy")
}

/// Whether the focus is nowhere, as when its button was removed or disabled.
pub fn is_focus_lost() -> bool {
    document().active_element().is_none_or(|active| active.tag_name() == "BODY" || active.has_attribute("disabled"))
}

/// Without scrolling, which would reach the page that embeds this one.
pub fn focus_first(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let options = FocusOptions::new();
        options.set_prevent_scroll(true);
        drop(element.unchecked_into::<HtmlElement>().focus_with_options(&options));
    }
}

/// Closes what that selector finds open, and returns whether there was any.
pub fn collapse(selector: &str) -> bool {
    let open = document().query_selector(selector).ok().flatten();
    open.is_some_and(|element| element.set_attribute("aria-expanded", "false").is_ok())
}

pub fn download(name: &str, text: &str) -> Result<(), JsValue> {
    download_blob(name, &Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()))?)
}

pub fn download_blob(name: &str, blob: &Blob) -> Result<(), JsValue> {
    let address = Url::create_object_url_with_blob(blob)?;
    let link = document().create_element("a")?;
    link.set_attribute("href", &address)?;
    link.set_attribute("download", name)?;
    link.unchecked_into::<HtmlElement>().click();
    spawn_local(async move {
        yew::platform::time::sleep(ADDRESS_LIFE).await;
        drop(Url::revoke_object_url(&address));
    });
    Ok(())
}
