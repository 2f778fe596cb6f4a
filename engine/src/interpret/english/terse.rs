//! Makes a diagram's terse labels into prompts. It only adds small words and marks, and leaves a label alone in doubt.

use std::collections::HashSet;

use super::{
    advice::{SMALL_WORDS, instructs},
    statement::{self, AUXILIARIES, is_predicate},
    words::{Words, is_in},
};

/// Verbs whose object is a thing that takes "the".
const ON_A_THING: &str = "check clean inspect reboot replace reseat restart tighten unplug";
/// "Fan stopped" tells what happened, and "Is the fan stopped" would ask something else.
const NO_STATES: &str = "a an now still over above below under near within at very too more less \
    started stopped worked failed changed happened helped appeared returned passed crashed";
const CONDITIONS: &str = "if still not no fail fails failed failure persists unless when error doesnt didnt wont";
const NO_SUBJECT: &str = "troubleshooting troubleshoot decision tree flow flowchart chart diagram quick diagnostics diagnostic diagnosis \
    guide start begin here issue issues problem problems overview process procedure the a of something is broken wrong what";

pub struct Expander {
    /// Words that the diagram capitalizes in mid-sentence, and so are names.
    names: HashSet<String>,
}

impl Expander {
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let in_sentence_case =
            texts.filter(|text| text.split_whitespace().skip(1).any(|word| word.starts_with(char::is_lowercase)));
        let later_words =
            in_sentence_case.flat_map(|text| text.lines().flat_map(|line| line.split_whitespace().skip(1)));
        let names = later_words
            .map(|word| word.trim_end_matches(|mark: char| !mark.is_alphanumeric()))
            .filter(|word| is_capitalized(word));
        Self { names: names.map(str::to_owned).collect() }
    }

    /// "LED on?" becomes "Is the LED on?", if its answers are yes and no.
    pub fn question(&self, label: &str, is_polar: bool) -> String {
        let text = one_line(label);
        if instructs(&text) && !text.contains('?') {
            return self.advice(label);
        }
        let words: Vec<&str> = text.trim_end_matches(['?', ' ']).split(' ').collect();
        match self.in_full(&words).filter(|_| is_polar) {
            Some(question) => question,
            None if text.ends_with(char::is_alphanumeric) && !text.contains('?') => format!("{text}?"),
            None => text,
        }
    }

    fn in_full(&self, words: &[&str]) -> Option<String> {
        let last = words.last()?.to_lowercase();
        let has_particle =
            words.len() > 2 && is_in("in out on off up", &last) && words[words.len() - 2].ends_with("ed");
        let (subject, predicate) = words.split_at(words.len() - 1 - usize::from(has_particle));
        let thing = self.thing(subject.strip_suffix(&["is"]).or(subject.strip_suffix(&["are"])).unwrap_or(subject))?;
        let predicate = predicate.join(" ").to_lowercase();
        match last.strip_suffix('s').filter(|&verb| is_verb(verb)) {
            Some(verb) => Some(format!("Does {thing} {verb}?")),
            None if !is_predicate(&last) || is_in(NO_STATES, &last) => None,
            None => Some(format!("{} {thing} {predicate}?", if is_plural(&thing) { "Are" } else { "Is" })),
        }
    }

    /// "Check fuse" becomes "Check the fuse."
    pub fn advice(&self, label: &str) -> String {
        let mut text = String::new();
        for line in label.lines() {
            let last = text.rsplit(' ').next().unwrap_or_default();
            // A line that may begin a new point keeps its break.
            let is_unfinished = is_in(SMALL_WORDS, last) || last.ends_with([',', ';', ':', '/', '-']);
            let is_under_heading = text.split(' ').count() <= 2 && line.contains(',');
            let is_new = !line.starts_with(|first: char| first.is_lowercase() || first == '(')
                || instructs(line)
                || is_under_heading;
            let runs_on = is_unfinished || !is_new;
            text.extend([
                if text.is_empty() {
                    ""
                } else if runs_on {
                    " "
                } else {
                    "\n"
                },
                line,
            ]);
        }
        let words: Vec<&str> = text.split(' ').collect();
        if let Some(thing) = self.thing(&words[1..]).filter(|_| is_in(ON_A_THING, &words[0].to_lowercase())) {
            text = format!("{} {thing}", words[0]);
        }
        // After an address or a command, a full stop would look like part of it.
        let last = text.split_whitespace().last().unwrap_or_default();
        if !text.contains('\n')
            && last.ends_with(|end: char| end.is_alphanumeric() || end == ')')
            && !last.contains(['/', ':', '.', '_', '='])
        {
            text + "."
        } else {
            text
        }
    }

    /// A few plain nouns, with their article.
    fn thing(&self, words: &[&str]) -> Option<String> {
        let is_noun = |word: &&str| {
            let lower = word.to_lowercase();
            let is_other =
                is_in(SMALL_WORDS, &lower) || is_in(AUXILIARIES, &lower) || lower.ends_with("ly") && lower != "supply";
            word.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '-') && !word.is_empty() && !is_other
        };
        // A plural before another word is more likely a verb, as in "Light turns on".
        let (_, before_last) = words.split_last().filter(|_| words.len() <= 3 && words.iter().all(is_noun))?;
        let has_verb = before_last.iter().any(|word| is_plural(word))
            || words.iter().enumerate().any(|(at, word)| is_verb(word) && (at > 0 || word.ends_with('s')));
        let article = if self.names.contains(words[0]) && words.len() == 1 { "" } else { "the " };
        (!has_verb).then(|| {
            article.to_owned() + &words.iter().map(|word| self.in_mid_sentence(word)).collect::<Vec<_>>().join(" ")
        })
    }

    fn in_mid_sentence(&self, word: &str) -> String {
        if is_capitalized(word) && !self.names.contains(word) { word.to_lowercase() } else { word.to_owned() }
    }
}

fn is_verb(word: &str) -> bool {
    let word = word.to_lowercase();
    statement::is_verb(word.strip_suffix('s').unwrap_or(&word)) && !is_in("light lights display displays", &word)
        || word.ends_with("ed") && word != "led"
}

fn is_capitalized(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.len() > 1 && word.chars().skip(1).all(char::is_lowercase)
}

fn is_plural(text: &str) -> bool {
    text.ends_with('s') && !["ss", "us", "is", "gas", "lens"].iter().any(|ending| text.ends_with(ending))
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn is_condition(label: &str) -> bool {
    Words::of(label).any_in(CONDITIONS)
}

pub fn warns(note: &str) -> bool {
    note.contains('⚠') || Words::of(note).any_in("warning caution danger")
}

/// Whether a box reads like "Note: …".
pub fn is_a_comment(text: &str) -> bool {
    Words::of(text).starts_with("note|notes|tip|legend|warning|caution") && text.contains(':')
}

pub fn is_end_word(text: &str) -> bool {
    !Words::of(text).is_empty() && Words::of(text).all_in("end stop finish exit the")
}

pub fn only_marks_the_start(text: &str) -> bool {
    !Words::of(text).is_empty() && Words::of(text).all_in("start begin here")
}

pub fn is_start_word(text: &str) -> bool {
    let words = Words::of(text);
    words.starts_with("start|begin") && (!is_specific(text) || text.contains(':'))
}

/// Whether a title says more than "Troubleshooting flowchart".
pub fn is_specific(title: &str) -> bool {
    !Words::of(title).all_in(NO_SUBJECT)
}
