//! Widgets as vendors paste them in.

use crate::{
    page::{Page, assert_has},
    read,
    screens::assert_question_in_view,
    server::{Instead, SHOP, SITE, Server},
};

fn shop_with(server: &Server, body: &str) -> Page {
    let body = format!("<!doctype html><body>{}", body.replace("https://help.example.com/", SITE));
    server.replace(&format!("{SHOP}own.html"), Instead::Bytes(body.into()));
    Page::blank(server).at_shop("own.html")
}

fn tag(attributes: &str) -> String {
    format!("<script src='{SITE}embed.js' {attributes}></script>")
}

#[test]
fn the_manuals_plain_frame_shows_its_question() {
    let (server, manual) = (Server::with_mock_models(), read("docs/embedding.md"));
    let frame = manual.lines().find(|line| line.starts_with("<iframe")).unwrap();
    let widget = shop_with(&server, frame).widget();
    widget.press("Brake problems");
    assert_question_in_view(&widget);
}

#[test]
fn with_one_chart_it_names_the_problem_and_true_turns_the_handover_on() {
    let server = Server::with_mock_models();
    let shop = shop_with(&server, &tag("data-mode=inline data-chart=laptop-overheating data-handover=true"));
    let widget = shop.widget();
    assert_eq!(widget.text(".covers"), "This guide is for: Laptop overheats");
    widget.press("Yes");
    widget.click("Save or pass on");
    assert_eq!(widget.text(".help-desk button"), "Send to shop.localhost");
}

#[test]
fn two_widgets_have_a_conversation_each() {
    let server = Server::with_mock_models();
    let shop = shop_with(&server, &tag("data-chart=laptop-overheating").repeat(2));
    let open = |shop: &Page, index: usize| {
        shop.evaluate(&format!("document.querySelectorAll('button')[{index}].click()"));
        shop.wait_until(&format!("frames.length === {}", index + 1));
        shop.widget()
    };
    open(&shop, 0).press("No");
    shop.evaluate("document.querySelector('button').click()");
    let second = open(&shop, 1);
    assert_eq!(second.count(".said"), 0);
    second.press("Yes");

    let shop = shop.at_shop("").at_shop("own.html");
    assert_eq!([0, 1].map(|index| open(&shop, index).text(".said")), ["You: No", "You: Yes"]);
}

#[test]
fn escape_closes_a_bubble_at_once_and_reopening_tries_again_after_any_503() {
    let server = Server::with_mock_models();
    let shop = shop_with(&server, &tag("data-chart=laptop-overheating"));
    let reopen = "(Faultfinder.widget.close(), Faultfinder.widget.open(), new Promise(done => document.querySelector('iframe').onload = done))";
    server.replace(SITE, Instead::Status(503));
    shop.click("Get help");
    shop.key("Escape");
    assert_eq!(shop.evaluate("document.querySelector('iframe').offsetWidth"), "0");

    server.restore();
    server.replace("settings.json", Instead::Status(503));
    shop.evaluate(reopen);
    assert_has(shop.widget().text("[role=alert]"), "the server answered 503");
    server.restore();
    shop.evaluate(reopen);
    assert_has(shop.widget().reply(), "smoke");
}

#[test]
fn reopening_a_bubble_that_is_still_loading_keeps_what_was_done_in_it() {
    let server = Server::with_bundled_charts();
    server.replace("charts/built/", Instead::Stall);
    let shop = shop_with(&server, &tag(""));
    shop.evaluate(
        "(window.heard = [], addEventListener('message', event => heard.push(event.data)), Faultfinder.widget.open())",
    );
    let widget = shop.widget();
    shop.wait_until("heard.length");
    widget.evaluate(
        "[...document.querySelectorAll('.offer button')].find(each => each.textContent === 'Brakes').click()",
    );
    shop.evaluate("(Faultfinder.widget.close(), Faultfinder.widget.open())");
    server.restore();
    widget.wait_for_text("[role=log]", "What is wrong with the brakes?");
}
