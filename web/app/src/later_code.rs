//! The code that reads typed messages. `scripts/split-page.sh` moves it to a file of its own, so that buttons needn't wait for it.

use std::{
    future::poll_fn,
    pin::{Pin, pin},
    task::{Context, Poll},
};

use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;

use crate::browser::window;

/// The studio's code is in one piece, and so has no such function.
pub async fn load() -> Result<(), String> {
    let loader =
        Reflect::get(&window(), &"loadLaterCode".into()).ok().and_then(|loader| loader.dyn_into::<Function>().ok());
    let Some(loading) = loader.and_then(|loader| loader.call0(&window()).ok()) else { return Ok(()) };
    let loaded = JsFuture::from(loading.unchecked_into::<Promise>()).await;
    loaded.map(drop).map_err(crate::site::cause_of)
}

/// All that only `work` calls is moved, so this must not run until [`load`] has succeeded.
pub async fn run<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    poll_fn(|context| entrance_to_later_code(work.as_mut(), context)).await
}

/// The script finds it by its name.
#[inline(never)]
fn entrance_to_later_code<T>(work: Pin<&mut impl Future<Output = T>>, context: &mut Context) -> Poll<T> {
    work.poll(context)
}
