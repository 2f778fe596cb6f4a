//! Compares the Burn models with outputs that were recorded from the published ones.

use faultfinder::{
    Entailment, Models, Pair,
    internal::{Device, Generator, LanguageModel, LargerReader, Networks, Precision, Token, TrainedFiles},
};
use pollster::block_on;
use serde::Deserialize;

use crate::store::{PinnedModel, SOURCES, Store};

#[derive(Deserialize)]
struct Reference {
    embeddings: Vec<Embedded>,
    entailments: Vec<Judged>,
    larger: Vec<Judged>,
    generator: Vec<Continued>,
    full_generator: Vec<Continued>,
}

#[derive(Deserialize)]
struct Continued {
    text: String,
    ids: Vec<u32>,
    /// After each token, the likeliest ones and the text's own, with their logits less the log of their whole sum.
    next: Vec<Vec<(u32, f32)>>,
}

#[derive(Deserialize)]
struct Embedded {
    text: String,
    vector: Vec<f32>,
}

#[derive(Deserialize)]
struct Judged {
    #[serde(flatten)]
    pair: Pair,
    #[serde(flatten)]
    verdict: Entailment,
}

impl Judged {
    fn assert_near(&self, ours: Entailment, most_difference: f32) {
        let Self { pair, verdict } = self;
        let differences = [
            ours.entailment - verdict.entailment,
            ours.contradiction - verdict.contradiction,
            ours.neutral - verdict.neutral,
        ];
        assert!(differences.iter().all(|each| each.abs() <= most_difference), "{pair:?}: {ours:?}, not {verdict:?}");
    }
}

/// The NLI models' pruned vocabulary has no other scripts.
fn is_latin(text: &str) -> bool {
    text.chars().all(|letter| !letter.is_alphabetic() || letter < '\u{250}')
}

fn reference() -> Reference {
    serde_json::from_str(include_str!("../../models/reference.json")).unwrap()
}

fn store() -> Store {
    Store::new(std::env::var_os("FAULTFINDER_MODELS").map(Into::into)).unwrap()
}

fn assert_matches(networks: &Networks, least_cosine: f32, most_difference: f32, can_spell: fn(&str) -> bool) {
    let reference = reference();
    assert!(!reference.embeddings.is_empty() && !reference.entailments.is_empty());
    for Embedded { text, vector } in reference.embeddings {
        let ours = block_on(networks.embed(std::slice::from_ref(&text))).unwrap().remove(0);
        let cosine: f32 = ours.iter().zip(vector).map(|(a, b)| a * b).sum();
        assert!((least_cosine..1.001).contains(&cosine), "{text:?}: cosine {cosine}");
    }
    for judged in reference.entailments.into_iter().filter(|judged| can_spell(&judged.pair.premise)) {
        judged.assert_near(block_on(networks.entail(std::slice::from_ref(&judged.pair))).unwrap()[0], most_difference);
    }
}

#[test]
fn in_f32_the_models_match_the_reference() {
    let [encoder, nli] = [&SOURCES.encoder, &SOURCES.nli].map(|source| store().packed(source, Precision::F32).unwrap());
    for load in [Networks::load, Networks::load_unpacked] {
        assert_matches(&load(&encoder, &nli, &Device::flex()).unwrap(), 0.9999, 0.0005, |_| true);
    }
}

#[test]
fn quantized_they_stay_close_to_it() {
    assert_matches(&store().load_pretrained().unwrap(), 0.985, 0.1, is_latin);
}

#[test]
fn the_quantized_larger_reader_stays_close_to_its_reference() {
    let reader = LargerReader::load(&store().quantized(&SOURCES.larger).unwrap(), &Device::flex()).unwrap();
    let judged = reference().larger.into_iter().filter(|judged| is_latin(&judged.pair.premise));
    judged.for_each(|judged| {
        judged.assert_near(block_on(reader.entail(std::slice::from_ref(&judged.pair))).unwrap()[0], 0.1)
    });
}

#[test]
fn our_kernels_agree_with_burn_on_the_trained_models_in_any_batch() {
    let [encoder, nli] = [&SOURCES.encoder, &SOURCES.nli];
    let burn = Networks::load_unpacked(
        &store().quantized(encoder).unwrap(),
        &store().quantized(nli).unwrap(),
        &Device::flex(),
    );
    let burn = burn.unwrap().trained(TrainedFiles::SHIPPED, &encoder.pack_sha256, &nli.pack_sha256).unwrap();
    let pairs: Vec<Pair> = reference().entailments.into_iter().map(|judged| judged.pair).collect();
    let [ours, burns] = [store().load(None).unwrap(), burn].map(|networks| block_on(networks.entail(&pairs)).unwrap());
    for (ours, burns) in ours.iter().zip(burns) {
        let apart = (ours.entailment - burns.entailment).abs() + (ours.contradiction - burns.contradiction).abs();
        assert!(apart < 0.003, "{ours:?}, not {burns:?}");
    }
}

/// The mean and the largest difference. Each text is read in two parts, so that the second needs the KV cache.
fn differences(generator: &Generator, reference: &[Continued]) -> (f32, f32) {
    let mut differences = Vec::new();
    for Continued { text, ids, next } in reference {
        assert_eq!(&generator.tokenize(text).unwrap(), ids);
        let (tokens, mut cache) = (Token::chain(ids, None, 0), Default::default());
        for part in [0..5, 5..ids.len()] {
            let recorded = part
                .clone()
                .flat_map(|at| next[at].iter().map(move |&(id, score)| (Token { id, after: Some(at) }, score)));
            let (wanted, recorded): (Vec<_>, Vec<f32>) = recorded.unzip();
            let ours = block_on(generator.read(&mut cache, &tokens[part], &wanted)).unwrap();
            differences.extend(ours.iter().zip(recorded).map(|(ours, recorded)| (ours - recorded).abs()));
        }
    }
    assert!(differences.len() > 100);
    (differences.iter().sum::<f32>() / differences.len() as f32, differences.into_iter().fold(0.0, f32::max))
}

fn assert_gpt2_matches(source: &PinnedModel, reference: &[Continued], largest_when_rounded: f32) {
    let packs = [store().packed(source, Precision::F32).unwrap(), store().finely_quantized(source).unwrap()];
    for (pack, limits) in packs.iter().zip([(0.0005, 0.003), (0.25, largest_when_rounded)]) {
        for load in [Generator::load, Generator::load_unpacked] {
            let (mean, largest) = differences(&load(pack, &Device::flex()).unwrap(), reference);
            println!("The mean difference is {mean}, and the largest {largest}");
            assert!(mean < limits.0 && largest < limits.1);
        }
    }
}

#[test]
fn gpt2_matches_the_reference_in_f32_and_quantized() {
    assert_gpt2_matches(&SOURCES.generator, &reference().generator, 1.2);
}

#[test]
fn compact_gpt2_is_as_close_on_average_and_further_off_for_a_rare_word() {
    let generator = Generator::load(&store().quantized(&SOURCES.generator).unwrap(), &Device::flex()).unwrap();
    let (mean, largest) = differences(&generator, &reference().generator);
    assert!(mean < 0.25 && largest < 1.4, "{mean}, {largest}");
}

#[test]
#[ignore = "downloads 550 MB"]
fn the_full_gpt2_matches_the_reference() {
    assert_gpt2_matches(&SOURCES.full_generator, &reference().full_generator, 1.6);
}
