//! The values that are worth giving an input or a parameter: the ends of its range, and what it is compared with.

use crate::scan::*;
use fastrand::Rng;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

/// For each variable.
const MAX_THRESHOLDS: usize = 24;
/// A threshold is handed back through at least so many assignments.
const PASSES: usize = 3;
/// The elements of a larger array are given no thresholds of their own.
const LARGEST_ARRAY: usize = 256;

pub struct Values {
    /// In the order of the variables that they were asked for.
    domains: Vec<Domain>,
    numbers: Vec<f64>,
    texts: Vec<Bits>,
    /// In scans, a little more than each time of the program.
    pub waits: Vec<u64>,
}

struct Domain {
    ty: Type,
    /// As the type and the assumptions have them.
    low: f64,
    high: f64,
    /// The least step that is likely to matter.
    unit: f64,
    thresholds: Vec<f64>,
    /// The values of an enumeration.
    named: Vec<Bits>,
}

struct Constants<'a> {
    body: &'a ScanBody,
    is_written: Vec<bool>,
}

impl Constants<'_> {
    fn of(&self, value: &Expr) -> Option<f64> {
        let is_fixed = |id: VarId| {
            let variable = self.body.variable(id);
            variable.storage == Storage::State && variable.initial.is_some() && !self.is_written[id.index()]
        };
        let mut is_constant = !value.ty.is_string() && value.ty != Type::Bool;
        value.reads(&mut |place| is_constant &= place.indices.is_empty() && is_fixed(place.base));
        let bits = is_constant.then(|| value.value_in(&|id| self.body.variable(id).initial.unwrap_or(0)))?;
        Some(value.ty.approximate(bits)).filter(|number| number.is_finite())
    }
}

/// Those that it reads, but for the elements of large arrays.
fn numbers_read(value: &Expr) -> Vec<VarId> {
    let mut read = Vec::new();
    value.walk(&mut |part| match &part.kind {
        ExprKind::Read(place) if part.ty != Type::Bool && place.elements() <= LARGEST_ARRAY => {
            read.extend(place.candidates())
        }
        _ => {}
    });
    read
}

#[derive(Default)]
struct Thresholds(FxHashMap<VarId, Vec<f64>>);

impl Thresholds {
    fn of(constants: &Constants) -> Self {
        let (mut thresholds, mut flows) = (Self::default(), Vec::new());
        constants.body.walk(&mut |statement| {
            statement.target().into_iter().for_each(|place| thresholds.add_bounds(place));
            for value in statement.expressions() {
                value.walk(&mut |part| match &part.kind {
                    ExprKind::Read(place) => thresholds.add_bounds(place),
                    ExprKind::Compare(_, left, right)
                    | ExprKind::Binary(BinaryOp::Min | BinaryOp::Max, left, right) => {
                        thresholds.add(left, constants.of(right).as_slice());
                        thresholds.add(right, constants.of(left).as_slice());
                    }
                    _ => {}
                });
            }
            if let StatementKind::Assign(target, value) = &statement.kind {
                flows.extend((value.ty != Type::Bool).then_some((target.base, value)));
            }
        });
        for (target, value) in flows.iter().rev().cycle().take(flows.len() * PASSES) {
            let numbers = thresholds.0.get(target).cloned().unwrap_or_default();
            thresholds.add(value, &numbers);
        }
        thresholds
    }

    fn add_bounds(&mut self, place: &Place) {
        for index in &place.indices {
            self.add(&index.value, &[index.low as f64, index.low as f64 + f64::from(index.count - 1)]);
        }
    }

    fn add(&mut self, value: &Expr, numbers: &[f64]) {
        for id in if numbers.is_empty() { Vec::new() } else { numbers_read(value) } {
            let known = self.0.entry(id).or_default();
            for number in numbers {
                if known.len() < MAX_THRESHOLDS && !known.contains(number) {
                    known.push(*number);
                }
            }
        }
    }
}

impl Domain {
    fn new(variable: &Variable, period: i64, thresholds: Vec<f64>) -> Self {
        let (low, high) = match variable.ty {
            Type::Real => (f32::MIN.into(), f32::MAX.into()),
            Type::Lreal => (f64::MIN, f64::MAX),
            ty => (ty.range().0 as f64, ty.range().1 as f64),
        };
        let unit = if variable.ty == Type::Time { period as f64 } else { 1.0 };
        let named = variable.enumeration.iter().flat_map(|names| &names.values).map(|&(_, bits)| bits).collect();
        Self { ty: variable.ty, low, high, unit, thresholds, named }
    }

    /// The next value above or below, as `sign` says.
    fn beside(&self, number: f64, sign: f64) -> f64 {
        match self.ty {
            Type::Real => f64::from(((number * sign) as f32).next_up()) * sign,
            Type::Lreal => (number * sign).next_up() * sign,
            _ => number + self.unit * sign,
        }
    }

    /// Takes it that the variable is at least this if `sign` is 1, and at most this if it is -1.
    fn limit(&mut self, number: f64, sign: f64, is_strict: bool) {
        let number = if is_strict { self.beside(number, sign) } else { number };
        match sign > 0.0 {
            true => self.low = self.low.max(number).min(self.high),
            false => self.high = self.high.min(number).max(self.low),
        }
    }

    /// Of the nearest value that it may have.
    fn bits(&self, number: f64) -> Bits {
        let number = number.max(self.low).min(self.high);
        match self.ty {
            ty if ty.is_real() => ty.round(number),
            ty => ty.wrap((number.round() as i128).clamp(ty.range().0, ty.range().1)),
        }
    }

    fn least_step(&self) -> f64 {
        if self.ty.is_real() { 1.0 / 64.0 } else { self.unit }
    }

    /// A trace reads better with round numbers.
    fn tidied(&self, number: f64) -> f64 {
        (number / self.least_step()).round() * self.least_step()
    }

    /// The ends of a real's type overflow at once, which hides all else.
    fn is_vast(&self) -> bool {
        self.high - self.low > 1e30
    }
}

impl Values {
    pub fn new(body: &ScanBody, free: &[VarId]) -> Self {
        let constants = Constants { body, is_written: body.usage().written };
        let mut thresholds = Thresholds::of(&constants);
        let domain =
            |id: &VarId| Domain::new(body.variable(*id), body.period, thresholds.0.remove(id).unwrap_or_default());
        let mut literals: IndexSet<(Type, Bits)> =
            body.variables.iter().filter_map(|it| Some((it.ty, it.initial?))).collect();
        body.walk(&mut |statement| {
            for value in statement.expressions() {
                value.walk(&mut |part| literals.extend(part.as_constant().map(|bits| (part.ty, bits))));
            }
        });
        let of_type = |is_wanted: fn(Type) -> bool| literals.iter().copied().filter(move |&(ty, _)| is_wanted(ty));
        let numbers = of_type(|ty| ty != Type::Bool && !ty.is_string()).map(|(ty, bits)| ty.approximate(bits));
        let times = of_type(|ty| ty == Type::Time).map(|(_, bits)| bits as i64).filter(|&time| time > 0);
        let mut values = Self {
            domains: free.iter().map(domain).collect(),
            numbers: numbers.filter(|number| number.is_finite()).collect(),
            texts: of_type(Type::is_string).map(|(_, bits)| bits).collect(),
            waits: times.map(|time| (time / body.period) as u64 + 3).collect(),
        };
        values.keep_to_assumptions(&constants, &free.iter().copied().zip(0..).collect());
        values
    }

    fn keep_to_assumptions(&mut self, constants: &Constants, places: &FxHashMap<VarId, usize>) {
        let place_of = |mut value: &Expr| {
            while let ExprKind::Convert(_, inner) = &value.kind {
                value = inner;
            }
            places.get(&value.as_variable()?).copied()
        };
        for statement in &constants.body.assumptions {
            let StatementKind::Assume(assumed) = &statement.kind else { continue };
            for (condition, holds) in assumed.conjuncts(true) {
                let ExprKind::Compare(op, left, right) = &condition.kind else {
                    let domain = condition.as_variable().and_then(|id| Some(&mut self.domains[*places.get(&id)?]));
                    domain.into_iter().for_each(|domain| (domain.low, domain.high) = (holds.into(), holds.into()));
                    continue;
                };
                let (signs, is_strict) = op.signs(holds);
                for (own, other, turn) in [(left, right, 1.0), (right, left, -1.0)] {
                    if let (Some(at), Some(number)) = (place_of(own), constants.of(other)) {
                        signs
                            .iter()
                            .for_each(|&sign| self.domains[at].limit(number, f64::from(sign) * turn, is_strict));
                    }
                }
            }
        }
    }

    pub fn is_a_switch(&self, at: usize) -> bool {
        self.domains[at].ty == Type::Bool
    }

    /// On or off, unless it is assumed not to be.
    pub fn switch(&self, at: usize, is_on: bool) -> Bits {
        self.domains[at].bits(is_on.into())
    }

    pub fn can_be_swept(&self, at: usize) -> bool {
        let domain = &self.domains[at];
        (domain.ty.is_integer() || domain.ty.is_real()) && domain.named.is_empty() && !domain.is_vast()
    }

    /// So far from its lowest value to the one past its highest.
    pub fn share_of_the_range(&self, at: usize, share: f64) -> Bits {
        let domain = &self.domains[at];
        domain.bits(domain.low + (domain.high + domain.least_step() - domain.low) * share)
    }

    /// Those to try in place of any other, the plainest first.
    pub fn boundaries(&self, at: usize) -> IndexSet<Bits> {
        let domain = &self.domains[at];
        if domain.ty.is_string() || !domain.named.is_empty() {
            return domain.named.iter().take(4).copied().collect();
        }
        let outermost =
            [f64::max, f64::min].into_iter().filter_map(|pick| domain.thresholds.iter().copied().reduce(pick));
        let ends = [domain.high, domain.low].into_iter().filter(|_| !domain.is_vast());
        [0.0].into_iter().chain(outermost).chain(ends).map(|number| domain.bits(number)).collect()
    }

    pub fn draw(&self, at: usize, random: &mut Rng) -> Bits {
        let domain = &self.domains[at];
        if let Some(&bits) = random.choice(if domain.ty.is_string() { &self.texts } else { &domain.named }) {
            return bits;
        }
        let sign = if random.u8(..3) == 0 { -1.0 } else { 1.0 };
        let own = random.choice(&domain.thresholds).copied();
        let known = own.or_else(|| random.choice(&self.numbers).copied()).unwrap_or(0.0);
        domain.bits(match random.u8(..16) {
            _ if domain.ty.is_string() => 0.0,
            _ if domain.ty == Type::Bool => random.bool().into(),
            0..5 if !domain.is_vast() || random.u8(..5) == 0 => f64::MAX * sign,
            0..9 => known,
            9 | 10 => domain.beside(known, if random.bool() { 1.0 } else { -1.0 }),
            11 => domain.unit * sign * f64::from(random.u8(..2)),
            12 => random.choice(&self.numbers).copied().unwrap_or(0.0) * sign,
            13 => sign * domain.unit * (1u64 << random.u32(..24)) as f64,
            _ => domain.tidied(known + (random.choice(&domain.thresholds).unwrap_or(&0.0) - known) * random.f64()),
        })
    }

    /// A value near this one.
    pub fn nudge(&self, at: usize, bits: Bits, random: &mut Rng) -> Bits {
        let domain = &self.domains[at];
        if domain.ty.is_string() || domain.ty == Type::Bool || !domain.named.is_empty() {
            return self.draw(at, random);
        }
        let number = domain.ty.approximate(bits);
        let step = (number.abs().max(16.0 * domain.unit) / (1u64 << random.u32(..12)) as f64).max(domain.least_step());
        domain.bits(domain.tidied(if random.bool() { number + step } else { number - step }))
    }

    /// The nearest value to a number.
    pub fn near(&self, at: usize, number: f64, random: &mut Rng) -> Bits {
        let domain = &self.domains[at];
        if domain.ty.is_string() || !domain.named.is_empty() { self.draw(at, random) } else { domain.bits(number) }
    }
}
