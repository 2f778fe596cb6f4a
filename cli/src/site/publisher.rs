//! Makes a site's files of a vendor's guides, for `build` and `serve`.

use std::{convert::Infallible, fs, io};

use anyhow::{Result, anyhow};
use faultfinder::{
    Catalogue,
    internal::{Messages, Networks, author::Severity},
};
use faultfinder_release::{Content, Files, is_for_models, put_words_into_page};
use faultfinder_wire::Settings;

use super::{models, page::STUDIO, settings};
use crate::{
    library::{Library, Tally, show},
    remembering::Remembering,
    store::{SOURCES, Store},
};

/// The charts in our JSON, with their pictures, rules and messages.
pub struct Guides {
    pub catalogue: Catalogue,
    pub tally: Tally,
    content: Content,
    languages: Vec<Messages>,
}

impl Guides {
    /// Prints the errors and warnings that `check` would, but for those that need the models.
    pub fn of(library: &Library) -> Result<Self> {
        let Ok(findings) = library.findings(|_| Ok::<_, Infallible>(Vec::new()));
        // With nothing to publish, the notes say why.
        for finding in findings.iter().filter(|finding| finding.severity != Severity::Note || library.charts.is_empty())
        {
            show(finding, &mut io::stderr())?;
        }
        let (mut content, mut charts, folders) = (Content::default(), library.all_charts(), &library.folders);
        for (chart, member) in charts.iter_mut().zip(&library.charts) {
            let read = |src: &str| {
                fs::read(folders.admit(&folders.media(&member.file, src))?)
                    .map_err(|error| format!("can't be read: {error}"))
            };
            content.add_media(chart, read).map_err(|cause| anyhow!("{} {cause}", member.file.display()))?;
        }
        let (rules, text) = library.rules()?.unzip();
        content.add_catalogue(&charts, text, &library.languages);
        Ok(Self {
            catalogue: library.catalogue_of(charts, rules)?,
            tally: Tally::of(&findings),
            content,
            languages: library.languages.clone(),
        })
    }
}

pub struct Publisher<'a> {
    store: &'a Store,
    options: &'a settings::Options,
    page: Files,
    /// With their files. They are loaded for the first chart in English.
    models: Option<(Remembering<Networks>, models::Published)>,
}

/// A site that has yet to be sealed.
pub struct Parts {
    /// The page and the models.
    pub frame: Files,
    pub content: Files,
    pub settings: Settings,
}

impl<'a> Publisher<'a> {
    pub fn new(mut page: Files, options: &'a settings::Options, store: &'a Store) -> Self {
        page.retain(|address, _| !(options.no_studio && address.starts_with(STUDIO)));
        Self { store, options, page, models: None }
    }

    pub fn parts(&mut self, Guides { catalogue, mut content, languages, .. }: Guides) -> Result<Parts> {
        let mut frame = self.page.clone();
        let settings = self.options.read(&mut frame)?;
        put_words_into_page(&mut frame, &settings.name, &languages);
        if catalogue.needs_models() {
            let (models, published) = match &mut self.models {
                Some(loaded) => loaded,
                none => none.insert((
                    Remembering::new(self.store.load_pretrained()?),
                    models::publish(self.store, self.options)?,
                )),
            };
            let embeddings = pollster::block_on(catalogue.export_embeddings(&SOURCES.encoder.pack_sha256, models))?;
            content.add_manifest(published.manifest.clone(), embeddings);
            frame.extend(published.files.clone());
        } else {
            frame.retain(|address, _| !is_for_models(address));
        }
        Ok(Parts { frame, content: content.files, settings })
    }
}
