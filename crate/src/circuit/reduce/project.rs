//! Copies the cone of influence of some signals, replacing or freeing nodes on the way.

use crate::circuit::{Circuit, Lit, Node, NodeMap, Register, RegisterKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Keep,
    /// Becomes an input, which adds runs and loses none.
    Free,
    /// By a constant or an earlier node.
    Replace(Lit),
}

/// What each part of a projection was in the circuit that it was taken from.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    pub latches: Vec<Lit>,
    /// Inputs, and the nodes that were freed.
    pub inputs: Vec<Lit>,
    pub registers: Vec<usize>,
    /// The node of each latch in the projection, in rising order.
    latch_nodes: Vec<usize>,
}

impl Origins {
    /// For a latch or its negation. A constant stays as it is.
    pub fn of_latch(&self, latch: Lit) -> Lit {
        let index = self.latch_nodes.binary_search(&latch.node());
        index.map_or(latch, |index| self.latches[index].negated_if(latch.is_negated()))
    }
}

pub struct Projection {
    pub circuit: Circuit,
    pub roots: Vec<Lit>,
    pub origins: Origins,
}

/// For each node, whether the roots depend on it in any scan.
pub fn cone(circuit: &Circuit, roots: &[Lit], fate: impl Fn(usize) -> Fate) -> Vec<bool> {
    let nodes = circuit.aig.nodes();
    let mut inside = vec![false; nodes.len()];
    let mut pending = roots.to_vec();
    while let Some(lit) = pending.pop() {
        if std::mem::replace(&mut inside[lit.node()], true) {
            continue;
        }
        match (fate(lit.node()), nodes[lit.node()]) {
            (Fate::Replace(other), _) => pending.push(other),
            (Fate::Keep, Node::And(a, b)) => pending.extend([a, b]),
            (Fate::Keep, Node::Latch(index)) => pending.push(circuit.latches[index as usize].next),
            _ => {}
        }
    }
    inside
}

pub fn project(source: &Circuit, roots: &[Lit], fate: impl Fn(usize) -> Fate) -> Projection {
    let inside = cone(source, roots, &fate);
    // A node that is replaced may be a bit of a register, and so needs an image even outside the cone.
    let needs_image = |&node: &usize| inside[node] || matches!(fate(node), Fate::Replace(_));
    copy_nodes(source, roots, (1..inside.len()).filter(needs_image), &fate)
}

/// `nodes` are in rising order.
fn copy_nodes(
    source: &Circuit,
    roots: &[Lit],
    nodes: impl Iterator<Item = usize>,
    fate: impl Fn(usize) -> Fate,
) -> Projection {
    let (mut circuit, mut origins) = (Circuit::default(), Origins::default());
    let mut images = Images(NodeMap::new(source.aig.nodes().len()));
    images.0.set(0, Lit::FALSE);
    for node in nodes {
        let image = match (fate(node), source.aig.nodes()[node]) {
            (Fate::Replace(other), _) => images.get(other),
            (Fate::Keep, Node::And(a, b)) => Some(circuit.aig.and(images.of(a), images.of(b))),
            (Fate::Keep, Node::Latch(index)) => {
                origins.latches.push(Lit::of_node(node));
                origins.latch_nodes.push(circuit.aig.nodes().len());
                Some(circuit.add_latch(source.latches[index as usize].initial))
            }
            _ => {
                origins.inputs.push(Lit::of_node(node));
                Some(circuit.add_input())
            }
        };
        if let Some(image) = image {
            images.0.set(node, image);
        }
    }
    for (latch, &origin) in circuit.latches.iter_mut().zip(&origins.latches) {
        if let Some(index) = source.latch_index(origin) {
            latch.next = images.of(source.latches[index].next);
        }
    }
    (origins.registers, circuit.registers) = registers(source, &circuit, &images).into_iter().unzip();
    circuit.ports = source.ports.iter().filter_map(|port| images.port(port)).collect();
    circuit.branches = source.branches.iter().filter_map(|&branch| images.get(branch)).collect();
    Projection { circuit, roots: roots.iter().map(|&root| images.of(root)).collect(), origins }
}

/// The same, with the low bits of each counter whose top bit is inside. A copy of a clock that is only compared with a
/// round number has no use for them, but without them it is no register, and no engine can leap over its wait.
pub fn project_with_counters(source: &Circuit, roots: &[Lit], fate: impl Fn(usize) -> Fate) -> Projection {
    let mut projection = project(source, &with_counters(source, roots, &fate), fate);
    projection.roots.truncate(roots.len());
    projection
}

/// [`project_with_counters`] where every node is kept. It passes quickly over what lies outside the cone.
pub fn project_cone(source: &Circuit, roots: &[Lit]) -> Projection {
    let inside = cone(source, &with_counters(source, roots, |_| Fate::Keep), |_| Fate::Keep);
    copy_nodes(source, roots, nodes_inside(&inside), |_| Fate::Keep)
}

/// The nodes of a [`cone`], in rising order, but for the constant.
fn nodes_inside(inside: &[bool]) -> impl Iterator<Item = usize> {
    const EMPTY: [bool; 64] = [false; 64];
    let blocks = inside.chunks(EMPTY.len()).zip((0..).step_by(EMPTY.len())).filter(|(block, _)| **block != EMPTY);
    blocks.flat_map(|(block, first)| first..first + block.len()).filter(|&node| node > 0 && inside[node])
}

fn with_counters(source: &Circuit, roots: &[Lit], fate: impl Fn(usize) -> Fate) -> Vec<Lit> {
    let inside = LazyCell::new(|| cone(source, roots, &fate));
    let mut all = roots.to_vec();
    for counter in source.registers.iter().filter(|it| it.kind == RegisterKind::Counter) {
        let is_kept = |bit: &&Lit| bit.as_constant().is_none() && fate(bit.node()) == Fate::Keep;
        if counter.bits.iter().rfind(is_kept).is_some_and(|top| inside[top.node()]) {
            all.extend(&counter.bits);
        }
    }
    all
}

struct Images(NodeMap);

impl Images {
    fn get(&self, lit: Lit) -> Option<Lit> {
        self.0.get(lit)
    }

    /// For a node inside the cone.
    fn of(&self, lit: Lit) -> Lit {
        self.get(lit).unwrap_or(Lit::FALSE)
    }

    fn port(&self, port: &Register) -> Option<Register> {
        let used = port.bits.iter().any(|&bit| bit.as_constant().is_none() && self.get(bit).is_some());
        used.then(|| Register { bits: port.bits.iter().map(|&bit| self.of(bit)).collect(), ..port.clone() })
    }
}

/// The registers that are still whole, with their old indices. No two clocks or counters share a latch.
fn registers(source: &Circuit, circuit: &Circuit, images: &Images) -> Vec<(usize, Register)> {
    let mut kept: Vec<(usize, Register)> = Vec::new();
    let mut by_bits: FxHashMap<Vec<Lit>, usize> = FxHashMap::default();
    let mut counting = FxHashSet::default();
    for (index, register) in source.registers.iter().enumerate() {
        let Some(bits) = register.bits.iter().map(|&bit| images.get(bit)).collect::<Option<Vec<_>>>() else { continue };
        let varying: Vec<Lit> = bits.iter().copied().filter(|bit| bit.as_constant().is_none()).collect();
        if varying.is_empty() || varying.iter().any(|&bit| circuit.latch_index(bit).is_none()) {
            continue;
        }
        if let Some(&twin) = by_bits.get(&bits) {
            let thresholds = &mut kept[twin].1.thresholds;
            thresholds.extend(&register.thresholds);
            thresholds.sort();
            thresholds.dedup();
            continue;
        }
        let counts = register.kind != RegisterKind::Data && varying.iter().all(|bit| counting.insert(bit.node()));
        let kind = if counts { register.kind } else { RegisterKind::Data };
        by_bits.insert(bits.clone(), kept.len());
        kept.push((index, Register { bits, kind, ..register.clone() }));
    }
    kept
}
