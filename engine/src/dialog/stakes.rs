//! How sure a reading must be before it is acted on: the more a mistake would cost, the surer.

use crate::{
    chart::{Chart, Kind, NodeIndex},
    interpret::danger::is_alarming,
};

// `docs/conversation.md` lists these, and `docs/evaluation.md` says how they were set.
const TO_FOLLOW: f32 = 0.8;
const TO_FOLLOW_AT_A_COST: f32 = 0.9;
const TO_PASS_OVER: f32 = 0.95;
const TO_PASS_OVER_SAFETY: f32 = 0.97;

/// For an answer to the pending question.
pub fn needed_to_follow(chart: &Chart, node: NodeIndex, branch: usize) -> f32 {
    // A wrong question gets noticed. A wrong outcome gets paid for.
    let ends = chart.nodes[node].branches[branch].to.is_some_and(|next| chart.past_notes(next).kind == Kind::Outcome);
    if ends || is_safety_question(chart, node) { TO_FOLLOW_AT_A_COST } else { TO_FOLLOW }
}

/// For passing over a question that was never asked. At a safety question, a wrong yes is as bad as a wrong no.
pub fn needed_to_pass_over(chart: &Chart, node: NodeIndex) -> f32 {
    if is_safety_question(chart, node) { TO_PASS_OVER_SAFETY } else { TO_PASS_OVER }
}

/// Whether one of its answers affirms a danger, or ends at a grave outcome.
fn is_safety_question(chart: &Chart, node: NodeIndex) -> bool {
    (0..chart.nodes[node].branches.len()).any(|branch| is_alarming(chart, node, branch))
}

/// Whether it is the harmless answer to a safety question.
pub fn rules_out_danger(chart: &Chart, node: NodeIndex, branch: usize) -> bool {
    is_safety_question(chart, node) && !is_alarming(chart, node, branch)
}

/// The branch to try when the user can't say: with every fault as likely as any other, the one that leads to most.
pub fn branch_to_try(chart: &Chart, node: NodeIndex) -> Option<usize> {
    let outcomes = |next: NodeIndex| {
        let paths = chart.paths_from(next);
        (0..chart.nodes.len()).filter(|&each| chart.nodes[each].kind == Kind::Outcome && paths.reaches(each)).count()
    };
    let may_guess = chart.nodes[node].kind.asks() && !is_safety_question(chart, node);
    let branches = chart.nodes[node].branches.iter().enumerate().rev().filter(|_| may_guess);
    branches
        .filter_map(|(index, branch)| Some((index, outcomes(branch.to?))))
        .max_by_key(|&(_, count)| count)
        .map(|(index, _)| index)
}
