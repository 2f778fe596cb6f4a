//! Conversations with the real weights.

use std::fs;

use crate::{
    in_repository,
    page::{Page, assert_has},
    program,
    server::{Instead, MODEL, SITE, Server, parts_of},
};

fn server_with_bicycle_chart() -> Server {
    let server = Server::start();
    server.replace("own/bicycle.json", Instead::Bytes(fs::read(in_repository("tests/charts/bicycle.json")).unwrap()));
    server
}

#[test]
fn a_whole_conversation_reaches_its_fix_and_makes_no_request() {
    let server = Server::start();
    let page = Page::open(&server, "").ready();
    assert_eq!((page.root("device"), page.count("input, textarea")), ("cpu".to_owned(), 1));
    assert_has(page.text(".small-print"), "Model-written");
    for picture in ["battery", "engine", "oil"] {
        page.wait_until_kept(&format!("charts/pictures/{picture}-light.svg"));
    }
    let loaded = server.take_requests();
    assert!(loaded.iter().all(|request| request.starts_with(&format!("GET {SITE}"))), "{loaded:#?}");
    assert_eq!(
        loaded.iter().filter(|request| request.ends_with(MODEL)).count(),
        parts_of("encoder").len() + parts_of("nli").len()
    );

    assert_has(page.say("my laptop gets hot and shuts down"), "smoke");
    assert_has(page.say("nothing like that, it smells normal"), "bulg");
    page.say("how would I know if the battery is swollen?");
    assert_eq!(page.text(".faq .asked"), "How can I tell if the battery is swollen?");
    assert_has(page.reply(), "bulg");
    // The question also asks about the trackpad.
    assert_has(page.say("the case is perfectly flat"), "only part of the question");
    page.say("that's flat too, nothing is bulging");
    // The first message has said that it shuts down, so that isn't asked.
    page.say("it has stayed dry");
    assert_has(page.text(".given"), "It shuts itself down");
    page.say("yes, it is scorching by then");
    let before = page.reply();
    page.press("No");
    assert_eq!(page.press("Back"), before);
    page.say("yes, only when I use it in bed");
    assert_eq!(page.text(".outcome h2"), "Blocked airflow");
    assert_eq!(page.text(".outcome .answers strong"), "No\nNo\nNo\nIt shuts itself down\nYes\nYes");
    assert_eq!(page.text(".path .answers strong"), page.text(".outcome .answers strong"));
    assert_has(page.say("great, thanks"), "You're welcome");

    // Another chart, with a picture on its way.
    page.press("Restart");
    assert_eq!(page.count(".said"), 0);
    page.say("a warning light came on in my car's dashboard");
    for label in ["No", "No", "An oil can", "No"] {
        page.press(label);
    }
    assert_eq!(page.evaluate("document.querySelector('.reply img').decode().then(() => 'drawn')"), "drawn");
    assert_eq!(server.take_requests_of_the_page(), [""; 0]);
}

#[test]
fn odd_messages_and_markup_in_charts_stay_text() {
    let server = server_with_bicycle_chart();
    let page = Page::open(&server, "?chart=own/bicycle.json").ready();
    page.wait_until_kept("own/bicycle.json");
    server.take_requests();
    let markup = "<img src=/leak onerror=alert(1)><script>alert(2)</script>";
    for (message, remark) in [
        ("?!", "didn't find any words"),
        (&"x".repeat(50_000), "too long"),
        ("自転車が止まらない", "only read English"),
        (markup, ""),
    ] {
        let reply = page.say(message);
        assert_has(&reply, remark);
        assert_has(&reply, "Does the bicycle stop when you brake?");
    }
    assert_has(page.text(".said"), markup);
    page.press("Yes");
    assert_has(page.press("Metal grinding"), "Replace the <b>brake pads</b>.<img");
    assert_eq!(page.count("[role=log] :is(img, script, b)"), 0);
    assert_eq!(page.evaluate("(box => box.scrollWidth - box.clientWidth)(document.querySelector('.scroller'))"), "0");
    assert_eq!(server.take_requests_of_the_page(), [""; 0]);
}

#[test]
fn what_was_told_is_shown_and_one_tap_changes_it() {
    let converted =
        program().args(["convert", "tests/charts/charger.mmd"]).current_dir(in_repository("")).output().unwrap();
    let server = Server::with_mock_models();
    server.replace("charger.json", Instead::Bytes(converted.stdout));
    let page = Page::open(&server, "?chart=charger.json").ready();
    page.say("The LED flickers when I plug it in");
    assert_eq!(page.text(".path .answers strong"), "Yes\nYes");
    assert_has(page.text(".why"), "What it says of later questions");
    page.evaluate("document.querySelector('.given li:last-child button').click()");
    page.wait_for(".outcome");
    assert_has(page.reply(), "Have the battery tested.");
    assert_has(page.press("That didn't fix it"), "least sure of");
}

#[test]
#[ignore = "slow: WebGPU runs in software"]
fn both_devices_take_the_same_path() {
    let server = server_with_bicycle_chart();
    let transcript_on = |device: &str| {
        let page = Page::open_with_webgpu(&server, &format!("?chart=own/bicycle.json&device={device}")).ready();
        assert_eq!(page.root("device"), device, "{}", page.text(".status"));
        for message in ["it comes to a halt quickly", "are new pads expensive?", "a grinding sound"] {
            page.say(message);
        }
        assert_eq!((page.count(".faq"), page.text(".outcome h2")), (1, "Worn pads".to_owned()));
        page.text("[role=log]")
    };
    assert_eq!(transcript_on("cpu"), transcript_on("webgpu"));
}
