//! `measure`: plays labelled messages and conversations, and prints the figures of `docs/evaluation.md`.

mod conversations;
mod flodial;
mod messages;

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::{Args, ValueEnum};
use faultfinder::{
    Session, Turn,
    internal::{Networks, train::read_lines},
};
use pollster::block_on;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{files::read_text, readers, remembering::Remembering, store::Store, terminal::printable};

#[derive(Args)]
pub struct Options {
    test: Test,

    /// A file of JSON lines, or for the last three tests a folder as `eval` takes it
    data: PathBuf,

    /// Take only the recorded dialogs on this chart. May be repeated
    #[arg(long, value_name = "NAME")]
    chart: Vec<String>,

    /// Weights from `faultfinder train`, instead of the shipped ones
    #[arg(long, value_name = "DIR")]
    trained: Option<PathBuf>,

    #[command(flatten)]
    readers: readers::Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum Test {
    /// Single answers, each typed at its node
    Answers,
    /// First messages, some of which no chart covers
    Openings,
    /// Reports of danger, and their look-alikes
    Dangers,
    /// Whole conversations with personas
    People,
    /// Whole conversations in the words of recorded dialogs
    Live,
    /// The dialogs' side questions, with and without their FAQ entry
    Questions,
    /// Which chart the dialogs' first messages select
    Route,
}

/// Plays messages, and counts what becomes of them.
struct Player {
    models: Remembering<Networks>,
    counts: BTreeMap<&'static str, u32>,
}

/// A figure's name, with the count that it is a share of. The count of the same name is the part.
type Share = (&'static str, &'static str);
/// The count of all cases.
const CASES: &str = "cases";

pub fn run(options: &Options, store: &Store) -> Result<()> {
    let models = Remembering::new(options.readers.load(store, options.trained.as_deref())?);
    let (mut player, data) = (Player { models, counts: BTreeMap::new() }, options.data.as_path());
    let shares = match options.test {
        Test::Answers => player.answers(data)?,
        Test::Openings => player.openings(data)?,
        Test::Dangers => player.dangers(data)?,
        Test::People => player.people(data)?,
        Test::Live => player.live(data, &options.chart)?,
        Test::Questions => player.questions(data, &options.chart)?,
        Test::Route => player.route(data, &options.chart)?,
    };
    let count = |name| player.counts.get(name).copied().unwrap_or(0);
    let share = |&(part, whole): &Share| {
        (part, Value::from((1000.0 * f64::from(count(part)) / f64::from(count(whole).max(1))).round() / 1000.0))
    };
    let figures: BTreeMap<&str, Value> = shares.iter().map(share).chain([(CASES, count(CASES).into())]).collect();
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&figures)?)?)
}

impl Player {
    fn say(&self, session: &mut Session, text: &str) -> Result<Turn> {
        Ok(block_on(session.say(text, &self.models))?.clone())
    }

    fn count(&mut self, name: &'static str, is_so: bool) {
        *self.counts.entry(name).or_default() += u32::from(is_so);
    }

    /// Counts one case. Any but a right one is also printed, with `about`.
    fn mark(&mut self, verdict: &'static str, about: String) {
        self.count(CASES, true);
        self.count(verdict, true);
        if !verdict.starts_with("right") {
            eprintln!("{verdict}: {}", printable(&about));
        }
    }
}

fn lines<T: DeserializeOwned>(file: &Path) -> Result<Vec<T>> {
    Ok(read_lines(&file.to_string_lossy(), &read_text(file)?)?)
}
