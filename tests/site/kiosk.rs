//! Kiosk mode.

use crate::{
    page::{Page, assert_has},
    read,
    server::{INSECURE_SITE, Instead, Server},
};

const SMALLEST_TARGET: &str = "Math.min(...[...document.querySelectorAll('button, summary')].filter(each => each.offsetWidth) \
    .flatMap(each => [each.offsetWidth, each.offsetHeight]))";
const SCANNED: &str = "(() => {
    const [code, scale] = [document.querySelector('.qr'), 4], side = code.viewBox.baseVal.width * scale;
    const canvas = new OffscreenCanvas(side, side).getContext('2d');
    canvas.fillStyle = 'white'; canvas.fillRect(0, 0, side, side); canvas.fillStyle = 'black'; canvas.scale(scale, scale);
    canvas.fill(new Path2D(code.firstChild.getAttribute('d')));
    return jsQR(canvas.getImageData(0, 0, side, side).data, side, side).data;
})()";

pub fn kiosk(server: &Server) -> Page {
    server.replace("bicycle.json", Instead::Bytes(read("tests/charts/bicycle.json").into()));
    let page = Page::blank(server).with_script("clock").visiting("?chart=bicycle.json&kiosk=1&idle=30").ready();
    assert_eq!(page.count("[role=log], input"), 0);
    page.press("Start");
    page
}

#[test]
fn it_has_large_buttons_no_links_and_an_outcome_to_take_away() {
    let server = Server::with_mock_models();
    let page = kiosk(&server);
    page.say("my secret");
    page.press("Yes");
    assert_has(page.press("Something else"), "Find a shop: https://example.com/shops");
    page.press("Back");
    page.press("Back");
    page.press("No");
    page.click("Take this with you");
    assert_eq!((page.evaluate(SMALLEST_TARGET), page.count("a")), ("64".to_owned(), 0));

    page.load_library("jsqr/dist/jsQR.js");
    let outcome = "Bicycle brakes\nSafety: Don't ride it.\nSlack cable\nHave the brake cable tightened.\n\
        Take it to a bicycle shop.\nFind a shop: https://example.com/shops";
    assert_eq!((page.evaluate(SCANNED), page.text("dialog .options button")), (outcome.into(), "Print".into()));
    page.emulate("print", &[]);
    assert_eq!(page.evaluate("document.body.innerText"), outcome);
}

#[test]
fn a_danger_that_is_reported_after_the_advice_is_taken_along_in_its_place() {
    let server = Server::start();
    let page = kiosk(&server);
    page.press("No");
    page.say("my baby is locked in the car");
    page.click("Take this with you");
    page.emulate("print", &[]);
    let printed = page.evaluate("document.body.innerText");
    assert!(printed.starts_with("Safety: ") && printed.contains("Call the emergency services now"), "{printed}");
    assert!(!printed.contains("tightened"), "{printed}");
}

#[test]
fn once_the_advice_has_failed_the_summary_is_taken_along() {
    let server = Server::with_mock_models();
    let page = kiosk(&server);
    page.press("No");
    page.press("That didn't fix it");
    if page.count(".faq") == 0 {
        page.press("No");
    }
    page.click("Take this with you");
    let taken = page.evaluate("document.querySelector('textarea').value");
    assert!(taken.contains("its fix didn't help: Slack cable") && !taken.contains("tightened"), "{taken}");
}

#[test]
fn left_alone_it_warns_and_then_wipes_everything() {
    let server = Server::with_mock_models();
    let page = kiosk(&server);
    page.say("my secret");
    page.type_text("half a secret");
    page.evaluate("passSeconds(29)");
    assert_eq!(page.count("dialog[open]"), 0);
    page.evaluate("passSeconds(20)");
    assert_has(page.text("[role=alertdialog]"), "will be erased in 1 second");
    page.click("I'm still here");
    page.evaluate("passSeconds(29)");
    assert_eq!((page.count("dialog[open]"), page.count(".said")), (0, 1));

    page.evaluate("passSeconds(21)");
    assert_eq!((page.count(".start"), page.count("dialog[open]")), (1, 0));
    assert_eq!(page.evaluate("sessionStorage.length + localStorage.length"), "0");
    page.press("Start");
    assert!(!page.evaluate("document.body.textContent + document.querySelector('input').value").contains("secret"));

    page.press("Yes");
    let page = page.reloaded();
    assert_eq!(page.text(".said"), "You: Yes");
    page.click("Finish");
    assert_eq!(page.reloaded().count(".start"), 1);
}

#[test]
fn time_asleep_counts_whether_a_tick_or_a_touch_comes_first() {
    let server = Server::with_mock_models();
    let page = kiosk(&server);
    for waking in ["passSeconds(1)", "document.body.click()"] {
        page.say("my secret");
        page.evaluate(&format!("(Date.now = (now => () => now() + 51000)(Date.now), {waking})"));
        page.press("Start");
        assert_eq!(page.count(".said"), 0);
    }
}

#[test]
fn what_is_taken_away_holds_nothing_typed_even_if_the_outcome_is_left() {
    let server = Server::start();
    server.replace("models/manifest.json", Instead::Stall);
    let page = Page::open(&server, "?chart=laptop-overheating&kiosk=1");
    page.press("Start");
    page.press("Yes");
    page.send("wait, actually I meant no");
    page.click("Take this with you");
    server.restore();
    page.wait_until("document.querySelector('textarea').value.includes('bulging')");
    assert!(!page.evaluate("document.querySelector('textarea').value").contains("I meant"));
}

#[test]
fn over_plain_http_an_update_arrives_between_visitors() {
    let server = Server::with_mock_models();
    let page = Page::blank(&server).going_to(&format!("{INSECURE_SITE}?chart=laptop-overheating&kiosk=1")).ready();
    page.press("Start");
    let newer = read("dist/settings.json").replace(&page.root("release"), "newer").replace("Faultfinder", "Newer");
    server.replace("settings.json", Instead::Bytes(newer.into()));
    page.press("No");
    assert_eq!(page.text("h1"), "Faultfinder");
    page.click("Finish");
    page.wait_for_text("h1", "Newer");
}

#[test]
fn it_works_over_plain_http() {
    let server = Server::start();
    let page = Page::blank(&server).going_to(&format!("{INSECURE_SITE}?chart=laptop-overheating&kiosk=1")).ready();
    assert_eq!(page.evaluate("[isSecureContext, 'caches' in self, 'serviceWorker' in navigator]"), "false,false,false");
    page.press("Start");
    assert_has(page.say("nothing like that, it smells normal"), "bulg");
    assert_eq!(page.text(".notices"), "");
}

#[test]
fn a_wrong_setting_in_the_address_is_named() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, "?kiosk=1&idle=soon");
    assert_has(page.text("[role=alert]"), "?idle=: \"soon\" is not a number of seconds");
}
