//! The page in Chromium, used through the keyboard and the mouse.

mod devtools;

use std::{ffi::OsStr, fs, process::Command, rc::Rc, sync::Arc, time::Duration};

use headless_chrome::{Browser, LaunchOptions, Tab, protocol::cdp::Runtime, util::Wait};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{SITE, Server};

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(120);
/// WebGPU in software needs minutes, and so does the soak.
const LONG_PATIENCE: Duration = Duration::from_secs(1800);

const SHOWN: &str = "html[data-state]:not([data-state=loading])";

pub struct Page {
    tab: Arc<Tab>,
    /// The script context of a frame in the tab, if this stands for that frame.
    frame: Option<u32>,
    patience: Duration,
    browser: Rc<(Browser, TempDir)>,
}

impl Page {
    pub fn open(server: &Server, query: &str) -> Self {
        Self::blank(server).visiting(query)
    }

    pub fn blank(server: &Server) -> Self {
        Self::launch(server, &[], json!({}))
    }

    /// Every kind of storage throws, as it does for a third party in a browser that blocks those.
    pub fn with_storage_blocked(server: &Server) -> Self {
        Self::launch(server, &[], json!({"profile": {"default_content_setting_values": {"cookies": 2}}}))
    }

    /// With a WebGPU adapter, emulated in software.
    pub fn open_with_webgpu(server: &Server, query: &str) -> Self {
        Self { patience: LONG_PATIENCE, ..Self::launch(server, &["--enable-unsafe-webgpu"], json!({})) }.visiting(query)
    }

    /// At a server of the test's own, which may have signed its own certificate. Every other request still ends at the `proxy`.
    pub fn open_on_loopback(proxy: &Server, address: &str) -> Self {
        Self::launch(proxy, &["--proxy-bypass-list=127.0.0.1", "--ignore-certificate-errors"], json!({}))
            .going_to(address)
    }

    fn launch(server: &Server, flags: &[&str], preferences: Value) -> Self {
        let (proxy, profile) = (server.address().to_string(), tempfile::tempdir().unwrap());
        fs::create_dir(profile.path().join("Default")).unwrap();
        fs::write(profile.path().join("Default/Preferences"), preferences.to_string()).unwrap();
        let quiet = ["--proxy-bypass-list=<-loopback>", "--disable-quic", "--disable-component-update"];
        // The driver can't reach a frame in another process. Origins are kept apart all the same.
        let one_process = ["--disable-site-isolation-trials"];
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n");
        let browser = Browser::new(LaunchOptions {
            // Chromium refuses to start its sandbox as root.
            sandbox: !is_root,
            enable_gpu: flags.iter().any(|flag| flag.contains("webgpu")),
            window_size: Some((1280, 900)),
            idle_browser_timeout: LONG_PATIENCE,
            proxy_server: Some(&proxy),
            user_data_dir: Some(profile.path().to_owned()),
            args: quiet.iter().chain(&one_process).chain(flags).map(OsStr::new).collect(),
            ..LaunchOptions::default()
        });
        Self::in_new_tab(Rc::new((browser.unwrap(), profile)))
    }

    fn in_new_tab(browser: Rc<(Browser, TempDir)>) -> Self {
        let tab = browser.0.new_tab().unwrap();
        tab.set_default_timeout(PATIENCE);
        Self { tab, frame: None, patience: PATIENCE, browser }.with_script("violations").with_script("save-data")
    }

    pub fn new_tab(&self) -> Self {
        Self::in_new_tab(self.browser.clone())
    }

    pub fn reloaded(self) -> Self {
        self.reload();
        self
    }

    pub fn reload(&self) {
        self.evaluate("(document.documentElement.dataset.state = 'loading', setTimeout(() => location.reload()))");
        self.wait_for(SHOWN);
    }

    /// Goes to a page of the vendor's, and waits until its scripts have run.
    pub fn at_shop(self, page: &str) -> Self {
        self.starting_at(&format!("{}{page}", crate::server::SHOP))
    }

    /// Waits for the document alone.
    pub fn starting_at(self, address: &str) -> Self {
        self.tab.navigate_to(address).unwrap();
        self.wait_until(&format!("location.href === {} && document.readyState === 'complete'", json!(address)));
        self
    }

    /// Goes to the site, and waits until it shows its buttons or an error.
    pub fn visiting(self, query: &str) -> Self {
        self.going_to(&format!("{SITE}{query}"))
    }

    pub fn going_to(self, address: &str) -> Self {
        self.evaluate("document.documentElement.dataset.state = 'loading'");
        self.tab.navigate_to(address).unwrap();
        self.wait_for(SHOWN);
        self
    }

    /// Waits until typing works.
    pub fn ready(self) -> Self {
        self.wait_for("html[data-state=ready], html[data-state=error], .status button");
        assert_eq!(self.root("state"), "ready", "{}", self.text("main"));
        self
    }

    pub fn wait_for(&self, selector: &str) {
        self.wait_until(&format!("document.querySelector({})", json!(selector)));
    }

    pub fn wait_for_text(&self, selector: &str, text: &str) {
        self.wait_until(&format!("document.querySelector({}).textContent.includes({})", json!(selector), json!(text)));
    }

    pub fn wait_until(&self, condition: &str) {
        // A page that is being replaced can't evaluate anything, which is no failure.
        let look =
            || self.try_to_evaluate(&format!("Boolean(await ({condition}))")).ok().filter(|value| value == "true");
        let waited = Wait::new(self.patience, Duration::from_millis(25)).until(look);
        assert!(waited.is_ok(), "{condition} never held in:\n{}", self.text("body"));
    }

    /// Until the service worker has this file of the site.
    pub fn wait_until_kept(&self, path: &str) {
        self.wait_for("html[data-offline=ready]");
        self.wait_until(&format!("caches.match({})", json!(path)));
    }

    pub fn key(&self, key: &str) {
        self.tab.press_key(key).unwrap();
    }

    pub fn type_text(&self, text: &str) {
        self.evaluate("document.querySelector('input').focus()");
        self.tab.send_character(text).unwrap();
    }

    /// Types `text` and presses Enter.
    pub fn send(&self, text: &str) {
        self.type_text(text);
        self.key("Enter");
    }

    /// Sends `text`, and returns the reply.
    pub fn say(&self, text: &str) -> String {
        self.send(text);
        self.reply()
    }

    /// Clicks the button, and returns the reply that is the latest then.
    pub fn press(&self, label: &str) -> String {
        self.click(label);
        self.reply()
    }

    /// In a frame, it uses the keyboard.
    pub fn click(&self, label: &str) {
        let path = format!("//button[normalize-space()={}]", json!(label));
        let button = format!("document.evaluate({}, document).iterateNext()", json!(path));
        self.wait_until(&button);
        if self.frame.is_some() {
            self.evaluate(&format!("{button}.focus()"));
            self.key("Enter");
        } else {
            self.tab.find_element_by_xpath(&path).unwrap().click().unwrap();
        }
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
        self.try_to_evaluate(expression).unwrap_or_else(|cause| panic!("{expression} threw {cause}"))
    }

    fn try_to_evaluate(&self, expression: &str) -> Result<String, String> {
        let expression = format!("(async () => String(await ({expression})))()");
        let call = json!({"expression": expression, "awaitPromise": true, "contextId": self.frame});
        let result = self
            .tab
            .call_method(devtools::method::<Runtime::Evaluate>(call))
            .map_err(|error| error.to_string())?
            .result;
        result.value.and_then(|value| value.as_str().map(str::to_owned)).ok_or(result.description.unwrap_or_default())
    }
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{part:?} is not in {:?}", text.as_ref());
}
