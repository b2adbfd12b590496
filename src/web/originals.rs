//! The catalogue. Importing and removing are the commands of `relive roms`.

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::{Refusal, to_js};
use crate::rom::{catalog, store};

#[wasm_bindgen]
pub fn originals() -> JsValue {
    let described = catalog::all().iter().map(|original| {
        let stored = store::load(original);
        json!({
            "name": original.name,
            "title": original.title,
            "credit": original.credit,
            "published": original.published,
            "download": original.download.as_ref().map(|download| &download.url),
            "isImported": matches!(stored, Ok(Some(_))),
            "damage": stored.err().map(|error| format!("{error:#}")),
        })
    });
    to_js(&described.collect::<Vec<_>>())
}

/// Refuses a download that is not the catalogue's file.
#[wasm_bindgen]
pub fn check_download(name: &str, bytes: &[u8]) -> Result<(), Refusal> {
    let mut download = catalog::find(name)?.download.iter();
    Ok(download.try_for_each(|download| download.check(&download.url, bytes))?)
}
