//! Keeps typing available: loads the models, and starts them anew when their worker fails.

use std::{rc::Rc, time::Duration};

use faultfinder_wire::Manifest;
use futures::future::join;
use wasm_bindgen_futures::spawn_local;

use super::{Chat, Msg};
use crate::{
    browser,
    crash_guard::CrashGuard,
    later_code,
    understanding::{self, Meter, Understanding, WEBGPU},
    words::{word, word_with},
    worker::Worker,
};

/// On a fast line the reader follows the encoder within this time, and reads a first message better.
const WAIT_FOR_READER: Duration = Duration::from_secs(2);

pub enum Typing {
    /// No chart in English has been opened, so no model is needed.
    Literal,
    /// With the share of the models that has arrived.
    Loading(f32),
    Ready(Rc<Understanding>),
    Failed(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    /// Nobody asked for it, so it heeds a crash.
    First,
    /// On the CPU, since the GPU may be what failed.
    Retry,
}

#[derive(Default)]
pub struct Loader {
    manifest: Option<Rc<Manifest>>,
    /// Only while the small reader is on its way.
    pub encoder: Option<Rc<Worker>>,
    /// The GPU gets one race against the CPU.
    has_raced: bool,
    /// A CPU worker was replaced, and nothing has been read since. Another would only fail the same way.
    is_on_probation: bool,
}

impl Loader {
    pub fn note_success(&mut self) {
        self.is_on_probation = false;
    }
}

impl Chat {
    pub(super) fn load_models(&mut self, attempt: Attempt) {
        self.set_typing(Typing::Loading(0.0));
        (self.reading, self.loader.encoder) = (None, None);
        let (library, link, known) = (self.library.clone(), self.link.clone(), self.loader.manifest.clone());
        let load = async move {
            if attempt == Attempt::First && CrashGuard::has_crashed(understanding::STAGE).await {
                return Err(word(if browser::is_kiosk() { "models.crashed_kiosk" } else { "models.crashed" }));
            }
            let manifest = match known.clone() {
                Some(manifest) => manifest,
                None => {
                    let (code, manifest) = join(later_code::load(), understanding::fetch_manifest()).await;
                    Rc::new(code.and(manifest)?)
                }
            };
            later_code::run(async {
                let on_share = link.reform(|share| Msg::Typing(Typing::Loading(share)));
                let meter = Rc::new(Meter::until_typing_works(&manifest, move |share| on_share.emit(share)));
                let embeddings = async {
                    match known {
                        Some(_) => Ok(()),
                        None => understanding::import_embeddings(&library.catalogue, &manifest, meter.clone()).await,
                    }
                };
                let on_encoder = |encoder: Rc<Worker>| {
                    // Weak, so that a load that has failed meanwhile leaves no worker behind.
                    let encoder = Rc::downgrade(&encoder);
                    spawn_local(async move {
                        yew::platform::time::sleep(WAIT_FOR_READER).await;
                        link.emit(Msg::EncoderLoaded(encoder));
                    });
                };
                understanding::load(manifest.clone(), attempt == Attempt::Retry, &meter, embeddings, on_encoder)
                    .await
                    .map_err(|error| error.0)
            })
            .await
        };
        self.send_future(async { Msg::Typing(load.await.map(Rc::new).map_or_else(Typing::Failed, Typing::Ready)) });
    }

    pub(super) fn set_typing(&mut self, typing: Typing) {
        match &typing {
            Typing::Literal | Typing::Loading(_) => {}
            Typing::Failed(_) => self.withdraw_waiting(),
            Typing::Ready(understanding) => {
                self.loader.manifest = Some(understanding.manifest.clone());
                if !std::mem::replace(&mut self.loader.has_raced, true) {
                    let understanding = understanding.clone();
                    self.send_future(later_code::run(async move {
                        Msg::Raced(understanding.faster_on_gpu().await.map_or(understanding, Rc::new))
                    }));
                }
                if !(understanding.encoder.has_kept_models.get() && understanding.reader.has_kept_models.get()) {
                    self.notify(&word("page.storage_refuses"));
                }
            }
        }
        if !matches!(typing, Typing::Loading(_)) {
            (self.reading, self.loader.encoder) = (None, None);
        }
        // The status line takes its room from the messages.
        self.must_scroll |= matches!(typing, Typing::Failed(_));
        self.typing = typing;
    }

    /// A reading that is under way ends on the worker where it began.
    pub(super) fn settle_on(&mut self, winner: Rc<Understanding>) {
        self.load_extras(&winner);
        if matches!(self.typing, Typing::Ready(_)) && winner.device == WEBGPU {
            self.typing = Typing::Ready(winner);
        }
    }

    /// The waiting messages stay, and are read by the next worker.
    pub(super) fn recover(&mut self, cause: String) {
        let Typing::Ready(understanding) = &self.typing else { return };
        if understanding.device == WEBGPU {
            self.notify(&word_with("models.gpu_failed", &cause));
        } else if std::mem::replace(&mut self.loader.is_on_probation, true) {
            return self
                .set_typing(Typing::Failed(format!("{cause}, even after a restart. Try again, or reload the page")));
        } else {
            self.notify(&word_with("models.restarted", &cause));
        }
        self.load_models(Attempt::Retry);
    }
}
