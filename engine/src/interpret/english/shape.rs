//! The form of a text: whether it opens with a yes or a no, asks, or negates. This is evidence, and never a verdict.

use super::words::{Words, is_in, sentences};

pub const FILLERS: &str =
    "well um uh er oh ah hm hmm so and but actually unfortunately sadly honestly sorry wait ok okay";
pub const YES: &str =
    "yes yeah yea ya yep yup yeh y aye affirmative correct indeed absolutely definitely certainly sure";
pub const NO: &str = "no nope nah naw n negative";
pub const NEGATIONS: &str = "no not never nothing none neither nor nobody zero cannot unable \
    dont doesnt didnt isnt arent wasnt werent hasnt havent cant couldnt wont wouldnt aint";
/// Those negations that can stand by themselves.
pub const NONE: &str = "no nothing none nobody zero unable";
const SUBJECTS: &str = "i|it|they|there|that|this|we|you|he|she";
const SHORT_VERBS: &str = "is|are|was|were|am|do|does|did|has|have|can|could|will|would|should";
pub const QUESTION_WORDS: &str = "how|hows|what|whats|where|wheres|why|which|who|whos";
/// Words with which one can ask for help without saying what about.
const GENERIC: &str = "i im id me my you we it its that thats this these those them they one there the a an \
    is are be do does did dont can cant could would should will have has no not how what whats where wheres \
    which why if whether to for of by about at in on out up and or so even exactly really please sorry ok okay \
    go check checking tell test know find look see mean means explain help sure idea clue determine figure \
    supposed like way best understand dunno idk unsure";
/// Common in other languages that share our alphabet, and rare in English.
const FOREIGN: &str = "el los las una que por mi muy pero está es le les une est pas je ne et mon ma du sur la \
    der das und ist nicht mein meine wird ich zu sehr não meu uma il non che è mio niet mijn het een heel \
    se si en de ça";
const ENGLISH: &str = "the a an is are it its i my and of to in on not does wont when";
/// Words with which one can complain without saying of what.
const TROUBLE: &str = "broken broke problem problems issue issues trouble wrong faulty fix something having need with \
    working work works isnt doesnt acting playing weird hi hello";
const DOUBTS: [&str; 5] = [
    "not|dont|cant|cannot|couldnt|wouldnt|didnt sure|certain|know|tell|say|remember|recall|understand",
    "not|dont|cant|cannot really|quite|too|even|exactly|entirely|be sure|certain|know|tell|say|remember|understand",
    "no|any|a idea|clue",
    "hard|difficult to say|tell",
    "unsure|dunno|idk|unfamiliar|maybe|perhaps",
];

pub fn is_foreign(text: &str) -> bool {
    let words = Words::of(text);
    let count = |list| words.iter().filter(|word| is_in(list, word)).count();
    let letters = || text.chars().filter(|letter| letter.is_alphabetic());
    // Latin letters, accented ones included, end where the phonetic alphabet begins.
    let other_script = letters().filter(|&letter| letter >= '\u{250}').count() * 2 > letters().count();
    other_script || count(FOREIGN) > count(ENGLISH) + 1
}

/// The words that say what a text is about. "How do I check that?" has none.
pub fn subject_words(text: &str) -> Vec<String> {
    Words::of(text).iter().filter(|word| !is_in(GENERIC, word)).map(str::to_owned).collect()
}

/// Those of them that say more than that something is wrong.
pub fn symptom_words(text: &str) -> Vec<String> {
    subject_words(text).into_iter().filter(|word| !is_in(TROUBLE, word)).collect()
}

/// A sentence with a word of doubt is kept from settling a question unasked.
pub fn sounds_unsure(text: &str) -> bool {
    let words = Words::of(text);
    leading_answer(text).is_none() && DOUBTS.iter().any(|pattern| words.contains(pattern))
}

/// The yes or no that the text opens with.
pub fn leading_answer(text: &str) -> Option<bool> {
    let opening = sentences(text).next().filter(|sentence| !sentence.ends_with('?'))?;
    let mut clauses =
        opening.split([',', ';', ':', '-', '–', '—']).map(|clause| Words::of(clause).without_leading(FILLERS));
    let first = clauses.find(|clause| !clause.is_empty())?;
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
    (first.len() == 2 && Words::of(text).len() <= 3 && first.starts_with(&format!("{SUBJECTS} {SHORT_VERBS}")))
        .then_some(true)
}

/// The text without the yes or no that it opens with.
pub fn after_leading_answer(text: &str) -> String {
    let opening = if leading_answer(text).is_some() { [FILLERS, YES, NO].join(" ") } else { return text.to_owned() };
    text.split_whitespace().skip_while(|word| Words::of(word).all_in(&opening)).collect::<Vec<_>>().join(" ")
}

/// Whether its first word is a no, be that an answer or the start of "no noise".
pub fn opens_with_no(text: &str) -> bool {
    Words::of(text).without_leading(FILLERS).first(1).any_in(NO)
}

pub fn negates(text: &str) -> bool {
    Words::of(text).any_in(NEGATIONS)
}

/// "No" as an answer. Before a noun ("no noise", "no idea") it is part of a statement.
fn is_plain_no(clause: &Words) -> bool {
    let short_forms = [
        format!("{SUBJECTS} {}", NEGATIONS.split_whitespace().collect::<Vec<_>>().join("|")),
        format!("{SUBJECTS} {SHORT_VERBS} not"),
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
        _ => short_forms.iter().any(|form| clause.is(form)),
    }
}

pub fn is_question(sentence: &str) -> bool {
    sentence.ends_with('?')
        || opens_as_question(sentence)
        || Words::of(sentence).contains("how|where do|can|would|should i")
}

/// Unlike "it's smoking, what now?", such a sentence states nothing.
pub fn opens_as_question(sentence: &str) -> bool {
    let words = Words::of(sentence).without_leading(FILLERS);
    // "Does it again" and "did that" are answers whose subject was left out.
    let inverted = words.starts_with("is|are|can|could|should|would|will|am|do i|we|you|it|this|that|there|they")
        || words.starts_with("does|is|are this|that|these|those|my|the")
        || words.starts_with("isnt|arent|shouldnt|wouldnt i|it|that|this|they|there|the");
    let requests = ["tell|show me", "please tell|show|explain", "explain"];
    words.starts_with(QUESTION_WORDS) || inverted || requests.iter().any(|request| words.starts_with(request))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leading_answer_is_told_from_words_that_look_like_one() {
        for text in ["Yes.", "yeah it does", "well, yep", "It does", "yes, no smoke though", "Sure, it's there"] {
            assert_eq!(leading_answer(text), Some(true), "{text}");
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
            assert_eq!(leading_answer(text), Some(false), "{text}");
        }
        for text in
            ["no idea", "no smoke but it stinks", "nothing", "yesterday", "it is dead", "yes?", "ok", "not sure"]
        {
            assert_eq!(leading_answer(text), None, "{text}");
        }
    }

    #[test]
    fn questions_need_no_question_mark() {
        for text in ["wheres the dipstick", "ok how do i check", "can i keep driving", "Tell me what to look for."] {
            assert!(is_question(text), "{text}");
        }
        for text in ["does it plugged in too", "did that", "when it rains", "can just about see it"] {
            assert!(!is_question(text), "{text}");
        }
    }
}
