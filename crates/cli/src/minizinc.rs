//! `ferz minizinc`.

use std::env;
use std::io::Write;
use std::path::PathBuf;

use clap::Subcommand;

use crate::output::Output;
use crate::status::{Failure, Status};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write the solver configuration and its library, so that `minizinc --solver ferz` works
    Install {
        /// Where to write them [default: MiniZinc's folder for the user's solvers]
        #[arg(long, value_name = "DIR")]
        dir: Option<PathBuf>,
    },
}

impl Command {
    pub(crate) fn run(self, output: &mut Output) -> Result<Status, Failure> {
        let Self::Install { dir } = self;
        let no_home =
            || Failure::Error("cannot find the home folder; give one with --dir".to_owned());
        let folder = dir.or_else(user_folder).ok_or_else(no_home)?;
        let program = env::current_exe()
            .map_err(|error| Failure::Error(format!("cannot find this program: {error}")))?;
        let not_text = || {
            Failure::Error(format!(
                "MiniZinc needs a UTF-8 path, and this program is {}",
                program.display()
            ))
        };
        let configuration =
            ferz_flatzinc::install(&folder, &[program.to_str().ok_or_else(not_text)?, "fzn"])
                .map_err(|error| {
                    Failure::Error(format!("cannot write to {}: {error}", folder.display()))
                })?;
        output.print(|out| writeln!(out, "{}", configuration.display()))?;
        Ok(Status::Done)
    }
}

fn user_folder() -> Option<PathBuf> {
    if cfg!(windows) {
        Some(PathBuf::from(env::var_os("APPDATA")?).join("MiniZinc").join("solvers"))
    } else {
        Some(env::home_dir()?.join(".minizinc").join("solvers"))
    }
}
