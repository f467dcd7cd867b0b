//! Builds in every file of the `scenes` folder.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=scenes");
    let (mut scenes, mut data) = (Vec::new(), Vec::new());
    for entry in fs::read_dir("scenes")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/", {name:?})"#);
        match name.strip_suffix(".toml") {
            _ if name.starts_with('.') || !Path::new("scenes").join(&name).is_file() => {}
            Some(stem) => scenes.push(format!("({stem:?}, include_str!({path}))")),
            None => data.push(format!("({name:?}, include_bytes!({path}))")),
        }
    }
    scenes.sort();
    data.sort();
    let code = format!(
        "static SCENES: &[(&str, &str)] = &[{}];\nstatic DATA: &[(&str, &[u8])] = &[{}];\n",
        scenes.join(", "),
        data.join(", ")
    );
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(folder.join("gallery.rs"), code)
}
