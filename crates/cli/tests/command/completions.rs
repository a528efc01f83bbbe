//! `roomway completions`.

use std::process::Command;

use crate::shell::Shell;

#[test]
fn bash_completes_a_command_and_its_option() {
    let shell = Shell::new();
    let complete = r#"
        words() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _roomway roomway "${@: -1}" "${@: -2:1}"; }
        words roomway simu; echo "${COMPREPLY[@]}"
        words roomway path --algo; echo "${COMPREPLY[@]}"
    "#;
    shell.write("script", shell.run("completions bash", 0)[0].clone() + complete);
    let output = Command::new("bash").arg(shell.path("script")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "simulate\n--algorithm\n", "{output:?}");
}
