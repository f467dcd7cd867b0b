//! `impel-bindgen MODULE.wasm FOLDER NAME` does what `wasm-bindgen --target web`
//! does. Being in the workspace, it always has the module's own version, and needs no installing.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, name] = &arguments[..] else {
        return Err("usage: impel-bindgen MODULE.wasm FOLDER NAME".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true);
    bindgen.omit_default_module_path(true);
    Ok(bindgen.generate(folder)?)
}
