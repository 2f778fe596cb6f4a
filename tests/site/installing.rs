//! The two ways to install, each used outside the checkout.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::{
    in_repository,
    page::{Page, assert_has},
    program,
    running::Serving,
    server::Server,
};

#[track_caller]
fn output_of(command: &mut Command, input: &str) -> String {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{command:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn folder_with_a_chart() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(in_repository("tests/charts/bicycle.json"), folder.path().join("bicycle.json")).unwrap();
    folder
}

fn assert_chats(mut program: Command) {
    // With the larger reader, the first message is a known miss and is asked about.
    assert_has(output_of(program.args(["chat", "bicycle.json"]), "it comes to a halt quickly\nyes\n"), "What noise");
}

fn assert_serves(mut program: Command, what: &str) {
    let (serving, proxy) = (Serving::start(program.args(["serve", what])), Server::start());
    let page = Page::open_on_loopback(&proxy, &serving.address).ready();
    assert_has(page.say("it comes to a halt quickly"), "What noise");
}

fn folder_of_the_built_program() -> PathBuf {
    Path::new(program().get_program()).parent().unwrap().to_owned()
}

#[test]
#[ignore = "slow: packs the models"]
fn the_package_runs_with_no_network_and_no_cache() {
    let (folder, proxy) = (folder_with_a_chart(), Server::start());
    let mut pack = Command::new(in_repository("scripts/package.sh"));
    let archive =
        output_of(pack.arg(folder_of_the_built_program()).arg(folder.path()).current_dir(in_repository("")), "");
    output_of(Command::new("tar").args(["-xzf", archive.trim()]).current_dir(folder.path()), "");
    let package = Path::new(archive.trim().strip_suffix(".tar.gz").unwrap());
    assert!(package.join("LICENSE").is_file() && package.join("site/index.html").is_file());

    let packaged = || {
        let mut command = Command::new(package.join("faultfinder"));
        // A download would end at the proxy.
        command
            .env_clear()
            .env("HOME", folder.path().join("home"))
            .env("ALL_PROXY", format!("http://{}", proxy.address()));
        command.current_dir(folder.path());
        command
    };
    assert_chats(packaged());
    output_of(packaged().args(["build", "bicycle.json", "-o", "site"]), "");
    assert_serves(packaged(), "site");
    assert_serves(packaged(), "bicycle.json");
    assert_eq!((proxy.take_requests(), folder.path().join("home").exists()), (vec![], false));
}

#[test]
#[ignore = "slow: installs the program, and builds its page"]
fn cargo_install_gives_a_program_that_names_its_one_missing_step() {
    let folder = folder_with_a_chart();
    // Shared with this build, to spare a cold one. Cargo then reuses our own crates too, where they are built already.
    let target = folder_of_the_built_program().parent().unwrap().to_owned();
    let url = format!("file://{}", in_repository("").canonicalize().unwrap().display());
    let commit = output_of(Command::new("git").args(["rev-parse", "HEAD"]).current_dir(in_repository("")), "");
    let mut install = Command::new("cargo");
    install.args(["install", "--locked", "--git", &url, "--rev", commit.trim(), "faultfinder-cli", "--root", "."]);
    output_of(install.env("CARGO_TARGET_DIR", &target).current_dir(folder.path()), "");

    let installed = || {
        let mut command = Command::new(folder.path().join("bin/faultfinder"));
        command.current_dir(folder.path());
        command
    };
    assert_chats(installed());
    let refusal = String::from_utf8(installed().args(["serve", "bicycle.json"]).output().unwrap().stderr).unwrap();
    let step = refusal.split_once("run this once instead: ").expect(&refusal).1;
    output_of(Command::new("sh").args(["-c", step]).env("CARGO_TARGET_DIR", &target), "");
    assert_serves(installed(), "bicycle.json");
}
