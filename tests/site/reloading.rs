//! A reload in mid-conversation.

use crate::{
    page::{Page, assert_has},
    read,
    server::{Instead, Server},
};

#[test]
fn it_resumes_without_models_and_keeps_unanswered_messages() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, "?chart=laptop-overheating").ready();
    page.say("no");
    page.press("No");
    let before = page.text("[role=log]");

    server.mock_worker("cpu", "never-load");
    let page = page.reloaded();
    assert_eq!((page.text("[role=log]"), page.root("state")), (before, "buttons".to_owned()));
    assert_has(page.press("Back"), "bulg");
    page.send("no, it is flat");
    page.send("yes");
    server.mock_worker("cpu", "none");
    let page = page.reloaded().ready();
    page.wait_for(".outcome");
    assert_eq!(page.text(".path .answers strong"), "No\nNo\nYes");

    assert_eq!(page.new_tab().visiting("?chart=laptop-overheating").count(".said"), 0);
    page.bring_to_front();
    page.press("Restart");
    assert_eq!(page.evaluate("sessionStorage.length"), "0");
}

#[test]
fn it_says_when_the_chart_has_changed_or_the_saved_form_is_unreadable() {
    let (server, chart) = (Server::with_mock_models(), read("tests/charts/bicycle.json"));
    server.replace("bicycle.json", Instead::Bytes(chart.clone().into()));
    server.mock_worker("cpu", "never-load");
    let page = Page::open(&server, "?chart=bicycle.json");
    page.press("Yes");
    page.press("Metal grinding");
    let before = page.text("[role=log] .reply > p");
    page.send("no, it still grinds");

    server.replace("bicycle.json", Instead::Bytes(chart.replace("Metal grinding", "A scraping noise").into()));
    let page = page.reloaded();
    assert!(page.text("[role=log] .reply > p").starts_with(&before));
    assert_has(page.reply(), "This guide has changed");
    assert_eq!(page.evaluate("document.querySelector('input').value"), "no, it still grinds");
    assert_has(page.press("A scraping noise"), "Worn pads");

    page.evaluate(
        "sessionStorage[sessionStorage.key(0)] = sessionStorage[sessionStorage.key(0)].replace(/\":\\d,/, '\":9,')",
    );
    let page = page.reloaded();
    assert_has(page.text(".notices"), "start again, because the saved conversation has version 9");
    assert_has(page.press("No"), "Slack cable");
}
