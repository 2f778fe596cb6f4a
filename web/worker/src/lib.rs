//! Runs the models for the page, off its main thread. It holds no conversation, so losing it loses nothing.

#![doc(hidden)]

mod download;
mod shelf;

use faultfinder::{
    ModelError, Models, Pair,
    internal::{Device, Networks, TrainedFiles},
};
use faultfinder_wire::{ModelFile, Request, Response};
use futures::{StreamExt, channel::mpsc};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

pub fn serve(open_device: impl AsyncFn() -> Result<Device, ModelError> + 'static) {
    std::panic::set_hook(Box::new(|panic| post(&Response::Failed(format!("the models crashed: {panic}")))));

    let (sender, mut requests) = mpsc::unbounded();
    let listener =
        Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| drop(sender.unbounded_send(event.data())));
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));

    wasm_bindgen_futures::spawn_local(async move {
        let mut networks = None;
        post(&Response::Listening);
        while let Some(request) = requests.next().await {
            let response = answer(request, &mut networks, &open_device).await;
            post(&response.unwrap_or_else(|error| Response::Failed(error.0)));
        }
    });
}

async fn answer(
    request: JsValue,
    networks: &mut Option<Networks>,
    open_device: &impl AsyncFn() -> Result<Device, ModelError>,
) -> Result<Response, ModelError> {
    let request = serde_wasm_bindgen::from_value(request).map_err(|error| ModelError(error.to_string()))?;
    match (request, &*networks) {
        (Request::Load { encoder, nli }, _) => {
            *networks = Some(load(&encoder, &nli, &open_device().await?).await?);
            Ok(Response::Loaded)
        }
        (Request::Embed(texts), Some(networks)) => networks.embed(&texts).await.map(Response::Embeddings),
        (Request::Entail(pairs), Some(networks)) => networks.entail(&pairs).await.map(Response::Entailments),
        (Request::Summarize(side, sequences), Some(networks)) => {
            networks.summarize(side, &sequences).await.map(Response::Embeddings)
        }
        (_, None) => Err(ModelError("the models aren't loaded".into())),
    }
}

async fn load(encoder: &ModelFile, nli: &ModelFile, device: &Device) -> Result<Networks, ModelError> {
    let (mut received, mut reported) = (0, 0);
    let mut on_bytes = |count| {
        received += count;
        let percent = received / (encoder.bytes + nli.bytes).div_ceil(100).max(1);
        if std::mem::replace(&mut reported, percent) != percent {
            post(&Response::Progress(percent as f32 / 100.0));
        }
    };
    let encoder_pack = download::checked(encoder, &mut on_bytes).await?;
    let nli_pack = download::checked(nli, &mut on_bytes).await?;
    post(&Response::Progress(1.0));
    let networks = Networks::load(&encoder_pack, &nli_pack, device)?.trained(
        TrainedFiles::SHIPPED,
        &encoder.sha256,
        &nli.sha256,
    )?;
    probe(&networks).await?;
    Ok(networks)
}

/// Some GPU drivers start well and compute nonsense. This also compiles the shaders before the first turn.
async fn probe(networks: &Networks) -> Result<(), ModelError> {
    let pair = Pair { premise: "The lamp is off.".into(), hypothesis: "The lamp is on.".into() };
    networks.embed(std::slice::from_ref(&pair.premise)).await?;
    match networks.entail(&[pair]).await?[..] {
        [verdict] if verdict.contradiction > 0.8 => Ok(()),
        _ => Err(ModelError("the device computed a wrong result".into())),
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(response: &Response) {
    let value = serde_wasm_bindgen::to_value(response).unwrap_throw();
    scope().post_message(&value).unwrap_throw();
}
