//! Builds the LuaJIT of the game's period and links it in.

/// Without these, LuaJIT salts its string hashes and `pairs` changes order from run to run.
const REPEATABLE: &str = "-DLUAJIT_SECURITY_STRID=0 -DLUAJIT_SECURITY_PRNG=0";

#[allow(unsafe_code)]
fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    // LuaJIT's makefile reads TARGET_CFLAGS; MSVC reads CL.
    for (variable, flags) in [("TARGET_CFLAGS", format!("{REPEATABLE} -O3")), ("CL", REPEATABLE.into())] {
        // SAFETY: a build script has one thread, so nothing reads the environment meanwhile.
        unsafe { std::env::set_var(variable, flags) };
    }
    let built = luajit_src::Build::new().debug(false).build();
    println!("cargo:rustc-link-search=native={}", built.lib_dir().display());
    for lib in built.libs() {
        // GNU ld reads this archive before mlua-sys asks for its symbols.
        println!("cargo:rustc-link-lib=static:+whole-archive={lib}");
    }
}
