use planish_gpu::Arguments;
use planish_gpu::prelude::*;

use crate::{DEVICES, agrees, devices_for, upto};

#[test]
fn local_arrays_and_tables() {
    agrees(
        &upto(8),
        |n| {
            let (squares, counts) = (Table::of((0..8).map(|i| (i * i, i as f32))), Local::<u32>::new(4));
            for_(..n, |i| counts.set(i % 4, counts.at(i % 4) + squares.at(i).fields().0));
            val((counts.at(n % 4), Local::of([n, n * 2, val(5)]).at(n % 3), squares.len()))
        },
        |n| ((0..n).filter(|i| i % 4 == n % 4).map(|i| i * i).sum(), [n, n * 2, 5][n as usize % 3], 8),
    );
}

#[test]
fn a_variable_in_a_loop_starts_afresh() {
    agrees(
        &upto(4),
        |n| {
            let mut sum = var(0);
            for_(..n + 2, |i| {
                let seen = Local::<u32>::new(2);
                sum += seen.at(0) + seen.at(1) + 1;
                seen.set(i % 2, 100);
            });
            sum.get()
        },
        |n| n + 2,
    );
}

#[test]
fn reads_that_expect_to_miss() {
    agrees(
        &[0, 2, 3, u32::MAX],
        |i| {
            let table = Table::of([10u32, 11, 12]);
            val((table.get_or(i, 99), table.at_clamped(i), table.get_or(3, 98), table.is_empty()))
        },
        |i| (if i < 3 { 10 + i } else { 99 }, 10 + i.min(2), 98, false),
    );
}

#[test]
fn out_of_bounds_reads_give_zero_and_writes_are_dropped() {
    let stray = kernel("stray", |far: Val<u32>, x: In<u32>, y: InOut<u32>| {
        for_each_group(1, 1, |_, _| {
            let (local, shared) = (Local::of([5u32, 5]), Shared::<u32>::new(2));
            local.set(far, 7);
            shared.set(far, 7);
            y.set(far, 7);
            let old = y.atomic_add(far, 7) + shared.atomic_add(far, 7);
            y.set(0, x.at(far) + local.at(far) + shared.at(far) + old + 1);
            y.set(1, local.at(0) + local.at(1) + shared.at(0) + shared.at(1));
        });
    })
    .unwrap();
    for (device, far) in devices_for(&stray).skip(1).flat_map(|device| [(device, 3), (device, u32::MAX)]) {
        // What lies past a truncated buffer is out of bounds too.
        let (mut x, mut y) = (device.upload(&[4; 8]).unwrap(), device.upload(&[4; 3]).unwrap());
        x.truncate(3);
        stray.run(device, (far, &x, &mut y)).unwrap();
        assert_eq!(y.download().unwrap(), [1, 10, 4], "on {}", device.info());
    }
}

#[test]
fn the_interpreter_names_the_line_that_is_out_of_bounds() {
    let (device, mut line) = (&DEVICES[0], 0);
    let shift = kernel("shift", |x: In<u32>, y: InOut<u32>| {
        line = line!() + 1;
        for_each(y.len(), |i| y.set(i, x.at(i + 1)));
    });
    let (x, mut y) = (device.upload(&[1, 2]).unwrap(), device.zeros(2).unwrap());
    let report = shift.unwrap().run(device, (&x, &mut y)).unwrap_err().to_string();
    assert!(report.contains(&format!("memory.rs:{line}")) && report.contains("out of bounds"), "{report}");
}

/// The number of comparisons of order that are left in a kernel.
fn comparisons<P>(kernel: planish_gpu::Result<Kernel<P>>) -> usize {
    let kernel = kernel.unwrap();
    planish_testkit::validate(&kernel.to_spirv(Arguments::UniformBuffer).unwrap()).unwrap();
    let text = kernel.to_text();
    text.matches("LessThan").count() + text.matches("GreaterThan").count()
}

#[test]
fn checks_that_can_be_proved_are_removed() {
    let in_place = kernel("in_place", |y: InOut<f32>| for_each(y.len(), |i| y.set(i, y.at(i) * 2.0)));
    assert_eq!(comparisons(in_place), 1);
    let other_buffer = kernel("other", |x: In<f32>, y: InOut<f32>| for_each(y.len(), |i| y.set(i, x.at(i))));
    assert_eq!(comparisons(other_buffer), 2);
    let shorter = kernel("shorter", |x: In<f32>, y: InOut<f32>| for_each(x.len().min(y.len()), |i| y.set(i, x.at(i))));
    assert_eq!(comparisons(shorter), 1);
    let counted = kernel("counted", |y: InOut<f32>| for_(..y.len(), |i| y.set(i, y.at(i) + 1.0)));
    assert_eq!(comparisons(counted), 1);
    let lanes = kernel("lanes", |y: InOut<u32>| {
        for_each_group(y.len(), 64, |group, lane| {
            let shared = Shared::<u32>::uninit(64);
            shared.set(lane, lane);
            barrier();
            y.atomic_add(group, shared.at(lane ^ 1) + shared.at((lane * group) % 64) + shared.at(63 - lane));
        });
    });
    assert_eq!(comparisons(lanes), 1);
}
