//! Loads the models, and tries each on a known input: some GPU drivers start well and compute nonsense. That also
//! compiles the shaders before the first turn.

use faultfinder::{
    Entailment, ModelError, Pair,
    internal::{Device, Encoder, Generator, LargerReader, SmallReader},
};
use faultfinder_wire::Model;

use crate::download;

pub async fn encoder(model: &Model, device: &Device) -> Result<Encoder, ModelError> {
    let [pack, scorer, router] = download::files(model).await?;
    let encoder = Encoder::load(&pack, device)?.trained(&scorer.to_vec(), &router.to_vec(), &model.base)?;
    encoder.embed(&[contradiction().premise]).await?;
    Ok(encoder)
}

pub async fn small(model: &Model, device: &Device) -> Result<SmallReader, ModelError> {
    let [pack, adapters, intents] = download::files(model).await?;
    let reader = SmallReader::load(&pack, device)?.trained(&adapters.to_vec(), &intents.to_vec(), &model.base)?;
    ensure_contradicted(&reader.entail(&[contradiction()]).await?)?;
    Ok(reader)
}

pub async fn larger(model: &Model, device: &Device) -> Result<LargerReader, ModelError> {
    let [pack, adapters] = download::files(model).await?;
    let reader = LargerReader::load(&pack, device)?.trained(&adapters.to_vec(), &model.base)?;
    ensure_contradicted(&reader.entail(&[contradiction()]).await?)?;
    Ok(reader)
}

fn contradiction() -> Pair {
    Pair { premise: "The lamp is off.".into(), hypothesis: "The lamp is on.".into() }
}

fn ensure_contradicted(verdicts: &[Entailment]) -> Result<(), ModelError> {
    ensure(verdicts.iter().any(|verdict| verdict.contradiction > 0.8))
}

pub async fn generator(model: &Model, device: &Device) -> Result<Generator, ModelError> {
    let [pack, adapters] = download::files(model).await?;
    let generator = Generator::load(&pack, device)?;
    ensure(generator.continued("1, 2, 3, 4, 5,", 2, None).await? == " 6,")?;
    generator.trained(&adapters.to_vec(), &model.base)
}

fn ensure(is_right: bool) -> Result<(), ModelError> {
    if is_right { Ok(()) } else { Err(ModelError("the device computed a wrong result".into())) }
}
