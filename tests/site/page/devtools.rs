//! What only the browser's debugging protocol can do to a page.

use std::{
    sync::{Arc, mpsc},
    thread,
};

use headless_chrome::{
    protocol::cdp::{
        Emulation, HeapProfiler, Inspector, Memory, Network, Page as Document, Runtime, Storage, types::Event,
    },
    util::Wait,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{PATIENCE, Page, SHOWN};
use crate::read;

/// Spares naming each of a method's optional parameters.
pub fn method<M: DeserializeOwned>(parameters: Value) -> M {
    serde_json::from_value(parameters).unwrap()
}

impl Page {
    /// Runs `scripts/NAME.js` before the scripts of every later document.
    pub fn with_script(self, name: &str) -> Self {
        let source = read(&format!("tests/site/scripts/{name}.js"));
        self.tab.call_method(method::<Document::AddScriptToEvaluateOnNewDocument>(json!({"source": source}))).unwrap();
        self
    }

    /// Runs a library from npm in the present document.
    pub fn load_library(&self, path: &str) {
        let call = json!({"expression": read(&format!("web/node_modules/{path}")), "contextId": self.frame});
        self.tab.call_method(method::<Runtime::Evaluate>(call)).unwrap();
    }

    /// The page in the tab's last frame, once it shows its buttons or an error.
    pub fn widget(&self) -> Self {
        let find = || {
            let frames = self.tab.call_method(Document::GetFrameTree(None)).ok()?.frame_tree.child_frames?;
            let frame = &frames.iter().rfind(|child| child.frame.url.contains("/help/desk/"))?.frame;
            self.tab.call_method(method::<Document::CreateIsolatedWorld>(json!({"frameId": frame.id}))).ok()
        };
        let frame = Some(Wait::with_timeout(PATIENCE).until(find).expect("there is a widget").execution_context_id);
        let widget = Self { tab: self.tab.clone(), frame, patience: self.patience, browser: self.browser.clone() };
        widget.wait_for(SHOWN);
        widget
    }

    pub fn resize(&self, width: u32, height: u32) {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.tab.call_method(method::<Emulation::SetDeviceMetricsOverride>(metrics)).unwrap();
    }

    pub fn emulate(&self, media: &str, features: &[(&str, &str)]) {
        let features: Vec<Value> = features.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
        self.tab
            .call_method(method::<Emulation::SetEmulatedMedia>(json!({"media": media, "features": features})))
            .unwrap();
    }

    /// As the browser's settings would, for every later document.
    pub fn preferring(self, languages: &str) -> Self {
        self.tab.set_user_agent("Chromium", Some(languages), None).unwrap();
        self
    }

    pub fn on_a_phone(self) -> Self {
        self.tab.set_user_agent("iPhone Mobile", None, None).unwrap();
        self
    }

    pub fn limit_storage(&self, origin: &str, bytes: u32) {
        self.tab
            .call_method(method::<Storage::OverrideQuotaForOrigin>(json!({"origin": origin, "quotaSize": bytes})))
            .unwrap();
    }

    pub fn clear_http_cache(&self) {
        self.tab.call_method(Network::ClearBrowserCache(None)).unwrap();
    }

    pub fn obstacles_to_installing(&self) -> Vec<String> {
        let errors = self.tab.call_method(Document::GetInstallabilityErrors(None)).unwrap().installability_errors;
        errors.into_iter().map(|error| error.error_id).collect()
    }

    pub fn bring_to_front(&self) {
        self.tab.bring_to_front().unwrap();
    }

    pub fn lose_gpu(&self) {
        self.tab.call_method(headless_chrome::protocol::cdp::Browser::CrashGpuProcess(None)).unwrap();
    }

    /// Kills the tab's process, as a lack of memory does.
    pub fn crash(&self) {
        let (sender, crashes) = mpsc::channel();
        let listener = move |event: &Event| {
            if matches!(event, Event::InspectorTargetCrashed(_) | Event::TargetCrashed(_)) {
                sender.send(()).unwrap_or_default();
            }
        };
        self.tab.call_method(Inspector::Enable(None)).unwrap();
        self.tab.add_event_listener(Arc::new(listener)).unwrap();
        let tab = self.tab.clone();
        // The call is never answered.
        thread::spawn(move || drop(tab.call_method(Document::Crash(None))));
        crashes.recv_timeout(PATIENCE).expect("the tab crashes");
    }

    /// The bytes of the script heap, the DOM's nodes and the listeners, after collecting garbage.
    pub fn memory(&self) -> [f64; 3] {
        for _ in 0..3 {
            self.tab.call_method(HeapProfiler::CollectGarbage(None)).unwrap();
        }
        let counters = self.tab.call_method(Memory::GetDOMCounters(None)).unwrap();
        let heap = self.tab.call_method(Runtime::GetHeapUsage(None)).unwrap().used_size;
        [heap, counters.nodes.into(), counters.js_event_listeners.into()]
    }
}
