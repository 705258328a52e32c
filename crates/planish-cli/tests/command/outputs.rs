//! Outputs that are links or devices, or have permissions of their own.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::{Desk, EXAMPLE, assert_mentions, optimized};

#[test]
fn permissions_are_kept_or_follow_the_umask() {
    let desk = Desk::new();
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    desk.run("opt in.spv -o out.spv", 0);
    assert_eq!(mode("out.spv"), mode("in.spv"));
    fs::set_permissions(desk.path("out.spv"), Permissions::from_mode(0o762)).unwrap();
    desk.run("opt in.spv -o out.spv", 0);
    assert_eq!(mode("out.spv"), 0o762);
}

#[test]
fn links_are_written_through() {
    let desk = Desk::new();
    desk.write("real/old.spv", b"old");
    for name in ["old.spv", "new.spv"] {
        symlink(name, desk.path("real/link")).unwrap();
        symlink("real/link", desk.path(name)).unwrap();
        desk.run(&format!("opt in.spv -o {name}"), 0);
        assert!(desk.path(name).is_symlink() && desk.path("real/link").is_symlink());
        assert!(desk.holds(&format!("real/{name}"), &optimized(|_| {})));
        fs::remove_file(desk.path("real/link")).unwrap();
    }
    symlink("cycle", desk.path("cycle")).unwrap();
    assert_mentions(&desk.run("opt in.spv -o cycle", 1), &["cycle: cannot write"]);
}

#[test]
fn devices_are_written_in_place() {
    let desk = Desk::new();
    assert!(desk.output("opt in.spv -o /dev/null").is_empty());
    assert!(!fs::metadata("/dev/null").unwrap().is_file());
    assert!(desk.output("opt in.spv -o /dev/stdout") == optimized(|_| {}));
}

#[test]
fn redirected_standard_output_is_not_replaced() {
    let desk = Desk::new();
    desk.write("archive", b"head");
    let archive = File::options().append(true).open(desk.path("archive")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_planish"));
    command.current_dir(desk.path(".")).args(["opt", "in.spv", "-o", "/dev/stdout"]).stdout(archive);
    assert!(command.status().unwrap().success());
    assert!(desk.holds("archive", &[b"head", &optimized(|_| {})[..]].concat()));
}

#[test]
fn a_write_that_fails_half_way_leaves_the_old_output() {
    let desk = Desk::new();
    // Past the limit on a file's size, writes fail as they do on a full disk.
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" opt in.spv -o in.spv"#;
    let done =
        Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_planish")]).current_dir(desk.path(".")).output();
    let done = done.unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert_mentions(&String::from_utf8_lossy(&done.stderr), &["in.spv: cannot write"]);
    assert!(desk.holds("in.spv", EXAMPLE));
    assert_eq!(desk.files("."), ["in.spv"]);
}

#[test]
fn a_batch_sees_through_links() {
    let desk = Desk::new();
    for name in ["a.spv", "b.spv", "c.spv", "out/keep"] {
        desk.write(name, EXAMPLE);
    }
    symlink("../in.spv", desk.path("out/a.spv")).unwrap();
    symlink("b.spv", desk.path("out/c.spv")).unwrap();
    let said = desk.run("opt --out-dir out a.spv b.spv c.spv in.spv", 1);
    assert_mentions(
        &said,
        &["a.spv: not written", "another input", "c.spv: not written", "the output of b.spv", "2 failed"],
    );
    assert!(desk.holds("in.spv", EXAMPLE));
}

#[test]
fn a_descriptor_that_was_opened_for_appending_is_appended_to() {
    let desk = Desk::new();
    let shells_own = cfg!(target_os = "linux").then_some("/proc/$$/fd/3");
    for output in ["/dev/fd/3"].into_iter().chain(shells_own) {
        desk.write("archive", b"head");
        let script = format!(r#"exec 3>>archive; "$0" opt in.spv -o {output} || exit 1"#);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_planish")]).current_dir(desk.path("."));
        assert!(shell.status().unwrap().success());
        assert!(desk.holds("archive", &[b"head", &optimized(|_| {})[..]].concat()), "{output}");
    }
}

#[test]
fn source_is_not_replaced_with_another_language() {
    let (desk, source) = (Desk::new(), b"#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}\n");
    desk.write("s.comp", source);
    symlink("s.comp", desk.path("link.spv")).unwrap();
    for arguments in ["s.comp -o s.comp", "in.spv -o s.comp", "s.comp -o link.spv", "s.comp --emit wgsl -o s.comp"] {
        assert_mentions(&desk.run(&format!("opt {arguments}"), 1), &["not written", "another language"]);
        assert!(desk.holds("s.comp", source), "{arguments}");
    }
    // Some builds name their binaries by stage.
    desk.run("opt in.spv -o binary.comp", 0);
    desk.run("opt binary.comp -o binary.comp", 0);
}

#[test]
fn an_interrupt_leaves_only_whole_outputs() {
    let (desk, expected) = (Desk::new(), optimized(|_| {}));
    for index in 0..40 {
        desk.write(&format!("shaders/{index:02}.spv"), EXAMPLE);
    }
    desk.write("out/keep", &expected);
    // Nothing writes to this input, so the batch cannot end before the signal comes.
    let mut command = Command::new(env!("CARGO_BIN_EXE_planish"));
    command.current_dir(desk.path(".")).args(["opt", "-j", "2", "--out-dir", "out", "shaders", "/dev/stdin"]);
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let _open = child.stdin.take();
    while fs::read_dir(desk.path("out")).unwrap().count() < 3 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    for name in desk.files("out") {
        assert!(!name.starts_with('.') && desk.holds(&format!("out/{name}"), &expected), "{name}");
    }
}
