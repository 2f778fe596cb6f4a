//! Small screens.

use serde_json::{Value, json};

use crate::{page::Page, read, server::Server};

/// A small phone, a small kiosk, and what is left above a phone's keyboard.
const SMALL: [(u32, u32); 3] = [(320, 568), (800, 480), (360, 330)];
/// Its fifteen options have pictures, and the last ones take scrolling.
const KNOWN_MISSES: [&str; 2] = ["car-warning-light at 320 px", "car-warning-light at 800 px"];

/// The texts of those that the selector finds, and that can't be seen whole.
fn out_of_view(page: &Page, selector: &str) -> String {
    page.evaluate(&format!(
        "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))).then(() => {{
            const view = document.querySelector('.scroller').getBoundingClientRect();
            const isCut = ({{top, bottom}}) => top < view.top - 1 || bottom > Math.min(view.bottom, innerHeight) + 1;
            return [...document.querySelectorAll({})].filter(each => isCut(each.getBoundingClientRect())).map(each => each.textContent);
        }})",
        json!(selector)
    ))
}

#[track_caller]
pub fn assert_question_in_view(page: &Page) {
    assert_eq!(page.count(".exchange:last-child .prompt"), 1);
    assert_eq!(out_of_view(page, ".exchange:last-child .prompt, .offer button"), "");
}

#[test]
fn a_question_and_its_buttons_are_in_view_after_a_long_message_and_a_resize() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, "?chart=laptop-overheating").ready();
    page.press("No");
    page.press("No");
    for (width, height) in SMALL {
        page.resize(width, height);
        assert_question_in_view(&page);
        page.say(&"it is a long story. ".repeat(12));
        assert_question_in_view(&page);
    }
}

#[test]
fn every_bundled_charts_first_question_fits_a_small_phone_and_a_small_kiosk() {
    let server = Server::with_bundled_charts();
    server.mock_worker("cpu", "none");
    let catalogue: Value = serde_json::from_str(&read("dist/charts/catalogue.json")).unwrap();
    let charts = catalogue["packs"].as_array().unwrap().iter().flat_map(|pack| pack["charts"].as_array().unwrap());
    let page = Page::open(&server, "").ready();
    let mut missed = Vec::new();
    for chart in charts {
        page.evaluate(&format!(
            "[...document.querySelectorAll('.offer button')].find(each => each.textContent === {}).click()",
            chart["title"]
        ));
        for &(width, height) in &SMALL[..2] {
            page.resize(width, height);
            assert_eq!(out_of_view(&page, ".exchange:last-child .prompt"), "", "{chart} at {width} px");
            if !out_of_view(&page, ".offer button").is_empty() {
                missed.push(format!("{} at {width} px", chart["name"].as_str().unwrap()));
            }
        }
        page.press("Restart");
    }
    assert_eq!(missed, KNOWN_MISSES);
}

#[test]
fn a_warning_is_never_scrolled_away_and_an_empty_send_does_nothing() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, "?chart=car-wont-start").ready();
    page.resize(320, 568);
    page.say("there is a strong smell of petrol");
    let before = page.text("[role=log]");
    page.evaluate("document.querySelector('.composer button').click()");
    page.say("  ");
    assert_eq!((page.text("[role=log]"), page.count(".reply .danger")), (before, 1));
    assert_eq!(out_of_view(&page, ".reply .danger"), "");
}

#[test]
fn the_title_and_the_figures_fit_a_small_phone() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, "?chart=laptop-overheating").ready();
    page.resize(320, 568);
    page.say("no");
    page.evaluate("document.querySelector('.why').open = true");
    let overflowing = "[...document.querySelectorAll('h1 span, .why > div')].filter(each => each.scrollWidth > each.clientWidth).length";
    let narrowest_label =
        "Math.min(...[...document.querySelectorAll('.why tbody th')].map(each => each.offsetWidth)) > 100";
    assert_eq!([overflowing, narrowest_label].map(|each| page.evaluate(each)), ["0", "true"]);
}
