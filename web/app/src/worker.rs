//! A worker that runs models, as the page sees it.

use std::{
    cell::{Cell, OnceCell},
    pin::pin,
    time::Duration,
};

use faultfinder::{Embedding, Entailment, ModelError, Pair};
use faultfinder_wire::{Request, Response};
use futures::{
    StreamExt,
    channel::mpsc,
    future::{Either, select},
    lock::Mutex,
};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent};

use crate::browser;

/// How long a worker may be silent while it loads. It notices a stalled download itself, and much sooner.
const LOADING_SECONDS: u32 = 120;
/// The same until its first word, while the browser fetches its scripts.
const STARTING_SECONDS: u32 = 19;
/// The same for any other request, before the allowance for each of its inputs.
const WORKING_SECONDS: u32 = 15;
const STOPPED: &str = "the worker stopped";

pub struct Worker {
    worker: web_sys::Worker,
    /// Held from a request to its response, so that the two can't be mismatched.
    responses: Mutex<mpsc::UnboundedReceiver<Response>>,
    /// After one failure it is not trusted again: a late response would be taken for the next request's.
    failure: OnceCell<ModelError>,
    slowness: u32,
    /// Whether storage took every model that it loaded.
    pub has_kept_models: Cell<bool>,
    _listener: Closure<dyn Fn(Event)>,
}

impl Worker {
    /// `slowness` multiplies the time after which it counts as hung.
    pub async fn start(device: &str, slowness: u32, on_bytes: impl Fn(usize)) -> Result<Self, ModelError> {
        let script = format!("{}worker-{device}_loader.js", browser::root_data("code").unwrap_or_default());
        let worker =
            web_sys::Worker::new(&script).map_err(|_| ModelError("this browser refused to start a worker".into()))?;
        let (sender, responses) = mpsc::unbounded();
        let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            let response =
                event.dyn_ref().and_then(|event: &MessageEvent| serde_wasm_bindgen::from_value(event.data()).ok());
            drop(sender.unbounded_send(response.unwrap_or_else(|| Response::Failed(STOPPED.into()))));
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));

        let (responses, failure, has_kept_models) = (Mutex::new(responses), OnceCell::new(), Cell::new(true));
        let mut worker = Self { worker, responses, failure, slowness, has_kept_models, _listener: listener };
        let mut seconds = STARTING_SECONDS;
        loop {
            match within(std::mem::replace(&mut seconds, LOADING_SECONDS), worker.responses.get_mut().next()).await {
                Some(Response::Listening) => return Ok(worker),
                Some(Response::Progress(count)) => on_bytes(count),
                Some(Response::Failed(cause)) if cause != STOPPED => return Err(ModelError(cause)),
                _ => {
                    return Err(ModelError("the worker didn't start. Check the connection, or reload the page".into()));
                }
            }
        }
    }

    pub async fn ask(&self, request: &Request, on_bytes: impl Fn(usize)) -> Result<Response, ModelError> {
        let mut responses = self.responses.lock().await;
        if let Some(failure) = self.failure.get() {
            return Err(failure.clone());
        }
        self.worker.post_message(&serde_wasm_bindgen::to_value(request).unwrap_throw()).unwrap_throw();
        let cause = loop {
            match within(self.slowness * patience(request), responses.next()).await {
                Some(Response::Progress(count)) => on_bytes(count),
                Some(Response::NotKept) => self.has_kept_models.set(false),
                Some(Response::Failed(cause)) => break cause,
                Some(response) => return Ok(response),
                None => break "the worker stopped answering".to_owned(),
            }
        };
        self.worker.terminate();
        Err(self.failure.get_or_init(|| ModelError(cause)).clone())
    }
}

/// The seconds of silence after which the worker counts as dead or hung. The two look the same from here.
fn patience(request: &Request) -> u32 {
    let inputs = match request {
        Request::LoadEncoder(_) | Request::LoadReader(_) | Request::LoadLarger(_) | Request::LoadGenerator(_) => {
            return LOADING_SECONDS;
        }
        Request::Word { .. } | Request::Continue { .. } => 0,
        Request::Embed(texts) => texts.len(),
        Request::Entail(pairs) => 3 * pairs.len(),
        Request::Locate(_) => 1,
        Request::Classify(..) => 3,
        Request::Reconsider(pairs) => 12 * pairs.len(),
        Request::Summarize(_, sequences) => sequences.len() / 10,
    };
    WORKING_SECONDS + inputs as u32
}

/// Counts single seconds, so that the time for which the device slept isn't held against the worker.
async fn within<T>(seconds: u32, future: impl Future<Output = Option<T>>) -> Option<T> {
    let limit = async {
        for _ in 0..seconds {
            yew::platform::time::sleep(Duration::from_secs(1)).await;
        }
    };
    match select(pin!(future), pin!(limit)).await {
        Either::Left((value, _)) => value,
        Either::Right(_) => None,
    }
}

impl Worker {
    /// For the requests that are answered with rows of numbers.
    pub async fn embeddings(&self, request: Request) -> Result<Vec<Embedding>, ModelError> {
        match self.ask(&request, drop).await? {
            Response::Embeddings(rows) => Ok(rows),
            _ => Err(out_of_step()),
        }
    }

    pub async fn entail(&self, pairs: &[Pair]) -> Result<Vec<Entailment>, ModelError> {
        match self.ask(&Request::Entail(pairs.to_vec()), drop).await? {
            Response::Entailments(verdicts) => Ok(verdicts),
            _ => Err(out_of_step()),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

fn out_of_step() -> ModelError {
    ModelError("the worker's answer doesn't fit the request".into())
}
