use std::cell::Cell;

use planish_gpu::prelude::*;
use planish_gpu::{Error, Features, Interpreter};

use crate::DEVICES;

thread_local! {
    static BLAMED: Cell<u32> = const { Cell::new(0) };
}

/// Marks the line that the error must name.
macro_rules! blame {
    ($code:expr) => {{
        BLAMED.set(line!());
        $code
    }};
}

#[track_caller]
fn assert_mistake<T: std::fmt::Debug>(result: planish_gpu::Result<T>, cause: &str) {
    let Err(Error::Mistake(mistake)) = result else { panic!("{result:?} is no mistake") };
    assert!(mistake.cause.contains(cause), "{mistake}");
    assert_eq!((mistake.site.file(), mistake.site.line()), (file!(), BLAMED.get()), "{mistake}");
    assert!(mistake.to_string().starts_with(file!()) && mistake.to_string().contains("\n  hint: "));
}

#[track_caller]
fn refuses(cause: &str, body: impl FnOnce(InOut<u32>)) {
    assert_mistake(kernel("wrong", body), cause);
}

fn in_group(body: impl FnOnce(InOut<u32>, Val<u32>, Val<u32>)) -> planish_gpu::Result<Kernel<InOut<u32>>> {
    kernel("group", |x: InOut<u32>| for_each_group(x.len(), 64, |group, lane| body(x, group, lane)))
}

#[test]
fn a_value_outside_its_scope() {
    refuses("outside the branch, loop or function", |x| {
        let mut sum = val(0);
        for_(..x.len(), |i| sum += x.at(i));
        blame!(x.set(0, sum));
    });
    refuses("outside the branch, loop or function", |x| {
        let kept = Cell::new(x.at(0));
        if_else(x.at(0).eq(1), || kept.set(x.at(1)), || blame!(x.set(0, kept.get())));
    });
    refuses("outside the branch, loop or function", |_| {
        let mut escaped = None;
        block(|label| escaped = Some(label));
        blame!(escaped.unwrap().exit());
    });
    refuses("which is outside it", |x| {
        let first = x.at(0);
        function("captures", |n: Val<u32>| blame!(n + first));
    });
}

#[test]
fn a_value_of_another_kernel() {
    let mut kept = None;
    kernel("first", |x: InOut<u32>| kept = Some((x, x.at(0)))).unwrap();
    let ((buffer, value), outside) = (kept.unwrap(), val(1) + 2);
    refuses("another kernel", |x| blame!(x.set(0, value)));
    refuses("another kernel", |_| blame!(buffer.set(0, 1)));
    refuses("outside any", |x| blame!(x.set(0, outside)));
}

#[test]
fn a_kernel_may_be_built_inside_another_or_after_a_panic() {
    let outer = kernel("outer", |x: InOut<u32>| {
        refuses("another kernel", |y| blame!(y.set(0, x.len())));
        assert!(std::panic::catch_unwind(|| kernel("panics", || if_(true, || assert_eq!(1, 2)))).is_err());
        x.set(0, 7);
    });
    let mut x = DEVICES[0].zeros(1).unwrap();
    outer.unwrap().run(&DEVICES[0], &mut x).unwrap();
    assert_eq!(x.read(0).unwrap(), 7);
}

#[test]
fn a_barrier_that_some_may_miss() {
    type Body = fn(InOut<u32>, Val<u32>, Val<u32>);
    let bodies: [Body; 12] = [
        |_, _, lane| if_(lane.lt(32), || blame!(barrier())),
        |_, _, lane| for_(..lane, |_| blame!(barrier())),
        |_, _, lane| match_(lane).case([0], || ()).default(|| blame!(barrier())),
        |x, _, _| if_(x.at(0).eq(0), || blame!(barrier())),
        |_, _, _| if_(Shared::<bool>::new(1).at(0), || blame!(barrier())),
        |_, _, _| if_(subgroup::any(true), || blame!(Shared::<u32>::new(1).len())),
        |_, _, lane| {
            if_(lane.eq(0), || return_(()));
            blame!(barrier());
        },
        |_, _, lane| {
            loop_(|| {
                blame!(barrier());
                if_(lane.eq(0), break_);
            });
        },
        |_, _, lane| {
            let is_late = var(false);
            for_(0..2, |_| {
                if_(is_late, || blame!(barrier()));
                if_(lane.eq(0), || is_late.set(true));
            });
        },
        |_, _, lane| if_(if_else(lane.eq(0), || val(true), || val(false)), || blame!(barrier())),
        |_, _, lane| function("waits", |n: Val<u32>| if_(n.eq(0), || blame!(barrier()))).call(lane),
        |_, _, _| {
            let (own, wait) = (function("own", lane), function("wait", || blame!(barrier())));
            if_(own.call(()).eq(0), || wait.call(()));
        },
    ];
    bodies.into_iter().for_each(|body| assert_mistake(in_group(body), "may not come to this barrier"));
}

#[test]
fn a_divergent_barrier_names_its_condition_and_its_cause() {
    let mut first = 0;
    let result = in_group(|x, _, _| {
        first = line!() + 1;
        let seen = x.at(0);
        if_(seen.eq(0), || {
            barrier();
        });
    });
    let message = result.unwrap_err().to_string();
    let mentions = |words: &str, line: u32| message.contains(&format!("{words} {}:{line}:", file!()));
    assert!(mentions("condition at", first + 1) && mentions("value made at", first), "{message}");
}

#[test]
fn barriers_that_all_come_to_are_accepted() {
    let result = in_group(|x, group, lane| {
        let least = function("least", |a: Val<u32>, b: Val<u32>| a.min(b));
        for_(..least.call((lane, group)), |i| if_(i.eq(3), break_));
        if_(group.eq(9), || return_(()));
        for_(..least.call((x.len(), group)), |i| {
            barrier();
            block(|rest| if_(lane.eq(i), || rest.exit()));
            if_(i.eq(Table::of([1, 2]).at(group % 2)), continue_);
            barrier();
        });
    });
    assert_eq!(result.unwrap().name(), "group");
}

#[test]
fn workgroup_features_outside_a_workgroup() {
    refuses("outside `for_each_group`", |x| for_each(x.len(), |_| blame!(barrier())));
    refuses("outside `for_each_group`", |x| for_each(x.len(), |_| blame!(lane())));
    refuses("outside `for_each_group`", |_| _ = blame!(Shared::<u32>::new(4)));
}

#[test]
fn grids() {
    refuses("second grid", |x| for_each(x.len(), |_| blame!(for_each(x.len(), |_| ()))));
    refuses("stands in a branch", |x| if_(x.is_empty(), || blame!(for_each(4, |_| ()))));
    refuses("cannot work out", |x| blame!(for_each(x.at(0), |_| ())));
    refuses("cannot work out", |x| blame!(for_each(x.len().cast::<f32>().sqrt().cast::<u32>(), |_| ())));
    refuses("takes 1 to 1024", |_| blame!(for_each_group(1, 0, |_, _| ())));
    refuses("written outside the grid", |x| {
        for_each(x.len(), |_| ());
        blame!(x.atomic_add(0, 1));
    });
    refuses("written outside the grid", |x| {
        let clear = function("clear", || x.set(0, 0));
        blame!(clear.call(()));
        for_each(x.len(), |_| ());
    });
}

#[test]
fn control_flow() {
    refuses("outside every loop", |x| for_each(x.len(), |_| blame!(continue_())));
    refuses("outside every loop", |_| for_(0..2, |_| _ = function("breaks", || blame!(break_()))));
    refuses("no way out", |_| blame!(loop_(|| for_(0..2, |_| break_()))));
    refuses("not of the type", |x| blame!(return_(x.len())));
    refuses("the value 2 twice", |x| blame!(match_(x.len()).case([1, 2], || ()).case([2], || ()).default(|| ())));
    refuses("no default", |x| drop(blame!(match_(x.len())).case([1], || x.set(0, 1))));
    fn nest(depth: u32) {
        blame!(if_(true, || (0..depth.min(1)).for_each(|_| nest(depth - 1))));
    }
    refuses("nested more than", |_| nest(600));
}

#[test]
fn arrays() {
    refuses("past the end", |_| _ = blame!(Local::<u32>::new(4).at(4)));
    refuses("no elements", |_| _ = blame!(Table::<u32>::of([])));
    refuses("the limit is", |_| _ = blame!(Local::<Vec4<f32>>::new(u32::MAX)));
    assert_mistake(in_group(|_, _, _| _ = blame!(Shared::<f32>::new(1 << 20))), "any device has at most");
}

#[test]
fn what_a_device_lacks() {
    let device = Device::interpreter(Interpreter { features: Features::empty(), ..Interpreter::default() });
    assert_mistake(device.kernel("wide", |x: InOut<u32>| _ = blame!(x.at(0).cast::<f64>())), "needs `f64`");
    assert_mistake(blame!(device.kernel("half", |_: In<f16>| ())), "needs `f16`");
    assert_mistake(device.kernel("sum", |x: InOut<u32>| _ = blame!(subgroup::sum(x.at(0)))), "needs subgroup");

    // A kernel that was built for no device is checked at its first launch.
    let device = &DEVICES[2];
    let elements = device.info().capabilities.workgroup_bytes / 4;
    let large = in_group(|_, _, _| {
        Shared::<u32>::uninit(elements);
        blame!(Shared::<u32>::uninit(1));
    });
    assert_mistake(large.unwrap().run(device, &mut device.zeros(1).unwrap()), "workgroup memory comes to");
}
