//! Runs the models for the page, off its main thread. It holds no conversation, so losing it loses nothing.

#![doc(hidden)]

mod download;
mod load;

use faultfinder::{
    ModelError,
    internal::{Device, Encoder, Generator, LargerReader, SmallReader},
};
use faultfinder_wire::{Request, Response};
use futures::{StreamExt, channel::mpsc};
use js_sys::Date;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

pub fn serve(open_device: impl AsyncFn() -> Result<Device, ModelError> + 'static) {
    std::panic::set_hook(Box::new(|panic| post(&Response::Failed(format!("the models crashed: {panic}")))));

    let (sender, mut requests) = mpsc::unbounded();
    let listener =
        Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| drop(sender.unbounded_send(event.data())));
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));

    wasm_bindgen_futures::spawn_local(async move {
        let mut loaded = Loaded::default();
        post(&Response::Listening);
        while let Some(request) = requests.next().await {
            let response = answer(request, &mut loaded, &open_device).await;
            post(&response.unwrap_or_else(|error| Response::Failed(error.0)));
        }
    });
}

#[derive(Default)]
struct Loaded {
    encoder: Option<Encoder>,
    small: Option<SmallReader>,
    larger: Option<LargerReader>,
    generator: Option<Generator>,
}

async fn answer(
    request: JsValue,
    loaded: &mut Loaded,
    open_device: &impl AsyncFn() -> Result<Device, ModelError>,
) -> Result<Response, ModelError> {
    let missing = || ModelError("the models aren't loaded".into());
    let (encoder, small) = (loaded.encoder.as_ref().ok_or_else(missing), loaded.small.as_ref().ok_or_else(missing));
    let generator = loaded.generator.as_ref().ok_or_else(missing);
    Ok(match serde_wasm_bindgen::from_value(request).map_err(|error| ModelError(error.to_string()))? {
        Request::LoadEncoder(model) => {
            loaded.encoder = Some(load::encoder(&model, &open_device().await?).await?);
            Response::Loaded
        }
        Request::LoadReader(model) => {
            loaded.small = Some(load::small(&model, &open_device().await?).await?);
            Response::Loaded
        }
        Request::LoadLarger(model) => {
            loaded.larger = Some(load::larger(&model, &open_device().await?).await?);
            Response::Loaded
        }
        Request::LoadGenerator(model) => {
            loaded.generator = Some(load::generator(&model, &open_device().await?).await?);
            Response::Loaded
        }
        Request::Embed(texts) => Response::Embeddings(encoder?.embed(&texts).await?),
        Request::Entail(pairs) => Response::Entailments(small?.entail(&pairs).await?),
        Request::Reconsider(pairs) => {
            Response::Entailments(loaded.larger.as_ref().ok_or_else(missing)?.entail(&pairs).await?)
        }
        Request::Locate(complaint) => Response::Embeddings(Vec::from_iter(encoder?.locate(&complaint).await?)),
        Request::Classify(message, embedding) => {
            Response::Embeddings(Vec::from_iter(small?.classify(&message, &embedding).await?))
        }
        Request::Summarize(side, sequences) => Response::Embeddings(encoder?.summarize(side, &sequences).await?),
        Request::Word { task, most_ms } => {
            let deadline = Date::now() + f64::from(most_ms);
            Response::Text(task.decode(generator?, || Date::now() > deadline).await?)
        }
        Request::Continue { prompt, tokens } => {
            Response::Text(Some(generator?.continued(&prompt, tokens, None).await?))
        }
    })
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(response: &Response) {
    let value = serde_wasm_bindgen::to_value(response).unwrap_throw();
    scope().post_message(&value).unwrap_throw();
}
