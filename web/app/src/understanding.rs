//! The stages of loading after which typing works: the encoder, and then the small reader on the faster device.

use std::{cell::Cell, rc::Rc};

use faultfinder::{Catalogue, ModelError, Pair};
use faultfinder_wire::{MANIFEST_FILE, Manifest, Model, Part, Request};
use futures::{
    channel::oneshot,
    future::{join, try_join},
};
use js_sys::{Date, Function, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use crate::{crash_guard::CrashGuard, site, thrift, worker::Worker};

pub const STAGE: &str = "understanding";
/// A stage of its own, so that a device that can't hold the models twice goes on with one copy.
const RACE: &str = "race";
pub const CPU: &str = "cpu";
pub const WEBGPU: &str = "webgpu";
/// A GPU that is emulated in software needs this many times as long for anything.
const SOFTWARE_GPU_SLOWNESS: u32 = 20;
/// On a CPU that is this quick, no GPU would be worth its download.
const QUICK_ENOUGH_MS: f64 = 40.0;
/// The GPU's share of the CPU's time must be below this, since its shaders take long for each new length.
const CLEAR_WIN: f64 = 0.7;
/// About the size of a worker's code, which the manifest doesn't list.
const CODE_BYTES: usize = 1_000_000;

pub struct Understanding {
    /// Always on the CPU, where a pass is over before a GPU has been given its work.
    pub encoder: Rc<Worker>,
    pub reader: Rc<Worker>,
    /// The reader's.
    pub device: &'static str,
    /// Why `?device=` wasn't followed.
    pub remark: Option<String>,
    /// It loads the same models again, even if the site has been replaced meanwhile.
    pub manifest: Rc<Manifest>,
}

/// Counts the bytes that arrive, and reports each percent of the whole.
pub struct Meter {
    total: usize,
    received: Cell<usize>,
    on_share: Box<dyn Fn(f32)>,
}

impl Meter {
    pub fn new(total: usize, on_share: impl Fn(f32) + 'static) -> Self {
        Self { total, received: Cell::new(0), on_share: Box::new(on_share) }
    }

    pub fn until_typing_works(manifest: &Manifest, on_share: impl Fn(f32) + 'static) -> Self {
        let models = manifest.encoder.download_bytes() + manifest.nli.download_bytes();
        Self::new(manifest.embeddings.bytes + CODE_BYTES + models, on_share)
    }

    pub fn add(&self, count: usize) {
        let percent = |received: usize| received / self.total.div_ceil(100).max(1);
        let before = self.received.replace(self.received.get() + count);
        if percent(before) != percent(before + count) {
            (self.on_share)(percent(before + count) as f32 / 100.0);
        }
    }
}

/// The reader's download begins when the encoder's has ended, so that a slow line serves the first message first.
/// If the reader is kept from an earlier visit, all load at once. `before` is what else the first message needs.
/// `avoid_gpu` is for a second try, since the GPU may be why the first failed.
pub async fn load(
    manifest: Rc<Manifest>,
    avoid_gpu: bool,
    meter: &Meter,
    before: impl Future<Output = Result<(), String>>,
    on_encoder: impl FnOnce(Rc<Worker>),
) -> Result<Understanding, ModelError> {
    let (_guard, (sender, encoder_arrived)) = (CrashGuard::raise(STAGE), oneshot::channel());
    let encoder = async {
        let (sender, missing) = (Cell::new(Some(sender)), Cell::new(manifest.encoder.download_bytes()));
        let announce = || _ = sender.take().map(|sender| sender.send(()));
        let (prepared, worker) = join(before, start_worker(CPU, |count| meter.add(count))).await;
        let worker = Rc::new(prepared.map_err(ModelError).and(worker)?);
        let on_bytes = |count| {
            meter.add(count);
            missing.set(missing.get().saturating_sub(count));
            if missing.get() == 0 {
                announce();
            }
        };
        worker.ask(&Request::LoadEncoder(manifest.encoder.clone()), on_bytes).await?;
        announce();
        on_encoder(worker.clone());
        Ok::<_, ModelError>(worker)
    };
    let reader = async {
        if !is_kept(&manifest.nli).await {
            encoder_arrived.await.map_err(|_| ModelError("the encoder didn't load".into()))?;
        }
        load_reader(&manifest, avoid_gpu, meter).await
    };
    let (encoder, (reader, device, remark)) = try_join(encoder, reader).await?;
    Ok(Understanding { encoder, reader, device, remark, manifest })
}

/// Its parts come in order, so the last one tells.
async fn is_kept(model: &Model) -> bool {
    match model.files.iter().flat_map(|file| &file.parts).last().map(address_of) {
        Some(Ok(address)) => site::is_kept(&address).await.is_truthy(),
        _ => false,
    }
}

fn address_of(part: &Part) -> Result<String, String> {
    site::resolve(&part.url, &site::resolve(MANIFEST_FILE, &site::page_address())?)
}

/// On the CPU, unless `?device=` asks for the GPU. Returns the device too, and why it isn't the one that was asked for.
async fn load_reader(
    manifest: &Manifest,
    avoid_gpu: bool,
    meter: &Meter,
) -> Result<(Rc<Worker>, &'static str, Option<String>), ModelError> {
    let on_bytes = |count| meter.add(count);
    let remark = match site::parameter("device").as_deref() {
        Some(WEBGPU) if !avoid_gpu => match start_reader(manifest, WEBGPU, on_bytes).await {
            Ok(reader) => return Ok((reader, WEBGPU, None)),
            Err(error) => Some(format!("Using the CPU, because {error}. Everything still works.")),
        },
        Some(CPU | WEBGPU) | None => None,
        Some(other) => Some(format!("There is no device {other:?}, only {CPU} and {WEBGPU}. Using the CPU.")),
    };
    let start = Date::now();
    let reader = start_reader(manifest, CPU, on_bytes).await?;
    thrift::note_download(manifest.nli.download_bytes(), Date::now() - start);
    Ok((reader, CPU, remark))
}

async fn start_reader(manifest: &Manifest, device: &str, on_bytes: impl Fn(usize)) -> Result<Rc<Worker>, ModelError> {
    let reader = start_worker(device, drop).await?;
    reader.ask(&Request::LoadReader(manifest.nli.clone()), on_bytes).await?;
    Ok(Rc::new(reader))
}

pub async fn start_worker(device: &str, on_bytes: impl Fn(usize)) -> Result<Worker, ModelError> {
    // Asking first spares a browser without WebGPU the worker's download.
    let no_adapter = |_| ModelError("this browser offers no WebGPU adapter".into());
    let is_emulated = device == WEBGPU && !has_hardware_gpu().await.map_err(no_adapter)?;
    Worker::start(device, if is_emulated { SOFTWARE_GPU_SLOWNESS } else { 1 }, on_bytes).await
}

impl Understanding {
    /// The same with the reader on the GPU, if a short race shows that to be clearly faster. A weak one loses on models this small.
    pub async fn faster_on_gpu(&self) -> Option<Self> {
        if site::parameter("device").is_some() || !has_hardware_gpu().await.ok()? || CrashGuard::has_crashed(RACE).await
        {
            return None;
        }
        let on_cpu = self.best_time().await.filter(|&ms| ms > QUICK_ENOUGH_MS)?;
        let _guard = CrashGuard::raise(RACE);
        let reader = start_reader(&self.manifest, WEBGPU, drop).await.ok()?;
        let (encoder, manifest) = (self.encoder.clone(), self.manifest.clone());
        let gpu = Self { encoder, reader, device: WEBGPU, remark: None, manifest };
        (gpu.best_time().await? < CLEAR_WIN * on_cpu).then_some(gpu)
    }

    /// The milliseconds of a typical pass of the NLI model.
    async fn best_time(&self) -> Option<f64> {
        let premise = "Answer: the lamp flickers for a moment when I switch it on, and then it goes dark again".into();
        let (pairs, mut best) = ([Pair { premise, hypothesis: "The lamp stays on.".into() }], f64::MAX);
        for _ in 0..3 {
            let start = Date::now();
            self.reader.entail(&pairs).await.ok()?;
            best = best.min(Date::now() - start);
        }
        Some(best)
    }
}

/// Takes in the embeddings that were computed ahead.
pub async fn import_embeddings(catalogue: &Catalogue, manifest: &Manifest, meter: Rc<Meter>) -> Result<(), String> {
    let url = address_of(&manifest.embeddings)?;
    let file = site::fetch_packed(&Part { url, ..manifest.embeddings.clone() }, move |count| meter.add(count)).await?;
    catalogue.import_embeddings(&manifest.encoder.base, &file).map_err(|error| error.0)
}

pub async fn fetch_manifest() -> Result<Manifest, String> {
    let manifest = site::fetch_json(MANIFEST_FILE).await;
    manifest.map_err(|_| "the list of the models didn't load. Check the connection, then try again".to_owned())
}

/// Fails if there is no adapter at all. One that is emulated in software is far slower than our CPU worker.
async fn has_hardware_gpu() -> Result<bool, JsValue> {
    // Each lookup fails, as it should, if the one before it found nothing.
    let get = |object: &JsValue, name: &str| Reflect::get(object, &name.into());
    let gpu = get(&get(&js_sys::global(), "navigator")?, "gpu")?;
    let request = get(&gpu, "requestAdapter")?.dyn_into::<Function>()?.call0(&gpu)?;
    let adapter = JsFuture::from(request.dyn_into::<Promise>()?).await?;
    Ok(get(&get(&adapter, "info")?, "isFallbackAdapter").is_ok_and(|is_fallback| is_fallback.is_falsy()))
}
