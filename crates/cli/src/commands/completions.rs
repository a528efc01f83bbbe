//! `roomway completions`.

use std::process::ExitCode;

use anyhow::Result;
use clap_complete::Shell;

use crate::console::Console;

#[derive(clap::Args)]
#[command(after_help = "For bash, add this to ~/.bashrc:\n  source <(roomway completions bash)")]
pub struct Completions {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self, console: &mut Console, mut command: clap::Command) -> Result<ExitCode> {
        let (name, mut script) = (command.get_name().to_owned(), Vec::new());
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        let script = String::from_utf8(script)?;
        console.result(|| serde_json::json!({"script": script}), || script.trim_end().into())?;
        Ok(ExitCode::SUCCESS)
    }
}
