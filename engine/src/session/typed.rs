//! A typed message's way through the engine: it is interpreted, decided on, worded and recorded.

use super::{Error, Session, Turn, exchange::Exchange, turn::document_name};
use crate::{
    chart::{Chart, Node},
    dialog::{Decision, Place, Ranking, State, decide, needed_to_follow},
    event::Event,
    interpret::{
        Context, Interpretation, Interpreter, Pending, literal, models::Models, readable_part, vector::best_first,
    },
    respond::{Grounds, Why},
};

const RANKED_DOCUMENTS: usize = 5;

impl Session {
    /// The user typed `text`. If the models fail and its plain wording reports a danger, it gets the warning all the same.
    pub async fn say(&mut self, text: &str, models: &impl Models) -> Result<&Turn, Error> {
        if !self.is_read_by_models() {
            return Ok(self.say_literally(text));
        }
        let interpreter =
            Interpreter { charts: self.catalogue.charts(), embeddings: &self.catalogue.embeddings, models };
        let interpreted = interpreter.interpret(text, &self.context()).await;
        match interpreted {
            Ok(message) => Ok(self.reply_to(text, &self.in_its_chart(message))),
            Err(error) => self.say_without_models(text).ok_or(error.into()),
        }
    }

    /// For a message that can't wait for the models. If its plain wording reports a new danger, this takes it as said
    /// and returns the turn. Otherwise nothing happens, and the message is left for [`Self::say`].
    /// On a chart that isn't in English, it takes every message.
    pub fn say_without_models(&mut self, text: &str) -> Option<&Turn> {
        if !self.is_read_by_models() {
            return Some(self.say_literally(text));
        }
        let message = self.in_its_chart(Interpretation::of_plain_wording(text));
        self.state().is_alarmed_by(&message).then(|| self.reply_to(text, &message))
    }

    fn say_literally(&mut self, text: &str) -> &Turn {
        let message = literal::interpret(text, self.catalogue.charts(), &self.context(), &self.turn.messages);
        self.reply_unscored(text, &message)
    }

    /// There are no scores to explain, and no wording for GPT-2 to choose.
    pub(super) fn reply_unscored(&mut self, text: &str, message: &Interpretation) -> &Turn {
        let (count, asked) = (self.exchanges.len(), self.turn.clone());
        self.reply_to(text, message);
        if self.exchanges.len() > count {
            let measured = message.here.answer.best().filter(|_| message.here.answer.is_measured);
            let entry = &mut self.last_mut().entry;
            entry.why = None;
            entry.read_as = measured.and_then(|(option, _)| Some(asked.options.get(option)?.label.clone()));
        }
        self.show_last()
    }

    pub(super) fn in_its_chart(&self, message: Interpretation) -> Interpretation {
        message.with_gas_settled(self.catalogue.charts(), self.state().place.as_ref().map(|place| place.trail.chart))
    }

    pub(super) fn context(&self) -> Context<'_> {
        let state = self.state();
        let pending = state.place.as_ref().map(|place| {
            let addressed = place.heard.iter().flat_map(|belief| belief.likely_states());
            let alternatives = addressed.filter(|&node| node != place.trail.node).collect();
            Pending { trail: &place.trail, stage: place.stage, history: &place.history, alternatives }
        });
        let offered = state.offered.iter().map(|place| place.trail.chart).collect();
        Context { pending, offered, is_confirming: state.is_confirming() }
    }

    fn reply_to(&mut self, text: &str, message: &Interpretation) -> &Turn {
        let charts = self.catalogue.charts();
        let decision = decide(charts, self.state(), message);
        if decision == Decision::Back && self.exchanges.len() > 1 {
            return self.back().expect("there is a move to undo");
        }
        let (state, event) = self.state().after(charts, decision, Some(message));
        let entered = message.problems.first().filter(|_| decision == Decision::Enter);
        let start = entered.map(|problem| {
            let chart = &charts[problem.chart];
            Place::at(problem.chart, chart, problem.by_code.unwrap_or(chart.start))
        });
        let reading = entered.map_or(&message.here, |problem| &problem.opening);
        // A message that no model read has no scores.
        let read_at = start.as_ref().or(self.state().place.as_ref()).filter(|_| !reading.content.is_empty());

        let mut exchange = Exchange::new(&self.catalogue, state, &event);
        let mut grounds = Grounds { message: Some(message), ..grounds(charts, &exchange.state, &event) };
        let ranking = read_at.map(|place| Ranking::new(&charts[place.trail.chart], place, reading, self.scorers));
        if let Some((place, ranking)) = read_at.zip(ranking.as_ref()) {
            let (chart, node) = (&charts[place.trail.chart], place.trail.node);
            let best = best_first(&ranking.scores)
                .into_iter()
                .filter(|&each| !chart.nodes.get(each).is_some_and(Node::is_jump))
                .take(RANKED_DOCUMENTS);
            // After a link, the ranking is of the chart that was left.
            if exchange.state.place.as_ref().is_none_or(|now| now.trail.chart == place.trail.chart) {
                exchange.documents = best.map(|document| (document, ranking.scores[document])).collect();
                exchange.entry.turn.ranked =
                    exchange.documents.iter().map(|&(each, _)| document_name(chart, each)).collect();
                exchange.expected = Some(ranking.expected.clone());
            }
            exchange.entry.read_as = match decision {
                Decision::Follow { branch, .. } => Some(chart.nodes[node].branches[branch].label.clone()),
                _ => entered.and(exchange.state.place.as_ref()).map(|now| charts[now.trail.chart].title().to_owned()),
            };
            grounds.read = Some((chart, node, reading));
            grounds.needed = reading.answer.best().map(|(branch, _)| needed_to_follow(chart, node, branch));
            grounds.scores = Some([&ranking.content, &ranking.structure, &ranking.scores]);
        }
        exchange.entry.why = message.unreadable.is_none().then(|| Why::new(&grounds));
        // Of a message that is too long, the transcript keeps the beginning.
        let kept = readable_part(text);
        self.record(if kept.len() < text.len() { format!("{kept}…") } else { text.to_owned() }, exchange);
        self.may_be_reworded = true;
        &self.turn
    }
}

/// What a button's event was decided on. A message adds its readings.
pub(super) fn grounds<'a>(charts: &'a [Chart], state: &State, event: &'a Event) -> Grounds<'a> {
    let causes = state.place.as_ref().map(|place| place.causes(&charts[place.trail.chart])).unwrap_or_default();
    Grounds { charts, event, message: None, read: None, needed: None, scores: None, causes }
}
