//! Workers, downloads, storage and tabs that fail. The conversation must outlive each.

use std::fs;

use crate::{
    in_repository,
    page::{Page, assert_has},
    server::{Instead, Server, parts_of},
};

const CHART: &str = "?chart=laptop-overheating";

fn model_file(start: &str) -> Vec<u8> {
    let mut files = fs::read_dir(in_repository("dist/models")).unwrap().map(Result::unwrap);
    fs::read(files.find(|file| file.file_name().to_string_lossy().starts_with(start)).unwrap().path()).unwrap()
}

#[test]
fn a_turn_that_loses_the_gpu_is_redone_on_the_cpu() {
    let server = Server::with_mock_models();
    server.mock_worker("webgpu", "lose-device");
    let page = Page::blank(&server).with_script("hardware-gpu").visiting(&format!("{CHART}&device=webgpu")).ready();
    assert_eq!(page.root("device"), "webgpu");
    page.press("No");
    page.say("no, it is flat");
    assert_eq!((page.root("device"), page.text(".path .answers strong")), ("cpu".into(), "No\nNo".into()));
    assert_has(page.text(".notices"), "The GPU failed (the device was lost), so the CPU has taken over");
}

#[test]
#[ignore = "slow: WebGPU runs in software"]
fn a_turn_that_loses_a_real_webgpu_device_is_redone_on_the_cpu() {
    let server = Server::start();
    let page = Page::open_with_webgpu(&server, &format!("{CHART}&device=webgpu&gpt2=0")).ready();
    assert_eq!(page.root("device"), "webgpu");
    page.press("No");
    page.lose_gpu();
    page.say("it all looks flat to me");
    assert_eq!((page.root("device"), page.text(".path .answers strong")), ("cpu".into(), "No\nNo".into()));
    assert_has(page.text(".notices"), "so the CPU has taken over");
}

#[test]
fn a_worker_that_dies_or_hangs_is_replaced() {
    let server = Server::start();
    let mut page = Page::blank(&server).with_script("clock");
    for (fault, cause) in [("die", "the worker stopped."), ("hang", "the worker stopped answering")] {
        server.mock_worker("cpu", fault);
        page = page.visiting(CHART).ready();
        server.mock_worker("cpu", "none");
        page.send("no");
        page.send("no");
        page.wait_until("document.querySelector('.notices p') || passSeconds(1)");
        assert_has(page.text(".notices"), cause);
        assert_has(page.reply(), "wet");
        assert_eq!(page.text(".path .answers strong"), "No\nNo");
        page.press("Restart");
    }
}

#[test]
fn a_worker_that_keeps_dying_gives_the_message_back() {
    let server = Server::start();
    server.mock_worker("cpu", "die");
    let page = Page::open(&server, CHART).ready();
    page.say("no, it smells normal");
    assert_has(page.text(".status"), "even after a restart. Try again, or reload the page");
    assert_eq!(page.evaluate("document.querySelector('input').value"), "no, it smells normal");
    assert_has(page.press("No"), "bulg");

    server.restore();
    page.clear_http_cache();
    server.replace("worker-cpu_bg.bin", Instead::Bytes(b"<html>".into()));
    page.click("Try again");
    page.wait_for_text(".status", "a web page came in its place");
    server.replace("worker-cpu.js", Instead::Bytes(b"<html>".into()));
    page.click("Try again");
    page.wait_for_text(".status", "didn't start. Check the connection");
}

#[test]
fn a_bad_download_is_never_kept_and_a_retry_fetches_only_that() {
    let mut corrupt = model_file(&parts_of("nli")[0]);
    let half = corrupt[..corrupt.len() / 2].to_vec();
    corrupt[half.len()] ^= 1;
    let kept = "caches.open('faultfinder-models').then(cache => cache.keys()).then(keys => keys.length)";

    let server = Server::start();
    server.replace("models/nli", Instead::Break);
    let page = Page::open(&server, CHART);
    page.wait_for_text(".status", "Check the connection, then try again");
    page.press("No");
    assert_eq!(server.take_model_requests(), ["all", "nli"]);
    for (bytes, cause) in [
        (b"<!doctype html>Sign in".to_vec(), "a web page came in its place"),
        (half, "was cut short"),
        (corrupt, "arrived damaged. Try again"),
    ] {
        server.replace("models/nli", Instead::Bytes(bytes));
        page.clear_http_cache();
        page.click("Try again");
        page.wait_for_text(".status", cause);
        assert_eq!(
            (page.evaluate(kept), server.take_model_requests()),
            (parts_of("encoder").len().to_string(), vec!["nli".into()])
        );
    }
    server.restore();
    page.click("Try again");
    let page = page.ready();
    assert_eq!(server.take_model_requests(), ["nli"]);

    page.clear_http_cache();
    let page = page.reloaded().ready();
    page.say("no, it is flat");
    assert_eq!((page.text(".path .answers strong"), server.take_model_requests()), ("No\nNo".into(), vec![]));
}

#[test]
fn damaged_embeddings_are_named_and_fetched_again() {
    let server = Server::with_mock_models();
    let mut corrupt = model_file("embeddings");
    *corrupt.last_mut().unwrap() ^= 1;
    server.replace("models/embeddings", Instead::Bytes(corrupt));
    let page = Page::open(&server, CHART);
    page.wait_for_text(".status", "the download arrived damaged. Try again");
    server.restore();
    server.mock_worker("cpu", "none");
    page.click("Try again");
    assert_has(page.ready().say("no"), "bulg");
}

#[test]
fn full_storage_is_named_and_stops_nothing() {
    let server = Server::start();
    let page = Page::blank(&server);
    page.limit_storage("http://vendor.localhost", 1_000_000);
    let page = page.visiting(CHART).ready();
    assert_has(page.text(".notices"), "storage is full or blocked");
    assert_has(page.say("nothing like that, it smells normal"), "bulg");

    server.mock_worker("cpu", "none");
    let page = page.new_tab().visiting(CHART).ready();
    page.evaluate("(() => { for (let size = 1 << 23; size; size >>= 1) try { sessionStorage[size] = 'x'.repeat(size) } catch {} })()");
    assert_eq!(page.text(".notices"), "");
    assert_has(page.press("No"), "bulg");
    assert_has(page.text(".notices"), "free some space");
}

#[test]
fn after_a_crash_while_loading_it_starts_with_buttons_only() {
    let server = Server::start();
    server.mock_worker("cpu", "never-load");
    let page = Page::open(&server, CHART);
    let is_marked = "localStorage.length";
    page.wait_until(is_marked);
    // An orderly reload while loading is no crash.
    let page = page.reloaded();
    page.wait_until(is_marked);
    page.crash();

    server.mock_worker("cpu", "none");
    let page = page.new_tab().visiting(CHART);
    page.wait_for_text(".status", "crashed this page last time");
    assert_has(page.press("No"), "bulg");
    page.click("Try again");
    assert_eq!(page.ready().reloaded().ready().text(".path .answers strong"), "No");
}

#[test]
fn after_a_crash_while_trying_the_gpu_it_stays_on_the_cpu() {
    let server = Server::start();
    server.mock_worker("cpu", "slow");
    server.mock_worker("webgpu", "never-load");
    let page = Page::blank(&server).with_script("hardware-gpu").visiting(CHART).ready();
    page.wait_until("localStorage['faultfinder-loading:race']");
    page.crash();

    server.mock_worker("webgpu", "none");
    let page = page.new_tab().with_script("hardware-gpu").visiting(CHART).ready();
    page.wait_for("html[data-wording]");
    assert_eq!(page.root("device"), "cpu");
}
