//! A kiosk that nobody looks after: it protects each visitor, and mends itself.

use std::fs;

use crate::{
    kiosk::kiosk,
    page::{Page, assert_has},
    program,
    server::{Instead, SITE, Server},
};

const KIOSK: &str = "?chart=laptop-overheating&kiosk=1";
const IS_SHOWN: &str = "checkVisibility({visibilityProperty: true})";

#[test]
fn an_outcome_that_only_ends_the_guide_is_taken_along_with_the_advice_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let diagram = "flowchart TD\nA{Is the filter dirty?} -->|Yes| B[Rinse the filter in warm water] --> E([End])\nA -->|No| C[Call us] --> E";
    fs::write(folder.path().join("filter.mmd"), diagram).unwrap();
    let converted = program().args(["convert", "filter.mmd"]).current_dir(&folder).output().unwrap();
    let server = Server::with_mock_models();
    server.replace("filter.json", Instead::Bytes(converted.stdout));
    let page = Page::open(&server, "?chart=filter.json&kiosk=1");
    page.press("Start");
    page.press("Yes");
    if page.count(".outcome") == 0 {
        page.press("Done");
    }
    page.click("Take this with you");
    page.emulate("print", &[]);
    assert_has(page.evaluate("document.body.innerText"), "Rinse the filter in warm water");
}

#[test]
fn the_warning_hides_the_conversation_and_runs_on_whatever_is_touched_beside_it() {
    let server = Server::with_mock_models();
    let page = kiosk(&server);
    page.say("my secret");
    page.evaluate("passSeconds(35)");
    assert_eq!(page.evaluate(&format!("document.querySelector('.said').{IS_SHOWN}")), "false");
    page.evaluate("(document.querySelector('dialog p').click(), passSeconds(5))");
    assert_has(page.text("dialog"), "in 10 seconds");
    page.click("Start over");
    assert_eq!((page.count(".start"), page.evaluate("sessionStorage.length")), (1, "0".into()));
}

#[test]
fn a_reload_gives_a_conversation_no_more_time() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, KIOSK);
    let age = |seconds: u32| {
        page.evaluate(&format!(
            "(key => sessionStorage[key] = JSON.stringify(JSON.parse(sessionStorage[key]).map((each, at) => at === 2 ? each - {seconds} : each)))(sessionStorage.key(0))"
        ))
    };
    page.press("Start");
    page.press("No");
    age(91);
    page.reload();
    page.wait_for("[role=alertdialog]");
    age(20);
    page.reload();
    assert_eq!((page.count(".start"), page.evaluate("sessionStorage.length")), (1, "0".into()));
}

#[test]
fn after_finish_the_browsers_back_shows_no_visitor() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, KIOSK).ready();
    page.press("Start");
    page.say("my secret");
    let page = page.visiting("?kiosk=1");
    page.press("Start");
    page.click("Finish");
    page.evaluate("setTimeout(() => history.back())");
    page.wait_until("location.search.includes('chart') && document.querySelector('.start')");
    page.press("Start");
    assert_eq!(page.count(".said"), 0);
}

#[test]
fn after_a_power_cut_while_loading_it_loads_again() {
    let server = Server::start();
    server.mock_worker("cpu", "never-load");
    let page = Page::open(&server, KIOSK);
    page.wait_until("localStorage.length");
    page.crash();
    server.mock_worker("cpu", "none");
    assert_eq!(page.new_tab().visiting(KIOSK).ready().evaluate("localStorage.length"), "0");
}

#[test]
fn a_worker_that_dies_in_mid_message_loses_nothing_and_leaves_nothing() {
    let server = Server::start();
    server.mock_worker("cpu", "die");
    let page = Page::open(&server, KIOSK).ready();
    server.restore();
    page.press("Start");
    assert_has(page.say("nothing like that, it smells normal"), "bulg");
    page.click("Finish");
    page.press("Start");
    assert_eq!((page.count(".said, .notices p"), page.root("state")), (0, "ready".into()));
}

#[test]
fn a_page_whose_code_or_catalogue_did_not_load_tries_again_by_itself() {
    for (file, instead) in [
        ("download.js", Instead::Status(503)),
        ("faultfinder-app_bg.bin", Instead::Break),
        ("catalogue.json", Instead::Stall),
    ] {
        let server = Server::start();
        server.replace("faultfinder-sw.js", Instead::Status(503));
        server.replace(file, instead);
        let page = Page::open(&server, "?kiosk=1");
        assert_eq!((page.root("state"), page.text("[role=alert] a")), ("error".into(), "Try again".into()));
        server.restore();
        page.wait_for(".start");
    }
}

#[test]
fn a_first_visit_that_is_cut_says_so_and_is_kept_once_it_goes_on() {
    let server = Server::start();
    server.replace("worker-cpu_bg.bin", Instead::Break);
    let page = Page::open(&server, KIOSK);
    page.wait_for("html[data-offline=no]");
    assert_has(page.evaluate("document.querySelector('.start').innerText"), "isn't stored on this device yet");
    page.press("Start");
    page.wait_for(".status button");

    server.restore();
    page.click("Try again");
    let page = page.ready();
    page.wait_until_kept("charts/laptop-overheating.json");
    page.click("Finish");
    assert_eq!(page.evaluate(&format!("document.querySelector('.not-kept').{IS_SHOWN}")), "false");
    server.replace(SITE, Instead::Break);
    assert_eq!(page.reloaded().ready().count(".start"), 1);
}
