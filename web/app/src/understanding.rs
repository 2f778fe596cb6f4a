//! The second stage of loading, after which typing works: picks a device and loads the models on it.

use std::rc::Rc;

use faultfinder::Catalogue;
use faultfinder_wire::{MANIFEST_FILE, Manifest, Request};
use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use crate::{crash_guard::CrashGuard, site, worker::Worker};

pub const STAGE: &str = "understanding";
pub const CPU: &str = "cpu";
pub const WEBGPU: &str = "webgpu";
/// A GPU that is emulated in software needs this many times as long for anything.
const SOFTWARE_GPU_SLOWNESS: u32 = 20;

pub struct Understanding {
    pub models: Worker,
    pub device: &'static str,
    /// Why `?device=` wasn't followed.
    pub remark: Option<String>,
    /// Loads the same models again, even if the site has been replaced meanwhile.
    pub request: Rc<Request>,
}

/// `avoid_gpu` is for a second try, since the GPU may be why the first one failed.
pub async fn load(request: Rc<Request>, avoid_gpu: bool, on_progress: impl Fn(f32)) -> Result<Understanding, String> {
    let _guard = CrashGuard::raise(STAGE);
    let start = async |device, slowness| {
        let models = Worker::start(device, slowness).await?;
        let loaded = models.ask(&request, &on_progress).await;
        loaded.map(|_| Understanding { models, device, remark: None, request: request.clone() })
    };

    let (wanted, is_hardware) = (site::parameter("device"), has_hardware_gpu().await.unwrap_or(false));
    let (try_gpu, mut remark) = match wanted.as_deref() {
        Some(CPU) => (false, None),
        Some(WEBGPU) => (true, None),
        Some(other) => (false, Some(format!("There is no device {other:?}, only {CPU} and {WEBGPU}. Using the CPU."))),
        None => (is_hardware, None),
    };
    if try_gpu && !avoid_gpu {
        match start(WEBGPU, if is_hardware { 1 } else { SOFTWARE_GPU_SLOWNESS }).await {
            Ok(understanding) => return Ok(understanding),
            Err(error) => remark = wanted.map(|_| format!("Using the CPU, because {error}. Everything still works.")),
        }
    }
    Ok(Understanding { remark, ..start(CPU, 1).await.map_err(|error| error.0)? })
}

/// Takes in the embeddings that were computed ahead, and returns the request that loads the models.
pub async fn prepare(catalogue: &Catalogue) -> Result<Request, String> {
    let address = site::resolve(MANIFEST_FILE, &site::page_address())?;
    let Manifest { mut encoder, mut nli, embeddings } = site::fetch_json(&address).await?;
    let embeddings = site::fetch_bytes(&site::resolve(&embeddings, &address)?).await?;
    catalogue.import_embeddings(&encoder.sha256, &embeddings).map_err(|error| error.0)?;
    encoder.url = site::resolve(&encoder.url, &address)?;
    nli.url = site::resolve(&nli.url, &address)?;
    Ok(Request::Load { encoder, nli })
}

/// An adapter that is emulated in software is far slower than our CPU worker.
async fn has_hardware_gpu() -> Result<bool, JsValue> {
    // Each lookup fails, as it should, if the one before it found nothing.
    let get = |object: &JsValue, name: &str| Reflect::get(object, &name.into());
    let gpu = get(&get(&js_sys::global(), "navigator")?, "gpu")?;
    let request = get(&gpu, "requestAdapter")?.dyn_into::<Function>()?.call0(&gpu)?;
    let adapter = JsFuture::from(request.dyn_into::<Promise>()?).await?;
    Ok(get(&get(&adapter, "info")?, "isFallbackAdapter")?.is_falsy())
}
