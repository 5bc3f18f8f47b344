//! The `towerhost` command.

/// Lua allocates through this too, in small blocks, and spawns spend a tenth of their time there.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    towerhost::cli::main()
}
