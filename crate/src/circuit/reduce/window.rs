//! The logic nearest to a signal, with all else free. What is proved of a window holds of the whole circuit.

use super::{Fate, Projection, project};
use crate::circuit::{Circuit, Lit, Node};
use std::collections::VecDeque;

/// Keeps about `size` nodes, by breadth-first search from the root.
pub fn window(circuit: &Circuit, root: Lit, size: usize) -> Projection {
    let nodes = circuit.aig.nodes();
    let mut register_of = vec![None; nodes.len()];
    for register in &circuit.registers {
        register.bits.iter().for_each(|bit| register_of[bit.node()] = Some(register));
    }
    let mut fates = vec![Fate::Free; nodes.len()];
    let mut queue = VecDeque::from([root]);
    let mut kept = 0;
    while let Some(lit) = queue.pop_front().filter(|_| kept < size) {
        if std::mem::replace(&mut fates[lit.node()], Fate::Keep) == Fate::Keep {
            continue;
        }
        kept += 1;
        match nodes[lit.node()] {
            Node::And(a, b) => queue.extend([a, b]),
            Node::Latch(index) => {
                queue.push_back(circuit.latches[index as usize].next);
                // Half a number is of no use.
                register_of[lit.node()]
                    .iter()
                    .flat_map(|register| &register.bits)
                    .for_each(|&bit| queue.push_front(bit));
            }
            _ => {}
        }
    }
    project(circuit, &[root], |node| fates[node])
}
