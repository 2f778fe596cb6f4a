//! Replies to a typed message: it selects a chart, or is scored and decided on in the selected one.

use super::{
    Chance, Reply, Why, correction,
    exchange::Exchange,
    place::{Place, Stage, Utterance},
    policy::{Decision, decide},
    retrieve::{Scorers, ranked, retrieve},
};
use crate::{
    Catalogue, ModelError, Models,
    understand::{
        content::ContentScorer,
        danger,
        message::{Message, Unreadable, unreadable},
        route::{Route, fits, route, states_fault},
        vector::best_first,
    },
};

const RANKED_DOCUMENTS: usize = 5;

pub struct Listener<'a, M> {
    pub catalogue: &'a Catalogue,
    pub scorers: Scorers,
    pub models: &'a M,
}

impl<M: Models> Listener<'_, M> {
    pub async fn reply(&self, last: &Exchange, text: &str) -> Result<Exchange, ModelError> {
        if let Some(why) = unreadable(text) {
            let place = last.place.as_ref().map(|place| place.shown(&self.catalogue.charts()[place.chart]));
            let danger = danger::stated(text).filter(|_| why == Unreadable::TooLong);
            return Ok(Exchange::new(self.catalogue, place, &Reply::Unreadable(why)).warning_of(danger));
        }
        let message = Message::read(text, self.models).await?;
        let exchange = match (self.offer_taken(last, &message), &last.place) {
            (Some(option), _) => last.taking_offer(self.catalogue, option),
            (None, Some(place)) => self.in_chart(place.clone(), &message).await?,
            (None, None) => self.select_chart(&message).await?,
        };
        Ok(exchange.warning_of(danger::reported(text, self.models).await?))
    }

    fn offer_taken(&self, last: &Exchange, message: &Message) -> Option<usize> {
        let named = last.offered.iter().position(|place| message.is(self.catalogue.charts()[place.chart].title()));
        // The offer to leave a chart is a yes/no question, with the way back as its second option.
        let asks_to_leave = last.place.is_some() && !last.offered.is_empty();
        let answer = message.leading_answer().or(message.accepts().then_some(true)).filter(|_| asks_to_leave);
        named.or(message.position_among(last.offered.len())).or(answer.map(|yes| usize::from(!yes)))
    }

    async fn select_chart(&self, message: &Message) -> Result<Exchange, ModelError> {
        let charts = self.catalogue.charts();
        let fits = fits(charts, message, &self.catalogue.embeddings, self.models).await?;
        let mut exchange = match route(&fits) {
            Route::Clear(index) => {
                let mut exchange = self.begin(index, message).await?;
                exchange.entry.read_as = Some(charts[index].title().to_owned());
                exchange
            }
            _ if message.is_courtesy() => Exchange::new(self.catalogue, None, &Reply::Welcome),
            Route::Unclear(likeliest) => {
                let mut offered = Vec::new();
                for index in likeliest {
                    offered.extend(self.begin(index, message).await?.place);
                }
                Exchange::offering(self.catalogue, None, offered, &Reply::WhichChart)
            }
            Route::Unrelated => Exchange::new(self.catalogue, None, &Reply::NoChartFits),
        };
        let chance =
            |&(index, value): &(usize, f32)| Chance { text: charts[index].title().to_owned(), value: value.max(0.0) };
        exchange.entry.why.get_or_insert_default().charts = fits.iter().take(3).map(chance).collect();
        Ok(exchange)
    }

    async fn begin(&self, index: usize, message: &Message) -> Result<Exchange, ModelError> {
        Ok(self.score(Place::at_start(index, &self.catalogue.charts()[index]), message).await?.0)
    }

    async fn in_chart(&self, mut place: Place, message: &Message) -> Result<Exchange, ModelError> {
        let (charts, embeddings) = (self.catalogue.charts(), &self.catalogue.embeddings);
        let may_describe = place.stage == Stage::Untold && message.leading_answer().is_none() && !message.only_asks();
        if may_describe && states_fault(&charts[place.chart], message, embeddings, self.models).await? {
            place.stage = Stage::Unasked;
        }
        let (exchange, fits_nothing) = self.score(place.clone(), message).await?;
        if !fits_nothing || charts.len() == 1 {
            return Ok(exchange);
        }
        match route(&fits(charts, message, embeddings, self.models).await?) {
            Route::Clear(other)
                if other != place.chart && states_fault(&charts[other], message, embeddings, self.models).await? =>
            {
                let stay = place.shown(&charts[place.chart]);
                let offered = self.begin(other, message).await?.place.into_iter().chain([stay.clone()]).collect();
                let mut offer = Exchange::offering(self.catalogue, Some(stay), offered, &Reply::OtherChart);
                offer.entry.turn.ranked = exchange.entry.turn.ranked;
                offer.entry.why = exchange.entry.why;
                Ok(Exchange { expected: exchange.expected, ..offer })
            }
            _ => Ok(exchange),
        }
    }

    /// Also returns whether the message may be about another problem, since this chart can do little with it.
    async fn score(&self, place: Place, message: &Message) -> Result<(Exchange, bool), ModelError> {
        let (chart, embeddings) = (&self.catalogue.charts()[place.chart], &self.catalogue.embeddings);
        let place = place.after(Utterance::Embedded(message.embedding.clone()));
        let scorer = ContentScorer::prepare(chart, embeddings, self.models).await?;
        let retrieval = retrieve(chart, &place, message, self.scorers, &scorer, self.models).await?;
        let correction = correction::read(chart, &place, message, embeddings, self.models).await?;
        let decision = decide(chart, &place, message, &retrieval, correction);

        let expected = place.belief.updated(&retrieval.scores);
        let why = Why::new(chart, &place, &retrieval, &expected);
        let (mut read_as, mut affirmed) = (None, None);
        if let Decision::Follow { branch, .. } = decision {
            read_as = Some(chart.nodes[place.node].branches[branch].label.clone());
            affirmed = danger::affirmed(chart, place.node, branch).filter(|_| !danger::is_mentioned(&message.text));
        }
        let fits_nothing = matches!(
            decision,
            Decision::NotFixed
                | Decision::Stay(
                    Reply::NotAnAnswer
                        | Reply::NoSource
                        | Reply::BeyondOutcome
                        | Reply::StepPending
                        | Reply::Doubtful(None)
                        | Reply::Node
                )
        );
        let told =
            if matches!(decision, Decision::Follow { .. } | Decision::Begin) { &retrieval.told[..] } else { &[] };
        let mut exchange =
            Exchange::deciding_after(self.catalogue, place, decision, Some(message), told).warning_of(affirmed);
        exchange.entry.turn.ranked =
            ranked(chart, &retrieval.scores).take(RANKED_DOCUMENTS).map(|each| each.name(chart)).collect();
        let best = best_first(&retrieval.scores).into_iter().take(RANKED_DOCUMENTS);
        exchange.documents = best.map(|document| (document, retrieval.scores[document])).collect();
        (exchange.entry.read_as, exchange.entry.why, exchange.expected) = (read_as, Some(why), Some(expected));
        Ok((exchange, fits_nothing))
    }
}
