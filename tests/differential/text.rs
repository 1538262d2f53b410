//! Random Structured Text with arithmetic, an array and loops. It may overflow, fault or hang.

use super::generate::{COILS, INPUTS, pick, preset};
use fastrand::Rng;

pub fn statements(random: &mut Rng) -> Vec<String> {
    (0..random.u8(2..7)).map(|_| statement(random, 2)).collect()
}

/// Every output is written at least once, or it would be taken for an input.
pub fn program(statements: &[String], has_bystander: bool) -> String {
    let bystander = if has_bystander { "v_spare := NOT v_spare AND v_a;\n" } else { "" };
    format!(
        "PROGRAM Main\nVAR_INPUT v_a, v_b : BOOL; v_n : SINT; END_VAR\nVAR_OUTPUT {} : BOOL; v_x : SINT; v_y : USINT := 2; END_VAR\n\
         VAR v_list : ARRAY[0..3] OF SINT := [1, 0, 2, 0]; v_timer : TON; v_spare : BOOL; END_VAR\nVAR_TEMP v_i, v_j, v_k : SINT; END_VAR\n\
         v_x := v_x; v_p := v_p; v_q := v_q; v_r := v_r; v_s := v_s;\n{bystander}{}\nEND_PROGRAM\n",
        COILS.join(", "),
        statements.join("\n")
    )
}

fn number(random: &mut Rng, depth: u8) -> String {
    match random.u8(..if depth == 0 { 6 } else { 12 }) {
        0 | 1 => random.u8(..5).to_string(),
        2..=5 => {
            pick(random, &["v_n", "v_n", "v_x", "USINT_TO_SINT(v_y)", "v_i", "v_list[v_n]", "v_list[2]"]).to_owned()
        }
        6 => format!("{}({}, v_x)", pick(random, &["MIN", "MAX"]), number(random, 0)),
        7 => format!("SEL({}, v_n, {})", condition(random, 0), number(random, 0)),
        8 if random.bool() => format!("(v_x {} (v_n - {}))", pick(random, &["/", "MOD"]), random.i8(1..6)),
        _ => format!(
            "(v_{} {} {})",
            pick(random, &["x", "n"]),
            pick(random, &["+", "-", "*"]),
            number(random, depth - 1)
        ),
    }
}

fn condition(random: &mut Rng, depth: u8) -> String {
    match random.u8(..if depth == 0 { 4 } else { 8 }) {
        0 | 1 => pick(random, &INPUTS[..2]).to_owned(),
        2 | 3 => format!("{}{}", pick(random, &["", "NOT "]), pick(random, &COILS)),
        4 | 5 => format!(
            "{} {} {}",
            pick(random, &["v_x", "v_n", "v_list[1]"]),
            pick(random, &["=", "<>", "<", "<=", ">", ">="]),
            number(random, 1)
        ),
        _ => format!(
            "({}) {} ({})",
            condition(random, depth - 1),
            pick(random, &["AND", "OR", "XOR"]),
            condition(random, depth - 1)
        ),
    }
}

fn statement(random: &mut Rng, depth: u8) -> String {
    let (test, value, coil) = (condition(random, 2), number(random, 2), pick(random, &COILS));
    let (counter, kind) = (["v_i", "v_j", "v_k"][usize::from(depth)], random.u8(..if depth == 0 { 10 } else { 17 }));
    let [first, second] = [(); 2].map(|()| if kind < 10 { String::new() } else { statement(random, depth - 1) });
    match kind {
        0..=3 => format!("{coil} := {test};"),
        4 | 5 => format!("v_x := {value} MOD {};", random.u8(2..7)),
        6 => format!("v_x := {value};"),
        7 => format!("v_y := (v_y + {}) MOD {};", random.u8(1..3), [4, 7, 90][random.usize(..3)]),
        8 => format!("v_list[{}] := {value} MOD 2;", pick(random, &["v_n", "v_n", "1", "v_x"])),
        9 => format!("v_timer(IN := {test}, PT := {}); {coil} := v_timer.Q;", preset(random)),
        10 | 11 => format!("IF {test} THEN {first} ELSIF {} THEN {second} END_IF;", condition(random, 1)),
        12 => format!(
            "CASE v_{} OF 0: {first} 1, 3..4: {second} ELSE {coil} := TRUE; END_CASE;",
            pick(random, &["x", "n"])
        ),
        13 => format!(
            "FOR {counter} := 0 TO {} DO {first} IF {test} THEN EXIT; END_IF; END_FOR;",
            pick(random, &["2", "v_n"])
        ),
        14 => format!(
            "{counter} := v_n; WHILE {counter} <> {} DO {counter} := {counter} + {}; {first} END_WHILE;",
            random.u8(3..8),
            random.u8(1..3)
        ),
        15 => format!(
            "{counter} := 0; REPEAT {first} {counter} := {counter} + 1; UNTIL {counter} > v_n OR ({test}) END_REPEAT;"
        ),
        _ => format!("IF {test} THEN {first} RETURN; END_IF;"),
    }
}
