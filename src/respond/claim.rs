//! Says a yes or no back as a clause: "the fan isn't spinning".
//!
//! Users read this, so unlike the NLI model's statements it must be right. Wherever the subject's end or the reach of a
//! "not" is in doubt there is no claim, and the rules quote the answer instead.

use crate::{
    chart::Node,
    understand::{
        message::negates,
        statement::{AUXILIARIES, embedded_clause, is_predicate, is_verb, third_person},
        words::{is_in, sentences},
    },
};

const MOST_WORDS: usize = 14;
const BE: &str = "is are was were";
const HAVE: &str = "has have";
const DO: &str = "do does did";
const MODALS: &str = "can will";
const PRONOUNS: &str = "you it they there";
const DEFINITE: &str = "the your";
const PREPOSITIONS: &str = "on off in into at up down out under over above below near within to from with without for \
    of by as than through across around against behind inside outside between away back";
const LINKS: &str = "and or but when while if after before once until even that which who what where because";
const DETERMINERS: &str =
    "the your a an any some all both each every this these those its their no one another it them you";
const ADVERBS: &str = "still already now very too almost again then yet ever always only also just well";
/// These end like a participle or are verbs as well, and belong to the subject before another noun.
const MODIFIERS: &str = "warning steering charging cooling parking mounting timing heating light display drain";
/// Before an unknown word these may be nouns, and that word the verb.
const NOUNS_TOO: &str = "light display drain charge heat print load boot sound leak start stop spin run pull fit turn \
    flash beep click pair play change return drop fire crank match sync cool open work";
/// "Not" has no clear reach over these.
const UNDENIABLE: &str = "and but all both each every some something also always only still just almost already sometimes \
    often usually mostly even several mainly fail single without";
const ONLY_IN_QUESTIONS: &str = "ever yet either";
/// A clause with one of these makes sense only right after its question.
const POINTERS: &str = "it its they them their this that these those now still again so too one then";

pub struct Claim {
    pub text: String,
    pub stands_alone: bool,
}

/// `verb` is an auxiliary, so a plain verb stands first in `rest`.
struct Clause<'a> {
    subject: &'a [&'a str],
    verb: &'a str,
    rest: Vec<&'a str>,
}

impl Claim {
    pub fn of(node: &Node, yes: bool) -> Option<Self> {
        let statement = node.extras.statement.as_deref().filter(|text| sentences(text).count() == 1);
        let text =
            statement.and_then(|text| of_statement(text, &node.text, yes)).or_else(|| of_question(&node.text, yes))?;
        let words: Vec<&str> = text.split(' ').collect();
        let stands_alone = !any_in(POINTERS, &words);
        (words.len() <= MOST_WORDS && !text.contains(['(', ':', ';', '?'])).then_some(Self { text, stands_alone })
    }
}

fn has(list: &str, word: &str) -> bool {
    is_in(list, &word.trim_end_matches(',').to_lowercase())
}

fn any_in(list: &str, words: &[&str]) -> bool {
    words.iter().any(|word| has(list, word))
}

fn is_function_word(word: &str) -> bool {
    [PREPOSITIONS, LINKS, DETERMINERS].iter().any(|list| has(list, word))
        || word.starts_with(|letter: char| letter.is_ascii_digit())
}

fn is_adverb(word: &str) -> bool {
    has(ADVERBS, word) || word.ends_with("ly") && !has("supply assembly reply", word)
}

fn is_participle(word: &str) -> bool {
    word.ends_with("ed") || has("been got had seen heard done run gone come put set left made taken stood", word)
}

fn joins_clauses(words: &[&str]) -> bool {
    let opens_clause = |word| [AUXILIARIES, PRONOUNS, DEFINITE].iter().any(|list| has(list, word));
    words.array_windows().any(|[link, next]| has("and or", link) && opens_clause(next))
}

fn of_statement(statement: &str, question: &str, yes: bool) -> Option<String> {
    let statement = statement.trim().trim_end_matches('.').replace('’', "'");
    let mut words: Vec<&str> = statement.split_whitespace().collect();
    for at in 0..words.len() {
        words[at] = match words[at] {
            // A Roman numeral, as in "position I".
            "I" if at > 0 && !has(LINKS, words[at - 1]) && !words[at - 1].ends_with(',') => return None,
            "I" | "me" => "you",
            "my" | "My" => "your",
            "I'm" => "you're",
            "I've" => "you've",
            "am" if at > 0 && words[at - 1] == "you" => "are",
            "was" if at > 0 && words[at - 1] == "you" => "were",
            word if has("i me my mine myself we our us i'd i'll", word) => return None,
            word => word,
        };
    }
    // A capital may be a name's, unless the question has the word without one.
    let first = words.first()?.to_lowercase();
    let is_common = is_function_word(&first)
        || has("there they something nothing", &first)
        || question.split([' ', '?', ',']).any(|word| word == first);
    if is_common {
        words[0] = &first;
    } else if !words[0].chars().skip(1).any(char::is_uppercase) {
        return None;
    }
    declarative(&words, question, yes)
}

fn declarative(words: &[&str], question: &str, yes: bool) -> Option<String> {
    if yes {
        return Some(words.join(" "));
    } else if joins_clauses(words) {
        return None;
    }
    let asked: Vec<&str> = question.split([' ', '?', ',']).collect();
    for (at, &word) in words.iter().enumerate().skip(1).take_while(|(_, word)| !is_function_word(word)) {
        let (subject, rest) = (&words[..at], words[at + 1..].to_vec());
        let is_perfect = has(HAVE, word) && rest.first().is_some_and(|next| is_participle(next));
        if has(BE, word) || has(MODALS, word) || is_perfect {
            return Clause { subject, verb: word, rest }.denied();
        }
        // Only a verb that the question has in its plain form is known for one.
        let plain =
            asked.iter().filter(|plain| is_verb(plain) || has("hear notice see", plain)).find_map(
                |&plain| match word {
                    _ if word == third_person(plain) && !has(NOUNS_TOO, plain) => Some(("does", plain)),
                    _ if word == plain && subject == ["you"] => Some(("do", plain)),
                    _ if word.strip_suffix("ed") == Some(plain) && any_in("did", &asked) => Some(("did", plain)),
                    _ => None,
                },
            );
        if let Some((verb, plain)) = plain.filter(|_| !any_in("or", &rest) || subject == ["you"]) {
            return Clause { subject, verb, rest: [vec![plain], rest].concat() }.denied();
        } else if word.ends_with('s') && is_verb(&word[..word.len() - 1]) || word.ends_with("ed") {
            return None;
        }
    }
    None
}

fn of_question(text: &str, yes: bool) -> Option<String> {
    let [question] = sentences(text).filter(|sentence| sentence.ends_with('?')).collect::<Vec<_>>()[..] else {
        return None;
    };
    let question = question.trim_end_matches(['?', ' ']).replace('’', "'");
    let words: Vec<&str> = question.split_whitespace().collect();
    if negates(&question) || joins_clauses(&words) || any_in("i me my we our us whether yours", &words) {
        return None;
    } else if let Some(clause) = embedded_clause(&words) {
        // A yes to "Have you checked if…?" may say only that it was checked.
        let is_request = has("can could would please check", words[0]);
        return declarative(clause, "", yes).filter(|_| is_request && !any_in("any anything", clause));
    }
    let (scene, words) = match words.iter().position(|word| word.ends_with(',')) {
        Some(comma) if has("when while after with", words[0]) => words.split_at(comma + 1),
        _ => (&[][..], &words[..]),
    };
    let (verb, words) = words.split_first()?;
    let verb = verb.to_lowercase();
    // "Can you check the fuse?" is a request.
    if has(MODALS, &verb)
        && words.first() == Some(&"you")
        && any_in("check tell confirm verify please try look", words.get(1..2)?)
    {
        return None;
    }
    let (subject, rest) = words.split_at(subject_length(&verb, words)?);
    let clause = Clause { subject, verb: &verb, rest: rest.to_vec() };
    let clause = if yes { clause.affirmed()? } else { clause.denied()? };
    let scene = scene
        .split_first()
        .map(|(first, rest)| format!(" {} {}", first.to_lowercase(), rest.join(" ").trim_end_matches(',')));
    Some(clause + &scene.unwrap_or_default())
}

fn subject_length(verb: &str, words: &[&str]) -> Option<usize> {
    let takes_verb = has(DO, verb) || has(MODALS, verb);
    if words.len() < 2 || !(takes_verb || has(BE, verb) || has(HAVE, verb)) {
        return None;
    } else if has(PRONOUNS, words[0]) {
        return (words[0] != "you" || !has("does is was has", verb)).then_some(1);
    } else if !has(DEFINITE, words[0]) {
        return None;
    }
    let ends_phrase =
        |at: usize| words.get(at).is_none_or(|word| is_function_word(word) || is_adverb(word) || is_predicate(word));
    for (at, &word) in words.iter().enumerate().take(6).skip(2) {
        let next = words.get(at + 1).copied();
        let is_closed = word.ends_with(',') || ends_phrase(at + 1);
        if has(MODIFIERS, word)
            && next.is_some_and(|next| {
                !is_function_word(next) && !is_adverb(next) || !takes_verb && !word.ends_with("ing")
            })
        {
            continue;
        } else if is_adverb(word) {
            return next.filter(|next| if takes_verb { is_verb(next) } else { is_predicate(next) }).map(|_| at);
        } else if takes_verb && is_verb(word) {
            return (is_closed || !has(NOUNS_TOO, word) && !next.is_some_and(is_verb)).then_some(at);
        } else if has(HAVE, verb) && is_participle(word) {
            return (word == "been" || is_closed).then_some(at);
        } else if has(BE, verb) && is_function_word(word) {
            // In "the light on the dash red", the subject goes on.
            let is_last = next.is_none_or(|next| {
                has("when while after", next) || next.starts_with(|letter: char| letter.is_ascii_digit())
            });
            return (is_last && is_predicate(word)).then_some(at);
        } else if has(BE, verb) && (is_predicate(word.trim_end_matches(',')) || words.len() == 3) {
            return is_closed.then_some(at);
        } else if is_function_word(word) || word.ends_with(',') {
            return None;
        }
    }
    None
}

impl Clause<'_> {
    fn affirmed(&self) -> Option<String> {
        if any_in(ONLY_IN_QUESTIONS, &self.rest) || self.rest.ends_with(&["at", "all"]) {
            return None;
        }
        let keeps_any = any_in("without", &self.rest);
        let mut rest: Vec<String> = self
            .rest
            .iter()
            .map(|&word| {
                if has("any anything anywhere", word) && !keeps_any {
                    word.replacen("any", "some", 1)
                } else {
                    word.to_owned()
                }
            })
            .collect();
        // Before several verbs, "does" stays.
        let is_sole_verb = !any_in("and or then", &self.rest) && !rest.concat().contains(',');
        match (self.verb, self.rest.iter().position(|word| !is_adverb(word))?) {
            ("do", _) => {}
            ("does", verb) if is_sole_verb => rest[verb] = third_person(&rest[verb]),
            _ => rest.insert(0, self.verb.to_owned()),
        }
        Some(format!("{} {}", self.subject.join(" "), rest.join(" ")))
    }

    fn denied(&self) -> Option<String> {
        let (subject, rest) = (self.subject.join(" "), self.rest.join(" "));
        let is_definite = has(PRONOUNS, self.subject[0])
            || !is_function_word(self.subject[0]) && !subject.starts_with("some")
            || has(DEFINITE, self.subject[0]);
        if !is_definite
            || any_in(UNDENIABLE, &[self.subject, &self.rest].concat())
            || negates(&subject)
            || negates(&rest)
            || rest.is_empty()
        {
            return None;
        }
        Some(match (self.verb, self.rest[0]) {
            ("is" | "are", "a" | "an" | "any") if subject == "there" && !any_in("or", &self.rest) => {
                format!("there {} no {}", self.verb, self.rest[1..].join(" "))
            }
            (_, first) if subject == "there" && !has("a an any anything", first) => format!(
                "there {}n't any {rest}",
                Some(self.verb)
                    .filter(|verb| has(BE, verb) && !is_function_word(first) && !has("enough more less", first))?
            ),
            ("can", _) => format!("{subject} can't {rest}"),
            ("will", _) => format!("{subject} won't {rest}"),
            (verb, _) => format!("{subject} {verb}n't {rest}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::chart_with;

    #[test]
    fn an_answer_is_said_back_only_where_that_is_safe() {
        for line in [
            "Is the oil warning light on? | | the oil warning light is on | the oil warning light isn't on",
            "When you brake, does the car stop? | | the car stops when you brake | the car doesn't stop when you brake",
            "Does the wheel shake or pull? | | the wheel does shake or pull | the wheel doesn't shake or pull",
            "Do you hear any humming? | | you hear some humming | you don't hear any humming",
            "Does it boot without showing anything? | | it boots without showing anything |",
            "Is there a puddle? | | there is a puddle | there is no puddle",
            "Can you check if the hose is kinked? | | the hose is kinked | the hose isn't kinked",
            "Is the fan clean and dry? | | the fan is clean and dry |",
            "Does the oil look odd? | My oil looks milky. | your oil looks milky | your oil doesn't look milky",
            "Any flat tire? | A tire is flat. | a tire is flat |",
            "Does Windows start? | Windows starts. | |",
            "Is the light on the dash red? | | |",
            "Does the warning light glow? | | |",
            "Is the power steering belt snug? | | |",
            "Does the car vibrate mainly at speed? | | |",
            "Do you smell gas or is the alarm on? | | |",
            "Does it also shake? | The car also shakes. | the car also shakes |",
            "Doesn't it start? | | |",
            "Cable seated? Is it lit? | | |",
            "Can you check the fuse? | | |",
            "Have you tested if the fuse is blown? | | |",
            "Do you know if the battery is charged? | | |",
            "Alive? | The light is on or the fan is spinning. | the light is on or the fan is spinning |",
            "Position? | The switch is in position I. | |",
            "Early? | It is before 9 am. | it is before 9 am | it isn't before 9 am",
        ] {
            let fields: Vec<Option<&str>> =
                line.split('|').map(|field| Some(field.trim()).filter(|field| !field.is_empty())).collect();
            let question =
                json!({"id": "q", "kind": "question", "text": fields[0], "statement": fields[1], "yes": "end"});
            let chart = chart_with(json!([question, {"id": "end", "kind": "outcome", "text": "End."}]), json!([]));
            let claims = [true, false].map(|yes| Claim::of(&chart.nodes[0], yes).map(|claim| claim.text));
            assert_eq!(claims.each_ref().map(Option::as_deref), fields[2..4], "{line}");
        }
    }
}
