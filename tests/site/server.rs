//! A plain static host. It is the browser's proxy too, so it sees every request, a worker's included,
//! and none goes any further.

use std::{
    collections::HashMap,
    fs,
    io::Write,
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, Mutex},
    thread,
};

use tiny_http::{HTTPVersion, Header, Request, Response, ResponseBox};

use crate::{in_repository, read};

/// Names under `localhost` count as secure, as WebGPU demands.
pub const SITE: &str = "http://vendor.localhost/help/desk/";

/// The same site where the browser offers no service worker, Cache API or WebGPU.
pub const INSECURE_SITE: &str = "http://kiosk.test/help/desk/";
/// The example of a vendor's site, on a second origin.
pub const SHOP: &str = "http://shop.localhost/";

/// The ending of a model's part.
pub const MODEL: &str = ".model.bin";

/// A test's own page within the site. It gets the vendor's policy, so that it may frame the site.
pub const DRIVER: &str = "driver.html";

/// What is served in place of a file of `dist/`.
#[derive(Clone)]
pub enum Instead {
    Bytes(Vec<u8>),
    Redirect(&'static str),
    Status(u16),
    /// The connection breaks in the middle of the body.
    Break,
    /// The request waits until [`Server::restore`].
    Stall,
}

#[derive(Default)]
struct State {
    folder: PathBuf,
    has_first_charts: bool,
    has_no_policy: bool,
    /// By a part of their address.
    overrides: HashMap<String, Instead>,
    stalled: Vec<Request>,
    requests: Vec<String>,
}

pub struct Server {
    http: Arc<tiny_http::Server>,
    state: Arc<Mutex<State>>,
}

impl Server {
    /// The site with the first release's catalogue and ten charts. So a test's input stays as it is when a chart is edited.
    pub fn start() -> Self {
        let server = Self::with_bundled_charts();
        server.state.lock().unwrap().has_first_charts = true;
        server
    }

    pub fn with_bundled_charts() -> Self {
        assert!(in_repository("dist/index.html").exists(), "run `make dist` first");
        Self::hosting(in_repository("dist"))
    }

    /// For tests that don't depend on what the models think.
    pub fn with_mock_models() -> Self {
        let server = Self::start();
        server.mock_worker("cpu", "none");
        server
    }

    pub fn hosting(folder: PathBuf) -> Self {
        let state = Arc::new(Mutex::new(State { folder, ..State::default() }));
        let server = Self { http: Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap()), state };
        let (http, state) = (server.http.clone(), server.state.clone());
        thread::spawn(move || {
            for request in http.incoming_requests() {
                let mut state = state.lock().unwrap();
                state.requests.push(format!("{} {}", request.method(), request.url()));
                state.serve(request);
            }
        });
        server
    }

    pub fn address(&self) -> SocketAddr {
        self.http.server_addr().to_ip().unwrap()
    }

    pub fn replace(&self, path: &str, instead: Instead) {
        self.state.lock().unwrap().overrides.insert(path.to_owned(), instead);
    }

    pub fn send_no_policy(&self) {
        self.state.lock().unwrap().has_no_policy = true;
    }

    pub fn switch_to(&self, folder: PathBuf) {
        self.state.lock().unwrap().folder = folder;
    }

    /// A worker that loads nothing and finds every message neutral. `scripts/worker.js` lists the faults.
    pub fn mock_worker(&self, device: &str, fault: &str) {
        let script = format!("self.FAULT = {fault:?};\n{}", read("tests/site/scripts/worker.js"));
        self.replace(&format!("worker-{device}_loader.js"), Instead::Bytes(script.into()));
    }

    pub fn restore(&self) {
        let mut state = self.state.lock().unwrap();
        state.overrides.clear();
        std::mem::take(&mut state.stalled).into_iter().for_each(|request| state.serve(request));
    }

    /// The requests since the last call, as method and address, sorted.
    pub fn take_requests(&self) -> Vec<String> {
        let mut requests = self.take_requests_in_order();
        requests.sort();
        requests
    }

    pub fn take_requests_in_order(&self) -> Vec<String> {
        let mut requests = std::mem::take(&mut self.state.lock().unwrap().requests);
        requests.retain(|request| !is_browsers_own(request));
        requests
    }

    /// Without the browser's own looks for an update, which come when it likes.
    pub fn take_requests_of_the_page(&self) -> Vec<String> {
        let is_look = |request: &String| request.ends_with("-sw.js") || request.ends_with("/service-worker.js");
        self.take_requests().into_iter().filter(|request| !is_look(request)).collect()
    }

    /// The names of the models that were asked for since the last call, up to their first dash.
    pub fn take_model_requests(&self) -> Vec<String> {
        let name =
            |request: &String| Some(request.strip_suffix(MODEL)?.rsplit('/').next()?.split('-').next()?.to_owned());
        let mut names: Vec<String> = self.take_requests().iter().filter_map(name).collect();
        names.dedup();
        names
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

impl State {
    fn file(&self, path: &str) -> PathBuf {
        let first = path.strip_prefix("charts/").filter(|_| self.has_first_charts).map(|name| match name {
            "catalogue.json" => in_repository("tests/version-1/catalogue.json"),
            _ => in_repository("tests/version-1/library").join(name),
        });
        first.filter(|file| file.is_file()).unwrap_or_else(|| self.folder.join(path))
    }

    fn serve(&mut self, request: Request) {
        let address = request.url().split('?').next().unwrap_or_default().to_owned();
        let in_site = address.strip_prefix(SITE).or(address.strip_prefix(INSECURE_SITE));
        let Some(path) = in_site.or(address.strip_prefix(SHOP)) else {
            return send(request, Response::empty(404).boxed());
        };
        let path = if path.is_empty() { "index.html" } else { path };
        let body = match self.overrides.iter().find(|(part, _)| address.contains(*part)).map(|(_, instead)| instead) {
            Some(Instead::Stall) => return self.stalled.push(request),
            Some(Instead::Break) => {
                let mut writer = request.into_writer();
                return drop(writer.write_all(BROKEN_RESPONSE).and_then(|()| writer.flush()));
            }
            Some(Instead::Redirect(to)) => {
                return send(request, Response::empty(302).with_header(header("Location", to)).boxed());
            }
            Some(Instead::Status(status)) => return send(request, Response::empty(*status).boxed()),
            Some(Instead::Bytes(bytes)) => Some(bytes.clone()),
            None if in_site.is_some() => fs::read(self.file(path)).ok(),
            None => fs::read_to_string(in_repository("examples/vendor-site").join(path))
                .ok()
                .map(|text| text.replace("http://localhost:8080/", SITE).into()),
        };
        let response = body.map_or(Response::empty(404).boxed(), |body| Response::from_data(body).boxed());
        let mut response = response.with_header(header("Content-Type", media_type(path)));
        if !self.has_no_policy {
            response.add_header(policy(in_site.is_some() && path != DRIVER));
        }
        send(request, response);
    }
}

/// HTTP/1.0 ends the connection. In a burst, tiny_http leaves new connections waiting until older ones end.
fn send(request: Request, response: ResponseBox) {
    let mut writer = request.into_writer();
    thread::spawn(move || {
        response.raw_print(&mut writer, HTTPVersion(1, 0), &[], false, None).and_then(|()| writer.flush())
    });
}

const BROKEN_RESPONSE: &[u8] = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\nbroken\r\n";

/// Every test runs under the policies that the manual gives: the site's, then the vendor's.
fn policy(for_site: bool) -> Header {
    let manual = read("docs/embedding.md")
        .replace("https://help.example.com", "http://vendor.localhost")
        .replace("https://www.example.com", SHOP.trim_end_matches('/'));
    manual
        .lines()
        .filter(|line| line.starts_with("Content-Security-Policy:"))
        .nth(usize::from(!for_site))
        .unwrap()
        .parse()
        .unwrap()
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        Some("webm") => "video/webm",
        _ => "application/octet-stream",
    }
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).unwrap()
}

/// Chromium calls its maker and its start page whatever its flags say.
fn is_browsers_own(request: &str) -> bool {
    [".google.com", ".googleapis.com", ".gstatic.com", "start.duckduckgo.com"]
        .iter()
        .any(|domain| request.contains(domain))
}

/// The names of the parts of a model in `dist/`, in the order of their download. `model` is its key in the manifest.
pub fn parts_of(model: &str) -> Vec<String> {
    let manifest: serde_json::Value = serde_json::from_str(&read("dist/models/manifest.json")).unwrap();
    let parts = manifest[model]["files"].as_array().unwrap().iter().flat_map(|file| file["parts"].as_array().unwrap());
    parts.map(|part| part["url"].as_str().unwrap().to_owned()).collect()
}
