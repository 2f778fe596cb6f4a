//! Loads the larger reader and GPT-2, or offers the first of them.

use std::rc::Rc;

use faultfinder_wire::{Fetching, Model, Request};
use wasm_bindgen_futures::spawn_local;

use super::{Chat, Msg};
use crate::{
    browser, later_code, thrift,
    understanding::{Meter, Understanding},
};

/// The larger reader, for a user who decides whether it is fetched.
pub struct Offer {
    model: Model,
    device: &'static str,
    pub state: OfferState,
}

#[derive(Clone, Copy, PartialEq)]
pub enum OfferState {
    Open,
    /// With the share that has arrived.
    Loading(f32),
    Failed,
}

impl Offer {
    pub fn megabytes(&self) -> usize {
        self.model.download_bytes().div_ceil(1_000_000)
    }
}

impl Chat {
    pub(super) fn load_extras(&mut self, Understanding { manifest, device, .. }: &Understanding) {
        let (appetite, device) = (self.appetite.settled(), *device);
        let if_set = |model: &Option<Model>, is_set: bool| model.clone().filter(|_| is_set);
        let offered = if_set(&manifest.larger, appetite.larger == Fetching::Offer && !browser::is_kiosk());
        self.offer = offered.map(|model| Offer { model, device, state: OfferState::Open });
        let larger = if_set(&manifest.larger, appetite.larger == Fetching::Always).map(Request::LoadLarger);
        let generator = if_set(&manifest.generator, appetite.gpt2 == Fetching::Always).map(Request::LoadGenerator);
        let (larger_reader, gpt2) = (self.larger_reader.clone(), self.gpt2.clone());
        // One after the other, so that a slow line serves the more useful one first.
        spawn_local(later_code::run(async move {
            larger_reader.load(larger.map(Rc::new), device, drop).await;
            gpt2.load(generator.map(Rc::new), device, drop).await;
        }));
    }

    pub(super) fn take_offer(&mut self) {
        let Some(offer) = &mut self.offer else { return };
        offer.state = OfferState::Loading(0.0);
        thrift::note_offer_taken();
        self.larger_reader.forget_crash();
        let (model, device) = (offer.model.clone(), offer.device);
        let (reader, link) = (self.larger_reader.clone(), self.link.clone());
        self.send_future(later_code::run(async move {
            let on_share = move |share| link.emit(Msg::Offer(Some(OfferState::Loading(share))));
            let meter = Meter::new(model.download_bytes(), on_share);
            reader.load(Some(Rc::new(Request::LoadLarger(model))), device, |count| meter.add(count)).await;
            Msg::Offer((!reader.is_ready()).then_some(OfferState::Failed))
        }));
    }

    /// `None` ends the offer.
    pub(super) fn update_offer(&mut self, state: Option<OfferState>) {
        self.offer = self.offer.take().zip(state).map(|(offer, state)| Offer { state, ..offer });
    }
}
