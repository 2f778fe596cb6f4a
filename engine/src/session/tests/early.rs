//! Messages that come before the models do.

use super::*;
use crate::{Danger, testing::chart_of};

fn both() -> Session {
    Session::new(Catalogue::new(vec![lamp(), kettle()]).unwrap())
}

#[test]
fn without_models_a_whole_answer_goes_where_it_would_with_them() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut taken = 0;
    for _ in 0..200 {
        let Ok(chart) = Chart::parse("test.json", &random_chart_file(&mut random).to_string()) else { continue };
        let mut early = Session::new(Catalogue::new(vec![chart]).unwrap()).with_opening_shown();
        for _ in 0..6 {
            let text = random.choice(["yep", "No.", "all done", "green", "no it sticks", "yes?"]).unwrap();
            let mut late = early.clone();
            if let Some(turn) = early.say_plainly(text) {
                assert!(!["no it sticks", "yes?"].contains(&text), "{text}");
                assert_eq!(turn.trail, say(&mut late, text).trail, "{text}");
                taken += 1;
            }
        }
    }
    assert!(taken > 100, "{taken}");
}

#[test]
fn a_no_that_may_mean_either_waits_for_the_models() {
    let chart = chart_of(json!({"nodes": [
        {"id": "q", "kind": "question", "text": "Does the fan not spin?", "yes": "end", "no": "end"},
        {"id": "end", "kind": "outcome", "text": "End."}]}));
    assert!(Session::new(Catalogue::new(vec![chart]).unwrap()).with_opening_shown().say_plainly("no").is_none());
}

#[test]
fn the_encoder_picks_a_chart_and_answers_nothing() {
    let mut conversation = both();
    assert!(!block_on(conversation.route_early("bananas ripen", &WordModels)).unwrap());
    assert_eq!(conversation.transcript().len(), 1);
    assert!(block_on(conversation.route_early("the lamp stays dark, plug connected", &WordModels)).unwrap());
    assert_at(conversation.turn(), Act::Ask, "plug");
    assert!(!block_on(conversation.route_early("the plug is connected", &WordModels)).unwrap());
}

#[test]
fn a_danger_in_a_first_message_is_raised_however_far_the_user_has_come() {
    for presses in 0..3 {
        let mut conversation = both();
        block_on(conversation.route_early("the lamp stays dark", &WordModels)).unwrap();
        (0..presses).for_each(|_| drop(conversation.choose(0)));
        let trail = conversation.turn().trail.clone();
        assert!(!block_on(conversation.check_for_danger("the lamp stays dark", &WordModels)).unwrap());
        assert!(block_on(conversation.check_for_danger("the lamp is on fire", &WordModels)).unwrap());
        assert_eq!((conversation.turn().danger, &conversation.turn().trail), (Some(Danger::Fire), &trail));
    }
}

#[test]
fn the_way_back_from_an_offer_is_named_so() {
    let mut conversation = both();
    say(&mut conversation, "the lamp stays dark");
    assert_eq!(conversation.way_back(), None);
    say(&mut conversation, "The kettle stays cold, faulty.");
    assert_eq!(conversation.way_back(), Some(1));
    assert_eq!(conversation.choose(1).unwrap().node.as_deref(), Some("plug"));
    assert_eq!(conversation.transcript().last().unwrap().said.as_deref(), Some("Stay here"));
}

#[test]
fn a_reading_is_shown_unless_the_remark_says_it() {
    let conversation = lamp_after(&["yes", "back", "the plug is connected", "it looks black"]);
    assert_eq!([2, 3].map(|index| conversation.unspoken_reading(index)), [None; 2]);
    assert_eq!(lamp_after(&["yes"]).unspoken_reading(2), Some("Yes"));
}
