//! Puts the readers' findings on one message together.

use super::{
    ChartReading, Danger, Intent, Intents, Interpretation, Problem, Told, codes,
    content::{ContentScorer, History, Utterance},
    correction,
    danger::gas_is_fuel,
    embeddings::Embeddings,
    english::{
        question, shape,
        stock::{Stock, position_among},
    },
    faq,
    intent::{self, Setting},
    message::{Message, readable_part, unreadable},
    models::{ModelError, Models},
    pairs::log_odds,
    reading::{AnswerReader, LIKELY, PLAINLY_ANSWERS, named_option},
    route,
    told::{self, PLAINLY_TOLD},
    vector::sigmoid,
};
use crate::chart::{Chart, Kind, NodeIndex, Trail, listed};

/// How many later questions a first message is read against, and how many an answer is. Each costs an NLI pass.
const READ_AHEAD_OF_OPENING: usize = 6;
const READ_AHEAD_OF_ANSWER: usize = 2;

/// What the next message can be.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Stage {
    /// Nothing has been asked, so it describes the problem.
    #[default]
    Unasked,
    /// The first question is on show but the problem is still untold, so it may be either.
    Untold,
    /// It answers the pending question, or digresses.
    Underway,
}

/// What a message replies to.
pub struct Context<'a> {
    /// `None` while no chart is selected.
    pub pending: Option<Pending<'a>>,
    /// The charts that the buttons name, if they do.
    pub offered: Vec<usize>,
    /// The last reply showed a proposal or other charts, so a yes or a no is about those.
    pub is_confirming: bool,
}

pub struct Pending<'a> {
    pub trail: &'a Trail,
    pub stage: Stage,
    pub history: &'a History,
    /// Other nodes that may have been the one asked. Only a replay leaves any.
    pub alternatives: Vec<NodeIndex>,
}

pub struct Interpreter<'a, M> {
    pub charts: &'a [Chart],
    pub embeddings: &'a Embeddings,
    pub models: &'a M,
}

impl Interpretation {
    /// Only the dangers that `text` names outright. It takes no model, and no time however long the text is.
    pub fn of_plain_wording(text: &str) -> Self {
        Self { intents: Intents::by_wording(readable_part(text)), ..Self::default() }
    }

    /// The intent model doesn't see the chart, so it can't tell which gas is meant. `selected` is the current chart.
    pub fn with_gas_settled(mut self, charts: &[Chart], selected: Option<usize>) -> Self {
        let meant = selected.or(self.problems.first().map(|problem| problem.chart));
        if meant.is_some_and(|chart| gas_is_fuel(&charts[chart])) {
            let [gas, fuel] = [Danger::Gas, Danger::Fuel].map(Intent::Reports);
            self.intents[fuel] = 1.0 - (1.0 - self.intents[fuel]) * (1.0 - self.intents[gas]);
            self.intents[gas] = 0.0;
        }
        self
    }
}

impl<M: Models> Interpreter<'_, M> {
    pub async fn interpret(&self, text: &str, context: &Context<'_>) -> Result<Interpretation, ModelError> {
        if let Some(why) = unreadable(text) {
            return Ok(Interpretation { unreadable: Some(why), ..Interpretation::of_plain_wording(text) });
        }
        let message = Message::read(text, self.models).await?;
        let named_offer = (context.offered.iter().position(|&chart| message.is(self.charts[chart].title())))
            .or(position_among(text, context.offered.len()));
        let mut all = Interpretation {
            is_courtesy: matches!(message.stock, Some(Stock::Greeting | Stock::Thanks | Stock::Okay)),
            is_greeting: message.stock == Some(Stock::Greeting),
            named_offer,
            embedding: Some(message.embedding.clone()),
            ..Interpretation::default()
        };
        let node = context.pending.as_ref().map(|at| &self.charts[at.trail.chart].nodes[at.trail.node]);
        // A typed label does what its button does, and nothing else. But a yes or a no may be about a proposal.
        let answers_proposal = context.is_confirming && message.stock.is_some_and(|stock| stock != Stock::Back);
        let is_label = !answers_proposal && node.and_then(|node| named_option(node, &message)).is_some();
        if named_offer.is_some() {
            return Ok(all);
        } else if !is_label {
            all.intents = intent::read(&message, self.setting(context), self.models).await?;
        }
        if let Some(pending) = &context.pending {
            all.here = self.in_chart(pending, context.is_confirming, &message, &all.intents).await?;
        }
        let own = context.pending.as_ref().map(|pending| pending.trail.chart);
        // A code that the pending question asks for is an answer like any other.
        if !is_label && !all.here.answer.is_measured {
            all.codes = codes::read(self.charts, own, text);
        }
        if let Some(&(chart, code)) = all.codes.known.first() {
            let node = self.charts[chart].codes[code].to;
            let opening = self.opening(chart, node, &message, &all.intents).await?;
            all.problems = vec![Problem { chart, probability: 1.0, by_code: Some(node), opening }];
        } else if message.stock.is_none() && self.may_be_another_problem(context, &message, &all).await? {
            let turns_down = all.intents[Intent::Disagrees].max(all.intents[Intent::Objects]) >= LIKELY;
            let offered = if turns_down { &[] } else { context.offered.as_slice() };
            all.problems = self.problems(own, offered, &message, &all.intents).await?;
        }
        Ok(all)
    }

    /// What the text does as a first message, without a look at any chart.
    pub async fn intents_at_start(&self, text: &str) -> Result<Intents, ModelError> {
        intent::read(&Message::read(text, self.models).await?, Setting::Start, self.models).await
    }

    fn setting(&self, context: &Context) -> Setting<'_> {
        let Some(Pending { trail, stage, .. }) = context.pending else { return Setting::Start };
        let node = &self.charts[trail.chart].nodes[trail.node];
        match node.kind {
            _ if context.is_confirming => Setting::Confirmation,
            _ if stage == Stage::Unasked => Setting::Start,
            Kind::Step => Setting::Step(&node.text),
            Kind::Outcome => Setting::Advice,
            _ => Setting::Question,
        }
    }

    async fn may_be_another_problem(
        &self,
        context: &Context<'_>,
        message: &Message,
        all: &Interpretation,
    ) -> Result<bool, ModelError> {
        let Some(pending) = &context.pending else { return Ok(true) };
        let turns_away = all.intents[Intent::Objects].max(all.intents[Intent::OtherProblem]) >= LIKELY;
        if turns_away || all.here.opens || all.here.answer.none() < LIKELY {
            return Ok(turns_away && listed(self.charts).len() > 1);
        }
        let is_new = |&(index, _): &(usize, &Chart)| pending.trail.legs().all(|leg| leg.chart != index);
        for (_, other) in listed(self.charts).iter().enumerate().filter(is_new) {
            if route::states_fault(other, None, message, self.embeddings, self.models).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn problems(
        &self,
        own: Option<usize>,
        offered: &[usize],
        message: &Message,
        intents: &Intents,
    ) -> Result<Vec<Problem>, ModelError> {
        let mut problems = Vec::new();
        let likeliest = route::likeliest(listed(self.charts), offered, message, self.embeddings, self.models).await?;
        for (chart, probability) in likeliest.into_iter().filter(|&(chart, _)| Some(chart) != own) {
            let opening = self.opening(chart, self.charts[chart].start, message, intents).await?;
            problems.push(Problem { chart, probability, by_code: None, opening });
        }
        Ok(problems)
    }

    /// The message as the first one on that chart, entered at that node.
    async fn opening(
        &self,
        chart: usize,
        node: NodeIndex,
        message: &Message,
        intents: &Intents,
    ) -> Result<ChartReading, ModelError> {
        let (trail, history) = (&Trail::at(chart, node), &History::default());
        let entrance = Pending { trail, stage: Stage::Unasked, history, alternatives: Vec::new() };
        self.in_chart(&entrance, false, message, intents).await
    }

    async fn in_chart(
        &self,
        pending: &Pending<'_>,
        is_confirming: bool,
        message: &Message,
        intents: &Intents,
    ) -> Result<ChartReading, ModelError> {
        let (trail, embeddings, models) = (pending.trail, self.embeddings, self.models);
        let (chart, reader) = (&self.charts[trail.chart], AnswerReader { intents, embeddings, models });
        let scorer = ContentScorer::prepare(chart, embeddings, models).await?;
        let summary =
            scorer.summary(&pending.history.after(Utterance::Embedded(message.embedding.clone())), models).await?;
        let (node, asks) = (&chart.nodes[trail.node], intents[Intent::Asks] >= LIKELY);
        let only_asks = asks && message.without_questions().text.is_empty();

        let may_describe =
            pending.stage == Stage::Untold && shape::leading_answer(&message.text).is_none() && !only_asks;
        let opens = pending.stage == Stage::Unasked
            || may_describe && route::states_fault(chart, Some(node), message, embeddings, models).await?;
        let mut here = ChartReading { opens, content: scorer.scores(&summary), ..ChartReading::default() };
        if opens {
            here.told = self.told_ahead(trail, trail.node, READ_AHEAD_OF_OPENING, message).await?;
        } else {
            // After "Is that right?", an opening yes or no is about the proposal.
            let answer = if is_confirming { &message.without_leading_answer() } else { message };
            if !(is_confirming && matches!(answer.stock, Some(Stock::Yes | Stock::No | Stock::NoneOfThem))) {
                here.answer = reader.read(node, answer).await?;
            }
            for &other in &pending.alternatives {
                here.answers_elsewhere.push((other, reader.read(&chart.nodes[other], message).await?));
            }
            self.read_past_answer(&mut here, trail, message, &reader).await?;
        }

        let may_digress = here.answer.none() > 1.0 - PLAINLY_ANSWERS;
        if if opens { only_asks } else { asks || may_digress } {
            // Whoever is stuck asks about the pending node, whatever their words.
            let is_stuck = !asks && [Intent::Pending, Intent::Unable].iter().any(|&each| intents[each] >= LIKELY);
            here.entries = faq::weigh(chart, node, message, is_stuck, &summary, &scorer, models).await?;
        }
        let corrects = intents[Intent::Corrects] >= LIKELY;
        if !opens && (corrects || here.answer.none() >= LIKELY) {
            here.correction = correction::read(self.charts, trail, message, corrects, embeddings, models).await?;
        }
        Ok(here)
    }

    /// Reads the message against the questions that its own answer leads to.
    async fn read_past_answer(
        &self,
        here: &mut ChartReading,
        trail: &Trail,
        message: &Message,
        reader: &AnswerReader<'_, M>,
    ) -> Result<(), ModelError> {
        let chart = &self.charts[trail.chart];
        let taken = here.answer.best().filter(|&(_, probability)| probability > LIKELY);
        let Some(next) = taken.and_then(|(branch, _)| chart.nodes[trail.node].branches[branch].to) else {
            return Ok(());
        };
        let told = self.told_ahead(trail, next, READ_AHEAD_OF_ANSWER, message).await?.into_iter();
        // Capped below the safety threshold, so that an answer to one question never rules out a danger at another.
        let elsewhere = told.filter(|told| told.node != trail.node);
        here.told = elsewhere.map(|told| Told { certainty: told.certainty.min(PLAINLY_TOLD), ..told }).collect();

        let node = chart.first_stop_from(next);
        let check = &chart.nodes[node];
        if chart.nodes[trail.node].kind == Kind::Step && check.kind.asks() && message.stock.is_none() {
            // Only a report of the result replies to the check. "Done, the plug is in" just says what was done.
            let by_result = match reader.result() {
                Some((is_gone, probability)) => {
                    let best = reader.read(check, &message.without_leading_answer()).await?.best();
                    // The two models agree on the option, so their certainties are averaged.
                    let joined = |certainty: f32| sigmoid((log_odds(certainty) + log_odds(probability)) / 2.0);
                    best.filter(|&(branch, _)| question::can_mean(check, branch, is_gone))
                        .map(|(branch, certainty)| Told { node, branch, certainty: joined(certainty).min(certainty) })
                }
                None => None,
            };
            here.result = match by_result {
                None if !trail.has_passed(node) => {
                    told::read(chart, &[node], message, self.embeddings, self.models).await?.pop()
                }
                _ => by_result,
            };
        }
        Ok(())
    }

    /// What the message says of the `most` questions from `origin` on that it is likeliest to settle.
    async fn told_ahead(
        &self,
        trail: &Trail,
        origin: NodeIndex,
        most: usize,
        message: &Message,
    ) -> Result<Vec<Told>, ModelError> {
        let chart = &self.charts[trail.chart];
        if chart.past_notes(origin).kind == Kind::Step {
            return Ok(Vec::new());
        }
        let is_open = |node| question::can_be_told(&chart.nodes[node]) && !trail.has_passed(node);
        let nodes = told::candidates(chart, origin, is_open, most, message, self.embeddings);
        told::read(chart, &nodes, message, self.embeddings, self.models).await
    }
}
