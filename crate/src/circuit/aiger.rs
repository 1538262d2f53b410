//! Writes a circuit as binary AIGER.

use super::{Circuit, Lit, Node};
use flussab::DeferredWriter;
use flussab_aiger::aig::{OrderedAig, OrderedAndGate, OrderedLatch};
use flussab_aiger::binary::Writer;

/// Every latch starts at zero, which is all that every reader of the format takes.
pub fn write(mut circuit: Circuit, output: Lit) -> Vec<u8> {
    let (latches, gates) = (circuit.latches.clone(), circuit.aig.nodes().len());
    // A latch that may start at either value reads an input of its own until the first scan is over.
    let free: Vec<Option<Lit>> =
        latches.iter().map(|latch| latch.initial.is_none().then(|| circuit.add_input())).collect();
    let has_started = free.iter().any(Option::is_some).then(|| circuit.add_latch(Some(false)));

    let mut aig = OrderedAig::<usize> { input_count: circuit.inputs.len(), ..OrderedAig::default() };
    let input = |index: u32| 2 * (1 + index as usize);
    let latch = |index: usize| 2 * (1 + circuit.inputs.len() + index);
    let mut and = |a: usize, b: usize| {
        aig.and_gates.push(OrderedAndGate { inputs: [a, b] });
        latch(circuit.latches.len() + aig.and_gates.len() - 1)
    };
    let mut codes: Vec<usize> = Vec::new();
    let code = |codes: &[usize], lit: Lit| codes[lit.node()] ^ usize::from(lit.is_negated());
    for &node in &circuit.aig.nodes()[..gates] {
        codes.push(match node {
            Node::False => 0,
            Node::Input(index) => input(index),
            Node::And(a, b) => and(code(&codes, a), code(&codes, b)),
            Node::Latch(index) => match free[index as usize].map(|first| circuit.aig.node(first)) {
                Some(Node::Input(first)) => {
                    let at_start = and(latch(latches.len()) ^ 1, input(first));
                    and(at_start ^ 1, latch(index as usize) ^ 1) ^ 1
                }
                _ => latch(index as usize) ^ usize::from(latches[index as usize].initial == Some(true)),
            },
        });
    }
    let next = latches
        .iter()
        .map(|it| code(&codes, it.next) ^ usize::from(it.initial == Some(true)))
        .chain(has_started.map(|_| 1));
    aig.latches = next.map(|next_state| OrderedLatch { next_state, initialization: Some(false) }).collect();
    aig.outputs.push(code(&codes, output));
    aig.max_var_index = aig.input_count + aig.latches.len() + aig.and_gates.len();

    let mut bytes = Vec::new();
    Writer::new(DeferredWriter::from_write(&mut bytes)).write_ordered_aig(&aig);
    bytes
}
