//! The budgets for what each stage of loading fetches, and for the memory that the models take.

use std::{collections::BTreeSet, fs, process::Command};

use crate::{
    in_repository,
    page::Page,
    server::{Instead, SITE, Server, parts_of},
    soak::{wasm_memory, watch_memory},
};

const MB: usize = 1_000_000;
/// The budget is 300 KB, which is missed: see `docs/speed.md`. This keeps the miss from growing.
const FIRST_SCREEN: usize = 450_000;

fn gzipped(path: &str) -> usize {
    let output = Command::new("gzip").arg("-nc").arg(in_repository("dist").join(path)).output().unwrap();
    assert!(output.status.success(), "{path}");
    output.stdout.len()
}

/// As a host that doesn't compress sends them.
fn sent(paths: &[String]) -> usize {
    let size = |path: &String| fs::metadata(in_repository("dist").join(path)).unwrap().len() as usize;
    BTreeSet::from_iter(paths).into_iter().map(size).sum()
}

fn take_paths(server: &Server) -> Vec<String> {
    let requests = server.take_requests_in_order();
    let paths = requests.iter().filter_map(|request| request.split_once(SITE)?.1.split('?').next());
    paths.map(|path| if path.is_empty() { "index.html" } else { path }.to_owned()).collect()
}

#[test]
fn the_first_screen_grows_no_further() {
    let server = Server::with_bundled_charts();
    server.replace("charts/built/", Instead::Stall);
    let _page = Page::open(&server, "");
    let shown = BTreeSet::from_iter(take_paths(&server).into_iter().filter(|path| !path.starts_with("charts/built/")));
    let first_screen: usize = shown.iter().map(|path| gzipped(path)).sum();
    println!("Gzipped bytes until the first screen: {first_screen}");
    assert!((MB / 10..=FIRST_SCREEN).contains(&first_screen));
}

#[test]
fn the_models_come_in_the_order_of_need_and_each_stage_keeps_to_its_budget() {
    let server = Server::with_bundled_charts();
    server.replace("models/nli", Instead::Stall);
    let page = Page::blank(&server).with_script("wants-gpt2").visiting("");
    assert!(page.say("my laptop gets hot and shuts down").contains("I'm using the guide"));
    page.wait_for("html[data-offline=ready]");
    let mut paths = take_paths(&server);
    // The reader's first part has been asked for, and not sent.
    let first_reply = sent(&Vec::from_iter(paths.iter().filter(|path| !path.starts_with("models/nli")).cloned()));
    server.restore();
    page.wait_for("html[data-wording=ready]");
    paths.extend(take_paths(&server));

    let parts = ["encoder", "nli", "larger", "generator"].map(parts_of).concat();
    let fetched =
        paths.iter().filter_map(|path| path.strip_prefix("models/")).filter(|name| name.ends_with(".model.bin"));
    assert_eq!(Vec::from_iter(fetched), parts);
    let [larger_at, gpt2_at] =
        ["-base-", "gpt2"].map(|name| paths.iter().position(|path| path.contains(name)).unwrap());
    let [small, with_larger, all] = [larger_at, gpt2_at, paths.len()].map(|end| sent(&paths[..end]));
    let (larger, gpt2) = (with_larger - small, all - with_larger);
    println!("Bytes until a first reply: {first_reply}, and until the small reader works: {small}");
    println!("The larger reader: {larger}, GPT-2: {gpt2}");
    assert!(first_reply <= 16 * MB && small <= 36 * MB && larger <= 65 * MB && gpt2 <= 40 * MB);
    assert!([first_reply, small, larger, gpt2].iter().all(|&bytes| bytes >= 10 * MB));
    // A press on the first screen waits for these.
    let charts = BTreeSet::from_iter(paths.iter().filter(|path| path.starts_with("charts/")));
    let charts: usize = charts.into_iter().map(|path| gzipped(path)).sum();
    assert!(charts <= MB / 2, "{charts}");
}

#[test]
fn the_workers_of_both_readers_keep_to_their_memory() {
    let server = Server::with_bundled_charts();
    watch_memory(&server);
    let page = Page::blank(&server).with_script("wants-gpt2").visiting("?gpt2=0");
    page.wait_for("html[data-larger=ready]");
    // This fills the models' whole window.
    page.say(&"My laptop was fine last week, and then it began to get hot again in the morning. ".repeat(8));
    let bytes = wasm_memory(&page, "worker", 3);
    println!("The workers' memory: {bytes}");
    assert!((100 * MB..=280 * MB).contains(&bytes));
}
