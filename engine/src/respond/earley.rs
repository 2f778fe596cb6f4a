//! An incremental Earley parser. It reads letters, so a word may run across any number of terminals.

use std::{cell::Cell, collections::BTreeSet, rc::Rc};

use super::grammar::{Grammar, Symbol};

/// The state after a prefix. Clones share what was parsed, and go on independently.
#[derive(Clone)]
pub struct Parser<'a> {
    grammar: &'a Grammar,
    is_nullable: Rc<[bool]>,
    /// One before each letter, and one after the last.
    columns: Vec<Rc<[Item]>>,
    work: Rc<Cell<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Item {
    nonterminal: usize,
    production: usize,
    /// How many symbols have been read, and how many bytes of the next.
    dot: (usize, usize),
    origin: usize,
}

impl Item {
    fn past_symbol(self) -> Self {
        Self { dot: (self.dot.0 + 1, 0), ..self }
    }
}

impl<'a> Parser<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let mut parser =
            Self { grammar, is_nullable: grammar.deriving(false).into(), columns: Vec::new(), work: Rc::default() };
        parser.add_column(parser.predictions(0).collect());
        parser
    }

    /// Whether the prefix is a whole text of the grammar.
    pub fn is_complete(&self) -> bool {
        self.items().any(|item| item.nonterminal == 0 && item.origin == 0 && self.awaited(item).is_none())
    }

    /// How many items it and all its clones have looked at.
    pub fn work(&self) -> usize {
        self.work.get()
    }

    pub fn next_letters(&self) -> BTreeSet<char> {
        self.items().filter_map(|item| self.rest_of_text(item)?.chars().next()).collect()
    }

    pub fn read(&mut self, letter: char) {
        let scanned = self.items().filter_map(|item| {
            let rest = self.rest_of_text(item)?.strip_prefix(letter)?;
            Some(if rest.is_empty() {
                item.past_symbol()
            } else {
                Item { dot: (item.dot.0, item.dot.1 + letter.len_utf8()), ..item }
            })
        });
        self.add_column(scanned.collect());
    }

    fn add_column(&mut self, mut pending: Vec<Item>) {
        let (mut column, mut work) = (BTreeSet::new(), self.items().count());
        while let Some(item) = pending.pop() {
            work += 1;
            if !column.insert(item) {
                continue;
            }
            match self.awaited(item) {
                Some(Symbol::Text(_)) => {}
                Some(&Symbol::Nonterminal(awaited)) => {
                    pending.extend(self.predictions(awaited));
                    // Stepping over what may be empty spares completions within the column.
                    pending.extend(self.is_nullable[awaited].then(|| item.past_symbol()));
                }
                None => {
                    let earlier = self.columns.get(item.origin).into_iter().flat_map(|column| column.iter());
                    let earlier = earlier.inspect(|_| work += 1);
                    let waiting =
                        earlier.filter(|&&parent| self.awaited(parent) == Some(&Symbol::Nonterminal(item.nonterminal)));
                    pending.extend(waiting.map(|parent| parent.past_symbol()));
                }
            }
        }
        self.work.set(self.work().saturating_add(work));
        self.columns.push(column.into_iter().collect());
    }

    fn predictions(&self, nonterminal: usize) -> impl Iterator<Item = Item> + use<> {
        let origin = self.columns.len();
        (0..self.grammar.productions(nonterminal).len()).map(move |production| Item {
            nonterminal,
            production,
            dot: (0, 0),
            origin,
        })
    }

    fn items(&self) -> impl Iterator<Item = Item> {
        self.columns.last().into_iter().flat_map(|column| column.iter().copied())
    }

    fn awaited(&self, item: Item) -> Option<&'a Symbol> {
        self.grammar.productions(item.nonterminal)[item.production].get(item.dot.0)
    }

    fn rest_of_text(&self, item: Item) -> Option<&'a str> {
        match self.awaited(item)? {
            Symbol::Text(text) => Some(&text[item.dot.1..]),
            Symbol::Nonterminal(_) => None,
        }
    }
}
