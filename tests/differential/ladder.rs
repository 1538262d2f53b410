//! Random rungs, written twice over: as a PLCopen drawing, and as the Structured Text that it should mean.

use super::generate::{COILS, INPUTS, pick, preset};
use fastrand::Rng;

/// A change that must leave every verdict as it was.
#[derive(Clone, Copy, Debug)]
pub enum Disguise {
    None,
    AsText,
    /// Other names and ids, another order in the file, another place on the sheet, and a rung that does not matter.
    Shuffled(u64),
}

#[derive(Clone)]
enum Net {
    /// The variable, and an attribute such as `negated="true"`.
    Contact(&'static str, &'static str),
    Series(Vec<Net>),
    Parallel(Vec<Net>),
    /// Its number, its type, the pin that takes the power, its other inputs and its output.
    Block(u32, &'static str, &'static str, Vec<(&'static str, String)>, &'static str),
}

#[derive(Clone)]
pub struct Rung {
    net: Net,
    coils: Vec<(&'static str, &'static str)>,
}

const CONTACTS: [&str; 8] =
    ["", "", "", "", r#"negated="true""#, r#"negated="true""#, r#"edge="rising""#, r#"edge="falling""#];
const STORES: [&str; 8] =
    ["", "", "", "", r#"negated="true""#, r#"storage="set""#, r#"storage="reset""#, r#"edge="rising""#];

pub fn rungs(random: &mut Rng) -> Vec<Rung> {
    let (mut blocks, count) = (0, random.u8(2..6));
    let rung = |_| {
        let first = random.usize(..COILS.len());
        let coils = (0..1 + usize::from(random.u8(..5) == 0))
            .map(|at| (COILS[(first + at) % COILS.len()], pick(random, &STORES)))
            .collect();
        Rung { net: Net::Series(vec![net(random, 2, &mut blocks), net(random, 1, &mut blocks)]), coils }
    };
    (0..count).map(rung).collect()
}

fn net(random: &mut Rng, depth: u8, blocks: &mut u32) -> Net {
    let tag = if random.bool() { pick(random, &INPUTS) } else { pick(random, &COILS) };
    let mut parts = |random: &mut Rng| vec![net(random, depth - 1, blocks), net(random, depth - 1, blocks)];
    match random.u8(..if depth == 0 { 4 } else { 10 }) {
        4 => Net::Series(parts(random)),
        5..=7 => Net::Parallel(parts(random)),
        8 | 9 if *blocks < 2 => {
            *blocks += 1;
            let count = random.u8(1..4).to_string();
            match random.u8(..9) {
                0..=4 => Net::Block(
                    *blocks,
                    pick(random, &["TON", "TON", "TOF", "TP"]),
                    "IN",
                    vec![("PT", preset(random))],
                    "Q",
                ),
                5 if random.u8(..4) == 0 => {
                    Net::Block(*blocks, "CTD", "CD", vec![("LD", "v_counted".into()), ("PV", count)], "Q")
                }
                5 | 6 => Net::Block(*blocks, "CTU", "CU", vec![("R", "v_counted".into()), ("PV", count)], "Q"),
                7 => Net::Block(*blocks, "SR", "S1", vec![("R", tag.into())], "Q1"),
                _ => Net::Block(*blocks, "RS", "S", vec![("R1", tag.into())], "Q1"),
            }
        }
        _ => Net::Contact(tag, pick(random, &CONTACTS)),
    }
}

/// A counter is reset or loaded by its own output, which keeps its states few.
fn operand(text: &str, number: u32) -> String {
    text.replace("v_counted", &format!("v_block{number}.Q"))
}

#[derive(Default)]
struct Text {
    declarations: String,
    code: String,
    names: u32,
}

impl Text {
    fn declare(&mut self, kind: &str) -> String {
        self.names += 1;
        self.declarations +=
            &format!("{} v_own{} : {kind}; END_VAR\n", if kind == "BOOL" { "VAR_TEMP" } else { "VAR" }, self.names);
        format!("v_own{}", self.names)
    }

    fn modified(&mut self, value: &str, attribute: &str) -> String {
        let kind = match attribute {
            _ if attribute.contains("rising") => "R_TRIG",
            _ if attribute.contains("falling") => "F_TRIG",
            _ => return format!("{}{value}", if attribute.contains("negated") { "NOT " } else { "" }),
        };
        let edge = self.declare(kind);
        self.code += &format!("{edge}(CLK := {value});\n");
        format!("{edge}.Q")
    }

    fn power(&mut self, net: &Net, source: &str) -> String {
        let value = match net {
            Net::Contact(tag, attribute) => format!("{source} AND {}", self.modified(tag, attribute)),
            Net::Series(parts) => parts.iter().fold(source.to_owned(), |power, part| self.power(part, &power)),
            Net::Parallel(parts) => parts.iter().map(|part| self.power(part, source)).collect::<Vec<_>>().join(" OR "),
            Net::Block(number, kind, powered, others, output) => {
                let others: String =
                    others.iter().map(|(pin, value)| format!(", {pin} := {}", operand(value, *number))).collect();
                self.declarations += &format!("VAR v_block{number} : {kind}; END_VAR\n");
                self.code += &format!("v_block{number}({powered} := {source}{others});\n");
                format!("v_block{number}.{output}")
            }
        };
        let wire = self.declare("BOOL");
        self.code += &format!("{wire} := {value};\n");
        wire
    }
}

pub fn as_text(rungs: &[Rung]) -> String {
    let mut text = Text::default();
    for rung in rungs {
        let power = text.power(&rung.net, "TRUE");
        for (coil, attribute) in &rung.coils {
            let statement = match attribute.strip_prefix("storage=") {
                Some(storage) => format!("IF {power} THEN {coil} := {}; END_IF;\n", storage == "\"set\""),
                None => format!("{coil} := {};\n", text.modified(&power, attribute)),
            };
            text.code += &statement;
        }
    }
    let (inputs, coils) = (INPUTS.join(", "), COILS.join(", "));
    format!(
        "PROGRAM Main\nVAR_INPUT {inputs} : BOOL; END_VAR\nVAR_OUTPUT {coils} : BOOL; END_VAR\n{}{}END_PROGRAM\n",
        text.declarations, text.code
    )
}

struct Sheet {
    instances: String,
    elements: Vec<String>,
    /// Ids are spread out by this.
    stride: usize,
    left: usize,
    top: usize,
}

impl Sheet {
    fn add(&mut self, tag: &str, attributes: &str, inside: &str) -> usize {
        let (id, x, y) =
            ((self.elements.len() + 1) * self.stride % 1009, self.left + self.elements.len() * 30, self.top);
        self.elements
            .push(format!("<{tag} localId=\"{id}\" {attributes}><position x=\"{x}\" y=\"{y}\"/>{inside}</{tag}>\n"));
        id
    }

    /// Gives the connections that carry the power on.
    fn power(&mut self, net: &Net, source: &str) -> String {
        let (id, pin) = match net {
            Net::Contact(tag, attribute) => (
                self.add(
                    "contact",
                    attribute,
                    &format!("{}<connectionPointOut/><variable>{tag}</variable>", socket(source)),
                ),
                String::new(),
            ),
            Net::Series(parts) => return parts.iter().fold(source.to_owned(), |power, part| self.power(part, &power)),
            Net::Parallel(parts) => return parts.iter().map(|part| self.power(part, source)).collect(),
            Net::Block(number, kind, powered, others, output) => {
                let mut pins = format!("<variable formalParameter=\"{powered}\">{}</variable>", socket(source));
                for (pin, value) in others {
                    let id = self.add(
                        "inVariable",
                        "",
                        &format!("<connectionPointOut/><expression>{}</expression>", operand(value, *number)),
                    );
                    pins += &format!(
                        "<variable formalParameter=\"{pin}\">{}</variable>",
                        socket(&format!("<connection refLocalId=\"{id}\"/>"))
                    );
                }
                self.instances +=
                    &format!("<variable name=\"v_block{number}\"><type><derived name=\"{kind}\"/></type></variable>");
                let inside = format!(
                    "<inputVariables>{pins}</inputVariables><outputVariables><variable formalParameter=\"{output}\"/></outputVariables>"
                );
                (
                    self.add("block", &format!("typeName=\"{kind}\" instanceName=\"v_block{number}\""), &inside),
                    format!(" formalParameter=\"{output}\""),
                )
            }
        };
        format!("<connection refLocalId=\"{id}\"{pin}/>")
    }
}

fn socket(connections: &str) -> String {
    format!("<connectionPointIn>{connections}</connectionPointIn>")
}

pub fn as_xml(rungs: &[Rung], disguise: Disguise) -> String {
    let mut random = if let Disguise::Shuffled(seed) = disguise { Some(Rng::with_seed(seed)) } else { None };
    let mut any = |most| random.as_mut().map_or(1, |random| random.usize(1..most));
    let mut sheet =
        Sheet { instances: String::new(), elements: Vec::new(), stride: any(1000), left: any(500), top: any(500) };
    let mut rungs = rungs.to_vec();
    if let Disguise::Shuffled(_) = disguise {
        rungs.insert(
            any(rungs.len() + 1),
            Rung { net: Net::Contact("v_spare", CONTACTS[4]), coils: vec![("v_spare", "")] },
        );
    }
    for rung in &rungs {
        let rail = sheet.add("leftPowerRail", "", "<connectionPointOut/>");
        let power = sheet.power(&rung.net, &format!("<connection refLocalId=\"{rail}\"/>"));
        for (coil, attribute) in &rung.coils {
            sheet.add(
                "coil",
                attribute,
                &format!("{}<connectionPointOut/><variable>{coil}</variable>", socket(&power)),
            );
            sheet.top += 40 + any(100);
        }
    }
    random.iter_mut().for_each(|random| random.shuffle(&mut sheet.elements));
    let declared = |names: &[&str]| {
        names
            .iter()
            .map(|name| format!("<variable name=\"{name}\"><type><BOOL/></type></variable>"))
            .collect::<String>()
    };
    format!(
        "<project><types><pous><pou name=\"Main\" pouType=\"program\"><interface><inputVars>{}</inputVars><outputVars>{}</outputVars>\
         <localVars>{}{}</localVars></interface><body><LD>\n{}</LD></body></pou></pous></types></project>",
        declared(&INPUTS),
        declared(&COILS),
        declared(&["v_spare"]),
        sheet.instances,
        sheet.elements.concat()
    )
}
