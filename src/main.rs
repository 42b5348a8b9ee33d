//! The `tablebase` program.

fn main() -> std::process::ExitCode {
    tablebase::program()
}
