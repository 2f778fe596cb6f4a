//! The page while its models are on their way, or fail to come.

use crate::{
    page::{Page, assert_has},
    server::{Instead, Server},
};

#[test]
fn buttons_work_before_the_models_and_a_message_waits_for_them() {
    let server = Server::start();
    server.replace("models/nli", Instead::Stall);
    let page = Page::open(&server, "?chart=laptop-overheating");
    assert_has(page.press("No"), "bulg");
    page.send("no, it is flat");
    page.wait_for("[role=log][aria-busy=true]");
    assert_eq!((page.root("state"), page.count("progress")), ("buttons".to_owned(), 1));

    server.restore();
    page.reply();
    assert_eq!(page.text(".path .answers strong"), "No\nNo");
}

#[test]
fn a_damaged_model_is_named_and_can_be_fetched_again() {
    let server = Server::start();
    server.replace("models/all-MiniLM", Instead::Bytes(b"<html>Sign in to use this network".to_vec()));
    let page = Page::open(&server, "?chart=laptop-overheating");
    page.wait_for(".status button");
    assert_has(page.text(".status"), "the download arrived damaged");
    assert!(!page.text(".status").contains("MiniLM"));
    assert_has(page.press("No"), "bulg");

    server.restore();
    page.press("Try again");
    let page = page.ready();
    page.say("no, it is flat");
    assert_eq!(page.text(".path .answers strong"), "No\nNo");
}

#[test]
fn without_an_adapter_webgpu_gives_way_to_the_cpu() {
    let server = Server::start();
    let page = Page::open(&server, "?device=webgpu").ready();
    assert_eq!(page.root("device"), "cpu");
    assert_has(page.text(".status"), "Using the CPU, because this browser offers no WebGPU adapter");
    assert!(!server.take_requests().iter().any(|request| request.contains("worker-webgpu")));
}

#[test]
fn a_race_picks_the_device() {
    for (cpu, gpu, winner) in [("slow", "none", "webgpu"), ("slow", "slow", "cpu"), ("slow", "die", "cpu")] {
        let server = Server::start();
        server.mock_worker("cpu", cpu);
        server.mock_worker("webgpu", gpu);
        let page = Page::blank(&server).with_script("hardware-gpu").visiting("?chart=laptop-overheating").ready();
        // GPT-2's stage begins when the race is over.
        page.wait_for("html[data-wording]");
        assert_has(page.say("no"), "bulg");
        assert_eq!((page.root("device"), page.count(".notices p")), (winner.to_owned(), 0));
    }
}
