//! `convert`: a chart of any format to our JSON, or to Mermaid.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use faultfinder::{
    Catalogue, Session,
    internal::author::{has_more_than_mermaid, to_json, to_mermaid},
};
use same_file::is_same_file;

use crate::{charts, files::write_whole};

#[derive(Args)]
pub struct Options {
    file: PathBuf,

    /// [default: mermaid if the output's name ends in .mmd, and otherwise json]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,

    /// Write to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Which chart to take, where the file holds several
    #[arg(long, value_name = "NAME")]
    chart: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Json,
    Mermaid,
}

pub fn run(options: &Options) -> Result<()> {
    let catalogue = Catalogue::new(charts::read(&options.file)?)?;
    let conversation = match &options.chart {
        Some(name) => Session::on_chart(catalogue.clone(), name)?,
        None => Session::new(catalogue.clone()),
    };
    let Some(chart) = conversation.chart() else {
        let names: Vec<&str> = catalogue.charts().iter().map(|chart| chart.name()).collect();
        bail!("{} holds several charts: pass --chart with one of {}", options.file.display(), names.join(", "));
    };

    let ending = options.out.as_ref().and_then(|out| out.extension()).unwrap_or_default();
    let by_name = if ending.eq_ignore_ascii_case("mmd") { Format::Mermaid } else { Format::Json };
    let format = options.to.unwrap_or(by_name);
    if format == Format::Mermaid && has_more_than_mermaid(chart) {
        eprintln!("warning: Mermaid has no place for the chart's FAQ, safety notes, links, pictures or contact");
    }
    let text = if format == Format::Json { to_json(chart) } else { to_mermaid(chart) };
    match &options.out {
        Some(out) => {
            ensure!(!is_same_file(out, &options.file).unwrap_or(false), "{} would overwrite itself", out.display());
            write_whole(out, text.as_bytes())
        }
        None => Ok(io::stdout().write_all(text.as_bytes())?),
    }
}
