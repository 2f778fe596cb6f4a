//! The models that load once typing works: the larger reader, and then GPT-2. The page does without either, so whatever
//! goes wrong here, only a user who asked for it is told.

use std::{
    cell::{Cell, RefCell},
    pin::pin,
    rc::Rc,
    time::Duration,
};

use faultfinder_wire::{Request, Response};
use futures::{
    channel::oneshot,
    future::{Either, select},
};
use wasm_bindgen_futures::spawn_local;

use crate::{
    browser::set_root_data,
    crash_guard::CrashGuard,
    understanding::{CPU, WEBGPU, start_worker},
    worker::Worker,
};

/// A device that is late this often in a row only makes its user wait.
const MOST_MISSES: u32 = 3;

/// One such model, in a worker of its own.
pub struct ExtraModel {
    /// `<html>` has a data attribute of this name, which shows how far it is.
    stage: &'static str,
    loaded: RefCell<Option<Rc<Loaded>>>,
}

struct Loaded {
    worker: Worker,
    device: &'static str,
    /// What loads it again on another device.
    request: Rc<Request>,
    misses: Cell<u32>,
}

impl ExtraModel {
    pub fn new(stage: &'static str) -> Rc<Self> {
        Rc::new(Self { stage, loaded: RefCell::default() })
    }

    /// `request` is `None` if the model isn't to be loaded.
    pub async fn load(&self, request: Option<Rc<Request>>, device: &'static str, on_bytes: impl Fn(usize)) {
        self.loaded.take();
        if let Some(request) = request
            && !CrashGuard::has_crashed(self.stage).await
        {
            set_root_data(self.stage, Some("loading"));
            let _guard = CrashGuard::raise(self.stage);
            let mut loaded = Loaded::start(&request, device, on_bytes).await;
            if loaded.is_none() && device == WEBGPU {
                loaded = Loaded::start(&request, CPU, drop).await;
            }
            self.loaded.replace(loaded.map(Rc::new));
        }
        set_root_data(self.stage, Some(if self.is_ready() { "ready" } else { "off" }));
    }

    /// For a load that the user asks for.
    pub fn forget_crash(&self) {
        drop(CrashGuard::raise(self.stage));
    }

    pub fn is_ready(&self) -> bool {
        self.loaded.borrow().is_some()
    }

    /// `None` unless the model is there and answers in time.
    pub async fn ask(self: Rc<Self>, request: Request, most_ms: u32) -> Option<Response> {
        let loaded = self.loaded.borrow().clone()?;
        let ((sender, receiver), asked) = (oneshot::channel(), loaded.clone());
        // On its own, so that a late response is still taken off the worker's queue.
        spawn_local(async move { drop(sender.send(asked.worker.ask(&request, drop).await)) });
        let limit = pin!(yew::platform::time::sleep(Duration::from_millis(most_ms.into())));
        match select(receiver, limit).await {
            Either::Left((Ok(Ok(response)), _)) if !matches!(response, Response::Text(None)) => {
                loaded.misses.set(0);
                return Some(response);
            }
            _ => loaded.misses.update(|misses| misses + 1),
        }
        if loaded.misses.get() == MOST_MISSES {
            let for_cpu = (loaded.device == WEBGPU).then(|| loaded.request.clone());
            spawn_local(async move { self.load(for_cpu, CPU, drop).await });
        }
        None
    }
}

impl Loaded {
    async fn start(request: &Rc<Request>, device: &'static str, on_bytes: impl Fn(usize)) -> Option<Self> {
        let worker = start_worker(device, drop).await.ok()?;
        worker.ask(request, on_bytes).await.ok()?;
        Some(Self { worker, device, request: request.clone(), misses: Cell::new(0) })
    }
}
