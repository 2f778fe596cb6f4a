//! A conversation as text, to be resumed later. Replies are kept as they were shown, and places by the chart's ids
//! and words, so that it needs no models and outlives a change to the chart.

mod place;
mod reply;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Conversation, Reply, Why, exchange::Exchange, place::Place};
use crate::{Catalogue, respond::Part};
use place::SavedPlace;
use reply::SavedReply;

const VERSION: u32 = 1;
const GUIDE_CHANGED: &str = "This guide has changed since then, so we go on from your last answer that still applies.";
const GUIDE_GONE: &str = "The guides have changed since then, so we have to start again.";

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    exchanges: Vec<SavedExchange>,
}

/// Read first, since another version may differ in everything else.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedExchange {
    said: Option<String>,
    read_as: Option<String>,
    why: Option<Why>,
    reply: SavedReply,
    place: Option<SavedPlace>,
    offered: Vec<SavedPlace>,
}

impl Conversation {
    #[doc(hidden)]
    pub fn save(&self) -> String {
        let exchanges = self.exchanges.iter().map(|exchange| SavedExchange::of(exchange, &self.catalogue)).collect();
        serde_json::to_string(&Saved { version: VERSION, exchanges })
            .expect("strings and numbers are always valid JSON")
    }

    /// Opens all that [`Self::save`] wrote. If its end no longer fits the charts, one more reply says so and goes on.
    #[doc(hidden)]
    pub fn resume(catalogue: Catalogue, saved: &str) -> Result<Self, String> {
        let damaged = |error| format!("the saved conversation is damaged ({error})");
        let Versioned { version } = serde_json::from_str(saved).map_err(damaged)?;
        if version != VERSION {
            return Err(format!("the saved conversation has version {version}, and this release reads {VERSION}"));
        }
        let Saved { exchanges, .. } = serde_json::from_str(saved).map_err(damaged)?;
        let last = exchanges.last().ok_or("the saved conversation is empty")?;
        let still_applies = last.place.as_ref().and_then(|place| place.retraced(&catalogue));

        let mut conversation = Self::new(catalogue.clone());
        conversation.exchanges = exchanges.into_iter().map(|saved| Rc::new(saved.opened(&catalogue))).collect();
        if conversation.exchanges.last().is_some_and(|last| last.is_outdated()) {
            conversation.exchanges.push(Rc::new(going_on(&catalogue, still_applies)));
        }
        Ok(conversation)
    }

    /// After going back: an exchange that the chart has outgrown can be read, but not answered.
    pub(super) fn drop_outdated(&mut self) {
        while self.exchanges.pop_if(|last| last.is_outdated()).is_some() {}
        if self.exchanges.is_empty() {
            self.exchanges = Self::new(self.catalogue.clone()).with_opening_shown().exchanges;
        }
    }
}

impl Exchange {
    /// Any other exchange has a place, or offers some.
    fn is_outdated(&self) -> bool {
        self.place.is_none() && self.offered.is_empty()
    }
}

fn going_on(catalogue: &Catalogue, place: Option<Place>) -> Exchange {
    let remark = if place.is_some() { GUIDE_CHANGED } else { GUIDE_GONE };
    let charts = catalogue.charts();
    let place = place.map(|place| {
        let chart = &charts[place.chart];
        place.asking(chart)
    });
    let place = place.or_else(|| (charts.len() == 1).then(|| Place::at_start(0, &charts[0]).shown(&charts[0])));
    let reply = if place.is_some() { Reply::Node } else { Reply::Welcome };
    let mut exchange = Exchange::new(catalogue, place, &reply);
    let turn = &mut exchange.entry.turn;
    turn.parts.insert(0, Part::Remark(remark.to_owned()));
    turn.text = format!("{remark}\n\n{}", turn.text);
    exchange
}

impl SavedExchange {
    fn of(exchange: &Exchange, catalogue: &Catalogue) -> Self {
        let saved = |place| SavedPlace::of(place, catalogue);
        Self {
            said: exchange.entry.said.clone(),
            read_as: exchange.entry.read_as.clone(),
            why: exchange.entry.why.clone(),
            reply: SavedReply::of(&exchange.entry.turn),
            place: exchange.place.as_ref().map(saved),
            offered: exchange.offered.iter().map(saved).collect(),
        }
    }

    fn opened(self, catalogue: &Catalogue) -> Exchange {
        let mut exchange = self.still_standing(catalogue).unwrap_or_else(|| {
            let mut outdated = Exchange::offering(catalogue, None, Vec::new(), &Reply::Welcome);
            self.reply.restore_outdated(&mut outdated.entry.turn);
            outdated
        });
        self.reply.restore_words(&mut exchange.entry.turn);
        (exchange.entry.said, exchange.entry.read_as, exchange.entry.why) = (self.said, self.read_as, self.why);
        exchange
    }

    /// The buttons and the trail come from today's chart, so a saved form can't lead off its edges.
    fn still_standing(&self, catalogue: &Catalogue) -> Option<Exchange> {
        let place = match &self.place {
            Some(place) => Some(place.unchanged(catalogue)?),
            None => None,
        };
        let offered: Vec<Place> = self.offered.iter().map(|place| place.unchanged(catalogue)).collect::<Option<_>>()?;
        match (place, offered.is_empty()) {
            (None, true) => None,
            (place, true) => Some(Exchange::new(catalogue, place, &Reply::Node)),
            (place, false) => Some(Exchange::offering(catalogue, place, offered, &Reply::Welcome)),
        }
    }
}
