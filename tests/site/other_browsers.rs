//! A whole conversation in a second browser.

use std::{
    env, fs,
    process::{Command, Stdio},
    time::Duration,
};

use headless_chrome::util::Wait;

use crate::{
    read,
    running::Running,
    server::{DRIVER, Instead, SITE, Server},
};

#[test]
#[ignore = "needs Firefox"]
fn a_conversation_with_a_reload_reaches_its_fix_in_firefox() {
    let (server, profile) = (Server::start(), tempfile::tempdir().unwrap());
    server.replace(
        DRIVER,
        Instead::Bytes(b"<iframe src=./ width=900 height=700></iframe><script src=driver.js></script>".into()),
    );
    server.replace("driver.js", Instead::Bytes(read("tests/site/scripts/firefox.js").into()));
    let port = server.address().port().to_string();
    let through_the_server = [
        ("type", "1"),
        ("http", "\"127.0.0.1\""),
        ("http_port", &port),
        ("ssl", "\"127.0.0.1\""),
        ("ssl_port", &port),
        ("allow_hijacking_localhost", "true"),
        ("testing_localhost_is_secure_when_hijacked", "true"),
        ("failover_direct", "false"),
        ("allow_bypass", "false"),
    ];
    let preferences =
        through_the_server.map(|(name, value)| format!("user_pref(\"network.proxy.{name}\", {value});\n"));
    fs::write(profile.path().join("user.js"), preferences.concat()).unwrap();

    let start = |program: String| {
        let mut command = Command::new(program);
        command.args(["--headless", "--no-remote", "--profile"]).arg(profile.path()).arg(format!("{SITE}{DRIVER}"));
        command.env("HOME", profile.path()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok().map(Running)
    };
    let programs = env::var("FIREFOX").into_iter().chain(["firefox-esr".to_owned(), "firefox".to_owned()]);
    let _firefox = programs.into_iter().find_map(start).expect("Firefox is installed, or FIREFOX names it");

    let report =
        || server.take_requests().iter().find_map(|request| Some(request.split_once("/desk/report?")?.1.to_owned()));
    let report = Wait::with_timeout(Duration::from_secs(300)).until(report).expect("Firefox reports");
    assert_eq!(report.replace("%7C", "|"), "How_can_I_tell_if_the_battery_is_swollen?|Blocked_airflow");
}
