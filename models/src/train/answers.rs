//! SA-FloNet's fine-tuning set: questions and answers from Circa and from FloDial's training dialogs.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use faultfinder_engine::{
    ModelError,
    interpret::english::{
        shape,
        words::{Words, sentences},
    },
};

/// Circa is small talk. A question with one of these words is FloDial's.
const MACHINES: &str = "laptop laptops computer engine brake brakes battery starter fuse fuses radiator coolant \
    antifreeze lcd bios fan adapter led volts voltage alternator ignition spark pedal wheel wheels screen display \
    thermostat disk ram cpu windows pump hose belt terminals cylinder fluid solenoid inverter vehicle boot leak \
    headlights circuit wire connector cable drive car";

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    sentence1: String,
    sentence2: String,
    label: Label,
}

/// In the order of the NLI model's outputs.
#[derive(Debug, Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Label {
    Contradiction,
    Entailment,
    Neutral,
}

impl Label {
    pub fn of(holds: bool) -> Self {
        if holds { Self::Entailment } else { Self::Contradiction }
    }
}

pub struct Answered {
    pub(super) question: String,
    pub(super) answer: String,
    pub(super) label: Label,
    pub(super) troubleshoots: bool,
}

/// The file's distinct rows, without those whose label is plainly wrong. `file` names it in errors.
pub fn read_answers(file: &str, source: &str) -> Result<Vec<Answered>, ModelError> {
    let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').from_reader(source.as_bytes());
    let rows: BTreeSet<Row> =
        reader.deserialize().collect::<Result<_, _>>().map_err(|error| ModelError(format!("{file}: {error}")))?;
    let answered = rows.into_iter().filter(|row| row.sentence1.contains('?')).map(|row| Answered {
        troubleshoots: Words::of(&row.sentence1).any_in(MACHINES),
        question: row.sentence1,
        answer: row.sentence2.trim().to_owned(),
        label: row.label,
    });
    let mut answered: Vec<Answered> = answered.collect();

    // A chart that has a question's branches the wrong way round mislabels all of its answers.
    let mut agreement: BTreeMap<String, i32> = BTreeMap::new();
    for row in &answered {
        *agreement.entry(row.question.clone()).or_default() += row.agreement();
    }
    answered.retain(|row| {
        let holds_back = sentences(&row.answer).any(shape::is_question) || shape::sounds_unsure(&row.answer);
        row.agreement() >= 0 && agreement[&row.question] >= 0 && holds_back == (row.label == Label::Neutral)
    });
    match answered.is_empty() {
        true => Err(ModelError(format!("{file} has no usable rows under the headings sentence1, sentence2 and label"))),
        false => Ok(answered),
    }
}

impl Answered {
    fn agreement(&self) -> i32 {
        shape::leading_answer(&self.answer).map_or(0, |yes| if Label::of(yes) == self.label { 1 } else { -1 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADINGS: &str = "index\tsentence1\tsentence2\tlabel\n";

    #[test]
    fn repeats_and_inverted_questions_are_dropped() {
        let rows = "0\tIs the fan on?\tIt hums.\tentailment\n1\tIs the fan on?\tIt hums.\tentailment\n\
            2\tIs it dirty?\tYes, very.\tcontradiction\n3\tIs it dirty?\tFilthy.\tcontradiction\n\
            4\tHungry?\t\"What is \"\"brunch\"\"?\"\tneutral\n5\tHungry?\tStarving.\tneutral\n";
        let kept = read_answers("a.tsv", &format!("{HEADINGS}{rows}")).unwrap();
        let kept: Vec<_> = kept.iter().map(|row| (row.answer.as_str(), row.troubleshoots)).collect();
        assert_eq!(kept, [("What is \"brunch\"?", false), ("It hums.", true)]);
    }

    #[test]
    fn a_bad_row_is_named_by_its_line() {
        let error = read_answers("a.tsv", &format!("{HEADINGS}0\tOn?\tYes\tperhaps\n")).err().unwrap().0;
        assert!(error.starts_with("a.tsv: ") && error.contains("line: 2") && error.contains("perhaps"), "{error}");
        assert!(read_answers("a.tsv", "").err().unwrap().0.contains("no usable rows"));
    }
}
