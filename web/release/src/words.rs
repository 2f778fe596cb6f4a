//! Words what is shown before the page's code has run, and what the embed script shows itself.

use std::collections::BTreeMap;

use faultfinder::internal::Messages;
use html_escape::{encode_double_quoted_attribute, encode_text};
use serde_json::json;

use crate::{EMBED_SCRIPT, Files, INDEX};

/// The page's own markup gets the site's name, and the first of the `languages`.
pub fn put_words_into_page(files: &mut Files, name: &str, languages: &[Messages]) {
    let first = languages.first().unwrap_or(Messages::english());
    let quoted = |key| encode_double_quoted_attribute(first.get(key)).into_owned();
    let text = |key| encode_text(first.get(key)).into_owned();
    let in_index = [
        ("<html lang=\"", "\"", first.language().to_owned()),
        ("data-words-loading=\"", "\"", quoted("page.loading")),
        ("data-words-failed=\"", "\"", quoted("page.failed")),
        ("data-words-reload=\"", "\"", quoted("page.reload")),
        ("data-words-retry=\"", "\"", quoted("button.try_again")),
        ("id=\"loading\">", "</", text("page.loading")),
        ("id=\"slow\">", "</", text("page.slow")),
        ("class=\"retry\" href=\"\">", "</", text("button.try_again")),
        ("name=\"description\" content=\"", "\"", quoted("page.description")),
        ("<title>", "</title>", encode_text(name).into_owned()),
        ("<noscript>", "</noscript>", text("page.needs_scripts")),
    ];
    for (before, after, words) in in_index {
        replace_between(files, INDEX, [before, after], &words);
    }
    let labels = |messages: &Messages| ["widget.open", "button.close"].map(|key| messages.get(key).to_owned());
    let mut launcher = BTreeMap::from_iter(languages.iter().skip(1).map(|each| (each.language(), labels(each))));
    // The empty tag stands for any other language.
    launcher.extend(
        [("", labels(first))].into_iter().chain((languages.len() > 1).then(|| (first.language(), labels(first)))),
    );
    replace_between(files, EMBED_SCRIPT, ["const WORDS = ", ";\n"], &json!(launcher).to_string());
}

/// The page may have come from another site, so what stands there now is unknown.
fn replace_between(files: &mut Files, address: &str, [before, after]: [&str; 2], words: &str) {
    let Some(text) = files.get(address).map(|bytes| String::from_utf8_lossy(bytes).into_owned()) else { return };
    if let Some((head, (_, tail))) =
        text.split_once(before).and_then(|(head, rest)| Some((head, rest.split_once(after)?)))
    {
        files.insert(address.to_owned(), [head, before, words, after, tail].concat().into_bytes().into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text_and_a_page_can_be_worded_again() {
        let banner = include_str!("../../../scripts/finish-page.sh").split("--banner:js='").nth(1).unwrap();
        let script = format!("{}\n", banner.split('\'').next().unwrap());
        let page = [(INDEX, include_str!("../../../index.html")), (EMBED_SCRIPT, &script)];
        let mut files = Files::from(page.map(|(name, text)| (name.to_owned(), text.as_bytes().into())));
        put_words_into_page(&mut files, "Other", &[Messages::shipped("fr").unwrap()]);
        put_words_into_page(&mut files, "</title>A & B", &[Messages::shipped("de").unwrap()]);
        let [index, script] = [INDEX, EMBED_SCRIPT].map(|name| String::from_utf8_lossy(&files[name]).into_owned());
        assert!(index.contains("<html lang=\"de\"") && index.contains("<title>&lt;/title&gt;A &amp; B</title>"));
        assert!(
            ["Loading", "didn't", "Reload", "Describe", "own device", "Try again", "If nothing"]
                .iter()
                .all(|english| !index.contains(english)),
            "{index}"
        );
        assert!(script.contains("Schließen") && !script.contains("Fermer") && !script.contains("Get help"));
    }
}
