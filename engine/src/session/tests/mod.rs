mod danger;
mod early;
mod languages;
mod links;
mod memory;
mod wording;

use pollster::block_on;
use serde_json::json;

use crate::{
    chart::Chart,
    session::{Act, Catalogue, Error, Session, Turn},
    testing::{BrokenModels, WordModels, chart_file, chart_with, random_chart_file},
};

fn lamp() -> Chart {
    let mut file = chart_file(
        json!([
            {"id": "plug", "kind": "question", "text": "Is the plug connected?", "yes": "bulb", "no": "connect"},
            {"id": "connect", "kind": "step", "text": "Push it into a socket.", "next": "plug", "safety": "Dry your hands."},
            {"id": "bulb", "kind": "choice", "text": "Which colour has the bulb?", "options": [
                {"label": "Black", "to": "blown"}, {"label": "Clear", "to": "switch"}, {"label": "Something else"}]},
            {"id": "switch", "kind": "question", "text": "Does the switch click?", "no": "blown"},
            {"id": "blown", "kind": "outcome", "text": "Replace it."},
        ]),
        json!([{"id": "watts", "question": "How many watts are allowed?", "answer": "Forty watts."}]),
    );
    file["name"] = json!("lamp");
    file["description"] = json!("The lamp stays dark, faulty.");
    file["contact"] = json!({"text": "Call an electrician."});
    Chart::parse("lamp.json", &file.to_string()).unwrap()
}

fn kettle() -> Chart {
    let mut file = chart_file(
        json!([
            {"id": "water", "kind": "question", "text": "Is the kettle filled?", "yes": "scale"},
            {"id": "scale", "kind": "outcome", "text": "Descale it."},
        ]),
        json!([]),
    );
    file["name"] = json!("kettle");
    file["description"] = json!("The kettle stays cold, faulty.");
    Chart::parse("kettle.json", &file.to_string()).unwrap()
}

fn say(conversation: &mut Session, text: &str) -> Turn {
    block_on(conversation.say(text, &WordModels)).unwrap().clone()
}

/// A conversation on the lamp, after its opening message and these.
fn lamp_after(messages: &[&str]) -> Session {
    let mut conversation = Session::new(Catalogue::new(vec![lamp()]).unwrap());
    for text in ["the lamp stays dark"].iter().chain(messages) {
        say(&mut conversation, text);
    }
    conversation
}

#[track_caller]
fn assert_at(turn: &Turn, act: Act, node: &str) {
    assert_eq!((turn.act, turn.node.as_deref()), (act, Some(node)), "{}", turn.text);
}

#[test]
fn a_first_message_that_begins_with_no_is_not_taken_as_the_answer_no() {
    let mut conversation = Session::new(Catalogue::new(vec![lamp()]).unwrap());
    assert_at(&say(&mut conversation, "No light from my lamp"), Act::Ask, "plug");
}

#[test]
fn a_typed_label_picks_its_option_even_if_it_is_a_stock_phrase() {
    let nodes = json!([
        {"id": "where", "kind": "choice", "text": "Where is the noise?", "options": [
            {"label": "Front", "to": "front"}, {"label": "Back", "to": "back"}]},
        {"id": "front", "kind": "outcome", "text": "Oil the front."},
        {"id": "back", "kind": "outcome", "text": "Oil the back."},
    ]);
    let mut conversation = Session::new(Catalogue::new(vec![chart_with(nodes, json!([]))]).unwrap());
    say(&mut conversation, "broken");
    assert_at(&say(&mut conversation.clone(), "back"), Act::Resolve, "back");
    assert_eq!(say(&mut conversation, "go back").node.as_deref(), Some("where"));
}

#[test]
fn an_opening_that_was_shown_can_be_answered_or_ignored() {
    let shown = || Session::new(Catalogue::new(vec![lamp()]).unwrap()).with_opening_shown();
    assert_at(&say(&mut shown(), "yes"), Act::Ask, "bulb");
    assert_at(&say(&mut shown(), "the lamp stays dark"), Act::Ask, "plug");
}

#[test]
fn the_trail_has_every_pass_of_a_loop() {
    let conversation = lamp_after(&["the plug is not connected", "done", "the plug is connected", "black"]);
    assert_at(conversation.turn(), Act::Resolve, "blown");
    assert_eq!(conversation.turn().trail, ["plug", "connect", "plug", "bulb", "blown"]);
}

#[test]
fn a_safety_note_is_the_warning() {
    assert_eq!(lamp_after(&["no"]).turn().warning.as_deref(), Some("Dry your hands."));
    assert_eq!(lamp_after(&["yes"]).turn().warning, None);
}

#[test]
fn a_side_question_gets_its_entry_and_then_the_pending_question() {
    let turn = lamp_after(&["yes", "how many watts are allowed?"]).turn().clone();
    assert_at(&turn, Act::Faq, "bulb");
    assert_eq!((turn.faq.as_deref(), turn.ranked[0].as_str()), (Some("watts"), "faq:watts"));
    assert_eq!(turn.text, "Forty watts.\n\nWhich colour has the bulb?");
}

#[test]
fn doubt_keeps_the_place() {
    for (text, act) in [
        ("yes, the plug is not connected", Act::Confirm),
        ("who won the match?", Act::Decline),
        ("bananas", Act::Decline),
        ("I don't know", Act::Confirm),
        ("", Act::Decline),
        ("灯不亮", Act::Decline),
    ] {
        assert_at(lamp_after(&[text]).turn(), act, "plug");
    }
    assert_at(lamp_after(&["no", "I can't do that"]).turn(), Act::Decline, "connect");
}

#[test]
fn a_missing_branch_ends_at_the_contact() {
    for messages in [&["yes", "none of those"][..], &["yes", "clear", "yes"]] {
        let turn = lamp_after(messages).turn().clone();
        assert_eq!(turn.act, Act::Decline);
        assert!(turn.text.ends_with("Call an electrician."), "{}", turn.text);
    }
}

#[test]
fn thanks_closes_only_after_an_outcome() {
    assert_at(lamp_after(&["thanks"]).turn(), Act::Ask, "plug");
    assert_at(lamp_after(&["yes", "black", "thanks!"]).turn(), Act::Close, "blown");
    assert_at(lamp_after(&["yes", "black", "thanks, still dark"]).turn(), Act::Confirm, "bulb");
    assert_at(lamp_after(&["yes", "black", "bye", "how many watts are allowed?"]).turn(), Act::Faq, "blown");
}

#[test]
fn the_first_message_picks_the_chart_or_offers_some() {
    let start = || Session::new(Catalogue::new(vec![lamp(), kettle()]).unwrap());
    assert_at(&say(&mut start(), "my kettle is cold"), Act::Ask, "water");
    assert_eq!(say(&mut start(), "bananas").act, Act::Decline);

    let mut conversation = start();
    let turn = say(&mut conversation, "stays faulty");
    assert_eq!((turn.act, turn.chart), (Act::Confirm, None));
    let index = turn.options.iter().position(|option| option.to.as_deref() == Some("lamp")).unwrap();
    assert_at(conversation.choose(index).unwrap(), Act::Ask, "plug");
}

#[test]
fn heard_overrides_the_last_turn() {
    for answer in ["yes", "yes, the plug is not connected"] {
        let mut conversation = lamp_after(&[answer]);
        block_on(conversation.heard("Please push it into a socket", &WordModels)).unwrap();
        assert_eq!(conversation.turn().trail, ["plug", "connect"]);
    }
}

#[test]
fn heard_withdraws_a_proposal() {
    let mut conversation = lamp_after(&["yes", "I don't know"]);
    assert!(conversation.turn().proposed.is_some());
    say(&mut conversation, "black");
    block_on(conversation.heard("Does the switch click?", &WordModels)).unwrap();
    assert_eq!(say(&mut conversation, "okay").node.as_deref(), Some("switch"));
}

#[test]
fn a_refused_request_changes_nothing() {
    let mut conversation = lamp_after(&["yes"]);
    let before = conversation.turn().clone();
    assert_eq!(conversation.choose(3), Err(Error::NoSuchOption { index: 3, count: 3 }));
    assert!(block_on(conversation.say("black", &BrokenModels)).is_err());
    assert!(block_on(conversation.heard("Replace it.", &BrokenModels)).is_err());
    assert_eq!(conversation.turn(), &before);
    assert_eq!(Catalogue::new(vec![lamp(), lamp()]).unwrap_err(), Error::RepeatedChart("lamp".into()));
}

#[test]
fn on_any_chart_the_trail_follows_edges_and_back_undoes_each_move() {
    let texts = [
        "yes",
        "no",
        "done",
        "no idea",
        "okay",
        "green",
        "part1 works",
        "part2 does not work",
        "where is part0?",
        "thanks",
        "",
        "?x",
        "no idea",
        "ok",
        "no luck",
        "wait, part0 does not work",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let Ok(chart) = Chart::parse("a.json", &random_chart_file(&mut random).to_string()) else { continue };
        let mut conversation = Session::new(Catalogue::new(vec![chart.clone()]).unwrap());
        let mut turns = vec![conversation.turn().clone()];
        for _ in 0..20 {
            let moved = match random.usize(..5) {
                4 => conversation.change(random.usize(..3), random.usize(..3)).is_ok(),
                0 => conversation.choose(random.usize(..3)).is_ok(),
                1 => {
                    let reply = &random.choice(&chart.nodes).unwrap().text;
                    block_on(conversation.heard(reply, &WordModels)).unwrap();
                    turns.pop().is_some()
                }
                _ => block_on(conversation.say(random.choice(texts).unwrap(), &WordModels)).is_ok(),
            };
            turns.extend(moved.then(|| conversation.turn().clone()));
            assert_follows_edges(&chart, conversation.turn());
        }
        for earlier in turns.iter().rev().skip(1) {
            assert_eq!(conversation.back().unwrap(), earlier);
        }
        assert_eq!(conversation.back(), Err(Error::NothingToUndo));
    }
}

fn assert_follows_edges(chart: &Chart, turn: &Turn) {
    assert_eq!((turn.trail[0].as_str(), turn.trail.last()), (chart.start(), turn.node.as_ref()));
    assert!(!turn.ranked.is_empty() && !turn.text.is_empty());
    for [from, to] in turn.trail.array_windows() {
        let (.., buttons) = chart.outline().find(|(id, ..)| id == from).unwrap();
        assert!(buttons.iter().any(|button| button.to.as_ref() == Some(to)), "{:?}", turn.trail);
    }
}
