//! What real hosts do to a site.

use std::{
    fs,
    net::{TcpListener, TcpStream},
    path::Path,
    process::Command,
};

use headless_chrome::util::Wait;

use crate::{
    in_repository,
    page::{PATIENCE, Page, assert_has},
    read,
    running::Running,
    server::{Instead, SITE, Server},
    updates::{NEW, OLD, two_releases},
};

/// Those that IIS serves as it is installed.
const KNOWN_ENDINGS: [&str; 8] = ["bin", "css", "html", "js", "json", "svg", "ts", "txt"];

#[test]
fn every_file_is_small_and_has_a_known_ending() {
    let (mut unseen, mut count) = (vec![in_repository("dist")], 0);
    while let Some(path) = unseen.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => unseen.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                assert!(KNOWN_ENDINGS.iter().any(|known| path.extension().unwrap() == *known), "{path:?}");
                assert!(path.metadata().unwrap().len() <= 20 << 20, "{path:?}");
                count += 1;
            }
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn an_address_without_its_slash_says_what_is_wrong() {
    let server = Server::start();
    server.replace("help/desk/desk", Instead::Bytes(read("dist/index.html").into()));
    // Its own files are then looked for one folder too high.
    server.replace("desk/code-", Instead::Status(404));
    let page = Page::blank(&server).starting_at(&format!("{SITE}desk.html"));
    assert_has(page.evaluate("document.body.innerText"), "address ends with a /");
}

#[test]
fn a_model_that_is_redirected_to_another_origin_is_not_followed() {
    let server = Server::start();
    server.replace("models/nli", Instead::Redirect("http://shop.localhost/elsewhere"));
    // The manual's header would stop it too, and not every host sends one.
    server.send_no_policy();
    let page = Page::open(&server, "");
    page.wait_for(".status button");
    assert_eq!(server.take_requests().into_iter().find(|request| !request.contains(SITE)), None);
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// nginx as a content delivery network before the site in `folder/live`. Returns its address.
fn caching_proxy(folder: &Path) -> (Running, String) {
    let certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out cert.pem";
    assert!(
        Command::new("openssl").args(certificate.split(' ')).current_dir(folder).output().unwrap().status.success()
    );
    let (origin, edge) = (free_port(), free_port());
    let settings = read("tests/site/caching-proxy.conf").replace("ORIGIN", &origin.to_string());
    fs::write(folder.join("nginx.conf"), settings.replace("EDGE", &edge.to_string())).unwrap();
    let start = |program| Command::new(program).args(["-c", "nginx.conf", "-e", "stderr", "-p"]).arg(folder).spawn();
    let nginx = Running(start("nginx").or_else(|_| start("/usr/sbin/nginx")).expect("nginx is installed"));
    Wait::with_timeout(PATIENCE).until(|| TcpStream::connect(("127.0.0.1", edge)).ok()).unwrap();
    (nginx, format!("https://127.0.0.1:{edge}/"))
}

#[test]
fn over_https_behind_a_cache_a_visitor_has_one_whole_release_at_each_step_of_a_republish() {
    let folder = two_releases(&[]);
    let path = |name| folder.path().join(name);
    fs::rename(path("old"), path("live")).unwrap();
    let ((nginx, address), proxy) = (caching_proxy(folder.path()), Server::start());
    let page = Page::open_on_loopback(&proxy, &address).ready();
    page.wait_for("html[data-offline=ready]");

    fs::rename(path("live"), path("old")).unwrap();
    fs::rename(path("new"), path("live")).unwrap();
    // The cache's copies run out one by one.
    let expire = |file: &str| page.evaluate(&format!("fetch('{file}', {{method: 'HEAD', headers: {{Refresh: '1'}}}})"));
    for file in ["charts/catalogue.json", "settings.json", "faultfinder-sw.js"] {
        expire(file);
        page.reload();
        assert_has(page.text("main"), OLD);
    }
    expire("models/manifest.json");
    page.reload();
    page.wait_for_text("main", NEW);

    drop(nginx);
    assert_has(page.new_tab().going_to(&address).ready().say("it comes to a halt quickly"), "What noise");
}
