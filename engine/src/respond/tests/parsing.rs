//! The parser and the decoder, against enumeration on random grammars.

use std::{
    cell::Cell,
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use fastrand::Rng;
use pollster::block_on;

use crate::{
    interpret::models::ModelError,
    respond::{
        END, Grammar, LanguageModel, Task, Token,
        earley::Parser,
        grammar::{Production, Symbol},
    },
};

const LETTERS: [char; 3] = ['a', 'é', ' '];
const LONGEST: usize = 5;

/// With `may_recur`, rules are left- and right-recursive and cyclic, as well as empty and ambiguous.
fn random_rules(random: &mut Rng, may_recur: bool) -> Vec<Vec<Production>> {
    let count = random.usize(1..5);
    let symbol = |random: &mut Rng, own: usize| match random.choice(if may_recur { 0 } else { own + 1 }..count) {
        Some(nonterminal) if random.bool() => Symbol::Nonterminal(nonterminal),
        _ => Symbol::Text((0..random.usize(..3)).map(|_| LETTERS[random.usize(..3)]).collect()),
    };
    let production = |random: &mut Rng, own| (0..random.usize(..4)).map(|_| symbol(random, own)).collect();
    (0..count).map(|own| (0..random.usize(1..4)).map(|_| production(random, own)).collect()).collect()
}

/// The start's texts, each cut after `longest` letters.
fn enumerated(rules: &[Vec<Production>], longest: usize) -> BTreeSet<String> {
    let mut known = vec![BTreeSet::<String>::new(); rules.len()];
    loop {
        let texts_of = |symbols: &Production| {
            symbols.iter().fold(BTreeSet::from([String::new()]), |starts, symbol| {
                let ends = match symbol {
                    Symbol::Text(text) => &BTreeSet::from([text.clone()]),
                    Symbol::Nonterminal(nonterminal) => &known[*nonterminal],
                };
                let joined = |start: &String, end: &String| start.chars().chain(end.chars()).take(longest).collect();
                starts.iter().flat_map(|start| ends.iter().map(move |end| joined(start, end))).collect()
            })
        };
        let next: Vec<BTreeSet<String>> = rules.iter().map(|each| each.iter().flat_map(texts_of).collect()).collect();
        if next == known {
            return known.swap_remove(0);
        }
        known = next;
    }
}

#[test]
fn the_parser_accepts_and_offers_just_what_enumeration_finds() {
    let (mut random, mut accepted) = (Rng::with_seed(1), 0);
    for _ in 0..300 {
        let rules = random_rules(&mut random, true);
        let (texts, grammar) = (enumerated(&rules, LONGEST), Grammar::new(rules.clone()));
        let mut pending = vec![(String::new(), Parser::new(&grammar))];
        while let Some((prefix, parser)) = pending.pop() {
            assert_eq!(parser.is_complete(), texts.contains(&prefix), "{prefix:?} in {rules:?}");
            let next = texts.iter().filter_map(|text| text.strip_prefix(&prefix)?.chars().next());
            assert_eq!(parser.next_letters(), next.collect(), "after {prefix:?} in {rules:?}");
            accepted += usize::from(parser.is_complete());
            for letter in LETTERS.into_iter().filter(|_| prefix.chars().count() + 1 < LONGEST) {
                let mut longer = parser.clone();
                longer.read(letter);
                pending.push((format!("{prefix}{letter}"), longer));
            }
        }
    }
    assert!(accepted > 500, "only {accepted} texts were accepted");
}

/// Its tokens are letters, and it scores each by all the text before it.
struct Letters<F> {
    score: F,
    passes: Cell<usize>,
}

fn model<F: Fn(&str) -> f32>(score: F) -> Letters<F> {
    Letters { score, passes: Cell::new(0) }
}

impl<F: Fn(&str) -> f32> LanguageModel for Letters<F> {
    type Memory = Vec<String>;

    fn tokenize(&self, text: &str) -> Result<Vec<u32>, ModelError> {
        Ok(text.chars().map(u32::from).collect())
    }

    async fn read(&self, texts: &mut Vec<String>, tokens: &[Token], wanted: &[Token]) -> Result<Vec<f32>, ModelError> {
        let spelt = |texts: &[String], token: &Token| {
            format!("{}{}", token.after.map_or("", |after| &texts[after]), char::from_u32(token.id).unwrap())
        };
        assert!(wanted.iter().all(|token| token.after >= Some(texts.len())));
        tokens.iter().for_each(|token| texts.push(spelt(texts, token)));
        self.passes.set(self.passes.get() + 1);
        Ok(wanted.iter().map(|token| (self.score)(&spelt(texts, token))).collect())
    }

    async fn write_line(&self, _: &str, _: usize) -> Result<String, ModelError> {
        unreachable!("constrained decoding writes nothing freely")
    }
}

fn decoded(rules: Vec<Vec<Production>>, model: &impl LanguageModel) -> Option<String> {
    block_on(Task { prompt: ">".into(), grammar: Grammar::new(rules) }.decode(model, || false)).unwrap()
}

#[test]
fn whatever_the_model_likes_a_decoded_text_is_in_the_grammar_and_any_text_can_win() {
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let rules = random_rules(&mut random, false);
        let texts = enumerated(&rules, usize::MAX);
        let erratic = model(|text| {
            let mut hasher = DefaultHasher::new();
            text.hash(&mut hasher);
            -((hasher.finish() % 500) as f32) / 100.0
        });
        assert!(texts.contains(&decoded(rules.clone(), &erratic).unwrap()), "{rules:?}");
    }
    let words = |texts: &[&str]| texts.iter().map(|&text| vec![Symbol::Text(text.into())]).collect();
    let rules = vec![
        vec![(1..4).map(Symbol::Nonterminal).collect()],
        words(&["", "one", "two cat"]),
        words(&["", "s"]),
        words(&[".", " sat."]),
    ];
    for text in enumerated(&rules, usize::MAX) {
        let whole = format!("> {text}{END}");
        let devoted = model(|so_far| if whole.starts_with(so_far) { -0.01 } else { -9.0 });
        assert_eq!(decoded(rules.clone(), &devoted), Some(text));
    }
}

#[test]
fn forced_words_cost_one_pass_and_are_judged_too() {
    let sentence = |text: &str| vec![Symbol::Text(text.into())];
    let dislikes_the_plural = model(|text| if text.ends_with("1 events") { -9.0 } else { -0.1 });
    let rules = vec![vec![sentence("Found 1 events today."), sentence("There is an event on your calendar today.")]];
    assert!(decoded(rules, &dislikes_the_plural).unwrap().starts_with("There is"));
    assert_eq!(dislikes_the_plural.passes.take(), 2);
    assert_eq!(decoded(vec![vec![sentence("No choice.")]], &dislikes_the_plural).unwrap(), "No choice.");
    assert_eq!(dislikes_the_plural.passes.get(), 0);
}

#[test]
fn decoding_gives_up_on_a_grammar_of_endless_ambiguity() {
    let mut rules: Vec<_> = (1..=40).map(|next| vec![vec![], vec![Symbol::Nonterminal(next); 2]]).collect();
    rules.push(vec![vec![Symbol::Text("a".into())]]);
    assert_eq!(decoded(rules, &model(|_| -1.0)), None);
}

#[test]
fn decoding_gives_up_when_it_is_late() {
    let grammar = Grammar::new(vec![vec![vec![], vec![Symbol::Text("a".into())]]]);
    assert_eq!(block_on(Task { prompt: ">".into(), grammar }.decode(&model(|_| -1.0), || true)), Ok(None));
}
