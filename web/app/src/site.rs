//! Fetches the site's own files. Every request is made at the start, whatever the user does later.

use std::collections::HashMap;

use faultfinder::{Catalogue, Chart, internal::Rules};
use faultfinder_wire::{CATALOGUE_FILE, CATALOGUE_VERSION, CatalogueFile};
use futures::channel::oneshot;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{RequestCache, RequestMode, Url, UrlSearchParams};

use crate::browser::set_root_data;

/// The charts on offer, and the address that each came from.
pub struct Site {
    pub catalogue: Catalogue,
    addresses: Vec<String>,
}

/// For a chart's name and a picture's `src`, a `blob:` address that needs no request.
pub type Pictures = HashMap<(String, String), String>;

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
fn started<T: 'static>(work: impl Future<Output = T> + 'static) -> oneshot::Receiver<T> {
    let (sender, result) = oneshot::channel();
    spawn_local(async { drop(sender.send(work.await)) });
    result
}

async fn get(address: &str, cache: RequestCache) -> Result<gloo_net::http::Response, String> {
    // The mode also stops a redirect to another origin.
    let request = gloo_net::http::Request::get(address).mode(RequestMode::SameOrigin).cache(cache);
    match request.send().await {
        Ok(response) if response.ok() => Ok(response),
        Ok(response) => Err(format!("{address} didn't load: the server answered {}", response.status())),
        Err(error) => Err(format!("{address} didn't load: {error}")),
    }
}

pub async fn fetch_bytes(address: &str, cache: RequestCache) -> Result<Vec<u8>, String> {
    get(address, cache).await?.binary().await.map_err(|error| format!("{address} didn't load: {error}"))
}

async fn fetch_text(address: &str) -> Result<String, String> {
    String::from_utf8(fetch_bytes(address, RequestCache::NoCache).await?)
        .map_err(|error| format!("{address} is not UTF-8: {error}"))
}

pub async fn fetch_json<T: DeserializeOwned>(address: &str) -> Result<T, String> {
    serde_json::from_str(&fetch_text(address).await?).map_err(|error| format!("{address} is not valid: {error}"))
}

async fn fetch_picture(src: String, chart_address: String) -> Option<String> {
    let response =
        web_sys::Response::from(get(&resolve(&src, &chart_address).ok()?, RequestCache::NoCache).await.ok()?);
    let blob = JsFuture::from(response.blob().ok()?).await.ok()?;
    Url::create_object_url_with_blob(blob.unchecked_ref()).ok()
}

async fn fetch_chart(address: String) -> Result<(Chart, String), String> {
    Ok((Chart::parse(&address, &fetch_text(&address).await?).map_err(|error| error.to_string())?, address))
}

async fn fetch_catalogue() -> Result<CatalogueFile, String> {
    let address = resolve(CATALOGUE_FILE, &page_address())?;
    let mut file: CatalogueFile = fetch_json(&address).await?;
    if file.version != CATALOGUE_VERSION {
        return Err(format!(
            "{address} has version {}, and this release reads version {CATALOGUE_VERSION}",
            file.version
        ));
    }
    for listed in file.charts.iter_mut().chain(&mut file.rules) {
        *listed = resolve(listed, &address)?;
    }
    Ok(file)
}

async fn fetch_listed_charts(catalogue: &Result<CatalogueFile, String>) -> Result<Vec<(Chart, String)>, String> {
    let requests = Vec::from_iter(catalogue.as_ref()?.charts.iter().map(|chart| started(fetch_chart(chart.clone()))));
    let mut charts = Vec::new();
    for request in requests {
        charts.push(request.await.unwrap_throw()?);
    }
    Ok(charts)
}

/// What `?chart=` asks for: a name in the catalogue, or else an address.
async fn fetch_wanted_chart(
    wanted: &str,
    catalogue: &Result<CatalogueFile, String>,
) -> Result<(Chart, String), String> {
    if !wanted.contains(['/', '\\', ':']) {
        let mut listed = fetch_listed_charts(catalogue).await?;
        if let Some(index) = listed.iter().position(|(chart, _)| chart.name() == wanted) {
            return Ok(listed.swap_remove(index));
        }
        if !wanted.contains('.') {
            let known = listed.iter().map(|(chart, _)| chart.name().to_owned()).collect();
            return Err(faultfinder::Error::UnknownChart { name: wanted.to_owned(), known }.to_string());
        }
    }
    fetch_chart(resolve(wanted, &page_address())?).await
}

impl Site {
    /// A chart that came from no address, and so has no pictures to fetch.
    pub fn of(chart: Chart) -> Self {
        Self { catalogue: Catalogue::new(vec![chart]).expect("one chart is a catalogue"), addresses: Vec::new() }
    }

    pub async fn fetch() -> Result<Self, String> {
        // A chart that is named by its address needs no catalogue.
        let listing = fetch_catalogue().await;
        let (charts, addresses) = match parameter("chart") {
            Some(wanted) => std::iter::once(fetch_wanted_chart(&wanted, &listing).await?).unzip(),
            None => fetch_listed_charts(&listing).await?.into_iter().unzip(),
        };
        let mut catalogue = Catalogue::new(charts).map_err(|error| error.to_string())?;
        if let Some(address) = listing.ok().and_then(|listing| listing.rules) {
            let rules = Rules::parse(&address, &fetch_text(&address).await?);
            catalogue = catalogue.worded_by(rules.map_err(|error| error.to_string())?);
        }
        Ok(Self { catalogue, addresses })
    }

    /// A picture that fails to load is left out, and its description shows instead.
    pub async fn fetch_pictures(&self) -> Pictures {
        let (mut requests, mut pictures) = (Vec::new(), Pictures::new());
        for (chart, address) in self.catalogue.charts().iter().zip(&self.addresses) {
            for picture in chart.pictures() {
                let key = (chart.name().to_owned(), picture.src.clone());
                requests.push((key, started(fetch_picture(picture.src.clone(), address.clone()))));
            }
        }
        for (key, request) in requests {
            if let Ok(Some(address)) = request.await {
                pictures.insert(key, address);
            }
        }
        pictures
    }
}
