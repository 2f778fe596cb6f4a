//! Rewrites a yes/no question as what the user would say if the answer were yes.
//!
//! The NLI model was trained on statements, and reads answers far better against "The fan spins."
//! than against "Does the fan spin?". It forgives small slips of grammar.

use super::words::{Words, gist, is_in, sentences};
use crate::chart::Node;

pub const AUXILIARIES: &str = "am is are was were do does did has have had can could will would should \
    isn't aren't wasn't doesn't don't didn't hasn't haven't can't won't";
const LONGEST_TERSE: usize = 4;
const REQUESTS: &str = "check checked test tested tell see confirm verify know say ask noticed";
const PRONOUNS: &str = "you it they there we anything something everything anyone";
const DETERMINERS: &str = "the a an your any all both this that these those its one some each";
const CLAUSE_OPENERS: &str = "when while if after before once as";

/// Words that begin what is said of the subject after a form of "be". Participles are known by their ending.
const PREDICATES: &str = "on off in at up down out under over above below near within still very too \
    ok okay good bad fine normal correct right wrong loose tight clean dirty hot cold warm cool wet dry \
    low high full empty flat dead open shut dim dark bright blank black white red green blue amber orange \
    yellow loud quiet silent slow fast soft hard firm stuck broken blown worn lit swollen frozen visible \
    present active accessible available reachable online offline valid intact secure able free clear steady more less new old now set a an";

const VERBS: &str = "turn come go get make show work start stop run spin boot light look feel sound \
    smell seem appear have stay keep shut freeze flicker flash blink beep click crank fire stall pull \
    shake leak drip drop rise charge connect detect display read measure indicate say move open close \
    happen return drain hold fit sit change respond load print heat cool need take give drag match \
    ratchet play pair sync hum blow disappear continue die fail restart";

/// What a yes to the node's text means.
pub fn yes_claim(node: &Node) -> String {
    node.extras.statement.clone().unwrap_or_else(|| with_antecedent(&node.text))
}

/// The statement, after the sentence that says what its "it" is.
pub fn with_antecedent(question: &str) -> String {
    let statement = statement_of(question);
    let leans_back = !statement.contains(". ") && Words::of(&statement).starts_with("it|they|that|this|these|those");
    match sentences(question).take_while(|&sentence| sentence != gist(question)).last().filter(|_| leans_back) {
        Some(before) => format!("{before} {statement}"),
        None => statement,
    }
}

/// A diagram's box may hold several questions, and then yes means them all.
pub fn statement_of(question: &str) -> String {
    let asked: Vec<&str> = sentences(question).filter(|sentence| sentence.ends_with('?')).collect();
    match asked[..] {
        [] => rewritten(question),
        // A whole sentence stands on its own, and the questions before it only lead up to it.
        [.., last] if last.split_whitespace().count() > LONGEST_TERSE => rewritten(last),
        _ => asked.into_iter().map(rewritten).collect::<Vec<_>>().join(" "),
    }
}

/// The subject that a terse question leaves out, as "Won't drain?" does.
fn missing_subject(words: &[&str]) -> Option<&'static str> {
    let (first, second) = (*words.first()?, words.get(1).copied().unwrap_or_default());
    let is_subject = |word| has(PRONOUNS, word) || has(DETERMINERS, word);
    let first = if has("still", first) { second } else { first };
    match first {
        _ if has("no any", first) => Some("there is"),
        _ if has("not", first) => Some("it is"),
        _ if has("won't doesn't can't cannot isn't didn't", first) && !is_subject(second) => Some("it"),
        _ if has("fails gets keeps", first) => Some("it"),
        _ => None,
    }
}

fn rewritten(asked: &str) -> String {
    let asked = asked.trim_end_matches(['?', '.', ' ']).replace('’', "'");
    let words: Vec<&str> = asked.split_whitespace().collect();

    let clause: Vec<String> = match (embedded_clause(&words), main_clause_start(&words)) {
        _ if missing_subject(&words).is_some() => {
            let subject = missing_subject(&words).into_iter().map(str::to_owned);
            subject.chain([words[0].to_lowercase()]).chain(words[1..].iter().map(|&word| word.to_owned())).collect()
        }
        (Some(clause), _) => clause.iter().map(|&word| word.to_owned()).collect(),
        (None, Some(start)) => {
            let condition = words[..start].iter().map(|&word| word.to_owned());
            condition.chain(uninvert(&words[start].to_lowercase(), &words[start + 1..])).collect()
        }
        (None, None) => words.iter().map(|&word| word.to_owned()).collect(),
    };
    let mut statement = in_first_person(&clause).join(" ") + ".";
    if let Some(initial) = statement.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    statement
}

fn has(list: &str, word: &str) -> bool {
    is_in(list, &word.trim_end_matches(',').to_lowercase())
}

pub fn is_verb(word: &str) -> bool {
    has(VERBS, word)
}

/// Whether it can follow "is".
pub fn is_predicate(word: &str) -> bool {
    has(PREDICATES, word) || word.len() > 4 && (word.ends_with("ing") || word.ends_with("ed"))
}

/// What follows "Can you check if" or "Please tell me whether" is a statement already.
pub fn embedded_clause<'a>(words: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let opener = words.iter().take(7).position(|word| has("if whether", word))?;
    let request = words[..opener].iter().rfind(|word| !has("me us", word))?;
    has(REQUESTS, request).then(|| &words[opener + 1..])
}

/// The auxiliary that opens the question, past a condition such as "When you brake,".
fn main_clause_start(words: &[&str]) -> Option<usize> {
    (0..words.len()).find(|&at| has(AUXILIARIES, words[at]) && (at == 0 || words[at - 1].ends_with([',', ':'])))
}

fn uninvert(auxiliary: &str, rest: &[&str]) -> Vec<String> {
    let mut words: Vec<String> = rest.iter().map(|&word| word.to_owned()).collect();
    // Without a known predicate, dropping the auxiliary harms less than misplacing it.
    if let Some(predicate) = predicate_start(auxiliary, rest) {
        match auxiliary {
            "do" => {}
            "does" if has(VERBS, rest[predicate]) => words[predicate] = third_person(rest[predicate]),
            _ => words.insert(predicate, auxiliary.to_owned()),
        }
    }
    words
}

fn predicate_start(auxiliary: &str, rest: &[&str]) -> Option<usize> {
    let [first, second, ..] = rest else { return None };
    // "Does you car have…" is a slip for "your".
    if has(PRONOUNS, first) && !(auxiliary == "does" && has("you", first)) || has("this that", first) && rest.len() == 2
    {
        return Some(1);
    }
    if let Some(been) = rest.iter().position(|&word| word == "been").filter(|_| has("has have had", auxiliary)) {
        return Some(been - usize::from(been > 0 && has("never ever recently already", rest[been - 1])));
    }
    let takes_verb = !has("am is are was were isn't aren't wasn't has have had hasn't haven't", auxiliary);
    let is_predicate = if takes_verb { is_verb } else { is_predicate };
    let shortest_subject = if has(DETERMINERS, first) { 2 + usize::from(has(DETERMINERS, second)) } else { 1 };
    let end = rest.iter().position(|word| has(CLAUSE_OPENERS, word)).unwrap_or(rest.len());
    let found = (shortest_subject..end).find(|&at| is_predicate(rest[at]) && !has(DETERMINERS, rest[at - 1]))?;
    // In "the warning light flash" and "the warning light on", the first match belongs to the subject.
    let is_noun = |at: usize| match takes_verb {
        true => at + 1 < end && !rest[at].ends_with(',') && is_predicate(rest[at + 1]),
        false => rest[at].ends_with("ing") && at + 1 < end && has("light lamp system wheel brake", rest[at + 1]),
    };
    (found..end).find(|&at| is_predicate(rest[at]) && !is_noun(at))
}

pub fn third_person(verb: &str) -> String {
    let (verb, comma) = verb.split_at(verb.trim_end_matches(',').len());
    match verb {
        "have" => format!("has{comma}"),
        _ if verb.ends_with('y') && !verb.ends_with("ay") && !verb.ends_with("uy") && verb.len() > 1 => {
            format!("{}ies{comma}", &verb[..verb.len() - 1])
        }
        _ if verb.ends_with(['o', 'h', 's', 'x', 'z']) => format!("{verb}es{comma}"),
        _ => format!("{verb}s{comma}"),
    }
}

fn in_first_person(words: &[String]) -> Vec<&str> {
    let after_you = |at: usize| at > 0 && has("you", &words[at - 1]);
    let is_object = |at: usize| at > 0 && has("to for at with from of blocking let lets give gives", &words[at - 1]);
    let swap = |(at, word): (usize, &String)| match word.to_lowercase().as_str() {
        "you" if is_object(at) => Some("me"),
        "you" => Some("I"),
        "your" => Some("my"),
        "yours" => Some("mine"),
        "any" => Some("some"),
        "anything" => Some("something"),
        "you're" => Some("I'm"),
        "you've" => Some("I've"),
        "are" if after_you(at) => Some("am"),
        "were" if after_you(at) => Some("was"),
        _ => None,
    };
    words.iter().enumerate().map(|word| swap(word).unwrap_or(word.1)).collect()
}

#[cfg(test)]
mod tests {
    use super::statement_of;

    #[test]
    fn questions_become_first_person_statements() {
        for (question, statement) in [
            ("Does the car stop when you brake?", "The car stops when I brake."),
            ("Does the warning light flash?", "The warning light flashes."),
            ("Does your kettle have a lid?", "My kettle has a lid."),
            ("Do you hear any humming?", "I hear some humming."),
            ("Are you using a long cable?", "I am using a long cable."),
            ("Can you see the menu?", "I can see the menu."),
            ("Have you moved it lately?", "I have moved it lately."),
            ("Has the casing never been opened?", "The casing has never been opened."),
            ("Is there water under the tank?", "There is water under the tank."),
            ("Is the oil warning light on?", "The oil warning light is on."),
            ("Are the paper rollers turning?", "The paper rollers are turning."),
            ("When you press Start, does the drum turn?", "When I press Start, the drum turns."),
            ("Plug it in. Is it charging now? Look closely.", "It is charging now."),
            ("Can you please check whether your fuse has blown?", "My fuse has blown."),
            ("Please tell me if the door is shut?", "The door is shut."),
            ("Doesn’t it start?", "It doesn't start."),
            ("LED on?", "LED on."),
            ("Won't charge or drains fast?", "It won't charge or drains fast."),
            ("Still not heating?", "It is still not heating."),
            ("No sound?", "There is no sound."),
            ("Any debris in the filter?", "There is some debris in the filter."),
            ("Cable seated? LED lit?", "Cable seated. LED lit."),
        ] {
            assert_eq!(statement_of(question), statement);
        }
    }

    #[test]
    fn any_text_gives_a_sentence() {
        let words = ["does", "is", "you", "the", "if", "check", "when,", "?", "é", "light", "on", "电", "."];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..5000 {
            let question: Vec<_> = (0..random.usize(..7)).map(|_| words[random.usize(..words.len())]).collect();
            assert!(statement_of(&question.join(" ")).ends_with('.'));
        }
    }
}
