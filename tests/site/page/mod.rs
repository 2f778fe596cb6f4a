//! The page in Chromium, used through the keyboard and the mouse.

use std::{ffi::OsStr, process::Command, sync::Arc, time::Duration};

use headless_chrome::{Browser, LaunchOptions, Tab};
use serde_json::json;

use crate::server::{SITE, Server};

/// Only a hang takes this long. WebGPU in software needs minutes.
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Page {
    tab: Arc<Tab>,
    _browser: Browser,
}

impl Page {
    pub fn open(server: &Server, query: &str) -> Self {
        Self::launch(server, &[]).visiting(query)
    }

    /// With a WebGPU adapter, emulated in software.
    pub fn open_with_webgpu(server: &Server, query: &str) -> Self {
        Self::launch(server, &["--enable-unsafe-webgpu"]).visiting(query)
    }

    /// At a server of the test's own. Every other request still ends at the `proxy`.
    pub fn open_on_loopback(proxy: &Server, address: &str) -> Self {
        Self::launch(proxy, &["--proxy-bypass-list=127.0.0.1"]).going_to(address)
    }

    fn launch(server: &Server, flags: &[&str]) -> Self {
        let proxy = server.address().to_string();
        let quiet = ["--proxy-bypass-list=<-loopback>", "--disable-quic", "--disable-component-update"];
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n");
        let browser = Browser::new(LaunchOptions {
            // Chromium refuses to start its sandbox as root.
            sandbox: !is_root,
            enable_gpu: flags.iter().any(|flag| flag.contains("webgpu")),
            window_size: Some((1280, 900)),
            idle_browser_timeout: PATIENCE,
            proxy_server: Some(&proxy),
            args: quiet.iter().chain(flags).map(OsStr::new).collect(),
            ..LaunchOptions::default()
        })
        .unwrap();
        let tab = browser.new_tab().unwrap();
        tab.set_default_timeout(PATIENCE);
        Self { tab, _browser: browser }
    }

    /// Goes to the site, and waits until it shows its buttons or an error.
    pub fn visiting(self, query: &str) -> Self {
        self.going_to(&format!("{SITE}{query}"))
    }

    fn going_to(self, address: &str) -> Self {
        self.evaluate("document.documentElement.dataset.state = 'loading'");
        self.tab.navigate_to(address).unwrap();
        self.wait_for("html[data-state]:not([data-state=loading])");
        self
    }

    /// Waits until typing works.
    pub fn ready(self) -> Self {
        self.wait_for("html[data-state=ready], html[data-state=error], .status button");
        assert_eq!(self.root("state"), "ready", "{}", self.text("main"));
        self
    }

    pub fn wait_for(&self, selector: &str) {
        let found = format!("document.querySelector({}) ? 'found' : ''", json!(selector));
        // A page that is being replaced can't evaluate anything, which is no failure.
        let look = || self.tab.evaluate(&found, false).ok()?.value.filter(|value| value == "found");
        let waited = headless_chrome::util::Wait::with_timeout(PATIENCE).until(look);
        assert!(waited.is_ok(), "{selector} never appeared in:\n{}", self.text("body"));
    }

    /// Types `text` and presses Enter.
    pub fn send(&self, text: &str) {
        self.tab.find_element("input").unwrap().focus().unwrap();
        self.tab.send_character(text).unwrap().press_key("Enter").unwrap();
    }

    /// Sends `text`, and returns the reply.
    pub fn say(&self, text: &str) -> String {
        self.send(text);
        self.reply()
    }

    /// Clicks the button, and returns the reply that is the latest then.
    pub fn press(&self, label: &str) -> String {
        self.tab
            .find_element_by_xpath(&format!("//button[normalize-space()={}]", json!(label)))
            .unwrap()
            .click()
            .unwrap();
        self.reply()
    }

    /// Puts `text` in place of all that a text area holds, in one go as pasting does.
    pub fn replace_text(&self, selector: &str, text: &str) {
        self.evaluate(&format!("(area => (area.focus(), area.select()))(document.querySelector({}))", json!(selector)));
        self.tab.send_character(text).unwrap();
    }

    /// Clicks the button, and returns the text that it offers as a file. Nothing is saved.
    pub fn download(&self, label: &str) -> String {
        self.evaluate("URL.createObjectURL = blob => (window.offered = blob, 'blob:')");
        self.evaluate("HTMLAnchorElement.prototype.click = () => {}");
        self.press(label);
        self.evaluate("window.offered.text()")
    }

    /// The latest reply, once every message is answered.
    pub fn reply(&self) -> String {
        self.wait_for("[role=log][aria-busy=false]");
        self.text("[role=log] > :last-child .reply")
    }

    /// The text of all that `selector` matches, a line for each.
    pub fn text(&self, selector: &str) -> String {
        self.evaluate(&format!(
            "[...document.querySelectorAll({})].map(each => each.textContent).join('\\n')",
            json!(selector)
        ))
    }

    pub fn count(&self, selector: &str) -> usize {
        self.evaluate(&format!("document.querySelectorAll({}).length", json!(selector))).parse().unwrap()
    }

    /// A `data-` attribute of `<html>`.
    pub fn root(&self, name: &str) -> String {
        self.evaluate(&format!("document.documentElement.dataset.{name}"))
    }

    pub fn evaluate(&self, expression: &str) -> String {
        let result = self.tab.evaluate(&format!("(async () => String(await ({expression})))()"), true).unwrap();
        let value = result.value.unwrap_or_else(|| panic!("{expression} threw {:?}", result.description));
        value.as_str().unwrap().to_owned()
    }
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{part:?} is not in {:?}", text.as_ref());
}
