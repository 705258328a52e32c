//! Random kernels give, optimised and on each device, what the interpreter gets from them unoptimised.
//! `PLANISH_SEEDS=A..B` chooses them.

use std::cell::RefCell;

use fastrand::Rng;
use planish_gpu::prelude::*;

use crate::devices_for;

type Helper = Function<(Val<u32>, Val<u32>), Val<u32>>;

/// What a statement may use where it stands.
#[derive(Clone)]
struct Place {
    values: Vec<Val<u32>>,
    labels: Vec<Label>,
    is_in_loop: bool,
    depth: u32,
}

struct Generator {
    rng: RefCell<Rng>,
    input: In<u32>,
    variables: [Var<u32>; 3],
    array: Local<u32>,
    helper: Option<Helper>,
}

impl Generator {
    fn below(&self, end: usize) -> usize {
        self.rng.borrow_mut().usize(..end)
    }

    fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn number(&self, place: &Place, depth: u32) -> Val<u32> {
        let next = || self.number(place, depth + 1);
        let signed = || next().cast::<i32>();
        match self.below(if depth < 2 { 26 } else { 4 }) {
            0 => val(self.pick(&[0, 1, 2, 3, 7, 31, 32, 255, 1 << 31, u32::MAX])),
            1 => self.pick(&self.variables).get(),
            2 | 3 => self.pick(&place.values),
            4 => next() + next(),
            5 => next() - next(),
            6 => next() * next(),
            7 => next() / next(),
            8 => next() % next(),
            9 => next() & next(),
            10 => next() ^ next(),
            11 => next() << next(),
            12 => next() >> next(),
            13 => next().min(next()),
            14 => (signed() / signed()).cast(),
            15 => (signed() % signed()).max(signed() >> next()).cast(),
            16 => self.condition(place, depth + 1).select(next(), next()),
            17 => if_else(self.condition(place, depth + 1), next, next),
            18 => self.input.get_or(next(), next()),
            19 => self.input.at_clamped(next()),
            20 => self.array.at(next() % 4),
            21 => ((next().cast::<u64>() * next().cast::<u64>()) >> next()).cast(),
            22 => next().leading_zeros() + next().rotate_left(next()),
            23 => (vec2(next(), next()) / next()).sum(),
            24 => next().saturating_sub(next()).div_ceil(3),
            _ => self.helper.map_or_else(next, |helper| helper.call((next(), next()))),
        }
    }

    fn condition(&self, place: &Place, depth: u32) -> Val<bool> {
        let next = || self.number(place, depth + 1);
        match self.below(6) {
            0 => next().lt(next()),
            1 => next().lt(next().min(self.input.len())),
            2 => next().cast::<i32>().ge(next().cast::<i32>()),
            3 => (next() & 1).eq(0),
            4 => next().ne(next()) & next().le(next()),
            _ => !next().gt(next()) | next().eq(next()),
        }
    }

    fn statements(&self, outer: &Place) {
        let mut place = Place { depth: outer.depth + 1, ..outer.clone() };
        for _ in 0..1 + self.below(4) {
            let value = self.number(&place, 1);
            place.values.push(value);
            self.statement(&place);
        }
    }

    fn statement(&self, place: &Place) {
        let (number, condition, inner) =
            (|| self.number(place, 0), || self.condition(place, 0), || self.statements(place));
        let iteration = |counter| {
            self.statements(&Place {
                values: [&place.values[..], &[counter]].concat(),
                is_in_loop: true,
                ..place.clone()
            });
        };
        match self.below(if place.depth < 3 { 14 } else { 7 }) {
            0 => self.array.set(number() & 3, number()),
            1 if place.is_in_loop => if_(condition(), break_),
            2 if place.is_in_loop => if_(condition(), continue_),
            3 if !place.labels.is_empty() => if_(condition(), || self.pick(&place.labels).exit()),
            4 if self.helper.is_none() => if_(condition(), || return_(number())),
            1..=6 => self.pick(&self.variables).set(number() + self.pick(&self.variables)),
            7 => if_(condition(), inner),
            8 => if_else(condition(), inner, inner),
            9 => match_(number() % 5).case([0, 3], inner).case([1], inner).default(inner),
            10 => for_(..self.pick(&[2, 3, 5]), iteration),
            11 => for_step(number() % 4..number() % 7, self.pick(&[1, 2]), iteration),
            12 => {
                let mut fuel = var(number() % 5);
                while_(
                    move || fuel.get().gt(0),
                    move || {
                        fuel -= 1;
                        iteration(fuel.get());
                    },
                );
            }
            _ => block(|label| {
                self.statements(&Place { labels: [&place.labels[..], &[label]].concat(), ..place.clone() })
            }),
        }
    }
}

/// Records some statements, and gives a digest of all that they leave.
fn body(seed: u64, input: In<u32>, a: Val<u32>, b: Val<u32>, helper: Option<Helper>) -> Val<u32> {
    let (rng, variables) = (Rng::with_seed(seed).into(), [var(a), var(b), var(0)]);
    let generator = Generator { rng, input, variables, array: Local::new(4), helper };
    generator.statements(&Place { values: vec![a, b], labels: Vec::new(), is_in_loop: false, depth: 0 });
    let state = variables.map(Var::get).into_iter().chain((0..4).map(|i| generator.array.at(i)));
    state.fold(val(0), |digest, value| digest * 31 + value)
}

#[test]
fn random_kernels_agree() {
    let seeds = std::env::var("PLANISH_SEEDS").unwrap_or("0..24".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let inputs: Vec<u32> = (0..40u32).map(|i| if i < 20 { i / 2 } else { i.wrapping_mul(0x9e37_79b9) }).collect();
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let random = kernel("random", |input: In<u32>, output: InOut<u32>| {
            let helper = function("helper", |a: Val<u32>, b: Val<u32>| body(!seed, input, a, b, None));
            for_each(output.len(), |i| output.set(i, body(seed, input, i, input.at(i), Some(helper))));
        })
        .unwrap();
        let mut results = devices_for(&random).map(|device| {
            let (input, mut output) = (device.upload(&inputs).unwrap(), device.zeros(40).unwrap());
            let result = random.run(device, (&input, &mut output)).and_then(|()| output.download());
            (result.unwrap_or_else(|error| panic!("seed {seed} on {device}: {error}")), device)
        });
        let (expected, _) = results.next().unwrap();
        results.for_each(|(result, device)| assert_eq!(result, expected, "seed {seed} on {device}"));
    }
}
