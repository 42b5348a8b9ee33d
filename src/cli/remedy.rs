//! An error's remedy, worded as what to type at this command line.

use std::path::{Path, PathBuf};

use crate::text::{shell_word, table_arguments};
use crate::{Error, Remedy};

pub(super) const DEFAULT_FOLDER: &str = "tables";

/// How the program was called, which the commands that it suggests must repeat.
pub(super) struct Invocation {
    pub(super) program: String,
    /// The folder that tables are generated in.
    pub(super) folder: PathBuf,
}

impl Invocation {
    /// The reason and then the remedy. A suggested command comes last, to be copied.
    pub(super) fn describe(&self, error: &Error) -> String {
        let Some(remedy) = error.remedy() else { return error.reason().to_owned() };
        format!("{}; {}", error.reason(), self.word(remedy))
    }

    fn word(&self, remedy: &Remedy) -> String {
        let program = shell_word(&self.program);
        match remedy {
            Remedy::Generate { spec, metric } => {
                let mut command =
                    format!("make it with: {program} generate {}", table_arguments(spec, *metric));
                if self.folder != Path::new(DEFAULT_FOLDER) {
                    command += &format!(" --dir {}", shell_word(&self.folder.to_string_lossy()));
                }
                command
            }
            Remedy::Replace => {
                format!("copy it again, or replace it with `{program} generate --force`")
            }
            Remedy::Regenerate => format!("replace the table with `{program} generate --force`"),
            Remedy::Upgrade => {
                format!("upgrade tablebase, or replace it with `{program} generate --force`")
            }
            Remedy::UseMetric(metric) => format!("use --metric {metric}"),
            Remedy::LeaveOut("moves") => "add --no-moves".to_owned(),
            Remedy::LeaveOut(field) => format!("leave out --{field}"),
            Remedy::AllowMemory(bytes) => {
                format!("the least that would do is --memory {}M", bytes.div_ceil(1 << 20))
            }
            Remedy::AllowTime => "give the search longer, as with --time 10m".to_owned(),
            Remedy::Force => "add --force to replace it".to_owned(),
            Remedy::Fetch => format!("download it with `{program} fetch URL SPEC`"),
            Remedy::ListGames => format!("`{program} games` lists them all"),
            Remedy::ListClaims => format!("`{program} prove --help` lists them all"),
            Remedy::ListTables(url) => {
                format!("list its tables with: {program} info --dir {}", shell_word(url))
            }
        }
    }
}
