//! `wasm-bindgen --target web`, at the version that `Cargo.lock` holds.

use std::{env, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args_os().skip(1);
    let (Some(module), Some(folder)) = (arguments.next(), arguments.next()) else {
        return Err("usage: gavel-web-bindgen MODULE.wasm FOLDER [--keep-names]".into());
    };
    let keeps_names = arguments.any(|flag| flag == "--keep-names");
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(!keeps_names).remove_producers_section(true);
    Ok(bindgen.generate(folder)?)
}
