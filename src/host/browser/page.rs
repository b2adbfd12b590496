//! The page around this instance, which hears of output and progress while a call runs.

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reliveHears, catch)]
    fn hear(topic: &str, value: JsValue) -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = reliveHears, catch)]
    fn hear_bytes(topic: &str, bytes: Vec<u8>) -> Result<(), JsValue>;

    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(text: &str) -> JsValue;
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    parse(&serde_json::to_string(value).expect("our values have keys of text"))
}

/// Posts an event. It is no fault if nobody listens.
pub fn tell(topic: &str, value: &impl Serialize) {
    let _ = hear(topic, to_js(value));
}

pub(super) fn tell_bytes(topic: &str, bytes: Vec<u8>) {
    let _ = hear_bytes(topic, bytes);
}
