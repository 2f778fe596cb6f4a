//! The `faultfinder` program.

mod charts;
mod check;
mod convert;
mod dialogs;
mod eval;
mod insights;
mod library;
mod measure;
mod protocol;
mod readers;
#[cfg(test)]
mod reference;
mod remembering;
mod script;
mod site;
mod terminal;
mod train;
mod voice;

use std::{io::ErrorKind, path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{Parser, Subcommand};

use faultfinder::internal::{files, store};
use store::Store;

/// A troubleshooting assistant that runs on your own device
#[derive(Parser)]
#[command(name = "faultfinder", version)]
struct Arguments {
    /// Where the models are kept. Missing ones are downloaded into it [default: faultfinder-models beside the program, or else the user's cache folder]
    #[arg(long, global = true, value_name = "DIR", env = "FAULTFINDER_MODELS")]
    models: Option<PathBuf>,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Troubleshoot in the terminal
    Chat {
        /// Answer JSON lines on standard input, as docs/protocol.md describes
        #[arg(long)]
        json: bool,

        /// Weights from `faultfinder train`, instead of the shipped ones
        #[arg(long, value_name = "DIR")]
        trained: Option<PathBuf>,

        #[command(flatten)]
        voice: voice::Options,

        #[command(flatten)]
        readers: readers::Options,

        #[command(flatten)]
        reach: library::Reach,

        /// Guides or folders of them to use instead of the bundled ones, and a .rules file
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Find what is wrong with flowcharts
    Check(check::Options),
    /// Write a flowchart in Faultfinder's JSON format, or as Mermaid
    Convert(convert::Options),
    /// Play conversations from a text file against a flowchart
    Test(script::Options),
    /// Write a static site for flowcharts
    Build(site::build::Options),
    /// Serve that site on this machine, and reload it when a file is saved
    Serve(site::serve::Options),
    /// Write a page that shows, from a widget's events, where people leave, stumble and end
    Insights(insights::Options),
    /// Score the assistant on recorded dialogs, as the SA-FloNet paper does
    Eval(eval::Options),
    /// Play labelled messages or conversations, and print how many went right
    Measure(measure::Options),
    /// Make the trained weights anew. The shipped ones need no training
    Train(train::Options),
    /// A step of `make dist`, not for users: adds the charts and models to a site that Trunk built
    #[command(hide = true)]
    InternalStockSite { folder: PathBuf },
    /// A step of `make package`, not for users
    #[command(hide = true)]
    InternalCopyModels { folder: PathBuf },
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(code) => code,
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {}", terminal::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let store = Store::new(arguments.models)?;
    match arguments.command {
        Command::Chat { json, trained, voice, readers, reach, files } => {
            // Charts come first, so that a broken one is reported before any download.
            let catalogue = charts::load_within(&files, &reach)?;
            let models = readers.load(&store, trained.as_deref())?;
            if charts::means_bundled(&files) {
                charts::embed_bundled(&catalogue, &store, &models)?;
            }
            // So that no turn of a large chart waits for its embeddings.
            pollster::block_on(catalogue.prepare(&models))?;
            match json {
                true => protocol::serve(&catalogue, &models, &voice.load(&store, trained.as_deref())?),
                false => terminal::chat(&catalogue, &models, &voice.load_meanwhile(&store, trained.as_deref())?),
            }
        }
        Command::Check(options) => return check::run(&options, &store),
        Command::Test(options) => return script::run(&options, &store),
        Command::Convert(options) => convert::run(&options),
        Command::Build(options) => site::build::run(&options, &store),
        Command::Serve(options) => site::serve::run(&options, &store),
        Command::Insights(options) => insights::run(&options),
        Command::Eval(options) => eval::run(&options, &store),
        Command::Measure(options) => measure::run(&options, &store),
        Command::Train(options) => train::run(&options, &store),
        Command::InternalStockSite { folder } => site::stock(&folder, &store),
        Command::InternalCopyModels { folder } => site::copy_models(&folder, &store),
    }
    .map(|()| ExitCode::SUCCESS)
}
