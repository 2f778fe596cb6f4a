//! Examples in owners' words. Each line carries its own question, so it needs no chart. `models/README.md` has the forms.

use std::collections::BTreeMap;

use faultfinder_engine::{
    ModelError,
    chart::{Branch, Extras, Kind, Node},
};
use serde::{Deserialize, de::DeserializeOwned};

/// One line in this many is kept out of training, to calibrate and to measure on.
const HELD_OUT_EVERY: usize = 16;

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a line with \"answers\", \"settles\" or \"covers\" and their fields"
)]
pub enum OwnerLine {
    /// Replies to a question, by the option that they mean. Those in `open` mean none.
    Answers { question: String, statement: Option<String>, answers: BTreeMap<String, Vec<String>>, open: Vec<String> },
    /// What a message makes true or false, and what it leaves open.
    Message { question: Option<String>, message: String, settles: BTreeMap<String, bool>, open: Vec<String> },
    /// First messages that a guide is for, and ones that only resemble those.
    Guide { guide: String, covers: Vec<String>, beside: Vec<String> },
}

/// The lines of a JSON lines file. `file` names it in errors.
pub fn read_lines<T: DeserializeOwned>(file: &str, source: &str) -> Result<Vec<T>, ModelError> {
    let lines = source.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    lines
        .map(|(line, at)| serde_json::from_str(line).map_err(|error| ModelError(format!("{file}:{at}: {error}"))))
        .collect()
}

/// Those to train on, and those to hold out.
pub(super) fn split<T>(all: impl IntoIterator<Item = T>) -> [Vec<T>; 2] {
    let mut parts = [Vec::new(), Vec::new()];
    all.into_iter().zip(1..).for_each(|(each, number)| parts[usize::from(number % HELD_OUT_EVERY == 0)].push(each));
    parts
}

/// A reply, and the index of the option that it means.
type Meant<'a> = (&'a str, Option<usize>);

impl OwnerLine {
    /// All that the line's owners type.
    pub(super) fn messages(&self) -> Vec<&String> {
        match self {
            Self::Answers { answers, open, .. } => answers.values().flatten().chain(open).collect(),
            Self::Message { message, .. } => vec![message],
            Self::Guide { covers, beside, .. } => covers.iter().chain(beside).collect(),
        }
    }

    /// The line's question as a node, and the replies to it.
    pub(super) fn replies(&self) -> Option<(Node, Vec<Meant<'_>>)> {
        let Self::Answers { question, statement, answers, open } = self else { return None };
        let (kind, branches) = match answers.keys().all(|label| label == "Yes" || label == "No") {
            true => (Kind::Question, Branch::yes_and_no(None, None)),
            false => (Kind::Choice, answers.keys().map(|label| Branch::new(label, None)).collect()),
        };
        let option = |label: &String| branches.iter().position(|branch| branch.label == *label);
        let labelled =
            answers.iter().flat_map(|(label, texts)| texts.iter().map(|text| (text.as_str(), option(label))));
        let replies = labelled.chain(open.iter().map(|text| (text.as_str(), None))).collect();
        let extras = Extras { statement: statement.clone(), ..Extras::default() };
        Some((Node { id: String::new(), kind, text: question.clone(), branches, extras }, replies))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_numbered_as_the_nodes_options_and_a_bad_line_is_named() {
        let line = r#"{"question": "On?", "answers": {"No": ["dark"], "Yes": ["lit"]}, "open": ["new"]}"#;
        let lines: Vec<OwnerLine> = read_lines("a.jsonl", line).unwrap();
        assert_eq!(lines[0].replies().unwrap().1, [("dark", Some(1)), ("lit", Some(0)), ("new", None)]);

        let error = read_lines::<OwnerLine>("a.jsonl", &format!("{line}\n\n{{\"guide\": 1}}")).err().unwrap();
        assert!(error.0.starts_with("a.jsonl:3: a line with"), "{error}");
    }
}
