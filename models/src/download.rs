//! Downloads one large file over a line that may stall, break or be refused for a while.

use std::{
    fs::File,
    io::{self, Seek, SeekFrom},
    thread,
    time::Duration,
};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use ureq::{
    Agent,
    http::{HeaderMap, StatusCode, header},
    tls::{RootCerts, TlsConfig},
};

/// It gives up after this many tries in a row that bring nothing.
const MOST_FAILURES: u32 = 5;
const LONGEST_PAUSE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy)]
pub struct Downloader {
    /// For an answer to begin, and as long again for its body. The rest of the file is then asked for anew.
    pub time_limit: Duration,
    /// After the first failure. It doubles with each further one.
    pub pause: Duration,
    /// Whether it shows no progress.
    pub is_quiet: bool,
}

enum Failure {
    /// With the pause that the server asks for.
    Passing(anyhow::Error, Option<Duration>),
    Final(anyhow::Error),
}

impl Default for Downloader {
    fn default() -> Self {
        Self { time_limit: Duration::from_secs(60), pause: Duration::from_secs(1), is_quiet: false }
    }
}

impl Downloader {
    /// Appends what `file` still lacks.
    pub fn complete(mut self, file: &mut File, url: &str) -> Result<()> {
        let style = ProgressStyle::with_template("{bar:40} {bytes} of {total_bytes}, {eta} left")?;
        let progress = if self.is_quiet { ProgressBar::hidden() } else { ProgressBar::no_length().with_style(style) };
        self.say(&format!("Downloading {url}"), &progress);
        let mut failures = 0;
        loop {
            let had = file.seek(SeekFrom::End(0))?;
            let (cause, asked_pause) = match self.fetch_rest(file, had, url, &progress) {
                Ok(()) => break,
                Err(Failure::Final(cause)) => return Err(cause),
                Err(Failure::Passing(cause, pause)) => (cause, pause),
            };
            if file.stream_position()? > had {
                failures = 0;
                continue;
            }
            failures += 1;
            if failures == MOST_FAILURES {
                return Err(cause.context(format!("{MOST_FAILURES} tries in a row failed")));
            }
            let pause = asked_pause.unwrap_or(self.pause * (1 << (failures - 1))).min(LONGEST_PAUSE);
            self.say(&format!("{cause}; trying again in {} s", pause.as_secs()), &progress);
            thread::sleep(pause);
        }
        progress.finish_and_clear();
        Ok(())
    }

    fn fetch_rest(&mut self, file: &mut File, had: u64, url: &str, progress: &ProgressBar) -> Result<(), Failure> {
        let request = self.agent().get(url).header(header::RANGE, format!("bytes={had}-"));
        let response = request.header(header::ACCEPT_ENCODING, "identity").call().map_err(|error| match error {
            // A machine without a network shouldn't keep its user waiting.
            ureq::Error::Timeout(_) => Failure::Passing(error.into(), None),
            ureq::Error::Io(ref cause) if had > 0 || was_connected(cause) => Failure::Passing(error.into(), None),
            _ => Failure::Final(error.into()),
        })?;
        let refusal = anyhow!("the server answered {}", response.status());
        let start = match response.status() {
            StatusCode::RANGE_NOT_SATISFIABLE => return Ok(()),
            StatusCode::PARTIAL_CONTENT => had,
            // This server starts over each time, so the whole file must fit into one try.
            StatusCode::OK => {
                self.time_limit *= 2;
                0
            }
            status if status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() => {
                return Err(Failure::Passing(refusal, retry_after(response.headers())));
            }
            _ => return Err(Failure::Final(refusal)),
        };
        file.set_len(start).and_then(|()| file.seek(SeekFrom::End(0))).map_err(|error| Failure::Final(error.into()))?;
        progress.set_length(start + response.body().content_length().unwrap_or_default());
        progress.set_position(start);
        let copied = io::copy(&mut progress.wrap_read(response.into_body().into_reader()), file);
        copied.map(drop).map_err(|error| Failure::Passing(error.into(), None))
    }

    fn agent(&self) -> Agent {
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .http_status_as_error(false)
            .timeout_connect(Some(self.time_limit))
            .timeout_recv_response(Some(self.time_limit))
            .timeout_recv_body(Some(self.time_limit));
        config.build().new_agent()
    }

    fn say(&self, text: &str, progress: &ProgressBar) {
        if !self.is_quiet {
            progress.suspend(|| eprintln!("{text}"));
        }
    }
}

fn was_connected(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::ConnectionReset | io::ErrorKind::UnexpectedEof)
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    headers.get(header::RETRY_AFTER)?.to_str().ok()?.parse().ok().map(Duration::from_secs)
}

#[cfg(test)]
pub mod tests {
    use std::{
        io::{BufRead, BufReader, Read, Write},
        net::TcpListener,
        sync::mpsc,
    };

    use super::*;

    pub const IMPATIENT: Downloader =
        Downloader { time_limit: Duration::from_secs(1), pause: Duration::ZERO, is_quiet: true };
    /// After a response that ends so, the connection stays open and silent.
    const STALL: &str = "…";

    /// A server on loopback that gives these responses in turn, and then the last one again. It tells each range asked for.
    pub fn hub(responses: &[&str]) -> (String, mpsc::Receiver<String>) {
        let (listener, (sender, ranges)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
        let address = format!("http://{}", listener.local_addr().unwrap());
        let responses = Vec::from_iter(responses.iter().map(|each| each.replace('|', "\r\n")));
        thread::spawn(move || {
            let mut stalled = Vec::new();
            for response in responses.iter().chain(responses.last().into_iter().cycle()) {
                let (mut stream, _) = listener.accept().unwrap();
                for line in BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()) {
                    line.strip_prefix("range: bytes=").inspect(|&range| drop(sender.send(range.to_owned())));
                }
                stream.write_all(response.trim_end_matches(STALL).as_bytes()).unwrap();
                stalled.extend(response.ends_with(STALL).then_some(stream));
            }
        });
        (address, ranges)
    }

    /// What the file holds in the end, and the ranges that were asked for.
    fn download(responses: &[&str]) -> (Result<String>, String) {
        let ((url, ranges), mut file, mut text) = (hub(responses), tempfile::tempfile().unwrap(), String::new());
        let result = IMPATIENT.complete(&mut file, &url);
        file.rewind().and_then(|()| file.read_to_string(&mut text)).unwrap();
        (result.map(|()| text), Vec::from_iter(ranges.try_iter()).join(" "))
    }

    #[test]
    fn it_goes_on_after_a_refusal_a_break_and_a_stall() {
        let (text, ranges) = download(&[
            "HTTP/1.1 429 Too Many Requests|Retry-After: 0|Content-Length: 0||",
            "HTTP/1.1 206 Partial Content|Content-Length: 6||ab",
            "HTTP/1.1 503 Service Unavailable|Content-Length: 0||",
            "HTTP/1.1 206 Partial Content|Content-Length: 4||cd…",
            "…",
            "HTTP/1.1 206 Partial Content|Content-Length: 2||ef",
        ]);
        assert_eq!((&*text.unwrap(), &*ranges), ("abcdef", "0- 0- 2- 2- 4- 4-"));
    }

    #[test]
    fn a_server_that_knows_no_ranges_gives_the_file_once() {
        let responses = ["HTTP/1.1 200 OK|Content-Length: 4||ab", "HTTP/1.1 200 OK|Content-Length: 4||abcd"];
        assert_eq!(download(&responses).0.unwrap(), "abcd");
    }

    #[test]
    fn it_gives_up_at_once_on_a_missing_file_and_after_five_tries_on_a_busy_server() {
        for (status, tries) in [("404 Not Found", 1), ("429 Too Many Requests", 5)] {
            let (result, ranges) = download(&[&format!("HTTP/1.1 {status}|Content-Length: 0||")]);
            assert!(format!("{:#}", result.unwrap_err()).contains(status));
            assert_eq!(ranges.split(' ').count(), tries);
        }
    }
}
