//! The page with the whole bundled library.

use serde_json::Value;

use crate::{
    page::{Page, assert_has},
    read,
    server::{Instead, Server},
};

fn open_category(page: &Page, index: usize) {
    page.evaluate(&format!("document.querySelectorAll('.folded summary')[{index}].click()"));
}

#[test]
fn the_first_screen_is_calm_and_a_choice_waits_for_its_chart() {
    let server = Server::with_bundled_charts();
    server.mock_worker("cpu", "none");
    server.replace("charts/built/", Instead::Stall);
    let page = Page::open(&server, "");
    page.resize(320, 568);
    assert_eq!(page.text(".folded summary"), "Car 19 guides\nLaptop 19 guides");
    assert_eq!(
        page.evaluate("[...document.querySelectorAll('.offer button')].some(each => each.checkVisibility())"),
        "false"
    );

    open_category(&page, 0);
    page.click("Leaks and puddles");
    page.wait_for_text(".thinking", "Opening that guide");
    server.restore();
    page.wait_for_text("[role=log]", "What is leaking?");
}

#[test]
fn a_picture_a_jump_a_card_and_the_note_for_the_shop_make_no_request() {
    let server = Server::with_bundled_charts();
    let page = Page::open(&server, "").ready();
    page.wait_until_kept("charts/pictures/wrench-light.svg");
    server.take_requests();

    assert_has(page.say("a warning light came on in my car's dashboard"), "Which warning light is on?");
    let drawn = "Promise.all([...document.querySelectorAll('.options img')].map(each => each.decode())).then(all => all.length)";
    assert_eq!(page.evaluate(drawn), "12");

    page.press("Restart");
    page.say("there is a puddle under my car");
    for label in ["Something else", "The clutch fluid is dropping"] {
        page.press(label);
    }
    assert_has(page.text(".chart-title").to_lowercase(), "clutch");
    assert_has(page.text(".outcome .verdict"), "Can I drive? No");
    assert!(page.count(".outcome .steps li") >= 2);
    assert_has(page.text(".outcome .detail strong"), "How hard\nRough cost\nNext likeliest cause");

    page.click("Note for the shop");
    let note = page.evaluate("document.querySelector('dialog textarea').value");
    for part in ["there is a puddle under my car", "The clutch fluid is dropping."] {
        assert_has(&note, part);
    }
    page.click("Close");
    assert_eq!(server.take_requests_of_the_page(), [""; 0]);

    let page = page.reloaded();
    page.wait_for(".outcome .verdict");
    assert_has(page.press("Back"), "Which of these fits?");
}

#[test]
fn one_bad_chart_is_named_and_the_others_work() {
    let mut catalogue: Value = serde_json::from_str(&read("dist/charts/catalogue.json")).unwrap();
    catalogue["packs"][0]["compressed"].take();
    let file = format!("charts/{}", catalogue["packs"][0]["file"].as_str().unwrap());
    let mut pack: Value = serde_json::from_str(&read(&format!("dist/{file}"))).unwrap();
    pack[0]["start"] = "nowhere".into();

    let server = Server::with_bundled_charts();
    server.mock_worker("cpu", "none");
    server.replace("charts/catalogue.json", Instead::Bytes(catalogue.to_string().into()));
    server.replace(&file, Instead::Bytes(pack.to_string().into()));
    let page = Page::open(&server, "").ready();
    assert_has(page.text(".notices"), "\"nowhere\"");
    assert_eq!(page.count(".offer button"), 37);
    open_category(&page, 0);
    assert_has(page.press("Leaks and puddles"), "What is leaking?");
}
