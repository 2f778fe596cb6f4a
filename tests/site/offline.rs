//! A built site with its server gone, and with a new release on it.

use std::{fs, path::Path};

use crate::{
    page::{Page, assert_has},
    program,
    running::{Serving, build_bicycle_site},
    server::{Instead, MODEL, Server},
};

const OTHER_CODE: &str = "code-000000000000";
const PICTURES_DRAWN: &str = "Promise.all([...document.images].map(image => image.decode())).then(all => all.length)";
/// The state in which the service worker's try at an update ended.
const UPDATE: &str =
    "navigator.serviceWorker.ready.then(registration => registration.update()).then(({installing, waiting}) =>
    installing ? new Promise(done => installing.onstatechange = () => done(installing.state)) : waiting?.state)";

#[test]
fn after_one_visit_a_branded_site_works_with_its_server_gone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("theme.css"), ":root { --page: rgb(1, 2, 3); }").unwrap();
    let flags =
        ["--kiosk", "--name", "<b>Bikes</b>", "--logo", "picture.svg", "--theme", "theme.css", "--scheme", "dark"];
    build_bicycle_site(folder.path(), "site", &flags, |chart| chart);
    let (serving, proxy) = (Serving::start(program().arg("serve").arg(folder.path().join("site"))), Server::start());
    let page = Page::open_on_loopback(&proxy, &serving.address).ready();
    page.wait_for("html[data-offline=ready]");
    assert_eq!(page.obstacles_to_installing(), [""; 0]);
    let kept = page.evaluate("caches.keys().then(names => Promise.all(names.map(async name => (await (await caches.open(name)).keys()).map(each => each.url))))");
    assert!(kept.contains("worker-cpu") && !kept.contains("webgpu") && !kept.contains("studio"), "{kept}");

    let address = serving.address.clone();
    drop(serving);
    page.clear_http_cache();
    let page = page.new_tab().going_to(&address).ready();
    page.press("Start");
    assert_eq!(page.evaluate(PICTURES_DRAWN), "2");
    assert_eq!((page.text("h1"), page.text("title")), ("<b>Bikes</b>".into(), "<b>Bikes</b>".into()));
    assert_eq!(
        page.evaluate("(style => [style.backgroundColor, style.colorScheme])(getComputedStyle(document.body))"),
        "rgb(1, 2, 3),dark"
    );
    page.say("it comes to a halt quickly");
    assert_has(page.say("a grinding sound"), "Worn pads");
}

fn copy_page_as_other_code(site: &Path, page: &Path) {
    let index = fs::read_to_string(site.join("index.html")).unwrap();
    let code = index.split('"').find(|value| value.starts_with("code-")).unwrap().split('/').next().unwrap();
    fs::create_dir(page).unwrap();
    fs::write(page.join("index.html"), index.replace(code, OTHER_CODE)).unwrap();
    fs::copy(site.join("icon.svg"), page.join("icon.svg")).unwrap();
    std::os::unix::fs::symlink(site.join(code), page.join(OTHER_CODE)).unwrap();
}

#[test]
fn an_update_arrives_whole_and_between_conversations() {
    let folder = tempfile::tempdir().unwrap();
    build_bicycle_site(folder.path(), "old", &[], |chart| chart);
    copy_page_as_other_code(&folder.path().join("old"), &folder.path().join("page"));
    build_bicycle_site(folder.path(), "new", &["--name", "New", "--page", "page"], |chart| {
        chart.replace("Does the bicycle", "Does the bike")
    });
    let server = Server::hosting(folder.path().join("old"));
    let page = Page::open(&server, "");
    page.wait_for("html[data-offline=ready]");
    page.press("Yes");
    let assert_is_old = |page: &Page| {
        assert_eq!(page.text("h1"), "Faultfinder");
        assert_has(page.text("[role=log]"), "Does the bicycle");
    };

    server.switch_to(folder.path().join("new"));
    server.replace("charts/built/", Instead::Bytes(b"{}".into()));
    assert_eq!(page.evaluate(UPDATE), "redundant");
    let page = page.reloaded();
    assert_is_old(&page);

    server.restore();
    page.wait_until(&format!("await {UPDATE} === 'installed'"));
    let idle = page.new_tab().with_script("clock").visiting("");
    idle.wait_for("html[data-offline=ready]");
    idle.evaluate("passSeconds(5)");
    page.bring_to_front();
    assert_has(page.press("Metal grinding"), "Worn pads");
    assert_is_old(&page);
    assert_eq!(idle.text("h1"), "New");

    server.replace("/", Instead::Break);
    page.click("Restart");
    for tab in [&page, &idle] {
        tab.wait_for_text("[role=log]", "Does the bike");
        assert_eq!((tab.text("h1"), tab.root("code")), ("New".into(), format!("{OTHER_CODE}/")));
    }
    assert_eq!(page.evaluate("caches.keys().then(names => names.filter(name => name.includes('site')).length)"), "1");
}

#[test]
fn a_new_build_keeps_the_vendors_icon() {
    let folder = tempfile::tempdir().unwrap();
    let icon = folder.path().join("site/icon.svg");
    build_bicycle_site(folder.path(), "site", &["--no-gpt2"], |chart| chart);
    fs::write(&icon, "<svg/>").unwrap();
    build_bicycle_site(folder.path(), "site", &["--no-gpt2"], |chart| chart);
    assert_eq!(fs::read_to_string(icon).unwrap(), "<svg/>");
}

#[test]
fn a_vendors_own_edit_gets_past_the_service_worker_and_is_kept() {
    let server = Server::start();
    server.replace(MODEL, Instead::Bytes(Vec::new()));
    let page = Page::open(&server, "");
    page.wait_until_kept("charts/pictures/oil-light.svg");
    server.replace("charts/catalogue.json", Instead::Bytes(br#"{"version":1,"charts":["car-brakes.json"]}"#.into()));
    let page = page.reloaded();
    assert_has(page.text(".chart-title").to_lowercase(), "brake");

    server.restore();
    server.replace("/", Instead::Bytes(b"<html>Sign in to use this network".into()));
    assert_has(page.reloaded().text(".chart-title").to_lowercase(), "brake");
}

#[test]
fn old_code_refuses_a_new_sites_files() {
    let server = Server::with_mock_models();
    let settings = br#"{"release": "other", "code": "code-000000000000/", "settings": {}}"#;
    server.replace("settings.json", Instead::Bytes(settings.into()));
    let page = Page::open(&server, "");
    assert_has(page.text("[role=alert]"), "This site is being updated");
    assert_eq!(page.evaluate("performance.getEntriesByType('navigation')[0].type"), "reload");
}
