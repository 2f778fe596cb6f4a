//! The larger reader's stage.

use crate::{
    page::{Page, assert_has},
    server::{Instead, Server},
};

fn wanting_it(server: &Server, query: &str) -> Page {
    Page::blank(server).with_script("wants-gpt2").visiting(query).ready()
}

#[test]
fn nothing_waits_for_it_and_its_arrival_changes_no_answer() {
    let server = Server::start();
    server.replace("models/nli-deberta-v3-base", Instead::Stall);
    let page = wanting_it(&server, "?gpt2=0");
    page.wait_for("html[data-larger=loading]");
    page.say("my laptop gets hot and shuts down");
    page.say("nothing like that, it smells normal");
    let transcript = page.text("[role=log]");

    server.restore();
    page.wait_for("html[data-larger=ready]");
    assert_eq!(page.text("[role=log]"), transcript);
    // Similarity alone takes this for an overheating engine.
    page.press("Restart");
    assert_has(page.say("my car's AC blows warm air"), "I don't have a guide for that");
}

#[test]
fn the_address_turns_it_off_and_a_failed_download_goes_unremarked() {
    let server = Server::start();
    wanting_it(&server, "?larger=0&gpt2=0").wait_for("html[data-larger=off]");
    assert!(!server.take_requests().iter().any(|request| request.contains("-base-")));

    server.replace("models/nli-deberta-v3-base", Instead::Break);
    let page = wanting_it(&server, "?chart=laptop-overheating&gpt2=0");
    page.wait_for("html[data-larger=off]");
    assert_has(page.say("nothing like that, it smells normal"), "bulg");
    assert_eq!(page.count(".notices p"), 0);
}

#[test]
fn where_data_or_memory_is_scarce_it_is_offered_with_its_size_and_gpt2_is_left() {
    let navigator = |name: &str, value: &str| format!("Object.defineProperty(navigator, '{name}', {{value: {value}}})");
    let slow_line = "(Date.now = (now => () => now() + 60000)(Date.now))".to_owned();
    for scarcity in [navigator("userAgent", "'iPhone Mobile'"), navigator("deviceMemory", "2"), slow_line] {
        let server = Server::start();
        server.replace("models/nli", Instead::Stall);
        let page = Page::blank(&server).with_script("wants-gpt2").visiting("");
        page.wait_for("html[data-typing=first-message]");
        page.evaluate(&format!("void {scarcity}"));
        server.restore();
        page.wait_for("html[data-larger=off][data-wording=off]");
        assert_eq!(page.text(".larger-reader button"), "Download it (65 MB)", "{scarcity}");
        assert!(!server.take_requests().iter().any(|request| request.contains("-base-") || request.contains("gpt2")));
    }
}

#[test]
fn an_offer_that_was_taken_holds_for_later_visits() {
    let server = Server::with_mock_models();
    let page = wanting_it(&server, "?larger=offer&gpt2=0");
    page.click("Download it (65 MB)");
    page.wait_until("document.documentElement.dataset.larger === 'ready' && !document.querySelector('.larger-reader')");
    page.reloaded().wait_for("html[data-larger=ready]");
}

#[test]
fn a_kiosk_and_a_vendors_setting_keep_both_on_a_phone() {
    let server = Server::with_mock_models();
    for query in ["?kiosk=1", "?larger=always&gpt2=always"] {
        let page = Page::blank(&server).with_script("wants-gpt2").on_a_phone().visiting(query);
        page.wait_for("html[data-larger=ready][data-wording=ready]");
    }
}
