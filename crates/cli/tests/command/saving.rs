//! Whatever stops a save, the previous map stays whole.

use std::{
    fs,
    os::unix::process::ExitStatusExt,
    process::{Command, Stdio},
};

use crate::shell::Shell;

/// A map of some megabytes, which takes a while to write.
const LARGE: &str = "build large.rway -o map.rway";

/// A folder with a small `map.rway`, and that map's bytes.
fn with_map() -> (Shell, Vec<u8>) {
    let shell = Shell::with_mesh();
    shell.run("build room.obj -o map.rway --cell 0.2", 0);
    let bytes = shell.read("map.rway");
    (shell, bytes)
}

fn drafts(shell: &Shell) -> Vec<u64> {
    let entries = fs::read_dir(shell.path("")).unwrap().flatten();
    let drafts =
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(".roomway-"));
    drafts.filter_map(|entry| Some(entry.metadata().ok()?.len())).collect()
}

#[test]
fn full_disk_is_reported_and_leaves_the_previous_map_alone() {
    let (shell, before) = with_map();
    let mut command = shell.limited("trap '' XFSZ; ulimit -f 2", "build room.obj -o map.rway");
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && message.contains("map.rway: cannot write"),
        "{message}"
    );
    assert!(shell.read("map.rway") == before && drafts(&shell).is_empty());
}

#[test]
fn signal_during_a_save_leaves_the_previous_map_and_the_next_save_tidies_up() {
    let (shell, before) = with_map();
    shell.run("build room.obj -o large.rway --cell 0.01", 0);
    for (name, number) in [("INT", 2), ("KILL", 9)] {
        // A save may end before the signal comes, and then it must have ended well.
        let was_stopped = (0..50).any(|_| {
            shell.write("map.rway", &before);
            let signal = interrupt(&shell, name);
            let was_saving = !drafts(&shell).is_empty();
            let due = if was_saving { before.clone() } else { shell.read("large.rway") };
            assert!(shell.read("map.rway") == due);
            was_saving && signal == Some(number)
        });
        assert!(was_stopped, "SIG{name} never came during a save");
        shell.run("build room.obj -o map.rway --cell 0.2", 0);
        assert!(shell.read("map.rway") == before && drafts(&shell).is_empty());
    }
}

/// Signals a build once it has written something, and gives the signal that ended it.
fn interrupt(shell: &Shell, signal: &str) -> Option<i32> {
    // A shell's background jobs ignore SIGINT, and so would the build if the tests are one.
    let heeding =
        if cfg!(target_os = "linux") { r#"exec env --default-signal=INT "$0" "$@""# } else { ":" };
    let mut build = shell.limited(heeding, LARGE).stdout(Stdio::null()).spawn().unwrap();
    // Started beforehand, it sends the signal as soon as its input closes.
    let script = format!("read _; kill -s {signal} {}", build.id());
    let mut sender =
        Command::new("sh").args(["-c", &script]).stdin(Stdio::piped()).spawn().unwrap();
    while drafts(shell).iter().all(|&length| length == 0) {
        if let Some(status) = build.try_wait().unwrap() {
            sender.kill().and_then(|()| sender.wait()).unwrap();
            return status.signal();
        }
    }
    sender.wait().unwrap();
    build.wait().unwrap().signal()
}

#[test]
fn damaged_map_and_newer_map_each_say_so() {
    let (shell, mut bytes) = with_map();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    shell.write("map.rway", &bytes);
    shell.assert_refuses("info map.rway", &["map.rway", "damaged"]);
    bytes[8] = 2;
    let checksum = crc32fast::hash(&bytes[..16]);
    bytes[16..20].copy_from_slice(&checksum.to_le_bytes());
    shell.write("map.rway", &bytes);
    shell.assert_refuses("info map.rway", &["map.rway", "newer Roomway"]);
}
