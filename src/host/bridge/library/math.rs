//! `math.random` from the mod's seeded stream, and the functions whose last digits would differ between C libraries.
//! These are correctly rounded, and so the same on every system.

use crate::host::bridge::{Native, Reply, SandboxState, Stack};

pub const MATH: &[(&str, Native)] = &[
    ("random", random),
    ("randomseed", randomseed),
    ("log", log),
    ("log10", |stack, _| unary(stack, pxfm::f_log10)),
    ("exp", |stack, _| unary(stack, pxfm::f_exp)),
    ("pow", |stack, _| binary(stack, pxfm::f_pow)),
    ("sin", |stack, _| unary(stack, pxfm::f_sin)),
    ("cos", |stack, _| unary(stack, pxfm::f_cos)),
    ("tan", |stack, _| unary(stack, pxfm::f_tan)),
    ("asin", |stack, _| unary(stack, pxfm::f_asin)),
    ("acos", |stack, _| unary(stack, pxfm::f_acos)),
    ("atan", |stack, _| unary(stack, pxfm::f_atan)),
    ("atan2", |stack, _| binary(stack, pxfm::f_atan2)),
    ("sinh", |stack, _| unary(stack, pxfm::f_sinh)),
    ("cosh", |stack, _| unary(stack, pxfm::f_cosh)),
    ("tanh", |stack, _| unary(stack, pxfm::f_tanh)),
];

fn unary(stack: &Stack, function: fn(f64) -> f64) -> Reply {
    stack.push_number(function(stack.number(0)?));
    Ok(1)
}

fn binary(stack: &Stack, function: fn(f64, f64) -> f64) -> Reply {
    stack.push_number(function(stack.number(0)?, stack.number(1)?));
    Ok(1)
}

/// With a base, it multiplies by `1 / log2(base)` as the game's LuaJIT does. LuaJIT's Windows build computes it differently.
fn log(stack: &mut Stack, _: &SandboxState) -> Reply {
    if stack.len() < 2 {
        return unary(stack, pxfm::f_log);
    }
    binary(stack, |number, base| {
        pxfm::f_log2(number) * if base == 2.0 { 1.0 } else { 1.0 / pxfm::f_log2(base) }
    })
}

/// As in LuaJIT, the bounds are neither rounded nor checked.
fn random(stack: &mut Stack, state: &SandboxState) -> Reply {
    let unit = state.random.borrow_mut().unit();
    stack.push_number(match stack.len() {
        0 => unit,
        1 => (unit * stack.number(0)?).floor() + 1.0,
        _ => (unit * (stack.number(1)? - stack.number(0)? + 1.0)).floor() + stack.number(0)?,
    });
    Ok(1)
}

fn randomseed(stack: &mut Stack, state: &SandboxState) -> Reply {
    state.reseed(if stack.len() == 0 { 0 } else { stack.number(0)?.to_bits() });
    Ok(0)
}
