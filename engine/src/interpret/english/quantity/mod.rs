//! Comparing the numbers and codes in a message with those in a node's options, which no model does reliably.

mod amounts;
mod codes;
mod comparison;
mod conditions;
mod decimal;
mod differences;
mod doubts;
mod numbers;
mod questions;
mod span;
mod spelling;
mod stance;
mod stated;
#[cfg(test)]
mod tests;
mod tokens;
mod units;

use super::words::Words;
use amounts::Amount;
use codes::Codes;
pub use comparison::Comparison;
use conditions::Conditions;
use stance::{Stance, corrects};
pub use stated::{Stated, is_only_a_value, restated};
use std::ops::Range;
use tokens::Tokens;

const NO: usize = 1;
const OTHER: &str = "other|otherwise|else|another|different";
const NORMAL: &str = "normal in within range spec ok okay fine good";
/// Labels with these are for users who have no value to give.
const VALUELESS: &str = "know sure unsure unknown tell measure meter multimeter none nothing";

/// How a message fits a [`Scale`]. Options are numbered as their labels were given.
#[derive(Debug, Clone, PartialEq)]
pub enum Fit {
    Option(usize),
    /// The options that may be meant, in order. There is just one if the message may also mean none.
    Several(Vec<usize>),
    /// The value fits no option, or can't be compared with them.
    Nothing,
}

/// The options of a node, as far as numbers or codes tell them apart.
#[derive(Debug, Clone)]
pub struct Scale {
    kind: Kind,
    /// The options that hold a condition or a code.
    options: Vec<usize>,
    rest: Rest,
    yes_no: bool,
}

#[derive(Debug, Clone)]
enum Kind {
    Conditions(Conditions),
    Codes(Codes),
}

/// What takes the values that fit no condition.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Rest {
    Option(usize),
    Nothing,
    /// Perhaps an option that is put in words, such as "Rapid clicking".
    Unknown,
}

/// A value or code in a message, with the options that it touches.
struct Mention {
    options: Vec<usize>,
    /// It reaches beyond those options.
    spills: bool,
    stance: Stance,
    place: Range<usize>,
}

impl Scale {
    /// For a choice. `None` if the labels hold no numeric conditions or codes.
    pub fn of_choice(question: &str, labels: &[&str]) -> Option<Self> {
        let question = Tokens::of(question);
        let tokens: Vec<Tokens> = labels.iter().map(|label| Tokens::of(label)).collect();
        let codes = Codes::of_choice(&question, &tokens).map(Kind::Codes);
        let kind = codes.or_else(|| Conditions::of_choice(&question, &tokens).map(Kind::Conditions))?;
        let (options, mut worded): (Vec<_>, Vec<_>) = (0..labels.len()).partition(|&option| kind.holds(option));
        let words = |option: usize| Words::of(labels[option]);
        let valueless = |words: Words| words.any_in(VALUELESS) || words.starts_with("no error|code|codes");
        let is_other = |words: Words| words.contains(OTHER) || words.starts_with("none of");
        worded.retain(|&option| is_other(words(option)) || !valueless(words(option)));
        let rest = match worded[..] {
            [] => Rest::Nothing,
            [option] if is_other(words(option)) || words(option).all_in(NORMAL) => Rest::Option(option),
            _ => Rest::Unknown,
        };
        // A lone number among worded labels is only part of a description.
        let needed = if matches!((&kind, rest), (Kind::Codes(_), _) | (_, Rest::Option(_))) { 1 } else { 2 };
        (options.len() >= needed).then_some(Self { kind, options, rest, yes_no: false })
    }

    /// For a yes/no question that holds one condition. Option 0 is yes, 1 is no.
    pub fn of_question(question: &str) -> Option<Self> {
        let asking = questions::asking_sentence(question)?;
        let conditions = || Conditions::of_question(&Tokens::of(question), &asking).map(Kind::Conditions);
        let kind = Codes::of_question(&asking).map(Kind::Codes).or_else(conditions)?;
        let (options, rest) = if kind.holds(NO) { (vec![0, NO], Rest::Nothing) } else { (vec![0], Rest::Option(NO)) };
        Some(Self { kind, options, rest, yes_no: true })
    }

    pub fn has_codes(&self) -> bool {
        matches!(self.kind, Kind::Codes(_))
    }

    /// `condition` is the question or the label that the message was read by.
    pub fn compare(&self, message: &str, condition: &str) -> Option<Comparison> {
        let Kind::Conditions(conditions) = &self.kind else { return None };
        Comparison::of(message, condition, conditions.unit.as_ref())
    }

    /// `None` if the message states no relevant value, so that the language model decides.
    ///
    /// With `asked`, the message replies to this question and a bare number counts. Otherwise it was said earlier,
    /// and only a value with a unit of the right dimension, or a code, counts.
    pub fn read(&self, message: &str, asked: bool) -> Option<Fit> {
        let (mentions, doubtful) = self.mentions(&Tokens::of(message), asked);
        let denies_yes = |mention: &Mention| mention.stance == Stance::Denied && mention.options == [0];
        let denied = self.yes_no && self.kind.is_one_code() && matches!(&mentions[..], [only] if denies_yes(only));
        match weighed(mentions) {
            Some(mentions) => self.fit(&mentions),
            None if !doubtful.is_empty() => Some(Fit::Nothing),
            None => denied.then_some(Fit::Option(NO)),
        }
    }

    /// The numeric values that [`Self::read`] weighs, in order. A scale of codes has none.
    pub fn values(&self, message: &str, asked: bool) -> Vec<Stated> {
        if self.has_codes() {
            return Vec::new();
        }
        let message = Tokens::of(message);
        let (mentions, doubtful) = self.mentions(&message, asked);
        let places = weighed(mentions).map_or(doubtful, |all| all.into_iter().map(|mention| mention.place).collect());
        let amounts = Amount::all_in(&message);
        places.iter().map(|place| Stated::at(&message, &amounts, place)).collect()
    }

    /// The mentions that the writer did not take back, and the places of values that can't be compared.
    fn mentions(&self, message: &Tokens, asked: bool) -> (Vec<Mention>, Vec<Range<usize>>) {
        let (found, doubtful) = match &self.kind {
            Kind::Conditions(conditions) => conditions.mentions(message, asked),
            Kind::Codes(codes) => (codes.mentions(message, asked), Vec::new()),
        };
        let mut mentions: Vec<Mention> = Vec::new();
        for mention in found {
            mentions.pop_if(|last| corrects(message, last.place.end..mention.place.start));
            mentions.push(mention);
        }
        // In "12 V, sorry, 12 A" the value that is left can't be compared.
        mentions.retain(|mention| !doubtful.iter().any(|place| corrects(message, mention.place.end..place.start)));
        (mentions, doubtful)
    }

    fn fit(&self, mentions: &[Mention]) -> Option<Fit> {
        let mut options: Vec<usize> = mentions.iter().flat_map(|mention| mention.options.clone()).collect();
        let mut spills = mentions.iter().any(|mention| mention.spills);
        if let (true, Rest::Option(rest)) = (spills, self.rest) {
            options.push(rest);
            spills = false;
        }
        // Each once and in order. A sort would add its code to the page's first download.
        let last = options.iter().copied().max().unwrap_or(0);
        let options: Vec<usize> = (0..=last).filter(|option| options.contains(option)).collect();
        match options[..] {
            [] => (self.rest != Rest::Unknown).then_some(Fit::Nothing),
            [option] if !spills => Some(Fit::Option(option)),
            _ => Some(Fit::Several(options)),
        }
    }

    /// Pairs of options that some value fits both of.
    #[cfg_attr(not(feature = "author"), allow(dead_code, reason = "only `check` asks"))]
    pub fn overlaps(&self) -> Vec<[usize; 2]> {
        let pairs = self.options.iter().flat_map(|&one| self.options.iter().map(move |&other| [one, other]));
        let overlap = |one, other| match &self.kind {
            Kind::Conditions(conditions) => conditions.overlap(one, other),
            Kind::Codes(codes) => codes.overlap(one, other),
        };
        pairs.filter(|&[one, other]| one < other && overlap(one, other)).collect()
    }
}

/// `None` unless one is stated. An unclear mention decides nothing, but it can contradict a stated one.
fn weighed(mut mentions: Vec<Mention>) -> Option<Vec<Mention>> {
    mentions.retain(|mention| mention.stance != Stance::Denied);
    mentions.iter().any(|mention| mention.stance == Stance::Stated).then_some(mentions)
}

impl Kind {
    fn holds(&self, option: usize) -> bool {
        match self {
            Self::Conditions(conditions) => conditions.holds(option),
            Self::Codes(codes) => codes.holds(option),
        }
    }

    /// Denying one code of "E1 to E4" leaves the others open.
    fn is_one_code(&self) -> bool {
        matches!(self, Self::Codes(codes) if codes.is_single())
    }
}
