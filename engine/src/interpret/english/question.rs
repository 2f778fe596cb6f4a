//! What the wording of a chart's question shows.

use super::{
    shape::{negates, subject_words},
    words::{Words, clauses, gist, sentences},
};
use crate::chart::{Kind, Node};

/// A negation among this many opening words makes a question negative. A later one is part of a detail.
const OPENING_WORDS: usize = 5;
/// Two words that begin with this many like letters count as one: "hiss" and "hissing".
const STEM: usize = 4;
/// The words of a question that only asks whether the fault is gone: those that say it is, that it isn't, and the rest.
const GONE: &str =
    "fix fixed solve solved resolve resolved help helped work works working worked better gone success successful";
const LEFT: &str = "not no persist persists broken failing fails faulty occurring happening present";
const AROUND: &str = "is it the this that did does do has was been your now problem issue fault error everything all \
    there ok okay normal normally properly still";

/// Whether it is of the kind "Won't it start?".
pub fn is_negative(node: &Node) -> bool {
    let question =
        sentences(&node.text).find(|sentence| sentence.ends_with('?')).filter(|_| node.extras.statement.is_none());
    let plain = question.unwrap_or(gist(&node.text)).split(['(', '"', '“', '‘']).next().unwrap_or_default();
    let unquoted = plain.split(" '").next().unwrap_or_default();
    let has_condition = Words::of(unquoted).starts_with("when|if|after|before|while|with");
    let main = unquoted.split_once(',').filter(|_| has_condition).map_or(unquoted, |(_, main)| main);
    negates(&main.split_whitespace().take(OPENING_WORDS).collect::<Vec<_>>().join(" "))
}

/// To a negative question, people say "no" for both answers. To a list, such as "Won't charge or drains fast?", they don't.
pub fn no_is_ambiguous(node: &Node) -> bool {
    is_negative(node) && !Words::of(gist(&node.text)).any_in("or")
}

/// Whether an earlier message could answer the node. "Does it start now?" asks about a later moment.
pub fn can_be_told(node: &Node) -> bool {
    node.kind.asks()
        && !Words::of(gist(&node.text)).any_in("now still again anymore fix fixed solve solved resolve resolved helped")
}

/// True for "Fixed?", false for "Still broken?", and `None` for a question on anything else.
pub fn yes_means_fixed(node: &Node) -> Option<bool> {
    let words = Words::of(gist(&node.text));
    let (asks_if_gone, has_still) = (words.any_in(GONE), words.any_in("still"));
    let asks_if_left = words.any_in(LEFT) || has_still && !asks_if_gone;
    // "Does it still work?" is about something that did.
    let is_check = words.all_in(&[GONE, LEFT, AROUND].join(" ")) && (asks_if_left || asks_if_gone && !has_still);
    (node.kind == Kind::Question && is_check).then_some(!asks_if_left)
}

/// Whether that option of the check after a step goes with a report that the fault is gone, or that it isn't.
pub fn can_mean(check: &Node, option: usize, is_gone: bool) -> bool {
    // Most checks ask whether something works. Where that is wrong, the user is only asked the check.
    let asks_if_it_works = || !is_negative(check) && !Words::of(gist(&check.text)).any_in("still");
    check.kind != Kind::Question
        || (option == 0) == (is_gone == yes_means_fixed(check).unwrap_or_else(asks_if_it_works))
}

/// Whether the question lists several things with "or", and `text` names some of them but not all.
pub fn is_answered_in_part(node: &Node, text: &str) -> bool {
    let items = listed_items(gist(&node.text));
    node.kind == Kind::Question && (1..items.len()).contains(&count_named(&items, text))
}

/// The clauses of `text` that name none of the things that the question lists, and so may be about all of them.
pub fn beside_listed_items(node: &Node, text: &str) -> String {
    let items = listed_items(gist(&node.text));
    let general = sentences(text).flat_map(clauses).filter(|clause| count_named(&items, clause) == 0);
    general.map(str::trim).collect::<Vec<_>>().join(", ")
}

fn count_named(items: &[Vec<String>], text: &str) -> usize {
    let stem = |word: &String| word.chars().take(STEM).collect::<String>();
    let said: Vec<String> = subject_words(text).iter().map(stem).collect();
    items.iter().filter(|item| item.iter().any(|word| said.contains(&stem(word)))).count()
}

/// The words that tell apart the items of "smoke, a burning smell or a bulge".
fn listed_items(question: &str) -> Vec<Vec<String>> {
    let Some((before, last)) = question.rsplit_once(" or ") else { return Vec::new() };
    let before = before.rsplit(" such as ").next().unwrap_or(before);
    let mut pieces = before.split(" or ").flat_map(|piece| piece.split(',')).filter(|piece| !piece.trim().is_empty());
    // The first item follows the words that all share, and the last may go on with more of those.
    let first = pieces.next().and_then(|piece| piece.split_whitespace().last()).unwrap_or_default();
    let mut items: Vec<Vec<String>> = [first].into_iter().chain(pieces).map(subject_words).collect();
    // In "Is the case or trackpad bulging?" the items are the subject, and the rest is said of both.
    let opening = Words::of(before);
    let is_subject = opening.len() == 3 && opening.starts_with("is|are|does|do|has|have the|your|any|a");
    items.push(subject_words(last).into_iter().take(if is_subject { 1 } else { 2 }).collect());
    if items.iter().any(Vec::is_empty) { Vec::new() } else { items }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::question;

    #[test]
    fn naming_some_items_of_a_list_answers_it_in_part() {
        for (asked, text, is_partial) in [
            ("Can you smell gas or hear a hiss?", "there's no hissing", true),
            ("Can you smell gas or hear a hiss?", "no gas smell and no hissing", false),
            ("Is there smoke, a burning smell or a bulge?", "no smoke, nothing burning", true),
            ("Does any tire look flat or damaged?", "the tires look great", false),
            ("Is the case or trackpad bulging?", "no bulge anywhere", false),
            ("Is the case or trackpad bulging?", "the case is flat", true),
            ("Is there fuel in or around the car?", "none in the car", false),
        ] {
            assert_eq!(is_answered_in_part(&question(asked), text), is_partial, "{text}");
        }
    }

    #[test]
    fn a_report_of_no_change_goes_with_one_option_of_a_check() {
        let option = |text| (0..2).position(|option| can_mean(&question(text), option, false));
        let checks = ["Did that help?", "Does the engine start now?", "Is it still leaking?", "Still not heating?"];
        assert_eq!(checks.map(option), [Some(1), Some(1), Some(0), Some(0)]);
    }

    #[test]
    fn a_check_on_the_fix_is_told_from_other_questions() {
        let sides = ["Did that help?", "Still not working?", "Does the fan work?", "Does it still work?"];
        assert_eq!(sides.map(|text| yes_means_fixed(&question(text))), [Some(true), Some(false), None, None]);
    }
}
