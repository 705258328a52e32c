//! What the interpreter reports.

use planish_gpu::prelude::*;
use planish_gpu::{Error, Interpreter};

fn interpreter() -> Device {
    Device::interpreter(Interpreter::default())
}

#[track_caller]
fn assert_fault(outcome: Result<(), Error>, line: u32, words: &str) {
    let text = outcome.unwrap_err().to_string();
    assert!(text.contains(&format!("{}:{line}: {words}", file!())), "{text}");
}

#[test]
fn an_index_out_of_bounds_names_its_line_unless_that_is_turned_off() {
    let (next, line) = (kernel("next", |x: InOut<u32>| x.set(0, x.at(2) + 1)).unwrap(), line!());
    let device = interpreter();
    let mut x = device.upload(&[5, 6, 7]).unwrap();
    x.truncate(2);
    assert_fault(next.run(&device, &mut x), line, "access out of bounds");
    assert_eq!(x.download().unwrap(), [5, 6]);

    let device = Device::interpreter(Interpreter { report_bounds: false, ..Default::default() });
    let (mut x, mut empty) = (device.upload(&[5, 6]).unwrap(), device.zeros(0).unwrap());
    next.run(&device, &mut x).unwrap();
    next.run(&device, &mut empty).unwrap();
    assert_eq!((x.download().unwrap(), empty.download().unwrap()), (vec![1, 6], vec![]));
}

#[test]
fn a_race_names_its_line_unless_that_is_turned_off() {
    let (race, line) = (kernel("race", |x: InOut<u32>| for_each(2, |i| x.set(0, i + 1))).unwrap(), line!());
    let device = interpreter();
    assert_fault(race.run(&device, &mut device.zeros(1).unwrap()), line, "data race");
    let device = Device::interpreter(Interpreter { report_races: false, ..Default::default() });
    race.run(&device, &mut device.zeros(1).unwrap()).unwrap();
}

#[test]
fn scratch_is_undefined_until_it_is_written() {
    let (add, line) = (kernel("add", |i: Val<u32>, x: InOut<f32>| x.set(0, x.at(i) + 1.0)).unwrap(), line!());
    let device = interpreter();
    let mut x = device.scratch::<f32>(3).unwrap();
    assert!(x.download().unwrap().iter().all(|value| value.is_nan()));
    x.write(1, &[2.0]).unwrap();
    add.run(&device, (1, &mut x)).unwrap();
    add.run(&device, (0, &mut x)).unwrap();
    assert_eq!(x.read(0).unwrap(), 4.0);
    assert_fault(add.run(&device, (2, &mut x.try_clone().unwrap())), line, "use of an undefined value");
    x.fill_zero().unwrap();
    add.run(&device, (2, &mut x)).unwrap();
}

#[test]
fn a_kernel_that_never_ends_meets_the_step_limit() {
    let spin = kernel("spin", |x: InOut<u32>| while_(|| x.at(0).eq(0), || x.set(1, 1))).unwrap();
    let device = Device::interpreter(Interpreter { step_limit: 1000, ..Default::default() });
    assert!(spin.run(&device, &mut device.zeros(2).unwrap()).unwrap_err().to_string().contains("step limit"));
}

#[test]
fn the_size_of_subgroups_can_be_chosen() {
    let size = kernel("size", |x: InOut<u32>| for_each_group(1, 1, |_, _| x.set(0, subgroup::size()))).unwrap();
    let run = |subgroup_size| {
        let device = Device::interpreter(Interpreter { subgroup_size, ..Default::default() });
        let mut x = device.zeros(1)?;
        size.run(&device, &mut x).and_then(|()| x.read(0))
    };
    assert_eq!(run(8).unwrap(), 8);
    assert!(run(3).unwrap_err().to_string().contains("subgroups of 3"));
}
