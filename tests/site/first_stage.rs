//! A slow line, on which the encoder is there long before the reader.

use crate::{
    page::{Page, assert_has},
    server::{Instead, MODEL, Server, parts_of},
};

fn without_reader(server: &Server) -> Page {
    server.replace("models/nli", Instead::Stall);
    let page = Page::open(server, "");
    page.wait_for("html[data-typing=first-message]");
    page
}

#[test]
fn the_encoder_finds_the_chart_and_only_a_sentence_waits_for_the_reader() {
    let server = Server::start();
    let page = without_reader(&server);
    assert_has(page.say("my laptop gets hot and shuts down"), "smoke");
    assert_has(page.text(".thinking"), "I'll check them for dangers");
    assert_has(page.say("nope"), "bulg");
    page.send("no, it is flat");
    page.wait_for_text(".thinking", "as soon as I've finished loading");

    server.restore();
    assert_has(page.reply(), "wet");
    assert_eq!((page.text(".path .answers strong"), page.count(".thinking, .danger")), ("No\nNo".into(), 0));
}

#[test]
fn a_danger_in_lay_words_is_raised_when_the_reader_arrives_even_after_a_reload() {
    let server = Server::start();
    let page = without_reader(&server);
    page.say("my laptop runs hot and the bottom has puffed up like a pillow");
    assert_eq!(page.count(".danger"), 0);
    let page = page.reloaded();
    server.restore();
    page.wait_for(".alarm");
}

#[test]
fn whole_answers_need_no_model() {
    let server = Server::start();
    server.replace("models/", Instead::Status(503));
    let page = Page::open(&server, "?chart=laptop-overheating");
    page.wait_for(".status button");
    for answer in ["no", "Nope.", "no", "it shuts itself down", "yes", "yep"] {
        page.say(answer);
    }
    assert_eq!(page.text(".outcome h2"), "Blocked airflow");
    assert_has(page.say("yes"), "glad that it works");
}

#[test]
fn something_shows_before_any_script_and_the_bar_moves_before_any_model() {
    let server = Server::start();
    server.replace("faultfinder-app_bg.bin", Instead::Stall);
    let page = Page::blank(&server).starting_at(crate::server::SITE);
    assert_eq!(page.evaluate("document.body.innerText.trim()"), "Loading…");
    server.restore();
    server.replace(MODEL, Instead::Stall);
    page.wait_until("document.querySelector('.status progress')?.value > 0.03");
}

#[test]
fn a_stall_is_noticed_and_the_retry_goes_on_from_that_part() {
    let (server, parts) = (Server::start(), parts_of("nli"));
    server.replace(&parts[3], Instead::Stall);
    let page = Page::open(&server, "");
    page.wait_for_text(".status", "the download has stalled");
    server.restore();
    server.take_requests();
    page.clear_http_cache();
    page.click("Try again");
    page.ready();
    let fetched = server.take_requests_in_order().into_iter().filter(|request| request.ends_with(MODEL));
    assert_eq!(Vec::from_iter(fetched.map(|each| each.rsplit('/').next().unwrap().to_owned())), parts[3..]);
}
