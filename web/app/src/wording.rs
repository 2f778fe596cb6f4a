//! The third stage of loading: GPT-2, which picks each reply's wording. Whatever goes wrong here, a reply only keeps
//! its first wording, so the user is told nothing of it.

use std::{
    cell::{Cell, RefCell},
    pin::pin,
    rc::Rc,
    time::Duration,
};

use faultfinder::internal::Task;
use faultfinder_wire::{ModelFile, Request, Response};
use futures::{
    channel::oneshot,
    future::{Either, select},
};
use js_sys::Reflect;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::{
    browser::{self, set_root_data},
    crash_guard::CrashGuard,
    site,
    understanding::{CPU, WEBGPU, start_worker},
    worker::Worker,
};

const STAGE: &str = "wording";
const TIME_LIMIT_MS: u32 = 1000;
/// A device that is late this often in a row only makes its user wait.
const MOST_MISSES: u32 = 3;

#[derive(Default)]
pub struct Wording {
    loaded: RefCell<Option<Rc<Loaded>>>,
}

struct Loaded {
    worker: Worker,
    device: &'static str,
    file: ModelFile,
    misses: Cell<u32>,
}

impl Wording {
    /// `<html data-wording>` shows how far it is.
    pub async fn load(&self, file: Option<ModelFile>, device: &'static str) {
        self.loaded.take();
        let is_wanted = !matches!(site::parameter("gpt2").as_deref(), Some("0" | "false")) && !saves_data();
        if let Some(file) = file.filter(|_| is_wanted)
            && !CrashGuard::has_crashed(STAGE).await
        {
            set_root_data(STAGE, Some("loading"));
            let _guard = CrashGuard::raise(STAGE);
            let mut loaded = Loaded::start(&file, device).await;
            if loaded.is_none() && device == WEBGPU {
                loaded = Loaded::start(&file, CPU).await;
            }
            self.loaded.replace(loaded.map(Rc::new));
        }
        set_root_data(STAGE, Some(if self.loaded.borrow().is_some() { "ready" } else { "off" }));
    }

    /// `None` unless GPT-2 is there and in time.
    pub async fn choose(self: Rc<Self>, task: Task) -> Option<String> {
        let loaded = self.loaded.borrow().clone()?;
        let ((sender, receiver), asked) = (oneshot::channel(), loaded.clone());
        // On its own, so that a late response is still taken off the worker's queue.
        spawn_local(async move {
            drop(sender.send(asked.worker.ask(&Request::Word { task, most_ms: TIME_LIMIT_MS }, drop).await))
        });
        let limit = pin!(yew::platform::time::sleep(Duration::from_millis(TIME_LIMIT_MS.into())));
        if let Either::Left((Ok(Ok(Response::Text(Some(remark)))), _)) = select(receiver, limit).await {
            loaded.misses.set(0);
            return Some(remark);
        }
        loaded.misses.update(|misses| misses + 1);
        if loaded.misses.get() == MOST_MISSES {
            let for_cpu = (loaded.device == WEBGPU).then(|| loaded.file.clone());
            spawn_local(async move { self.load(for_cpu, CPU).await });
        }
        None
    }
}

impl Loaded {
    async fn start(file: &ModelFile, device: &'static str) -> Option<Self> {
        let worker = start_worker(device).await.ok()?;
        worker.ask(&Request::LoadGenerator(file.clone()), drop).await.ok()?;
        Some(Self { worker, device, file: file.clone(), misses: Cell::new(0) })
    }
}

fn saves_data() -> bool {
    let path = ["navigator", "connection", "saveData"];
    let found =
        path.iter().try_fold(JsValue::from(browser::window()), |object, &name| Reflect::get(&object, &name.into()));
    found.is_ok_and(|value| value.is_truthy())
}
