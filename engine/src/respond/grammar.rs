//! A context-free grammar whose terminals are text.

use serde::{Deserialize, Serialize};

/// Rules that multiply could otherwise hang the page.
const MOST_STEPS: usize = 100_000;
const MOST_BYTES: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Symbol {
    Text(String),
    Nonterminal(usize),
}

pub type Production = Vec<Symbol>;

/// The productions of each nonterminal, the start's first. Each of them derives some text, so no prefix is a dead end.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grammar(Vec<Vec<Production>>);

impl Grammar {
    pub(super) fn new(productions: Vec<Vec<Production>>) -> Self {
        let mut grammar = Self(productions);
        grammar
            .0
            .iter_mut()
            .flatten()
            .for_each(|symbols| symbols.retain(|symbol| *symbol != Symbol::Text(String::new())));
        let is_productive = grammar.deriving(true);
        for productions in &mut grammar.0 {
            productions.retain(|symbols| derives(symbols, &is_productive, true));
        }
        grammar
    }

    pub(super) fn productions(&self, nonterminal: usize) -> &[Production] {
        &self.0[nonterminal]
    }

    /// For each nonterminal, whether it derives a text. Without `any_text`, only the empty text counts.
    pub(super) fn deriving(&self, any_text: bool) -> Vec<bool> {
        let mut known = vec![false; self.0.len()];
        loop {
            let before = known.clone();
            for (nonterminal, productions) in self.0.iter().enumerate().rev() {
                known[nonterminal] = productions.iter().any(|symbols| derives(symbols, &known, any_text));
            }
            if known == before {
                return known;
            }
        }
    }

    /// What each nonterminal's first production gives.
    pub fn first(&self) -> Option<String> {
        self.derive(|_| 0)
    }

    /// `pick` chooses one among so many productions.
    pub fn derive(&self, mut pick: impl FnMut(usize) -> usize) -> Option<String> {
        let (mut text, mut pending) = (String::new(), vec![&Symbol::Nonterminal(0)]);
        for _ in 0..MOST_STEPS {
            match pending.pop() {
                None => return Some(text),
                Some(Symbol::Text(piece)) if text.len() + piece.len() > MOST_BYTES => return None,
                Some(Symbol::Text(piece)) => text.push_str(piece),
                Some(&Symbol::Nonterminal(nonterminal)) => {
                    let productions = Some(&self.0[nonterminal]).filter(|productions| !productions.is_empty())?;
                    pending.extend(productions[pick(productions.len())].iter().rev());
                }
            }
        }
        None
    }
}

fn derives(symbols: &[Symbol], known: &[bool], any_text: bool) -> bool {
    symbols.iter().all(|symbol| match *symbol {
        Symbol::Text(_) => any_text,
        Symbol::Nonterminal(nonterminal) => known[nonterminal],
    })
}
