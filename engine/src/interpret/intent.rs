//! What the user is doing with a message. One pass of the intent model scores every intent and every danger.

use std::ops::{Index, IndexMut};

use serde::Deserialize;

use super::{
    Danger,
    english::{dangers, hypotheses, stock::Stock},
    message::{LONGEST_TRUSTED, Message},
    models::{ModelError, Models, Pair},
    pairs::{judge, log_odds, telling},
    vector::sigmoid,
};

/// A danger that the message names outright gains this much in log-odds.
const NAMED_DANGER: f32 = 1.5;
/// The probability of what the wording alone shows, where no intent model can be asked.
const BY_WORDING: f32 = 0.95;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    Asks,
    /// Doesn't know, or can't check.
    Unsure,
    /// Takes back an earlier answer.
    Corrects,
    /// Says that the chart or its diagnosis is about the wrong thing.
    Objects,
    OtherProblem,
    /// Wants a person, or a way to reach one.
    Person,
    /// Wants to undo the last move.
    Back,
    Leave,
    /// Turns down every option.
    NoneFits,
    /// Accepts what the last reply proposed.
    Agrees,
    Disagrees,
    /// Has carried out the step.
    Done,
    /// Hasn't carried it out yet.
    Pending,
    /// Can't or won't carry it out.
    Unable,
    Fixed,
    NotFixed,
    /// Says that a reported danger is over.
    Withdraws,
    #[serde(untagged)]
    Reports(Danger),
}

impl Intent {
    /// The intent model's outputs are these and then [`Danger::ALL`], so trained weights depend on the order.
    const BESIDE_DANGERS: [Self; 17] = [
        Self::Asks,
        Self::Unsure,
        Self::Corrects,
        Self::Objects,
        Self::OtherProblem,
        Self::Person,
        Self::Back,
        Self::Leave,
        Self::NoneFits,
        Self::Agrees,
        Self::Disagrees,
        Self::Done,
        Self::Pending,
        Self::Unable,
        Self::Fixed,
        Self::NotFixed,
        Self::Withdraws,
    ];
    pub const COUNT: usize = Self::BESIDE_DANGERS.len() + Danger::ALL.len();

    pub fn all() -> impl Iterator<Item = Self> {
        Self::BESIDE_DANGERS.into_iter().chain(Danger::ALL.map(Self::Reports))
    }

    fn index(self) -> usize {
        Self::all().position(|each| each == self).expect("every intent is listed")
    }
}

/// A probability for each intent. They are independent, and needn't sum to one.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Intents(pub [f32; Intent::COUNT]);

impl Index<Intent> for Intents {
    type Output = f32;

    fn index(&self, intent: Intent) -> &f32 {
        &self.0[intent.index()]
    }
}

impl IndexMut<Intent> for Intents {
    fn index_mut(&mut self, intent: Intent) -> &mut f32 {
        &mut self.0[intent.index()]
    }
}

impl Intents {
    /// These at that probability, and no others.
    pub fn of(intents: impl IntoIterator<Item = Intent>, probability: f32) -> Self {
        let mut all = Self::default();
        intents.into_iter().for_each(|intent| all[intent] = probability);
        all
    }

    /// The dangers that `text` names outright. It takes no model.
    pub(super) fn by_wording(text: &str) -> Self {
        Self::of(dangers::named_in(text).into_iter().map(Intent::Reports), BY_WORDING)
    }
}

/// What the assistant said last. "Not yet" means one thing after a step, and another after a question.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Setting<'a> {
    Start,
    Question,
    Confirmation,
    /// With the step's text.
    Step(&'a str),
    Advice,
}

impl Setting<'_> {
    /// The intent model's input. Training uses this too.
    pub fn with(self, text: &str) -> Pair {
        Pair { premise: text.to_owned(), hypothesis: hypotheses::setting(self) }
    }

    /// Whether the intent can occur here. The model is neither trained nor believed on the others.
    pub fn allows(self, intent: Intent) -> bool {
        match intent {
            Intent::Done | Intent::Pending | Intent::Unable => matches!(self, Self::Step(_)),
            Intent::Agrees | Intent::Disagrees => self == Self::Confirmation,
            Intent::Fixed | Intent::NotFixed => matches!(self, Self::Question | Self::Step(_) | Self::Advice),
            Intent::NoneFits => self == Self::Question,
            _ => true,
        }
    }
}

pub(super) async fn read(message: &Message, setting: Setting<'_>, models: &impl Models) -> Result<Intents, ModelError> {
    let mut intents = match message.stock {
        Some(stock) => Intents::of(of_stock(stock).iter().copied(), 1.0),
        None => match classified(message, setting, models).await? {
            Some(intents) => with_named_dangers(intents, message, setting, models).await?,
            None => by_entailment(message, setting, models).await?,
        },
    };
    Intent::all().filter(|&intent| !setting.allows(intent)).for_each(|intent| intents[intent] = 0.0);
    Ok(intents)
}

fn of_stock(stock: Stock) -> &'static [Intent] {
    match stock {
        Stock::Yes | Stock::Okay => &[Intent::Agrees, Intent::Done],
        Stock::No => &[Intent::Disagrees, Intent::Pending],
        Stock::Done => &[Intent::Done],
        Stock::Unsure => &[Intent::Unsure],
        Stock::NoneOfThem => &[Intent::NoneFits, Intent::Disagrees],
        Stock::Meant(_) => &[Intent::Corrects],
        Stock::Back => &[Intent::Back],
        Stock::Thanks => &[Intent::Leave],
        Stock::Greeting => &[],
    }
}

async fn classified(
    message: &Message,
    setting: Setting<'_>,
    models: &impl Models,
) -> Result<Option<Intents>, ModelError> {
    let Some(scores) = models.classify(&setting.with(&message.text), &message.embedding).await? else {
        return Ok(None);
    };
    let scores = scores.try_into().map_err(|_| ModelError("the intent model is another release's".into()))?;
    Ok(Some(Intents(scores)))
}

/// Adds the wording's evidence, and the dangers in the part of a long message that the model didn't reach.
async fn with_named_dangers(
    mut intents: Intents,
    message: &Message,
    setting: Setting<'_>,
    models: &impl Models,
) -> Result<Intents, ModelError> {
    // The pieces overlap, so that no report is cut in two.
    let starts = message.text.char_indices().map(|(at, _)| at).step_by(LONGEST_TRUSTED * 3 / 4).skip(1);
    for start in starts.filter(|_| message.is_long()) {
        let piece = Message::read(&message.text[start..], models).await?;
        let later = classified(&piece, setting, models).await?.unwrap_or_default();
        Danger::ALL.map(Intent::Reports).into_iter().for_each(|each| intents[each] = intents[each].max(later[each]));
    }
    for named in dangers::named_in(&message.text).into_iter().map(Intent::Reports) {
        intents[named] = sigmoid(log_odds(intents[named]) + NAMED_DANGER);
    }
    Ok(intents)
}

/// For a host's own [`Models`], which has an NLI model but no intent model.
async fn by_entailment(message: &Message, setting: Setting<'_>, models: &impl Models) -> Result<Intents, ModelError> {
    let stated = Intent::all().filter(|&intent| setting.allows(intent));
    let (asked, pairs): (Vec<Intent>, Vec<Pair>) =
        stated.filter_map(|intent| Some((intent, telling(&message.text, hypotheses::intent(intent)?)))).unzip();
    let mut intents = Intents::by_wording(&message.text);
    for (intent, verdict) in asked.into_iter().zip(judge(&pairs, models).await?) {
        intents[intent] = verdict.entailment;
    }
    intents[Intent::Asks] = if message.has_question() { BY_WORDING } else { 0.0 };
    Ok(intents)
}
