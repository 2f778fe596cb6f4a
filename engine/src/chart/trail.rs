//! A way through a chart, from its start to where the user stands.

use rpds::Vector;

use super::NodeIndex;

/// Where a conversation stands, and how it got there. It only ever follows edges.
#[derive(Debug, Clone, PartialEq)]
pub struct Trail {
    /// The chart's index in the catalogue.
    pub chart: usize,
    /// Every turn keeps its trail, so they share their steps. Copies would take memory by the square of the turns.
    pub passed: Vector<Passed>,
    pub node: NodeIndex,
}

/// One step of a trail.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Passed {
    pub node: NodeIndex,
    pub branch: usize,
    pub basis: Basis,
    /// The probability that this branch is what the user meant.
    pub certainty: f32,
}

/// Why a branch was taken.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Basis {
    Answered,
    /// An earlier message settled it, or the node is a note that takes no answer.
    Told,
    /// The user couldn't say, and agreed to try this branch.
    Tried,
    /// It lay on the way to the chart's outcome for a danger. The user gave no such answer.
    Bypassed,
}

impl Trail {
    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.passed.iter().map(|passed| passed.node).chain([self.node])
    }

    pub fn has_passed(&self, node: NodeIndex) -> bool {
        self.passed.iter().any(|passed| passed.node == node)
    }

    /// The latest step at each node, the latest first. A loop's earlier passes are out of date.
    pub fn latest_steps(&self) -> Vec<usize> {
        let mut steps: Vec<usize> = Vec::new();
        for (step, passed) in self.passed.iter().enumerate().rev() {
            if steps.iter().all(|&later| self.passed[later].node != passed.node) {
                steps.push(step);
            }
        }
        steps
    }
}
