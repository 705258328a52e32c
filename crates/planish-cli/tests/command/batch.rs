//! Many inputs and an output folder.

use crate::{Desk, EXAMPLE, assert_mentions, from_the_future, optimized};

#[test]
fn folders_keep_their_shape_and_files_their_names() {
    let desk = Desk::new();
    for name in ["tree/a.spv", "tree/deep/er/a.spv", "tree/odd.spv/b.spv", "tree/notes.txt", "loose/c.bin"] {
        desk.write(name, EXAMPLE);
    }
    let expected = optimized(|_| {});
    for threads in [1, 3] {
        let out = format!("made/{threads}");
        let said = desk.run(&format!("opt -j {threads} --out-dir {out} tree loose/c.bin"), 0);
        assert_eq!(desk.files(&out), ["a.spv", "c.bin", "deep/er/a.spv", "odd.spv/b.spv"]);
        assert!(desk.files(&out).iter().all(|name| desk.holds(&format!("{out}/{name}"), &expected)));
        // Off a terminal there is no progress bar.
        let sizes = format!("{} -> {} bytes", 4 * EXAMPLE.len(), 4 * expected.len());
        assert!(said.starts_with(&format!("4 optimised, 0 left unchanged, 0 failed; {sizes}")), "{said}");
        assert_eq!(said.lines().count(), 1, "{said}");
    }
}

#[test]
fn bad_files_do_not_stop_the_rest() {
    let desk = Desk::new();
    desk.write("tree/bad.spv", &EXAMPLE[..24]);
    desk.write("tree/new.spv", &from_the_future());
    desk.write("bare/notes.txt", b"");
    desk.write("out/bad.spv", b"precious");
    let said = desk.run("opt --out-dir out absent.spv tree bare in.spv", 1);
    assert_mentions(&said, &["absent.spv: cannot read", "bad.spv: word 5", "new.spv: word", "bare: there is no *.spv"]);
    assert_mentions(&said, &["1 optimised, 1 left unchanged, 3 failed"]);
    assert!(desk.holds("out/in.spv", &optimized(|_| {})));
    assert!(desk.holds("out/new.spv", &from_the_future()) && desk.holds("out/bad.spv", b"precious"));
}

#[test]
fn two_inputs_never_write_one_output() {
    let desk = Desk::new();
    desk.write("other/in.spv", &from_the_future());
    let said = desk.run("opt --out-dir out in.spv other/in.spv", 1);
    assert_mentions(&said, &["other/in.spv: not written to", "the output of in.spv", "1 optimised", "1 failed"]);
    assert!(desk.holds("out/in.spv", &optimized(|_| {})));
}

#[test]
fn an_input_that_is_named_twice_is_done_once() {
    assert_mentions(&Desk::new().run("opt --out-dir out in.spv ./in.spv .", 0), &["1 optimised"]);
}

#[test]
fn an_output_never_overwrites_another_input() {
    let desk = Desk::new();
    desk.write("out/in.spv", &from_the_future());
    let said = desk.run("opt --out-dir out/../out in.spv out/in.spv", 1);
    assert_mentions(&said, &["error: in.spv: not written to", "another input", "1 left unchanged, 1 failed"]);
    assert!(desk.holds("out/in.spv", &from_the_future()));
}

#[test]
fn a_folder_can_be_optimised_in_place() {
    let desk = Desk::new();
    desk.write("deep/a.spv", EXAMPLE);
    desk.run("opt --out-dir . .", 0);
    assert_eq!(desk.files("."), ["deep/a.spv", "in.spv"]);
    assert!(desk.holds("in.spv", &optimized(|_| {})) && desk.holds("deep/a.spv", &optimized(|_| {})));
}

#[test]
fn earlier_outputs_are_not_taken_for_inputs() {
    let desk = Desk::new();
    for _ in 0..2 {
        desk.run("opt --out-dir out .", 0);
        assert_eq!(desk.files("."), ["in.spv", "out/in.spv"]);
    }
}
