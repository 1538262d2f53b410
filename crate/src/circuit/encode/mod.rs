//! Bit-blasts a scan body.

mod assumed;
mod compared_readouts;
mod expressions;
mod float;
mod functions;
mod hints;
mod interval;
mod loops;
mod number;
mod range_analysis;
mod readouts;
mod statements;

pub use float::finite;
pub use interval::Range;

use super::paths::Store;
use super::{Circuit, Lit, Register, RegisterKind, words};
use crate::scan::functions::Function;
use crate::scan::{Bits, Event, LabelId, ScanBody, Storage, Type, VarId, texts};
use number::{Number, Word};
use rustc_hash::{FxHashMap, FxHashSet};

/// In one circuit.
pub const MAX_GATES: usize = 8_000_000;
const WORK_BETWEEN_CLOCK_READINGS: usize = 256;

/// How many passes of each loop are encoded exactly.
///
/// Passes that surely happen are allowed many times over. Past its allowance a loop is *cut*: what it writes takes any
/// value, one more pass runs from there, and the scan goes on only if that leaves the loop. So the circuit has every
/// real run, and perhaps more.
#[derive(Clone, Debug, Default)]
pub struct Unrolling {
    pub passes: FxHashMap<LabelId, u32>,
    /// For loops that `passes` does not name.
    pub default_passes: u32,
}

impl Unrolling {
    pub fn of(&self, label: LabelId) -> u32 {
        self.passes.get(&label).copied().unwrap_or(self.default_passes)
    }
}

/// The latches or inputs of a variable, least significant first. They count steps of its range.
#[derive(Clone, Debug)]
pub struct Field {
    pub variable: VarId,
    pub bits: Vec<Lit>,
    pub range: Range,
}

#[derive(Default)]
pub struct Encoding {
    pub circuit: Circuit,
    /// For each event asked for: true in a scan where it happens, if the assumptions have held up to and in that scan
    /// and the run has not ended before. A cut counts as `Overrun`, and as `Hang` unless the loop surely makes progress.
    pub events: Vec<Lit>,
    /// Whether this scan's inputs meet the assumptions, given the latches.
    pub assumed: Lit,
    /// Whether every earlier scan met the assumptions and completed. It depends on latches only.
    pub alive: Lit,
    /// For each loop that may be cut: true in a scan where it is.
    pub cuts: Vec<(LabelId, Lit)>,
    /// Other circuit inputs belong to cuts, stubs and functions.
    pub inputs: Vec<Field>,
    /// A clock's latches hold what the next scan will read.
    pub state: Vec<Field>,
    /// For each register of the circuit, its index in `state`.
    pub registers: Vec<usize>,
    /// A string with a lower number is that text. Each other number stands for some other text.
    pub known_texts: Bits,
    /// About how many statements and gates were encoded.
    pub work: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abandoned {
    TooLarge,
    OutOfTime,
    /// A value did not keep to the range worked out for it.
    Inconsistent,
}

/// A function, the type of its result, and its operands.
type Application = (Function, Type, Vec<(Type, Vec<Lit>)>);

type Encoded<T> = Result<T, Abandoned>;

struct Encoder<'a> {
    body: &'a ScanBody,
    unrolling: &'a Unrolling,
    should_stop: &'a dyn Fn() -> bool,
    ranges: range_analysis::Ranges,
    circuit: Circuit,
    store: Store<Word>,
    /// Whether the scan takes the path in hand.
    guard: Lit,
    /// Whether the scan has neither faulted nor hung so far.
    running: Lit,
    assumed: Lit,
    /// Only the program can fault or overflow.
    is_in_program: bool,
    events: FxHashMap<Event, Lit>,
    budgets: Vec<u32>,
    cuts: Vec<(LabelId, Lit)>,
    /// How many loops are around the statement in hand.
    open_loops: u32,
    /// For each stub's input, whether this scan has read it yet.
    sources_read: FxHashMap<VarId, Lit>,
    applied: FxHashMap<Application, Word>,
    work: usize,
    /// The work at which `should_stop` is next asked.
    next_reading: usize,
}

pub fn encode(
    body: &ScanBody,
    events: &[Event],
    unrolling: &Unrolling,
    narrow: bool,
    should_stop: &dyn Fn() -> bool,
) -> Encoded<Encoding> {
    // On a very large body, each pass before the first gate takes a good part of a second.
    let in_time = || if should_stop() { Err(Abandoned::OutOfTime) } else { Ok(()) };
    in_time()?;
    let lean = readouts::without_unread(body);
    let body = lean.as_ref().unwrap_or(body);
    let retimed = narrow.then(|| compared_readouts::retimed(body)).flatten();
    let body = retimed.as_ref().map_or(body, |retimed| &retimed.body);
    in_time()?;
    let (circuit, store, cuts, sources_read) = Default::default();
    let mut encoder = Encoder {
        ranges: range_analysis::Ranges::of(body, narrow),
        guard: Lit::TRUE,
        running: Lit::TRUE,
        assumed: Lit::TRUE,
        is_in_program: false,
        events: events.iter().map(|&event| (event, Lit::FALSE)).collect(),
        budgets: events
            .iter()
            .filter_map(|event| if let Event::Overrun(budget) = event { Some(*budget) } else { None })
            .collect(),
        open_loops: 0,
        applied: FxHashMap::default(),
        work: 0,
        next_reading: WORK_BETWEEN_CLOCK_READINGS,
        body,
        unrolling,
        should_stop,
        circuit,
        store,
        cuts,
        sources_read,
    };
    let mut encoding = encoder.declare()?;
    let unticked = encoder.assumptions()?;
    encoder.is_in_program = true;
    encoder.statements(&body.program)?;
    encoder.is_in_program = false;
    encoder.statements(&body.monitors)?;
    unticked.iter().try_for_each(|field| encoder.latch(field))?;
    encoder.tick();
    for field in &encoding.state {
        if encoder.ranges.is_written(field.variable) {
            encoder.latch(field)?;
        }
    }

    encoder.spend(0)?;
    let Encoder { mut circuit, assumed, running, cuts, events: happened, ranges, work, .. } = encoder;
    let goes_on = circuit.aig.and(assumed, running);
    let alive = if goes_on == Lit::TRUE { Lit::TRUE } else { circuit.add_latch(Some(true)) };
    let (counts, stays_alive) = (circuit.aig.and(alive, assumed), circuit.aig.and(alive, goes_on));
    circuit.set_next(alive, stays_alive);
    encoding.events = events.iter().map(|event| circuit.aig.and(counts, happened[event])).collect();
    encoding.known_texts = texts::count();
    describe_words(body, &ranges, &mut encoding, &mut circuit);
    retimed.iter().for_each(|retimed| encoding.state.iter_mut().for_each(|field| retimed.restore(field)));
    Ok(Encoding { work: work + circuit.aig.nodes().len(), circuit, assumed, alive, cuts, ..encoding })
}

fn describe_words(body: &ScanBody, ranges: &range_analysis::Ranges, encoding: &mut Encoding, circuit: &mut Circuit) {
    let hints = hints::Hints::of(body);
    let is_word = |field: &Field| body.variable(field.variable).ty != Type::Bool && !field.bits.is_empty();
    let register = |field: &Field| {
        let kind = match ranges.clock_limits.contains_key(&field.variable) {
            true => RegisterKind::Clock { step: 1 },
            false if hints.counts(field.variable) && field.bits.len() > 1 => RegisterKind::Counter,
            false => RegisterKind::Data,
        };
        Register { bits: field.bits.clone(), signed: field.range.low < 0, kind, thresholds: hints.thresholds(field) }
    };
    circuit.ports = encoding.inputs.iter().filter(|field| is_word(field)).map(register).collect();
    encoding.registers = (0..encoding.state.len()).filter(|&index| is_word(&encoding.state[index])).collect();
    circuit.registers = encoding.registers.iter().map(|&index| register(&encoding.state[index])).collect();
}

impl Encoder<'_> {
    fn declare(&mut self) -> Encoded<Encoding> {
        let mut encoding = Encoding::default();
        for id in self.body.variable_ids() {
            let (variable, range) = (self.body.variable(id), self.ranges.of_variable(id));
            let word = match (variable.storage, variable.initial) {
                (Storage::Temporary, _) => Word::constant(variable.ty, 0),
                (Storage::State, Some(bits)) if !self.ranges.is_written(id) => Word::constant(variable.ty, bits),
                (Storage::State, _) => {
                    encoding.state.push(self.add_latches(id));
                    encoding
                        .state
                        .last()
                        .map_or(Word::Bit(Lit::FALSE), |field| Word::of(variable.ty, &field.bits, range))
                }
                (Storage::Input, _) => {
                    let bits: Vec<Lit> = (0..variable.ty.width()).map(|_| self.circuit.add_input()).collect();
                    let is_measured = variable.ty.is_real() && variable.role != crate::scan::Role::Internal;
                    let value = if is_measured {
                        float::made_finite(&mut self.circuit.aig, variable.ty, &bits)
                    } else {
                        bits.clone()
                    };
                    encoding.inputs.push(Field { variable: id, bits, range });
                    Word::of(variable.ty, &value, range)
                }
            };
            self.store.push(word);
            self.spend(0)?;
        }
        Ok(encoding)
    }

    fn add_latches(&mut self, id: VarId) -> Field {
        let (variable, range) = (self.body.variable(id), self.ranges.of_variable(id));
        let initial = variable.initial.map(|bits| interval::number_of(variable.ty, bits) / range.unit());
        let bits =
            (0..range.width()).map(|place| self.circuit.add_latch(initial.map(|it| it >> place & 1 == 1))).collect();
        Field { variable: id, bits, range }
    }

    /// An assumption reads a clock before it advances, which takes latches of its own. Gives those.
    fn assumptions(&mut self) -> Encoded<Vec<Field>> {
        let mut read = FxHashSet::default();
        for statement in &self.body.assumptions {
            statement.walk(&mut |it| {
                it.expressions().into_iter().for_each(|it| it.reads(&mut |place| read.extend(place.candidates())))
            });
        }
        let clocks = self.body.clocks.iter().map(|clock| clock.elapsed).filter(|clock| read.contains(clock));
        let unticked: Vec<Field> = clocks.map(|clock| self.add_latches(clock)).collect();
        let ticked: Vec<Word> = unticked.iter().map(|field| self.store.get(field.variable).clone()).collect();
        unticked
            .iter()
            .for_each(|field| self.store.set(field.variable, Word::of(Type::Time, &field.bits, field.range)));
        self.statements(&self.body.assumptions)?;
        unticked.iter().zip(ticked).for_each(|(field, word)| self.store.set(field.variable, word));
        for &(id, range) in &self.ranges.assumed {
            let bits = self.store.get(id).number().bits_in(&mut self.circuit.aig, range);
            self.store.set(id, Number::new(bits, range).into());
        }
        Ok(unticked)
    }

    /// Advances the clocks for the next scan.
    fn tick(&mut self) {
        for clock in &self.body.clocks {
            let (range, aig) = (self.ranges.of_variable(clock.elapsed), &mut self.circuit.aig);
            let bits = self.store.get(clock.elapsed).number().bits_in(aig, range);
            let is_full = words::at_least(aig, &bits, false, range.high / range.unit());
            let advances = aig.and(self.store.get(clock.running).bit(), !is_full);
            self.store.set(clock.elapsed, Number::new(words::increment(aig, &bits, advances), range).into());
        }
    }

    fn latch(&mut self, field: &Field) -> Encoded<()> {
        let next = match self.store.get(field.variable) {
            Word::Bit(bit) => vec![*bit],
            Word::Number(number) if number.range.step % field.range.unit() != 0 => return Err(Abandoned::Inconsistent),
            Word::Number(number) => number.bits_in(&mut self.circuit.aig, field.range),
        };
        field.bits.iter().zip(next).for_each(|(&latch, next)| self.circuit.set_next(latch, next));
        Ok(())
    }

    /// Notes that an event happens here if `condition` holds.
    fn raise(&mut self, event: Event, condition: Lit) {
        if let Some(happened) = self.events.get_mut(&event).filter(|_| condition != Lit::FALSE) {
            let now = self.circuit.aig.all([self.guard, condition, self.running]);
            *happened = self.circuit.aig.or(*happened, now);
        }
    }

    /// The run ends here if `condition` holds.
    fn end_if(&mut self, condition: Lit) {
        let ends = self.circuit.aig.and(self.guard, condition);
        self.running = self.circuit.aig.and(self.running, !ends);
    }

    /// Once it is, what is being built may be left unfinished: the next [`Self::spend`] abandons the circuit.
    fn is_too_large(&self) -> bool {
        self.circuit.aig.nodes().len() > MAX_GATES
    }

    fn spend(&mut self, work: usize) -> Encoded<()> {
        self.work += work;
        if self.is_too_large() {
            return Err(Abandoned::TooLarge);
        }
        if self.work < self.next_reading {
            return Ok(());
        }
        self.next_reading = self.work + WORK_BETWEEN_CLOCK_READINGS;
        if (self.should_stop)() { Err(Abandoned::OutOfTime) } else { Ok(()) }
    }
}
