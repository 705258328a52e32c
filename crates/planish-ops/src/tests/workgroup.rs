use crate::prelude::*;

use super::harness::*;

/// `x -> a * x + b`. To compose these is associative, and the order matters.
pub type Affine = (u32, u32);

pub fn compose() -> impl Operator<Affine> {
    operator(
        || val((1u32, 0u32)),
        |first: Val<Affine>, second| {
            let ((a, b), (c, d)) = (first.fields(), second.fields());
            val((a * c, b * c + d))
        },
    )
}

pub fn compose_on_host((a, b): Affine, (c, d): Affine) -> Affine {
    (a.wrapping_mul(c), b.wrapping_mul(c).wrapping_add(d))
}

/// The factors are odd, so no map forgets those before it.
pub fn random_affines(len: u32) -> Vec<Affine> {
    random_u32s(1, len).into_iter().map(|a| a | 1).zip(random_u32s(2, len)).collect()
}

#[test]
fn any_size_of_workgroup_folds_in_order_in_a_loop() -> Result<()> {
    const ROUNDS: u32 = 3;
    on_every_rig(|rig| {
        let sizes: &[u32] = if rig.is_interpreter() { &[1, 2, 17, 18, 100, 289, 290] } else { &[100] };
        for &size in sizes {
            let fold = kernel("fold", |input: In<Affine>, output: InOut<[Affine; 4]>| {
                for_each_group(2, size, |group, lane| {
                    for_(0..ROUNDS, |round| {
                        let i = (group * ROUNDS + round) * size + lane;
                        let (op, x) = (compose(), input.at(i));
                        let (exclusive, inclusive) =
                            (workgroup::exclusive_scan(op, x), workgroup::inclusive_scan(op, x));
                        output.set(i, [exclusive, inclusive, workgroup::reduce(op, x), workgroup::broadcast(x)]);
                    });
                });
            })?;
            let input = random_affines(2 * ROUNDS * size);
            let mut output = rig.device.scratch(2 * ROUNDS * size)?;
            fold.run(&rig.device, (&rig.device.upload(&input)?, &mut output))?;

            let total = |maps: &[Affine]| maps.iter().copied().fold((1, 0), compose_on_host);
            let expected = input.chunks(size as usize).flat_map(|maps| {
                (0..maps.len()).map(move |i| [total(&maps[..i]), total(&maps[..=i]), total(maps), maps[0]])
            });
            assert_same(&output.download()?, &expected.collect::<Vec<_>>());
        }
        Ok(())
    })
}
