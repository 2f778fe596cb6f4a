//! Stock phrases. Each counts only as a whole message, since a rule can be certain of nothing less.

use super::{
    shape::{FILLERS, NO, YES, leading_answer},
    words::{Words, is_in},
};

const POLITE: &str = "please thanks thank you";
const THANKS: &str = "thanks thank thx ty cheers bye goodbye";
const GREETINGS: &str = "hi hello hey morning afternoon evening help";
/// These may stand beside thanks or a greeting.
const COURTEOUS: &str = "good there you so very much a lot ok okay alright great cool please me";
const ORDINALS: [&str; 6] = ["first|1st", "second|2nd", "third|3rd", "fourth|4th", "fifth|5th", "sixth|6th"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stock {
    Yes,
    No,
    /// It accepts a proposal or reports a step as done, but is no yes to a question.
    Okay,
    Done,
    Unsure,
    NoneOfThem,
    /// "Sorry, I meant no."
    Meant(bool),
    Back,
    Thanks,
    Greeting,
}

/// Patterns as [`Words::is`] takes them, with a comma between two.
const PHRASES: [(Stock, &str); 9] = [
    (Stock::Yes, "thats|that right|correct, that is right|correct, exactly"),
    (Stock::No, "no, not really|yet, not at all, dont think|believe so, i dont think|believe so"),
    (Stock::Okay, "k|kk|alright, lets try it|that, go ahead, sounds good"),
    (Stock::Done, "done|finished, all done, did it|that"),
    (Stock::Unsure, "dunno|idk|unsure, no idea|clue, not sure, im not sure, dont know, i dont know, i cant tell"),
    (Stock::NoneOfThem, "neither|none, neither one, none|neither of those|these|them, something else"),
    (Stock::Meant(true), "i meant yes, i meant to say yes"),
    (Stock::Meant(false), "i meant no, i meant to say no"),
    (Stock::Back, "back|undo, go back"),
];

impl Stock {
    pub fn of(text: &str) -> Option<Self> {
        let all = Words::of(text);
        let core = all.clone().without_leading(FILLERS).without_trailing(POLITE);
        let phrase = |words: &Words| {
            PHRASES
                .iter()
                .find(|(_, patterns)| patterns.split(", ").any(|each| words.is(each)))
                .map(|&(stock, _)| stock)
        };
        if text.contains('?') || all.is_empty() {
            return None;
        } else if let Some(stock) = phrase(&core) {
            return Some(stock);
        }
        let after_answer = core.without_leading(&[YES, NO].join(" "));
        match leading_answer(text).map(|yes| if yes { Self::Yes } else { Self::No }) {
            Some(answer) => (after_answer.is_empty() || phrase(&after_answer) == Some(answer)).then_some(answer),
            None if all.all_in("ok okay") => Some(Self::Okay),
            None if all.any_in(THANKS) && all.all_in(&[THANKS, COURTEOUS].join(" ")) => Some(Self::Thanks),
            None => (all.any_in(GREETINGS) && all.all_in(&[GREETINGS, COURTEOUS].join(" "))).then_some(Self::Greeting),
        }
    }
}

/// The index that "the second one" or "last" points to in a list of `count`.
pub fn position_among(text: &str, count: usize) -> Option<usize> {
    let words = Words::of(text).without_leading("its it is the");
    if !words.iter().skip(1).all(|word| is_in("one option please", word)) {
        return None;
    }
    let last = words.starts_with("last").then(|| count.checked_sub(1)).flatten();
    last.or(ORDINALS.iter().take(count).position(|ordinal| words.starts_with(ordinal)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stock_phrase_counts_as_a_whole_message() {
        for (text, stock) in [
            ("Yes.", Stock::Yes),
            ("yep, that's right", Stock::Yes),
            ("um, no thanks", Stock::No),
            ("yeah nah", Stock::No),
            ("dont think so", Stock::No),
            ("K", Stock::Okay),
            ("okay", Stock::Okay),
            ("ok done", Stock::Done),
            ("I don’t know", Stock::Unsure),
            ("none of those", Stock::NoneOfThem),
            ("sorry, I meant no", Stock::Meant(false)),
            ("go back please", Stock::Back),
            ("thank you so much!", Stock::Thanks),
            ("hello there", Stock::Greeting),
        ] {
            assert_eq!(Stock::of(text), Some(stock), "{text}");
        }
    }

    #[test]
    fn the_same_words_inside_a_sentence_count_for_nothing() {
        for text in
            ["none of the keys light up", "it won't go back in", "thanks for nothing", "no smoke", "yes?", "not done"]
        {
            assert_eq!(Stock::of(text), None, "{text}");
        }
    }

    #[test]
    fn ordinals_count_only_on_their_own() {
        assert_eq!(position_among("the second one", 3), Some(1));
        assert_eq!(position_among("last", 3), Some(2));
        assert_eq!(position_among("fourth", 3), None);
        assert_eq!(position_among("first thing in the morning", 3), None);
    }
}
