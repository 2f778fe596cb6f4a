//! A typed message, and what its wording shows without any model.

use std::rc::Rc;

use super::words::{Words, is_in, sentences};
use crate::{ModelError, Models};

pub const MAX_CHARACTERS: usize = 2000;

const FILLERS: &str = "well um uh er oh ah hm hmm so and but actually unfortunately sadly honestly sorry wait ok okay";
const YES: &str = "yes yeah yea ya yep yup yeh y aye affirmative correct indeed absolutely definitely certainly sure";
const NO: &str = "no nope nah naw n negative";
const NEGATIONS: &str = "no not never nothing none neither nor nobody zero cannot unable \
    dont doesnt didnt isnt arent wasnt werent hasnt havent cant couldnt wont wouldnt aint";
const SUBJECTS: &str = "i|it|they|there|that|this|we|you|he|she";
const AUXILIARIES: &str = "is|are|was|were|am|do|does|did|has|have|can|could|will|would|should";
const QUESTION_WORDS: &str = "how|hows|what|whats|where|wheres|why|which|who|whos";
const THANKS: &str = "thanks thank thx ty cheers appreciate appreciated grateful bye goodbye";
const COURTESIES: &str = "hi hello hey good morning afternoon evening there thanks thank thx ty cheers you \
    so very much ok okay alright great cool got it please help me";
/// Words with which one can ask for help without saying what about.
const GENERIC: &str = "i im id me my you we it its that thats this these those them they one there the a an \
    is are be do does did dont can cant could would should will have has no not how what whats where wheres \
    which why if whether to for of by about at on out up and or so even exactly really please sorry ok okay \
    go check checking tell test know find look see mean means explain help sure idea clue determine figure \
    supposed like way best understand dunno idk unsure";
/// Common in other languages that share our alphabet, and rare in English.
const FOREIGN: &str = "el los las una que por mi muy pero está es le les une est pas je ne et mon ma du sur la \
    der das und ist nicht mein meine wird ich zu sehr não meu uma il non che è mio niet mijn het een heel \
    se si en de ça";
const ENGLISH: &str = "the a an is are it its i my and of to in on not does wont when";
const ORDINALS: [&str; 6] = ["first|1st", "second|2nd", "third|3rd", "fourth|4th", "fifth|5th", "sixth|6th"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unreadable {
    NoWords,
    TooLong,
    NotEnglish,
}

/// Why the models shouldn't see `text` at all. They would score it, and their scores would mean nothing.
pub fn unreadable(text: &str) -> Option<Unreadable> {
    if text.chars().count() > MAX_CHARACTERS {
        return Some(Unreadable::TooLong);
    }
    let words = Words::of(text);
    let count = |list| words.iter().filter(|word| is_in(list, word)).count();
    let letters = || text.chars().filter(|letter| letter.is_alphabetic());
    // Latin letters, accented ones included, end where the phonetic alphabet begins.
    let other_script = letters().filter(|&letter| letter >= '\u{250}').count() * 2 > letters().count();
    if words.len() == 0 {
        Some(Unreadable::NoWords)
    } else if other_script || count(FOREIGN) > count(ENGLISH) + 1 {
        Some(Unreadable::NotEnglish)
    } else {
        None
    }
}

pub async fn embed(text: &str, models: &impl Models) -> Result<Rc<[f32]>, ModelError> {
    let embedding = models.embed(&[text.to_owned()]).await?.pop();
    embedding.map(Rc::from).ok_or_else(|| ModelError("the encoder returned nothing".into()))
}

pub struct Message {
    pub text: String,
    pub embedding: Rc<[f32]>,
    pub(super) words: Words,
}

impl Message {
    /// Without an embedding, for looking at its wording alone.
    pub fn new(text: &str) -> Self {
        Self { text: text.trim().to_owned(), embedding: Rc::from([]), words: Words::of(text) }
    }

    pub async fn read(text: &str, models: &impl Models) -> Result<Self, ModelError> {
        Ok(Self { embedding: embed(text.trim(), models).await?, ..Self::new(text) })
    }

    /// Whether the message is `text`, but for letter case and punctuation.
    pub fn is(&self, text: &str) -> bool {
        self.words == Words::of(text)
    }

    pub fn asks(&self) -> bool {
        sentences(&self.text).any(is_question)
    }

    pub fn only_asks(&self) -> bool {
        sentences(&self.text).all(is_question)
    }

    /// What it states that could settle another question than the pending one.
    pub(super) fn statements(&self) -> String {
        let claim = self.claim();
        let certain = sentences(&claim).filter(|sentence| !Self::new(sentence).is_unsure());
        let statements = certain.collect::<Vec<_>>().join(" ");
        if Words::of(&statements).len() < 2 { String::new() } else { statements }
    }

    /// The sentences that ask nothing, without an opening "yes" or "no".
    pub(super) fn claim(&self) -> String {
        let claim = sentences(&self.text).filter(|sentence| !is_question(sentence)).collect::<Vec<_>>().join(" ");
        if self.leading_answer().is_none() {
            return claim;
        }
        let is_opening = |word: &&str| Words::of(word).all_in(&[FILLERS, YES, NO].join(" "));
        claim.split_whitespace().skip_while(is_opening).collect::<Vec<_>>().join(" ")
    }

    pub fn is_unsure(&self) -> bool {
        let patterns = [
            "not|dont|cant|cannot|couldnt|wouldnt|didnt sure|certain|know|tell|say|remember|recall|understand",
            "not|dont|cant|cannot really|quite|too|even|exactly|entirely|be sure|certain|know|tell|say|remember|understand",
            "no|any|a idea|clue",
            "hard|difficult to say|tell",
            "unsure|dunno|idk|unfamiliar|maybe|perhaps",
        ];
        self.leading_answer().is_none() && patterns.iter().any(|pattern| self.words.contains(pattern))
    }

    /// "Neither", or "none of those".
    pub fn rejects_all(&self) -> bool {
        ["none|neither of", "something else|different"].iter().any(|pattern| self.words.contains(pattern))
            || self.words.starts_with("none|neither|other") && self.words.all_in("none neither other really")
            || self.is("neither one")
    }

    /// Whether it leans on the pending question for its subject, as "how do I check that?" does.
    pub fn names_no_subject(&self) -> bool {
        self.subject_words().next().is_none()
    }

    pub(super) fn subject_words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().filter(|word| !is_in(GENERIC, word))
    }

    /// A greeting or thanks, and nothing more.
    pub fn is_courtesy(&self) -> bool {
        self.words.all_in(COURTESIES) && !self.words.all_in("good there it so very much")
    }

    /// Thanks or a farewell, with no sign that the fault remains.
    pub fn takes_leave(&self) -> bool {
        let pleased = self.words.any_in(THANKS) || self.words.any_in("fixed solved worked perfect great awesome");
        let goes_on_asking = self.asks() && !self.words.any_in(THANKS);
        (pleased || self.is_courtesy()) && !goes_on_asking && !self.reports_failure()
    }

    /// Whether it says that the fault remains.
    pub fn reports_failure(&self) -> bool {
        let patterns = [
            "didnt|doesnt|not|hasnt|isnt|nothing|never work|worked|working|help|helped|fix|fixed|solve|solved|change|changed",
            "no luck|change|difference|joy|better|good",
            "same problem|issue|thing|fault|as",
            "already tried|did|done|replaced|checked",
            "tried|did that already",
            "still|persists",
        ];
        !self.only_asks() && patterns.iter().any(|pattern| self.words.contains(pattern))
    }

    /// Whether it sounds like taking back an earlier answer.
    pub fn corrects(&self) -> bool {
        let patterns = [
            "wait|actually|sorry|oops|whoops|correction|meant|mistake|misread|earlier",
            "i|was wrong|lied",
            "scratch that",
            "hang|hold on",
            "my bad",
            "turns out",
        ];
        patterns.iter().any(|pattern| self.words.contains(pattern))
    }

    /// The yes or no of "sorry, I meant no".
    pub fn meant(&self) -> Option<bool> {
        let says = |answer| {
            ["meant", "meant to say", "should be", "should have been|said"]
                .iter()
                .any(|lead| self.words.contains(&format!("{lead} {answer}")))
        };
        [("yes", true), ("no", false)]
            .into_iter()
            .find(|&(answer, _)| says(answer) && self.words.iter().last() == Some(answer))
            .map(|(_, yes)| yes)
    }

    /// Whether it agrees to a proposal, in words that can't be a yes to the pending question.
    pub fn accepts(&self) -> bool {
        self.words.all_in("ok okay alright fine thats that is right correct exactly lets let us try it go ahead on please do sounds good")
            && self.words.any_in("ok okay alright right correct exactly try ahead sounds")
    }

    /// The yes or no that the message opens with.
    pub fn leading_answer(&self) -> Option<bool> {
        let opening = sentences(&self.text).next().filter(|sentence| !sentence.ends_with('?'))?;
        let mut clauses =
            opening.split([',', ';', ':', '-', '–', '—']).map(|clause| Words::of(clause).without_leading(FILLERS));
        let first = clauses.find(|clause| clause.len() > 0)?;
        // In "yeah no" and "yeah nah", the last word counts.
        let rest = Words::of(opening).without_leading(FILLERS).without_leading(YES);
        if first.starts_with(&YES.replace(' ', "|")) {
            let reversed = rest.starts_with("nope|nah")
                || first.len() > 1 && is_plain_no(&rest)
                || rest.starts_with("not") && first.len() == 2;
            return Some(!reversed);
        }
        if is_plain_no(&first) {
            return Some(false);
        }
        (first.len() == 2 && self.words.len() <= 3 && first.starts_with(&format!("{SUBJECTS} {AUXILIARIES}")))
            .then_some(true)
    }

    /// The index that "the second one" or "last" points to in a list of `count`.
    pub fn position_among(&self, count: usize) -> Option<usize> {
        let words = self.words.clone().without_leading("its it is the");
        if words.len() == 0 || !words.iter().skip(1).all(|word| is_in("one option please", word)) {
            return None;
        }
        let last = words.starts_with("last").then(|| count.checked_sub(1)).flatten();
        last.or(ORDINALS.iter().take(count).position(|ordinal| words.starts_with(ordinal)))
    }
}

pub fn negates(text: &str) -> bool {
    Words::of(text).any_in(NEGATIONS)
}

/// "No" as an answer. Before a noun ("no noise", "no idea") it is part of a statement.
fn is_plain_no(clause: &Words) -> bool {
    let short_forms = [
        format!("{SUBJECTS} {}", NEGATIONS.split_whitespace().collect::<Vec<_>>().join("|")),
        format!("{SUBJECTS} {AUXILIARIES} not"),
        "not really|yet".to_owned(),
        "not at all".to_owned(),
        "i dont think|believe so".to_owned(),
        "dont think|believe so".to_owned(),
    ];
    match clause.iter().next() {
        Some("no") => {
            clause.len() == 1
                || clause
                    .starts_with(&format!("no {SUBJECTS}|its|im|ive|theyre|theres|the|my|not|nothing|never|none|just"))
        }
        Some(word) if is_in(NO, word) => true,
        _ => short_forms.iter().any(|form| clause.len() == form.split(' ').count() && clause.starts_with(form)),
    }
}

fn is_question(sentence: &str) -> bool {
    let words = Words::of(sentence).without_leading(FILLERS);
    // "Does it again" and "did that" are answers whose subject was left out.
    let inverted = words.starts_with("is|are|can|could|should|would|will|am|do i|we|you|it|this|that|there|they")
        || words.starts_with("does|is|are this|that|these|those|my|the")
        || words.starts_with("isnt|arent|shouldnt|wouldnt i|it|that|this|they|there|the");
    let requests = ["tell|show me", "please tell|show|explain", "explain"];
    sentence.ends_with('?')
        || words.starts_with(QUESTION_WORDS)
        || inverted
        || requests.iter().any(|request| words.starts_with(request))
        || words.contains("how|where do|can|would|should i")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::message;

    #[test]
    fn a_leading_answer_is_told_from_words_that_look_like_one() {
        for text in ["Yes.", "yeah it does", "well, yep", "It does", "yes, no smoke though", "Sure, it's there"] {
            assert_eq!(message(text).leading_answer(), Some(true), "{text}");
        }
        for text in [
            "No",
            "no, it spins",
            "no it spins",
            "nah",
            "yeah no it's fine",
            "absolutely not",
            "It doesn’t.",
            "not really",
        ] {
            assert_eq!(message(text).leading_answer(), Some(false), "{text}");
        }
        for text in
            ["no idea", "no smoke but it stinks", "nothing", "yesterday", "it is dead", "yes?", "ok", "not sure"]
        {
            assert_eq!(message(text).leading_answer(), None, "{text}");
        }
    }

    #[test]
    fn the_claim_leaves_out_the_leading_answer_and_any_question() {
        assert_eq!(message("Well, yes, it spins. Is that bad?").claim(), "it spins.");
        assert_eq!(message("no smoke at all").claim(), "no smoke at all");
        assert_eq!(message("nope").claim(), "");
    }

    #[test]
    fn questions_need_no_question_mark() {
        for text in ["wheres the dipstick", "ok how do i check", "can i keep driving", "Tell me what to look for."] {
            assert!(message(text).only_asks(), "{text}");
        }
        for text in ["does it plugged in too", "did that", "when it rains", "can just about see it"] {
            assert!(!message(text).asks(), "{text}");
        }
    }

    #[test]
    fn thanks_with_a_complaint_is_no_farewell() {
        assert!(message("That worked, thank you!").takes_leave());
        assert!(!message("thanks but it still won't start").takes_leave());
        assert!(!message("that hasn't fixed it").takes_leave());
    }

    #[test]
    fn ordinals_count_only_on_their_own() {
        assert_eq!(message("the second one").position_among(3), Some(1));
        assert_eq!(message("last").position_among(3), Some(2));
        assert_eq!(message("fourth").position_among(3), None);
        assert_eq!(message("first thing in the morning").position_among(3), None);
    }

    #[test]
    fn unreadable_messages_are_told_from_odd_english() {
        assert_eq!(unreadable(" \n?! 🙂"), Some(Unreadable::NoWords));
        assert_eq!(unreadable(&"é".repeat(MAX_CHARACTERS + 1)), Some(Unreadable::TooLong));
        for text in ["我的电脑很烫", "экран не работает", "der Motor wird zu heiß", "mi coche no arranca por la mañana"]
        {
            assert_eq!(unreadable(text), Some(Unreadable::NotEnglish), "{text}");
        }
        for text in ["12", "my Citroën died", "it reads 4 Ω", "a 2004 Buick Le Sabre", "<b>no</b>"] {
            assert_eq!(unreadable(text), None, "{text}");
        }
    }
}
