//! Fetches the site's charts and their pictures. Every request is made at the start, whatever the user does later.

use std::collections::HashMap;

use faultfinder::{Catalogue, Chart, internal::Rules};
use faultfinder_wire::{CATALOGUE_FILE, CATALOGUE_VERSION, CatalogueFile, Part};
use serde_json::value::RawValue;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestCache, Url};

use crate::site::{fetch_json, fetch_packed, fetch_text, get, page_address, parameter, resolve, started};
use crate::{languages, words};

/// The charts on offer.
pub struct Library {
    pub catalogue: Catalogue,
    /// For each chart's name, the address that its pictures are relative to.
    bases: Vec<(String, String)>,
    /// Why the charts that are missing from it can't be used.
    pub faults: Vec<String>,
    /// Its charts are only buttons, and the real ones are on their way.
    pub is_stand_in: bool,
    /// The tag and the name of each language that has charts on offer.
    pub languages: Vec<(String, String)>,
}

/// For a chart's name and a picture's `src`, a `blob:` address that needs no request.
pub type Pictures = HashMap<(String, String), String>;

/// A chart with the address that its pictures are relative to, or why it can't be used.
type Fetched = Result<(Chart, String), String>;

fn catalogue_address() -> String {
    resolve(CATALOGUE_FILE, &page_address()).unwrap_throw()
}

pub async fn fetch_listing() -> Result<CatalogueFile, String> {
    let address = catalogue_address();
    let file: CatalogueFile = fetch_json(&address).await?;
    match (1..=CATALOGUE_VERSION).contains(&file.version) {
        true => Ok(file),
        false => Err(format!(
            "{address} has version {}, and this release reads versions 1 to {CATALOGUE_VERSION}",
            file.version
        )),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Chart,
    Pack,
    CompressedPack,
}

/// `address` is relative to `base`. A pack's pictures are relative to that too, and a chart's to the chart.
async fn fetch_file(address: String, base: String, form: Form) -> Result<Vec<Fetched>, String> {
    let address = resolve(&address, &base)?;
    let text = if form == Form::CompressedPack {
        let bytes = fetch_packed(&Part { url: address.clone(), ..Part::default() }, drop).await;
        String::from_utf8_lossy(&bytes?).into_owned()
    } else {
        fetch_text(&address).await?
    };
    let parsed = |text: &str, base: &String| {
        Ok((Chart::parse(&address, text).map_err(|error| error.to_string())?, base.clone()))
    };
    if form == Form::Chart {
        return Ok(vec![parsed(&text, &address)]);
    }
    let charts: Vec<&RawValue> =
        serde_json::from_str(&text).map_err(|error| format!("{address} is not valid: {error}"))?;
    Ok(charts.into_iter().map(|chart| parsed(chart.get(), &base)).collect())
}

/// One bad file or chart doesn't stop the others.
async fn fetch_listed(listing: &CatalogueFile) -> Vec<Fetched> {
    let packs = listing.packs.iter().map(|pack| match &pack.compressed {
        Some(file) => (file, Form::CompressedPack),
        None => (&pack.file, Form::Pack),
    });
    let files = packs.chain(listing.charts.iter().map(|file| (file, Form::Chart)));
    let requests =
        Vec::from_iter(files.map(|(file, form)| started(fetch_file(file.clone(), catalogue_address(), form))));
    let mut all = Vec::new();
    for request in requests {
        all.extend(request.await.unwrap_throw().unwrap_or_else(|fault| vec![Err(fault)]));
    }
    all
}

/// What `?chart=` asks for, a name in the catalogue or else an address, and then the charts that it may lead to.
async fn fetch_wanted(wanted: &str, listing: &Result<CatalogueFile, String>) -> Result<Vec<Fetched>, String> {
    let may_be_name = !wanted.contains(['/', '\\', ':']);
    let mut others = if may_be_name { fetch_listed(listing.as_ref()?).await } else { Vec::new() };
    let (mut chart, base) = match others.iter().flatten().find(|(chart, _)| chart.name() == wanted) {
        Some(named) => named.clone(),
        None if may_be_name && !wanted.contains('.') => {
            let known: Vec<Chart> =
                others.into_iter().map(|other| other.map(|(chart, _)| chart)).collect::<Result<_, _>>()?;
            let known = known.iter().map(|chart| chart.name().to_owned()).collect();
            return Err(faultfinder::Error::UnknownChart { name: wanted.to_owned(), known }.to_string());
        }
        None => fetch_file(wanted.to_owned(), page_address(), Form::Chart).await?.remove(0)?,
    };
    // A chart that is named by its address needs no catalogue, unless it has links.
    if let (false, Some(_), Ok(listing)) = (may_be_name, chart.links().next(), listing) {
        others = fetch_listed(listing).await;
    }
    others.retain(|other| other.as_ref().is_ok_and(|(other, _)| other.name() != chart.name()));
    others.iter_mut().flatten().for_each(|(other, _)| other.about.is_unlisted = true);
    chart.about.is_unlisted = false;
    others.insert(0, Ok((chart, base)));
    Ok(others)
}

async fn fetch_picture(address: String) -> Option<String> {
    let response = get(&address, RequestCache::NoCache).await.ok()?;
    let blob = JsFuture::from(response.blob().ok()?).await.ok()?;
    Url::create_object_url_with_blob(blob.unchecked_ref()).ok()
}

impl Library {
    /// Charts that came from no address, and so have no pictures to fetch.
    pub fn of(catalogue: Catalogue) -> Self {
        Self { catalogue, bases: Vec::new(), faults: Vec::new(), is_stand_in: false, languages: Vec::new() }
    }

    /// Enough for the first screen, if that is a choice among charts that the listing names.
    pub fn stand_in(listing: &CatalogueFile) -> Option<Self> {
        let headings = listing.packs.iter().flat_map(|pack| &pack.charts);
        let charts = headings.map(|each| Chart::stand_in(each.name.clone(), each.title.clone(), each.category.clone()));
        let catalogue = Catalogue::new(charts.collect()).ok()?;
        let is_enough = catalogue.charts().len() > 1
            && listing.charts.is_empty()
            && listing.languages.is_empty()
            && parameter("chart").is_none();
        is_enough.then(|| Self { is_stand_in: true, ..Self::of(catalogue) })
    }

    pub async fn fetch(listing: Result<CatalogueFile, String>) -> Result<Self, String> {
        let spoken = listing.as_ref().map_or(&[][..], |listing| &listing.languages);
        let spoken = languages::fetch(spoken, &catalogue_address()).await?;
        // A failure from here on is reported in the site's own language.
        spoken.first().inspect(|messages| words::speak(messages));
        let fetched = match parameter("chart") {
            Some(wanted) => fetch_wanted(&wanted, &listing).await?,
            None => fetch_listed(listing.as_ref()?).await,
        };
        let (mut charts, mut bases, mut faults) = (Vec::new(), Vec::<(String, String)>::new(), Vec::new());
        for each in fetched {
            match each {
                Ok((chart, _)) if bases.iter().any(|(name, _)| name == chart.name()) => {
                    faults.push(faultfinder::Error::RepeatedChart(chart.name().to_owned()).to_string());
                }
                Ok((chart, base)) => {
                    bases.push((chart.name().to_owned(), base));
                    charts.push(chart);
                }
                Err(fault) => faults.push(fault),
            }
        }
        let named = |tag: String| {
            let name =
                spoken.iter().find(|messages| messages.language() == tag).map_or(&*tag, |messages| messages.name());
            (tag.clone(), name.to_owned())
        };
        let languages = languages::offer_one(&mut charts).into_iter().map(named).collect();
        let mut catalogue =
            Catalogue::new(charts).map_err(|error| faults.first().cloned().unwrap_or(error.to_string()))?;
        if let Some(rules) = listing.ok().and_then(|listing| listing.rules) {
            let address = resolve(&rules, &catalogue_address())?;
            let rules = Rules::parse(&address, &fetch_text(&address).await?);
            catalogue = catalogue.worded_by(rules.map_err(|error| error.to_string())?);
        }
        let catalogue = spoken.into_iter().fold(catalogue, Catalogue::speaking);
        Ok(Self { catalogue, bases, faults, is_stand_in: false, languages })
    }

    /// For a `src` in that chart. `None` unless it is on this site.
    pub fn address_of(&self, src: &str, chart: Option<&str>) -> Option<String> {
        resolve(src, &self.bases.iter().find(|(name, _)| Some(&**name) == chart)?.1).ok()
    }

    /// A picture that fails to load is left out, and its description shows instead.
    pub async fn fetch_pictures(&self) -> Pictures {
        let (mut requests, mut pictures) = (Vec::new(), Pictures::new());
        for (name, base) in &self.bases {
            for picture in self.catalogue.charts().iter().filter(|chart| chart.name() == name).flat_map(Chart::pictures)
            {
                let key = (name.clone(), picture.src.clone());
                if let (false, Ok(address)) =
                    (requests.iter().any(|(other, _)| *other == key), resolve(&picture.src, base))
                {
                    requests.push((key, started(fetch_picture(address))));
                }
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
