//! The `towerhost` command.

fn main() -> std::process::ExitCode {
    towerhost::cli::main()
}
