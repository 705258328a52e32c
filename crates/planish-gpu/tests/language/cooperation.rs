use planish_gpu::prelude::*;

use crate::{devices_for, interpreter, upto};

/// Runs `function` in three workgroups of `size`, and gives each device's results by workgroup and lane.
fn in_groups<O: Data>(size: u32, function: impl FnOnce(Val<u32>, Val<u32>) -> Val<O>, check: impl Fn(&Device, Vec<O>)) {
    let groups = kernel("groups", |out: InOut<O>| {
        for_each_group(out.len() / size, size, |group, lane| out.set(group * size + lane, function(group, lane)));
    })
    .unwrap();
    for device in
        &devices_for(&groups).cloned().chain([interpreter(4, true), interpreter(64, true)]).collect::<Vec<_>>()
    {
        let mut out = device.zeros(3 * size).unwrap();
        groups.run(device, &mut out).unwrap_or_else(|error| panic!("{}: {error}", device.info()));
        check(device, out.download().unwrap());
    }
}

fn groups_agree<O: Data + PartialEq + std::fmt::Debug>(
    size: u32,
    function: impl FnOnce(Val<u32>, Val<u32>) -> Val<O>,
    reference: impl Fn(u32, u32) -> O,
) {
    let expected: Vec<O> = (0..3 * size).map(|index| reference(index / size, index % size)).collect();
    in_groups(size, function, |device, results| assert_eq!(results, expected, "on {}", device.info()));
}

#[test]
fn workgroups_share_arrays() {
    groups_agree(
        48,
        |group, lane| {
            let shared = Shared::<(u32, bool)>::uninit(workgroup_size());
            shared.set(lane, (group * 1000 + lane, lane.lt(5)));
            barrier();
            shared.at(47 - lane)
        },
        |group, lane| (group * 1000 + 47 - lane, 47 - lane < 5),
    );
}

#[test]
fn a_shared_array_is_zero_each_time_that_it_is_made() {
    groups_agree(
        16,
        |group, lane| {
            let mut sum = var(0);
            for_(..group + 1, |_| {
                let counts = Shared::<u32>::new(40);
                counts.atomic_add(lane % 2 * 39, 1);
                barrier();
                sum += counts.at(0) + counts.at(20) + counts.at(39);
            });
            sum.get()
        },
        |group, _| 16 * (group + 1),
    );
}

#[test]
fn a_loop_with_barriers_may_follow_what_one_lane_decides() {
    groups_agree(
        32,
        |group, lane| {
            let (goes_on, mut rounds) = (Shared::<bool>::uninit(1), var(0u32));
            let wait = function("wait", barrier);
            loop_(|| {
                if_(lane.eq(7), || goes_on.set(0, rounds.get().lt(group + lane)));
                if_(!goes_on.uniform_at(0), break_);
                wait.call(());
                rounds += 1;
            });
            rounds.get()
        },
        |group, _| group + 7,
    );
}

#[test]
fn a_buffer_barrier_passes_on_writes() {
    let reverse = kernel("reverse", |x: InOut<u32>| {
        for_each_group(1, 32, |_, lane| {
            x.set(lane, lane * 2);
            buffer_barrier();
            let other = x.at(31 - lane);
            buffer_barrier();
            x.set(lane, other);
        });
    })
    .unwrap();
    for device in devices_for(&reverse) {
        let mut x = device.zeros(32).unwrap();
        reverse.run(device, &mut x).unwrap();
        assert!(x.download().unwrap().into_iter().eq((0..32).rev().map(|it| it * 2)), "on {}", device.info());
    }
}

#[test]
fn atomics() {
    let update = kernel("update", |unsigned: InOut<u32>, signed: InOut<i32>, tickets: InOut<u32>| {
        for_each(tickets.len(), |i| {
            tickets.atomic_store(unsigned.atomic_add(0, 1), 5);
            unsigned.atomic_sub(1, i);
            unsigned.atomic_min(2, i + 3);
            unsigned.atomic_max(3, i << 23);
            unsigned.atomic_and(4, !(1 << (i % 8)));
            unsigned.atomic_or(5, 1 << (i % 8));
            unsigned.atomic_xor(6, i * i);
            unsigned.atomic_add(8, unsigned.atomic_swap(7, 2));
            signed.atomic_min(0, 100 - i.cast::<i32>());
            signed.atomic_max(1, 100 - i.cast::<i32>());
            // A float's sum, as users must write it.
            loop_(|| {
                let seen = unsigned.atomic_load(9);
                let sum = (Val::<f32>::from_bits(seen) + 0.5).to_bits();
                if_(unsigned.atomic_compare_exchange(9, seen, sum).eq(seen), break_);
            });
        });
    })
    .unwrap();
    let (sum, squares) = ((0..300).sum::<u32>(), (0..300).fold(0, |all, i| all ^ (i * i)));
    for device in devices_for(&update) {
        let mut unsigned = device.upload(&[0, 0, 99, 0, !0, 0, 0, 1, 0, 0]).unwrap();
        let (mut signed, mut tickets) = (device.zeros(2).unwrap(), device.zeros(300).unwrap());
        update.run(device, (&mut unsigned, &mut signed, &mut tickets)).unwrap();
        let expected = [300, sum.wrapping_neg(), 3, 299 << 23, !0xff, 0xff, squares, 2, 599, 150f32.to_bits()];
        assert_eq!(unsigned.download().unwrap(), expected, "on {}", device.info());
        assert_eq!((signed.download().unwrap(), tickets.download().unwrap()), (vec![-199, 100], vec![5; 300]));
    }
}

/// Calls `check` with each invocation's results, its lane in its subgroup, and the lanes of that in the workgroup.
fn in_subgroups<O: Data>(function: impl FnOnce(Val<u32>) -> Val<O>, check: impl Fn(O, usize, &[u32])) {
    let identify =
        |_, lane| val((function(lane), subgroup::index(), subgroup::lane(), subgroup::size(), subgroup::count()));
    in_groups(64, identify, |_, results| {
        for group in results.chunks(64) {
            for &(result, index, lane, size, count) in group {
                let mut members: Vec<u32> = upto(64).into_iter().filter(|&it| group[it as usize].1 == index).collect();
                members.sort_by_key(|&it| group[it as usize].2);
                assert_eq!((members.len() as u32, size * count), (size, 64));
                check(result, lane as usize, &members);
            }
        }
    });
}

#[test]
fn subgroup_arithmetic() {
    use subgroup::*;
    in_subgroups(
        |n| {
            let (signed, float, odd) = (20 - n.cast::<i32>(), n.cast::<f32>(), n * 2 + 1);
            let unsigned = val::<[u32; 11]>([
                sum(n),
                inclusive_sum(n),
                exclusive_sum(n),
                product(odd),
                inclusive_product(odd),
                exclusive_product(odd),
                min(n),
                max(n),
                and(n),
                or(n),
                xor(n * n),
            ]);
            val((unsigned, vec2(min(signed), max(signed)), vec3(sum(float), min(float), max(float))))
        },
        |(unsigned, signed, floats), lane, all| {
            let sum = |lanes: &[u32]| lanes.iter().sum::<u32>();
            let product = |lanes: &[u32]| lanes.iter().fold(1u32, |product, n| product.wrapping_mul(n * 2 + 1));
            let fold = |start, f: fn(u32, u32) -> u32| all.iter().copied().fold(start, f);
            let (min, max, before, through) = (fold(!0, u32::min), fold(0, u32::max), &all[..lane], &all[..=lane]);
            let bits = [fold(!0, |a, b| a & b), fold(0, |a, b| a | b), fold(0, |a, b| a ^ (b * b))];
            let totals =
                [sum(all), sum(through), sum(before), product(all), product(through), product(before), min, max];
            assert_eq!(unsigned[..], [&totals[..], &bits].concat());
            assert_eq!(
                (signed.0, floats.0),
                ([20 - max as i32, 20 - min as i32], [sum(all), min, max].map(|it| it as f32))
            );
        },
    );
}

#[test]
fn subgroup_votes() {
    in_subgroups(
        |n| {
            let is_chosen_among_odd = if_else((n % 2).eq(1), subgroup::elect, || val(false));
            let votes = (subgroup::all(n.lt(50)), subgroup::any(n.eq(9)), subgroup::elect(), is_chosen_among_odd);
            val((val(votes), subgroup::ballot((n % 3).eq(0))))
        },
        |(votes, ballot), lane, all| {
            let first_odd = all.iter().position(|n| n % 2 == 1);
            assert_eq!(votes, (all.iter().all(|&n| n < 50), all.contains(&9), lane == 0, Some(lane) == first_odd));
            let bits = all.iter().rev().fold(0, |bits, n| bits << 1 | u64::from(n % 3 == 0));
            assert_eq!(ballot.0, [bits as u32, (bits >> 32) as u32, 0, 0]);
        },
    );
}

#[test]
fn subgroups_exchange_any_type() {
    type Mixed = (i32, bool, f32, u64);
    let mixed = |n: u32| -> Mixed { (-(n as i32), n.is_multiple_of(3), n as f32, u64::from(n) << 30) };
    in_subgroups(
        |n| {
            let own: Val<Mixed> = val((-n.cast::<i32>(), (n % 3).eq(0), n.cast::<f32>(), n.cast::<u64>() << 30));
            let (lane, last) = (subgroup::lane(), subgroup::size() - 1);
            let before = lane.gt(0).select(subgroup::shuffle_up(own, 1), own);
            let after = lane.lt(last).select(subgroup::shuffle_down(own, 1), own);
            val::<[Mixed; 5]>([
                subgroup::first(own),
                subgroup::shuffle(own, last - lane),
                subgroup::shuffle_xor(own, 2),
                before,
                after,
            ])
        },
        |results, lane, all| {
            let last = all.len() - 1;
            assert_eq!(
                results,
                [0, last - lane, lane ^ 2, lane.max(1) - 1, last.min(lane + 1)].map(|it| mixed(all[it]))
            );
        },
    );
}
