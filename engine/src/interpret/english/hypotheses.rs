//! Sentences that only the models read. Trained weights depend on their exact words.

use crate::interpret::{Intent, intent::Setting};

/// The intent model reads this many words of a step.
const WORDS_OF_A_STEP: usize = 12;

pub fn setting(setting: Setting) -> String {
    match setting {
        Setting::Start => "Start".to_owned(),
        Setting::Question => "Question".to_owned(),
        Setting::Confirmation => "Confirm".to_owned(),
        Setting::Advice => "Advice".to_owned(),
        Setting::Step(text) => {
            format!("Step: {}", text.split_whitespace().take(WORDS_OF_A_STEP).collect::<Vec<_>>().join(" "))
        }
    }
}

pub fn the_answer_is(label: &str) -> String {
    format!("The answer is: {}", label.trim())
}

/// The intent as a statement, for an NLI model that stands in for the intent model.
pub fn intent(intent: Intent) -> Option<&'static str> {
    Some(match intent {
        Intent::Unsure => "I don't know.",
        Intent::Corrects => "My earlier answer was a mistake.",
        Intent::Person => "I want to talk to a human.",
        Intent::Leave => "Thank you, goodbye.",
        Intent::NoneFits => "None of those options fits.",
        Intent::Agrees => "That is right.",
        Intent::Disagrees => "That is wrong.",
        Intent::Done => "I have done it.",
        Intent::Pending => "I haven't done it yet.",
        Intent::Unable => "I can't do that.",
        Intent::Fixed => "The problem is fixed.",
        Intent::NotFixed => "The problem is still there.",
        _ => return None,
    })
}
