//! Recorded dialogs with their charts, in a folder that is laid out as FloDial's.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, ensure};
use faultfinder::{Catalogue, Session};
use serde::Deserialize;

use crate::{
    charts,
    files::{read_text, with_extension},
};

#[derive(Deserialize)]
pub struct Dialog {
    pub flowchart: String,
    #[serde(rename = "utterences")]
    pub utterances: Vec<Utterance>,
}

#[derive(Deserialize)]
pub struct Utterance {
    pub utterance: String,
    pub grounded_doc_id: Option<String>,
}

/// The dialogs on the charts with these `names`, or on any if there are none.
pub fn read(folder: &Path, names: &[String]) -> Result<(Catalogue, Vec<Dialog>)> {
    let (sources, file) = (folder.join("knowledge-sources"), folder.join("dialogs.json"));
    let files = with_extension(&sources, "json")?;
    ensure!(!files.is_empty(), "{} holds no charts", sources.display());
    let catalogue = charts::load(&files)?;
    let dialogs: BTreeMap<String, Dialog> = serde_json::from_str(read_text(&file)?.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} doesn't hold FloDial dialogs", file.display()))?;
    ensure!(!dialogs.is_empty(), "{} holds no dialogs", file.display());
    for (id, dialog) in &dialogs {
        Session::on_chart(catalogue.clone(), &dialog.flowchart)
            .with_context(|| format!("{}: dialog {id:?}", file.display()))?;
    }
    for name in names {
        ensure!(dialogs.values().any(|dialog| dialog.flowchart == *name), "no dialog is on a chart named {name:?}");
    }
    Ok((
        catalogue,
        dialogs.into_values().filter(|dialog| names.is_empty() || names.contains(&dialog.flowchart)).collect(),
    ))
}
