//! The `towerhost` command.

/// Lua allocates through this too, in small blocks, and spawns spend a tenth of their time there.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Lua's `^` calls the C library's `pow`, whose last digits differ between systems, and MinGW's by many. This takes
/// its place. Microsoft's linker may refuse a second definition, so its builds keep their own.
#[cfg(not(target_env = "msvc"))]
#[allow(unsafe_code)]
// SAFETY: it has the signature and the meaning of the function that it replaces.
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    pxfm::f_pow(base, exponent)
}

fn main() -> std::process::ExitCode {
    towerhost::main()
}
