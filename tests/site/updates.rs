//! A site that is published again while browsers keep the old one.

use std::{fs, path::Path};

use tempfile::TempDir;

use crate::{
    page::{Page, assert_has},
    running::build_bicycle_site,
    server::{Instead, MODEL, SITE, Server},
};

pub const OLD: &str = "Does the bicycle";
pub const NEW: &str = "Does the bike";

/// A folder with the sites `old` and `new`.
pub fn two_releases(flags: &[&str]) -> TempDir {
    let (folder, flags) = (tempfile::tempdir().unwrap(), [&["--no-gpt2", "--no-larger-reader"], flags].concat());
    build_bicycle_site(folder.path(), "old", &flags, |chart| chart);
    build_bicycle_site(folder.path(), "new", &flags, |chart| chart.replace(OLD, NEW));
    folder
}

fn kept_visit(server: &Server) -> Page {
    let page = Page::open(server, "").ready();
    page.wait_for("html[data-offline=ready]");
    page
}

#[test]
fn a_catalogue_that_is_early_or_hangs_leaves_the_kept_release_whole() {
    let folder = two_releases(&[]);
    let server = Server::hosting(folder.path().join("old"));
    let page = kept_visit(&server);
    let early = Instead::Bytes(fs::read(folder.path().join("new/charts/catalogue.json")).unwrap());
    for (part, instead) in [("catalogue.json", Instead::Stall), ("catalogue.json", early), (SITE, Instead::Break)] {
        server.restore();
        server.replace(part, instead);
        page.reload();
        assert_has(page.text("main"), OLD);
    }
}

#[test]
fn a_kiosks_next_visitor_gets_the_new_advice() {
    let folder = two_releases(&["--kiosk"]);
    let server = Server::hosting(folder.path().join("old"));
    let page = kept_visit(&server);
    let old = page.root("release");
    assert_has(page.press("Start"), OLD);
    server.switch_to(folder.path().join("new"));
    page.click("Finish");
    page.wait_until(&format!(
        "document.documentElement.dataset.release !== '{old}' && document.querySelector('.start')"
    ));
    assert_has(page.press("Start"), NEW);
}

#[test]
fn a_widget_in_a_new_tab_has_the_new_advice_and_a_new_chart_at_once() {
    let folder = two_releases(&[]);
    build_bicycle_site(folder.path(), "added", &["--no-gpt2", "--no-larger-reader"], |chart| {
        chart.replacen("\"bicycle\"", "\"tandem\"", 1).replace(OLD, "Does the tandem")
    });
    let server = Server::hosting(folder.path().join("old"));
    let open = |tab: Page, chart: &str| {
        let shop = tab.at_shop("");
        shop.evaluate(&format!("Faultfinder.create({{chart: '{chart}'}}).open()"));
        shop.widget()
    };
    let first = open(Page::blank(&server), "bicycle").ready();
    first.wait_for("html[data-offline=ready]");
    first.press("Yes");
    for (release, chart, question) in [("new", "bicycle", NEW), ("added", "tandem", "Does the tandem")] {
        server.switch_to(folder.path().join(release));
        assert_has(open(first.new_tab(), chart).ready().text("main"), question);
    }
    first.bring_to_front();
    assert_has(first.press("Metal grinding"), "Worn pads");
}

/// Gives one of the small reader's parts another name, as new weights would.
fn rename_a_part(site: &Path) -> String {
    let text = |file: &str| fs::read_to_string(site.join(file)).unwrap();
    let (manifest, listing) = (text("models/manifest.json"), text("faultfinder-sw.js"));
    let part = manifest.split('"').find(|each| each.starts_with("nli") && each.ends_with(MODEL)).unwrap();
    let renamed = format!("nli-retrained{MODEL}");
    fs::rename(site.join("models").join(part), site.join("models").join(&renamed)).unwrap();
    let new_manifest = manifest.replace(part, &renamed);
    let [old_hash, new_hash] = [&manifest, &new_manifest].map(|each| faultfinder_release::hash(each.as_bytes()));
    fs::write(site.join("faultfinder-sw.js"), listing.replace(part, &renamed).replace(&old_hash, &new_hash)).unwrap();
    fs::write(site.join("models/manifest.json"), new_manifest).unwrap();
    part.to_owned()
}

#[test]
fn an_update_that_changes_a_model_waits_for_it_and_fetches_only_that() {
    let folder = two_releases(&[]);
    let replaced = rename_a_part(&folder.path().join("new"));
    let server = Server::hosting(folder.path().join("old"));
    let page = kept_visit(&server);
    server.take_requests();

    server.switch_to(folder.path().join("new"));
    server.replace("nli-retrained", Instead::Status(404));
    let page = page.reloaded().ready();
    assert_has(page.text("main"), OLD);

    server.restore();
    let page = page.reloaded();
    page.wait_for_text("main", NEW);
    page.wait_until(&format!("!await caches.match('models/{replaced}')"));
    assert!(server.take_requests().iter().all(|each| !each.ends_with(MODEL) || each.contains("nli-retrained")));
    server.replace(SITE, Instead::Break);
    assert_has(page.new_tab().visiting("").ready().say("it comes to a halt quickly"), "What noise");
}
