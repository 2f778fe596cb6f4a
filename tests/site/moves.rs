//! Slips of the finger, and what the page says of each move.

use crate::{
    page::{Page, assert_has},
    server::Server,
};

const CHART: &str = "?chart=laptop-overheating";
const DRAFT: &str = "document.querySelector('input').value";

#[test]
fn a_restart_can_be_undone_until_the_next_move() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, CHART).ready();
    page.press("No");
    page.type_text("half a thought");
    let before = page.text("[role=log]");
    for undo in ["Undo", "Back"] {
        page.press("Restart");
        assert_eq!((page.count(".said"), page.evaluate(DRAFT)), (0, String::new()));
        page.press(undo);
        assert_eq!((page.text("[role=log]"), page.evaluate(DRAFT)), (before.clone(), "half a thought".into()));
    }
    page.press("Restart");
    page.press("Yes");
    page.press("Back");
    assert_eq!(page.count(".said, .undo"), 0);
}

#[test]
fn a_draft_survives_a_reload_and_not_a_restart() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, CHART).ready();
    page.type_text("half a thought");
    let page = page.reloaded().reloaded();
    assert_eq!(page.evaluate(DRAFT), "half a thought");
    page.press("No");
    page.press("Restart");
    assert_eq!(page.reloaded().evaluate(DRAFT), "");
}

#[test]
fn the_browsers_back_closes_a_panel_and_a_closed_panel_leaves_no_entry() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, "").visiting(CHART);
    page.resize(360, 640);
    page.press("No");
    for (button, open) in [("Share", "dialog[open]"), ("Path", ".path.open")] {
        page.click(button);
        page.wait_for(open);
        page.evaluate("history.back()");
        page.wait_until(&format!("!document.querySelector('{open}')"));
        assert_eq!(page.count(".said"), 1);
    }
    page.click("Share");
    page.click("Close");
    page.wait_until("history.state === null");
    page.evaluate("setTimeout(() => history.back())");
    page.wait_until("location.search === ''");
}

#[test]
fn a_reading_is_said_once_and_another_chart_can_be_turned_down() {
    let server = Server::start();
    let page = Page::open(&server, "").ready();
    assert_has(page.say("my laptop gets hot and shuts down"), "“Laptop overheats”");
    assert_has(page.say("nothing like that, it smells normal"), "you haven't noticed smoke");
    assert_eq!(page.count(".read-as"), 0);
    let asked = page.text(".exchange:last-child .prompt");
    assert_has(page.say("actually the real problem is that the wifi keeps dropping"), "Shall we switch");
    assert_has(page.press("Stay here"), &asked);
}

#[test]
fn a_draft_is_read_while_the_user_pauses_and_only_what_is_sent_counts() {
    let server = Server::start();
    let page = Page::blank(&server).with_script("requests").visiting(CHART).ready();
    let pause_after = |text: &str| {
        page.evaluate("(requests.length = 0)");
        page.replace_text("input", text);
        page.wait_until("requests.includes('Entail') && new Promise(done => setTimeout(done, 500, requests.length)).then(count => count === requests.length && !unanswered())");
    };
    pause_after("yes, there is thick smoke");
    assert_eq!(page.count(".said, .danger"), 0);
    pause_after("nothing like that, it smells normal");
    page.evaluate("(requests.length = 0)");
    page.key("Enter");
    assert_has(page.reply(), "bulg");
    assert_eq!((page.evaluate("requests"), page.count(".danger")), (String::new(), 0));

    // A press outdates what was read.
    pause_after("no, it is flat");
    page.press("No");
    page.evaluate("(requests.length = 0, document.querySelector('.composer button').click())");
    page.wait_until("requests.includes('Entail')");
}
