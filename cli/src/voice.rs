//! Who words the replies: the rules alone, GPT-2 within their grammar, or SA-FloNet's generator.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use faultfinder::{
    Error, Models, Session,
    internal::{Device, Generator, LanguageModel},
};
use pollster::block_on;
use serde_json::{Value, json};

use crate::{
    files::read_bytes,
    store::{GENERATOR_FILE, PinnedModel, SOURCES, Store, WORDING_FILE},
    terminal::printable,
};

const TIME_LIMIT: Duration = Duration::from_millis(1500);
const MOST_FREE_TOKENS: usize = 80;
const SHIPPED_GENERATOR: &[u8] = include_bytes!("../../models/trained/generator.safetensors");

#[derive(Args, Clone, Copy)]
pub struct Options {
    /// Who words the replies [default: constrained in `chat`, as far as GPT-2 can be had, and first in `eval`]
    #[arg(long, value_enum)]
    pub wording: Option<Mode>,

    #[command(flatten)]
    pub model: Gpt2,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Mode {
    /// The rules' first wording
    First,
    /// GPT-2 picks among the rules' wordings
    Constrained,
    /// SA-FloNet's generator writes freely. It can say what is untrue
    Generator,
}

#[derive(Args, Clone, Copy)]
pub struct Gpt2 {
    /// The size of GPT-2. Only the smaller comes with trained weights
    #[arg(long = "gpt2", value_enum, default_value_t = Size::Distilgpt2)]
    size: Size,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Size {
    Distilgpt2,
    Gpt2,
}

impl Gpt2 {
    pub fn source(self) -> &'static PinnedModel {
        if self.size == Size::Gpt2 { &SOURCES.full_generator } else { &SOURCES.generator }
    }
}

pub struct Voice {
    mode: Mode,
    generator: Arc<OnceLock<Generator>>,
    time_limit: Duration,
}

impl Options {
    /// For programs: no time limit, so that every run gives the same replies. It waits for a download only if asked to.
    pub fn load(self, store: &Store, trained: Option<&Path>) -> Result<Voice> {
        if self.wording.is_none() && !store.has(self.model.source()) {
            return self.load_meanwhile(store, trained);
        }
        let mode = self.wording.unwrap_or(Mode::Constrained);
        let voice = Voice { mode, generator: Arc::default(), time_limit: Duration::MAX };
        match self.wording {
            Some(Mode::First) => {}
            Some(_) => drop(voice.generator.set(self.generator(store, trained)?)),
            None => self.fill_or_warn(&voice.generator, store, trained),
        }
        Ok(voice)
    }

    /// For people: until GPT-2 is there, replies have the first wording.
    pub fn load_meanwhile(self, store: &Store, trained: Option<&Path>) -> Result<Voice> {
        if self.wording.is_some_and(|mode| mode != Mode::Constrained) {
            return self.load(store, trained);
        }
        let voice = Voice { mode: Mode::Constrained, generator: Arc::default(), time_limit: TIME_LIMIT };
        let (slot, store, trained) = (voice.generator.clone(), store.quiet(), trained.map(Path::to_owned));
        std::thread::spawn(move || self.fill_or_warn(&slot, &store, trained.as_deref()));
        Ok(voice)
    }

    fn fill_or_warn(self, slot: &OnceLock<Generator>, store: &Store, trained: Option<&Path>) {
        match self.generator(store, trained) {
            Ok(generator) => drop(slot.set(generator)),
            Err(error) => eprintln!("warning: replies keep their first wording: {}", printable(&format!("{error:#}"))),
        }
    }

    fn generator(self, store: &Store, trained: Option<&Path>) -> Result<Generator> {
        let (name, shipped) = match self.wording {
            Some(Mode::Generator) => (GENERATOR_FILE, SHIPPED_GENERATOR),
            _ => (WORDING_FILE, Generator::WORDING),
        };
        let own = trained
            .map(|folder| folder.join(name))
            .filter(|file| file.exists())
            .as_deref()
            .map(read_bytes)
            .transpose()?;
        let source = self.model.source();
        let generator = Generator::load(&store.quantized(source)?, &Device::flex())?;
        match own.as_deref().or((self.model.size == Size::Distilgpt2).then_some(shipped)) {
            Some(adapters) => generator.trained(adapters, &source.pack_sha256).context(name),
            None => Ok(generator),
        }
    }
}

impl Voice {
    /// After an error, the conversation is as it was.
    pub fn say(&self, conversation: &mut Session, text: &str, models: &impl Models) -> Result<(), Error> {
        let mut next = conversation.clone();
        block_on(next.say(text, models))?;
        match (self.mode, self.generator.get().filter(|_| next.may_be_reworded())) {
            (Mode::Generator, Some(generator)) => drop(block_on(next.generate(generator))?),
            (_, Some(generator)) => {
                let start = Instant::now();
                if let Ok(Some(remark)) =
                    block_on(next.wording_task().decode(generator, || start.elapsed() > self.time_limit))
                {
                    next.reword(remark);
                }
            }
            (_, None) => {}
        }
        *conversation = next;
        Ok(())
    }

    pub fn heard(&self, conversation: &mut Session, text: &str, models: &impl Models) -> Result<(), Error> {
        match self.free_generator() {
            Some(generator) => block_on(conversation.heard_by(text, models, generator)),
            None => block_on(conversation.heard(text, models)),
        }
    }

    pub fn free_generator(&self) -> Option<&Generator> {
        self.generator.get().filter(|_| self.mode == Mode::Generator)
    }

    /// The latest reply's grammar, and its remark by each way of choosing one, with the time that took.
    pub fn wordings(&self, conversation: &Session) -> Result<Value> {
        let task = conversation.wording_task();
        let timed = |choose: &mut dyn FnMut() -> Result<Option<String>>| {
            let (start, remark) = (Instant::now(), choose()?);
            anyhow::Ok(json!({"remark": remark, "ms": start.elapsed().as_secs_f64() * 1000.0}))
        };
        let mut random = fastrand::Rng::with_seed(task.prompt.bytes().map(u64::from).sum());
        let mut all = json!({
            "prompt": task.prompt,
            "grammar": task.grammar,
            "first": timed(&mut || Ok(task.grammar.first()))?,
            "random": timed(&mut || Ok(task.grammar.derive(|count| random.usize(..count))))?,
        });
        if let Some(generator) = self.generator.get().filter(|_| self.mode == Mode::Constrained) {
            let free = || block_on(generator.write_line(&task.prompt, MOST_FREE_TOKENS));
            all["unconstrained"] = timed(&mut || Ok(Some(free()?.trim().to_owned())))?;
            all["constrained"] = timed(&mut || Ok(block_on(task.decode(generator, || false))?))?;
        }
        Ok(all)
    }
}
