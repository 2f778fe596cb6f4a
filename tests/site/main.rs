//! Tests of the site in `dist/`, which `make dist` must have built.

mod accessibility;
mod addresses;
mod charts;
mod conversation;
mod danger;
mod embedding;
mod faults;
mod first_stage;
mod handover;
mod hosts;
mod installing;
mod kiosk;
mod larger_reader;
mod library;
mod loading;
mod moves;
mod offline;
mod other_browsers;
mod page;
mod publishing;
mod reloading;
mod running;
mod screens;
mod server;
mod sizes;
mod soak;
mod studio;
mod support_library;
mod unattended;
mod updates;
mod widgets;
mod wording;
mod words;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(in_repository(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The one that `make dist` built. Tests are built into a folder beside it.
fn program() -> Command {
    Command::new(env::current_exe().unwrap().parent().unwrap().with_file_name("faultfinder"))
}
