//! Reads a request's address, and answers it.

use std::{
    io::{Cursor, Write},
    sync::Arc,
};

use percent_encoding::percent_decode_str;
use tiny_http::{HTTPVersion, Header, Method, Request, Response};

use super::page::INDEX;

/// Within the site. `None` if it might lead out of it, or to a hidden file.
pub fn address_of(request: &Request) -> Option<String> {
    within_site(request.url())
}

fn within_site(url: &str) -> Option<String> {
    let path = percent_decode_str(url.split('?').next()?).decode_utf8().ok()?;
    let path = path.trim_start_matches('/');
    let is_plain = !path.contains(['\\', ':']) && !path.split('/').any(|part| part.starts_with('.'));
    is_plain.then(|| if path.is_empty() { INDEX } else { path }.to_owned())
}

pub fn respond(request: Request, address: &str, bytes: Option<Arc<[u8]>>) {
    let header = |name: &str, value: &str| Header::from_bytes(name, value).expect("both are ASCII");
    let kind = mime_guess::from_path(address).first_or_octet_stream();
    let headers = vec![header("Content-Type", kind.as_ref()), header("Cache-Control", "no-cache")];
    let response = match bytes.map(|bytes| (bytes.len(), Cursor::new(bytes))) {
        Some((length, body)) => Response::new(200.into(), headers, body, Some(length), None).boxed(),
        None => Response::empty(404).boxed(),
    };
    let (is_head, mut writer) = (*request.method() == Method::Head, request.into_writer());
    // HTTP/1.0 ends the connection. In a burst, tiny_http leaves new connections waiting until older ones end.
    let sent = response.raw_print(&mut writer, HTTPVersion(1, 0), &[], is_head, None);
    // A browser that has gone away is no fault of ours.
    drop(sent.and_then(|()| writer.flush()));
}

#[cfg(test)]
mod tests {
    use super::within_site;

    #[test]
    fn no_address_leads_out_of_the_site() {
        assert_eq!(within_site("/?chart=a").unwrap(), "index.html");
        assert_eq!(within_site("//charts/a%20b.json").unwrap(), "charts/a b.json");
        for url in ["/../a", "/charts/%2e%2e/%2E./a", "/.git/config", "/..%5Ca", "/C:/a", "/%ff"] {
            assert_eq!(within_site(url), None, "{url}");
        }
    }
}
