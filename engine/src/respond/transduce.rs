//! Applies the rules to a graph. The grammar's nonterminals are pairs of a head and a node, which makes it a QCFG.

use std::collections::HashMap;

use super::{
    grammar::{Grammar, Symbol},
    graph::Value,
    rules::{Condition, Piece, Rules},
};

impl Rules {
    /// The grammar of all wordings of `head` on `root`, and the graph's texts and numbers that those may quote.
    pub(super) fn transduce<'a>(&'a self, head: &'a str, root: &Value) -> (Grammar, Vec<String>) {
        let (mut nonterminals, mut indices) = (vec![(head, root.clone())], HashMap::new());
        let (mut productions, mut values) = (Vec::new(), Vec::new());
        while let Some((head, node)) = nonterminals.get(productions.len()).cloned() {
            let mut symbol = |piece: &'a Piece| {
                let text = match piece {
                    Piece::Text(text) => return Some(Symbol::Text(text.clone())),
                    Piece::Nonterminal { head, path, .. } => {
                        let node = node.at(path)?;
                        let index = *indices.entry((head, node.identity())).or_insert(nonterminals.len());
                        nonterminals.extend((index == nonterminals.len()).then_some((head.as_str(), node)));
                        return Some(Symbol::Nonterminal(index));
                    }
                    Piece::Value(path) => match node.at(path)? {
                        Value::Number(number) => number.to_string(),
                        Value::Text(text) => text,
                        _ => return None,
                    },
                };
                if !values.iter().any(|value: &String| value.eq_ignore_ascii_case(&text)) {
                    values.push(text.clone());
                }
                Some(Symbol::Text(text))
            };
            let matching =
                self.defining(head, node.kind()).filter(|rule| rule.conditions.iter().all(|each| each.is_met(&node)));
            productions.push(matching.filter_map(|rule| rule.template.iter().map(&mut symbol).collect()).collect());
        }
        (Grammar::new(productions), values)
    }
}

impl Condition {
    fn is_met(&self, node: &Value) -> bool {
        let is_so = match (node.at(&self.path), self.number) {
            (Some(Value::Number(number)), Some(wanted)) => number == wanted,
            (value, _) => value.is_some(),
        };
        is_so == self.holds
    }
}
