//! `relive-bindgen WASM FOLDER` writes the module with its JavaScript and its types.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [wasm, folder] = &arguments[..] else {
        bail!("usage: relive-bindgen WASM FOLDER");
    };
    Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        // The page carries the module, and a classic worker has no `import.meta`.
        .omit_default_module_path(true)
        .generate(folder)
}
