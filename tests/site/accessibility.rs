//! WCAG 2.2 AA, as far as a program can check it.

use crate::{
    page::{Page, assert_has},
    server::{Instead, Server},
};

const VIOLATIONS: &str = "axe.run({runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa', 'best-practice'], iframes: false, preload: false})
    .then(({violations}) => violations.flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html} ${node.failureSummary}`)).join('\\n'))";
const SCROLLING_SIDEWAYS: &str = "[...document.querySelectorAll('html, .scroller, .path, dialog')]
    .filter(each => each.scrollWidth > each.clientWidth).map(each => each.className || each.tagName)";
const ANIMATED: &str = "[...document.querySelectorAll('*')].map(each => getComputedStyle(each))
    .filter(style => style.animationName !== 'none' || style.transitionDuration !== '0s' || style.scrollBehavior === 'smooth').length";

/// On a narrow phone, at 200% zoom, and on a desktop.
fn assert_accessible(page: &Page, state: &str) {
    if page.evaluate("typeof axe") == "undefined" {
        page.load_library("axe-core/axe.min.js");
    }
    for (width, height, scheme) in [(320, 568, "dark"), (640, 360, "light"), (1280, 720, "light")] {
        page.resize(width, height);
        page.emulate("", &[("prefers-color-scheme", scheme), ("prefers-reduced-motion", "reduce")]);
        let found = [VIOLATIONS, SCROLLING_SIDEWAYS, ANIMATED].map(|check| page.evaluate(check));
        assert!(found == ["", "", "0"], "{state} at {width} px:\n{}", found.join("\n"));
    }
}

#[test]
fn axe_finds_nothing_in_any_state() {
    let server = Server::start();
    server.mock_worker("cpu", "never-load");
    let page = Page::blank(&server).with_script("clock").visiting("");
    page.send("a message that waits");
    assert_accessible(&page, "loading the models");

    server.mock_worker("cpu", "die");
    let page = page.reloaded();
    page.wait_for(".status button");
    assert_accessible(&page, "a notice and a failure");

    server.mock_worker("cpu", "none");
    let page = page.visiting("?chart=car-warning-light").ready();
    page.say(&"long".repeat(100));
    page.say("no");
    for label in ["No", "An oil can", "No"] {
        page.press(label);
    }
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)");
    assert_eq!((page.count(".reply img"), page.count(".why table").min(1)), (1, 1));
    assert_accessible(&page, "a question with a picture and its figures");
    page.press("Restart");
    page.press("Yes");
    page.wait_for(".outcome");
    page.evaluate("document.querySelector('.path-toggle').click()");
    assert_accessible(&page, "the path");
    page.key("Escape");
    assert_accessible(&page, "an outcome");
    for dialog in ["Share", "About"] {
        page.click(dialog);
        assert_accessible(&page, dialog);
        page.click("Close");
    }
    page.click("About");
    for credit in ["nli-deberta-v3-xsmall", "all-MiniLM-L6-v2", "FloDial", "Circa", "WebGPU is missing"] {
        assert_has(page.text("dialog"), credit);
    }

    let page = page.visiting("?chart=laptop-overheating&kiosk=1&idle=5");
    assert_accessible(&page, "a kiosk's start");
    page.press("Start");
    page.press("Yes");
    assert_accessible(&page, "a kiosk's outcome");
    page.click("Take this with you");
    assert_accessible(&page, "a kiosk's code");
    page.evaluate("passSeconds(5)");
    assert_accessible(&page, "a kiosk's warning");

    let page = page.visiting("?chart=boat");
    assert_accessible(&page, "an error");
    let page = page.at_shop("");
    assert_accessible(&page, "a closed bubble");
    page.click("Troubleshoot");
    assert_accessible(&page.widget(), "an open bubble");

    let server = Server::start();
    server.replace("faultfinder-app_bg.bin", Instead::Break);
    let page = Page::open(&server, "");
    assert_has(page.text("[role=alert]"), "This page didn't load");
    assert_accessible(&page, "a page without its code");
}

#[test]
fn the_keyboard_does_everything_and_each_reply_is_announced_once() {
    let server = Server::with_mock_models();
    let page = Page::open(&server, "?chart=laptop-overheating").ready();
    page.evaluate(
        "(window.announced = [], new MutationObserver(changes => new Set(changes.flatMap(change => [...change.addedNodes])
            .flatMap(node => node.matches?.('.reply') ? [node] : [...node.querySelectorAll?.('.reply') ?? []]))
            .forEach(reply => announced.push(reply))).observe(document.querySelector('[role=log]'), {subtree: true, childList: true}))",
    );
    let focused = || page.evaluate("(active => active.ariaLabel ?? active.textContent)(document.activeElement)");
    let tab_to = |label: &str| {
        assert!((0..40).any(|_| (page.key("Tab"), focused()).1.starts_with(label)), "Tab never reaches {label}");
    };
    let press = |label: &str| {
        tab_to(label);
        page.key("Enter");
        let reply = page.reply();
        assert_eq!(page.evaluate("document.activeElement.matches('body, :disabled')"), "false", "after {label}");
        reply
    };

    assert_has(press("No"), "bulg");
    tab_to("Your message");
    ["n", "o", "Enter"].into_iter().for_each(|key| page.key(key));
    assert_has(page.reply(), "wet");
    press("Yes");
    assert_eq!(page.evaluate("[announced.length, new Set(announced).size]"), "3,3");

    press("Save or pass on");
    assert_eq!(focused(), "Close");
    page.key("Escape");
    page.wait_until("document.activeElement.textContent === 'Save or pass on'");
    press("Back");
    assert_has(page.text(".reminder"), "Back at: Has the laptop gotten wet");
    assert_has(press("Change to Yes: Look"), "changed that answer");
    assert_has(press("Restart"), "smoke");
    assert_eq!(page.evaluate("announced.length"), "4");
}
