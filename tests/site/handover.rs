//! The ways in which a user takes a conversation elsewhere.

use crate::{
    page::{Page, assert_has},
    read,
    server::{Instead, Server},
};

#[test]
fn every_way_carries_just_what_was_shown() {
    let server = Server::with_mock_models();
    let chart = read("tests/charts/bicycle.json").replace("https://example.com/shops", "mailto:help@example.com");
    server.replace("bicycle.json", Instead::Bytes(chart.into()));
    let page = Page::open(&server, "?chart=bicycle.json");
    page.press("Yes");
    page.press("Metal grinding");
    page.click("Save or pass on");
    let shown = page.evaluate("document.querySelector('textarea').value");
    assert_has(&shown, "Me: Metal grinding\n\nGuide: ");
    assert_has(&shown, "Worn pads\nReplace the <b>brake pads</b>.");
    assert_eq!(page.count("dialog :is(b, img)"), 0);
    assert_eq!(page.download("Download"), shown);

    let body = "new URL(document.querySelector('.contact a').href).searchParams.get('body').replaceAll('\\r', '')";
    assert_eq!(page.evaluate(body), shown);

    page.evaluate("addEventListener('copy', ({target}) => window.copied = target.value.slice(target.selectionStart, target.selectionEnd))");
    page.click("Copy");
    assert_eq!(page.evaluate("copied"), shown);

    page.evaluate("window.print = () => window.hasPrinted = true");
    page.click("Print");
    page.emulate("print", &[]);
    assert_eq!((page.evaluate("hasPrinted"), page.evaluate("document.body.innerText")), ("true".to_owned(), shown));
}
