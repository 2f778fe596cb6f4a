//! A conversation is the list of the user's moves, each with the place and the turn that it led to.

use std::rc::Rc;

use super::{
    Entry, Reply, Scorers, Turn,
    exchange::Exchange,
    heard::{Evidence, LastTurn, place_after_hearing},
    place::{Place, Utterance},
    policy::Decision,
    typed::Listener,
};
use crate::{
    Act, Catalogue, Chart, Error, ModelError, Models,
    understand::{danger, message::embed, pairs::gist},
};

/// One user's way through a catalogue. Clones are cheap, and go on independently.
#[derive(Debug, Clone)]
pub struct Conversation {
    pub(super) catalogue: Catalogue,
    /// Never empty: the first is the opening, which no move caused.
    pub(super) exchanges: Vec<Rc<Exchange>>,
    scorers: Scorers,
}

impl Conversation {
    /// A sole chart is selected at once. Among several, the first move selects one.
    /// Either way, a first typed message is taken to describe the problem.
    pub fn new(catalogue: Catalogue) -> Self {
        let sole_chart = (catalogue.charts().len() == 1).then_some(0);
        Self::open(catalogue, sole_chart, false)
    }

    /// Starts on the chart of that name.
    pub fn on_chart(catalogue: Catalogue, name: &str) -> Result<Self, Error> {
        let index = catalogue.index_of(name)?;
        Ok(Self::open(catalogue, Some(index), false))
    }

    /// Starts over, for a host that shows the opening turn: there the first message may answer it.
    #[doc(hidden)]
    pub fn with_opening_shown(self) -> Self {
        let chart = self.exchanges[0].place.as_ref().map(|place| place.chart);
        Self::open(self.catalogue, chart, true)
    }

    fn open(catalogue: Catalogue, chart: Option<usize>, shown: bool) -> Self {
        let place = chart.map(|index| {
            let chart = &catalogue.charts()[index];
            let place = Place::at_start(index, chart);
            if shown { place.shown(chart) } else { place }
        });
        let reply = if place.is_some() { Reply::Node } else { Reply::Welcome };
        let opening = Exchange::new(&catalogue, place, &reply);
        Self { catalogue, exchanges: vec![Rc::new(opening)], scorers: Scorers::Whole }
    }

    /// For the ablations of `faultfinder eval`.
    #[doc(hidden)]
    pub fn ranking_by(self, scorers: Scorers) -> Self {
        Self { scorers, ..self }
    }

    /// The latest turn.
    pub fn turn(&self) -> &Turn {
        &self.last().entry.turn
    }

    #[doc(hidden)]
    pub fn transcript(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.exchanges.iter().map(|exchange| &exchange.entry)
    }

    #[doc(hidden)]
    pub fn chart(&self) -> Option<&Chart> {
        self.last().place.as_ref().map(|place| &self.catalogue.charts()[place.chart])
    }

    /// The user typed `text`.
    pub async fn say(&mut self, text: &str, models: &impl Models) -> Result<&Turn, Error> {
        let listener = Listener { catalogue: &self.catalogue, scorers: self.scorers, models };
        let exchange = listener.reply(self.last(), text).await?;
        Ok(self.record(text.to_owned(), exchange))
    }

    /// The user pressed this one of the latest turn's options.
    pub fn choose(&mut self, index: usize) -> Result<&Turn, Error> {
        let options = &self.turn().options;
        let label = options.get(index).ok_or(Error::NoSuchOption { index, count: options.len() })?.label.clone();
        let exchange = match self.place() {
            Some((chart, place)) => {
                let (danger, place) =
                    (danger::affirmed(chart, place.node, index), place.clone().after(Utterance::Quoted(label.clone())));
                Exchange::deciding(&self.catalogue, place, Decision::Follow { branch: index, certainty: 1.0 })
                    .warning_of(danger)
            }
            None => self.last().taking_offer(&self.catalogue, index),
        };
        Ok(self.record(label, exchange))
    }

    /// The user gave another answer at this step of the trail, counted from 0. Later answers that still apply are kept.
    pub fn change(&mut self, step: usize, index: usize) -> Result<&Turn, Error> {
        let (chart, place) = self.place().ok_or(Error::NoSuchStep { step, count: 0 })?;
        let node = place.passed.get(step).ok_or(Error::NoSuchStep { step, count: place.passed.len() })?.node;
        let branches = &chart.nodes[node].branches;
        let label = &branches.get(index).ok_or(Error::NoSuchOption { index, count: branches.len() })?.label;
        let said = format!("{} {label}", gist(&chart.nodes[node].text));
        let place = place.clone().after(Utterance::Quoted(label.clone()));
        let exchange = Exchange::deciding(&self.catalogue, place, Decision::Change { step, branch: index });
        let exchange = exchange.warning_of(danger::affirmed(chart, node, index));
        Ok(self.record(said, exchange))
    }

    /// The button for "that didn't fix it". It does nothing unless the latest turn is an outcome.
    #[doc(hidden)]
    pub fn not_fixed(&mut self, label: &str) {
        if let Some((_, place)) = self.place().filter(|_| self.turn().act == Act::Resolve) {
            self.record(label.to_owned(), Exchange::deciding(&self.catalogue, place.clone(), Decision::NotFixed));
        }
    }

    /// The figures behind the latest turn, if it answered a typed message.
    #[doc(hidden)]
    pub fn why(&self) -> Option<&super::Why> {
        self.last().entry.why.as_ref()
    }

    /// Undoes the user's last message or choice, and returns the earlier turn.
    pub fn back(&mut self) -> Result<&Turn, Error> {
        if self.exchanges.len() == 1 {
            return Err(Error::NothingToUndo);
        }
        self.exchanges.pop();
        self.drop_outdated();
        Ok(self.turn())
    }

    /// Carries on as if the last reply had been `text`, for replaying recorded dialogs.
    pub async fn heard(&mut self, text: &str, models: &impl Models) -> Result<(), Error> {
        self.heard_weighing(text, models, async |_, joint| Ok(joint.by_content())).await
    }

    /// `weigh` gives each document's probability of being chosen and worded as `text`.
    pub(super) async fn heard_weighing(
        &mut self,
        text: &str,
        models: &impl Models,
        weigh: impl AsyncFnOnce(&Chart, Evidence) -> Result<Vec<f32>, ModelError>,
    ) -> Result<(), Error> {
        let (last, before) = (self.last(), self.before_last());
        let turn =
            LastTurn { before: before.place.as_ref(), after: last.place.as_ref(), expected: last.expected.as_ref() };
        let place = place_after_hearing(&self.catalogue, turn, embed(text, models).await?, models, weigh).await?;

        let reply = if place.is_some() { Reply::Node } else { Reply::Welcome };
        let mut exchange = Exchange::new(&self.catalogue, place, &reply);
        exchange.entry.said = last.entry.said.clone();
        exchange.expected = last.expected.clone();
        exchange.heard = Some(text.to_owned());
        self.exchanges.pop();
        self.exchanges.push(Rc::new(exchange));
        Ok(())
    }

    /// `None` while the buttons name charts.
    fn place(&self) -> Option<(&Chart, &Place)> {
        self.chart().zip(self.last().place.as_ref()).filter(|_| self.last().offered.is_empty())
    }

    fn record(&mut self, said: String, mut exchange: Exchange) -> &Turn {
        exchange.entry.said = Some(said);
        self.exchanges.push(Rc::new(exchange));
        self.turn()
    }

    pub(super) fn last(&self) -> &Exchange {
        self.exchanges.last().expect("the opening is never removed")
    }

    /// The opening, if there is no other.
    pub(super) fn before_last(&self) -> &Exchange {
        &self.exchanges[self.exchanges.len().saturating_sub(2)]
    }

    pub(super) fn last_mut(&mut self) -> &mut Exchange {
        Rc::make_mut(self.exchanges.last_mut().expect("the opening is never removed"))
    }
}
