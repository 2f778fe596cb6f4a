//! What can be done with a message while the models are still on their way.

use super::{Act, Error, Session, Turn};
use crate::{
    chart::Kind,
    interpret::{
        Danger, Intent, Interpretation, Interpreter,
        english::{question::no_is_ambiguous, stock::Stock},
        literal,
        models::{Embedding, Entailment, ModelError, Models, Pair, Side},
        readable_part,
    },
};

/// The encoder, with readers that find nothing in any message.
struct WithoutReaders<'a, M>(&'a M);

impl<M: Models> Models for WithoutReaders<'_, M> {
    async fn embed(&self, texts: &[String]) -> Result<Vec<Embedding>, ModelError> {
        self.0.embed(texts).await
    }

    async fn summarize(&self, side: Side, sequences: &[Vec<Embedding>]) -> Result<Vec<Embedding>, ModelError> {
        self.0.summarize(side, sequences).await
    }

    async fn locate(&self, complaint: &str) -> Result<Option<Embedding>, ModelError> {
        self.0.locate(complaint).await
    }

    async fn entail(&self, pairs: &[Pair]) -> Result<Vec<Entailment>, ModelError> {
        Ok(vec![Entailment { entailment: 0.0, contradiction: 0.0, neutral: 1.0 }; pairs.len()])
    }

    async fn classify(&self, _: &Pair, _: &[f32]) -> Result<Option<Vec<f32>>, ModelError> {
        Ok(Some(vec![0.0; Intent::COUNT]))
    }
}

impl Session {
    /// Takes a message that is nothing but a yes, a no or a button's words. Any other is left for [`Self::say`].
    #[doc(hidden)]
    pub fn say_plainly(&mut self, text: &str) -> Option<&Turn> {
        let stock = Stock::of(readable_part(text));
        let plain = match stock {
            Some(Stock::Yes) => "yes",
            Some(Stock::No) => "no",
            Some(Stock::Done) => "done",
            _ => text,
        };
        let message = literal::interpret(plain, self.catalogue.charts(), &self.context(), &self.turn.messages);
        let needs_confirming = self.place().is_some_and(|(chart, place)| {
            let node = &chart.nodes[place.trail.node];
            stock == Some(Stock::No) && node.kind != Kind::Step && no_is_ambiguous(node)
        });
        let answers = match self.state().is_confirming() {
            true => matches!(stock, Some(Stock::Yes | Stock::No)),
            false => message.here.answer.is_direct && !needs_confirming,
        };
        // "Yes?" is a question.
        (answers && !text.contains('?') || message.named_offer.is_some()).then(|| self.reply_unscored(text, &message))
    }

    /// Picks or offers a chart for a first message, by the encoder alone. Returns false, and changes nothing, if the
    /// message needs a reader. One that is taken must go to [`Self::check_for_danger`] once the reader is there.
    #[doc(hidden)]
    pub async fn route_early(&mut self, text: &str, encoder: &impl Models) -> Result<bool, Error> {
        if self.chart().is_some() {
            return Ok(false);
        }
        let mut routed = self.clone();
        let turn = routed.say(text, &WithoutReaders(encoder)).await?;
        let is_taken = turn.chart.is_some() || turn.act == Act::Confirm;
        if is_taken {
            *self = routed;
        }
        Ok(is_taken)
    }

    /// Says an earlier first message again if it reports a new danger, and returns whether it does.
    #[doc(hidden)]
    pub async fn check_for_danger(&mut self, text: &str, models: &impl Models) -> Result<bool, Error> {
        let interpreter =
            Interpreter { charts: self.catalogue.charts(), embeddings: &self.catalogue.embeddings, models };
        let (found, mut message) = (interpreter.intents_at_start(text).await?, Interpretation::default());
        Danger::ALL.map(Intent::Reports).into_iter().for_each(|each| message.intents[each] = found[each]);
        // The danger was part of the problem's description, as it would have been if it were read in time.
        message.here.opens = true;
        let message = self.in_its_chart(message);
        let is_new = self.state().is_alarmed_by(&message);
        if is_new {
            self.reply_unscored(text, &message);
        }
        Ok(is_new)
    }
}
