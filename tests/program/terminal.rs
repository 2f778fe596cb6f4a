use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    process::Stdio,
};

use crate::assistant::{chat, in_repository};

fn screen_after(typed: &str) -> String {
    screen_on("tests/charts/bicycle.json", typed)
}

fn screen_on(chart: &str, typed: &str) -> String {
    let mut process = chat().args(["--wording", "first"]).arg(in_repository(chart)).spawn().unwrap();
    process.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = process.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_conversation_takes_words_numbers_and_commands() {
    let screen = screen_after("/back\nit just keeps rolling\n/back\n1\nwhat is a rim?\n2\nthanks\n");
    let mut rest = screen.as_str();
    for expected in [
        "Does the bicycle stop when you brake?",
        "nothing to undo",
        "Understood as: No",
        "Safety: Don't ride it.",
        "Since the bicycle doesn't stop when you brake",
        "2  Metal grinding",
        "the metal hoop",
        "Worn pads",
        "What noise do the brakes make? → Metal grinding",
        "You're welcome",
    ] {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("{expected:?} is not next in:\n{screen}")).1;
    }
    assert!(!screen.contains('\u{1b}'), "the chart's escape sequence reached the terminal");
}

#[test]
fn an_unusable_chart_is_reported_before_any_model_is_fetched() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("broken.json"), "{\n  \"version\": 1,\n}").unwrap();
    fs::write(folder.path().join("utf16.json"), b"\xff\xfe{\0}\0").unwrap();
    for (file, message) in [
        ("broken.json", "error: broken.json:3:1: this is not valid JSON: trailing comma"),
        ("utf16.json", "error: utf16.json can't be read: stream did not contain valid UTF-8"),
        ("absent.json", "error: absent.json can't be read"),
    ] {
        let mut command = chat();
        command.current_dir(&folder).args(["--models", "models", file]).stderr(Stdio::piped());
        let output = command.output().unwrap();
        let printed = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && printed.starts_with(message), "{printed}");
    }
    assert!(!folder.path().join("models").exists());
}

#[test]
fn a_description_of_the_problem_is_no_answer_to_the_question_on_show() {
    for (chart, text) in [
        ("tests/version-1/library/car-wont-start.json", "dome light was on overnight and now it only ticks\n"),
        (
            "tests/version-1/library/laptop-slow.json",
            "whole laptop crawls and i keep getting a notification that im nearly out of storage\n",
        ),
    ] {
        let screen = screen_on(chart, text);
        assert!(screen.contains("Let's find the cause"), "{screen}");
    }
}

#[test]
fn models_are_asked_for_at_the_mirror_that_hf_endpoint_names() {
    let (folder, mirror) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("http://{}", mirror.local_addr().unwrap());
    let mut command = chat();
    command.env_clear().env("HF_ENDPOINT", format!("{address}/hub/")).env("FAULTFINDER_MODELS", folder.path());
    let process = command.stderr(Stdio::piped()).spawn().unwrap();
    let (mut stream, _) = mirror.accept().unwrap();
    let request =
        Vec::from_iter(BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
    stream.write_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n").unwrap();
    assert!(request[0].starts_with("GET /hub/sentence-transformers/all-MiniLM-L6-v2/resolve/"), "{request:?}");
    assert!(String::from_utf8(process.wait_with_output().unwrap().stderr).unwrap().contains("answered 404"));
}
