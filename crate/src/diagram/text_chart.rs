//! A drawing for a chart that was written as text. A way back to an earlier step is drawn as a jump.

use crate::source::Span;
use crate::syntax::ast::Name;
use crate::syntax::drawing::{Drawing, Element, Kind, Language, Port};
use crate::syntax::project::{Association, Chart, Step, Transition};
use rustc_hash::FxHashMap;

struct Drawer<'a> {
    text: &'a str,
    drawing: Drawing,
    /// The element of each step that is drawn, by its name.
    drawn: FxHashMap<String, usize>,
}

pub fn drawing(chart: &Chart, text: &str) -> Drawing {
    let mut drawer = Drawer {
        text,
        drawing: Drawing { language: Language::Chart, ..Drawing::default() },
        drawn: FxHashMap::default(),
    };
    let steps: FxHashMap<String, &Step> = chart.steps.iter().map(|step| (step.name.key(), step)).collect();
    let mut leaving = FxHashMap::<String, Vec<usize>>::default();
    chart
        .transitions
        .iter()
        .enumerate()
        .for_each(|(at, it)| it.from.iter().for_each(|from| leaving.entry(from.key()).or_default().push(at)));
    let mut is_drawn = vec![false; chart.transitions.len()];
    let mut pending: Vec<usize> = Vec::new();
    for start in chart.steps.iter().filter(|step| step.initial).chain(&chart.steps) {
        if !drawer.drawn.contains_key(&start.name.key()) {
            drawer.step(start, &[]);
            pending.extend(leaving.get(&start.name.key()).into_iter().flatten().rev());
        }
        while let Some(at) = pending.pop() {
            let transition: &Transition = &chart.transitions[at];
            let Some(exit) = (!is_drawn[at]).then(|| drawer.transition(transition)).flatten() else { continue };
            is_drawn[at] = true;
            let first = pending.len();
            for target in &transition.to {
                match steps.get(&target.key()).filter(|_| !drawer.drawn.contains_key(&target.key())) {
                    Some(step) => {
                        drawer.step(step, &[exit]);
                        pending.extend(leaving.get(&target.key()).into_iter().flatten());
                    }
                    None => _ = drawer.add(Kind::JumpStep, target.clone(), &[exit]),
                }
            }
            pending[first..].reverse();
        }
    }
    drawer.drawing
}

impl Drawer<'_> {
    fn quoted(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    fn add(&mut self, kind: Kind, label: Name, sources: &[usize]) -> usize {
        let element = Element::new(kind, label.clone(), label.span);
        self.drawing.elements.push(Element {
            inputs: vec![Port::default().fed_by(sources)],
            outputs: vec![Port::default()],
            ..element
        });
        self.drawing.elements.len() - 1
    }

    fn step(&mut self, step: &Step, sources: &[usize]) {
        let index = self.add(Kind::Step(Box::new(step.clone())), step.name.clone(), sources);
        self.drawn.insert(step.name.key(), index);
        let line = |it: &Association| {
            let duration = it.duration.as_ref().map_or(String::new(), |time| format!(" {}", self.quoted(time.span)));
            format!(
                "{}{duration} {}",
                it.qualifier.as_ref().map_or("N", |name| &name.text),
                self.quoted(it.action.span)
            )
        };
        if let Some(first) = step.actions.first() {
            let lines: Vec<String> = step.actions.iter().map(line).collect();
            self.add(Kind::Actions(step.actions.clone()), Name::new(lines.join("\n"), first.action.span), &[index]);
        }
    }

    /// Gives the element that its steps hang from. None while one of the steps that it leaves is not drawn yet.
    fn transition(&mut self, transition: &Transition) -> Option<usize> {
        let mut sources: Vec<usize> =
            transition.from.iter().map(|from| self.drawn.get(&from.key()).copied()).collect::<Option<_>>()?;
        let bar = || Name::new("", Span { end: transition.span.start, ..transition.span });
        if sources.len() > 1 {
            sources = vec![self.add(Kind::Simultaneous, bar(), &sources)];
        }
        let label = Name::new(self.quoted(transition.condition.span), transition.span);
        let own = self.add(Kind::Transition { condition: None, negated: false, priority: None }, label, &sources);
        Some(if transition.to.len() > 1 { self.add(Kind::Simultaneous, bar(), &[own]) } else { own })
    }
}
