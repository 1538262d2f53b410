//! Finds the few latches and inputs that explain the values of some signals in one scan.

use super::Simulator;
use crate::circuit::{Circuit, Lit, Node};
use crate::sat::Budget;

/// Leaves, negated where they are false, that force the roots to their values in the simulator's last scan.
/// Where there is a choice, it prefers inputs to latches.
pub fn justify(
    circuit: &Circuit,
    scan: &Simulator,
    roots: impl IntoIterator<Item = Lit>,
    budget: &mut Budget,
) -> Vec<Lit> {
    let nodes = circuit.aig.nodes();
    budget.spend_on(nodes.len(), 12);
    let mut costs: Vec<u32> = Vec::with_capacity(nodes.len());
    for &node in nodes {
        costs.push(match node {
            Node::False => 0,
            Node::Input(_) => 1,
            Node::Latch(_) => 16,
            Node::And(a, b) => match (scan.holds(a), scan.holds(b)) {
                (true, true) => costs[a.node()].saturating_add(costs[b.node()]),
                (false, false) => costs[a.node()].min(costs[b.node()]),
                (false, true) => costs[a.node()],
                (true, false) => costs[b.node()],
            },
        });
    }

    let mut needed = vec![false; nodes.len()];
    roots.into_iter().for_each(|root| needed[root.node()] = true);
    let mut leaves = Vec::new();
    for node in (1..nodes.len()).rev() {
        let lit = Lit::of_node(node);
        match nodes[node] {
            _ if !needed[node] => {}
            Node::And(a, b) if scan.holds(lit) => (needed[a.node()], needed[b.node()]) = (true, true),
            Node::And(a, b) => {
                let rank = |operand: Lit| (scan.holds(operand), !needed[operand.node()], costs[operand.node()]);
                let cause = if rank(a) <= rank(b) { a } else { b };
                needed[cause.node()] = true;
            }
            _ => leaves.push(lit.negated_if(!scan.holds(lit))),
        }
    }
    leaves.reverse();
    leaves
}
