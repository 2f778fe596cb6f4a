//! Firefox and WebKit. A page of the test's own drives each, and reports the end by a request.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    time::Duration,
};

use headless_chrome::util::Wait;
use tempfile::TempDir;

use crate::{
    read,
    running::Running,
    server::{DRIVER, Instead, SHOP, SITE, Server},
};

const CONVERSATIONS_END: &str = "How_can_I_tell_if_the_battery_is_swollen?|Blocked_airflow";

fn server_with_driver() -> Server {
    let server = Server::start();
    let page = b"<iframe src=./ width=900 height=700></iframe><script src=driver.js></script>";
    server.replace(DRIVER, Instead::Bytes(page.into()));
    server.replace("driver.js", Instead::Bytes(read("tests/site/scripts/driver.js").into()));
    server
}

fn report(server: &Server) -> String {
    let report =
        || server.take_requests().iter().find_map(|request| Some(request.split_once("/report?")?.1.to_owned()));
    Wait::with_timeout(Duration::from_secs(300)).until(report).expect("the browser reports").replace("%7C", "|")
}

fn start_first(programs: impl Iterator<Item = String>, set_up: impl Fn(&mut Command)) -> Option<Running> {
    programs.into_iter().find_map(|program| {
        let mut command = Command::new(program);
        set_up(&mut command);
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok().map(Running)
    })
}

fn firefox(server: &Server, address: &str, preference: &[(&str, &str)]) -> (Running, TempDir) {
    let (profile, port) = (tempfile::tempdir().unwrap(), server.address().port().to_string());
    let through_the_server = [
        ("proxy.type", "1"),
        ("proxy.http", "\"127.0.0.1\""),
        ("proxy.http_port", &port),
        ("proxy.ssl", "\"127.0.0.1\""),
        ("proxy.ssl_port", &port),
        ("proxy.allow_hijacking_localhost", "true"),
        ("proxy.testing_localhost_is_secure_when_hijacked", "true"),
        ("proxy.failover_direct", "false"),
        ("proxy.allow_bypass", "false"),
    ];
    let line = |(name, value): &(&str, &str)| format!("user_pref(\"network.{name}\", {value});\n");
    fs::write(profile.path().join("user.js"), String::from_iter(through_the_server.iter().chain(preference).map(line)))
        .unwrap();
    let programs = env::var("FIREFOX").into_iter().chain(["firefox-esr", "firefox"].map(String::from));
    let running = start_first(programs, |command| {
        command
            .args(["--headless", "--no-remote", "--profile"])
            .arg(profile.path())
            .arg(address)
            .env("HOME", profile.path());
    });
    (running.expect("Firefox is installed, or FIREFOX names it"), profile)
}

#[test]
#[ignore = "needs Firefox"]
fn a_conversation_with_a_reload_reaches_its_fix_in_firefox() {
    let server = server_with_driver();
    let _firefox = firefox(&server, &format!("{SITE}{DRIVER}"), &[]);
    assert_eq!(report(&server), CONVERSATIONS_END);
}

#[test]
#[ignore = "needs Firefox"]
fn a_widget_reads_a_message_in_firefox_with_third_party_storage_blocked() {
    let server = Server::start();
    let shop = format!(
        "<body><script src={SITE}embed.js data-chart=laptop-overheating data-events=1></script>
        <script src=blocked.js></script><iframe src={SITE}probe.html></iframe>"
    );
    let probe =
        "try { localStorage.length; parent.postMessage('allowed', '*') } catch { parent.postMessage('blocked', '*') }";
    let files = [
        ("blocked.html", shop),
        ("blocked.js", read("tests/site/scripts/blocked.js")),
        ("probe.html", "<script src=probe.js></script>".to_owned()),
        ("probe.js", probe.to_owned()),
    ];
    files.into_iter().for_each(|(name, text)| server.replace(name, Instead::Bytes(text.into())));
    let _firefox = firefox(&server, &format!("{SHOP}blocked.html"), &[("cookie.cookieBehavior", "1")]);
    assert_eq!(report(&server), "blocked|bulge");
}

#[test]
#[ignore = "needs WebKitGTK"]
fn a_conversation_with_a_reload_reaches_its_fix_in_webkit() {
    let (server, home) = (server_with_driver(), tempfile::tempdir().unwrap());
    let screen = Command::new("Xvfb").args(["-displayfd", "1"]).stdout(Stdio::piped()).spawn();
    let mut screen = Running(screen.expect("Xvfb is installed"));
    let display = BufReader::new(screen.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let debians = format!("/usr/lib/{}-linux-gnu/webkit2gtk-4.1/MiniBrowser", env::consts::ARCH);
    let running = start_first(env::var("WEBKIT").into_iter().chain([debians]), |command| {
        command.arg(format!("--proxy=http://{}", server.address())).arg(format!("{SITE}{DRIVER}"));
        command.env("DISPLAY", format!(":{display}")).env("HOME", home.path());
    });
    let _webkit = running.expect("WebKitGTK is installed, or WEBKIT names its MiniBrowser");
    assert_eq!(report(&server), CONVERSATIONS_END);
}
