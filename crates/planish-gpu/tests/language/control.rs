use planish_gpu::prelude::*;

use crate::{agrees, devices_for, pairs, upto};

#[test]
fn branches_give_values() {
    agrees(
        &upto(6),
        |n| {
            let (a, [b, c]) = if_else(n.lt(3), || (n * 2, [val(1.0), val(2.0)]), || (n + 100, [n.cast::<f32>(); 2]));
            let mut d = var(0);
            if_(n.gt(1), || if_else(n.eq(4), move || d.set(40), || d += 7));
            val((a, b + c, d.get()))
        },
        |n| {
            (
                if n < 3 { n * 2 } else { n + 100 },
                if n < 3 { 3.0 } else { 2.0 * n as f32 },
                [0, 0, 7, 7, 40, 7][n as usize],
            )
        },
    );
}

#[test]
fn matches() {
    agrees(
        &[-2, -1, 0, 1, 2, 3, i32::MAX],
        |n| match_(n).case([-1, 3], || n * 10).case([], || val(5)).case(0..2, || val(7)).default(|| -n),
        |n| match n {
            -1 | 3 => n * 10,
            0 | 1 => 7,
            _ => -n,
        },
    );
    agrees(&upto(2), |n| match_(n).default(|| n + 1), |n| n + 1);
}

#[test]
fn while_loops() {
    agrees(
        &upto(30)[1..],
        |start| {
            let (n, mut steps) = (var(start), var(0));
            while_(
                || n.get().ne(1),
                || {
                    n.set((n % 2).eq(0).select(n / 2, n * 3 + 1));
                    steps += 1;
                },
            );
            steps.get()
        },
        |start| {
            std::iter::successors(Some(start), |&n| (n != 1).then(|| if n % 2 == 0 { n / 2 } else { n * 3 + 1 }))
                .count() as u32
                - 1
        },
    );
}

#[test]
fn break_and_continue_belong_to_the_innermost_loop_and_pass_through_a_match() {
    agrees(
        &upto(12),
        |n| {
            let mut sum = var(0);
            for_(..n, |i| {
                match_(i).case([2], continue_).case([9], break_).default(|| sum += 1000);
                for_(0..5, |j| {
                    if_(j.eq(1), continue_);
                    if_(j.gt(i), break_);
                    sum += i * j;
                });
            });
            sum.get()
        },
        |n| {
            (0..n.min(9))
                .filter(|&i| i != 2)
                .map(|i| 1000 + (0..5).filter(|&j| j != 1 && j <= i).map(|j| i * j).sum::<u32>())
                .sum()
        },
    );
}

#[test]
fn code_after_a_jump_does_not_run() {
    agrees(
        &upto(2),
        |n| {
            let mut count = var(n);
            loop_(|| {
                count += 1;
                break_();
                count += 100;
            });
            count.get()
        },
        |n| n + 1,
    );
}

#[test]
fn a_block_is_left_from_nested_loops() {
    agrees(
        &upto(40),
        |n| {
            let found = var((0u32, 0u32));
            block(|search| {
                for_(2..7, |a| {
                    for_(a..val(7), |b| {
                        if_((a * b).eq(n), || {
                            found.set((a, b));
                            search.exit();
                        });
                    });
                });
            });
            found.get()
        },
        |n| (2..7).flat_map(|a| (a..7).map(move |b| (a, b))).find(|(a, b)| a * b == n).unwrap_or_default(),
    );
}

#[test]
fn a_counter_never_wraps() {
    fn rounds<T: Integer + Scalar>(input: Val<((T, T), T)>) -> Val<u32> {
        let ((range, step), mut count) = (input.fields(), var(0));
        let (start, end) = range.fields();
        for_step(start..end, step, |_| count += 1);
        count.get()
    }
    let expected = |start: i64, end: i64, step: i64| match usize::try_from(step) {
        Ok(step @ 1..) => (start..end).step_by(step).count() as u32,
        _ => (start < end).into(),
    };
    let ranges = [(0, 10), (10, 0), (u32::MAX - 10, u32::MAX)];
    agrees(&pairs(&ranges, &[0, 1, 3, 64, u32::MAX]), rounds, |((a, b), step)| {
        expected(a.into(), b.into(), step.into())
    });
    let ranges = [(-5, 5), (i32::MAX - 10, i32::MAX), (i32::MIN, i32::MIN + 4)];
    agrees(&pairs(&ranges, &[-1, 0, 1, 3, i32::MAX]), rounds, |((a, b), step)| {
        expected(a.into(), b.into(), step.into())
    });
    agrees(&[0, 9, 10], |n| rounds(val((val((u32::MAX - n, val(u32::MAX))), val(4)))), |n| n.div_ceil(4));
}

#[test]
fn functions_stay_calls() {
    let calls = kernel("calls", |weights: In<u32>, out: InOut<u32>| {
        let zero = function("zero", || val(0u32));
        let divide = function("divide", |a: Val<u32>, b: Val<u32>| {
            if_(b.eq(0), || return_((zero.call(()), a)));
            (a / b, a % b)
        });
        let store = function("store", |i: Val<u32>| {
            let (quotient, rest) = divide.call((i, weights.get_or(i, 0)));
            out.set(i, quotient * 100 + rest);
        });
        for_each(out.len(), |i| {
            if_(i.eq(5), || return_(()));
            store.call(i);
        });
    })
    .unwrap();
    assert!(calls.to_text().contains("FunctionCall @divide"));
    for device in devices_for(&calls) {
        let (weights, mut out) = (device.upload(&[1, 0, 1, 2]).unwrap(), device.upload(&[9; 7]).unwrap());
        calls.run(device, (&weights, &mut out)).unwrap();
        assert_eq!(out.download().unwrap(), [0, 1, 200, 101, 4, 9, 6], "on {}", device.info());
    }
}
