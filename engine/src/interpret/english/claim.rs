//! Says a yes or no back as a clause: "the fan isn't spinning".
//!
//! Users read this, so unlike the NLI model's statements it must be right. Wherever the subject's end or the reach of a
//! "not" is in doubt there is no claim, and the rules quote the answer instead.

use super::{
    shape::negates,
    statement::{AUXILIARIES, embedded_clause, is_predicate, is_verb, third_person},
    words::{is_in, sentences},
};
use crate::chart::Node;

const MOST_WORDS: usize = 14;
const BE: &str = "is are was were";
const HAVE: &str = "has have";
const DO: &str = "do does did";
const MODALS: &str = "can will";
const PERSONAL_PRONOUNS: &str = "you it they there";
const DEFINITE: &str = "the your";
const PREPOSITIONS: &str = "on off in into at up down out under over above below near within to from with without for \
    of by as than through across around against behind inside outside between away back";
const LINKS: &str = "and or but when while if after before once until even that which who what where because";
const NOUN_PHRASE_OPENERS: &str =
    "the your a an any some all both each every this these those its their no one another it them you";
const ADVERBS: &str =
    "still already now very too almost again then yet ever always only also just well half sometimes often";
/// These end like a participle or are verbs as well, and belong to the subject before another noun.
const MODIFIERS: &str = "warning steering charging cooling parking mounting timing heating light display drain";
/// Before an unknown word these may be nouns, and that word the verb.
const NOUNS_TOO: &str = "light display drain charge heat print load boot sound leak start stop spin run pull fit turn \
    flash beep click pair play change return drop fire crank match sync cool open work smell";
/// With one of these, a no has several meanings: "it isn't clean and dry" may be either, or neither.
const UNDENIABLE: &str = "and but all both each every some something also always only still just almost already \
    sometimes often usually mostly even several mainly fail single without either then unless because except whenever \
    occasionally nearly slightly somewhat quite rather instead opposed definitely really refuse most etc";
/// With one of these the answer is a guess, or about what the user believes.
const GUESSES: &str =
    "think believe suspect sure certain possible possibly perhaps maybe probably chance true may might";
/// These negate as "not" does, so a yes or a no may each mean both.
const NEARLY_NOT: &str = "hardly barely scarcely rarely seldom";
/// After "there is", these take a plain "not": "there isn't too much foam".
const AMOUNTS: &str = "too much many enough";
/// Neither "no" nor "any" can stand before these.
const QUANTIFIERS: &str = "few fewer little less more plenty lot lots bit couple twice two three four five six seven \
    eight nine ten other somebody someone anybody anyone";
const CONDITIONS: &str = "when whenever while if unless after before once until with during";
/// A question that offers both of a pair asks which, and its yes says nothing.
const OPPOSITES: [&str; 6] = ["on off", "hot cold", "open closed shut", "up down", "high low", "above below"];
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
        let asked = asked_words(&node.text);
        let statement = node.extras.statement.as_deref().filter(|text| sentences(text).count() == 1);
        if negates(&asked.join(" "))
            || any_in(NEARLY_NOT, &asked)
            || any_in(GUESSES, &asked)
            || offers_opposites(&asked)
        {
            return None;
        }
        let statement = statement.filter(|statement| is_settled(statement, &asked, yes));
        let text =
            statement.and_then(|text| of_statement(text, &node.text, yes)).or_else(|| of_question(&node.text, yes))?;
        let words: Vec<&str> = text.split(' ').collect();
        let stands_alone = !any_in(POINTERS, &words);
        // A lone word after the last comma is a tag, as in "is it wet, then?", or ends a list without "and" or "or".
        let has_tag = matches!(words[..], [.., before, _] if before.ends_with(','));
        let is_plain = !text.contains(['(', ':', ';', '?', '&']) && !any_in("- – — and/or", &words) && !has_tag;
        (words.len() <= MOST_WORDS && is_plain).then_some(Self { text, stands_alone })
    }
}

/// The words of the sentences that ask, or of the whole text if none does.
fn asked_words(text: &str) -> Vec<&str> {
    let asking = sentences(text).filter(|sentence| sentence.ends_with('?') || !text.contains('?'));
    asking.flat_map(|sentence| sentence.trim_end_matches(['?', '.']).split_whitespace()).collect()
}

fn offers_opposites(words: &[&str]) -> bool {
    words
        .array_windows()
        .any(|[one, link, other]| *link == "or" && OPPOSITES.iter().any(|pair| has(pair, one) && has(pair, other)))
}

/// Whether the answer to the question settles the chart's statement, which is often shorter than the question.
fn is_settled(statement: &str, asked: &[&str], yes: bool) -> bool {
    let stated = asked_words(statement);
    let examples = asked.array_windows().position(|[last, next]| last.ends_with(',') && has("such like for", next));
    let asked = &asked[..examples.map_or(asked.len(), |last| last + 1)];
    let drops = |list| any_in(list, asked) && !any_in(list, &stated);
    if yes {
        // A yes to "Is it wet or bent?" does not say that it is wet.
        let picks = |[one, link, other]: &[&str; 3]| *link == "or" && stated.contains(one) != stated.contains(other);
        let picks_one = drops("or") && asked.array_windows().any(picks);
        !picks_one && !any_in(GUESSES, &stated)
    } else {
        // A no to "Does it stall when cold?" does not say that it never stalls.
        !drops(CONDITIONS) && !any_in(UNDENIABLE, asked)
    }
}

fn has(list: &str, word: &str) -> bool {
    is_in(list, &word.trim_end_matches(',').to_lowercase())
}

fn any_in(list: &str, words: &[&str]) -> bool {
    words.iter().any(|word| has(list, word))
}

fn is_function_word(word: &str) -> bool {
    [PREPOSITIONS, LINKS, NOUN_PHRASE_OPENERS].iter().any(|list| has(list, word))
        || word.starts_with(|letter: char| letter.is_ascii_digit())
}

fn is_adverb(word: &str) -> bool {
    has(ADVERBS, word) || word.ends_with("ly") && !has("supply assembly reply", word)
}

fn is_participle(word: &str) -> bool {
    word.ends_with("ed") || has("been got had seen heard done run gone come put set left made taken stood", word)
}

fn joins_clauses(words: &[&str]) -> bool {
    let opens_clause = |word| [AUXILIARIES, PERSONAL_PRONOUNS, DEFINITE].iter().any(|list| has(list, word));
    words.array_windows().any(|[link, next]| has("and or", link) && opens_clause(next))
}

/// Whether the last word says something of another subject than the first predicate does.
///
/// So it is in "the cable connected to the router damaged" and in "the pump running or valve open".
fn has_later_predicate(words: &[&str]) -> bool {
    let main = words.split(|word| has("when while if after before that", word)).next().unwrap_or_default();
    let [first, between @ .., noun, last] = main else { return false };
    let is_noun = !is_predicate(noun) && !is_adverb(noun) && !has(LINKS, noun) && !noun.ends_with(',') || *noun == "A";
    let may_describe = first.ends_with("ed") || first.ends_with("ing") || between.last() == Some(&"or");
    may_describe && is_noun && is_predicate(last) && !has(PREPOSITIONS, noun)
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
        if has(PERSONAL_PRONOUNS, words[0]) && at > 1 {
            return None;
        } else if has(BE, word) || has(MODALS, word) || is_perfect {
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
        }
        // Past what may be the main verb, an "is" belongs to another clause: "the app reports paper is out".
        let may_be_verb = |plain: &str| is_verb(plain) || any_in("does", &asked) && asked.contains(&plain);
        if word.strip_suffix('s').is_some_and(may_be_verb) || word.ends_with("ed") {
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
    if joins_clauses(&words) || any_in("i me my we our us whether yours", &words) {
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
    if !clause.is_well_formed() {
        return None;
    }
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
    } else if has(PERSONAL_PRONOUNS, words[0]) {
        return (words[0] != "you" || !has("does is was has", verb)).then_some(1);
    } else if !has(DEFINITE, words[0]) {
        return None;
    }
    let ends_phrase =
        |at: usize| words.get(at).is_none_or(|word| is_function_word(word) || is_adverb(word) || is_predicate(word));
    for (at, &word) in words.iter().enumerate().take(6).skip(2) {
        let next = words.get(at + 1).copied();
        let is_closed = word.ends_with(',') || ends_phrase(at + 1);
        // "Speed" and "feed" only look like participles.
        if word.ends_with("eed") && !is_verb(word) && next.is_some()
            || has(MODIFIERS, word)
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
    /// Whether what follows the subject is what the auxiliary calls for.
    fn is_well_formed(&self) -> bool {
        let Some(at) = self.rest.iter().position(|word| !is_adverb(word)) else { return false };
        let (first, next) = (self.rest[at], self.rest.get(at + 1));
        let fits_verb = if has(BE, self.verb) {
            self.subject.len() == 1 || !has_later_predicate(&self.rest[at..])
        } else {
            // "Can it be the fuse?" asks for a guess.
            let asks_for_guess = first == "be" && next.is_some_and(|next| has(NOUN_PHRASE_OPENERS, next));
            !is_function_word(first) && !asks_for_guess
        };
        // "With any cable" may mean with every cable, or with at least one.
        fits_verb && !self.subject.concat().ends_with(',') && !self.has_pair("with", "any")
    }

    fn has_pair(&self, firsts: &str, seconds: &str) -> bool {
        self.rest.array_windows().any(|[first, second]| has(firsts, first) && has(seconds, second))
    }

    /// "Some" can't stand for the "any" in "any better", and is clumsy in "from any wheel".
    fn has_fixed_any(&self) -> bool {
        let is_comparative = |word: &str| {
            word.ends_with("er") && !has("other water power paper", word) || has("worse more less good", word)
        };
        self.has_pair(PREPOSITIONS, "any")
            || self.rest.array_windows().any(|[any, next]| *any == "any" && is_comparative(next))
    }

    fn affirmed(&self) -> Option<String> {
        if any_in(ONLY_IN_QUESTIONS, &self.rest) || self.rest.ends_with(&["at", "all"]) {
            return None;
        }
        let keeps_any = any_in("without", &self.rest);
        if !keeps_any && self.has_fixed_any() {
            return None;
        }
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
        let head = self.subject[0];
        // "Lights aren't on" may be said of all of them, or of some.
        let is_singular = !is_function_word(head) && !head.starts_with("some") && !has("are were have", self.verb);
        let is_definite = has(PERSONAL_PRONOUNS, head) || has(DEFINITE, head) || is_singular && !has(QUANTIFIERS, head);
        // "It isn't a little warm" may mean that it is cold, or that it is hot.
        let is_vague = self.has_pair("a", "little bit few")
            || self.has_pair("kind sort", "of") && !any_in("the", &self.rest)
            || self.has_pair("as", "well")
            || self.rest.last() == Some(&"too");
        if !is_definite
            || is_vague
            || any_in(UNDENIABLE, &[self.subject, &self.rest].concat())
            || negates(&subject)
            || negates(&rest)
            || rest.is_empty()
        {
            return None;
        }
        match self.verb {
            _ if subject == "there" => self.denied_existence(),
            "can" => Some(format!("{subject} can't {rest}")),
            "will" => Some(format!("{subject} won't {rest}")),
            verb => Some(format!("{subject} {verb}n't {rest}")),
        }
    }

    fn denied_existence(&self) -> Option<String> {
        let (verb, rest) = (self.verb, self.rest.join(" "));
        let (&first, after) = self.rest.split_first().filter(|_| has(BE, verb))?;
        let has_article = has("a an any", first);
        if has(QUANTIFIERS, if has_article { after.first()? } else { first }) {
            None
        } else if has_article && has("is are", verb) && !any_in("or", after) {
            Some(format!("there {verb} no {}", after.join(" ")))
        } else if has_article || first == "anything" || has(AMOUNTS, first) {
            Some(format!("there {verb}n't {rest}"))
        } else {
            let is_bare_noun = !is_function_word(first) && !is_adverb(first) && !self.has_pair("or", "a an");
            is_bare_noun.then(|| format!("there {verb}n't any {rest}"))
        }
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
            "Is the drum not turning? | The drum is turning. | |",
            "Does it barely move? | | |",
            "Is there too much grease? | | there is too much grease | there isn't too much grease",
            "Are there a few sparks? | | there are a few sparks |",
            "Is there plenty of ink? | | there is plenty of ink |",
            "Is it any quieter? | | | it isn't any quieter",
            "Does it pair with any phone? | | |",
            "Do you think it is the valve? | It is the valve. | |",
            "Is the tap open or closed? | | |",
            "Is it torn or wet? | It is torn. | it is torn or wet | it isn't torn",
            "Is it torn and wet? | It is torn. | it is torn |",
            "Does it hum when idle? | It hums. | it hums | it doesn't hum when idle",
            "Does it hum unless you hold it? | | it hums unless you hold it |",
            "Is it slightly damp? | | it is slightly damp |",
            "Does it sometimes hum? | | it sometimes hums |",
            "Does it at least hum? | | |",
            "Has it a filter? | | |",
            "Is it damp, then? | | |",
            "Is the hose attached to the tap kinked? | | |",
            "Is the drum speed low? | | the drum speed is low | the drum speed isn't low",
            "Is the jug half empty? | | the jug is half empty | the jug isn't half empty",
            "Does the app report ink is low? | The app reports ink is low. | the app reports ink is low |",
            "Others OK? | Other taps are working. | |",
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
