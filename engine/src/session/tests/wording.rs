//! The built-in rules, and a vendor's.

use pollster::block_on;
use serde_json::json;

use crate::{
    chart::Chart,
    respond::Rules,
    session::{Catalogue, Session},
    testing::{WordModels, chart_with, random_chart_file},
};

fn battery() -> Catalogue {
    let nodes = json!([
        {"id": "light", "kind": "question", "text": "Is the light on?", "yes": "volts", "no": "volts"},
        {"id": "volts", "kind": "question", "text": "Is the voltage below 12.4 V?", "statement": "The battery is low.", "yes": "clean"},
        {"id": "clean", "kind": "question", "text": "Are the terminals clean?", "yes": "charge", "no": "charge"},
        {"id": "charge", "kind": "outcome", "text": "Charge it for 8 h."},
    ]);
    Catalogue::new(vec![chart_with(nodes, json!([]))]).unwrap()
}

fn replies(catalogue: Catalogue, messages: &[&str]) -> Vec<String> {
    let mut conversation = Session::new(catalogue);
    messages.iter().map(|text| block_on(conversation.say(text, &WordModels)).unwrap().text.clone()).collect()
}

#[test]
fn replies_describe_the_computation() {
    assert_eq!(
        replies(battery(), &["broken", "the light is not on", "the microwave says 11.8 volts", "yes"]),
        [
            "Let's find the cause.\n\nIs the light on?",
            "Okay, the light isn't on.\n\nIs the voltage below 12.4 V?",
            "11.8 V is below 12.4 V, so the battery is low.\n\nAre the terminals clean?",
            "Since the battery is low and the terminals are clean, here's what the guide says.\n\nCharge it for 8 h.",
        ]
    );
}

#[test]
fn a_reply_compares_a_number_only_with_a_bound_of_the_option_that_was_taken() {
    let volts = ("What is the voltage above 2000 rpm?", ["Below 13.5 V", "13.5 to 14.7 V", "Over 14.7 V"]);
    let time = ("How long does it last?", ["Under 30 minutes", "30 minutes to 2 hours", "Over 2 hours"]);
    for ((text, labels), message, expected) in [
        (volts, "12", "12 V is below 13.5 V."),
        (volts, "13.5", "Going by your answer “13.5 to 14.7 V”,"),
        (time, "20", "20 minutes is below 30 minutes."),
        (time, "3 hours", "3 hours is above 2 hours."),
        (time, "150", "Going by your answer “Over 2 hours”,"),
    ] {
        let options = labels.map(|label| json!({"label": label, "to": "end"}));
        let nodes = json!([
            {"id": "amount", "kind": "choice", "text": text, "options": options},
            {"id": "end", "kind": "outcome", "text": "End."},
        ]);
        let replies = replies(Catalogue::new(vec![chart_with(nodes, json!([]))]).unwrap(), &["broken", message]);
        assert!(replies[1].starts_with(expected), "{message}: {}", replies[1]);
    }
}

#[test]
fn a_reworded_reply_stays_as_it_was_shown() {
    let mut conversation = Session::new(battery());
    block_on(conversation.say("broken", &WordModels)).unwrap();
    assert_eq!(conversation.reword(String::new()).text, "Is the light on?");
    let shown = conversation.reword("Sorry to hear that.".into()).clone();
    assert_eq!(shown.text, "Sorry to hear that.\n\nIs the light on?");
    conversation.choose(0).unwrap();
    assert_eq!(conversation.back(), Ok(&shown));
}

#[test]
fn a_vendors_rules_go_first_and_the_built_in_ones_fill_their_gaps() {
    let source = "\u{feff}# Ours\r\nversion 1\r\nreplace OKAY\r\nOKAY answer -> \"Aye\"\r\n\
        replace REPLY moved\nREPLY moved if answer.no -> \"{TAKEN answer} {answer.claim.capitalized}!\"\n";
    let replies = replies(battery().worded_by(Rules::parse("a.rules", source).unwrap()), &["broken", "no"]);
    assert_eq!(
        replies,
        ["Let's find the cause.\n\nIs the light on?", "Aye. The light isn't on!\n\nIs the voltage below 12.4 V?"]
    );
}

#[test]
fn rules_that_multiply_give_way_to_the_built_in_ones() {
    let doubling: String = (0..40).map(|at| format!("A{at} moved -> \"{{A{0}}}{{A{0}}}\"\n", at + 1)).collect();
    let rules =
        Rules::parse("a.rules", &format!("version 1\nREPLY moved -> \"{{A0}}\"\n{doubling}A40 moved -> \"ha\""));
    assert_eq!(replies(battery().worded_by(rules.unwrap()), &["broken"]), replies(battery(), &["broken"]));
}

#[test]
fn a_file_holds_a_thousand_rules() {
    let parsed = |count| Rules::parse("a.rules", &format!("version 1\n{}", "OKAY answer -> \"Hi\"\n".repeat(count)));
    assert!(parsed(1000).is_ok());
    assert!(parsed(1001).unwrap_err().to_string().starts_with("a.rules:1002:1: the file has more"));
}

#[test]
fn a_bad_rule_is_named_with_its_place() {
    for (rule, expected) in [
        ("OKAY answer \"Hi\"", "2:1: a rule looks like this"),
        ("OKAY answer", "2:1: the rule needs ->"),
        ("-> \"Hi\"", "2:1: a rule looks like this"),
        ("Okay answer -> \"Hi\"", "2:1: the head \"Okay\" must be in capital letters"),
        ("OKAY reply -> \"Hi\"", "2:6: there is no kind \"reply\", only moved,"),
        ("OKAY answer if yes, maybe -> \"Hi\"", "2:21: the kind answer has no field \"maybe\", only question,"),
        ("OKAY answer if label = 2 -> \"Hi\"", "2:16: = takes a field that is a number"),
        ("OKAY answer -> “Hi”", "2:16: a template is one text in straight double quotes"),
        ("OKAY answer -> \"Hi\"\n  -> \"{label\"", "3:6: a { is never closed"),
        ("OKAY answer -> \"{message}\"", "2:16: the kind answer has no field \"message\""),
        ("OKAY answer -> \"{yes}\"", "2:16: {yes} is of the kind flag"),
        ("OKAY answer -> \"{CHEER}\"", "2:1: {CHEER} is used on the kind answer, but no rule begins with"),
        ("OKEY answer -> \"Hi\"", "2:1: no template uses {OKEY}"),
        ("OKAY answer -> \"Well, {TAKEN}\"", "2:1: OKAY leads back to itself"),
        ("replace OKEY", "2:1: there are no built-in rules for OKEY"),
        ("replace OKAY", "1:1: {OKAY} is used on the kind answer, but no rule"),
    ] {
        let error = Rules::parse("a.rules", &format!("version 1\n{rule}")).unwrap_err().to_string();
        assert!(error.starts_with(&format!("a.rules:{expected}")), "{rule}: {error}");
    }
    for source in ["", "version 2"] {
        assert!(Rules::parse("a.rules", source).unwrap_err().to_string().contains("the line \"version 1\""));
    }
}

#[test]
fn no_damage_to_a_rules_file_causes_a_panic() {
    let lines: Vec<&str> = include_str!("../../respond/built-in.rules").lines().collect();
    let (mut random, mut sound) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..400 {
        let mut letters: Vec<char> = lines[random.usize(..lines.len() - 3)..][..3].join("\n").chars().collect();
        let at = random.usize(..letters.len());
        letters.splice(at..at + random.usize(..2), random.choice(Vec::from_iter("{}\".,= \né->".chars())));
        if let Ok(rules) = Rules::parse("a.rules", &format!("version 1\n{}", String::from_iter(letters))) {
            assert!(replies(battery().worded_by(rules), &["broken", "no", "11 V", "yes"])[3].ends_with("8 h."));
            sound += 1;
        }
    }
    assert!(sound > 20, "only {sound} files were sound");
}

#[test]
fn the_built_in_rules_word_every_turn() {
    let texts = [
        "yes",
        "no",
        "done",
        "no idea",
        "ok",
        "part1 works",
        "part2 does not work",
        "green",
        "no luck",
        "wait, part0 does not work",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..400 {
        let Ok(chart) = Chart::parse("a.json", &random_chart_file(&mut random).to_string()) else { continue };
        let mut conversation = Session::new(Catalogue::new(vec![chart]).unwrap());
        for _ in 0..12 {
            let task = conversation.wording_task();
            assert!(task.grammar.first().is_some(), "{}", task.prompt);
            let is_on_trial = conversation.turn().act == crate::Act::Resolve
                && conversation.turn().answers.iter().any(|each| each.is_tried);
            let any = task.grammar.derive(|count| random.usize(..count)).unwrap();
            assert_eq!(any.contains("you weren't sure of"), is_on_trial, "{}", task.prompt);
            match random.usize(..5) {
                0 => drop(conversation.choose(random.usize(..3))),
                1 => drop(conversation.change(random.usize(..3), random.usize(..2))),
                _ => drop(block_on(conversation.say(random.choice(texts).unwrap(), &WordModels))),
            }
        }
    }
}
