//! Names the shared library, so that a program finds it wherever it is installed.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("macos") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libtablebase.dylib")
        }
        Ok("linux" | "freebsd") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libtablebase.so")
        }
        _ => {}
    }
}
