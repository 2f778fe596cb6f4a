//! A reported danger on the page, and the confirmation of a guess.

use crate::{
    page::{Page, assert_has},
    server::{Instead, Server},
};

const CHART: &str = "?chart=car-wont-start";

#[test]
fn a_danger_changes_the_path_stays_in_view_and_is_withdrawn_with_one_tap() {
    let server = Server::start();
    let page = Page::open(&server, CHART).ready();
    for label in ["No", "No", "Rapid clicking or slow cranking", "No", "No"] {
        page.press(label);
    }
    assert_has(page.say("there's a strong smell of gas now"), "Possible fuel leak");
    page.say("where is the battery?");
    let page = page.reloaded();
    assert_eq!((page.text(".alarm summary"), page.count(".reply .danger")), ("Danger: leaking fuel".to_owned(), 1));
    let colour =
        |selector| page.evaluate(&format!("getComputedStyle(document.querySelector('{selector}')).backgroundColor"));
    assert_ne!(colour(".warning.danger"), colour(".warning:not(.danger)"));

    assert_has(page.press("There's no such danger"), "Can you get a jump start now");
    assert_eq!(page.count(".alarm"), 0);
}

#[test]
fn plain_wording_warns_while_the_models_load_and_after_they_fail() {
    for (fault, state) in [(Instead::Stall, "progress"), (Instead::Break, ".status button")] {
        let server = Server::start();
        server.replace("models/nli", fault);
        let page = Page::open(&server, CHART);
        page.wait_for(state);
        assert_has(page.say("my baby is locked in the car"), "Call the emergency services now");
        assert_eq!(page.text(".alarm summary"), "Danger: someone is shut in");
    }
}

#[test]
fn the_buttons_below_a_guess_say_what_they_do() {
    let server = Server::start();
    let page = Page::open(&server, CHART).ready();
    for label in ["No", "No", "Silence or a single click"] {
        page.press(label);
    }
    assert_has(page.say("I don't know"), "Shall we try that?");
    assert_eq!(page.text(".offer button"), "Go on with “Yes”\nMy answer is “No”");
}

#[test]
fn the_button_for_a_failed_fix_outlasts_a_side_question() {
    let server = Server::start();
    let page = Page::open(&server, CHART).ready();
    for label in ["No", "No", "Rapid clicking or slow cranking", "No", "Yes"] {
        page.press(label);
    }
    assert_has(page.say("how long does a car battery last?"), "three to five years");
    assert_has(page.press("That didn't fix it"), "Let's check the answer that I'm least sure of");
}
